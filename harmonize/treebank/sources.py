"""The kinds of source that the API takes.

Paths, strings, ``conllu`` token lists and Udapi documents, to and from CoNLL-U bytes.
"""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harmonize.treebank.reader import File

Source = Any  # a path, CoNLL-U text, a TokenList, a list of TokenLists or a Udapi Document


def as_file(source: Source) -> File:
    if isinstance(source, bytes):
        return source
    if isinstance(source, str) and ("\n" in source or "\t" in source):
        return source.encode()
    if isinstance(source, str | os.PathLike):
        return Path(source)
    if hasattr(source, "to_conllu_string"):
        return source.to_conllu_string().encode()
    if hasattr(source, "serialize"):
        return source.serialize().encode()
    if isinstance(source, Iterator) or is_token_lists(source):
        return "".join(sentence.serialize() for sentence in source).encode()
    raise TypeError(f"expected a path, CoNLL-U text, TokenLists or a Udapi Document, not {type(source)}")


def is_token_lists(source: object) -> bool:
    return isinstance(source, list | tuple) and all(hasattr(item, "serialize") for item in source)


def like(source: Source, data: bytes) -> Any:
    """``data`` as the kind of object that ``source`` is. A path gives text."""
    if isinstance(source, bytes):
        return data
    if isinstance(source, str | os.PathLike):
        return data.decode()
    if hasattr(source, "to_conllu_string"):
        document = type(source)()
        with _garbage_collector_off():
            document.from_conllu_string(data.decode())
        return document
    import conllu

    sentences = conllu.parse(data.decode())
    return sentences[0] if hasattr(source, "serialize") else sentences


@contextmanager
def _garbage_collector_off() -> Iterator[None]:
    """If it is on, Udapi collects the caller's whole heap after each document, however small."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
