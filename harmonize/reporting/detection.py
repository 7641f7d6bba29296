"""What ``harmonize detect`` prints."""

import shlex
from collections.abc import Iterator, Sequence
from os.path import relpath
from pathlib import Path
from typing import TypeVar

from harmonize.detection.result import Detection
from harmonize.detection.findings import Finding
from harmonize.detection.mbd import MbdRow
from harmonize.detection.theta import ThetaPair
from harmonize.reporting.tables import Section, as_text, printable
from harmonize.reporting.trees import draw, snippet
from harmonize.results import Row
from harmonize.treebank.folders import conllu_files

T = TypeVar("T")


def flat_rows(result: Detection) -> list[Row]:
    """All methods as one table, with nested values reduced to a cell each."""
    rows = []
    for method in result.methods:
        for row in result.rows(method):
            if method == "constructions":
                row["examples"] = [example["sentence"]["sent_id"] for example in row["examples"]]
            elif method == "mbd":
                row["treebanks"] = [f"{t['name']} {t['right']:.4f} of {t['count']}" for t in row["treebanks"]]
            elif method == "theta":
                row["trigrams"] = [trigram["trigram"] for trigram in row["trigrams"]]
                row["genre_pairs"] = [f"{p['a']}/{p['b']} {p['theta']:.4f}" for p in row["genre_pairs"]]
            rows.append({"method": method} | row)
    return rows


def short_name(name: str, language: str) -> str:
    return name.removeprefix(f"{language}-")


def theta_section(pairs: Sequence[ThetaPair], title: str = "") -> Section:
    rows = [
        {"a": p.a, "b": p.b, "theta": f"{p.theta:.3f}", "limit": p.limit and f"{p.limit:.3f}"}
        | {"verdict": p.verdict, "reason": p.reason}
        for p in pairs
    ]
    return Section(title, rows)


def theta_details(pair: ThetaPair) -> list[Section]:
    genres = [
        {pair.a: p["a"], pair.b: p["b"], "theta": f"{p['theta']:.3f}", "limit": p["limit"]}
        for p in pair.genre_pairs
    ]
    trigrams = [
        {"trigram": t["trigram"], "contribution": f"{t['contribution']:.3f}"}
        | {f"% in {pair.a}": t["percent_a"], f"% in {pair.b}": t["percent_b"]}
        for t in pair.trigrams
    ]
    note = f"Left out as too small: {', '.join(pair.adulterants)}." if pair.adulterants else ""
    sections = [
        Section(f"{pair.a} and {pair.b} by genre", genres, note),
        Section(f"Trigrams that add most to θ_pos of {pair.a} and {pair.b}", trigrams),
    ]
    return [section for section in sections if section.rows]


def top_trigrams(treebanks: Sequence[Row]) -> Section:
    rows: dict[int, Row] = {}
    for treebank in treebanks:
        for rank, each in enumerate(treebank.get("top_trigrams", ())):
            rows.setdefault(rank, {})[treebank["name"]] = f"{each['trigram']} {each['percent']:.2f}"
    return Section("Most frequent trigrams, in percent (# is a sentence boundary)", list(rows.values()))


