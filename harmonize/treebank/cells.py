"""Turn byte ranges of a file into a `Column`, decoding each distinct cell once."""

import unicodedata

import numpy as np

from harmonize.treebank.arrays import MIXER, Ints, factorize, spans
from harmonize.treebank.column import Column

PADDING = bytes(8)
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], np.uint64)


def decode_cells(padded: bytes, starts: Ints, ends: Ints, *, strip: bool) -> Column:
    """``padded`` is UTF-8 text followed by `PADDING`. Values come out in Unicode NFC, as UD requires."""
    lengths = ends - starts
    codes, samples = factorize(_fingerprints(padded, starts, lengths))
    sizes = lengths[samples] + 1
    joined = np.frombuffer(padded, np.uint8).take(spans(starts[samples], sizes))
    joined[sizes.cumsum() - 1] = ord("\n")
    text = joined.tobytes().decode()
    column = Column(codes.astype(np.int32), text.split("\n")[:-1])
    if not unicodedata.is_normalized("NFC", text):
        column = column.map(lambda value: unicodedata.normalize("NFC", value))
    return column.map(str.strip) if strip and (" " in text or "\xa0" in text) else column


def _fingerprints(padded: bytes, starts: Ints, lengths: Ints) -> Ints:
    """A cell of up to 8 bytes is its own fingerprint; longer ones are hashed to 64 bits."""
    blocks = np.ndarray((len(padded) - 7,), "<u8", padded, strides=(1,))
    prints = blocks[starts] & _MASKS.take(lengths, mode="clip")
    rows, done = (lengths > 8).nonzero()[0], 8
    while len(rows):
        left = lengths[rows] - done
        mixed = prints[rows] * MIXER
        mixed = (mixed ^ (mixed >> np.uint64(32))) * MIXER
        prints[rows] = mixed ^ (blocks[starts[rows] + done] & _MASKS.take(left, mode="clip"))
        rows, done = rows[left > 8], done + 8
    return prints
