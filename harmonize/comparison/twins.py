"""Sentences that two groups share. There, the most alike of all cases is the same word in the other copy."""

from dataclasses import replace

import numpy as np

from harmonize.comparison.corpus import NO_WORD, Corpus
from harmonize.comparison.likeness import NO_TWIN, Verdicts
from harmonize.comparison.sites import Sites
from harmonize.treebank.arrays import Ints, group
from harmonize.treebank.identity import is_blanked, sentence_keys

RESTRUCTURED = -2  # in place of an outcome: the copy has no such site, as when it links other words


def twin_words(corpus: Corpus, source: int, target: int) -> Ints:
    """For each word, the row of the same word in the target's copy of its sentence, or `NO_WORD`.

    A sentence that repeats is paired once, so that boilerplate is one example and not many.
    """
    ours, theirs = corpus.tables[source], corpus.tables[target]
    copies: dict[str, int] = {}  # the target's first sentence with each text
    for number, key in enumerate(sentence_keys(theirs)):
        copies.setdefault(key, number)
    pairs = []
    for number, key in enumerate(sentence_keys(ours)):
        if key in copies and not is_blanked(key):
            pairs.append((number, copies.pop(key)))
    our_sentences, their_sentences = np.array(pairs, np.int64).reshape(-1, 2).T
    our_rows = ours.rows_of(our_sentences) + corpus.bounds[source]
    twins = np.full(len(corpus), NO_WORD)
    twins[our_rows] = theirs.rows_of(their_sentences) + corpus.bounds[target]
    return twins


def with_twins(
    verdicts: Verdicts, sites: Sites, anchors: tuple[str, ...], twins: Ints, target: int
) -> Verdicts:
    """Where a site has a twin, the twin's outcome replaces what the like cases suggest."""
    paired = (twins[sites.words[verdicts.sites]] != NO_WORD).nonzero()[0]
    if not len(paired):
        return verdicts
    found = _twin_sites(sites, verdicts.sites[paired], anchors, twins, target)
    expected, twin = verdicts.expected.copy(), verdicts.twin.copy()
    expected[paired] = np.where(found == NO_TWIN, RESTRUCTURED, sites.outcomes.codes[found])
    twin[paired] = found
    return replace(verdicts, expected=expected, twin=twin)


def _twin_sites(sites: Sites, ours: Ints, anchors: tuple[str, ...], twins: Ints, target: int) -> Ints:
    """For each of our sites, the target's that has its words' twins in all roles, or `NO_TWIN`."""
    theirs = sites.in_group(target)
    keys = []
    for role in dict.fromkeys((*anchors, *sites.roles)):
        our_twins = twins[sites.rows(role, ours)]
        keys.append(np.concatenate((our_twins, sites.rows(role, theirs))))
    place, samples = group(*keys)  # twins get the same number
    our_places, their_places = np.split(place, [len(ours)])

    site_at = np.full(len(samples), NO_TWIN)
    site_at[their_places] = theirs
    return site_at[our_places]
