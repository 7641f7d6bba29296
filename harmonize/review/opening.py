"""From what the user typed to a review, or to a message that says what is wrong."""

from collections.abc import Sequence
from pathlib import Path

from harmonize.errors import HarmonizeError
from harmonize.outputs import is_read_only
from harmonize.review.session import Review
from harmonize.review.target import Target, find_targets, read_targets
from harmonize.rewriting.validator import require_known_language
from harmonize.treebank.folders import locate
from harmonize.treebank.naming import one_treebank
from harmonize.treebank.reader import STDIN


def open_review(rules: Path, source: Path, targets: Sequence[Path] = (), language: str = "") -> Review:
    if not rules.is_file():
        raise HarmonizeError("no such file; decisions are saved into it, so copy a bundled one first", rules)
    if is_read_only(rules):
        raise HarmonizeError("is read-only, and decisions are saved into it; make it writable", rules)
    if source == STDIN:
        raise HarmonizeError("the treebank must be a file or folder, which `convert` can read afterwards")
    if language:
        require_known_language(language)
    one_treebank(source)  # refuses a release, and a folder with two versions of a file
    review = Review(rules, source, language=language)
    near = [*locate(source).resolve().parents[:2], rules.resolve().parent, Path.cwd()]
    review.target = Target.of(read_targets(targets) if targets else find_targets(review.ruleset, near))
    return review
