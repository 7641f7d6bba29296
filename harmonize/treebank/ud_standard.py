"""The names that CoNLL-U and the UD v2 guidelines define, and the syntax inside a cell."""

FIELDS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
TEXT_FIELDS = tuple(name for name in FIELDS if name not in ("id", "head"))
FREE_TEXT = ("form", "lemma", "misc")  # the only columns that may contain spaces
BLANK = "_"
# A multiword token's line, as columns of the words under it, and the cell that each comes from.
TOKEN_CELLS = {"token": "form", "token_feats": "feats", "token_misc": "misc"}
TOKEN_FIELDS = (*TOKEN_CELLS, "token_part")

UPOS = tuple("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X".split())  # noqa: SIM905
FUNCTION_RELATIONS = ("aux", "case", "cc", "clf", "cop", "det", "mark")
CONTENT_RELATIONS = tuple(
    """acl advcl advmod amod appos ccomp compound conj csubj dep discourse dislocated expl fixed flat
    goeswith iobj list nmod nsubj nummod obj obl orphan parataxis reparandum root vocative xcomp""".split()  # noqa: SIM905
)
RELATIONS = tuple(sorted((*FUNCTION_RELATIONS, *CONTENT_RELATIONS, "punct")))


def base_relation(deprel: str) -> str:
    return deprel.partition(":")[0]


def get_key(cell: str, key: str) -> str:
    """The value of one key in a FEATS or MISC cell, or ``_``."""
    for item in cell.split("|"):
        name, _, value = item.partition("=")
        if name == key:
            return value
    return BLANK


def set_key(cell: str, key: str, value: str, *, alphabetical: bool) -> str:
    """Set one key, or remove it if the value is ``_``. The other keys keep their order."""
    items = [] if cell == BLANK else cell.split("|")
    names = [item.partition("=")[0] for item in items]
    if key in names:
        place = names.index(key)
    else:
        later = (i for i, name in enumerate(names) if alphabetical and name.lower() > key.lower())
        place = next(later, len(items))
    items = [item for item, name in zip(items, names, strict=True) if name != key]
    if value != BLANK:
        items.insert(place, f"{key}={value}")
    return "|".join(items) or BLANK


def get_comment(comments: str, key: str) -> str:
    """The value of the first ``# key = value`` line, or ``_``."""
    for line in comments.split("\n"):
        name, _, value = line.partition("=")
        if name.strip("\ufeff# \t\r") == key:
            return value.strip()
    return BLANK
