"""From what the user typed to a review, or to a message that says what is wrong."""

from collections.abc import Sequence
from pathlib import Path

from flask import Blueprint

from harmonize.errors import HarmonizeError
from harmonize.outputs import LEARNED_RULES, check_outputs, write_file
from harmonize.review.commands import next_commands
from harmonize.review.rule_file import require_writable
from harmonize.review.rule_routes import rule_routes
from harmonize.review.session import Review
from harmonize.review.target import find_targets, read_targets
from harmonize.rewriting.rule_writer import rule_file_text
from harmonize.rewriting.validator import require_known_language
from harmonize.treebank.folders import locate
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import STDIN


def of_rules(
    rules: Path, source: Path, targets: Sequence[Path] = (), language: str = "", ablation: Path | None = None
) -> Blueprint:
    """The routes for a rule file. Here and below, what only one kind of review needs is loaded late."""
    effects = []
    if ablation:
        from harmonize.experiments.effects import rule_effects

        effects = rule_effects(ablation)
    review = open_review(rules, source, targets, language)
    return rule_routes(lambda: review, effects, next_commands(rules, source, language))


def of_folder(folder: Path) -> Blueprint:
    from harmonize.review.folder import FolderReview
    from harmonize.review.folder_routes import folder_routes

    return folder_routes(FolderReview(folder))


def of_audit(rules: Path, source: Path, siblings: Sequence[Path] = ()) -> Blueprint:
    """The rule file is made if there is none."""
    from harmonize.detection.audit.audit import audit
    from harmonize.review.suspect_routes import suspect_routes
    from harmonize.review.suspects import CurrentAudit, SuspectReview

    _require_files(source)
    if _is_blank(rules):
        check_outputs([(rules, LEARNED_RULES)])
    else:
        require_writable(rules)
    current = CurrentAudit(
        source, lambda: audit(source, siblings=siblings, rules=() if _is_blank(rules) else rules)
    )
    if _is_blank(rules):  # asked again, since the audit takes a while
        name = current.result().treebank
        description = f"Corrections to {name}. A rule that is switched off records a rejection."
        write_file(rules, rule_file_text({"description": description, "rules": []}))
    return suspect_routes(SuspectReview(rules, current), next_commands(rules, source))


def open_review(rules: Path, source: Path, targets: Sequence[Path] = (), language: str = "") -> Review:
    if not rules.is_file():
        raise HarmonizeError("no such file; decisions are saved into it, so copy a bundled one first", rules)
    require_writable(rules)
    _require_files(source)
    if language:
        require_known_language(language)
    review = Review(rules, [source], source.resolve().name, language)
    near = [*locate(source).resolve().parents[:2], rules.resolve().parent, Path.cwd()]
    review.targets = read_targets(targets) if targets else find_targets(review.file.ruleset, near)
    return review


def _require_files(source: Path) -> None:
    if source == STDIN:
        raise HarmonizeError("the treebank must be a file or folder, which `convert` can read afterwards")
    one_treebank(source)  # refuses a release, and a folder with two versions of a file


def _is_blank(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)
