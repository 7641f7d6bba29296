"""Add, change and remove the range lines of multiword tokens, with the spacing that goes with them."""

from dataclasses import dataclass, replace

import numpy as np

from harmonize.rewriting.attempt import Attempt, Write
from harmonize.rewriting.edits import put_field
from harmonize.rewriting.model import Rule, column_of
from harmonize.treebank.arrays import Bools, Ints, spans
from harmonize.treebank.column import Column, combine
from harmonize.treebank.surface import NO_SPACE, gap_after, of_token, spacing_of, with_spacing
from harmonize.treebank.ud_standard import BLANK, TOKEN_FIELDS, items_of, key_of

WOULD_CHANGE_TEXT = "the text would change, and the rule does not have 'change_text: true'"
SPACE_IN_TOKEN = "a multiword token cannot have a space in it"


@dataclass(frozen=True)
class Run:
    """The neighbouring words that each match names."""

    words: list[Ints]  # for each name from left to right, its rows
    whole_tokens: Bools  # they begin and end with a token; if not, they lie inside one
    one_token: Bools  # they are exactly one multiword token
    text: Column  # as written; inside a token, the words' forms run together


def run_of(attempt: Attempt, names: tuple[str, ...]) -> Run:
    table = attempt.table
    words = [attempt.matches[name] for name in names]
    first, last = words[0], words[-1]
    token_start, token_size = table.token_bounds()
    whole_tokens = (token_start[first] == first) & (token_start[last] + token_size[last] == last + 1)
    in_one_token = token_start[first] == token_start[last]
    for place, rows in enumerate(words):
        attempt.refuse(rows != first + place, "the words are not neighbours in the order given")
    attempt.refuse(~whole_tokens & ~in_one_token, "the words cover a part of a multiword token")

    pieces = []  # columns that spell the text, from left to right; each is empty where it does not apply
    for place, rows in enumerate(words):
        opens_token = token_start[rows] == rows
        if place:
            pieces.append(_where(whole_tokens & opens_token, gap_after(table, words[place - 1]), ""))
        pieces.append(_where(whole_tokens & opens_token, of_token(table, "form", rows), ""))
        pieces.append(_where(~whole_tokens, table["form"].take(rows), ""))
    text = combine(lambda *texts: "".join(texts), *pieces)
    return Run(words, whole_tokens, whole_tokens & in_one_token, text)


def _where(chosen: Bools, column: Column, otherwise: str) -> Column:
    column = column.map(str)  # values of its own, so that the table's do not grow
    column.codes[~chosen] = column.code(otherwise)
    return column


def put_spacing(attempt: Attempt, rows: Ints, owners: Ints, spacing: Column) -> None:
    attempt.put("misc", rows, owners, combine(with_spacing, attempt.table["misc"].take(rows), spacing))


def clear_tokens(attempt: Attempt, rows: Ints, owners: Ints) -> None:
    for column in TOKEN_FIELDS:
        attempt.put(column, rows, owners, Column.constant(BLANK, len(rows)))


def range_misc(misc: str) -> str:
    """What a new range line takes from a word's MISC: the spacing, or all if the order would be lost."""
    spacing = spacing_of(misc)
    return spacing if with_spacing(with_spacing(misc, BLANK), spacing) == misc else misc


def with_range_misc(misc: str, token_misc: str) -> str:
    """A word's MISC once it stands in for its range line; the reverse of `range_misc`."""
    if with_spacing(token_misc, BLANK) == misc:
        return token_misc
    return with_spacing(_with_other_keys(misc, token_misc), spacing_of(token_misc))


def _with_other_keys(misc: str, token_misc: str) -> str:
    keys = {key_of(item) for item in items_of(misc)}
    others = [item for item in items_of(with_spacing(token_misc, BLANK)) if key_of(item) not in keys]
    return "|".join(items_of(misc) + others) or BLANK


