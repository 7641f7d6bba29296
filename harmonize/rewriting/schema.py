"""The JSON Schema of rule files, for completion and checks in editors."""

from typing import Any

from harmonize.rewriting.loader import FORMAT_VERSION, NOTE_KEYS, REHEAD_CHOICES
from harmonize.rewriting.model import LINKS, NEAREST
from harmonize.rewriting.patterns import KEYED_FIELDS, PLAIN_FIELDS
from harmonize.treebank.ud_standard import RELATIONS, UPOS

Schema = dict[str, Any]

# An editor's YAML reader turns `no` and `007` into other types, though to us they are text.
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}
_KNOWN = {"upos": UPOS, "deprel": RELATIONS, "udeprel": RELATIONS}


def _ref(name: str) -> Schema:
    return {"$ref": f"#/$defs/{name}"}


def _object(properties: Schema, *required: str, **more: Any) -> Schema:
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": list(required)} if required else {}) | more


def _one_or_list(item: Schema) -> Schema:
    return {"anyOf": [item, {"type": "array", "items": item}]}


def _by_name(item: Schema) -> Schema:
    return {"type": "object", "additionalProperties": item}


def _fields(value: Schema, plain: tuple[str, ...], keyed: tuple[str, ...], **others: Schema) -> Schema:
    named = {name: value | ({"examples": list(_KNOWN[name])} if name in _KNOWN else {}) for name in plain}
    return _object(named | others, patternProperties={rf"^({'|'.join(keyed)})\..+$": value})


def rule_schema() -> Schema:
    texts = _one_or_list(_TEXT)
    operators = {"not": _ref("value"), "regex": _TEXT, "file": _TEXT, "same": _TEXT}
    links = dict.fromkeys(LINKS, _ref("link")) | dict.fromkeys(NEAREST, _TEXT)
    word = _fields(_ref("value"), PLAIN_FIELDS, KEYED_FIELDS, **links) | {"type": ["object", "null"]}
    new_value = {"anyOf": [_TEXT, _object({"copy": _TEXT}, "copy")]}
    choices = {key: {"enum": list(values)} for key, values in REHEAD_CHOICES.items()}
    rehead = {"word": _TEXT, "deprel": _ref("value"), "udeprel": _ref("value")} | choices
    changed = _object({"before": _TEXT, "after": _TEXT}, "before", "after")
    examples = _one_or_list({"anyOf": [changed, _object({"unchanged": _TEXT}, "unchanged")]})
    rule = dict.fromkeys(("name", *NOTE_KEYS), _TEXT) | {
        "match": _ref("words"),
        "without": _one_or_list(_ref("words")),
        "set": _by_name(_fields(new_value, PLAIN_FIELDS[1:], ("feats", "misc"))),
        "swap": {"type": "array", "items": _TEXT, "minItems": 2, "maxItems": 2},
        "move": _one_or_list(_object({"from": _TEXT, "to": _TEXT, "where": _ref("word")}, "from", "to")),
        "rehead": _object(rehead, "word", "head", "dependents"),
        "examples": examples,
    }
    file = {"version": {"const": FORMAT_VERSION}, "description": _TEXT, "labels": texts, "examples": examples}
    file["learned_from"] = _one_or_list(_object({"treebank": _TEXT, "files": texts, "sentences": _TEXT}))
    definitions = {
        "value": {"anyOf": [texts, _object(operators)]},
        "link": {"anyOf": [texts, _object({"not": _ref("link"), "same": _TEXT})]},
        "word": word,
        "words": _by_name(_ref("word")) | {"minProperties": 1},
        "rule": _object(rule, "name", "match"),
    }
    header = {"$schema": "https://json-schema.org/draft/2020-12/schema", "title": "harmonize rule file"}
    return header | _object(file | {"rules": _one_or_list(_ref("rule"))}, "rules") | {"$defs": definitions}
