"""Learn a rule file that moves one treebank to another's conventions."""

from pathlib import Path

from harmonize.detection.findings import describe_all
from harmonize.detection.language import Language
from harmonize.detection.reporter import find_drafts
from harmonize.detection.settings import ReportSettings
from harmonize.induction.accounts import Disagreement
from harmonize.induction.consensus import Consensus
from harmonize.induction.decisions import keep_decisions
from harmonize.induction.learner import Learner
from harmonize.induction.reading import Text, is_test_file, samples
from harmonize.induction.settings import RepairSettings
from harmonize.induction.suggestion import Suggestion, finish
from harmonize.induction.target import Target
from harmonize.treebank.naming import UNKNOWN, find_treebanks, one_treebank
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table
from harmonize.yamledit import Stored


def suggest(
    source: Source,
    target: Source,
    *more_targets: Source,
    max_rules: int | None = None,
    only_valid: bool = False,
    use_test: bool = False,
    earlier: str | Path | None = None,
    jobs: int = 1,
) -> Suggestion:
    """Rules for ``source`` wherever ``target`` contradicts it. The result is deterministic.

    With several targets, each disagreement is settled among them and the source as `unify` settles it.
    A target's test file is not learned from, unless it is all there is or ``use_test`` is set.
    ``only_valid`` leaves out what the official validator refuses even though the target does it.
    ``max_rules`` keeps the largest rules. ``jobs`` is how many processes run the validator.
    ``earlier`` is the path of a reviewed rule file: the result keeps its decisions, comments and edits.
    """
    treebanks = [one_treebank(each) for each in (source, target, *more_targets)]
    language = find_treebanks(treebanks)[0].language  # as `detect` names it, for the findings' ids
    names = _distinct_names([treebank.name for treebank in treebanks])
    ours = Text.of_treebank(treebanks[0], names[0])
    theirs = [
        Text.of_treebank(treebank, name, without_test=not use_test)
        for treebank, name in zip(treebanks[1:], names[1:], strict=True)
    ]
    settings = RepairSettings(max_rules=max_rules, only_valid=only_valid)
    if more_targets:
        consensus = Consensus(language, sorted([ours, *theirs], key=lambda text: text.name), settings)
        consensus.learn([ours.name])
        result = consensus.suggestion(ours, jobs=jobs)
    else:
        has_left_out = not use_test and any(map(is_test_file, treebanks[1].files))
        whole_target = Text.of_treebank(treebanks[1], names[1]) if has_left_out else theirs[0]
        result = _suggest(ours, theirs[0], whole_target, language, settings, jobs)
    if earlier is None:
        return result
    stored = Stored.read(Path(earlier))
    return keep_decisions(stored.text, result, ours, file=stored.path, jobs=jobs)


def _distinct_names(names: list[str]) -> list[str]:
    """Two releases of a treebank have one name. The source's comes first."""
    targets = [f"target {number}" for number in range(1, len(names))] if names[2:] else ["target"]
    roles = zip(names, ["source", *targets], strict=True)
    return [f"{name} ({role})" if names.count(name) > 1 else name for name, role in roles]


def suggest_from_tables(source: Table, target: Table, source_name: str, target_name: str) -> Suggestion:
    theirs = Text.of_table(target, target_name)
    return _suggest(Text.of_table(source, source_name), theirs, theirs, UNKNOWN, RepairSettings(), jobs=1)


def _suggest(
    source: Text, target: Text, whole_target: Text, language: str, settings: RepairSettings, jobs: int
) -> Suggestion:
    """Rules are learned from ``target``. The findings that they answer for are those of ``whole_target``."""
    texts = [source, target] if whole_target is target else [source, target, whole_target]
    tables = samples(texts, settings.sample_words)
    ours, theirs, all_theirs = tables[0], tables[1], tables[-1]
    learner = Learner(ours, settings)
    learner.learn([Target(target.name, theirs)])
    pair = Language.of_tables(language, {source.name: ours, target.name: all_theirs})
    drafts = find_drafts(pair, ReportSettings())
    disagreements = [
        Disagreement.of(finding, draft, 0)
        for finding, draft in zip(describe_all(pair, drafts), drafts, strict=True)
    ]
    description = f"Moves {source.name} to the conventions of {target.name}."
    return finish(source, learner, description, {target.name: theirs}, disagreements, jobs=jobs)
