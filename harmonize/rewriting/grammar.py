"""Every key of a rule file and the shape of its value: the one definition behind loader and JSON Schema."""

from collections.abc import Sequence

from harmonize.errors import did_you_mean
from harmonize.rewriting.model import LINKS, NEAREST
from harmonize.rewriting.shapes import (
    Choice,
    Many,
    MappingOr,
    Named,
    Record,
    Scalar,
    Shape,
    Text,
)
from harmonize.treebank.ud_standard import FIELDS, RELATIONS, TOKEN_FIELDS, UPOS
from harmonize.yamltree import Node

FORMAT_VERSION = 1
PLAIN_FIELDS = (*FIELDS, "udeprel", "edeprel", *TOKEN_FIELDS)
KEYED_FIELDS = ("feats", "misc", "token_misc", "comment")
READ_ONLY = ("id", "token_part", "comment")
CASES = {"lower": str.lower, "upper": str.upper, "capitalize": str.capitalize}
_OFFERED = {"upos": UPOS, "deprel": RELATIONS, "udeprel": RELATIONS}


def is_field(name: str) -> bool:
    column, _, key = name.partition(".")
    return name in PLAIN_FIELDS or (column in KEYED_FIELDS and bool(key))


def field_hint(name: str, keys: Sequence[str] = PLAIN_FIELDS) -> str:
    key = name.partition(".")[2] or "KEY"
    if name[:1].isupper() and name.lower() not in PLAIN_FIELDS:
        return f"For a feature, write 'feats.{name}'."
    return did_you_mean(name, [*keys, *(f"{column}.{key}" for column in KEYED_FIELDS)])


def refuse_read_only(node: Node, name: str) -> None:
    if name.partition(".")[0] in READ_ONLY:
        raise node.key_error(f"'{name}' cannot be set: it follows from the words, and comments are kept")


def _advise_on_file(node: Node, key: str) -> None:
    if isinstance(node.value, list):
        raise node.error("a rule file starts with 'rules:', with the list of rules below it")


def _advise_on_word(node: Node, name: str) -> None:
    if isinstance(node.value, str) and node.value:
        raise node.error(f"give each word a name and its conditions, as in 'w: {{{name}: {node.value}}}'")


def _advise_on_keys(node: Node, field: str) -> None:
    if field in KEYED_FIELDS and (stray := [key for key in node.mapping() if key[:1].isupper()]):
        raise node.error(f"for one key of {field}, write '{field}.{stray[0]}: VALUE'")


def _advise_on_head(node: Node, key: str) -> None:
    if any(map(is_field, node.mapping())):
        raise node.error("name the head and give it its own conditions: 'w: {head: h}' and 'h: {upos: X}'")


def _advise_on_set(node: Node, name: str) -> None:
    for field, value in node.mapping().items():
        refuse_read_only(value, field)


TEXT = Text()
TEXTS = Many(TEXT)
FLAG = Scalar(Node.flag, "boolean")

# Patterns
CONDITION: Shape = Named("condition", lambda: _CONDITION)
_OPERATORS = Record({"not": CONDITION, "regex": TEXT, "file": TEXT, "same": TEXT}, advice=_advise_on_keys)
_CONDITION: Shape = MappingOr(_OPERATORS, TEXTS)
LINK: Shape = Named("link", lambda: _LINK)
_LINK: Shape = MappingOr(Record({"not": LINK}), TEXTS)
HEAD: Shape = Named("head", lambda: _HEAD)
_HEAD: Shape = MappingOr(Record({"not": HEAD, "same": TEXT}, advice=_advise_on_head), TEXTS)
EDGE: Shape = Named("edge", lambda: _EDGE)
_EDGE: Shape = MappingOr(Record({"not": EDGE, "from": TEXTS, "deprel": CONDITION}), TEXTS)
WORD: Shape = Named("word", lambda: _WORD)
_WORD: Shape = Record(
    {
        **dict.fromkeys(PLAIN_FIELDS, CONDITION),
        **{name: MappingOr(_OPERATORS, Many(Text(labels))) for name, labels in _OFFERED.items()},
        **dict.fromkeys(LINKS, LINK),
        **dict.fromkeys(NEAREST, TEXT),
        "head": HEAD,
        "edge": EDGE,
        "any": Many(WORD),
    },
    prefixed=dict.fromkeys(KEYED_FIELDS, CONDITION),
    advice=_advise_on_word,
    hint=field_hint,
)
WORDS = Record(others=WORD)
INLINE_PATTERN = Record({"match": WORDS, "without": Many(WORDS), "labels": TEXTS})

