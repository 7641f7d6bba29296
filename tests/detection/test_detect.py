import math
import re

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.detection.calibration import STUDIES, calibrate
from tests.helpers import NORTH, SOUTH, sentence


def test_theta_by_hand_on_tagged_but_unparsed_text():
    a = sentence("a X _ _") * 3 + sentence("a SYM _ _")
    b = sentence("a X _ _") * 2
    # b lacks one of a's trigrams, so that one counts 1 there and b's total becomes 3.
    expected = 0.75 * math.log(0.75 / (2 / 3)) + 0.25 * math.log(0.25 / (1 / 3)) + math.log(1 / 0.75)
    (pair,) = harmonize.detect([a, b]).theta
    assert (pair.theta, pair.verdict, pair.limit) == (pytest.approx(expected), "uncertain", None)


def in_genres(**sizes):
    tags = {"news": "NOUN", "talk": "VERB", "law": "SYM"}
    return "".join(
        sentence(f"a {tags[g]} 0 root / b X 1 dep", f"# genre = {g}\n# doc = x-{g}\n") * n
        for g, n in sizes.items()
    )


def test_small_genres_are_left_out_of_the_comparison():
    texts = in_genres(news=400, law=399), in_genres(news=400)
    for sources, pattern in (
        (texts, None),
        ([text.replace("genre", "other") for text in texts], r"doc = x-(\w+)"),
    ):
        (pair,) = harmonize.detect(sources, genre_pattern=pattern).theta
        assert pair.theta > 0.5
        assert (pair.theta_without_adulterants, pair.verdict, pair.adulterants) == (
            0,
            "consistent",
            ["text-1: law"],
        )


def test_mbd_options_and_verdicts():
    left, right = (
        sentence("a X 2 obl:tmod / b X 0 root / c X 2 dep"),
        sentence("c X 2 dep / b X 0 root / a X 2 obl"),
    )

    def rows(count, **options):
        result = harmonize.detect([left * count, right * count], methods=["mbd"], **options)
        return [(row.relation, row.mbd, row.verdict) for row in result.mbd]

    assert rows(3) == [("obl", 1, "uncertain")]
    assert rows(30, all_relations=True) == [("dep", 1, "explained"), ("obl", 1, "explained")]
    assert rows(30, subtypes=True) == []


def test_inventories():
    a = sentence(
        "dogs NOUN 0 root lemma=dog xpos=N feats=Case=Nom|Number=Plur / x X 1 nmod:poss / . PUNCT 1 punct"
    )
    b = sentence("dogs NOUN 0 root lemma=dogs feats=Number=Ptan / x X 1 nmod")
    gaps = {(gap.kind, gap.item) for gap in harmonize.detect([a * 90, b * 90]).inventories}
    assert gaps >= {
        ("empty column", "XPOS"),
        ("punctuation", "PUNCT"),
        ("relation", "punct"),
        ("subtype", "nmod:poss"),
    }
    assert gaps >= {("feature", "Case"), ("feature value", "Number=Ptan"), ("lemmas", "text-1 / text-2")}
    assert harmonize.detect([a * 5, b * 5]).inventories == []


def test_filters_and_data_frames():
    result = harmonize.detect([NORTH, SOUTH], relations=["cc"], languages=["qsy"])
    assert list(result.to_pandas("mbd")["relation"]) == ["cc"]
    assert [finding.relations for finding in result.constructions] == [["cc"]]
    for options, hint in (({"languages": ["Syntetic"]}, "Synthetic"), ({"relations": ["objj"]}, "obj")):
        with pytest.raises(HarmonizeError, match=f"Did you mean '{hint}'"):
            harmonize.detect([NORTH, SOUTH], **options)


@pytest.mark.parametrize("study", STUDIES)
def test_resampling_studies_are_seeded(study):
    text = (SOUTH / "qsy_south-ud-train.conllu").read_text()
    text = re.sub(r"train-(\d+)\n", lambda found: f"{found[1]}\n# genre = {'abc'[int(found[1]) % 3]}\n", text)
    first, again, other = (
        calibrate(text, study, runs=3, seed=s, sentences=100 if study == "size" else 40).rows()
        for s in (1, 1, 2)
    )
    assert first == again != other
    assert all(row["theta"] > 0 for row in first)


def test_small_genres_do_not_move_theta(ud):
    rows = calibrate(
        ud / "UD_Polish-LFG", "adulterants", runs=5, sentences=280, genres=["fiction", "news", "spoken"]
    ).rows()
    values = {row["a"]: row["theta"] for row in rows}
    assert abs(values["fiction + all small genres"] - values["fiction"]) < 0.3