def add_token(attempt: Attempt, rule: Rule) -> None:
    table = attempt.table
    run = run_of(attempt, rule.add_token)
    attempt.refuse(~run.whole_tokens, "the words are inside a multiword token already")
    if not rule.change_text:
        attempt.refuse(run.text.test(lambda text: len(text.split()) > 1), WOULD_CHANGE_TEXT)
    owners = (~run.one_token & ~attempt.failed).nonzero()[0]
    forms = run.text.take(owners).map(lambda text: "".join(text.split()))
    misc = of_token(table, "misc", run.words[-1][owners]).map(range_misc)
    for place, rows in enumerate(run.words, 1):
        rows = rows[owners]
        attempt.put("token", rows, owners, forms)
        attempt.put("token_misc", rows, owners, misc)
        attempt.put("token_feats", rows, owners, Column.constant(BLANK, len(rows)))
        attempt.put("token_part", rows, owners, Column.constant(f"{place}/{len(run.words)}", len(rows)))
        put_spacing(attempt, rows, owners, Column.constant(BLANK, len(rows)))


def put_token_field(attempt: Attempt, rule: Rule, write: Write) -> None:
    """A range line's cell is a field of every word under it."""
    assert isinstance(write.values, Column)
    token_start, token_size = (bounds[write.rows] for bounds in attempt.table.token_bounds())
    blank = write.values.holds(BLANK)
    attempt.refuse(write.owners[(token_size == 1) & ~blank], "the word is not in a multiword token")
    removed = blank if write.field == "token" else np.zeros(len(blank), bool)
    for place in ((token_size > 1) & removed).nonzero()[0].tolist():
        rows = np.arange(token_start[place], token_start[place] + token_size[place])
        _remove_token(attempt, rule, rows, write.owners[place])
    chosen = ((token_size > 1) & ~removed).nonzero()[0]
    each = chosen.repeat(token_size[chosen])
    rows = spans(token_start[chosen], token_size[chosen])
    put_field(attempt, replace(write, rows=rows, owners=write.owners[each], values=write.values.take(each)))


def _remove_token(attempt: Attempt, rule: Rule, rows: Ints, owner: int) -> None:
    table, owners = attempt.table, np.full(len(rows), owner)
    spelled = "".join(table["form"].texts(rows)) == table["token"][rows[0]]
    if not spelled and not rule.change_text:
        attempt.refuse(owners, WOULD_CHANGE_TEXT)
    *inner, last = table["misc"].texts(rows)
    cells = [with_spacing(misc, NO_SPACE if spelled else BLANK) for misc in inner]
    attempt.put(
        "misc", rows, owners, Column.of([*cells, with_range_misc(last, table["token_misc"][rows[0]])])
    )
    clear_tokens(attempt, rows, owners)


def is_token_field(field: str) -> bool:
    return column_of(field) in TOKEN_FIELDS


def check_spacing(attempt: Attempt) -> None:
    """Refuse ``SpaceAfter=No`` where the format has no room for it."""
    table = attempt.table
    rows, owners = attempt.changed_rows("misc", "token_misc", "token_part", "")
    if not len(rows):
        return

    def glued_inside_token(misc: Column, part: Column) -> Bools:
        return misc.test(lambda cell: NO_SPACE in cell) & part.filled()

    now = glued_inside_token(table["misc"].take(rows), table["token_part"].take(rows))
    if attempt.old_rows is None:
        now &= ~glued_inside_token(attempt.old_cells("misc", rows), attempt.old_cells("token_part", rows))
    attempt.refuse(
        owners[now], "inside a multiword token, SpaceAfter belongs to the range line: set token_misc"
    )

    sentences = table.sentence[rows]
    final = (rows + 1 == table.starts[sentences + 1]).nonzero()[0]
    final = final[gap_after(table, rows[final]).holds("")]
    for column in ("misc", "token_misc"):
        final = final[
            attempt.old_cells(column, rows[final]).test(lambda cell: NO_SPACE not in items_of(cell))
        ]
    if len(final) and attempt.old_rows is None:
        before_break = table["ends_paragraph"].take(sentences[final]).filled()
        attempt.refuse(owners[final[before_break]], "a paragraph cannot end with SpaceAfter=No")
