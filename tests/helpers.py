import json
import subprocess
import sys
from pathlib import Path

import conllu as reference
from hypothesis import strategies as st

import harmonize
from harmonize.bundled_files import bundled
from harmonize.rewriting.examples import read_examples
from harmonize.yamltree import Node

NORTH, SOUTH = (bundled("experiments") / "sample" / f"UD_Synthetic-{name}" for name in ("North", "South"))
SOUTH_TEST = SOUTH / "qsy_south-ud-test.conllu"
COMMAND = [sys.executable, "-m", "harmonize"]
TAGS, LABELS = ["NOUN", "VERB", "DET"], ["nmod", "flat", "conj", "obl:tmod"]
TINY = "udpipe: {tagger: {iterations: 1}, parser: {iterations: 1, hidden_layer: 20}}\npreset: quick\n"


def sentence(words, comments=""):
    """From 'FORM UPOS HEAD DEPREL [column=value ...]' for each word, separated by ' / '."""
    lines = []
    for number, word in enumerate(words.split(" / "), 1):
        form, upos, head, deprel, *rest = word.split(" ")
        more = dict(item.split("=", 1) for item in rest)
        lemma, xpos, feats, deps, misc = (
            more.get(name, "_") for name in ("lemma", "xpos", "feats", "deps", "misc")
        )
        lines.append("\t".join([str(number), form, lemma, upos, xpos, feats, head, deprel, deps, misc]))
    return comments + "\n".join(lines) + "\n\n"


def rule(body):
    return f"rules:\n  - {{name: r, {body}}}\n"


def apply(body, text):
    return harmonize.convert(text, rule(body)).output


def cells(text, *names):
    """Read with an independent library."""
    words = [word for each in reference.parse(text) for word in each if isinstance(word["id"], int)]
    return [tuple(word[name] for name in names) if len(names) > 1 else word[names[0]] for word in words]


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def cli(*arguments, code=0, **options):
    done = subprocess.run([*COMMAND, *map(str, arguments)], capture_output=True, timeout=200, **options)
    done.out, done.err = done.stdout.decode(), done.stderr.decode()
    assert done.returncode == code, done.err
    assert "Traceback" not in done.err
    return done


@st.composite
def trees(draw, max_words=7):
    order = draw(st.permutations(range(1, draw(st.integers(1, max_words)) + 1)))
    heads = {word: draw(st.sampled_from(order[:place])) if place else 0 for place, word in enumerate(order)}
    words = []
    for word in sorted(heads):
        label = draw(st.sampled_from(LABELS)) if heads[word] else "root"
        form, tag = draw(st.sampled_from(["a", "b", "é", "#"])), draw(st.sampled_from(TAGS))
        words.append(f"{form} {tag} {heads[word]} {label} deps={heads[word]}:{label} misc=Z=1|A=2")
    return sentence(" / ".join(words), "# sent_id = s\n")


def treebanks():
    return st.lists(trees(), min_size=1, max_size=4).map("".join)


CASES = Path(__file__).parent / "cases"


def lines(text):
    """CoNLL-U from the short form of rule examples, with ' / ' between lines. Comments count as lines."""
    node = Node("\n".join(text.split(" / ")), "<test>", 1)
    return read_examples(Node({"unchanged": node}, "<test>", 1))[0].before.decode()


def rule_file(*bodies, **keys):
    """From rules as plain data."""
    return json.dumps(keys | {"rules": [{"name": f"r{n}"} | body for n, body in enumerate(bodies)]}) + "\n"


FORMS = ["a", "b", "ab", "abb", "é", ",", ".", "(", ")", '"']
MISC = [[], ["Z=1", "A=2"], ["A=2", "Z=1"]]


@st.composite
def valid_sentence(draw, number, enhanced):
    """It passes the validator's level 2, and may have range lines, an empty node and further edges."""
    arcs = cells(draw(trees()), "head", "deprel")
    forms = [draw(st.sampled_from(FORMS)) for _ in arcs]
    node = draw(st.sampled_from([None, *range(len(arcs) + 1)])) if enhanced and draw(st.booleans()) else None
    root = [head for head, _ in arcs].index(0) + 1
    rows, text, token_end = [], "", 0

    def token_misc(form, last):
        nonlocal text
        misc, glued = list(draw(st.sampled_from(MISC))), draw(st.booleans()) and not last
        if glued:
            misc.insert(draw(st.integers(0, len(misc))), "SpaceAfter=No")
        text += form + ("" if glued or last else " ")
        return "|".join(misc) or "_"

    for word in range(len(arcs) + 1):
        if token_end < word < len(arcs) and draw(st.integers(0, 3)) == 0:
            token_end = draw(st.integers(word + 1, min(word + 2, len(arcs))))
            form = draw(st.sampled_from(["".join(forms[word - 1 : token_end]), "du"]))
            rows.append([f"{word}-{token_end}", form, *"_______", token_misc(form, token_end == len(arcs))])
        if word:
            (head, label), form = arcs[word - 1], forms[word - 1]
            edges = {(head, label + draw(st.sampled_from(["", ":in"])))}
            if head and word != root and draw(st.booleans()):
                other = draw(st.sampled_from([root, *([node + 0.1] if node is not None else [])]))
                edges = {(other, "obj")} | (edges if draw(st.booleans()) else set())
            deps = "|".join(f"{source:g}:{name}" for source, name in sorted(edges)) if enhanced else "_"
            tag = draw(st.sampled_from(TAGS)) if form.isalpha() else "PUNCT"
            label = "punct" if head and tag == "PUNCT" else label
            feats = draw(st.sampled_from(["_", "Case=Nom", "Case=Acc|Number=Sing"]))
            misc = token_misc(form, word == len(arcs)) if word > token_end else "_"
            rows.append([str(word), form, form, tag, "_", feats, str(head), label, deps, misc])
        if word == node:
            rows.append([f"{word}.1", "e", "_", "VERB", *"____", f"{root}:conj", "_"])
    opening = "# newpar\n" if draw(st.booleans()) else ""
    return (
        f"{opening}# sent_id = s{number}\n# text = {text}\n"
        + "".join("\t".join(r) + "\n" for r in rows)
        + "\n"
    )


@st.composite
def valid_treebanks(draw):
    enhanced = draw(st.booleans())
    return "".join(draw(valid_sentence(number, enhanced)) for number in range(draw(st.integers(1, 3))))
