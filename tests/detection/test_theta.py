"""θ_pos, its genres and its limits, on text that needs no UD data."""

import math
import re

import pytest

import harmonize
from harmonize import HarmonizeError
from harmonize.detection.calibration import STUDIES, calibrate
from tests.helpers import SOUTH, cli, sentence, write


def compare(*sources, **options):
    (pair,) = harmonize.detect(list(sources), methods=["theta"], **options).theta
    return pair


def genres_of(source, **options):
    result = harmonize.detect([source, sentence("a X 0 root")], methods=["theta"], **options)
    return result.treebanks[0]["genres"]


def text(nouns, verbs=0, genre=None, length=1):
    """Sentences of one tag each. With one word, θ_pos is a function of the share of nouns alone."""
    comment = f"# genre = {genre}\n" if genre else ""
    noun, verb = (sentence(" / ".join([f"a {tag} _ _"] * length), comment) for tag in ("NOUN", "VERB"))
    return noun * nouns + verb * verbs


def by_hand(p, q):
    return (p - q) * math.log(p * (1 - q) / (q * (1 - p)))


def test_theta_by_hand_on_tagged_but_unparsed_text():
    # b lacks one of a's trigrams, so that one counts 1 there and b's total becomes 3.
    expected = 0.75 * math.log(0.75 / (2 / 3)) + 0.25 * math.log(0.25 / (1 / 3)) + math.log(1 / 0.75)
    pair = compare(text(3, 1), text(2))
    assert (pair.theta, pair.verdict, pair.limit) == (pytest.approx(expected), "uncertain", None)
    (first,) = pair.trigrams
    assert (first["trigram"], first["percent_a"], first["percent_b"]) == ("# NOUN #", 75, 100)


@pytest.mark.parametrize(
    ("nouns", "genres", "verdict", "limit"),
    [
        (280, (None, None), "consistent", None),  # θ_pos 0.34
        (320, (None, None), "uncertain", None),  # 1.66 against the mirror image
        (320, ("news", "news"), "inconsistent", 0.5),
        (320, ("news", "talk"), "consistent", by_hand(0.8, 0.2)),
        (340, ("news", "talk"), "inconsistent", 2.0),  # 2.43
        (380, (None, None), "inconsistent", None),  # 5.30
    ],
)
def test_each_way_to_a_verdict(nouns, genres, verdict, limit):
    others = 168 if nouns == 280 else 400 - nouns
    pair = compare(text(nouns, 400 - nouns, genres[0]), text(others, 400 - others, genres[1]))
    assert pair.theta == pytest.approx(by_hand(nouns / 400, others / 400))
    assert (pair.verdict, pair.limit) == (verdict, limit and pytest.approx(limit))


def test_both_size_constraints():
    assert compare(text(399, length=2), text(800)).reason == "too little data in text-1"
    assert compare(text(400, length=2), text(799)).reason == "too little data in text-2"
    assert compare(text(400, length=2), text(800)).verdict != "uncertain"


def test_small_genres_are_left_out_unless_the_allowance_is_asked_for():
    texts = text(400, genre="news") + text(0, 399, "law"), text(400, genre="news")
    pair = compare(*texts)
    assert pair.theta > 2
    assert (pair.theta_without_adulterants, pair.verdict) == (0, "consistent")
    assert pair.adulterants == ["text-1: law"]
    allowed = compare(*texts, paper_allowance=True)
    assert (allowed.limit, allowed.verdict) == (2.0, "inconsistent")


def test_sentences_without_a_genre_are_not_one():
    pair = compare(text(500, genre="news") + text(0, 400), text(400, genre="news"))
    assert [(each["a"], each["b"]) for each in pair.genre_pairs] == [("news", "news")]


def test_a_blank_is_no_tag():
    assert compare(text(400) + sentence("a _ _ _ / b NOUN _ _") * 400, text(400)).theta == 0


def document(comments, sentences):
    return sentence("a X 0 root", comments) + sentence("a X 0 root") * (sentences - 1)


@pytest.mark.parametrize("key", ["meta::genre", "newdoc genre", "genre"])
def test_a_genre_given_once_holds_for_its_document(key):
    documents = [
        document(f"# newdoc id = 1\n# {key} = vlog\n", 5),
        document("# newdoc id = 2\n", 2),
        document(f"# newdoc id = 3\n# {key} = court\n", 4),
    ]
    assert genres_of("".join(documents)) == {"court": 4, "unlabelled": 2, "vlog": 5}


def test_a_genre_does_not_run_on_into_the_next_file_or_from_a_stray_sentence():
    write("t/train.conllu", document("# meta::genre = vlog\n", 5))
    write("t/test.conllu", document("", 2))
    assert genres_of("t") == {"unlabelled": 2, "vlog": 5}
    assert genres_of(document("", 1) + document("# genre = vlog\n", 9)) == {}


def test_a_documents_own_genre_comes_before_the_bundled_table():
    news = sentence("a X 0 root", "# newdoc\n# meta::genre = news\n# sent_id = GUM_news_a-1\n")
    vlog = sentence("a X 0 root", "# newdoc\n# meta::genre = vlog\n# sent_id = GUM_vlog_a-1\n")
    assert genres_of(write("en_gum-ud-test.conllu", news * 3 + vlog)) == {"news": 3, "vlog": 1}


