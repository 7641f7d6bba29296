"""A regular little language, in which every planted slip is the only one."""

import random

from tests.helpers import sentence

NOUNS = "owl goat toad newt crab mole wasp hare lynx seal".split()  # noqa: SIM905
VERBS = "kick help lift pull push greet".split()  # noqa: SIM905
ADJECTIVES = "red shy old wet".split()  # noqa: SIM905
FORM, LEMMA, UPOS, FEATS, HEAD, DEPREL = 1, 2, 3, 5, 6, 7


def clauses(count=90, seed=0, prefix="s"):
    """Each is like 'the red owls kicked the goat near the toad', as a list of lines."""
    choose = random.Random(seed).choice
    made = []
    for number in range(count):
        subject, thing, place, verb, adjective = map(choose, (NOUNS, NOUNS, NOUNS, VERBS, ADJECTIVES))
        words = [
            "the DET 3 det lemma=the",
            f"{adjective} ADJ 3 amod lemma={adjective}",
            f"{subject}s NOUN 4 nsubj lemma={subject} feats=Number=Plur",
            f"{verb}ed VERB 0 root lemma={verb} feats=Tense=Past",
            "the DET 6 det lemma=the",
            f"{thing} NOUN 4 obj lemma={thing} feats=Number=Sing",
            "near ADP 9 case lemma=near",
            "the DET 9 det lemma=the",
            f"{place} NOUN 4 obl lemma={place} feats=Number=Sing",
        ]
        text = " ".join(word.split()[0] for word in words)
        comments = f"# sent_id = {prefix}{number}\n# text = {text}\n"
        made.append(sentence(" / ".join(words), comments).strip().split("\n"))
    return made


def put(made, number, word, column, value):
    cells = made[number][word + 1].split("\t")
    cells[column] = value
    made[number][word + 1] = "\t".join(cells)
    return made


def text(made):
    return "".join("\n".join(lines) + "\n\n" for lines in made)


def with_slips():
    """One in each column, in the sentences s10 to s50."""
    made = clauses()
    put(made, 10, 3, LEMMA, made[10][4].split("\t")[1])
    put(made, 20, 2, UPOS, "NOUN")
    put(made, 30, 6, FEATS, "_")
    put(made, 40, 5, HEAD, "9")
    put(made, 50, 9, DEPREL, "iobj")
    return made
