"""Find, read and convert the data that a spec names, and record where it came from."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.experiments.datasets import Dataset, Unrecorded, short_hash
from harmonize.experiments.spec import HALVES, Data
from harmonize.parsers.interface import require_forms
from harmonize.results import Row
from harmonize.rewriting.loader import load_rules
from harmonize.rewriting.model import RuleSet
from harmonize.treebank.fetch import (
    DEFAULT_RELEASE,
    UD_NAME,
    Progress,
    blob_id,
    fetch,
    fetched_releases,
    pins,
)
from harmonize.treebank.folders import files_by_split, locate
from harmonize.treebank.identity import Seen
from harmonize.treebank.naming import Treebank, one_treebank
from harmonize.treebank.reader import read

_LEARNED_HEADING = re.compile(r"^\W*# Learned by harmonize", re.MULTILINE)
_LEARNED_DESCRIPTION = re.compile(r"Moves (.+) to the conventions of (.+)\.")


@dataclass
class Inputs:
    folder: Path = Path()  # relative paths start here
    release_folder: Path | None = None  # where UD names are looked up; without it they are downloaded
    release: str = ""  # of the UD names; empty until the user or a download settles it
    progress: Progress | None = None
    notify: Callable[[str], None] = lambda notice: None
    # What has been read so far, for the results.
    files: dict[Path, Row] = field(default_factory=dict)
    rule_files: dict[Path, Row] = field(default_factory=dict)
    rule_texts: dict[str, str] = field(default_factory=dict)
    _releases: dict[str, str] = field(default_factory=dict)  # of each fetched name
    _loaded: dict[Data, Dataset] = field(default_factory=dict)

    @property
    def release_used(self) -> str | None:
        return ", ".join(sorted(set(self._releases.values()))) or self.release or None

    def treebank(self, data: Data) -> Treebank:
        return one_treebank(self._locate(data))

    def name_of(self, data: Data) -> str:
        """The treebank's name, without downloading it."""
        known = UD_NAME.fullmatch(data.data.partition("@")[0])
        return known[1] if known and not (self.folder / data.data).exists() else self.treebank(data).name

    def splits(self, data: Data) -> dict[str, list[Path]]:
        """A folder's files by split. Empty for a file that is named directly, which serves as any split."""
        return files_by_split(self._files(data)) if self._locate(data).is_dir() else {}

    def divide(self, test: Data) -> tuple[Data, Data]:
        """A part of a test's treebank to learn from, and the test that goes with it."""
        for split in ("train", "dev"):
            if split in self.splits(test):
                return test.changed(split=split), test
        return test.changed(sentences="odd"), test.changed(sentences="even")

    def load(self, data: Data) -> Dataset:
        if data not in self._loaded:
            if data.suggest:
                dataset = self._learn(self.load(data.changed(suggest=None)), self.load(data.suggest))
            elif data.rules:
                dataset = self.convert(self.load(data.changed(rules=data.rules[:-1])), data.rules[-1])
            else:
                dataset = self._read(data)
            self._loaded[data] = dataset
        return self._loaded[data]

    def convert(self, dataset: Dataset, path: Path) -> Dataset:
        rules, content = load_rules(path), path.read_bytes()
        self.rule_files[path] = _describe(path)
        for word_list in rules.paths:
            if word_list != path:
                self.files[word_list] = _describe(word_list) | {"pinned": None}
        return replace(
            dataset.converted(rules.rules, self._name_rules(path.name, content)),
            learned_from=(*dataset.learned_from, *rules.learned_from),
            unrecorded=(*dataset.unrecorded, *_unrecorded(path, rules, content)),
        )

    def _locate(self, data: Data) -> Path:
        if (path := self.folder / Path(data.data).expanduser()).exists():
            return path
        name, _, own_release = data.data.partition("@")
        if not (known := UD_NAME.fullmatch(name)):
            raise data.error(f"'{data.data}' is neither a file, a folder nor a name like Chinese-GSD")
        if self.release_folder is None or own_release:
            release = self._releases[data.data] = own_release or self.release or _release_at_hand(name)
            return fetch(name, release=release, progress=self.progress)[0]
        if not (path := self.release_folder / f"UD_{known[1]}").is_dir():
            hint = did_you_mean(path.name, [each.name for each in self.release_folder.glob("UD_*")])
            raise data.error(f"{self.release_folder} has no folder {path.name}. {hint}")
        return path

    def _files(self, data: Data) -> list[Path]:
        return [file for file in self.treebank(data).files if isinstance(file, Path)]

    def _read(self, data: Data) -> Dataset:
        name = self.treebank(data).name
        splits = {} if data.split == "all" else self.splits(data)
        if splits and data.split not in splits:
            raise data.error(
                f"{name} has no {data.split} file. Name one of its files, "
                f"or set 'split:' in a spec to one of: {', '.join(splits)}, all"
            )
        files = splits[data.split] if splits else self._files(data)
        table = read(files)
        if not len(table):
            raise data.error(f"{name} has no sentence")
        if data.sentences != "all":
            table = table.take(np.arange(table.sentences)[HALVES[data.sentences]])
        if not len(table):
            raise data.error(f"{name} has no {data.sentences}-numbered sentence")
        return Dataset(data.name or name, name, table, notes=self._record(data, files))

    def _record(self, data: Data, files: list[Path]) -> tuple[str, ...]:
        """Note the files among the inputs, and return what a reader of the results should know."""
        release = self._releases.get(data.data, self.release)
        notes = []
        if not self.release and release not in ("", DEFAULT_RELEASE) and "@" not in data.data:
            notes.append(f"{data.data} is the fetched UD {release}")
        for file in files:
            described = _describe(file)
            pin = pins(release).get(re.sub(r"\.(gz|xz|bz2)$", "", file.name))
            self.files[file] = described | {"pinned": pin and pin == described["git_blob_id"]}
            if self.files[file]["pinned"] is False:
                notes.append(f"{file.name} differs from UD {release}")
        return tuple(notes)

    def _learn(self, source: Dataset, target: Dataset) -> Dataset:
        from harmonize.induction.suggest import suggest_from_tables

        for dataset in (source, target):  # refused later in any case, and learning takes a while
            require_forms(dataset.original)
        self.notify(f"Learning rules for {source.name} from {target.name}")
        text = suggest_from_tables(source.table, target.table, source.name, target.name).yaml
        file = self._name_rules(f"{source.name}-to-{target.name}.yaml", text.encode())
        seen = Seen.of(target.original, target.treebank)
        return replace(
            source.converted(load_rules(text).rules, file),
            learned_from=(*source.learned_from, *target.learned_from, seen),
            unrecorded=source.unrecorded + target.unrecorded,
            notes=source.notes + target.notes,
        )

    def _name_rules(self, file: str, content: bytes) -> str:
        name = f"{file}@{short_hash(content)}"
        self.rule_texts[name] = content.decode(errors="replace")
        return name


def release_folder(data: str | Path | None) -> Path | None:
    if data is not None and not Path(data).is_dir():
        raise HarmonizeError("no such folder; give the one that holds the UD_* folders", data)
    return None if data is None else Path(data)


def _unrecorded(path: Path, rules: RuleSet, content: bytes) -> list[Unrecorded]:
    """The file, if it was learned and does not say from which sentences. An edit may leave one sign only."""
    described = _LEARNED_DESCRIPTION.fullmatch(rules.description.strip())
    is_learned = described or _LEARNED_HEADING.search(content.decode(errors="replace"))
    if rules.learned_from or not is_learned:
        return []
    return [Unrecorded(str(path), described.groups() if described else ())]


def _release_at_hand(name: str) -> str:
    """The release in which the user has fetched a treebank, as other commands take it, else the default."""
    releases = fetched_releases(name)
    if not releases or DEFAULT_RELEASE in releases:
        return DEFAULT_RELEASE
    return locate(Path(name)).parent.name  # it asks which, if there are several


def _describe(file: Path) -> Row:
    """``place`` recognises a file after an edit, without publishing the user's folders."""
    return {"file": file.name, "git_blob_id": blob_id(file), "place": short_hash(os.fsencode(file.resolve()))}
