"""Write the two synthetic treebanks beside this file: python experiments/sample/generate.py

A small random grammar makes English-like sentences. South annotates them as UD does. North differs
in three conventions, which `harmonize detect` should find and `harmonize suggest` should undo.
"""

import random
from dataclasses import dataclass
from pathlib import Path

NOUNS = "baker fox pilot child goat miller owl sailor basket kettle lantern map ribbon turnip violin"
PLACES = "barn bridge garden harbour kitchen market meadow tower"
VERBS = "carried dropped followed moved noticed painted pushed washed"
ADJECTIVES = "blue clever heavy little old quiet"
README = """# Synthetic-{name}

Synthetic data from a random grammar (`../generate.py`), for the demo and the tests. No person
annotated it, and it says nothing about any real language.

Genre: fiction
"""


@dataclass(eq=False)
class Word:
    form: str
    upos: str
    deprel: str
    head: "Word | None" = None


class Grammar:
    def __init__(self, seed: int, *, north: bool) -> None:
        self.random, self.north = random.Random(seed), north

    def word(self, forms: str, upos: str, deprel: str, head: Word | None, chance: float = 1) -> list[Word]:
        return [Word(self.random.choice(forms.split()), upos, deprel, head)] * (self.random.random() < chance)

    def noun_phrase(self, deprel: str, head: Word, nouns: str = NOUNS) -> list[Word]:
        (noun,) = self.word(nouns, "NOUN", deprel, head)
        words = [
            *self.word("the this every", "DET", "det", noun),
            *self.word(ADJECTIVES, "ADJ", "amod", noun, 0.3),
            noun,
        ]
        if deprel in ("nsubj", "obj") and self.random.random() < 0.2:
            second = self.noun_phrase("conj", noun)
            words += self.word("and or", "CCONJ", "cc", noun if self.north else second[-1]) + second
        return words

    def place(self, deprel: str, head: Word) -> list[Word]:
        words = self.noun_phrase(deprel, head, PLACES)
        return self.word("in near behind from", "ADP", "case", words[-1]) + words

    def sentence(self) -> list[Word]:
        (verb,) = self.word(VERBS, "VERB", "root", None)
        words = self.word("she he", "PRON", "nsubj", verb, 0.3) or self.noun_phrase("nsubj", verb)
        words += self.word("has had", "VERB" if self.north else "AUX", "aux", verb, 0.4)
        words += [*self.word("often never slowly", "ADV", "advmod", verb, 0.25), verb]
        words += self.noun_phrase("obj", verb)
        if (chance := self.random.random()) < 0.4:
            words += self.place("nmod" if self.north else "obl", verb)
        elif chance < 0.5:
            words += self.place("nmod", words[-1])
        return words + self.word(".", "PUNCT", "punct", verb)


def conllu(words: list[Word], name: str) -> str:
    lines = [f"# sent_id = {name}", f"# text = {' '.join(word.form for word in words)}"]
    for number, word in enumerate(words, 1):
        head = words.index(word.head) + 1 if word.head else 0
        lines.append(f"{number}\t{word.form}\t{word.form}\t{word.upos}\t_\t_\t{head}\t{word.deprel}\t_\t_")
    return "\n".join(lines) + "\n\n"


def main() -> None:
    for seed, name in enumerate(("North", "South")):
        folder = Path(__file__).parent / f"UD_Synthetic-{name}"
        folder.mkdir(exist_ok=True)
        (folder / "README.md").write_text(README.format(name=name))
        grammar = Grammar(seed, north=name == "North")
        for split, size in (("train", 400), ("test", 150)):
            text = "".join(conllu(grammar.sentence(), f"{name.lower()}-{split}-{n + 1}") for n in range(size))
            (folder / f"qsy_{name.lower()}-ud-{split}.conllu").write_text(text)


if __name__ == "__main__":
    main()
