"""Say what each treebank does in a disagreement: in a line, in examples, and as a pattern to search for."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.patterns import PatternDraft
from harmonize.comparison.sites import Condition
from harmonize.comparison.wording import noun_phrase
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.examples import minimal_set
from harmonize.detection.language import Language
from harmonize.treebank.examples import Example
from harmonize.treebank.ud_standard import BLANK, base_relation
from harmonize.yamltree import dump_yaml

TYPICAL_WORDS = 5
WORDS_IN_A_TITLE = 8
WORDS_IN_A_VARIANT = 3


@dataclass(frozen=True)
class Evidence:
    """What one treebank does at the finding's sites."""

    treebank: str
    does: str
    count: int
    total: int  # its sites that follow any of the variants
    pattern: str  # matches those counted
    sentence: Example


@dataclass(frozen=True)
class Variant:
    does: str
    treebanks: list[str]
    counts: dict[str, list[int]]  # for each of them: its sites that follow this variant, and any


@dataclass(frozen=True)
class WordEntry:
    """One word of a finding that goes word by word."""

    form: str
    values: list[str]  # what each variant has
    counts: list[int]


@dataclass(frozen=True)
class Finding:
    id: str
    language: str
    a: str
    b: str
    kind: str
    relations: list[str]  # these three name what is in dispute
    tags: list[str]
    features: list[str]
    about: list[str]  # the base relations in dispute, and the one that most of the words have
    words: int
    summary: str
    context: str
    variants: list[Variant]  # those of a and b first
    typical_words: list[str]
    word_list: list[WordEntry]
    examples: list[Evidence]  # one for each variant
    pattern: str  # matches the words in dispute
    contrast: str  # matches every variant, for `search --by`
    by: list[str]
    like_a: list[str]  # other treebanks that do the same as a
    like_b: list[str]
    odd_one_out: str | None


def describe_all(language: Language, drafts: Sequence[FindingDraft]) -> list[Finding]:
    findings: list[Finding] = []
    taken: set[str] = set()
    for draft in drafts:
        findings.append(_describe(language, draft, taken))
        taken.add(findings[-1].id)
    return findings


def _describe(language: Language, draft: FindingDraft, taken_ids: set[str]) -> Finding:
    shown = _sides_shown(draft)
    sides = [side for side, _ in shown]
    variants = [_variant(language, draft, side) for side in sides]
    examples = []
    for (side, group), variant, sentence in zip(shown, variants, minimal_set(draft, shown), strict=True):
        name = language.names[group]
        count, total = variant.counts[name]
        examples.append(Evidence(name, variant.does, count, total, _pattern(draft, [side]), sentence))
    a, b = examples[:2]
    context, word_list = _context(draft), _word_list(draft, sides)
    summary = f"{context}: " + "; ".join(
        f"{e.treebank} {e.does} ({e.count:,} of {e.total:,})" for e in (a, b)
    )
    if word_list:
        summary += ", as in " + ", ".join(f"{e.form}: {' / '.join(e.values)}" for e in word_list[:2])
    names = _names(draft, sides)
    alone = [variant.treebanks[0] for variant in variants if len(variant.treebanks) == 1]
    forms = language["form"].take(draft.words).counts()
    return Finding(
        id=_identifier(language, draft, names, list(forms), taken_ids),
        language=language.name,
        a=a.treebank,
        b=b.treebank,
        kind=draft.choice.kind,
        **names,
        about=_about(language, draft, names["relations"]),
        words=len(draft.words),
        summary=summary,
        context=context,
        variants=variants,
        typical_words=[form for form in forms if form != BLANK][:TYPICAL_WORDS],
        word_list=word_list,
        examples=examples,
        pattern=_pattern(draft, [side for side in sides if side.in_dispute]),
        contrast=_pattern(draft, sides),
        by=[key for each in (draft, *draft.companions) for key in each.choice.shown_by],
        like_a=[name for name in variants[0].treebanks if name != a.treebank],
        like_b=[name for name in variants[1].treebanks if name != b.treebank],
        odd_one_out=alone[0] if len(alone) == 1 and len(variants) == 2 else None,
    )


