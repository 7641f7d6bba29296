"""The reporting policy: which disagreements of a language become findings."""

from collections.abc import Collection
from itertools import permutations

from harmonize.comparison.choices import KIND_NAMES, KINDS
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.disputes import Comparison
from harmonize.comparison.sampling import even_sample
from harmonize.detection.by_context import ContextFinder
from harmonize.detection.by_list import find_lists
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.merging import merge
from harmonize.detection.settings import ReportSettings


def find_drafts(
    corpus: Corpus, settings: ReportSettings, kinds: Collection[str] = KIND_NAMES
) -> list[FindingDraft]:
    """The findings of some kinds, or of all, the largest first."""
    is_large = any(len(table) > settings.sample_words for table in corpus.tables)
    sample = (
        Corpus([even_sample(table, settings.sample_words) for table in corpus.tables]) if is_large else corpus
    )
    choices = [
        choice
        for stage in KINDS
        for kind in stage
        if kind.kind in kinds and kind.reported
        for choice in kind.all_in(sample)
    ]
    drafts = []
    for choice in choices:
        comparison = Comparison(choice, sample, settings)
        all_sites = choice.sites(corpus) if is_large else comparison.sites
        verdicts = {
            pair: comparison.like_cases.verdicts(*pair) for pair in permutations(range(corpus.groups), 2)
        }
        if getattr(choice, "reported_as_list", False):
            drafts += find_lists(comparison, all_sites, verdicts, settings)
        else:
            drafts += ContextFinder(comparison, all_sites, settings).find(verdicts)
    return sorted(merge(drafts, settings), key=lambda draft: -len(draft.words))
