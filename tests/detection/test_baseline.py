import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.detection.baseline import new_disagreements, save_baseline
from harmonize.detection.fingerprints import Fingerprint
from harmonize.errors import HarmonizeWarning
from tests.helpers import NORTH, SOUTH, apply, sentence, write

pytestmark = pytest.mark.filterwarnings("ignore::harmonize.errors.HarmonizeWarning")

NORTH_TEXT, SOUTH_TEXT = (next(folder.glob("*train*")).read_text() for folder in (NORTH, SOUTH))
ADJ_TO_NUM = "match: {w: {upos: ADJ}}, set: {w: {upos: NUM}}"


def detect(options=None, **texts):
    return harmonize.detect([write(f"{name}.conllu", text) for name, text in texts.items()], **options or {})


def saved(result, **left_out):
    """``left_out`` replaces some of its lists, as if the detector had not reported them."""
    save_baseline(replace(result, **left_out), "accepted.yaml")
    return Path("accepted.yaml")


def ids(lines):
    return [line.split(":")[0] for line in lines]


def test_it_has_a_line_for_each_finding_and_is_the_same_in_any_order():
    text = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT, e=SOUTH_TEXT)).read_text()
    assert "    unknown-tag-AUX-VERB: [[e, s], [n]]\n" in text
    assert len(text.splitlines()) < 25
    assert saved(detect(e=SOUTH_TEXT, s=SOUTH_TEXT, n=NORTH_TEXT)).read_text() == text


def test_no_disagreement_and_odd_names_can_be_saved():
    result = detect(**{"a: [b], #c": SOUTH_TEXT, "007": SOUTH_TEXT})
    assert new_disagreements(result, saved(result)) == []
    result = detect(**{"a: [b], #c": NORTH_TEXT, "no " * 50: SOUTH_TEXT, "é": SOUTH_TEXT})
    assert new_disagreements(replace(result, options={}), saved(result)) == []


def test_listed_findings_pass_whatever_has_changed():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT))
    respelt = {"s": SOUTH_TEXT.replace("\t.\t", "\t!\t"), "n": NORTH_TEXT.replace("\t.\t", "\t!\t")}
    assert new_disagreements(detect(**respelt), path) == []


def test_a_new_convention_fails():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT))
    lines = new_disagreements(detect(n=NORTH_TEXT, s=apply(ADJ_TO_NUM, SOUTH_TEXT)), path)
    assert ids(lines) == ["unknown-tag-ADJ-NUM", "tag ADJ", "tag NUM"]


def test_a_treebank_that_changes_sides_or_joins_fails():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT, e=SOUTH_TEXT))
    turned = apply("match: {w: {upos: AUX}}, set: {w: {upos: VERB}}", SOUTH_TEXT)
    lines = new_disagreements(detect(n=NORTH_TEXT, s=SOUTH_TEXT, e=turned), path)
    assert ids(lines)[0] == "unknown-tag-AUX-VERB (now also between e and s)"
    lines = new_disagreements(detect(n=NORTH_TEXT, s=SOUTH_TEXT, w=SOUTH_TEXT), path)
    assert sum("(now also between n and w)" in line for line in lines) == 3


def test_what_is_only_newly_reported_passes_with_a_warning():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT), constructions=[], mbd=[])
    edited = NORTH_TEXT.replace("\tbarn\t", "\tshed\t", 10)
    with pytest.warns(HarmonizeWarning, match="4 disagreement.* pass unlisted"):
        assert new_disagreements(detect(n=edited, s=SOUTH_TEXT), path) == []


def test_an_unlisted_gap_passes_only_while_no_sentence_has_changed():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT), inventories=[])
    shorter = NORTH_TEXT[NORTH_TEXT.index("# sent_id", 5000) :]
    assert new_disagreements(detect(n=shorter, s=SOUTH_TEXT), path) == []
    edited = NORTH_TEXT.replace("\tbarn\t", "\tshed\t", 10)
    assert ids(new_disagreements(detect(n=edited, s=SOUTH_TEXT), path)) == ["relation obl", "tag AUX"]


def test_giving_up_a_rare_annotation_fails_though_few_sentences_change():
    """The others have a feature on one noun in many, so only that part of the treebank's nouns lose it."""
    marked = apply(
        "match: {w: {upos: NOUN, head: h}, h: {upos: NOUN}}, set: {w: {feats.Case: Gen}}", SOUTH_TEXT
    )
    result = detect({"methods": ["constructions"]}, a=marked, b=SOUTH_TEXT)
    before = result.sentence_hashes["b"].copy()
    before[::4] += 1
    path = saved(result, constructions=[], sentence_hashes=result.sentence_hashes | {"b": before})
    assert new_disagreements(result, path) == []
    assert new_disagreements(with_counts(result, [20, 100], [100, 100]), path)


