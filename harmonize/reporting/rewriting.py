"""What ``search`` and ``convert`` print."""

from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import TYPE_CHECKING, cast

from harmonize.reporting.changes import change_lines, skip_kinds
from harmonize.reporting.tables import Section, as_text, printable
from harmonize.reporting.trees import draw, in_context
from harmonize.rewriting.convert import Conversion
from harmonize.rewriting.search import SearchResult

if TYPE_CHECKING:
    from harmonize.rewriting.checks import Checks, NewError

LISTED = 10
FEW = 5  # lines about skipped matches, which are the guard's ordinary work


def search_sections(result: SearchResult, top: int) -> list[Section]:
    several = len({hits.pattern for hits in result.hits}) > 1
    hidden = {} if several else {"pattern": ""}
    sections = [Section("Matches", [hits.totals() | hidden for hits in result.hits])]
    if result.by:
        seen: Counter[tuple[str, str]] = Counter()
        rows = []
        for row in result.rows():
            seen[row["pattern"], row["treebank"]] += 1
            if not top or seen[row["pattern"], row["treebank"]] <= top:
                rows.append(row | hidden)
        more = seen.total() - len(rows)
        sections.append(
            Section(f"By {', '.join(result.by)}", rows, f"{more:,} more; see --top" if more else "")
        )
    return sections


def search_text(result: SearchResult, *, top: int, trees: int) -> str:
    blocks = [as_text(section) for section in search_sections(result, top)]
    for hits in result.hits:
        for example in hits.examples[:trees]:
            blocks.append(
                f"{printable(f'{hits.treebank}, {example.sent_id} ({hits.pattern})')}\n{draw(example)}"
            )
    return "\n\n".join(blocks)


def conversion_sections(result: Conversion) -> list[Section]:
    doubtful = sum(report.deps_to_check for report in result.rules)
    rows = [row | ({} if doubtful else {"deps_to_check": None}) for row in result.rows()]
    rows = [row for row, report in zip(rows, result.rules, strict=True) if report.rule.enabled]
    notes = [f"{doubtful:,} word(s) have DEPS edges that a person should check."] if doubtful else []
    if off := [report.rule.name for report in result.rules if not report.rule.enabled]:
        notes.append(
            f"Off: {', '.join(off[:LISTED])}" + (f" and {len(off) - LISTED} more" if off[LISTED:] else "")
        )
    sections = [Section(f"{result.sentences:,} sentences, {result.words:,} words", rows, "\n".join(notes))]
    return sections + (_check_sections(result.checks) if result.checks else [])


def _check_sections(checks: "Checks") -> list[Section]:
    level = (
        "The validator ran at level 3. For level 5, give --language CODE." if checks.without_language else ""
    )
    totals = Section(f"Checks of the {checks.sentences:,} changed sentence(s)", checks.rows(), level)
    if not checks.worse:
        return [totals]
    kinds: dict[tuple[str, str, str], list[NewError]] = {}
    for error in checks.new_errors:
        kinds.setdefault((error.rule, error.check, error.test), []).append(error)
    by_rule = [
        {"rule": rule, "check": check, "test": test, "errors": len(of)}
        for (rule, check, test), of in kinds.items()
    ]
    by_rule.sort(key=lambda row: -cast(int, row["errors"]))
    # The first of each kind, then the second of each, and so on, so that a short list shows every kind.
    shown = [error for turn in zip_longest(*kinds.values()) for error in turn if error][:LISTED]
    lines = [
        f"{e.file}:{e.line}: {e.rule} in {e.sent_id}: {e.test}: {e.message}"
        for e in sorted(shown, key=_place)
    ]
    if more := checks.new.total() - len(shown):
        lines.append(
            f"{more:,} more; the HTML report lists them under each rule, and --format json as new_errors"
        )
    return [totals, Section("New errors by rule", by_rule), Section("New errors", [], "\n".join(lines))]


def _place(error: "NewError") -> tuple[str, int]:
    return error.file, error.line


def _skip_warnings(result: Conversion) -> Iterator[str]:
    """A few skips get a line each. Of many, each rule and cause gets one, with its first match."""
    total = sum(report.skips for report in result.rules)
    if total <= FEW:
        for name, skip in ((each.rule.name, skip) for each in result.rules for skip in each.skipped):
            yield f"{skip.file}:{skip.line}: {name} skipped a match in {skip.sent_id}: {skip.reason}"
        return
    kinds = [(each.rule.name, kind) for each in result.rules for kind in skip_kinds(each.skipped, 1)]
    for name, kind in sorted(kinds, key=lambda pair: -pair[1].count)[:FEW]:
        (first,) = kind.first
        yield f"{name} skipped {kind.count:,} match(es), the first in {first.sent_id}: {kind.cause}"
    yield f"{total:,} matches were skipped in all; --html shows them by cause, and --format json lists them"


def conversion_warnings(result: Conversion) -> Iterator[str]:
    yield from _skip_warnings(result)
    yield from (f"{r.rule.name}: {r.rule.warning}" for r in result.rules if r.rule.warning and r.edits)
    yield from result.warnings
    yield from (f"{fault}; copied unchanged" for fault in result.faults[:LISTED])
    if result.not_trees > LISTED:
        yield f"{result.not_trees - LISTED:,} more sentences are not trees and were copied unchanged"


def changes_text(result: Conversion, *, listed: int, drawn: int) -> Iterator[str]:
    """The first ``listed`` changed sentences of each rule, of which the first ``drawn`` also as trees."""
    for report in result.rules:
        for number, change in enumerate(report.changes[:listed]):
            heading = printable(f"{report.rule.name} in {change.old.sent_id}")
            yield f"{heading}: {in_context(change.old.forms, change.old.words)}"
            yield from (f"  {printable(line)}" for line in change_lines(change))
            if number < drawn:
                others = f" this rule and {len(change.earlier)} earlier one(s)" if change.earlier else ""
                yield f"before\n{draw(change.before)}\nafter{others}\n{draw(change.after)}\n"
