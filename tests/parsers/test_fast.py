import itertools
import json
import subprocess
import sys
import zipfile
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given, settings

from harmonize import HarmonizeError
from harmonize.parsers.fast import DESCRIPTION_FILE, templates, transitions
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.fast.folds import cross_validate
from harmonize.parsers.fast.model import Trainer, train
from harmonize.parsers.fast.saved import load_model, save_model
from harmonize.parsers.fast.schedule import phases
from harmonize.parsers.fast.sequences import labeller_slots
from harmonize.parsers.interface import Training
from harmonize.parsers.pooling import Pool
from harmonize.scoring.evaluate import score
from harmonize.treebank.reader import read
from harmonize.treebank.table import concat
from harmonize.treebank.writer import plain_conllu
from tests.helpers import NORTH, SOUTH, sentence, treebanks

NORTH_TRAIN, NORTH_TEST, SOUTH_TRAIN, SOUTH_TEST = (
    read(folder.glob(f"*-{split}.conllu")) for folder in (NORTH, SOUTH) for split in ("train", "test")
)


def table(text):
    return read([text.encode()])


@pytest.fixture(scope="module")
def model():
    return train(NORTH_TRAIN)


def test_it_learns_the_sample_from_forms_alone(model):
    forms_only = read([plain_conllu(NORTH_TEST, ["form"])])
    scores = score(NORTH_TEST, model.parse(forms_only))
    assert scores.las > 97
    assert scores.upos > 99
    assert plain_conllu(model.parse(forms_only), ["head"]) == plain_conllu(model.parse(NORTH_TEST), ["head"])
    assert set(forms_only["deprel"].texts()) == {"_"}


def test_with_gold_tags_it_reads_features_and_keeps_the_tags():
    text = "".join(
        sentence(f"x NOUN 2 {label} feats=Case={case} / v VERB 0 root")
        for label, case in (("nsubj", "Nom"), ("obj", "Acc"))
    )
    data = table(text * 10)
    assert score(data, train(data, tags="gold").parse(data)).las == 100
    assert score(data, train(data, tags="predicted").parse(data)).las == 75


def test_a_seed_decides_the_model(model):
    assert save_model(train(NORTH_TRAIN)) == save_model(model) != save_model(train(NORTH_TRAIN, seed=1))


def test_a_saved_model_predicts_the_same(model):
    before, after = (each.predict(SOUTH_TEST) for each in (model, load_model(save_model(model))))
    assert plain_conllu(before.table) == plain_conllu(after.table)
    assert (before.head_leads == after.head_leads).all()


def altered(content, change):
    buffer = BytesIO()
    with zipfile.ZipFile(BytesIO(content)) as old, zipfile.ZipFile(buffer, "w") as new:
        description = json.loads(old.read(DESCRIPTION_FILE))
        change(description)
        for name in old.namelist():
            new.writestr(name, json.dumps(description) if name == DESCRIPTION_FILE else old.read(name))
    return buffer.getvalue()


def test_a_damaged_or_later_model_is_refused(model):
    content = save_model(model)
    faults = [{"bits": 60}, {"bits": 5}, {"classes": ["shift"]}, {"templates": ["s9.form"]}]
    damaged = [
        altered(content, lambda d, fault=fault: d["parts"]["attacher"].update(fault)) for fault in faults
    ]
    for each in (b"", content[:-99], content[:5000] + b"!!" + content[5002:], *damaged):
        with pytest.raises(HarmonizeError, match="m: is not a model"):
            load_model(each, "m")
    with pytest.raises(HarmonizeError, match="version 2 is unknown"):
        load_model(altered(content, lambda description: description.update(version=2)))


@settings(max_examples=25)
@given(treebanks())
def test_any_trees_can_be_trained_on_and_every_parse_is_a_tree(text):
    parsed = train(table(text), tags="gold").parse(concat([table(text), NORTH_TEST]))
    assert parsed.trees().all()
    assert (parsed["deprel"].test("root".__eq__) == (parsed.parent < 0)).all()


