import subprocess
import sys
from pathlib import Path

import conllu as reference
from hypothesis import strategies as st

import harmonize
from harmonize.bundled_files import bundled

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
