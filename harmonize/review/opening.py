"""From what the user typed to a review, or to a message that says what is wrong."""

from collections.abc import Sequence
from pathlib import Path

from flask import Blueprint

from harmonize.errors import HarmonizeError
from harmonize.review.commands import next_commands
from harmonize.review.rule_file import require_writable
from harmonize.review.rule_routes import rule_routes
from harmonize.review.session import Review
from harmonize.review.target import find_targets, read_targets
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


def open_review(rules: Path, source: Path, targets: Sequence[Path] = (), language: str = "") -> Review:
    if not rules.is_file():
        raise HarmonizeError("no such file; decisions are saved into it, so copy a bundled one first", rules)
    require_writable(rules)
    if source == STDIN:
        raise HarmonizeError("the treebank must be a file or folder, which `convert` can read afterwards")
    if language:
        require_known_language(language)
    one_treebank(source)  # refuses a release, and a folder with two versions of a file
    review = Review(rules, [source], source.resolve().name, language)
    near = [*locate(source).resolve().parents[:2], rules.resolve().parent, Path.cwd()]
    review.targets = read_targets(targets) if targets else find_targets(review.file.ruleset, near)
    return review