def test_non_projective_trees_teach_the_arcs_that_can_be_built():
    data = table(sentence("a NOUN 2 nsubj / b VERB 0 root / c ADV 2 advmod / d ADJ 1 amod") * 20)
    assert score(data, train(data).parse(data)).las == 75


def test_the_longest_sentence_that_can_be_read():
    chain = table(sentence(" / ".join(f"w{n % 7} X {n} {'dep' if n else 'root'}" for n in range(10_000))))
    assert score(chain, train(chain, tags="gold").parse(chain)).las == 100


def test_a_cycle_is_refused_by_name():
    with pytest.raises(HarmonizeError, match="sentence bad has a cycle"):
        train(table(sentence("a X 2 dep / b X 1 dep / c X 0 root", "# sent_id = bad\n")))


def legal_moves(stack, unread, size):
    """Each move, with the stack and the first unread word after it, and the arc that it builds."""
    b0 = unread if unread < size else -1
    if b0 >= 0:
        yield transitions.SHIFT, (*stack, b0), unread + 1, None
    if stack and (b0 >= 0 or len(stack) == 1):
        yield transitions.LEFT, stack[:-1], unread, (stack[-1], b0)
    if len(stack) > 1:
        yield transitions.RIGHT, stack[:-1], unread, (stack[-1], stack[-2])


def gains(gold, stack, unread):
    """For each legal move, the most gold arcs that it and any later moves can build."""
    return {
        move: (arc in enumerate(gold)) + max(gains(gold, after, rest).values(), default=0)
        for move, after, rest, arc in legal_moves(stack, unread, len(gold))
    }


def test_the_oracle_agrees_with_trying_every_sequence_of_moves():
    size, checked = 4, 0
    for gold in itertools.product(range(-1, size), repeat=size):
        if max(gains(gold, (), 0).values()) < size:  # not a projective tree
            continue
        for unread, depth in itertools.product(range(1, size + 1), repeat=2):
            for stack in itertools.combinations(range(unread), depth):
                oracle = np.zeros((size + 1, 3), np.int32)
                np.add.at(oracle[:, transitions.IN_BUFFER], list(gold[unread:]), 1)
                np.add.at(oracle[:, transitions.ON_STACK], [gold[word] for word in stack], 1)
                oracle[list(stack), transitions.IS_STACKED] = 1
                s1, s0, b0 = *(-1, *stack)[-2:], unread if unread < size else -1
                costs = np.zeros(3, np.int64)
                transitions._add_lost_arcs.py_func(costs, oracle, gold, s0, s1, b0)
                best = gains(gold, stack, unread)
                cheapest = min(costs[move] for move in best)
                assert {move: costs[move] - cheapest for move in best} == {
                    move: max(best.values()) - gain for move, gain in best.items()
                }
                checked += 1
    assert checked == 30 * 26  # the projective trees of four words, times the configurations


def test_the_labellers_slots():
    data = table(sentence("a X 0 root") + sentence("b X 3 d / c X 3 d / d X 5 d / e X 3 d / f X 0 root"))
    forms = [*data["form"].texts(), "-"]
    found = [" ".join(forms[row] for row in slots) for slots in labeller_slots(data, data.parent)]
    assert " ".join(templates.LABELLER_SLOTS) == "w h g l1 r1 first second last hfirst elder younger"
    assert found[0] == "a - - - - - - - - - -"
    assert found[2] == "c d f b d - - - b b e"
    assert found[3] == "d f - c e b c e d - -"


def test_the_parser_trains_on_tags_of_sentences_that_the_tagger_has_not_seen():
    tags = np.random.RandomState(0).choice(["NOUN", "VERB"], 90)
    data = table("".join(sentence(f"w{n}w{n} {tag} 0 root") for n, tag in enumerate(tags)))
    assert score(data, train(data).parse(data)).upos == 100
    assert Trainer(data).unseen_tags().equals(data["upos"]).mean() < 0.7


