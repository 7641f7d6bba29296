"""Audit one treebank: ask every question, settle on one proposal for each word, and look for drift."""

import math
from collections.abc import Iterator
from dataclasses import replace

from threadpoolctl import ThreadpoolController

from harmonize.comparison.choices.feature import FeatureChoice
from harmonize.detection.audit.attributes import add_attributes
from harmonize.detection.audit.doubts import Doubt, Inquiry
from harmonize.detection.audit.drift import Drift, Part, find_drift, suspect_parts
from harmonize.detection.audit.heads import HeadQuestion
from harmonize.detection.audit.items import cell_of, ranked_items
from harmonize.detection.audit.lemmas import LemmaQuestion
from harmonize.detection.audit.parsing import parse_unseen
from harmonize.detection.audit.proposals import whole_cells, without_echoes
from harmonize.detection.audit.questions import FeatureQuestion, LabelQuestion, Question, TagQuestion
from harmonize.detection.audit.result import Audit, Suspect
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.siblings import read_siblings
from harmonize.detection.audit.two_analyses import TwoAnalyses, find_two_analyses
from harmonize.detection.audit.validation import READ_COLUMNS, rulings
from harmonize.detection.language import Language
from harmonize.errors import HarmonizeError
from harmonize.rewriting.loader import Rules, load_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.naming import UNKNOWN, Treebank, find_treebanks, one_treebank
from harmonize.treebank.sources import Source


def audit(
    source: Source, *, siblings: Source = (), rules: Rules = (), min_score: float = AuditSettings.min_score
) -> Audit:
    """Rank the cells that disagree with the rest of their own treebank, and find drift.

    ``siblings`` are other treebanks of the language, whose like cases add evidence. The suspects that
    ``rules`` reject, by a rule that is switched off, are left out. A lower ``min_score`` gives more
    suspects, of which fewer are errors.
    """
    if not 0 <= min_score < math.inf:  # this also stops nan, with which every treebank would pass
        raise HarmonizeError(f"the least score must be a number from 0 up, not {min_score}")
    settings = AuditSettings(min_score=min_score)
    rejected = [rule for rule in load_rules(rules).rules if not rule.enabled]
    treebank = _the_treebank(source)
    table = treebank.read(READ_COLUMNS)
    others, samples = read_siblings(treebank, table, siblings, settings.sample_words)
    corpus = Language(treebank.language, [treebank, *others], [table, *samples])
    return audit_corpus(corpus, settings, rejected)


def _the_treebank(source: Source) -> Treebank:
    """Files whose names say nothing about them are taken for the parts of one treebank."""
    found = find_treebanks(source)
    if len(found) > 1 and all(each.language == UNKNOWN for each in found):
        files = tuple(file for each in found for file in each.files)
        return replace(found[0], name=" + ".join(each.name for each in found), files=files)
    return one_treebank(found)


def audit_corpus(corpus: Language, settings: AuditSettings, rejected: list[Rule]) -> Audit:
    """The corpus's first group is the treebank to audit, and the others are its siblings."""
    add_attributes(corpus)
    doubts: list[Doubt] = []
    divided: list[TwoAnalyses] = []
    parts: list[Part] = []
    threads = ThreadpoolController()
    for question in _questions(corpus, settings):
        if not len(question.audited):  # the treebank does not fill this column
            continue
        # Its fit multiplies many small matrices. On a busy machine, BLAS threads would mostly wait.
        with threads.limit(limits=1, user_api="blas"):
            inquiry = Inquiry(question, settings)
        found = list(find_two_analyses(inquiry))
        taken = {row for each in found for rows in each.rows for row in rows.tolist()}
        doubts += [doubt for doubt in inquiry.doubts() if doubt.row not in taken]
        doubts += [doubt for each in found for doubt in each.doubts if doubt.score >= settings.min_score]
        divided += found
        parts += suspect_parts(question, settings)

    drift = find_drift(corpus.tables[0], parts, settings)
    items = _items(corpus, doubts, divided, drift, rejected)
    result = Audit(
        treebank=corpus.names[0],
        siblings=corpus.names[1:],
        suspects=[item for item in items if not item.validator],
        known_to_validator=[item for item in items if item.validator],
        drift=drift,
        notes=[],
        settings=settings,
        corpus=corpus,
    )
    result.notes += _notes(result)
    return result


def _questions(corpus: Language, settings: AuditSettings) -> Iterator[Question]:
    """One at a time, so that only one question's counts are in memory."""
    yield TagQuestion(corpus)
    yield LemmaQuestion(corpus)
    for choice in FeatureChoice.all_in(corpus):
        yield FeatureQuestion(corpus, choice)
    parses = parse_unseen(corpus, settings)
    yield LabelQuestion(corpus, parses.labels if parses else None)
    yield HeadQuestion(corpus, parses.heads if parses else None)


def _items(
    corpus: Language,
    doubts: list[Doubt],
    divided: list[TwoAnalyses],
    drift: list[Drift],
    rejected: list[Rule],
) -> list[Suspect]:
    table = corpus.table
    proposals = list(whole_cells(doubts, table))
    ruling_of = dict(zip(proposals, rulings(proposals, table), strict=True))
    kept = without_echoes((doubt for doubt in proposals if not ruling_of[doubt].is_refused), table)
    # Drift and rejections go last. They still silence their echoes, or a word would return in another column.
    drifting = {cell for each in drift for cell in each.cells()}
    kept = [doubt for doubt in kept if (doubt.row, doubt.field) not in drifting]
    judged = ((doubt, cell_of(doubt, table), ruling_of[doubt].reported) for doubt in kept)
    rejected_keys, rejected_items = {rule.id for rule in rejected}, {rule.finding for rule in rejected}
    items = ranked_items((each for each in judged if each[1].key not in rejected_keys), divided)
    return [item for item in items if not (item.item and item.item in rejected_items)]


def _notes(result: Audit) -> Iterator[str]:
    corpus, name = result.corpus, result.treebank
    if result.too_small:
        yield (
            f"{name} is too small to judge: it has {result.words:,} word(s), and below "
            f"{result.settings.enough_words:,} only the plainest inconsistencies show."
        )
    if corpus.blanked[0]:
        yield f"{name} has no word forms, so lemmas are not judged and other suspects are less sure."
    table = corpus.tables[0]
    if broken := int((~corpus.in_tree[table.starts[:-1]]).sum()):
        yield f"The heads and labels of {broken:,} sentence(s) are not judged, as they are no labelled trees."
