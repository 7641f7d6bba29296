"""Train the fast parser on a treebank and save it, and parse a file with a saved model."""

from collections.abc import Iterator
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.outputs import CONLLU, Kind, check_outputs, open_output, staged, write_file
from harmonize.parsers.fast import DESCRIPTION_FILE
from harmonize.parsers.fast.backend import FastParser
from harmonize.parsers.fast.model import Model, train
from harmonize.parsers.fast.saved import load_model, save_model
from harmonize.parsers.interface import TREE_COLUMNS, require_forms
from harmonize.treebank.edited import Edited
from harmonize.treebank.folders import files_by_split
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import READ_ERRORS, File, open_file, read, read_chunks
from harmonize.treebank.sources import Source, as_file, like
from harmonize.treebank.ud_standard import BLANK
from harmonize.treebank.writer import splice

_ZIP_HEADER_BYTES = 30  # come before the name of an archive's first member


def _is_model(path: Path) -> bool:
    with open_file(path) as stream:
        return stream.read(_ZIP_HEADER_BYTES + len(DESCRIPTION_FILE)).endswith(DESCRIPTION_FILE.encode())


MODEL = Kind("a model of the fast parser", _is_model)


def train_parser(
    source: Source, output: str | Path, *, tags: str = "predicted", seed: int = 0, force: bool = False
) -> int:
    """Save a model, and return the number of words it learned from. Of a folder it takes the train file."""
    files = list(one_treebank(source).files)
    check_outputs([(Path(output), MODEL)], files, force=force)
    is_one_file = len(files) == 1 and files[0] == as_file(source)
    if not is_one_file and (splits := files_by_split([file for file in files if isinstance(file, Path)])):
        if "train" not in splits:
            raise HarmonizeError("has no train file; name the file to train on", source)
        files = list(splits["train"])
    table = read(files, columns={*TREE_COLUMNS, "comments", "file"} - {"head"})
    if len(table):
        require_forms(table)
        FastParser("fast").check(table)
    write_file(Path(output), save_model(train(table, tags=tags, seed=seed)))
    return len(table)


def parse(
    model: str | Path, source: Source, *, output: str | Path | None = None, force: bool = False
) -> Source:
    """One file's sentences with new HEAD and DEPREL, and new UPOS if the model tags. All else stays.

    The result is of the source's kind, or is the path written if ``output`` is given.
    """
    if output is None:
        return like(source, b"".join(parsed_chunks(model, as_file(source))))
    file = as_file(source)
    check_outputs([(Path(output), CONLLU)], [file, Path(model)], force=force)
    with staged(Path(output)) as partial, open_output(partial) as stream:
        stream.writelines(parsed_chunks(model, file))
    return Path(output)


def parsed_chunks(model_path: str | Path, file: File) -> Iterator[bytes]:
    """The parsed file, a few megabytes at a time."""
    model = _open_model(Path(model_path))
    for chunk, table in read_chunks(file):
        if missing := {"head", "deprel", "upos"} - set(chunk.layout):
            raise HarmonizeError(f"has no column {min(missing).upper()} to write the parse to", chunk.file)
        if not model.tagger and (untagged := table["upos"].test(BLANK.__eq__)).any():
            cause = "has a word without UPOS, which a model trained with gold tags needs"
            raise table.error(int(table.sentence[untagged.argmax()]), cause)
        parsed, edited = model.parse(table), Edited.of(table)
        edited.parent, edited.parsed, edited.columns = parsed.parent, parsed.parsed, parsed.columns
        yield splice(chunk, edited)


def _open_model(path: Path) -> Model:
    try:
        with open_file(path) as stream:
            return load_model(stream.read(), path)
    except READ_ERRORS as error:
        raise HarmonizeError(f"cannot be read: {getattr(error, 'strerror', None) or error}", path) from None