# Edits
_STEPS = {"case": Choice(tuple(CASES)), "replace": Record(others=TEXT), "keep": TEXTS, "drop": TEXTS}
_COMPUTED = Record({"copy": TEXT, "text": TEXT, **_STEPS}, advice=_advise_on_keys)
COMPUTED = Named("computed", lambda: _COMPUTED)
VALUE = MappingOr(COMPUTED, TEXT)
NEW_FIELDS = Record(
    {
        **{
            name: MappingOr(COMPUTED, Text(_OFFERED.get(name, ())))
            for name in PLAIN_FIELDS
            if name not in READ_ONLY
        },
        "head": MappingOr(Record({"copy": TEXT}, required=("copy",)), TEXT),
    },
    prefixed={name: VALUE for name in KEYED_FIELDS if name not in READ_ONLY},
    advice=_advise_on_set,
    hint=field_hint,
)
MAP = Record({"from": Many(VALUE), "to": TEXTS, "rows": Many(TEXTS), "file": TEXT}, required=("from", "to"))
MOVE = Record({"from": TEXT, "to": TEXT, "where": WORD}, required=("from", "to"))
REHEAD = Record(
    {
        "word": TEXT,
        "deprel": CONDITION,
        "udeprel": CONDITION,
        "head": Choice(("first", "last")),
        "shape": Choice(("bouquet", "chain")),
        "dependents": Choice(("stay", "move")),
    },
    required=("word", "head", "dependents"),
)
NEW_EDGE = Record(
    {"from": TEXT, "to": TEXT, "deprel": VALUE, "was": TEXTS}, required=("from", "to", "deprel")
)
SPLIT = Record({"word": TEXT, "into": TEXTS, "regex": TEXT, "token": FLAG}, required=("word", "into"))
MERGE = Record({"words": TEXTS, "into": TEXT}, required=("words", "into"))

# Rules and files. `rule_writer` puts keys in the order that they have here.
EXAMPLES = Many(Record({"before": TEXT, "after": TEXT, "unchanged": TEXT}))
TARGET_EXAMPLES = Many(Record({"treebank": TEXT, "word": TEXT, "tree": TEXT}, required=("word", "tree")))
PLACES = Record({"sentences": TEXTS, "words": TEXTS, "forms": TEXTS})
RULE = Record(
    {
        "name": TEXT,
        "id": TEXT,
        "finding": TEXT,
        "enabled": FLAG,
        "accepted": MappingOr(PLACES, FLAG),
        "description": TEXT,
        "evidence": MappingOr(Record({"summary": TEXT}, others=Scalar(Node.number, "number")), TEXT),
        "warning": TEXT,
        "needs": TEXTS,
        "keep_valid": FLAG,
        "allow": TEXTS,
        "except": PLACES,
        "match": WORDS,
        "without": Many(WORDS),
        "split": SPLIT,
        "add_token": TEXTS,
        "swap": TEXTS,
        "move": Many(MOVE),
        "rehead": REHEAD,
        "map": Many(MAP),
        "set": Record(others=NEW_FIELDS),
        "edges": Many(NEW_EDGE),
        "merge": MERGE,
        "change_text": FLAG,
        "fix_punctuation": Choice(("nearby", "matched")),
        "examples": EXAMPLES,
        "target_examples": TARGET_EXAMPLES,
    },
    required=("name", "match"),
)
SEEN = Record({"treebank": TEXT, "files": TEXTS, "sentences": TEXT}, required=("treebank", "sentences"))
FILE = Record(
    {
        "version": Choice((FORMAT_VERSION,)),
        "description": TEXT,
        "language": TEXT,
        "keep_valid": FLAG,
        "labels": TEXTS,
        "rules": Many(Named("rule", lambda: RULE)),
        "examples": EXAMPLES,
        "offered": Record(others=TEXT),
        "learned_from": Many(SEEN),
    },
    required=("rules",),
    advice=_advise_on_file,
)
