"""Accepted suspects, so that a treebank's CI fails only on new ones.

Whether a cell is a suspect can turn on a few sentences elsewhere. So a baseline also keeps a hash of
each sentence, and what it does not list is new only if its own sentences are.
"""

import base64
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from harmonize.detection.audit.result import Audit, Suspect
from harmonize.detection.fingerprints import hash_sentences
from harmonize.errors import HarmonizeError
from harmonize.outputs import Kind, check_outputs, write_file
from harmonize.treebank.arrays import Bools, Ints, run_starts
from harmonize.yamltree import Node, dump_yaml, read_yaml, require_version

FORMAT_VERSION = 1
MOST = 0.5  # of one side's cases must be in changed sentences, for a convention to be new
HASH = np.dtype(">u4")
LINE_BITS = 8  # hashes that start with the same bits share a line, so an edit to a sentence changes two

_TEMPLATE = """\
version: {version}
{audited}
# A suspect that is not listed passes if its sentence is as it was when this file was saved.
# If you edit the list above, or check with other options, only what is listed passes.
checksum: '{checksum}'
sentences: |
{sentences}"""

AUDIT_BASELINE = Kind("a baseline of audit", lambda path: "audited" in read_yaml(path).mapping())


def save_baseline(result: Audit, path: str | Path, *, force: bool = False) -> int:
    """Accept all of a result's suspects and drift, and return the number of items."""
    check_outputs([(Path(path), AUDIT_BASELINE)], force=force)
    suspects = [*result.suspects, *result.known_to_validator]
    audited = {drift.key: drift.where for drift in result.drift}
    for suspect in suspects:
        if suspect.item:
            audited[suspect.item] = suspect.words[0]
        else:
            audited |= {cell.key: cell.form for cell in suspect.cells}
    hashes = np.unique(_hashes(result)).astype(HASH)
    lines = np.split(hashes, run_starts(hashes >> (8 * HASH.itemsize - LINE_BITS)).nonzero()[0][1:])
    text = _TEMPLATE.format(
        version=FORMAT_VERSION,
        audited=dump_yaml({"audited": dict(sorted(audited.items()))}),  # the values are only for the reader
        checksum=_checksum(audited, result),
        sentences="".join(f"  {base64.b64encode(line.tobytes()).decode()}\n" for line in lines),
    )
    write_file(Path(path), text)
    return len(suspects) + len(result.drift)


def read_baseline(path: str | Path) -> Node:
    root = read_yaml(Path(path))
    if "accepted" in root.mapping():
        raise HarmonizeError("is a baseline of detect; audit needs its own, from --save-baseline", Path(path))
    require_version(root, FORMAT_VERSION)
    root.mapping(("version", "audited", "checksum", "sentences"), required=["audited"])
    return root


def new_suspects(result: Audit, path: str | Path) -> Audit:
    """The result with only the cells and the drift that a baseline does not accept."""
    root = read_baseline(path)
    listed = root.get("audited").mapping()
    is_as_saved = root.get("checksum").text() == _checksum(listed, result)
    is_old_sentence = np.isin(_hashes(result), _saved_hashes(root.get("sentences")) if is_as_saved else [])
    is_changed: Bools = ~is_old_sentence[result.corpus.tables[0].sentence]  # for each word

    def is_new_convention(name: str, sides: Sequence[Ints]) -> bool:
        return name not in listed and any(is_changed[rows].mean() >= MOST for rows in sides)

    def new(suspects: list[Suspect]) -> Iterator[Suspect]:
        for suspect in suspects:
            if suspect.two_analyses:
                if is_new_convention(suspect.item, suspect.two_analyses.rows):
                    yield suspect
            elif cells := [cell for cell in suspect.cells if cell.key not in listed and is_changed[cell.row]]:
                yield suspect.with_cells(cells)

    return replace(
        result,
        suspects=list(new(result.suspects)),
        known_to_validator=list(new(result.known_to_validator)),
        drift=[drift for drift in result.drift if is_new_convention(drift.key, drift.rows)],
    )


def _hashes(result: Audit) -> Ints:
    """One for each sentence of the audited treebank."""
    return hash_sentences(result.corpus)[: result.corpus.tables[0].sentences]


def _saved_hashes(node: Node) -> Ints:
    try:
        packed = b"".join(base64.b64decode(line, validate=True) for line in node.text().split())
        return np.frombuffer(packed, HASH)
    except ValueError:
        raise node.error("the hashes of the sentences are damaged; save the baseline again") from None


def _checksum(listed: Iterable[str], result: Audit) -> str:
    """Of what is accepted, and of the options that decide what is reported."""
    text = json.dumps([sorted(listed), float(result.settings.min_score), sorted(result.siblings)])
    return f"{zlib.crc32(text.encode()):08x}"
