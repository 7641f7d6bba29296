"""The reporting policy: which disagreements of a language become findings."""

from collections.abc import Collection
from itertools import permutations
from typing import Any

from harmonize.comparison.choice import Choice, LexicalChoice
from harmonize.comparison.choices import KINDS, kind_names
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.sampling import even_sample
from harmonize.detection.by_context import ContextFinder
from harmonize.detection.by_list import find_lists
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.joining import joined
from harmonize.detection.merging import merge
from harmonize.detection.settings import ReportSettings


def find_drafts(
    corpus: Corpus, settings: ReportSettings, kinds: Collection[str] | None = None
) -> list[FindingDraft]:
    """The findings of some kinds, or of all, the largest first."""
    is_large = any(len(table) > settings.sample_words for table in corpus.tables)
    sample = corpus
    if is_large:
        sample = Corpus([even_sample(table, settings.sample_words) for table in corpus.tables])
    wanted = kind_names() if kinds is None else kinds
    classes = [each for stage in KINDS for each in stage if each.reported and each.kind in wanted]
    choices = [choice for each in classes for choice in each.all_in(sample)]
    drafts = []
    for choice in choices:
        drafts += _drafts_of(choice, corpus, sample, settings)
        if is_large:
            corpus.forget()
    return sorted(merge(drafts, settings), key=lambda draft: -len(draft.words))


def _drafts_of(
    choice: Choice[Any], corpus: Corpus, sample: Corpus, settings: ReportSettings
) -> list[FindingDraft]:
    """They are looked for in the sample, and counted in the whole corpus."""
    whole = None if sample is corpus else choice.sites(corpus)  # first, while most memory is free
    comparison = Comparison(choice, sample, settings)
    all_sites = comparison.sites if whole is None else whole
    verdicts = {pair: comparison.like_cases.verdicts(*pair) for pair in permutations(range(corpus.groups), 2)}
    if isinstance(choice, LexicalChoice) and choice.reported_as_list:
        drafts = find_lists(comparison, all_sites, verdicts, settings)
    else:
        drafts = joined(ContextFinder(comparison, all_sites, settings).find(verdicts), settings)
    return drafts if sample is corpus else [draft.compacted() for draft in drafts]
