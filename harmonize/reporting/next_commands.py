"""The commands that a report of `detect` offers, ready to paste."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from harmonize.detection.findings import Finding
from harmonize.detection.result import Detection
from harmonize.errors import HarmonizeError
from harmonize.machine import shell_command
from harmonize.treebank.folders import conllu_files
from harmonize.treebank.naming import find_treebanks
from harmonize.yamltree import Node, dump_yaml, parse_yaml

SEARCHED_WORDS = 10  # of a long word list: as many groups as `search` shows by default
# YAML writers quote 3 and No, which a shell then needs five characters to quote. Our reader does not ask it.
_QUOTED_WORD = re.compile(r"(\[|[,:] )'(\w+)'(?=[,\]}])")


class NextCommands:
    """With ``absolute``, they run from any folder. Otherwise they have the paths as the user gave them."""

    def __init__(self, result: Detection, *, absolute: bool) -> None:
        self._result, self._absolute = result, absolute
        self._paths = cache(self._find_paths)
        self._stay_apart = cache(self._check_apart)

    def search(self, finding: Finding, *, every_word: bool = False) -> list[str]:
        """What shows a finding's contrast: one command, or one for each treebank if it would pool them."""
        names = tuple(example.treebank for example in finding.examples)
        paths = [self._paths(name) for name in names]
        if not all(paths):
            return []
        pattern = finding.contrast if every_word else _for_commonest_words(finding)
        pattern = _QUOTED_WORD.sub(r"\1\2", pattern)
        keys = dict.fromkeys(["word.form", *finding.by] if finding.word_list else finding.by)
        grouping = [argument for key in keys for argument in ("--by", key)]
        if self._stay_apart(names):
            paths = [[path for each in paths for path in each]]
        return [
            shell_command(["harmonize", "search", pattern, *self._typed(each), *grouping]) for each in paths
        ]

    def repair(self) -> str | None:
        """What learns rules in the language of the first finding; None if a treebank has no one path."""
        if not self._result.constructions:
            return None
        first = self._result.constructions[0]
        findings = [each for each in self._result.constructions if each.language == first.language]
        names = {name for each in findings for variant in each.variants for name in variant.treebanks}
        is_a_pair = len(names) == 2
        paths = [self._whole(name) for name in ((first.a, first.b) if is_a_pair else sorted(names))]
        if None in paths or len(set(paths)) < len(paths):
            return None
        typed = self._typed([path for path in paths if path])
        if is_a_pair:
            return shell_command(["harmonize", "suggest", *typed, "-o", "rules.yaml"])
        return shell_command(["harmonize", "unify", *typed, "-o", "unified"])

    def _typed(self, paths: Sequence[Path]) -> list[Path]:
        """A relative path that starts with a dash would be read as an option."""
        return [path.absolute() if self._absolute or str(path).startswith("-") else path for path in paths]

    def _find_paths(self, name: str) -> list[Path]:
        """A treebank's folder if that is all it is, else its files. Empty for text or a pipe."""
        files = [Path(file) for file in self._result.paths[name]]
        if not files or not all(file.is_file() for file in files):
            return []
        folder = files[0].parent
        goes_by_folder = len(files) > 1 or folder.name.startswith("UD_")
        try:
            return [folder] if goes_by_folder and set(conllu_files(folder)) == set(files) else files
        except HarmonizeError:  # the files have names that a folder's reader passes over
            return files

    def _check_apart(self, names: tuple[str, ...]) -> bool:
        return _count_treebanks([path for name in names for path in self._paths(name)]) == len(names)

    def _whole(self, name: str) -> Path | None:
        """One path for a treebank. Several of its files stand for their folder, if it holds no other."""
        paths = self._paths(name)
        if len(paths) == 1:
            return paths[0]
        folders = list({path.parent for path in paths})
        return folders[0] if len(folders) == 1 and _count_treebanks(folders) == 1 else None


def _count_treebanks(paths: list[Path]) -> int:
    try:
        return len(find_treebanks(paths))
    except HarmonizeError:  # then no command could take these paths together
        return 0


def is_cut_for_search(finding: Finding) -> bool:
    return len(finding.word_list) > SEARCHED_WORDS


def _for_commonest_words(finding: Finding) -> str:
    """The finding's contrast, with its lists of words cut to those of the first entries."""
    if not is_cut_for_search(finding):
        return finding.contrast
    wanted = set()
    for entry in finding.word_list[:SEARCHED_WORDS]:
        parts = (part for value in entry.values for part in value.split(" "))  # of a text that is split
        wanted.update([entry.form, *entry.values, *parts])

    def cut(node: Node) -> Any:
        if isinstance(node.value, dict):
            return {key: cut(child) for key, child in node.value.items()}
        if isinstance(node.value, list):
            items = [cut(child) for child in node.value]
            # Lists of tags and of clauses hold no wanted word, and stay whole.
            return [item for item in items if isinstance(item, str) and item in wanted] or items
        return node.value

    return dump_yaml(cut(parse_yaml(finding.contrast, finding.id)), inline=True)
