"""Say what each treebank does in a disagreement: in a line, in examples, and as a pattern to search for."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from harmonize.comparison.patterns import PatternDraft
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.examples import minimal_set
from harmonize.detection.language import Language
from harmonize.detection.titles import identifier, title, what_it_does
from harmonize.treebank.examples import Example
from harmonize.treebank.ud_standard import BLANK, base_relation
from harmonize.yamltree import dump_yaml

TYPICAL_WORDS = 5  # they fit on a line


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
        cases, total = variant.counts[name]
        examples.append(Evidence(name, variant.does, cases, total, _pattern(draft, [side]), sentence))
    a, b = examples[:2]
    context, word_list = title(draft), _word_list(draft, sides)
    names = _names(draft, sides)
    alone = [variant.treebanks[0] for variant in variants if len(variant.treebanks) == 1]
    forms = language["form"].take(draft.words).counts(most=TYPICAL_WORDS + 1)  # one may be blank
    return Finding(
        id=identifier(language, draft, next(iter(forms)), taken_ids),
        language=language.name,
        a=a.treebank,
        b=b.treebank,
        kind=draft.choice.kind,
        **names,
        about=_about(language, draft, names["relations"]),
        words=len(draft.words),
        summary=_summary(context, (a, b), word_list),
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


def _summary(context: str, pair: Sequence[Evidence], word_list: Sequence[WordEntry]) -> str:
    ways = [f"{side.treebank} {side.does} ({side.count:,} of {side.total:,})" for side in pair]
    summary = f"{context}: {'; '.join(ways)}"
    words = [f"{word.form}: {' / '.join(word.values)}" for word in word_list[:2]]
    return f"{summary}, as in {', '.join(words)}" if words else summary


def _sides_shown(draft: FindingDraft) -> list[tuple[Side, int]]:
    """Each side with the treebank that shows it best. The first two are in the order of the arguments."""
    first_two = zip(draft.sides, draft.pair, strict=False)
    shown = sorted(first_two, key=lambda item: item[1])
    for side, counts in zip(draft.sides[2:], draft.counts[2:], strict=True):
        if side.groups:
            shown.append((side, max(side.groups, key=counts.__getitem__)))
    return shown


def _variant(language: Language, draft: FindingDraft, side: Side) -> Variant:
    counts = draft.counts
    own, totals = counts[draft.sides.index(side)], counts.sum(axis=0)
    sizes = {language.names[group]: [int(own[group]), int(totals[group])] for group in side.groups}
    return Variant(what_it_does(draft, side), list(sizes), sizes)


def _names(draft: FindingDraft, sides: Sequence[Side]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {"relations": [], "tags": [], "features": []}
    for each in (draft, *draft.companions):
        its_sides = sides if each is draft else each.sides
        for outcome in (outcome for side in its_sides for outcome in side.outcomes):
            for field, name in each.choice.names(outcome).items():
                names[field].append(name)
    if draft.choice.kind in ("label", "tag"):
        names["tags"] += _usual_if_different(draft, sides, "upos")
        names["relations"] += _usual_if_different(draft, sides, "udeprel")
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
        usual += [value for value, words in counts.items() if words > sum(counts.values()) / 2]
    return usual if len(set(usual)) == 2 and BLANK not in usual else []


def _about(language: Language, draft: FindingDraft, relations: Sequence[str]) -> list[str]:
    named: list[str] = []
    for condition in draft.context:
        if condition.on("udeprel", "deprel") and not condition.negated:
            named += condition.values
    counts = language["udeprel"].take(draft.words).counts()
    usual = [label for label, words in counts.items() if words >= len(draft.words) / 2 and label != BLANK]
    return list(dict.fromkeys(map(base_relation, (*relations, *named, *usual))))


def _word_list(draft: FindingDraft, sides: Sequence[Side]) -> list[WordEntry]:
    """The most frequent first."""
    if not draft.listed:
        return []
    numbers = [draft.sides.index(side) for side in sides]
    counts = [_count_words(draft, side) for side in sides]
    entries = []
    for word, outcomes in draft.listed.items():
        values = [_spelt(outcomes[number]) for number in numbers]
        entries.append(WordEntry(word[0], values, [of_side[word] for of_side in counts]))
    return sorted((entry for entry in entries if any(entry.counts)), key=lambda entry: -sum(entry.counts))


def _count_words(draft: FindingDraft, side: Side) -> Counter[tuple[str, ...]]:
    """How many cases a side has of each word, keyed as `FindingDraft.listed` is."""
    key = draft.choice.likenesses()[0]
    return Counter(draft.sites.texts(key, draft.own_cases(side)))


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
