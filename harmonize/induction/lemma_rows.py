"""A noun's gender belongs to its lemma, so one row can serve for forms that the target never shows."""

from collections import defaultdict

import numpy as np

from harmonize.comparison.choice import Row
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.likeness import UNKNOWN, Verdicts
from harmonize.comparison.sites import Sites
from harmonize.induction.proposals import TARGET
from harmonize.treebank.arrays import Bools, Ints, group
from harmonize.treebank.ud_standard import BLANK


def by_lemma_where_safe(rows: list[Row], comparison: Comparison, verdicts: Verdicts) -> list[Row]:
    """Each row is for one form. Where it is safe, those of one lemma become a single row."""
    sites, outcomes = comparison.sites, comparison.sites.outcomes.codes
    # These run over the source's sites. Those come first, so a site's number is its place.
    lemmas = sites.column("word.lemma", verdicts.sites)
    tags = sites.column("word.upos", verdicts.sites)
    key, _ = group(lemmas.codes, tags.codes, verdicts.own)  # what a row by lemma would look up

    judged_by_key = np.bincount(key, verdicts.expected != UNKNOWN)
    belongs_to_lemmas = _values_of_lemmas(sites, comparison.settings.purity)
    rows_by_key: dict[int, list[Row]] = defaultdict(list)
    for row in rows:
        rows_by_key[key[row.members[0]]].append(row)

    result = []
    for number, forms in rows_by_key.items():
        members = np.concatenate([row.members for row in forms])
        site, witness = members[0], forms[0].witness
        agree_on_a_value = all(outcomes[row.witness] == outcomes[witness] for row in forms)
        none_is_left_out = len(members) >= judged_by_key[number]
        if comparison.choice.kind == "lemma":
            generalises = _has_several_forms(sites, members)
        else:
            generalises = (tags.codes[site], outcomes[witness]) in belongs_to_lemmas
        if agree_on_a_value and none_is_left_out and generalises and lemmas[site] != BLANK:
            result.append(Row(members, witness, by="lemma"))
        else:
            result += forms
    return result


def _has_several_forms(sites: Sites, members: Ints) -> bool:
    forms = sites.column("word.form", members).map(str.lower)
    return len(forms.values) > 1


def _values_of_lemmas(sites: Sites, purity: float) -> set[tuple[int, int]]:
    """The tags and outcomes, as codes, that the target's lemmas have in all their forms or in none."""
    # These run over the target's sites.
    own = sites.in_group(TARGET)
    tags = sites.column("word.upos", own).codes
    forms = sites.column("word.form", own).map(str.lower).codes
    outcomes = sites.outcomes.codes[own]
    lemma, _ = group(tags, sites.column("word.lemma", own).codes)

    def has_several(codes: Ints) -> Bools:
        """For each lemma."""
        _, one_of_each = group(lemma, codes)
        return np.bincount(lemma[one_of_each]) > 1

    # A lemma with several forms gives one example of each outcome that it has.
    _, examples = group(lemma, outcomes)
    is_inflected = has_several(forms)[lemma[examples]]
    examples = examples[is_inflected]
    varies = has_several(outcomes)[lemma[examples]]

    # These run over the combinations of tag and outcome.
    combination, samples = group(tags[examples], outcomes[examples])
    lemmas = np.bincount(combination)
    exceptions = np.bincount(combination, varies)
    is_steady = (lemmas > 1) & (exceptions <= (1 - purity) * lemmas)

    steady = examples[samples[is_steady]]
    return set(zip(tags[steady].tolist(), outcomes[steady].tolist(), strict=True))
