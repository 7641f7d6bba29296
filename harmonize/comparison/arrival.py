"""Follow a dispute's words into the target, in any context. Do they have the new outcome there?

An outcome can vanish from a context because its words are annotated elsewhere, or are absent. Another
outcome then gains share without gaining those words.
"""

import numpy as np

from harmonize.comparison.attributes import LEXICAL
from harmonize.comparison.disputes import Dispute
from harmonize.treebank.arrays import Ints


def words_arrive(dispute: Dispute, role: str) -> bool:
    """``role`` says which word of a site to follow. Each array has an item for each word that is followed."""
    sites, settings = dispute.sites, dispute.settings
    corpus, source, target = sites.corpus, dispute.source, dispute.target
    attribute = max(LEXICAL, key=lambda name: corpus.overlap(name, source, target))
    in_source, in_target = corpus.counts(attribute)[[source, target]]

    def by_word(cases: Ints) -> Ints:
        return sites.count(f"{role}.{attribute}", cases)

    # An occurrence is no evidence for itself. So a word must occur twice, and one is taken off its counts.
    changed = by_word(dispute.members)
    followed = ((changed > 0) & (in_source > 1) & (in_target > 0)).nonzero()[0]
    changed, in_source, in_target = changed[followed], in_source[followed], in_target[followed]
    scale = in_target / (in_source - 1)  # from a count in the source to what it predicts in the target
    expected = scale * (changed - 1)
    if expected.sum() < settings.min_sites - 1:
        return False

    source_old = by_word(sites.with_outcome(dispute.is_old, source))[followed]
    source_new = by_word(sites.with_outcome(dispute.is_new, source))[followed]
    target_old = by_word(sites.with_outcome(dispute.is_old, target))[followed]
    target_new = by_word(sites.with_outcome(dispute.is_new, target))[followed]
    weight = np.sqrt(changed) / (in_target + 1)  # frequent words count more, but not in proportion
    enough = weight @ expected / 2

    new_anyway = scale * source_new
    arrived = np.minimum(target_new - new_anyway, settings.most_credited * expected + 1)
    if weight @ arrived >= enough:
        return True

    # Where the source often has the new outcome too, genre swamps the few that arrive; then they must depart.
    departed = scale * (source_old - 1) - target_old
    most_possible = scale * (source_new + changed)  # of new outcomes, if the target made every change
    shown = np.minimum(target_new, most_possible)
    predicted = expected + new_anyway
    could_have_arrived = weight @ shown >= settings.min_shown * (weight @ predicted)
    return bool(weight @ departed >= enough and could_have_arrived)
