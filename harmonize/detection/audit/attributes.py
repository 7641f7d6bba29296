"""Attributes of a word that serve only inside one treebank, where all columns follow one convention.

| Attribute            | Values                                                        |
|----------------------|---------------------------------------------------------------|
| `lowercase`          | The form in lower case                                        |
| `last1` to `last4`   | Its last letters                                              |
| `initial`            | `yes` or `no`: whether it starts the sentence                 |
| `is_lemma`           | `yes` or `no`: whether its lemma repeats it                   |
| `dependents`         | The labels of its telling dependents, as in `case det`        |
| `beside`             | The same for the other dependents of its head                 |
| `ahead`, `behind`    | The tags of the two words after it; of the two before it      |
"""

from functools import cache
from operator import itemgetter

import numpy as np

from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.treebank.column import Column, combine
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, base_relation

LONGEST_ENDING = 4
# Any kind of word can have these dependents, so they say little about it.
_FREE_RELATIONS = ("advcl", "advmod", "appos", "conj", "discourse", "obl", "parataxis", "punct", "root")
_ANSWERS = ["no", "yes"]


def add_attributes(corpus: Corpus) -> None:
    """They become columns of the corpus's table."""
    table = corpus.table
    lowercase = table["form"].map(str.lower)
    table.columns |= {
        "lowercase": lowercase,
        "initial": Column((table.ids() == 1).astype(np.int32), _ANSWERS),
        "is_lemma": Column(lowercase.equals(table["lemma"].map(str.lower)).astype(np.int32), _ANSWERS),
        **_relatives(table),
        "ahead": _two_tags(corpus, "next"),
        "behind": _two_tags(corpus, "previous"),
    }
    for length in range(1, LONGEST_ENDING + 1):
        table.columns[f"last{length}"] = lowercase.map(itemgetter(slice(-length, None)))


def _relatives(table: Table) -> dict[str, Column]:
    """`dependents` and `beside`. A set of labels is a number, with a bit for each label's code."""
    labels, heads = table["deprel"].values, table.parent.tolist()
    is_telling = [base_relation(label) not in _FREE_RELATIONS for label in labels]
    bits = [is_telling[code] << code for code in table["deprel"].codes[: len(table)].tolist()]
    # For each word, the labels that its dependents have at all, and more than once.
    below, repeated = ([0] * (len(table) + 1) for _ in range(2))  # the root's head lands in the last row
    for head, bit in zip(heads, bits, strict=True):
        repeated[head] |= below[head] & bit
        below[head] |= bit
    beside = ((below[head] & ~bit) | repeated[head] for head, bit in zip(heads, bits, strict=True))

    @cache
    def named(members: int) -> str:
        names = sorted(label for code, label in enumerate(labels) if members >> code & 1)
        return " ".join(names) or BLANK

    return {"dependents": Column.of(map(named, below[:NO_WORD])), "beside": Column.of(map(named, beside))}


def _two_tags(corpus: Corpus, role: str) -> Column:
    nearer = corpus.neighbour(role)
    farther = np.append(nearer, NO_WORD)[nearer]
    in_order = (nearer, farther) if role == "next" else (farther, nearer)
    tags = (corpus["upos"].take(rows) for rows in in_order)
    return combine(lambda first, second: f"{first} {second}".strip() or BLANK, *tags)
