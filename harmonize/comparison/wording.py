"""Say a context in a linguist's words."""

from collections.abc import Iterable
from dataclasses import replace

from harmonize.comparison.attributes import ANY_RELATION
from harmonize.comparison.corpus import ABSENT
from harmonize.comparison.sites import Condition, Context
from harmonize.treebank.ud_standard import BLANK

_NAMED_EXCEPTIONS = 8  # words; a longer list of exceptions would bury the sentence
_SHAPES = {"capitalised": "capitalised", "digits": "in digits", "plain": "in lower case"}
# For each role that belongs to the word: how to bring it in, and how to say that there is none.
_COMPANIONS = {
    "marker": ("marked by {}", "without a marker"),
    "subject": ("whose subject is {}", "without a subject"),
    "head_subject": ("whose head's subject is {}", "whose head has no subject"),
    "previous": ("preceded by {}", "at the start of a sentence"),
    "next": ("followed by {}", "at the end of a sentence"),
    "head": ("whose head is {}", "at the root"),
}


def either(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} or {last}" if others else last


def quoted(word: str) -> str:
    return f'"{word}"'


def noun_phrase(context: Context, role: str, noun: str = "words") -> str:
    """What a context says about one role, as in 'NOUN in lower case after its VERB head'."""
    # The role's conditions by attribute. Each part of the phrase takes out those that it has said.
    own = {each.property.partition(".")[2]: each for each in context if each.property.startswith(f"{role}.")}
    nouns = []
    if (tags := own.get("upos")) and not tags.negated:
        nouns.append(either(own.pop("upos").values))
    if (forms := own.get("form")) and not forms.negated:
        nouns.append(_words(own.pop("form")))
    noun = " ".join(nouns) or noun
    side, exceptions = own.pop("side.head", None), own.pop("form", None)

    parts = [noun, *_modifiers(own)]
    if role == "word":
        context, place = _place(context, side)
        parts += [place, *(_companion(context, other) for other in _COMPANIONS)]
    text = " ".join(filter(None, parts))
    if noun == "words":
        text = text.replace(" its ", " their ")
    return f"{text} (except {_words(exceptions)})" if exceptions else text


def _modifiers(by_attribute: dict[str, Condition]) -> list[str]:
    """Those that start with "with" share it, and come last."""
    phrases = [_modifier(attribute, condition) for attribute, condition in by_attribute.items()]
    with_what = [text.removeprefix("with ") for text in phrases if text.startswith("with ")]
    others = [text for text in phrases if not text.startswith("with ")]
    return [*others, f"with {' and '.join(with_what)}"] if with_what else others


def _words(condition: Condition) -> str:
    if condition.negated and len(condition.values) > _NAMED_EXCEPTIONS:
        return f"the {len(condition.values)} words that the pattern lists"
    words = [quoted(word) for word in condition.values]
    if condition.unnamed:
        words.append(f"{condition.unnamed} more")
    return either(words)


def _place(context: Context, side: Condition | None) -> tuple[Context, str]:
    """The rest of the context; and where the word stands, with its head's tag if the context has one."""
    if not side:
        return context, ""
    head = "its head"
    for condition in context:
        if condition.property == "head.upos" and not condition.negated and ABSENT not in condition.values:
            head = f"its {either(condition.values)} head"
            context = tuple(each for each in context if each is not condition)
            break
    sides = [name for name in ("before", "after") if (name in side.values) != side.negated]
    place = f"{either(sides)} {head}" if sides else "at the root"
    return context, place


def _companion(context: Context, role: str) -> str:
    conditions = [each for each in context if each.property.startswith(f"{role}.")]
    if not conditions:
        return ""
    without_one = _COMPANIONS[role][1]
    may_lack = all((ABSENT in each.values) != each.negated for each in conditions)
    present = [
        replace(each, values=values)
        for each in conditions
        if (values := tuple(value for value in each.values if value != ABSENT))
    ]
    if may_lack and not present:
        return without_one
    if may_lack and all(each.negated for each in present):
        exceptions = (_companion_phrase((replace(each, negated=False),), role) for each in present)
        return f"(except those {' or '.join(exceptions)})"
    phrase = _companion_phrase(tuple(present), role)
    return f"{phrase} (or {without_one})" if may_lack else phrase


def _companion_phrase(context: Context, role: str) -> str:
    return _COMPANIONS[role][0].format(noun_phrase(context, role, "a word"))


def _modifier(attribute: str, condition: Condition) -> str:
    values, negated = condition.values, condition.negated
    kind, _, detail = attribute.partition(".")
    if kind == "has":
        relation = "" if detail == ANY_RELATION else f"{detail} "
        article = "an" if relation.startswith(tuple("aeiou")) else "a"
        return f"with {article if (values == ('yes',)) != negated else 'no'} {relation}dependent"
    if kind in ("side", "distance"):
        other = "its head" if detail == "head" else f"the {detail} word"
        first, second = ("before", "after") if kind == "side" else ("next to", "apart from")
        return f"{first if (values[0] in ('before', 'adjacent')) != negated else second} {other}"
    if kind == "token_part":
        return "outside multiword tokens"
    if kind == "feats":
        return _feature(detail, values, negated)
    words = _words(condition)
    phrases = {
        "upos": ("tagged", "not tagged", either(values)),
        "lemma": ("with the lemma", "with a lemma other than", words),
        "xpos": ("with XPOS", "with an XPOS other than", either(values)),
        "ending": ("ending in", "not ending in", either(f"-{value}" for value in values)),
        "shape": ("", "not", either(_SHAPES.get(value, value) for value in values)),
    }
    positive, negative, shown = phrases.get(kind, ("labelled", "not labelled", either(values)))
    return f"{negative if negated else positive} {shown}".strip()


def _feature(name: str, values: tuple[str, ...], negated: bool) -> str:
    filled = [value for value in values if value != BLANK]
    if not filled:
        return f"{'with' if negated else 'without'} {name}"
    if negated:
        return (
            f"with a {name} other than {either(filled)}"
            if BLANK in values
            else f"without {name}={either(filled)}"
        )
    return f"with {name}={either(filled)}" + (f" or no {name}" if BLANK in values else "")