def _sides_shown(draft: FindingDraft) -> list[tuple[Side, int]]:
    """Each side with the treebank that shows it best. The first two are in the order of the arguments."""
    counts = draft.counts
    others = [
        (side, max(side.groups, key=lambda group: counts[number, group]))
        for number, side in enumerate(draft.sides)
        if number > 1 and side.groups
    ]
    return [*sorted(zip(draft.sides, draft.pair, strict=False), key=lambda item: item[1]), *others]


def _variant(language: Language, draft: FindingDraft, side: Side) -> Variant:
    number, counts = draft.sides.index(side), draft.counts
    does = [side.does]
    for companion in draft.companions:
        if (theirs := companion.side_of(side.groups[0] if number > 1 else draft.pair[number])) is not None:
            does.append(companion.sides[theirs].does)
    text = " and ".join([does[0], *(each.removeprefix("gives it ") for each in does[1:])])
    if draft.is_mixed:
        shown = counts[:, draft.pair[1]]
        always = "always" if shown[number] == shown.sum() else "nearly always"
        text = f"{always if number else 'sometimes'} {text}"
        text = text.replace(" gives it no ", " leaves out ").replace(" and no ", " and ")
    elif draft.listed and all(len(each.outcomes) <= WORDS_IN_A_VARIANT for each in draft.sides):
        text = draft.choice.describe(side.outcomes)  # a few words are no convention, so name them
    sizes = {
        language.names[group]: [int(counts[number, group]), int(counts[:, group].sum())]
        for group in side.groups
    }
    return Variant(text, list(sizes), sizes)


def _context(draft: FindingDraft) -> str:
    if draft.convention:
        return draft.convention.context
    context = tuple(_shortened(condition) for condition in draft.context)
    text = draft.choice.describe_context(context, draft.sides[0].outcomes[0])
    if (text.startswith("words") and draft.is_mixed) or text == "words" or _is_a_small_part(draft):
        outcomes = tuple(outcome for side in draft.sides for outcome in side.outcomes)
        if all(isinstance(outcome, str) for outcome in outcomes):
            return noun_phrase((Condition(draft.choice.shown_by[0], outcomes), *context), "word")
    return text


def _is_a_small_part(draft: FindingDraft) -> bool:
    """Whether most words in the context have some other outcome, so that a title must name the variants'."""
    sites, group = draft.sites, draft.pair[0]
    if draft.choice.kind == "feature" or draft.choice.anchors != ("word",):
        return False
    in_context = sites.meet(draft.context, sites.in_group(group)).sum()
    return bool(2 * draft.counts[:, group].sum() < in_context)


def _shortened(condition: Condition) -> Condition:
    """A long list of words, cut for a title. The pattern has them all."""
    if not condition.on(*LEXICAL) or len(condition.values) <= WORDS_IN_A_TITLE + 1:
        return condition
    return Condition(
        condition.property,
        condition.values[:WORDS_IN_A_TITLE],
        condition.negated,
        len(condition.values) - WORDS_IN_A_TITLE,
    )


