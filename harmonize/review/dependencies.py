"""The earlier rules without which a rule would not find its words."""

import numpy as np

from harmonize.review.ledger import Ledger
from harmonize.rewriting.model import FieldOf, Rule, column_of
from harmonize.rewriting.passes import overlap
from harmonize.treebank.edited import Edited


def feeders(ledger: Ledger, number: int) -> dict[str, int]:
    """By name, the rules that it ``needs`` or that prepare its words, with the number of such edits.

    An edit is prepared if the rule alone would not make it. That is put down to each earlier rule that
    writes a field which this one reads, on the word, its head or a dependent.
    """
    table, rule, account = ledger.table, ledger.rules[number], ledger.accounts[number]
    untouched = Edited.of(table).subset(np.sort(account.reach))
    alone = ledger.program().turn(number, rule.unrestricted, untouched).edits
    prepared = account.offered.take(~np.isin(account.offered.anchors, alone.anchors))
    found = {}
    for earlier, theirs in zip(ledger.rules[:number], ledger.accounts, strict=False):
        edits = 0
        if len(prepared.rows) and _writes_what_is_read(earlier, rule):
            is_changed, is_near = np.zeros((2, len(table) + 1), bool)  # with one item more, for ROOT
            is_changed[theirs.rows] = is_near[theirs.rows] = True
            if len(rule.pattern.names) > 1 or rule.pattern.without:
                is_near[table.parent[theirs.rows]] = True
                is_near[:-1] |= is_changed[table.parent]
            edits = len(np.unique(prepared.anchors[is_near[prepared.rows]]))
        if edits or not {earlier.name, earlier.id}.isdisjoint(rule.needs):
            found[earlier.name] = edits
    return found


def _writes_what_is_read(earlier: Rule, later: Rule) -> bool:
    if earlier.split or earlier.merge or earlier.add_token:
        return True
    columns = earlier.writes - {column_of(target.field) for target in earlier.sets}
    written = [*earlier.sets, *(FieldOf("", column) for column in columns)]
    return any(overlap(read, target) for read in later.reads for target in written)
