"""The greedy search: take the rule with the best gain, apply it, and look again."""

import heapq
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice

import numpy as np

from harmonize.errors import HarmonizeError
from harmonize.induction.corpus import Corpus
from harmonize.induction.drafts import Draft, draft
from harmonize.induction.scan import Candidate, scan
from harmonize.induction.sites import Sites
from harmonize.induction.views import VIEWS, View
from harmonize.induction.weigh import Weighed, weigh
from harmonize.machine import available_cores
from harmonize.rewriting.engine import RuleReport, rewrite
from harmonize.rewriting.loader import load_rules
from harmonize.rewriting.model import Rule
from harmonize.treebank.arrays import Bools, Ints, distinct
from harmonize.treebank.table import Table
from harmonize.treebank.ud_standard import RELATIONS, UPOS, base_relation
from harmonize.treebank.writer import changed_cells
from harmonize.yamltree import dump_yaml

MAX_ROUNDS = 6
MAX_WEIGHINGS = 2000  # per round
MIN_GAIN = 3.0
MIN_GAIN_SHARE = 1 / 5000  # of the source's words
COLUMNS = ("form", "lemma", "upos", "xpos", "feats", "deprel", "deps", "comments", "file")
_COSTS = {"form": 0.8, "lemma": 0.8, "suffix": 0.75}
_USUAL_COST = 0.92


@dataclass(frozen=True, eq=False)
class Learned:
    draft: Draft
    rule: Rule
    weighed: Weighed
    before: Table
    after: Table
    changed: Ints  # source rows


def own_labels(*tables: Table) -> list[str]:
    """Tags and relations outside UD, which a rule file has to declare."""
    tags = {tag for table in tables for tag in table["upos"].counts()} - set(UPOS)
    relations = {base_relation(label) for table in tables for label in table["deprel"].counts()}
    return sorted((tags | (relations - set(RELATIONS))) - {"_"})


def learn(source: Table, target: Table, max_rules: int) -> list[Learned]:
    corpus, labels = Corpus(source, target), own_labels(source, target)
    learned: list[Learned] = []
    for round_number in range(MAX_ROUNDS if max_rules > 0 else 0):
        before = len(learned)
        # Early rounds leave room, since a large rule often uncovers another large one.
        share = (max_rules - before) * (round_number + 2) // (MAX_ROUNDS + 1)
        learned += islice(_round(corpus, labels), max(share, 1))
        if len(learned) in (before, max_rules):
            break
        corpus.update(learned[-1].after)
    return learned


def _all_sites(corpus: Corpus, view: View) -> Iterator[Sites]:
    sites = view.sites(corpus)
    yield sites
    words = next(iter(sites.roles.values()))
    own = (words < corpus.split).nonzero()[0]
    shared = sites.take(own[corpus.twin[words[own]] >= 0])
    yield shared.pair(view.outcome_in_twin(shared), sites)


def _candidates(corpus: Corpus, view: View) -> list[Candidate]:
    tables = [sites for sites in _all_sites(corpus, view) if len(sites)]
    return [found for sites in tables for each in view.templates(corpus) for found in scan(view, sites, each)]


def _priority(candidate: Candidate, gain: float) -> float:
    """Gain, discounted for each condition, so that the general rule comes before the specific one."""
    names = [name for name, _ in candidate.context if name not in (*candidate.view.fixed, "was")]
    costs = [_COSTS.get(name.partition(".")[2], _USUAL_COST) for name in names]
    return gain * candidate.view.weight * float(np.prod(costs)) * (1.1 if candidate.sites.paired else 1)


def _round(corpus: Corpus, labels: list[str]) -> Iterator[Learned]:
    """Rules from one scan. A candidate whose words an earlier rule has changed waits for the next."""
    queue: list[tuple[float, int, Candidate, Weighed | None]] = []
    tickets, weighings = count(), 0
    with ThreadPoolExecutor(min(available_cores(), len(VIEWS))) as pool:  # NumPy releases the GIL
        for found in chain.from_iterable(pool.map(partial(_candidates, corpus), VIEWS)):
            heapq.heappush(queue, (-_priority(found, 2 * found.phrases), next(tickets), found, None))
    source, touched = corpus.source, np.zeros(corpus.split, bool)
    while queue:
        *_, candidate, weighed = heapq.heappop(queue)
        sites = candidate.sites
        inside = weighed.inside if weighed else sites.where(candidate.context)
        changed = inside[(sites.side[inside] == 0) & (sites.outcome.codes[inside] == candidate.old)]
        words = sites.roles[candidate.view.dependent(sites.outcome.values[candidate.old])][changed]
        least = MIN_GAIN if sites.paired else max(MIN_GAIN, MIN_GAIN_SHARE * corpus.split)
        if len(changed) < least or touched[words].mean() > 0.8:
            continue
        if weighed and touched[words].mean() > 0.2:
            touched[words] = True  # or narrower rules would take its words piecemeal
        elif weighed is None:
            weighings += 1
            if weighings <= MAX_WEIGHINGS and (weighed := weigh(candidate, inside, changed)):
                gain = weighed.gain * len(distinct(words)) / len(words)
                if gain >= least:
                    heapq.heappush(queue, (-_priority(candidate, gain), next(tickets), candidate, weighed))
        elif rule := _try(weighed, len(distinct(words)), source, labels):
            source = rule.after
            touched[rule.changed] = True
            yield rule


def _try(weighed: Weighed, expected: int, source: Table, labels: list[str]) -> Learned | None:
    """Run the rule on the engine, and keep it if it does what was weighed and shared sentences agree."""
    sites = weighed.candidate.sites
    if not (written := draft(weighed)):
        return None
    text = dump_yaml({"labels": labels, "rules": [{"name": "draft"} | written.body()]})
    try:
        (rule,) = load_rules(text).rules
    except HarmonizeError:  # a value that the rule language refuses, such as an empty tag
        return None
    report = RuleReport(rule)
    after = rewrite(source, [report], trees=np.ones(source.sentences, bool))
    cells = changed_cells(source, after)
    as_weighed = report.edits > 0 if sites.paired else 0.5 * expected <= report.edits <= 1.25 * expected
    if not as_weighed or _undoes(sites.corpus.original, after, cells):
        return None
    right, changed = _agreement(sites.corpus, after, cells, subtypes=weighed.candidate.view.subtypes)
    if right < 0.8 * changed and (sites.paired or changed - right >= 4):
        return None
    rows = distinct(np.concatenate(list(cells.values())))
    return Learned(written, rule, weighed, source, after.keep(COLUMNS), rows)


def _undoes(original: Table, after: Table, cells: dict[str, Ints]) -> bool:
    """Whether a rule mostly restores what earlier rules changed, which means that one of them is in doubt."""
    restored = [after.field(name, rows).equals(original.field(name, rows)) for name, rows in cells.items()]
    return bool(np.concatenate(restored).mean() > 0.7)


def _agreement(corpus: Corpus, after: Table, cells: dict[str, Ints], *, subtypes: bool) -> tuple[int, int]:
    right: list[Bools] = []
    for name, rows in cells.items():
        rows = rows[corpus.twin[rows] >= 0]
        name = "udeprel" if name == "deprel" and not subtypes else name
        right.append(after.field(name, rows).equals(corpus.table.field(name, corpus.twin[rows])))
    return int(sum(each.sum() for each in right)), sum(map(len, right))
