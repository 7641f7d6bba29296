"""Turn byte ranges of a file into a `Column`, decoding each distinct cell once."""

import unicodedata
from itertools import filterfalse

import numpy as np

from harmonize.treebank.arrays import MIXER, Ints, factorize, spans
from harmonize.treebank.column import Column

_BLOCK = 8  # bytes of a cell that are read at once, as one 64-bit number
PADDING = bytes(_BLOCK)  # so that a block can start at any byte of the text
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_BLOCK + 1)], np.uint64)  # keep so many bytes
_HALF = np.uint64(32)  # bits


def decode_cells(padded: bytes, starts: Ints, ends: Ints, *, strip: bool) -> Column:
    """``padded`` is UTF-8 text followed by `PADDING`. Values come out in Unicode NFC, as UD requires."""
    lengths = ends - starts
    codes, samples = factorize(_fingerprints(padded, starts, lengths))
    text = _one_line_each(padded, starts[samples], lengths[samples])
    column = Column(codes.astype(np.int32), text.split("\n")[:-1])
    beyond_ascii = "" if text.isascii() else "\n".join(filterfalse(str.isascii, column.values))
    if not unicodedata.is_normalized("NFC", beyond_ascii):
        column = column.map(lambda value: unicodedata.normalize("NFC", value))
    if strip and (" " in text or "\xa0" in text):
        column = column.map(str.strip)
    return column


def _one_line_each(padded: bytes, starts: Ints, lengths: Ints) -> str:
    """Some cells as one text, which is much quicker to decode than each alone."""
    sizes = lengths + 1  # with the byte after the cell, which becomes the line end
    joined = np.frombuffer(padded, np.uint8).take(spans(starts, sizes))
    joined[sizes.cumsum() - 1] = ord("\n")
    return joined.tobytes().decode()


def _fingerprints(padded: bytes, starts: Ints, lengths: Ints) -> Ints:
    """A cell of up to one block is its own fingerprint; longer ones are hashed to 64 bits."""
    # For each byte of the text, the block that starts there. They overlap, and nothing is copied.
    blocks = np.ndarray((len(padded) - _BLOCK + 1,), "<u8", padded, strides=(1,))

    def block_at(places: Ints, bytes_left: Ints) -> Ints:
        return blocks[places] & _MASKS.take(bytes_left, mode="clip")

    fingerprints = block_at(starts, lengths)
    done = _BLOCK  # bytes of each cell
    longer = (lengths > done).nonzero()[0]
    while len(longer):
        bytes_left = lengths[longer] - done
        mixed = fingerprints[longer] * MIXER
        mixed = (mixed ^ (mixed >> _HALF)) * MIXER
        fingerprints[longer] = mixed ^ block_at(starts[longer] + done, bytes_left)
        longer = longer[bytes_left > _BLOCK]
        done += _BLOCK
    return fingerprints
