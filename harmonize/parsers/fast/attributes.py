"""Words as the rows of a matrix of numbers, which is all that the compiled code sees."""

import zlib
from collections.abc import Callable
from enum import IntEnum
from itertools import groupby

import numpy as np

from harmonize.treebank.arrays import Ints
from harmonize.treebank.column import Column
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import get_key

# The matrix ends with a row of zeros, for a slot that holds no word. So this is its index, and the root's.
NOBODY = -1
LONG_WORD = 6  # characters; longer words count as this long
MANY_VERBS = 2  # counts of verbs stop here


class Attribute(IntEnum):
    """The matrix's columns. Text is stored as its checksum, so a model needs no vocabulary.

    Saved models name these in their templates: add to them freely, but never change what one means.
    """

    form = 0  # in lower case
    prefix1 = 1
    prefix2 = 2
    prefix3 = 3
    suffix1 = 4
    suffix2 = 5
    suffix3 = 6
    suffix4 = 7
    shape = 8  # "Xx" for Paris, "d.d" for 3.14
    length = 9
    upos = 10
    lemma = 11
    xpos = 12
    feats = 13
    case = 14
    agreement = 15  # gender and number
    bias = 16  # the same for every word
    treebank = 17  # when two are pooled: 0 in the target, 1 in the other
    commas_before = 18  # punctuation marks so far, counted from the start of the table
    verbs_before = 19
    verbs_ahead = 20  # in the rest of the sentence: none, one or more
    # The rest are written while a sentence is being analysed.
    guess = 21  # the tag or label that was just given
    lefts = 22  # dependents on the left
    rights = 23
    side = 24  # of its head
    distance = 25  # to its head; in the parser, from b0 back to s0 and from s0 back to s1
    commas = 26  # punctuation marks over that distance
    verbs = 27


def _kind(char: str) -> str:
    if char.isalpha():
        return "X" if char.isupper() else "x"
    return "d" if char.isdigit() else char


def _shape(form: str) -> str:
    return "".join(kind for kind, _ in groupby(map(_kind, form)))


_OF_FORM: dict[Attribute, Callable[[str], str]] = {
    Attribute.form: str.lower,
    Attribute.prefix1: lambda form: form[:1].lower(),
    Attribute.prefix2: lambda form: form[:2].lower(),
    Attribute.prefix3: lambda form: form[:3].lower(),
    Attribute.suffix1: lambda form: form[-1:].lower(),
    Attribute.suffix2: lambda form: form[-2:].lower(),
    Attribute.suffix3: lambda form: form[-3:].lower(),
    Attribute.suffix4: lambda form: form[-4:].lower(),
    Attribute.shape: _shape,
    Attribute.length: lambda form: str(min(len(form), LONG_WORD)),
}


def encode_forms(table: Table) -> Ints:
    """The matrix, with the attributes that the forms alone decide."""
    words = np.zeros((len(table) + 1, len(Attribute)), np.uint32)
    forms = table["form"].map(str)  # without the values that no row uses
    for attribute, describe in _OF_FORM.items():
        words[:NOBODY, attribute] = _checksums(forms, describe)
    return words


def add_tags(words: Ints, table: Table, tags: Column) -> None:
    """Fill in what UPOS decides. The tags are the table's own or a tagger's."""
    words[:NOBODY, Attribute.upos] = _checksums(tags)
    words[:NOBODY, Attribute.commas_before] = tags.test("PUNCT".__eq__).cumsum()
    verbs = tags.test("VERB".__eq__).cumsum()
    words[:NOBODY, Attribute.verbs_before] = verbs
    at_sentence_end = verbs[table.starts[1:] - 1][table.sentence]
    words[:NOBODY, Attribute.verbs_ahead] = np.minimum(at_sentence_end - verbs, MANY_VERBS)


def add_morphology(words: Ints, table: Table) -> None:
    feats = table["feats"]
    words[:NOBODY, Attribute.lemma] = _checksums(table["lemma"])
    words[:NOBODY, Attribute.xpos] = _checksums(table["xpos"])
    words[:NOBODY, Attribute.feats] = _checksums(feats)
    words[:NOBODY, Attribute.case] = _checksums(feats, lambda cell: get_key(cell, "Case"))
    words[:NOBODY, Attribute.agreement] = _checksums(
        feats, lambda cell: get_key(cell, "Gender") + get_key(cell, "Number")
    )


def _checksums(column: Column, describe: Callable[[str], str] = str) -> Ints:
    by_value = [zlib.crc32(describe(value).encode()) for value in column.values]
    return np.array(by_value, np.uint32)[column.codes]
