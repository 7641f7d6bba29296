"""What a context can say about one word: any field of the rule language, and a few derived attributes.

| Attribute  | Values                                                  |
|------------|---------------------------------------------------------|
| `ending`   | The form's last letters                                 |
| `shape`    | `digits`, `capitalised` or `plain`                      |
| `has.REL`  | `yes` or `no`: whether it has a dependent labelled REL  |
"""

import re
from operator import itemgetter

import numpy as np

from harmonize.treebank.column import Column
from harmonize.treebank.table import ROOT, Table

LEXICAL = ("form", "lemma")  # attributes whose values are single words, not kinds of words
ANY_RELATION = "any"
_DIGIT = re.compile(r"\d")
_ENDING_KINDS = 30  # an ending should split the vocabulary about this many ways
_LONGEST_ENDING = 3  # letters; more would be whole words
_ENDING_SAMPLE = 3000  # forms; enough to tell an alphabet from a syllabary


def read_attribute(table: Table, attribute: str) -> Column:
    if attribute == "ending":
        return endings(table["form"])
    if attribute == "shape":
        return table["form"].map(shape)
    if attribute.startswith("has."):
        return _has_dependent(table, attribute.removeprefix("has."))
    return table.field(attribute)


def shape(form: str) -> str:
    if form[:1].isupper():
        return "capitalised"
    return "digits" if _DIGIT.match(form) else "plain"


def endings(forms: Column) -> Column:
    """One syllable block or character is enough in Korean or Chinese; an alphabet needs two letters."""
    sample = forms.values[:: len(forms.values) // _ENDING_SAMPLE + 1]
    for length in range(1, _LONGEST_ENDING + 1):
        last_letters = itemgetter(slice(-length, None))
        shares = np.bincount(Column.of(last_letters(form).lower() for form in sample).codes) / len(sample)
        perplexity = np.exp(-(shares * np.log(shares)).sum())
        if perplexity >= _ENDING_KINDS:
            break
    return forms.map(last_letters)


def _has_dependent(table: Table, relation: str) -> Column:
    heads = table.parent
    if relation != ANY_RELATION:
        heads = heads[table["deprel"].test(lambda label: label.partition(":")[0] == relation)]
    has = np.zeros(len(table) + 1, np.int32)  # the root's head lands in the last row
    has[heads] = 1
    return Column(has[:ROOT], ["no", "yes"])