def _names(draft: FindingDraft, sides: Sequence[Side]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {"relations": [], "tags": [], "features": []}
    for each, its_sides in (
        (draft, sides),
        *((other, other.sides) for other in draft.companions),
    ):
        for outcome in (outcome for side in its_sides for outcome in side.outcomes):
            for field, name in each.choice.names(outcome).items():
                names[field].append(name)
    for field, attribute in (
        (("tags", "upos"), ("relations", "udeprel")) if draft.choice.kind in ("label", "tag") else ()
    ):
        names[field] += _usual_if_different(draft, sides, attribute)
    if draft.choice.lexical:  # such a dispute is always within a part of speech
        names["tags"] += [
            tag for each in draft.context if each.property == "word.upos" for tag in each.values
        ]
    return {field: list(dict.fromkeys(each)) for field, each in names.items()}


def _usual_if_different(draft: FindingDraft, sides: Sequence[Side], attribute: str) -> list[str]:
    """A word with another label often has another tag as well, and the other way round."""
    usual = []
    for side in sides[:2]:
        counts = draft.sites.column(f"word.{attribute}", draft.own_cases(side)).counts()
        usual += [value for value, count in counts.items() if count > sum(counts.values()) / 2]
    return usual if len(set(usual)) == 2 and BLANK not in usual else []


def _about(language: Language, draft: FindingDraft, relations: Sequence[str]) -> list[str]:
    counts = language["udeprel"].take(draft.words).counts()
    usual = [label for label, count in counts.items() if 2 * count >= len(draft.words) and label != BLANK]
    named = [
        label
        for each in draft.context
        if each.on("udeprel", "deprel") and not each.negated
        for label in each.values
    ]
    return list(dict.fromkeys(map(base_relation, (*relations, *named, *usual))))


def _identifier(
    language: Language, draft: FindingDraft, names: dict[str, list[str]], forms: list[str], taken: set[str]
) -> str:
    """Made of what is disputed and on which part of speech, so that it outlasts edits and other treebanks.

    Where that is not enough, the smaller finding also names its commonest word.
    """
    own_names = sorted(
        {
            name
            for side in draft.sides[:2]
            for outcome in side.outcomes[:1]
            for name in draft.choice.names(outcome).values()
        }
    )
    tag = next(iter(language["upos"].take(draft.words).counts()))
    parts = [draft.choice.kind, *own_names, *([] if draft.choice.kind == "tag" else [tag])]
    if draft.convention:
        parts.append(
            hashlib.sha1(
                repr((draft.convention.context, *sorted(draft.convention[1:]))).encode()
            ).hexdigest()[:4]
        )
    endings = [[], [forms[0]], *([forms[0], str(number)] for number in range(2, len(taken) + 3))]
    candidates = ("-".join([language.name, *parts, *ending]).replace(" ", "_") for ending in endings)
    return next(candidate for candidate in candidates if candidate not in taken)


def _word_list(draft: FindingDraft, sides: Sequence[Side]) -> list[WordEntry]:
    if not draft.listed:
        return []
    key, numbers = draft.choice.likenesses()[0], [draft.sides.index(side) for side in sides]
    counts: list[dict[Any, int]] = []
    for side in sides:
        cases = draft.own_cases(side)
        words, sizes = np.unique(
            np.array([draft.sites.column(name, cases).codes for name in key]), axis=1, return_counts=True
        )
        values = [draft.sites.column(name, cases[:0]).values for name in key]
        counts.append(
            {
                tuple(v[code] for v, code in zip(values, word, strict=True)): int(size)
                for word, size in zip(words.T.tolist(), sizes, strict=True)
            }
        )
    entries = [
        WordEntry(
            word[0], [_spelt(both[number]) for number in numbers], [each.get(word, 0) for each in counts]
        )
        for word, both in draft.listed.items()
    ]
    return sorted((entry for entry in entries if any(entry.counts)), key=lambda entry: -sum(entry.counts))


def _spelt(outcome: str | tuple[str, ...]) -> str:
    return outcome if isinstance(outcome, str) else " ".join(outcome)


def _pattern(draft: FindingDraft, sides: Sequence[Side]) -> str:
    """For ``harmonize search``: the sites in the finding's context that follow any of the sides."""
    pattern = PatternDraft()
    draft.choice.select(pattern, [outcome for side in sides for outcome in side.outcomes])
    for condition in draft.context:
        if condition.property not in draft.sites.own:
            pattern.require(condition)
    pattern.match_each_site_once()
    data = pattern.data()
    return dump_yaml(data if pattern.without else data["match"], inline=True)