def test_the_users_pattern():
    documents = document("# newdoc id = blog-1\n", 3) + document("# newdoc id = law-1\n", 2)
    assert genres_of(documents, genre_pattern=r"newdoc id = (\w+)-") == {"blog": 3, "law": 2}
    unused = harmonize.detect([documents, documents], methods=["theta"], genre_pattern="(nothing)")
    assert "The genre pattern was not used" in unused.notes[-1]
    slow = document(f"# {'a' * 60}!\n", 1)
    for pattern, cause in (("(", "not a valid"), ("blog", "needs a group"), ("(a|aa)+$", "was stopped")):
        with pytest.raises(HarmonizeError, match=cause):
            genres_of(slow, genre_pattern=pattern)


def test_limits_replace_the_papers():
    same, other = (
        (text(320, 80, "news"), text(80, 320, "news")),
        (text(340, 60, "news"), text(60, 340, "talk")),
    )
    assert compare(*same, same_genre_limit=1.7).verdict == "consistent"
    assert compare(*other, other_genre_limit=2.5).verdict == "consistent"
    assert compare(text(320, 80), text(80, 320), other_genre_limit=0.8).verdict == "inconsistent"
    for limit in (0, 3, math.nan):
        with pytest.raises(HarmonizeError, match="must be above 0"):
            compare(*same, same_genre_limit=limit)


def in_three_genres():
    source = (SOUTH / "qsy_south-ud-train.conllu").read_text()
    return re.sub(
        r"train-(\d+)\n", lambda found: f"{found[1]}\n# genre = {'abc'[int(found[1]) % 3]}\n", source
    )


def test_detect_takes_the_option_that_calibrate_prints():
    path = write("trusted.conllu", in_three_genres())
    rows = calibrate(path, "within", runs=5, sentences=10).rows()
    assert all(0 <= row["limit"] - row["theta"] - 2 * row["theta_sd"] < 0.01 for row in rows)
    *_, option, limit = cli("calibrate", "within", path, "--runs", 5, "--sentences", 10).out.split()
    assert float(limit) == max(row["limit"] for row in rows)
    paths = write("a.conllu", text(400)), write("b.conllu", text(401))
    assert f"at most {limit}," in cli("detect", *paths, "--method", "theta", option, limit).out


@pytest.mark.parametrize("study", STUDIES)
def test_resampling_studies_are_seeded(study):
    first, again, other = (
        calibrate(
            in_three_genres(), study, runs=3, seed=seed, sentences=100 if study == "size" else 40
        ).rows()
        for seed in (1, 1, 2)
    )
    assert first == again != other
    assert all(row["theta"] > 0 for row in first)


def test_small_genres_do_not_move_theta(ud):
    genres = ["fiction", "news", "spoken"]
    rows = calibrate(ud / "UD_Polish-LFG", "adulterants", runs=5, sentences=280, genres=genres).rows()
    values = {row["a"]: row["theta"] for row in rows}
    assert abs(values["fiction + all small genres"] - values["fiction"]) < 0.3


def test_the_genres_of_todays_treebanks(data):
    recent = harmonize.detect(data / "ud-recent", methods=["theta"])
    latin = harmonize.detect(data / "latin" / "before", methods=["theta"])
    genres = {each["name"]: each["genres"] for each in recent.treebanks + latin.treebanks}
    assert len(genres["English-GUM"]) == 15
    assert not any("unlabelled" in each for each in genres.values())
    assert [name for name, each in genres.items() if not each] == [
        "English-ParTUT",
        "Indonesian-CSUI",
        "Indonesian-GSD",
    ]


def test_a_genre_of_short_sentences_is_an_adulterant():
    pair = compare(
        text(400, genre="news", length=2) + text(0, 400, "chat"), text(400, genre="news", length=2)
    )
    assert pair.adulterants == ["text-1: chat"]


def test_the_genres_furthest_above_their_limit_come_first():
    pair = compare(text(200, 200, "law") + text(40, 360, "news"), text(200, 200, "news"))
    assert [each["a"] for each in pair.genre_pairs] == ["news", "law"]


def test_the_crude_limit_is_the_mean_over_the_readmes_genres():
    for name, nouns, genres in (("A", 320, "news wiki"), ("B", 80, "news")):
        write(f"UD_X-{name}/a.conllu", text(nouns, 400 - nouns))
        write(f"UD_X-{name}/README.md", f"Genre: {genres}\n")
    pair = compare("UD_X-A", "UD_X-B")
    assert (pair.verdict, pair.crude_limit) == ("uncertain", 1.25)


def test_the_samples_of_a_study_share_no_sentence():
    """Every sentence has a trigram of its own, so one that both samples had would lower θ_pos."""
    unique = "".join(sentence(f"a T{number} 0 root") for number in range(80))
    (within,) = calibrate(unique, "within", runs=5, sentences=40).rows()
    assert within["theta"] == pytest.approx(2 * math.log(2))
    assert [row["coverage"] for row in calibrate(unique, "size", runs=2).rows()] == [0]
