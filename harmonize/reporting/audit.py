"""What ``harmonize audit`` prints: for people, for editors and for GitHub."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from harmonize.detection.audit.drift import Drift
from harmonize.detection.audit.proposals import changed_features
from harmonize.detection.audit.result import Audit, Cell, Place, Suspect
from harmonize.reporting.bidi import is_right_to_left
from harmonize.reporting.marks import Cells, cell_text
from harmonize.reporting.tables import printable
from harmonize.reporting.trees import snippet
from harmonize.treebank.examples import Example
from harmonize.treebank.ud_standard import BLANK

INDENT = " " * len("  1. ")
NAMED_WORDS = 5  # of an item with two analyses: about half a line
NAMED_REPEATS = 3

# What GitHub's workflow commands escape in a message, and in a property such as the file.
_IN_MESSAGE = str.maketrans({"%": "%25"})
_IN_PROPERTY = str.maketrans({"%": "%25", ":": "%3A", ",": "%2C"})


def marked_fields(cell: Cell) -> list[str]:
    """What a proposal would change, named as in `marks`."""
    if cell.column == "feats":
        return [f"feats.{name}" for name in changed_features(cell.value, cell.proposed)]
    return [cell.column]


def marked_cells(cell: Cell, place: Place) -> Cells:
    """For a drawing of the cell's own word, or of its like case."""
    return {place.id: marked_fields(cell)}


def reads_right_to_left(example: Example) -> bool:
    return is_right_to_left("".join(word.form for word in example.words))


def change_text(result: Audit, cell: Cell) -> str:
    """As in 'upos VERB → AUX'. Of FEATS it gives only what changes, and of a head the word too."""
    before, after = result.example(cell), result.corrected(cell)

    def value(example: Example) -> str:
        word = example.word(cell.id)
        if cell.column == "head":
            return f'{word.head} "{example.word(word.head).form}"'
        if cell.column == "feats":
            return ", ".join(cell_text(example, word, field) for field in marked_fields(cell))
        return f'"{word.lemma}"' if cell.column == "lemma" else getattr(word, cell.column)

    return f"{cell.column} {value(before)} → {value(after)}"


def headline(result: Audit, suspect: Suspect) -> str:
    if not suspect.two_analyses:
        return f'"{suspect.form}": {change_text(result, suspect)}'
    more = len(suspect.words) - NAMED_WORDS
    words = ", ".join(f'"{word}"' for word in suspect.words[:NAMED_WORDS])
    field, use, _ = suspect.two_analyses.dispute
    ways = " and ".join(
        f"{'none' if value == BLANK else value} ({count:,})" for value, count in suspect.counts.items()
    )
    return f"{words}{f' and {more} more' if more > 0 else ''} as {use}: two analyses, {field} {ways}"


def audit_text(result: Audit, *, top: int, details: bool, only_new: bool = False, review: str = "") -> str:
    """``top`` is the number of items to show in each list; 0 shows all. ``review`` is the next command."""
    siblings = f", with evidence from {', '.join(result.siblings)}" if result.siblings else ""
    small = " It is too small to judge." if result.too_small else ""
    blocks = [[f"Audited {result.treebank} ({result.words:,} words){siblings}.{small}"]]
    new = " not in the baseline" if only_new else ""

    blocks.append([_title(f"Suspects{new}", result.suspects, top)])
    for rank, suspect in enumerate(result.suspects[: top or None], 1):
        blocks[-1] += _suspect(result, rank, suspect, details)
    if result.known_to_validator:
        blocks.append([_title(f"Errors{new} that the validator reports too", result.known_to_validator, top)])
        for rank, suspect in enumerate(result.known_to_validator[: top or None], 1):
            blocks[-1] += _suspect(result, rank, suspect, details)
    blocks.append([_title(f"Drift{new}", result.drift, top)])
    for rank, drift in enumerate(result.drift[: top or None], 1):
        blocks[-1] += _drift(rank, drift, details)
    if result.suspects or result.known_to_validator or result.drift:
        more = "  Add --html report.html for trees, --details for more here, or --top 0 for every item."
        blocks.append(["Next:", *([f"  {review}"] if review else []), more])
    return "\n\n".join("\n".join(map(printable, block)) for block in blocks)


def _title(name: str, items: Sequence[object], top: int) -> str:
    if 0 < top < len(items):
        return f"{name}: top {top} of {len(items):,}"
    return f"{name}: {len(items):,}" if items else f"{name}: none"


def _suspect(result: Audit, rank: int, suspect: Suspect, details: bool) -> Iterator[str]:
    test = f"  [{suspect.validator}]" if suspect.validator else ""
    yield f"{rank:>3}. {headline(result, suspect)}{test}"
    yield INDENT + suspect.reason
    yield f"{INDENT}here: {_quoted(result, suspect, suspect.column, details)}"
    yield f"{INDENT}like: {_quoted(result, suspect.like, suspect.column, details)}"
    if details:
        yield from (f"{INDENT}also: {_quoted(result, cell, cell.column, details)}" for cell in suspect.others)
    elif suspect.others:
        places = ", ".join(map(short_place, suspect.others[:NAMED_REPEATS]))
        more = len(suspect.others) - NAMED_REPEATS
        yield f"{INDENT}also: {places}" + (f" and {more:,} more" if more > 0 else "")


def short_place(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}"


def _quoted(result: Audit, place: Place, column: str, whole: bool) -> str:
    """A word in its sentence. If its arc is the point, the head is named."""
    example = result.example(place)
    arc = f"  ◀ {cell_text(example, example.word(place.id), 'head')}" if column in ("head", "deprel") else ""
    return f"{_words(example, whole)}{arc}  ({short_place(place)})"


def _words(example: Example, whole: bool) -> str:
    if not whole:
        return snippet(example)
    return " ".join(f"[{word.form}]" if word.id in example.marks else word.form for word in example.words)


def _drift(rank: int, drift: Drift, details: bool) -> Iterator[str]:
    finding = drift.finding
    where = ", ".join(stretch.name for stretch in drift.stretches) if details else drift.where
    yield f"{rank:>3}. {finding.context}, in {where}"
    for evidence in finding.examples:
        yield f"{INDENT}{evidence.treebank} {evidence.does} ({evidence.count:,} of {evidence.total:,})"
        yield f"{INDENT}  {_words(evidence.sentence, details)}  ({evidence.sentence.sent_id})"


class _Message(NamedTuple):
    file: str
    line: int
    text: str


def _messages(result: Audit) -> Iterator[_Message]:
    """One for every cell, repeats included, and one for each drift."""
    for suspect in (*result.suspects, *result.known_to_validator):
        test = f" [validator: {suspect.validator}]" if suspect.validator else ""
        for cell in suspect.cells:
            like = f"{cell.like.file}:{cell.like.line}"
            text = f'"{cell.form}": {change_text(result, cell)}: {cell.reason}; see {like}'
            yield _Message(printable(cell.file), cell.line, printable(text + test))
    for drift in result.drift:
        text = f"drift in {drift.where}: {drift.finding.summary}"
        yield _Message(printable(drift.file), drift.line, printable(text))


def editor_lines(result: Audit) -> str:
    return "".join(f"{file}:{line}: {text}\n" for file, line, text in _messages(result))


def github_annotations(result: Audit, *, level: str) -> str:
    """``level`` is "warning" or "error"."""
    return "".join(
        f"::{level} file={file.translate(_IN_PROPERTY)},line={line}::{text.translate(_IN_MESSAGE)}\n"
        for file, line, text in _messages(result)
    )
