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
NEEDED_TAGS = {"aux": ("AUX",), "det": ("DET", "PRON"), "punct": ("PUNCT",)}  # by relation
FEATURES = tuple(
    """Abbr Animacy Aspect Case Clusivity Definite Degree Deixis DeixisRef Evident ExtPos Foreign Gender Mood
    NounClass Number NumType Person Polarity Polite Poss PronType Reflex Tense Typo VerbForm Voice""".split()  # noqa: SIM905
)


def base_relation(deprel: str) -> str:
    return deprel.partition(":")[0]


def items_of(cell: str) -> list[str]:
    """The ``key=value`` items of a FEATS or MISC cell."""
    return [] if cell == BLANK else cell.split("|")


def key_of(item: str) -> str:
    return item.partition("=")[0]


def sorted_place(items: list[str], item: str) -> int:
    """Where an item goes in the order of FEATS, which ignores case."""
    return next((place for place, other in enumerate(items) if other.lower() > item.lower()), len(items))


def get_key(cell: str, key: str) -> str:
    """The value of one key in a FEATS or MISC cell, or ``_``."""
    for item in cell.split("|"):
        name, _, value = item.partition("=")
        if name == key:
            return value
    return BLANK


def set_key(cell: str, key: str, value: str, *, alphabetical: bool) -> str:
    """Set one key, or remove it if the value is ``_``. The other keys keep their order."""
    items, item = items_of(cell), f"{key}={value}"
    keys = [key_of(each) for each in items]
    new_place = sorted_place(items, item) if alphabetical else len(items)
    place = keys.index(key) if key in keys else new_place
    items = [each for each in items if key_of(each) != key]
    if value != BLANK:
        items.insert(place, item)
    return "|".join(items) or BLANK


def get_comment(comments: str, key: str) -> str:
    """The value of the first ``# key = value`` line, or ``_``."""
    for line in comments.split("\n"):
        name, _, value = line.partition("=")
        if name.strip("\ufeff# \t\r") == key:
            return value.strip()
    return BLANK
