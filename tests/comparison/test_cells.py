"""The counts of like cases, against counting them one site at a time."""

from collections import Counter, defaultdict

import numpy as np
import pytest

from harmonize.comparison.cells import NO_ENTRY, Entries
from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.values import Values
from tests.comparison.planted import and_then, corpus, treebank

LIKENESSES = [("word.form",), ("word.form", "next.upos"), ("word.udeprel", "word.side.head")]


@pytest.fixture(scope="module")
def sites():
    def text(number, *tags):
        templates = {and_then(f"{{rare}} {tag} 2 advmod", "{prep} ADP 4 case"): 25 for tag in tags}
        return treebank(templates, number)

    return TagChoice().sites(corpus(text(0, "ADV", "PART"), text(1, "ADV"), text(2, "PART", "INTJ")))


def cells_of(sites, likeness):
    return list(zip(*(sites.column(name).texts() for name in likeness), strict=True))


def test_an_entry_counts_the_independent_sites_of_its_cell_in_each_group(sites):
    entries = Entries(sites, LIKENESSES, prior=2)
    outcomes, groups = sites.outcomes.codes.tolist(), sites.group.tolist()
    for likeness, entry_of_site in zip(LIKENESSES, entries.of_site, strict=True):
        cells, counted = cells_of(sites, likeness), sites.independent.nonzero()[0]
        counts = Counter((cells[site], outcomes[site], groups[site]) for site in counted)
        totals = Counter((cells[site], groups[site]) for site in counted)
        for cell, outcome, entry in zip(cells, outcomes, entry_of_site, strict=True):
            in_cell = [totals[cell, group] for group in range(3)]
            assert (entry == NO_ENTRY) == (np.count_nonzero(in_cell) < 2)
            if entry != NO_ENTRY:
                assert entries.outcome[entry] == outcome
                assert entries.totals[entry].tolist() == in_cell
                assert entries.counts[entry].tolist() == [counts[cell, outcome, group] for group in range(3)]
    assert (entries.of_site == NO_ENTRY).any() and not entries.counts[NO_ENTRY].any()


def test_the_members_of_entries_are_their_sites_in_one_group(sites):
    entries, members = Entries(sites, LIKENESSES, prior=2), defaultdict(set)
    for (_, site), entry in np.ndenumerate(entries.of_site):
        members[entry, sites.group[site]].add(site)
    chance = np.random.default_rng(0)
    for group in (0, 1, 2) * 10:
        chosen = chance.integers(1, len(entries), 8)
        expected = sorted(set().union(*(members[entry, group] for entry in chosen)))
        assert entries.members(chosen, group).tolist() == expected
    assert not len(entries.members(np.array([NO_ENTRY]), 0))


def test_values_count_every_property_that_varies(sites):
    chosen = sites.in_group(1)[::3]
    values = Values(sites, chosen, ["word.form", "word.xpos", "next.upos", "word.side.head"])
    assert values.properties == ("word.form", "next.upos", "word.side.head")
    counts = values.count(np.arange(len(chosen)))
    for number, name in enumerate(values.properties):
        own = counts[values.span(number)]
        texts = values.texts(number, np.arange(len(own)))
        assert dict(zip(texts, own.tolist(), strict=True)) == sites.column(name, chosen).counts()