def test_an_edited_list_or_other_options_are_taken_literally():
    result = detect(n=NORTH_TEXT, s=SOUTH_TEXT)
    lines = saved(result).read_text().splitlines(keepends=True)
    path = write("edited.yaml", "".join(line for line in lines if "tag-AUX-VERB" not in line))
    assert ids(new_disagreements(result, path)) == ["unknown-tag-AUX-VERB"]
    path = saved(detect({"kinds": ["label", "attachment"]}, n=NORTH_TEXT, s=SOUTH_TEXT))
    assert ids(new_disagreements(result, path)) == ["unknown-tag-AUX-VERB"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("version: 2", "version: 3", "unknown"),
        ("  n: 2", "  n: 9", "damaged"),
        ("others:", "other:", "'others'"),
    ],
)
def test_a_damaged_file_is_refused_with_its_line(old, new, cause):
    result = detect(n=NORTH_TEXT, s=SOUTH_TEXT)
    path = write("damaged.yaml", saved(result).read_text().replace(old, new))
    with pytest.raises(HarmonizeError, match=rf"damaged.yaml:\d+: .*{cause}"):
        new_disagreements(result, path)


@pytest.mark.parametrize("cell", ["form=b", "lemma=b", "feats=A=B", "deps=0:root", "deprel=dep", "upos=SYM"])
def test_a_sentence_changes_with_each_compared_cell_but_not_with_its_comments(cell):
    name, _, value = cell.partition("=")
    word = {"form": "a", "upos": "X", "deprel": "root"} | {name: value}
    changed = sentence("{form} {upos} 0 {deprel} ".format(**word) + cell)
    same = sentence("a X 0 root"), sentence("a X 0 root misc=A=B", "# sent_id = 2\n")
    first, second, third = harmonize.detect([*same, changed]).sentence_hashes.values()
    assert first == second != third


def test_a_large_treebanks_fingerprint_is_a_short_sample():
    old, new = np.random.default_rng(0).integers(0, 2**32, (2, 100_000), dtype=np.uint32)
    text = Fingerprint.of(old).text()
    assert len(text) < 2100
    fingerprint = Fingerprint.from_text(text)
    assert not fingerprint.changed(old).any()
    assert len(fingerprint.changed(new)) == pytest.approx(2048, rel=0.1)
    assert fingerprint.changed(new).mean() == pytest.approx(6 / 7, abs=0.04)


def test_real_treebanks_pass_without_a_tenth_of_their_sentences_and_fail_on_a_planted_rule(data):
    texts = {
        name: "".join(
            path.read_text() for path in sorted((data / "ud-recent" / f"UD_English-{name}").glob("*.conllu"))
        )
        for name in ("EWT", "ParTUT")
    }
    path = saved(detect(**texts))
    draw = random.Random(0)
    thinned = {
        name: "".join(f"{each}\n\n" for each in text.split("\n\n") if draw.random() > 0.1)
        for name, text in reversed(texts.items())
    }
    assert new_disagreements(detect(**thinned), path) == []
    thinned["EWT"] = apply("match: {w: {upos: CCONJ, lemma: but}}, set: {w: {upos: ADV}}", thinned["EWT"])
    assert "unknown-tag-ADV-CCONJ" in ids(new_disagreements(detect(**thinned), path))


def fails_version_1(planted, *entries, **options):
    """Whether some text, set against South, has a result that these entries do not accept."""
    path = write("1.yaml", f"version: 1\naccepted: {list(entries)}\n")
    return bool(
        new_disagreements(detect({"methods": ["constructions"]} | options, a=planted, b=SOUTH_TEXT), path)
    )


def test_version_1_says_what_it_does_not_cover():
    with pytest.warns(HarmonizeWarning, match="does not cover .*features.*--save-baseline"):
        assert not fails_version_1(SOUTH_TEXT)


@pytest.mark.parametrize(
    ("rule", "fails"),
    [
        (ADJ_TO_NUM, True),
        ("match: {w: {deprel: amod}}, set: {w: {deprel: acl}}", True),
        ("match: {w: {deprel: cc, head: h}, h: {head: g}, g: {}}, set: {w: {head: g}}", True),
        ("match: {w: {form: barn}}, set: {w: {upos: PROPN}}", False),
        ("match: {w: {deprel: amod}}, set: {w: {deprel: 'amod:att'}}", False),
        (
            "match: {w: {deprel: punct, head: h}, h: {}, o: {head: h, deprel: obj}}, set: {w: {head: o}}",
            False,
        ),
        ("match: {w: {upos: NOUN}}, set: {w: {feats.Number: Sing}}", False),
    ],
)
def test_version_1_fails_on_large_findings_of_the_kinds_that_it_knew(rule, fails):
    planted = apply(rule, SOUTH_TEXT)
    assert detect(a=planted, b=SOUTH_TEXT).constructions
    assert fails_version_1(planted) == fails


