"""Name a finding: its context and its variants in words, and its id."""

import hashlib
from dataclasses import replace
from itertools import chain, count

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.sites import Condition
from harmonize.comparison.wording import noun_phrase
from harmonize.detection.drafts import FindingDraft, Side
from harmonize.detection.language import Language

WORDS_IN_A_TITLE = 8  # more would bury the rest of it
WORDS_IN_A_VARIANT = 3  # so few are no convention, and are named
HASH_DIGITS = 4  # in an id; they tell apart the few conventions of one kind and tag


def title(draft: FindingDraft) -> str:
    """The sites that the finding is about, as in "NOUN whose head is VERB"."""
    if draft.convention:
        return draft.convention.context
    context = tuple(map(_shortened, draft.context))
    text = draft.choice.describe_context(context, draft.sides[0].outcomes[0])

    is_vague = text == "words" or (text.startswith("words") and draft.is_mixed)
    outcomes = tuple(outcome for side in draft.sides for outcome in side.outcomes)
    are_field_values = all(isinstance(outcome, str) for outcome in outcomes)
    if are_field_values and (is_vague or _is_a_small_part(draft)):
        with_an_outcome = Condition(draft.choice.shown_by[0], outcomes)
        return noun_phrase((with_an_outcome, *context), "word")
    return text


def _is_a_small_part(draft: FindingDraft) -> bool:
    """Whether most words in the context have some other outcome, so that a title must name the variants'."""
    if draft.choice.anchors != ("word",):
        return False
    sites, in_finding = draft.sites, draft.counts.sum(axis=0)
    for group in draft.pair:
        in_context = sites.within(draft.context, sites.in_group(group))
        if in_finding[group] < len(in_context) / 2:
            return True
    return False


def _shortened(condition: Condition) -> Condition:
    """A long list of words, cut for a title. The pattern has them all."""
    unnamed = len(condition.values) - WORDS_IN_A_TITLE
    if not condition.on(*LEXICAL) or unnamed <= 1:  # "or 1 more" is no shorter than the word
        return condition
    return replace(condition, values=condition.values[:WORDS_IN_A_TITLE], unnamed=unnamed)


def what_it_does(draft: FindingDraft, side: Side) -> str:
    """One variant in words, with what its treebanks do to the same words in other columns."""
    number = draft.sides.index(side)
    treebank = side.groups[0] if number > 1 else draft.pair[number]
    does = [side.does]
    for companion in draft.companions:
        if (its_side := companion.side_of(treebank)) is not None:
            does.append(companion.sides[its_side].does.removeprefix("gives it "))
    text = " and ".join(does)

    if draft.is_mixed:
        text = f"{_how_often(draft, number)} {text}"
        return text.replace(" gives it no ", " leaves out ").replace(" and no ", " and ")
    lists_few_words = draft.listed and all(len(each.outcomes) <= WORDS_IN_A_VARIANT for each in draft.sides)
    return draft.choice.describe(side.outcomes) if lists_few_words else text


def _how_often(draft: FindingDraft, side_number: int) -> str:
    """In a mixed finding, where the first treebank has both ways."""
    if side_number == 0:
        return "sometimes"
    in_target = draft.counts[:, draft.pair[1]]
    return "always" if in_target[side_number] == in_target.sum() else "nearly always"


def identifier(language: Language, draft: FindingDraft, commonest_word: str, taken: set[str]) -> str:
    """Made of what is disputed and on which part of speech, so that it outlasts edits and other treebanks.

    Where that is not enough, the smaller finding also names its commonest word.
    """
    outcomes = [side.outcomes[0] for side in draft.sides[:2] if side.outcomes]
    names = {name for outcome in outcomes for name in draft.choice.names(outcome).values()}
    parts = [language.name, draft.choice.kind, *sorted(names)]
    if draft.choice.kind != "tag":
        (commonest_tag,) = language["upos"].take(draft.words).counts(most=1)
        parts.append(commonest_tag)
    if draft.convention:
        context, *ways = draft.convention
        either_way_round = repr((context, *sorted(ways)))
        parts.append(hashlib.sha1(either_way_round.encode()).hexdigest()[:HASH_DIGITS])
    plain = "-".join(parts).replace(" ", "_")
    with_word = f"{plain}-{commonest_word}".replace(" ", "_")
    candidates = chain((plain, with_word), (f"{with_word}-{number}" for number in count(2)))
    return next(candidate for candidate in candidates if candidate not in taken)