def test_errors_have_smaller_leads(model):
    unknown = table("".join(sentence(f"zz{n} X 0 root / qq{n} X 1 dep / the X 1 dep") for n in range(20)))
    sure, unsure = model.predict(NORTH_TEST), model.predict(unknown)
    assert np.median(sure.tag_leads) > 1 > np.median(unsure.tag_leads)
    assert np.median(sure.head_leads) > 1 > np.median(unsure.head_leads)


def test_cross_validation_finds_a_planted_label():
    data = NORTH_TRAIN.copy()
    planted = data["deprel"].test("det".__eq__).argmax()
    data["deprel"].codes[planted] = data["deprel"].code("odd")
    proposed = np.full(len(data), "", object)
    for sentences, model in cross_validate(data, folds=3):
        proposed[data.rows_of(sentences)] = model.label(data.take(sentences)).values.texts()
    assert proposed[planted] == "det"
    assert (proposed == data["deprel"].texts()).mean() > 0.99


def test_copies_of_a_sentence_share_a_fold_wherever_they_stand():
    half = NORTH_TRAIN.take(np.arange(40))
    for sentences, _ in cross_validate(concat([half, half]), folds=3):
        first, second = np.split(sentences, [sentences.searchsorted(40)])
        assert (first + 40).tolist() == second.tolist()
    assert not list(cross_validate(half.take(np.zeros(5, int)), folds=3))  # nothing else to learn from


@pytest.mark.parametrize("recipe", [{"repeats": 30}, {"identifier": True}, {"ending": True}], ids=str)
def test_each_way_of_pooling_lets_a_small_target_win(recipe):
    target = SOUTH_TRAIN.take(np.arange(60))
    both = concat([NORTH_TRAIN, target])
    pool = Pool(NORTH_TRAIN.sentences, **recipe)
    plain, pooled = (score(SOUTH_TEST, train(both, pool=p).parse(SOUTH_TEST)).las for p in (None, pool))
    assert pooled > plain + 2


@pytest.mark.parametrize("tags", ["gold", "predicted"])
def test_reparsing_trains_on_the_first_models_parse_of_the_source_too(tags):
    source, target = NORTH_TEST.take(np.arange(40)), SOUTH_TEST.take(np.arange(40))
    both, parser, content, counted = concat([source, target]), FastParser("fast"), None, []
    stages = parser.stages(Training(both).pooled("identifier+reparsed", 40), tags)
    assert stages[:-1] == parser.stages(Training(both).pooled("identifier", 40), tags)
    for stage in stages:
        content = parser.train(stage, content, lambda steps: counted.append(steps) or True).content
    assert counted[-1] == stages[-1].steps

    reparsed = train(both, tags=tags, pool=Pool(40, identifier=True)).parse(source)
    assert "obl" in set(reparsed["deprel"].texts()) - set(source["deprel"].texts())
    assert content == save_model(
        train(concat([reparsed, both]), tags=tags, pool=Pool(80, 2, identifier=True))
    )


def test_the_schedule_of_a_pool():
    pool = Pool(2, repeats=3, ending=True)
    mixed, ending = (sorted(next(phase)) for phase in phases(np.array([0, 1, 3]), 100, pool, seed=0))
    assert (mixed, ending) == ([0, 1, 3, 3, 3], [3])


def test_a_later_process_compiles_nothing(model):
    script = f"""
from pathlib import Path
from harmonize.parsers.fast import model, perceptron, sequences, transitions
from harmonize.treebank.reader import read
table = read(Path({str(NORTH)!r}).glob("*-test.conllu"))
for tags in ("gold", "predicted"):
    model.train(table, tags=tags).parse(table)
functions = perceptron.average, sequences.classify, transitions.attach
print([(len(each.stats.cache_hits), len(each.stats.cache_misses)) for each in functions])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "[(1, 0), (1, 0), (1, 0)]\n", done.stderr
