"""Attributes of a word that serve only inside one treebank, where all columns follow one convention.

| Attribute            | Values                                                        |
|----------------------|---------------------------------------------------------------|
| `lowercase`          | The form in lower case                                        |
| `last1` to `last4`   | Its last letters                                              |
| `initial`            | `yes` or `no`: whether it starts the sentence                 |
| `is_lemma`           | `yes` or `no`: whether its lemma repeats it                   |
| `dependents`         | The relations of its telling dependents, as in `case det`     |
| `ahead`, `behind`    | The tags of the two words after it; of the two before it      |
"""

from operator import itemgetter

import numpy as np

from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.treebank.arrays import factorize
from harmonize.treebank.column import Column, combine
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, RELATIONS

LONGEST_ENDING = 4
# Any kind of word can have these dependents, so they say little about it.
_FREE_RELATIONS = ("advcl", "advmod", "appos", "conj", "discourse", "obl", "parataxis", "punct")
_TELLING = [relation for relation in RELATIONS if relation not in _FREE_RELATIONS]
_ANSWERS = ["no", "yes"]


def add_attributes(corpus: Corpus) -> None:
    """They become columns of the corpus's table."""
    table = corpus.table
    lowercase = table["form"].map(str.lower)
    table.columns |= {
        "lowercase": lowercase,
        "initial": Column((table.ids() == 1).astype(np.int32), _ANSWERS),
        "is_lemma": Column(lowercase.equals(table["lemma"].map(str.lower)).astype(np.int32), _ANSWERS),
        "dependents": _dependents(table),
        "ahead": _two_tags(corpus, "next"),
        "behind": _two_tags(corpus, "previous"),
    }
    for length in range(1, LONGEST_ENDING + 1):
        table.columns[f"last{length}"] = lowercase.map(itemgetter(slice(-length, None)))


def _dependents(table: Table) -> Column:
    relations = table.field("udeprel")
    bit_of = [1 << _TELLING.index(name) if name in _TELLING else 0 for name in relations.values]
    bits = np.zeros(len(table) + 1, np.int64)  # the root's head lands in the last row
    np.bitwise_or.at(bits, table.parent, np.array(bit_of, np.int64).take(relations.codes))
    codes, samples = factorize(bits[:NO_WORD])
    names = [
        " ".join(name for place, name in enumerate(_TELLING) if each >> place & 1) or BLANK
        for each in bits[samples].tolist()
    ]
    return Column(codes, names)


def _two_tags(corpus: Corpus, role: str) -> Column:
    nearer = corpus.neighbour(role)
    farther = np.append(nearer, NO_WORD)[nearer]
    in_order = (nearer, farther) if role == "next" else (farther, nearer)
    tags = (corpus["upos"].take(rows) for rows in in_order)
    return combine(lambda first, second: f"{first} {second}".strip() or BLANK, *tags)
