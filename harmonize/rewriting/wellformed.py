"""What each field can hold in a file that passes the official validator's level 2."""

import re
import unicodedata
from collections.abc import Container

from harmonize.errors import did_you_mean
from harmonize.rewriting.model import column_of
from harmonize.treebank.edges import format_edges, parse_edges
from harmonize.treebank.ud_standard import BLANK, RELATIONS, UPOS, base_relation, items_of, key_of

_MAY_HAVE_SPACES = ("form", "lemma", "misc", "token_misc")
_SINGLE_SPACES = re.compile(r"\S+([^\S\t\n\r]\S+)*")
_NO_SPACES = re.compile(r"\S+")
_FORBIDDEN = re.compile("[\x00-\x1f\ud800-\udfff\ufffd]")
_RELATION = re.compile(r"[a-z]+(:[a-z]+)?")
# Relation, subtype, case marker in any script (é stands for its letters), and morphological case.
_ENHANCED_RELATION = re.compile(r"[a-z]+(:[a-z]+)?(:[a-zé]+(_[a-zé]+)*)?(:[a-z]+)?")
_MARKER_LETTERS = ("Ll", "Lm", "Lo", "Mn", "Mc", "Me")
_NODE = re.compile(r"(0|[1-9][0-9]{0,8})(\.[1-9][0-9]{0,8})?")
_FEATURE = re.compile(r"[A-Z][A-Za-z0-9]*(\[[a-z0-9]+\])?")
_FEATURE_VALUE = re.compile(r"[A-Z0-9][A-Za-z0-9]*")
_ONCE_IN_MISC = ("SpaceAfter", "Lang", "Translit", "LTranslit", "Gloss", "LId", "LDeriv", "Ref")


class Unfit(ValueError):
    """Why a field cannot hold a value."""


class UnknownLabel(Unfit):
    """A tag or relation that is not UD's, and that a rule file could declare."""

    def __init__(self, text: str, label: str, kind: str) -> None:
        hint = did_you_mean(label, UPOS if kind == "tag" else RELATIONS)
        declare = "If you mean it, list it under 'labels:' in a rule file."
        super().__init__(f"'{text}' is not a UD {kind}. {hint} {declare}")
        self.label = label


def wellformed(field: str, value: str, declared: Container[str]) -> str:
    """The value as the field holds it, with features and edges sorted. Raises `Unfit`."""
    column, key = column_of(field), field.partition(".")[2]
    spaces = _SINGLE_SPACES if column in _MAY_HAVE_SPACES else _NO_SPACES
    if not spaces.fullmatch(value) or _FORBIDDEN.search(value) or (key and "|" in value):
        raise Unfit(f"{value!r} cannot stand in {field}: it is empty, or has stray white space or a '|'")
    value = unicodedata.normalize("NFC", value)
    if field in ("upos", "deprel", "udeprel", "edeprel"):
        return _label(field, value, declared)
    if value == BLANK:
        return value
    if column == "feats":
        return _feature(key, value) if key else _features(value)
    if column in ("misc", "token_misc"):
        _check_misc(f"{key}={value}" if key else value)
    if column == "token_feats" and value != "Typo=Yes":
        raise Unfit("the only feature that a range line can have is Typo=Yes")
    return _edges(value, declared) if column == "deps" else value


def check_known(field: str, text: str, declared: Container[str]) -> str:
    """A tag or relation is UD's or declared. This much is asked of a value that a rule only looks for."""
    known = UPOS if field == "upos" else (*RELATIONS, "ref") if field == "edeprel" else RELATIONS
    label = text if field == "upos" else base_relation(text)
    if field == "udeprel" and ":" in text:
        raise Unfit(f"udeprel is the part before the colon; write 'deprel: {text}' for a subtype")
    if label not in known and label != BLANK and label not in declared and text not in declared:
        raise UnknownLabel(text, label, "tag" if field == "upos" else "relation")
    return text


def is_enhanced_relation(label: str) -> bool:
    letters = (
        c if c.isascii() else "é" if unicodedata.category(c) in _MARKER_LETTERS else "?" for c in label
    )
    return _ENHANCED_RELATION.fullmatch("".join(letters)) is not None


def _label(field: str, value: str, declared: Container[str]) -> str:
    if value in declared and ":" not in value:
        return value
    if value == BLANK:
        raise Unfit(f"{field} cannot be blank in a valid file. If you mean it, list _ under 'labels:'.")
    check_known(field, value, declared)
    if field == "upos" or value in declared:
        return value
    subtypes = "x" + value.removeprefix(base_relation(value))  # the base is known or declared
    if not (is_enhanced_relation(subtypes) if field == "edeprel" else _RELATION.fullmatch(subtypes)):
        form = "in lower case" if field == "edeprel" else "one, in the letters a to z"
        raise Unfit(f"'{value}' is not a well-formed relation: a subtype is {form}")
    return value


def _feature(name: str, value: str) -> str:
    if not _FEATURE.fullmatch(name):
        raise Unfit(f"'{name}' cannot name a feature: it starts with a capital, as in Case or Number[psor]")
    values = sorted(set(value.split(",")), key=lambda each: (each.lower(), each))
    for each in values:
        if not _FEATURE_VALUE.fullmatch(each):
            fixed = each[:1].upper() + each[1:]
            hint = f" Did you mean '{fixed}'?" if _FEATURE_VALUE.fullmatch(fixed) else ""
            raise Unfit(
                f"'{each}' cannot be a value of {name}: it is a capital or digit, then letters.{hint}"
            )
    return ",".join(values)


def _features(cell: str) -> str:
    features: dict[str, str] = {}
    for item in items_of(cell):
        name, equals, value = item.partition("=")
        if not equals:
            raise Unfit(f"'{item}' is not a feature; write Name=Value, or set one feature with 'feats.Name'")
        if name in features:
            raise Unfit(f"'{cell}' has {name} twice; write several values as {name}=A,B")
        features[name] = f"{name}={_feature(name, value)}"
    return "|".join(sorted(features.values(), key=str.lower))


def _check_misc(cell: str) -> None:
    items = items_of(cell)
    keys = [key_of(item) for item in items]
    if repeated := [key for key in _ONCE_IN_MISC if keys.count(key) > 1]:
        raise Unfit(f"'{cell}' has {repeated[0]} twice")
    if "NoSpaceAfter=Yes" in cell or any(i.startswith("SpaceAfter=") and i != "SpaceAfter=No" for i in items):
        raise Unfit("write SpaceAfter=No where no space follows, and leave the key out where one does")


def _edges(cell: str, declared: Container[str]) -> str:
    for head, label in parse_edges(cell):
        if not _NODE.fullmatch(head) or not label:
            raise Unfit(f"'{cell}' is not a list of edges such as 2:obj|4:obj")
        _label("edeprel", label, declared)
    return format_edges(parse_edges(cell))
