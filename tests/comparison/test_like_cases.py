"""What the target's like cases, and its copies of the same sentences, say about a site."""

from collections import Counter

from harmonize.comparison.choices.label import LabelChoice
from harmonize.comparison.choices.lemma import LemmaChoice
from harmonize.comparison.choices.split import SplitChoice
from harmonize.comparison.choices.tag import TagChoice
from harmonize.comparison.corpus import NO_WORD
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.settings import Settings
from harmonize.comparison.twins import twin_words, with_twins
from tests.comparison.planted import and_then, blanked, corpus, pair, treebank


def expected(texts, form, choice, *, twins=False):
    """What the target would do with the source's words of one form, and how often. None is no verdict."""
    comparison = Comparison(choice, corpus(*texts), Settings())
    sites, verdicts = comparison.sites, comparison.like_cases.verdicts(0, 1)
    if twins:
        verdicts = with_twins(verdicts, sites, choice.anchors, twin_words(sites.corpus, 0, 1), 1)
    codes = verdicts.expected[sites.column("word.form", verdicts.sites).holds(form)]
    return Counter(sites.outcomes.values[code] if code >= 0 else None for code in codes)


def so(**sentences_by_tag):
    return {and_then(f"so {tag} 2 advmod"): size for tag, size in sentences_by_tag.items()}


def test_the_target_confirms_or_contradicts():
    assert expected(pair(so(PART=30), so(PART=30)), "so", TagChoice()) == {"PART": 30}
    assert expected(pair(so(PART=30), so(SCONJ=30)), "so", TagChoice()) == {"SCONJ": 30}


def test_a_slip_in_the_target_is_overlooked_but_a_second_habit_is_not():
    assert expected(pair(so(PART=30), so(SCONJ=38, PART=2)), "so", TagChoice()) == {"SCONJ": 30}
    assert "SCONJ" not in expected(pair(so(PART=30), so(SCONJ=28, PART=12)), "so", TagChoice())


def test_a_rare_outcome_is_not_missed_in_a_small_target():
    source = so(PART=30, SCONJ=70)
    assert expected(pair(source, so(SCONJ=6)), "so", TagChoice())["SCONJ"] <= 70
    assert expected(pair(source, so(SCONJ=200)), "so", TagChoice())["SCONJ"] == 100


def test_a_site_is_no_evidence_that_its_own_cell_is_reliable():
    """Where a form often has two tags, one occurrence on each side settles nothing."""
    ambiguous = {and_then(f"{{adj}} {tag} 2 advmod"): 60 for tag in ("PART", "SCONJ", "ADV")}
    source, target = ({and_then(f"so {tag} 2 dep"): 1} | ambiguous for tag in ("PART", "SCONJ"))
    assert expected(pair(source, target), "so", TagChoice()) == {None: 1}


def test_the_successor_is_the_outcome_that_gains_and_not_the_commonest():
    source, target = so(PART=80, SCONJ=120), so(INTJ=80, SCONJ=120)
    assert expected(pair(source, target), "so", TagChoice()) == {"SCONJ": 120, "INTJ": 80}


def test_a_cell_that_all_but_vanishes_in_the_target_holds_another_construction():
    before = "so SCONJ 2 mark / {verb} VERB 0 root / {noun} NOUN 2 obj"
    source, after = {and_then("so PART 2 advmod"): 60}, and_then("so INTJ 2 discourse")
    assert expected(pair(source, {after: 12}), "so", LabelChoice())["discourse"] == 60
    assert expected(pair(source, {after: 12, before: 100}), "so", LabelChoice())["discourse"] == 0


def test_a_word_that_the_target_lemmatises_in_two_ways_gives_no_verdict():
    def left(**sentences_by_lemma):
        return {and_then(f"left VERB 2 conj lemma={lemma}"): n for lemma, n in sentences_by_lemma.items()}

    assert expected(pair(left(left=30), left(leave=40)), "left", LemmaChoice()) == {"leave": 30}
    assert expected(pair(left(left=30), left(leave=130, lave=70)), "left", LemmaChoice()) == {None: 30}


def test_a_twin_overrules_the_like_cases():
    source = treebank(so(PART=40))
    target = treebank(so(SCONJ=3, PART=37))
    assert expected((source, target), "so", TagChoice()) == {"PART": 40}
    assert expected((source, target), "so", TagChoice(), twins=True) == {"PART": 37, "SCONJ": 3}


def test_boilerplate_is_paired_once_and_blanked_sentences_never():
    def paired_words(text):
        return (twin_words(corpus(text, text), 0, 1) != NO_WORD).sum()

    one = treebank(so(PART=1), ordinary={})
    assert paired_words(one * 5) == 4
    assert paired_words(blanked(one, "form")) == 0


def test_a_far_smaller_target_still_shows_how_it_cuts_a_word():
    whole = and_then("cannot AUX 2 aux")
    cut = and_then("can AUX 2 aux misc=SpaceAfter=No", "not PART 2 advmod")
    assert expected(pair({whole: 600}, {cut: 40}), "cannot", SplitChoice()) == {("can", "not"): 600}
