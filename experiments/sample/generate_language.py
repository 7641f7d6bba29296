"""Write three synthetic treebanks with morphology: python experiments/sample/generate_language.py

They go to ../language, and come from the grammar of generate.py. Middle annotates as UD does.
East gives determiners no PronType and keeps "hasn't" whole. West gives a plural its form as lemma,
and has the syntax of North. So `harmonize unify` should find a majority in each disagreement.
"""

from dataclasses import dataclass, field
from pathlib import Path

from generate import README, Grammar, Word

FEATURES = {
    "the": "Definite=Def|PronType=Art",
    "this": "PronType=Dem",
    "every": "PronType=Tot",
    "she": "Gender=Fem|PronType=Prs",
    "he": "Gender=Masc|PronType=Prs",
    "has": "Tense=Pres",
    "had": "Tense=Past",
}
IRREGULAR_PLURALS = {"child": "children", "fox": "foxes"}


@dataclass(eq=False)
class Line:
    """A word with all that is written about it."""

    word: Word
    form: str
    lemma: str
    feats: list[str] = field(default_factory=list)
    token: str = ""  # the multiword token that starts here


def inflected(words: list[Word], grammar: Grammar, name: str) -> list[Line]:
    lines = []
    for word in words:
        line = Line(word, word.form, word.form, FEATURES.get(word.form, "").split("|"))
        lines.append(line)
        if word.upos == "DET" and name == "East":
            line.feats = [each for each in line.feats if not each.startswith("PronType")]
        elif word.upos == "NOUN":
            is_definite = any(other.head is word and other.form == "the" for other in words)
            is_plural = is_definite and grammar.random.random() < 0.6
            line.feats = ["Number=Plur" if is_plural else "Number=Sing"]
            line.form = IRREGULAR_PLURALS.get(word.form, f"{word.form}s") if is_plural else word.form
            line.lemma = line.form if name == "West" else word.form
        elif word.deprel == "aux":
            line.lemma = "have"
            if grammar.random.random() < 0.4:
                lines += negated(line, whole=name == "East")
    return lines


def negated(auxiliary: Line, *, whole: bool) -> list[Line]:
    """Change the auxiliary's line, and return the lines that follow it."""
    if whole:
        auxiliary.form += "n't"
        return []
    auxiliary.token = f"{auxiliary.form}n't"
    return [Line(Word("n't", "PART", "advmod", auxiliary.word.head), "n't", "not", ["Polarity=Neg"])]


def conllu(lines: list[Line], name: str) -> str:
    words = [line.word for line in lines]
    text = " ".join(line.token or line.form for line in lines if line.form != "n't")
    rows = [f"# sent_id = {name}", f"# text = {text}"]
    for number, line in enumerate(lines, 1):
        if line.token:
            rows.append("\t".join([f"{number}-{number + 1}", line.token, *"________"]))
        head = words.index(line.word.head) + 1 if line.word.head else 0
        feats = "|".join(line.feats) or "_"
        cells = (number, line.form, line.lemma, line.word.upos, "_", feats, head, line.word.deprel, "_", "_")
        rows.append("\t".join(map(str, cells)))
    return "\n".join(rows) + "\n\n"


def main() -> None:
    for seed, name in enumerate(("East", "Middle", "West"), 2):
        folder = Path(__file__).parents[1] / "language" / f"UD_Synthetic-{name}"
        folder.mkdir(parents=True, exist_ok=True)
        readme = README.format(name=name).replace("../generate.py", "../../sample/generate_language.py")
        (folder / "README.md").write_text(readme)
        grammar = Grammar(seed, north=name == "West")
        for split, size in (("train", 240), ("test", 60)):
            ids = (f"{name.lower()}-{split}-{number + 1}" for number in range(size))
            text = "".join(conllu(inflected(grammar.sentence(), grammar, name), each) for each in ids)
            (folder / f"qsy_{name.lower()}-ud-{split}.conllu").write_text(text)


if __name__ == "__main__":
    main()
