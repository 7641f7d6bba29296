"""What `detect` says of each treebank as a whole: its faults, and how much of it is in dispute."""

from collections.abc import Iterator, Sequence

import numpy as np

from harmonize.comparison.choices import KINDS
from harmonize.detection.drafts import FindingDraft
from harmonize.detection.language import Language
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import BLANK, FIELDS

FAULTS_NAMED = 3  # per treebank, to keep the note to a line or two; all are counted


def shares_in_dispute(language: Language, drafts: Sequence[FindingDraft]) -> dict[str, dict[str, float]]:
    """For each treebank, the share of its words that some finding disputes: in each column, and in any."""
    compared = {choice.column for stage in KINDS for choice in stage}
    columns = ["any", *(name for name in FIELDS if name in compared)]
    disputed = {column: np.zeros(len(language), bool) for column in columns}
    for draft in drafts:
        for each in (draft, *draft.companions):
            disputed[each.choice.column][each.words] = True
            disputed["any"][each.words] = True
    return {
        name: {column: float(words[start:end].mean()) for column, words in disputed.items()}
        for name, start, end in zip(language.names, language.bounds, language.bounds[1:], strict=False)
    }


def notes_on(name: str, table: Table, columns: Sequence[str]) -> Iterator[str]:
    """What cannot be compared in a treebank, and why. ``columns`` are those that were read."""
    broken = (table.parsed & ~table.trees()).nonzero()[0].tolist()
    if broken:
        faults = "; ".join(str(table.fault(sentence)) for sentence in broken[:FAULTS_NAMED])
        yield f"{name} has {len(broken):,} sentence(s) that are not trees: {faults}."
    if unparsed := int((~table.parsed).sum()):
        yield f"{name} has {unparsed:,} unparsed sentence(s); their heads and labels are not compared."
    if untagged := int(table["upos"].test(BLANK.__eq__).sum()):
        yield f"{name} has {untagged:,} word(s) without UPOS; a blank is not compared."
    if "deprel" in columns:
        is_unlabelled = table["deprel"].test(BLANK.__eq__) & table.parsed[table.sentence]
        if unlabelled := int(is_unlabelled.sum()):
            yield f"{name} has {unlabelled:,} word(s) with a HEAD and no DEPREL; a blank is not compared."
