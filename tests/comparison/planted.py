"""Small invented treebanks, in which a test plants a convention of known size.

A *template* is a sentence in the form that `tests.helpers.sentence` reads. In each word, `{noun}`, `{verb}`
and so on stand for a word drawn from `VOCABULARY`. The lemma is the form, unless the template gives one.
"""

import random
import re
import zlib
from itertools import product

import harmonize
from harmonize.comparison.choice import Replace
from harmonize.comparison.choices.label import LabelChoice
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.twins import twin_words, with_twins
from harmonize.induction.settings import RepairSettings
from harmonize.treebank.reader import read
from harmonize.treebank.ud_standard import FIELDS
from tests.helpers import cells, sentence

_SYLLABLES = ["".join(letters) for letters in product("bdgkmnpst", "aeiou")]
_STEMS = random.Random(0).sample(["".join(pair) for pair in product(_SYLLABLES, repeat=2)], 400)
# No kind of word has an ending of its own. `other` is for words that just one of the treebanks has.
VOCABULARY = {
    "noun": _STEMS[:40],
    "verb": _STEMS[40:60],
    "adj": _STEMS[60:75],
    "adv": _STEMS[75:85],
    "name": [stem.capitalize() for stem in _STEMS[100:130]],
    "stem": _STEMS[130:160],
    "other": _STEMS[160:190],
    "rare": _STEMS[200:],
    "year": [str(year) for year in range(1900, 1930)],
    "prep": ["in", "on", "at", "by", "near"],
    "det": ["the", "a", "this", "that", "each"],
}
TEXTS = 4  # how many treebanks can have no sentence in common

CLAUSE = "{noun} NOUN 2 nsubj / {verb} VERB 0 root / {noun} NOUN 2 obj"
ORDINARY = {
    CLAUSE: 30,
    "{det} DET 3 det / {adj} ADJ 3 amod / {noun} NOUN 4 nsubj / {verb} VERB 0 root / {adv} ADV 4 advmod": 30,
}


def treebank(templates, text=0, *, ordinary=ORDINARY, shuffled=True):
    """CoNLL-U with so many sentences of each template, among some ordinary ones.

    Treebanks with different numbers for ``text`` share no sentence. With the same number, and templates that
    differ only in their annotation, they share all.
    """
    chance = random.Random(text)
    sentences = [
        _filled(template, chance, text)
        for template, size in (*templates.items(), *ordinary.items())
        for _ in range(size)
    ]
    if shuffled:
        chance.shuffle(sentences)
    return "".join(sentence(words, f"# sent_id = {text}-{n}\n") for n, words in enumerate(sentences, 1))


def pair(source, target, **options):
    """Two treebanks that share no sentence."""
    return treebank(source, 0, **options), treebank(target, 1, **options)


def _filled(template, chance, text):
    for _ in range(1000):
        words = [_word(word, chance) for word in template.split(" / ")]
        letters = "".join(word.split(" ")[0] for word in words)
        if zlib.crc32(letters.encode()) % TEXTS == text:
            return " / ".join(words)
    raise ValueError(f"too few different sentences: {template}")


def _word(template, chance):
    kinds = dict.fromkeys(re.findall(r"\{(\w+)\}", template))
    word = template.format(**{kind: chance.choice(VOCABULARY[kind]) for kind in kinds})
    return word if " lemma=" in word else f"{word} lemma={word.split(' ')[0]}"


def and_then(*words):
    """A template: subject, verb and object, and then further words, which are numbered from 4."""
    return " / ".join((CLAUSE, *words))


def corpus(*texts):
    return Corpus([read([text.encode()]) for text in texts])


def dispute(texts, *context, choice=None, old="nmod", new="obl"):
    """One change from the first treebank to the second, in a context, before any control."""
    comparison = Comparison(choice or LabelChoice(), corpus(*texts), RepairSettings())
    verdicts, twins = comparison.like_cases.verdicts(0, 1), twin_words(comparison.corpus, 0, 1)
    verdicts = with_twins(verdicts, comparison.sites, ("word",), twins, 1)
    return comparison.dispute(Replace(old, new), verdicts, 0, 1).within(*context)


def findings(*texts):
    """The treebanks are named text-1, text-2 and so on."""
    return harmonize.detect(list(texts), methods=["constructions"]).constructions


def repaired(source, target, **options):
    """The source, converted by the rules that are learned toward the target."""
    return harmonize.convert(source, harmonize.suggest(source, target, **options).yaml).output


def changed_words(before, after):
    columns = ("form", "lemma", "upos", "feats", "head", "deprel", "deps", "misc")
    return sum(old != new for old, new in zip(cells(before, *columns), cells(after, *columns), strict=True))


def matches(pattern, text):
    return harmonize.search(pattern, [text]).hits[0].matches


def blanked(text, *columns):
    """With `_` in some columns of every word."""
    lines = [line.split("\t") for line in text.split("\n")]
    return "\n".join(
        "\t".join("_" if name in columns else cell for name, cell in zip(FIELDS, line, strict=False))
        for line in lines
    )
