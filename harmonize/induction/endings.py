"""Word endings, with a length that suits the script."""

import re
from operator import itemgetter

import numpy as np

from harmonize.treebank.column import Column

MIN_PERPLEXITY = 30  # an ending should split the vocabulary about this many ways


def endings(forms: Column) -> Column:
    """One syllable block or character is enough in Korean or Chinese; an alphabet needs two letters."""
    sample = forms.values[:: len(forms.values) // 3000 + 1]
    for length in (1, 2, 3):
        cut = slice(-length, None)
        shares = np.bincount(Column.of([form[cut].lower() for form in sample]).codes) / len(sample)
        if np.exp(-(shares * np.log(shares)).sum()) >= MIN_PERPLEXITY:
            break
    return forms.map(itemgetter(cut))


def ending_regex(values: list[str]) -> dict[str, str]:
    options = "|".join(map(re.escape, values))
    options = options if len(values) == 1 else f"({options})"
    return {"regex": f".*{options}"}
