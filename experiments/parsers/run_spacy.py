"""Train and run spaCy for spacy.yaml. It needs only spaCy, so it can run in another environment.

python run_spacy.py train TRAIN MODEL SEED
python run_spacy.py parse gold|predicted MODEL INPUT OUTPUT
"""

import random
import sys
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

EPOCHS = 10
BATCH_SENTENCES = 16
DROPOUT = 0.1
FORM, UPOS, HEAD, DEPREL = 1, 3, 6, 7

Sentence = list[list[str]]  # the cells of each word


def read(path: str) -> list[Sentence]:
    blocks = Path(path).read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split("\t") for line in block.split("\n")] for block in blocks]


def unparsed(nlp: Language, words: Sentence) -> Doc:
    """With its sentence boundaries fixed, since the parser would otherwise look for more."""
    starts = [number == 0 for number in range(len(words))]
    return Doc(nlp.vocab, words=[word[FORM] for word in words], sent_starts=starts)


def example(nlp: Language, words: Sentence) -> Example:
    """In spaCy the root is its own head, and its label is ROOT."""
    gold = Doc(
        nlp.vocab,
        words=[word[FORM] for word in words],
        pos=[word[UPOS] if word[UPOS] in spacy.parts_of_speech.IDS else "X" for word in words],
        heads=[int(word[HEAD]) - 1 if word[HEAD] != "0" else number for number, word in enumerate(words)],
        deps=["ROOT" if word[HEAD] == "0" else word[DEPREL] for word in words],
    )
    return Example(unparsed(nlp, words), gold)


def train(data: str, model: str, seed: str) -> None:
    spacy.util.fix_random_seed(int(seed) % 2**32)
    nlp = spacy.blank("xx")
    nlp.add_pipe("morphologizer")
    nlp.add_pipe("parser", config={"min_action_freq": 1})  # or it would call every rare relation "dep"
    examples = [example(nlp, words) for words in read(data)]
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(EPOCHS):
        random.shuffle(examples)
        for batch in spacy.util.minibatch(examples, BATCH_SENTENCES):
            nlp.update(batch, sgd=optimizer, drop=DROPOUT)
    nlp.to_disk(model)


def parse(tags: str, model: str, text: str, output: str) -> None:
    nlp, sentences = spacy.load(model), read(text)
    for words, doc in zip(sentences, nlp.pipe(unparsed(nlp, words) for words in sentences), strict=True):
        root = next(token for token in doc if token.head == token)
        for word, token in zip(words, doc, strict=True):
            if token == root:
                word[HEAD], word[DEPREL] = "0", "root"
            elif token.head == token:  # spaCy can leave several words unattached
                word[HEAD], word[DEPREL] = str(root.i + 1), "dep"
            else:
                word[HEAD], word[DEPREL] = str(token.head.i + 1), token.dep_
            if tags == "predicted":
                word[UPOS] = token.pos_ or "X"
    blocks = ("".join("\t".join(word) + "\n" for word in words) + "\n" for words in sentences)
    Path(output).write_text("".join(blocks), encoding="utf-8")


if __name__ == "__main__":
    {"train": train, "parse": parse}[sys.argv[1]](*sys.argv[2:])
