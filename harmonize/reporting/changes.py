"""Say and mark what a rule changed, and sum up what it skipped."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from harmonize.reporting.marks import Cells
from harmonize.rewriting.examples import parse_example
from harmonize.rewriting.model import Rule, column_of
from harmonize.rewriting.reports import Change, Skip
from harmonize.treebank.examples import Example
from harmonize.treebank.ud_standard import BLANK, get_key, items_of, key_of

_NOT_DRAWN = ("xpos", "misc", "token_feats", "token_misc", "token_part")


def changed_fields(cells: Sequence[tuple[str, str, str]]) -> list[str]:
    """From the column, old value and new value of one word's cells. DEPS that only follows is left out."""
    columns = [column for column, _, _ in cells]
    fields = []
    for column, old, new in cells:
        if column == "feats":
            fields += [f"feats.{name}" for name in _changed_keys(old, new)] or [column]
        elif column != "deps" or not {"head", "deprel"}.intersection(columns):
            fields.append(column)
    return fields


def _changed_keys(old: str, new: str) -> list[str]:
    return sorted({key_of(item) for item in set(items_of(old or BLANK)) ^ set(items_of(new or BLANK))})


def cell_change(column: str, old: str, new: str) -> str:
    """Of FEATS, only the features that differ."""
    if column != "feats" or not (names := _changed_keys(old, new)):
        return f"{column} {old} → {new}"
    return ", ".join(f"{name} {get_key(old, name)} → {get_key(new, name)}" for name in names)


def change_lines(change: Change) -> list[str]:
    """A line for each changed word."""
    words: dict[str, list[str]] = {}
    for word, origin, form, column, old, new in change.cells:
        if not new:
            words[f'{origin} "{form}" (merged)'] = []
        elif not old:
            words.setdefault(f'{word} "{form}" (new)', []).extend([f"{column} {new}"] * (column != "form"))
        else:
            words.setdefault(f'{word} "{form}"', []).append(cell_change(column, old, new))
    return [f"{word}: {', '.join(edits)}" if edits else word for word, edits in words.items()]


def marked_cells(change: Change) -> tuple[Cells, Cells]:
    """The cells to mark before and after: this rule's, and not those of the earlier rules."""
    by_word: dict[tuple[int, int], list[tuple[str, str, str]]] = defaultdict(list)
    for word, origin, _, column, old, new in change.cells:
        if column == "form" or (old and column not in _NOT_DRAWN):
            by_word[origin, word].append((column, old, new))
    before: dict[int, list[str]] = defaultdict(list)
    after: dict[int, list[str]] = {}
    for (origin, word), cells in by_word.items():
        fields = changed_fields(cells)
        before[origin] += [name for name in fields if name not in before[origin]]
        after |= {word: fields} if word else {}
    return before, after


def marked_fields(fields: Iterable[str]) -> list[str]:
    """Those of a rule's fields that a tree can show."""
    named = (name if name.startswith("feats.") else column_of(name) for name in fields)
    return [name for name in dict.fromkeys(named) if name not in _NOT_DRAWN]


def own_example(rule: Rule) -> list[Example]:
    """The first of the rule's examples, before and after, with the words that differ marked."""
    if not rule.examples:
        return []
    first = rule.examples[0]
    tables = [parse_example(text, rule.file, first.line) for text in (first.before, first.after)]
    before, after = (table.example({0: ""}).words for table in tables)
    if len(before) == len(after):
        differ = [[row for row, word in enumerate(before) if word != after[row]]] * 2
    else:
        forms = [{word.form for word in words} for words in (after, before)]
        differ = [
            [w.id - 1 for w in words if w.form not in others]
            for words, others in zip((before, after), forms, strict=True)
        ]
    return [table.example(dict.fromkeys(rows or [0], "")) for table, rows in zip(tables, differ, strict=True)]


def target_examples(rule: Rule) -> list[tuple[str, Example, Cells]]:
    """Those that the rule file holds: the treebank's name, the sentence, and the cells that the rule sets."""
    own = [target.field for target in rule.sets if target.word == rule.pattern.names[0]]
    fields = (
        ["form"] if rule.split or rule.merge else marked_fields([*own, *rule.writes & {"head", "deprel"}])
    )
    examples: list[tuple[str, Example, Cells]] = []
    for stored in rule.target_examples:
        name, number = stored.word
        table = parse_example(f"# sent_id = {name}\n".encode() + stored.conllu, rule.file, stored.line)
        numbers = range(number, number + (len(rule.split.parts) if rule.split else 1))
        if number > 0 and numbers[-1] <= table.lengths[0]:
            example = table.example({each - 1: "" for each in numbers})
            examples.append((stored.treebank, example, dict.fromkeys(numbers, fields)))
    return examples


@dataclass(frozen=True)
class SkipKind:
    """A rule's skipped matches that have one cause."""

    cause: str
    count: int
    first: list[Skip]


def skip_kinds(skips: Iterable[Skip], listed: int) -> list[SkipKind]:
    """The commonest first, each with its first ``listed`` matches."""
    by_cause: dict[str, list[Skip]] = defaultdict(list)
    for skip in skips:
        by_cause[skip.reason.partition(": ")[0]].append(skip)  # what follows a colon is about one match
    kinds = [SkipKind(cause, len(own), own[:listed]) for cause, own in by_cause.items()]
    return sorted(kinds, key=lambda kind: -kind.count)
