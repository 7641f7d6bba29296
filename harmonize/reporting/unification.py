"""What `unify` did, in the terminal and as a page. The template ``unify.html`` lays the page out."""

from collections import Counter

from harmonize.induction.unified import Unification, UnifiedLanguage
from harmonize.induction.voting import Decision
from harmonize.machine import shell_command
from harmonize.reporting.detection_tables import percent, word_list_section
from harmonize.reporting.pages import render
from harmonize.reporting.tables import Section, as_text

WHEN = ("before", "after")
BASES = {"reference": "by the reference", "guidelines": "by the guidelines", "majority": "by a majority"}
BASES |= {"user": "by you"}


def state(decision: Decision) -> str:
    """One word, for the page's filter."""
    if decision.winner is None:
        return "tie" if decision.basis == "tie" else "left"
    return "partly" if decision.left else "repaired"


def progress_line(record: UnifiedLanguage) -> str:
    if len(record.treebanks) == 1:
        return f"{record.language}: only {record.treebanks[0].name}, which stays as it is."
    bases = Counter(each.basis for each in record.decisions if each.winner is not None)
    settled = ", ".join(f"{bases[basis]} {words}" for basis, words in BASES.items() if bases[basis])
    states = Counter(map(state, record.decisions))
    return (
        f"{record.language}: {len(record.decisions)} disagreement(s); settled {settled or 'none'}; "
        f"{states['repaired']} repaired, {states['tie']} tied."
    )


def treebank_section(result: Unification) -> Section:
    rows = [
        {
            "treebank": row["treebank"],
            "words": row["words"],
            "rules": row["rules"],
            "edits": row["edits"],
            "% in dispute": " to ".join(percent(row[f"in_dispute_{when}"] / 100) for when in WHEN),
            "validator errors": f"{row['errors_before']:,} to {row['errors_after']:,}",
            "new errors": row["new_errors"],
        }
        for row in result.rows()
    ]
    note = "Validator errors are those of the sentences that changed."
    if any(row["new errors"] for row in rows):
        note += "\nNew ones are the winning treebanks' own conventions; --only-valid leaves those out."
    return Section("Before and after", rows, note)


def column_section(record: UnifiedLanguage) -> Section:
    """The share of words in dispute, by column."""
    rows = [
        {"treebank": each.name}
        | {
            column
            if column == "any"
            else column.upper(): f"{percent(share)} to {percent(each.after[column])}"
            for column, share in each.before.items()
        }
        for each in record.treebanks
    ]
    return Section("Words in dispute, before and after (%)", rows)


def error_section(record: UnifiedLanguage) -> Section:
    rows = [
        {"treebank": each.name, "test": test, "new errors": count}
        for each in record.treebanks
        for test, count in each.new_errors.items()
    ]
    return Section("New errors of the validator" if rows else "", rows)


def unification_text(result: Unification) -> str:
    ties = sum(state(each) == "tie" for record in result.languages for each in record.decisions)
    hints = [f"Review the rules and decisions: {shell_command(['harmonize', 'review', str(result.folder)])}"]
    if ties:
        hints.append(f"{ties} tie(s) are left for you: pick there, or name a reference with --to.")
    return "\n\n".join([as_text(treebank_section(result)), "\n".join(hints)])


def unification_page(result: Unification) -> str:
    decisions = [each for record in result.languages for each in record.decisions]
    filters = {
        "treebank": [each.name for record in result.languages for each in record.treebanks],
        "kind": sorted({each.finding.kind for each in decisions}),
        "state": sorted(set(map(state, decisions))),
    }
    return render(
        "unify",
        result=result,
        filters=filters,
        state=state,
        treebanks=treebank_section(result),
        column_section=column_section,
        error_section=error_section,
        progress_line=progress_line,
        word_list_section=word_list_section,
        review=shell_command(["harmonize", "review", str(result.folder.absolute())]),
    )
