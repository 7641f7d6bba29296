"""What ``search`` and ``convert`` print."""

from collections import Counter
from collections.abc import Iterator

from harmonize.reporting.tables import Section, as_text, printable
from harmonize.reporting.trees import draw
from harmonize.rewriting.convert import Conversion
from harmonize.rewriting.engine import Change
from harmonize.rewriting.search import SearchResult

LISTED = 10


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
    note = f"{doubtful:,} word(s) have DEPS edges that a person should check." if doubtful else ""
    sections = [Section(f"{result.sentences:,} sentences, {result.words:,} words", rows, note)]
    if result.checks:
        missing = "" if result.checks.validator else "Install udtools to add the official validator."
        sections.append(Section("Checks", result.checks.rows(), missing))
    return sections


def conversion_warnings(result: Conversion) -> Iterator[str]:
    for report in result.rules:
        name = report.rule.name
        for skip in report.skipped[:LISTED]:
            yield f"{skip.file}:{skip.line}: {name} skipped a match in {skip.sent_id}: {skip.reason}"
        if report.skips > LISTED:
            yield f"{name} skipped {report.skips - LISTED:,} more; --html or --format json lists them"
        if report.rule.warning and report.edits:
            yield f"{name}: {report.rule.warning}"
    yield from (f"{fault}; copied unchanged" for fault in result.faults[:LISTED])
    if result.not_trees > LISTED:
        yield f"{result.not_trees - LISTED:,} more sentences are not trees and were copied unchanged"


def cell_changes(change: Change) -> list[str]:
    """A line for each changed word."""
    edits: dict[int, list[str]] = {}
    for word, column, old, new in change.cells:
        edits.setdefault(word, []).append(f"{column} {old} → {new}")
    return [f"{word} {change.before.words[word - 1].form}: {', '.join(each)}" for word, each in edits.items()]


def changes_text(result: Conversion, limit: int | None) -> Iterator[str]:
    for report in result.rules:
        for change in report.changes[:limit]:
            yield printable(f"{report.rule.name} in {change.before.sent_id}")
            yield from (f"  {printable(line)}" for line in cell_changes(change))
            yield f"before\n{draw(change.before)}\nafter\n{draw(change.after)}\n"
