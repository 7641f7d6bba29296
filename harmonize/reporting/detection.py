"""What ``harmonize detect`` prints."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from textwrap import indent
from typing import TypeVar

from harmonize.detection.findings import Evidence, Finding, Variant
from harmonize.detection.result import Detection
from harmonize.reporting import detection_tables as tables
from harmonize.reporting.detection_tables import short_name
from harmonize.reporting.marks import cell_text, disputed_cells
from harmonize.reporting.next_commands import SEARCHED_WORDS, NextCommands, is_cut_for_search
from harmonize.reporting.tables import Section, as_text, printable
from harmonize.reporting.trees import draw, snippet

NAMED_TREEBANKS = 6  # more do not fit the first line
LISTED_WORDS = 4  # of a word list without --details: about a line
INDENT = " " * len("  1. ")

Item = TypeVar("Item")


def detection_text(result: Detection, *, top: int, details: bool) -> str:
    blocks = [_opening(result)]
    if "constructions" in result.methods:
        treebanks = tables.by_share_in_dispute(result.treebanks)
        shown = treebanks[: top or None]
        title = "Words in dispute, by column (%)" + (
            f": top {top} of {len(treebanks)}" if shown != treebanks else ""
        )
        blocks.append(as_text(tables.dispute_section(shown, title)))

        title, findings = _cut("Contradicting constructions", result.constructions, top)
        lines = (line for rank, each in enumerate(findings, 1) for line in _finding(rank, each, details))
        blocks.append("\n".join([title, *lines]))
    if "mbd" in result.methods:
        title, rows = _cut("Branching direction (MBD)", result.mbd, top)
        blocks.append(as_text(tables.mbd_section(rows, title, details=details)))
    if "theta" in result.methods:
        blocks += map(as_text, _theta_sections(result, top, details))
    if "inventories" in result.methods:
        title, gaps = _cut("Inventories", result.inventories, top)
        blocks.append(
            as_text(Section(title, [{"words": gap.words, "difference": gap.summary} for gap in gaps]))
        )
    return "\n\n".join([*blocks, "\n".join(map(printable, _next_steps(result)))])


def _opening(result: Detection) -> str:
    names = [treebank["name"] for treebank in result.treebanks]
    compared = ", ".join(names)
    if len(names) > NAMED_TREEBANKS:
        languages = {treebank["language"] for treebank in result.treebanks}
        compared = f"{len(names)} treebanks in {len(languages)} language(s)"
    words = sum(treebank["words"] for treebank in result.treebanks)
    return printable(f"Compared {compared} ({words:,} words).")


def _cut(title: str, items: Sequence[Item], top: int) -> tuple[str, Sequence[Item]]:
    """The first ``top`` items, or all for 0, and a title that counts them."""
    if 0 < top < len(items):
        return f"{title}: top {top} of {len(items)}", items[:top]
    return f"{title}: {len(items) or 'none'}", items


def _finding(rank: int, finding: Finding, details: bool) -> Iterator[str]:
    typical = f", such as {' '.join(finding.typical_words)}" if finding.typical_words else ""
    if finding.word_list:
        typical = ""  # the list says more
    yield printable(f"{rank:>3}. {finding.context}: {finding.words:,} words{typical}  [{finding.id}]")
    for variant, evidence in zip(finding.variants, finding.examples, strict=True):
        yield printable(INDENT + _who_does_what(finding, variant, evidence))
        yield indent(_example(finding, evidence, details), f"{INDENT}  ")
    if finding.word_list and details:
        yield indent(as_text(tables.word_list_section(finding)), INDENT[2:])
    elif finding.word_list:
        entries = [f"{entry.form}: {' / '.join(entry.values)}" for entry in finding.word_list[:LISTED_WORDS]]
        if more := len(finding.word_list) - len(entries):
            entries.append(f"{more:,} more with --details")
        yield printable(INDENT + "; ".join(entries))


def _who_does_what(finding: Finding, variant: Variant, evidence: Evidence) -> str:
    name = short_name(evidence.treebank, finding.language)
    line = f"{name} {variant.does} ({evidence.count:,} of {evidence.total:,})"
    if others := [
        short_name(each, finding.language) for each in variant.treebanks if each != evidence.treebank
    ]:
        return f"{line}; so {'do' if others[1:] else 'does'} {', '.join(others)}"
    return f"{line}; the odd one out" if finding.odd_one_out == evidence.treebank else line


def _example(finding: Finding, evidence: Evidence, details: bool) -> str:
    """The words around the dispute and what the disputed cells hold; with ``details``, the tree as well."""
    example = evidence.sentence
    cells = disputed_cells(example, finding.by)
    said = {
        id: ", ".join(cell_text(example, example.word(id), field) for field in fields)
        for id, fields in cells.items()
    }
    heads = [example.word(id).head for id, fields in cells.items() if "head" in fields]
    with_heads = replace(example, marks=example.marks | dict.fromkeys(filter(None, heads), ""))
    line = printable(f"{snippet(with_heads)}  ◀ {' + '.join(said.values())}  ({example.sent_id})")
    if not details:
        return line
    return f"{line}\n{draw(replace(example, marks=said))}"


def _theta_sections(result: Detection, top: int, details: bool) -> Iterator[Section]:
    title, pairs = _cut("Tag trigrams (θ_pos)", result.theta, top)
    yield tables.theta_section(pairs, title)
    if not details:
        return
    for pair in pairs:
        yield from tables.theta_details(pair)
    for language in sorted({pair.language for pair in pairs}):
        treebanks = [treebank for treebank in result.treebanks if treebank["language"] == language]
        yield tables.genre_section(treebanks)
        yield tables.trigram_section(treebanks)


def _next_steps(result: Detection) -> Iterator[str]:
    yield "Next:"
    if result.constructions:
        commands, first = NextCommands(result, absolute=False), result.constructions[0]
        searches = commands.search(first)
        yield from (f"  {command}" for command in searches)
        if searches and is_cut_for_search(first):
            yield f"    (for the {SEARCHED_WORDS} commonest of its {len(first.word_list):,} forms)"
        if repair := commands.repair():
            yield f"  {repair}"
    yield "  Add --html report.html for trees and charts, --details for more here, or --top 0 for every row."
