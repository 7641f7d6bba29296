"""The treebank that the rules follow: find it, and see how it annotates cases like each edit's."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.induction.reading import Text, samples
from harmonize.review.listing import Likeness, Listing, attribute, list_edits
from harmonize.rewriting.engine import Program
from harmonize.rewriting.model import Rule, RuleSet
from harmonize.treebank.arrays import Ints, best_per_group, group
from harmonize.treebank.column import Column
from harmonize.treebank.edited import Edited
from harmonize.treebank.identity import Seen
from harmonize.treebank.naming import Treebank, find_treebanks
from harmonize.treebank.table import EXAMPLE_LENGTH, Table, concat

MOST_WORDS = 300_000  # of a target; more would slow each rule's page and add few like cases


@dataclass(frozen=True)
class Target:
    name: str
    table: Table  # its trees


def target_of(rule: Rule, targets: Sequence[Target]) -> Target | None:
    """Those of the targets that the rule was learned from, pooled. All of them if it names none."""
    named = {name for example in rule.target_examples for name in example.treebank.split(" and ")}
    parts = [target for target in targets if target.name in named] or targets
    if len(parts) > 1:
        return Target(" + ".join(part.name for part in parts), concat([part.table for part in parts]))
    return parts[0] if parts else None


def read_targets(paths: Sequence[Path | Treebank]) -> list[Target]:
    texts = [Text.of_treebank(treebank, treebank.name) for treebank in find_treebanks(list(paths))]
    return [Target(text.name, samples([text], MOST_WORDS // len(texts))[0]) for text in texts]


def find_targets(rules: RuleSet, near: Sequence[Path]) -> list[Target]:
    """The treebanks that the rules were learned from, if they lie in one of these folders or were fetched.

    A name proves nothing, so one counts only if it has most of the sentences that the learner read.
    """
    found: dict[str, Target] = {}
    for seen in reversed(rules.learned_from):
        for paths in _places(seen, near) if seen.treebank not in found else ():
            with suppress(HarmonizeError, OSError):
                (target, *_) = read_targets(paths)
                shared = seen.includes(target.table).sum()
                if 2 * shared > min(len(seen.fingerprints), target.table.sentences):
                    found[seen.treebank] = target
                    break
    return [found[name] for name in sorted(found)]


def _places(seen: Seen, near: Sequence[Path]) -> Iterator[list[Path]]:
    name = Path(seen.treebank).name  # a rule file is no reason to look anywhere else
    for folder in dict.fromkeys(near):
        yield from ([path] for path in (folder / f"UD_{name}", folder / name) if path.is_dir())
        if (files := [folder / Path(file).name for file in seen.files]) and all(map(Path.is_file, files)):
            yield files
    yield [Path(name)]


def compare(listing: Listing, rule: Rule, target: Table) -> None:
    """Give each edit its like cases.

    A like case agrees if it has the edit's new values. Where the edit is of a word alone, all others differ.
    Where it is of the tree, a word may well stand in another construction, so only those differ that the
    rule would change.
    """
    fields = listing.fields
    is_retokenising = bool(rule.split or rule.merge or rule.add_token) or "token" in fields
    is_of_tree = is_retokenising or not {"head", "deprel", "deps"}.isdisjoint(fields)
    outcome = ["edeprel" if name == "deps" else name for name in fields]
    outcome = ["word", "token_part", *["next_word"] * bool(rule.split)] if is_retokenising else outcome
    everyone = np.arange(len(target))
    would_change = _would_change(rule, target) if is_of_tree else everyone
    for names in [["word"]] if is_retokenising else _kinds_of_like_case(rule, fields, is_of_tree):
        ours = listing.after, listing.after_rows
        agreeing, agreeing_rows = _count(*ours, target, everyone, [*names, *outcome])
        if is_of_tree:
            differing, differing_rows = _count(
                listing.before, listing.before_rows, target, would_change, names
            )
        else:
            alike, differing_rows = _count(*ours, target, everyone, names, otherwise_in=outcome)
            differing = alike - agreeing
        figures = np.stack([agreeing, differing, agreeing_rows, differing_rows], axis=1).tolist()
        for edit, (agree, differ, *examples) in zip(listing.edits, figures, strict=True):
            if agree or differ:
                edit.like_cases.append(Likeness(agree, differ, "word" in names, *examples))


def _kinds_of_like_case(rule: Rule, changed: Sequence[str], is_of_tree: bool) -> list[list[str]]:
    """What a like case shares with an edit's word, from most to least."""
    tested = [read.field for read in rule.reads if read.word == rule.pattern.names[0]]
    features = [name for name in dict.fromkeys(tested) if name.startswith("feats.")]
    kinds = [["word", "upos", "deprel", *features], ["word", "upos", *features]]
    if is_of_tree:
        kinds = [["word", "upos", "deprel", "head"], ["upos", "deprel", "head"]]
    return [[name for name in names if name not in changed] for names in kinds]


def _would_change(rule: Rule, target: Table) -> Ints:
    before = Edited.of(target)
    turn = Program(target, [rule], np.ones(target.sentences, bool)).turn(
        0, rule.unrestricted, before.snapshot()
    )
    return list_edits(before, turn).before_rows


def _count(
    table: Table,
    rows: Ints,
    target: Table,
    cases: Ints,
    names: Sequence[str],
    otherwise_in: Sequence[str] = (),
) -> tuple[Ints, Ints]:
    """For each row: how many of the target's ``cases`` share these attributes with it, and one of them.

    That one is from a short sentence, and differs from the row in ``otherwise_in`` if any does.
    """

    def kinds(attributes: Sequence[str]) -> tuple[Ints, Ints]:
        columns = [
            Column.concat([attribute(table, n, rows), attribute(target, n, cases)]) for n in attributes
        ]
        codes = group(np.zeros(len(rows) + len(cases), int), *(column.codes for column in columns))[0]
        return codes[: len(rows)], codes[len(rows) :]

    ours, theirs = kinds(names)
    size = len(rows) + len(cases)
    merit = -abs(target.lengths[target.sentence[cases]] - EXAMPLE_LENGTH).astype(float)
    if otherwise_in:
        our_values, their_values = kinds([*names, *otherwise_in])
        merit[np.isin(their_values, our_values)] = -np.inf
    wanted = np.isin(theirs, ours).nonzero()[0]
    best = wanted[best_per_group(theirs[wanted], merit[wanted])]
    examples = np.zeros(size, int)
    examples[theirs[best]] = cases[best]
    return np.bincount(theirs, minlength=size)[ours], examples[ours]
