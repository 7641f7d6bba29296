"""Models as files: a zip archive with a JSON description and each perceptron's non-zero weights.

Nothing in the file is run. It holds its own templates, so it outlives changes to `templates`.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from typing import Any

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.parsers.fast import DESCRIPTION_FILE
from harmonize.parsers.fast.model import Model
from harmonize.parsers.fast.perceptron import Perceptron
from harmonize.parsers.fast.schedule import MOST_BITS
from harmonize.parsers.fast.templates import LABELLER_SLOTS, PARSER_SLOTS, TAGGER_SLOTS
from harmonize.parsers.fast.transitions import MOVES
from harmonize.treebank.column import Column

FORMAT_VERSION = 1
_SLOTS = {"tagger": TAGGER_SLOTS, "attacher": PARSER_SLOTS, "labeller": LABELLER_SLOTS}
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, ValueError, TypeError, AttributeError)


def save_model(model: Model) -> bytes:
    parts = {"tagger": model.tagger, "attacher": model.attacher, "labeller": model.labeller}
    return _pack({name: part for name, part in parts.items() if part}, {})


def load_model(content: bytes, file: object = None) -> Model:
    """``file`` names the content in an error."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            parts = _perceptrons(archive, file)
        if parts["attacher"].classes != MOVES:
            raise ValueError("unknown moves")
        return Model(parts.get("tagger"), parts["attacher"], parts["labeller"])
    except _DAMAGE:
        raise HarmonizeError("is not a model of the fast parser, or is damaged", file) from None


def save_tagger(tagger: Perceptron, unseen_tags: Column) -> bytes:
    """All that `Trainer.parser` needs from the tagging step."""
    return _pack({"tagger": tagger}, {"unseen_tags": unseen_tags.codes.astype("<i4").tobytes()})


def load_tagger(content: bytes) -> tuple[Perceptron, Column]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        tagger = _perceptrons(archive, None)["tagger"]
        return tagger, Column(np.frombuffer(archive.read("unseen_tags"), "<i4"), list(tagger.classes))


def _pack(parts: Mapping[str, Perceptron], extras: Mapping[str, bytes]) -> bytes:
    described = {
        name: {"templates": part.templates, "classes": part.classes, "bits": part.bits, "margin": part.margin}
        for name, part in parts.items()
    }
    members = {DESCRIPTION_FILE: json.dumps({"version": FORMAT_VERSION, "parts": described}).encode()}
    for name, part in parts.items():
        used = part.weights != 0
        members[f"{name}.used"] = np.packbits(used).tobytes()
        members[f"{name}.weights"] = part.weights[used].astype("<i2").tobytes()
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in {**members, **extras}.items():
            # A ZipInfo has a fixed date, so equal models are equal files. Level 1 is the quickest.
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def _perceptrons(archive: zipfile.ZipFile, file: object) -> dict[str, Perceptron]:
    description = json.loads(archive.read(DESCRIPTION_FILE))
    if (version := description["version"]) != FORMAT_VERSION:
        raise HarmonizeError(f"format version {version} is unknown; is harmonize up to date?", file)
    return {name: _perceptron(archive, name, fields) for name, fields in description["parts"].items()}


def _perceptron(archive: zipfile.ZipFile, name: str, fields: Mapping[str, Any]) -> Perceptron:
    # Compiled code checks no index, so the sizes of the arrays are worked out here and not read.
    if not 1 <= fields["bits"] <= MOST_BITS or not fields["classes"]:
        raise ValueError("impossible size")
    part = Perceptron.untrained(fields["templates"], _SLOTS[name], fields["classes"], fields["bits"])
    part.margin = int(fields["margin"])
    used = np.unpackbits(np.frombuffer(archive.read(f"{name}.used"), np.uint8), count=len(part.weights))
    part.weights[used.view(bool)] = np.frombuffer(archive.read(f"{name}.weights"), "<i2")
    part.state()  # fails on a template that this release cannot read
    return part