def test_version_1_accepts_a_dispute_under_its_old_name_and_for_its_own_pair():
    planted = apply("match: {w: {deprel: amod}}, set: {w: {deprel: acl}}", SOUTH_TEXT)
    assert not fails_version_1(planted, "a and b, direction acl/amod")
    assert not fails_version_1(planted, "a and b, attachment amod")
    assert fails_version_1(planted, "a and c, label acl/amod")
    assert fails_version_1(planted, "a and b, label amod/nmod")


def test_version_1_fails_on_a_verdict_only_if_its_release_would_have_given_it():
    assert fails_version_1(NORTH_TEXT, methods=["mbd"])
    assert not fails_version_1(NORTH_TEXT, "unknown, mbd cc", methods=["mbd"])
    assert fails_version_1(NORTH_TEXT, methods=["inventories"])
    path = write("1.yaml", "accepted: []\n")
    for key, fails in (("genre", True), ("meta::genre", False)):
        a, b = (text.replace("# text", f"# {key} = news\n# text") * 2 for text in (NORTH_TEXT, SOUTH_TEXT))
        result = detect({"methods": ["theta"]}, a=a, b=b)
        assert result.theta[0].verdict == "inconsistent"
        assert bool(new_disagreements(result, path)) == fails


def with_counts(result, a, b):
    """The result's one finding, with other counts for each side."""
    (finding,) = result.constructions
    counts = [{"a": a}, {"b": b}]
    variants = [replace(each, counts=count) for each, count in zip(finding.variants, counts, strict=True)]
    return replace(result, constructions=[replace(finding, variants=variants)])


@pytest.mark.parametrize(
    ("counts", "entry", "fails"),
    [
        ([100, 110], "", True),
        ([100, 120], "", False),  # the treebank wavers
        ([100, 100], "'a and b, tag ADJ/VERB'", False),  # it may have been part of that
        ([200, 200], "'a and b, tag ADJ/VERB'", True),
    ],
)
def test_version_1_passes_what_its_release_could_miss(counts, entry, fails):
    result = detect({"methods": ["constructions"]}, a=apply(ADJ_TO_NUM, SOUTH_TEXT) * 2, b=SOUTH_TEXT * 2)
    path = write("1.yaml", f"accepted: [{entry}]\n")
    assert bool(new_disagreements(with_counts(result, counts, [300, 300]), path)) == fails


def test_version_1_passes_a_moderate_mbd():
    result = detect({"methods": ["mbd"]}, a=NORTH_TEXT, b=SOUTH_TEXT)
    result.mbd = [replace(row, low=0.7) for row in result.mbd]
    assert new_disagreements(result, write("1.yaml", "accepted: []\n")) == []


def test_an_unlisted_mbd_fails_only_with_a_new_finding_about_its_relation():
    path = saved(detect(n=NORTH_TEXT, s=SOUTH_TEXT), mbd=[])
    lines = new_disagreements(detect(n=NORTH_TEXT, s=apply(ADJ_TO_NUM, SOUTH_TEXT)), path)
    assert not any(line.startswith("MBD") for line in lines)
    path = saved(detect(n=SOUTH_TEXT, s=SOUTH_TEXT))
    assert "MBD of unknown cc" in ids(new_disagreements(detect(n=NORTH_TEXT, s=SOUTH_TEXT), path))


def test_one_changed_sentence_is_no_new_convention():
    result = detect({"methods": ["constructions"]}, a=apply(ADJ_TO_NUM, SOUTH_TEXT), b=SOUTH_TEXT)
    path = saved(result, constructions=[])
    others = np.arange(20, dtype=np.uint32)
    unseen = others[Fingerprint.of(result.sentence_hashes["a"]).changed(others)]
    for sentences, fails in ((1, False), (2, True)):
        result.finding_hashes[result.constructions[0].id]["a"] = unseen[:sentences]
        assert bool(new_disagreements(result, path)) == fails


def test_a_sentence_changes_with_a_head():
    texts = [sentence(f"a X 0 root / b X 1 dep / c X {head} dep") for head in (1, 2)]
    first, second = harmonize.detect(texts).sentence_hashes.values()
    assert first != second


def test_added_sentences_fail_only_if_they_bring_the_disagreement():
    options, planted = {"methods": ["constructions"]}, apply(ADJ_TO_NUM, SOUTH_TEXT)
    half = planted[planted.index("# sent_id", len(planted) // 2) :]
    path = saved(detect(options, a=half, b=SOUTH_TEXT), constructions=[])
    assert (
        new_disagreements(with_counts(detect(options, a=planted, b=SOUTH_TEXT), [1, 1], [1, 2]), path) == []
    )
    path = saved(detect(options, a=SOUTH_TEXT[: SOUTH_TEXT.index("# sent_id", 5000)], b=SOUTH_TEXT))
    assert ids(new_disagreements(detect(options, a=planted, b=SOUTH_TEXT), path)) == ["unknown-tag-ADJ-NUM"]
