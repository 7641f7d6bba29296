"""What a person needs to check a doubt: in what its like cases are alike, and one of them."""

import numpy as np

from harmonize.comparison.choice import Likeness
from harmonize.comparison.corpus import ABSENT
from harmonize.detection.audit.questions import Question
from harmonize.treebank.arrays import Bools, Ints, best_per_group, group
from harmonize.treebank.table import EXAMPLE_LENGTH
from harmonize.treebank.ud_standard import BLANK

_ROLES = {"previous": "previous word", "next": "next word", "head_subject": "head's subject"}
_PHRASES = {
    "form": '"{}"',
    "lowercase": '"{}"',
    "lemma": 'lemma "{}"',
    "xpos": "XPOS {}",
    "ending": "-{}",
    "last": "-{}",
    "side.head": "{} its head",
    "dependents": "with {}",
    "beside": "beside {}",
    "ahead": "before {}",
    "behind": "after {}",
}
_SAYINGS = {
    ("shape", "plain"): "lower case",
    ("distance.head", "adjacent"): "next to its head",
    ("distance.head", "apart"): "apart from its head",
    ("side.head", ABSENT): "root",
    ("initial", "yes"): "first in the sentence",
    ("initial", "no"): "",
    ("is_lemma", "yes"): "same as its lemma",
    ("is_lemma", "no"): "unlike its lemma",
    ("dependents", BLANK): "",
    ("beside", BLANK): "",
    ("other_feats", BLANK): "no other features",
    ("feats", BLANK): "no features",
    ("ahead", BLANK): "last in the sentence",
    ("behind", BLANK): "first in the sentence",
}


def likeness_texts(question: Question, likeness: Likeness, sites: Ints) -> list[str]:
    """For each site, what its like cases share, as in 'NOUN, after its head; head: VERB; marker: "in"'."""
    columns = [question.sites.column(name, sites).texts() for name in likeness]
    return [_text(dict(zip(likeness, values, strict=True))) for values in zip(*columns, strict=True)]


def _text(values: dict[str, str]) -> str:
    by_role: dict[str, list[str]] = {"word": []}
    for name, value in values.items():
        role, _, attribute = name.partition(".")
        phrase = "none" if value == ABSENT and role != "word" else _phrase(attribute, value)
        if phrase and phrase not in by_role.setdefault(role, []):
            by_role[role].append(phrase)
    return "; ".join(
        ("" if role == "word" else f"{_ROLES.get(role, role)}: ") + ", ".join(phrases)
        for role, phrases in by_role.items()
        if phrases
    )


def _phrase(attribute: str, value: str) -> str:
    """Empty if there is nothing to say, as for a column that the treebank does not fill."""
    if (attribute, value) in _SAYINGS:
        return _SAYINGS[attribute, value]
    kind, _, name = attribute.partition(".")
    if kind == "has":
        return f"{'with' if value == 'yes' else 'without'} {'dependents' if name == 'any' else name}"
    if kind == "feats" and name:
        return f"no {name}" if value == BLANK else f"{name}={value}"
    return "" if value == BLANK else _PHRASES.get(attribute.rstrip("1234"), "{}").format(value)


def like_cases(
    question: Question, cell: Ints, cases: Ints, sites: Ints, outcomes: Ints, is_doubted: Bools
) -> Ints:
    """For each site, the one of ``cases`` that best shows an outcome in its cell. There must be one.

    That is a case of the same word if possible, which is not in doubt itself, in a short sentence.
    """
    table, own = question.corpus.table, question.sites.outcomes.codes
    cases = cases[np.isin(cell[cases], cell[sites])]
    lengths = table.lengths[table.sentence[question.sites.words[cases]]]
    merit = -abs(lengths - EXAMPLE_LENGTH) - is_doubted[cases] * lengths.max()
    both = np.concatenate((cases, sites))
    entries = cell[both], np.concatenate((own[cases], outcomes))
    chosen = np.zeros(len(sites), int)
    for keys in (entries, (*entries, question.sites.column("word.lowercase", both).codes)):
        of_case, of_site = np.split(group(*keys)[0], [len(cases)])
        best = best_per_group(of_case, merit)
        case_of = np.full(len(both), -1)
        case_of[of_case[best]] = cases[best]
        chosen = np.where(case_of[of_site] >= 0, case_of[of_site], chosen)
    return chosen
