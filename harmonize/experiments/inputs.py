"""Find, read and convert the data that a spec names, and record where it came from."""

import hashlib
import re
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from harmonize.errors import did_you_mean
from harmonize.experiments.spec import HALVES, Data
from harmonize.results import Row
from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.loader import load_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.fetch import DEFAULT_RELEASE, UD_NAME, Progress, blob_id, fetch, pins
from harmonize.treebank.naming import Treebank, one_treebank
from harmonize.treebank.reader import read
from harmonize.treebank.table import Table

_SPLIT = re.compile(r"(?:^|[-_.])(train|dev|test)(?=[-_.])")


@dataclass(frozen=True)
class Loaded:
    name: str
    table: Table
    rules: tuple[Rule, ...] = ()
    rule_files: tuple[str, ...] = ()
    learned_from: tuple[Table, ...] = ()
    notes: tuple[str, ...] = ()


@dataclass
class Inputs:
    folder: Path = Path()  # relative paths start here
    release_folder: Path | None = None
    release: str = ""
    progress: Progress | None = None
    files: dict[Path, Row] = field(default_factory=dict)
    rule_texts: dict[str, str] = field(default_factory=dict)
    _loaded: dict[Data, Loaded] = field(default_factory=dict)

    def locate(self, data: Data) -> Path:
        path = self.folder / Path(data.source).expanduser()
        if path.exists():
            return path
        if not (known := UD_NAME.fullmatch(data.source)):
            raise data.error(f"'{data.source}' is neither a file, a folder nor a name like Chinese-GSD")
        if self.release_folder is None:
            self.release = self.release or DEFAULT_RELEASE
            return fetch(data.source, release=self.release, progress=self.progress)[0]
        if not (path := self.release_folder / f"UD_{known[1]}").is_dir():
            hint = did_you_mean(path.name, [each.name for each in self.release_folder.glob("UD_*")])
            raise data.error(f"{self.release_folder} has no folder {path.name}. {hint}")
        return path

    def splits(self, data: Data) -> tuple[Treebank, dict[str, list[Path]]]:
        """The treebank and its files by split. A file that is named directly serves as any split."""
        path = self.locate(data)
        treebank = one_treebank(path)
        files = [file for file in treebank.files if isinstance(file, Path)]
        by_split: dict[str, list[Path]] = {}
        for file in files if path.is_dir() else []:
            if known := _SPLIT.search(file.name):
                by_split.setdefault(known[1], []).append(file)
        return treebank, by_split | {"all": files}

    def load(self, data: Data) -> Loaded:
        if data not in self._loaded:
            self._loaded[data] = self._convert(data) if data.rules or data.suggest else self._read(data)
        return self._loaded[data]

    def _read(self, data: Data) -> Loaded:
        treebank, splits = self.splits(data)
        if len(splits) > 1 and data.split not in splits:
            raise data.error(
                f"{treebank.name} has no {data.split} file. Name one of its files, "
                f"or set 'split:' in a spec to one of: {', '.join(splits)}"
            )
        files = splits.get(data.split, splits["all"])
        table = read(files)
        if data.sentences != "all":
            table = table.take(np.arange(table.sentences)[HALVES[data.sentences]])
        if not len(table):
            raise data.error(f"{treebank.name} has no {data.sentences}-numbered sentence")
        differing = [file.name for file in files if self._record(file)["pinned"] is False]
        notes = tuple(f"{name} differs from UD {self.release}" for name in differing)
        return Loaded(data.name or treebank.name, table, notes=notes)

    def _record(self, file: Path) -> Row:
        if file not in self.files:
            blob, pin = blob_id(file), pins(self.release).get(re.sub(r"\.(gz|xz|bz2)$", "", file.name))
            self.files[file] = {"file": file.name, "git_blob_id": blob, "pinned": pin and pin == blob}
        return self.files[file]

    def _convert(self, data: Data) -> Loaded:
        plain = self.load(replace(data, rules=(), suggest=None, without=""))
        if data.without:
            whole = self.load(replace(data, without=""))
            kept = tuple(rule for rule in whole.rules if rule.name != data.without)
            return replace(whole, table=apply_rules(plain.table, kept), rules=kept)
        if data.suggest:
            return self._learn(self.load(replace(data, suggest=None)), self.load(data.suggest))
        rules = load_rules(data.rules)
        names = tuple(self._name_rules(path.name, path.read_bytes()) for path in data.rules)
        for word_list in rules.paths:
            if word_list not in data.rules:
                self._record(word_list)
        return replace(
            plain, table=apply_rules(plain.table, rules.rules), rules=rules.rules, rule_files=names
        )

    def _learn(self, source: Loaded, target: Loaded) -> Loaded:
        from harmonize.induction.suggest import suggest_from_tables

        text = suggest_from_tables(source.table, target.table, source.name, target.name).yaml
        rules = load_rules(text).rules
        name = self._name_rules(f"{source.name}-to-{target.name}.yaml", text.encode())
        return Loaded(
            source.name,
            apply_rules(source.table, rules),
            source.rules + rules,
            (*source.rule_files, name),
            (target.table, *target.learned_from),
            source.notes + target.notes,
        )

    def _name_rules(self, file: str, content: bytes) -> str:
        name = f"{file}@{short_hash(content)}"
        self.rule_texts[name] = content.decode(errors="replace")
        return name


def short_hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]
