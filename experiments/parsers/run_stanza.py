"""Train and run Stanza for stanza.yaml. It needs only Stanza, so it can run in another environment.

python run_stanza.py train gold|predicted TRAIN MODEL SEED
python run_stanza.py parse gold|predicted MODEL INPUT OUTPUT
"""

import sys
from pathlib import Path

import torch
from stanza.models import parser, tagger

EPOCHS = {"tagger": 8, "parser": 15}
FEWEST_STEPS = 300  # a small treebank needs more epochs than that
BATCH_WORDS = 500
DEV_EVERY = 20  # Stanza keeps its best checkpoint, judged on one training sentence in this many
COMMON = "--lang xx --shorthand xx_harmonize --no_pretrain --no_second_optim"
SMALL = "--char_hidden_dim 64 --char_emb_dim 32 --transformed_dim 64 --dropout 0.25 --optim adam --lr 0.003"
OWN = {
    "tagger": "--hidden_dim 100 --num_layers 1 --deep_biaff_hidden_dim 100",
    "parser": "--hidden_dim 128 --num_layers 2 --deep_biaff_hidden_dim 100 --no_checkpoint",
}


def run(part: str, model: Path, *arguments: object) -> None:
    shared = f"{COMMON} {SMALL} {OWN[part]}".split()
    place = ["--save_dir", model, "--save_name", f"{part}.pt"]
    {"tagger": tagger, "parser": parser}[part].main([*shared, *map(str, [*place, *arguments])])


def predict(part: str, model: Path, source: Path, output: Path) -> None:
    run(part, model, "--mode", "predict", "--eval_file", source, "--output_file", output, "--no_gold_labels")


def fit(part: str, model: Path, data: Path, seed: str) -> None:
    sentences = data.read_text(encoding="utf-8").strip().split("\n\n")
    training, dev = data.with_name("training.conllu"), data.with_name("dev.conllu")
    kept = [sentence for number, sentence in enumerate(sentences, 1) if number % DEV_EVERY]
    training.write_text("\n\n".join(kept) + "\n\n", encoding="utf-8")
    dev.write_text("\n\n".join(sentences[DEV_EVERY - 1 :: DEV_EVERY] or kept) + "\n\n", encoding="utf-8")

    words = sum(sentence.count("\n") + 1 for sentence in kept)
    steps = max(EPOCHS[part] * words // BATCH_WORDS, FEWEST_STEPS)
    # The tagger counts a batch in sentences, and the parser in words.
    batch = max(BATCH_WORDS * len(kept) // words, 1) if part == "tagger" else BATCH_WORDS
    files = ["--train_file", training, "--eval_file", dev]
    schedule = ["--max_steps", steps, "--eval_interval", steps // 10, "--batch_size", batch]
    run(part, model, *files, *schedule, "--seed", seed)


def keep_columns(source: Path, output: Path, columns: set[int]) -> None:
    rows = (line.split("\t") for line in source.read_text(encoding="utf-8").split("\n"))
    lines = ("\t".join(cell if n in columns else "_" for n, cell in enumerate(row)) for row in rows)
    output.write_text("\n".join(lines), encoding="utf-8")


def train(tags: str, data: str, model: str, seed: str) -> None:
    source = Path(data)
    if tags == "predicted":
        # As Stanza's own recipes do, the parser trains on the tagger's output. There is no lemmatiser.
        without_lemmas, source = source.with_name("forms.conllu"), source.with_name("tagged.conllu")
        keep_columns(Path(data), without_lemmas, {0, 1, 3, 4, 5, 6, 7})
        fit("tagger", Path(model), without_lemmas, seed)
        predict("tagger", Path(model), without_lemmas, source)
    fit("parser", Path(model), source, seed)


def parse(tags: str, model: str, text: str, output: str) -> None:
    source = Path(text)
    if tags == "predicted":
        source = source.with_name("tagged.conllu")
        predict("tagger", Path(model), Path(text), source)
    predict("parser", Path(model), source, Path(output))


if __name__ == "__main__":
    torch.set_num_threads(1)  # an experiment runs one job on each core
    {"train": train, "parse": parse}[sys.argv[1]](*sys.argv[2:])