def detection_text(result: Detection, *, top: int, details: bool) -> str:
    words, languages = sum(t["words"] for t in result.treebanks), {t["language"] for t in result.treebanks}
    names = [printable(treebank["name"]) for treebank in result.treebanks]
    compared = (
        ", ".join(names) if len(names) <= 6 else f"{len(names)} treebanks in {len(languages)} language(s)"
    )
    blocks = [f"Compared {compared} ({words:,} words)."]

    def cut(title: str, items: Sequence[T]) -> tuple[str, Sequence[T]]:
        shown = items[: top or None]
        return (
            f"{title}: {f'top {len(shown)} of ' if len(shown) < len(items) else ''}{len(items) or 'none'}",
            shown,
        )

    if "constructions" in result.methods:
        alike: dict[object, list[Finding]] = {}
        for number, finding in enumerate(result.constructions):
            alike.setdefault(number, []).append(finding)
        title, groups = cut("Contradicting constructions", list(alike.values()))
        blocks.append(
            "\n".join([title, *(line for n, g in enumerate(groups, 1) for line in _finding(n, g, details))])
        )
    if "mbd" in result.methods:
        title, rows = cut("Branching direction (MBD)", result.mbd)
        blocks.append(as_text(Section(title, [_mbd_row(row, details) for row in rows])))
    if "theta" in result.methods:
        title, pairs = cut("Tag trigrams (θ_pos)", result.theta)
        blocks.append(as_text(theta_section(pairs, title)))
        if details:
            blocks += [as_text(section) for pair in pairs for section in theta_details(pair)]
            groups_of = ([t for t in result.treebanks if t["language"] == each] for each in sorted(languages))
            blocks += [as_text(top_trigrams(treebanks)) for treebanks in groups_of]
    if "inventories" in result.methods:
        title, gaps = cut("Inventories", result.inventories)
        blocks.append(
            as_text(Section(title, [{"words": gap.words, "difference": gap.summary} for gap in gaps]))
        )
    return "\n\n".join([*blocks, "\n".join(_next_steps(result))])


def _finding(number: int, alike: list[Finding], details: bool) -> Iterator[str]:
    finding = alike[0]
    facts = [f"{finding.words:,} words"]
    facts += [f"typically {' '.join(finding.typical_words)}"] if finding.typical_words else []
    facts += [f"odd one out: {finding.odd_one_out}"] if finding.odd_one_out else []
    facts += [f"also in {len(alike) - 1} other pair(s)"] if len(alike) > 1 else []
    yield printable(f"{number:>3}. {finding.summary}")
    yield printable(f"     {', '.join(finding.relations + finding.tags)}; {'; '.join(facts)}")
    for each in finding.examples:
        name = short_name(each.treebank, finding.language)
        yield printable(f"     {name} {each.sentence.sent_id}: {snippet(each.sentence)}")
        if details:
            yield from (f"       {line}" for line in draw(each.sentence).split("\n"))


def _mbd_row(row: MbdRow, details: bool) -> Row:
    shown = row.treebanks if details else (row.treebanks[0], row.treebanks[-1])
    shares = [f"{short_name(t.name, row.language)} {t.right:.2f} of {t.count:,}" for t in shown]
    cells = {"language": row.language, "relation": row.relation, "MBD": row.mbd}
    cells |= {"95% interval": f"{row.low:.2f} to {row.high:.2f}", "verdict": row.verdict}
    return cells | {"right-branching share of arcs": shares, "reason": row.reason if details else ""}


def arguments(result: Detection, name: str) -> list[str]:
    """How to name a treebank on the command line: its folder if that is all it is, else its files."""
    files = result.paths[name]
    folders = {Path(file).parent for file in files}
    if len(folders) == 1 and (len(files) > 1 or min(folders).name.startswith("UD_")):
        files = [str(min(folders))] if list(map(str, conllu_files(min(folders)))) == files else files
    return [min(file, relpath(file), key=len) for file in files]


def search_command(result: Detection, finding: Finding) -> str:
    paths = [*arguments(result, finding.a), *arguments(result, finding.b)]
    return shlex.join(
        ["harmonize", "search", finding.contrast, *paths, *(f"--by={key}" for key in finding.by)]
    )


def _next_steps(result: Detection) -> Iterator[str]:
    yield "Next:"
    if result.constructions:
        first = result.constructions[0]
        yield printable(f"  {search_command(result, first)}")
        source, target = (first.b, first.a) if first.odd_one_out == first.b else (first.a, first.b)
        paths = [each for name in (source, target) for each in arguments(result, name)[-1:]]
        yield printable(f"  {shlex.join(['harmonize', 'suggest', *paths, '-o', 'rules.yaml'])}")
    yield "  Add --html report.html for trees and charts, --details for more here, or --top 0 for every row."
