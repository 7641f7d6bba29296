"""The tables of `detect` that the terminal and the page share, and its results as one flat table."""

from collections.abc import Sequence

from harmonize.detection.findings import Finding
from harmonize.detection.mbd import MbdRow
from harmonize.detection.result import Detection
from harmonize.detection.theta import ThetaPair
from harmonize.reporting.tables import Section
from harmonize.results import Row


def short_name(name: str, language: str) -> str:
    return name.removeprefix(f"{language}-")


def by_share_in_dispute(treebanks: Sequence[Row]) -> list[Row]:
    return sorted(treebanks, key=lambda treebank: -treebank["in_dispute"]["any"])


def dispute_section(treebanks: Sequence[Row], title: str = "") -> Section:
    """The percentage of each treebank's words that are in dispute, by column."""
    rows = []
    for treebank in treebanks:
        row = {"treebank": treebank["name"]}
        for column, share in treebank["in_dispute"].items():
            row[column if column == "any" else column.upper()] = percent(share)
        rows.append(row | {"of words": treebank["words"]})
    return Section(title, rows)


def percent(share: float) -> str:
    """Only a share of nothing at all reads as 0."""
    if share == 0:
        return "0"
    text = f"{100 * share:.1f}"
    return "<0.1" if text == "0.0" else text


def word_list_section(finding: Finding) -> Section:
    """Each listed word, with what each variant has for it and how often."""
    headings = [
        ", ".join(short_name(name, finding.language) for name in variant.treebanks)
        for variant in finding.variants
    ]
    rows = []
    for entry in finding.word_list:
        cells = [f"{value} ({count:,})" for value, count in zip(entry.values, entry.counts, strict=True)]
        rows.append(
            {"form": entry.form} | {f"in {name}": cell for name, cell in zip(headings, cells, strict=True)}
        )
    return Section("", rows)


def mbd_section(rows: Sequence[MbdRow], title: str, *, details: bool) -> Section:
    """Without ``details``, only the two extreme treebanks and no reason."""

    def cells(row: MbdRow) -> Row:
        shown = row.treebanks if details else (row.treebanks[0], row.treebanks[-1])
        return {
            "language": row.language,
            "relation": row.relation,
            "MBD": row.mbd,
            "95% interval": f"{row.low:.2f} to {row.high:.2f}",
            "verdict": row.verdict,
            "right-branching share of arcs": [
                f"{short_name(each.name, row.language)} {each.right:.2f} of {each.count:,}" for each in shown
            ],
            "reason": row.reason if details else "",
        }

    return Section(title, [cells(row) for row in rows])


def theta_section(pairs: Sequence[ThetaPair], title: str = "") -> Section:
    rows = [
        {
            "a": pair.a,
            "b": pair.b,
            "theta": f"{pair.theta:.3f}",
            "limit": None if pair.limit is None else f"{pair.limit:.3f}",
            "verdict": pair.verdict,
            "reason": pair.reason,
        }
        for pair in pairs
    ]
    return Section(title, rows)


def theta_details(pair: ThetaPair) -> list[Section]:
    genres = [
        {pair.a: each["a"], pair.b: each["b"], "theta": f"{each['theta']:.3f}", "limit": each["limit"]}
        for each in pair.genre_pairs
    ]
    trigrams = [
        {
            "trigram": each["trigram"],
            "contribution": f"{each['contribution']:.3f}",
            f"% in {pair.a}": each["percent_a"],
            f"% in {pair.b}": each["percent_b"],
        }
        for each in pair.trigrams
    ]
    note = f"Left out as too small: {', '.join(pair.adulterants)}." if pair.adulterants else ""
    sections = [
        Section(f"{pair.a} and {pair.b} by genre", genres, note),
        Section(f"Trigrams that add most to θ_pos of {pair.a} and {pair.b}", trigrams),
    ]
    return [section for section in sections if section.rows]


def genre_section(treebanks: Sequence[Row]) -> Section:
    rows = [
        {
            "treebank": treebank["name"],
            "read from": treebank["genre_source"] if treebank["genres"] else "",
            "genres": [f"{genre} {size:,}" for genre, size in treebank["genres"].items()]
            or "cannot be split",
        }
        for treebank in treebanks
        if "genres" in treebank
    ]
    return Section("Genres, with their sentences", rows)


def trigram_section(treebanks: Sequence[Row]) -> Section:
    by_rank: dict[int, Row] = {}
    for treebank in treebanks:
        for rank, each in enumerate(treebank.get("top_trigrams", ())):
            by_rank.setdefault(rank, {})[treebank["name"]] = f"{each['trigram']} {each['percent']:.2f}"
    return Section("Most frequent trigrams, in percent (# is a sentence boundary)", list(by_rank.values()))


def flat_rows(result: Detection) -> list[Row]:
    """All methods as one table, with nested values reduced to a cell each."""
    return [
        {"method": method} | row | _flattened(method, row)
        for method in result.methods
        for row in result.rows(method)
    ]


def _flattened(method: str, row: Row) -> Row:
    if method == "constructions":
        variants = (f"{', '.join(each['treebanks'])}: {each['does']}" for each in row["variants"])
        return {
            "variants": "; ".join(variants),
            "word_list": [f"{each['form']}: {' / '.join(each['values'])}" for each in row["word_list"]],
            "examples": [each["sentence"]["sent_id"] for each in row["examples"]],
        }
    if method == "mbd":
        return {
            "treebanks": [
                f"{each['name']} {each['right']:.4f} of {each['count']}" for each in row["treebanks"]
            ]
        }
    if method == "theta":
        return {
            "trigrams": [each["trigram"] for each in row["trigrams"]],
            "genre_pairs": [f"{each['a']}/{each['b']} {each['theta']:.4f}" for each in row["genre_pairs"]],
        }
    return {}
