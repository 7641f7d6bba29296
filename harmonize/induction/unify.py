"""Harmonise whole languages into a folder, a language at a time, and resume where an earlier run stopped."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path

from harmonize import __version__
from harmonize.comparison.corpus import COLUMNS
from harmonize.detection.findings import Finding, describe_all
from harmonize.detection.language import Language
from harmonize.detection.overview import shares_in_dispute
from harmonize.detection.reporter import find_drafts
from harmonize.detection.selection import group_treebanks, of_languages, require_known, several
from harmonize.detection.settings import ReportSettings
from harmonize.errors import HarmonizeError
from harmonize.induction.consensus import Consensus
from harmonize.induction.decisions import keep_decisions
from harmonize.induction.reading import Text
from harmonize.induction.settings import RepairSettings
from harmonize.induction.unified import (
    RECORD,
    Unification,
    UnifiedLanguage,
    UnifiedTreebank,
    checksum,
    earlier_record,
    read_record,
    record_path,
    refuse_unreadable_record,
)
from harmonize.induction.user_choices import settle_choices
from harmonize.induction.voting import Decision
from harmonize.outputs import LEARNED_RULES, Output, check_outputs, write_file
from harmonize.processes import as_they_finish
from harmonize.rewriting.checks import VALIDATOR
from harmonize.rewriting.convert import convert
from harmonize.rewriting.destinations import copy_companions, outputs_at
from harmonize.rewriting.loader import load_rules
from harmonize.treebank.naming import Treebank, as_sources, find_treebanks
from harmonize.treebank.reader import STDIN
from harmonize.treebank.sources import Source
from harmonize.yamledit import Stored

UNSEEN = "it shows only with the test files, or after the last repairs"


def unify(
    sources: Source,
    output: str | Path,
    *,
    to: str | Iterable[str] = (),
    languages: Iterable[str] = (),
    choose: Mapping[str, str] | None = None,
    only_valid: bool = False,
    jobs: int = 1,
    force: bool = False,
    progress: Callable[[UnifiedLanguage], None] | None = None,
) -> Unification:
    """Move the treebanks of each language to one convention, and write them and their rules to a folder.

    ``to`` names a language's reference treebank. Without one, each disagreement is settled on its own.
    ``choose`` overrules that: by a finding's id, the treebank to follow, "none" or "auto". The folder
    remembers such choices, and keeps what a review has decided in its rule files.
    ``progress`` is called with each language as it is finished.
    """
    folder, treebanks = Path(output), of_languages(find_treebanks(sources), several(languages))
    _refuse_a_folder_inside(folder, as_sources(sources))
    require_known(several(to), [treebank.name for treebank in treebanks], "treebank")
    groups = group_treebanks(sorted(treebanks, key=lambda each: each.name), across_languages=False)
    plans = [_plan(name, group, several(to), only_valid) for name, group in groups.items()]
    inputs = [Path(source) for plan in plans for each in plan.treebanks for source in each.sources]
    if not force:
        for plan in plans:
            refuse_unreadable_record(record_path(folder, plan.language))
    check_outputs([output for plan in plans for output in _outputs(plan, folder)], inputs, force=force)
    settle_choices(plans, choose or {}, folder)

    def size(plan: UnifiedLanguage) -> int:
        return sum(Path(source).stat().st_size for each in plan.treebanks for source in each.sources)

    work = partial(_finish_language, folder=folder, jobs=max(jobs // len(plans), 1))
    finished = []
    for record in as_they_finish(work, sorted(plans, key=size, reverse=True), jobs):
        finished.append(record)
        if progress:
            progress(record)
    return Unification(folder, sorted(finished, key=lambda record: record.language))


def unify_again(
    folder: str | Path, language: str, choose: Mapping[str, str], *, jobs: int = 1
) -> Unification:
    """Bring one language of an earlier run up to date with new choices and with its rule files."""
    record = read_record(record_path(Path(folder), language))
    treebanks = [_treebank(record, each, map(Path, each.sources)) for each in record.treebanks]
    to = [record.reference] if record.reference else []
    return unify(treebanks, folder, to=to, choose=choose, only_valid=record.only_valid, jobs=jobs)


def _refuse_a_folder_inside(folder: Path, sources: Sequence[Source]) -> None:
    for source in sources:
        if isinstance(source, str | Path) and folder.resolve().is_relative_to(Path(source).resolve()):
            raise HarmonizeError(f"lies inside the input {source}; choose a folder outside it", folder)


def _plan(
    language: str, treebanks: Sequence[Treebank], to: Sequence[str], only_valid: bool
) -> UnifiedLanguage:
    """A record with nothing done yet."""
    members = []
    for treebank in treebanks:
        files = [file for file in treebank.files if isinstance(file, Path) and file != STDIN]
        if len(files) < len(treebank.files):
            raise HarmonizeError(f"unify needs files, and {treebank.name} is text or a pipe")
        members.append(
            UnifiedTreebank(treebank.name, sorted(str(file.absolute()) for file in files), treebank.code)
        )
    references = [each.name for each in members if each.name in to]
    if len(references) > 1:
        raise HarmonizeError(f"a language has one reference, not {' and '.join(references)}")
    return UnifiedLanguage(language, members, "".join(references), only_valid)


def _outputs(plan: UnifiedLanguage, folder: Path) -> list[Output]:
    outputs: list[Output] = [(record_path(folder, plan.language), RECORD)]
    for each in plan.treebanks:
        outputs.append((folder / each.rule_file, LEARNED_RULES))
        for source in each.sources:
            outputs += outputs_at(f"{folder / each.folder}/", [Path(source)], None, ())
    return outputs


def _finish_language(plan: UnifiedLanguage, folder: Path, jobs: int) -> UnifiedLanguage:
    """Do what an earlier run has not done. The record is written last, so it vouches for all the rest."""
    settings = RepairSettings(only_valid=plan.only_valid)
    inputs = [Path(source) for each in plan.treebanks for source in each.sources]
    asked = __version__, settings, plan.reference, sorted(plan.choices.items()), list(map(str, inputs))
    plan.learned, plan.settings = checksum(inputs, repr(asked)), asdict(settings)
    outputs = [folder / path for each in plan.treebanks for path in (each.rule_file, *each.files)]

    record = earlier_record(plan, folder)
    has_rules = all((folder / each.rule_file).is_file() for each in plan.treebanks)
    if not record or record.learned != plan.learned or not has_rules:
        record = plan
        _learn(record, folder, settings, jobs)
    elif record.written == checksum(outputs):
        return record
    for each in record.treebanks:
        _convert(each, folder, jobs)
    _measure_after(record, folder)
    record.written = checksum(outputs)
    record.save(folder)
    return record


def _treebank(record: UnifiedLanguage, member: UnifiedTreebank, files: Iterable[Path]) -> Treebank:
    return Treebank(member.name, record.language, tuple(files), member.code)


def _learn(record: UnifiedLanguage, folder: Path, settings: RepairSettings, jobs: int) -> None:
    """Write the rule files, and fill in the decisions and the shares in dispute before."""
    treebanks = [_treebank(record, each, map(Path, each.sources)) for each in record.treebanks]
    shares, _ = _disputes(treebanks)
    texts = [Text.of_treebank(treebank, treebank.name, without_test=True) for treebank in treebanks]
    consensus = Consensus(
        record.language, texts, settings, reference=record.reference, choices=record.choices
    )
    consensus.learn([text.name for text in texts])
    for member, treebank in zip(record.treebanks, treebanks, strict=True):
        whole, path = Text.of_treebank(treebank, treebank.name), folder / member.rule_file
        stored = Stored.read(path) if LEARNED_RULES.matches(path) else None
        suggestion = consensus.suggestion(whole, jobs=jobs)
        suggestion = keep_decisions(stored.text if stored else "", suggestion, whole, file=path, jobs=jobs)
        if stored and suggestion.note:
            stored.update(suggestion.yaml)
        else:
            write_file(path, suggestion.yaml)
        consensus.note_repairs(member.name, suggestion)
        member.before = shares[member.name]
    record.decisions = list(consensus.decisions.values())


def _convert(member: UnifiedTreebank, folder: Path, jobs: int) -> None:
    rules, sources = load_rules(folder / member.rule_file), list(map(Path, member.sources))
    targets = [folder / path for path in member.files]
    before, after, new = Counter[str](), Counter[str](), Counter[str]()
    member.words, member.edits, member.rules = 0, 0, sum(rule.enabled for rule in rules.rules)
    for source, target in zip(sources, targets, strict=True):
        # The policy on replacing files was applied before any work.
        done = convert(source, rules, output=target, check=True, jobs=jobs, force=True)
        assert done.checks
        member.words += done.words
        member.edits += sum(report.words for report in done.rules)
        for total, counts in (
            (before, done.checks.before),
            (after, done.checks.after),
            (new, done.checks.new),
        ):
            total.update({test: count for (checker, test), count in counts.items() if checker == VALIDATOR})
    member.errors_before, member.errors_after, member.new_errors = before.total(), after.total(), dict(+new)
    copy_companions(sources, targets)


def _measure_after(record: UnifiedLanguage, folder: Path) -> None:
    """Detect in the files as written. What no decision was about is listed as left."""
    if not any(each.edits for each in record.treebanks) and len(record.treebanks) == 1:
        record.treebanks[0].after = record.treebanks[0].before
        return
    converted = [_treebank(record, each, (folder / path for path in each.files)) for each in record.treebanks]
    shares, findings = _disputes(converted)
    for each in record.treebanks:
        each.after = shares[each.name]
    record.decisions = [decision for decision in record.decisions if decision.why != UNSEEN]
    known = {decision.finding.id for decision in record.decisions}
    record.decisions += [Decision(each, None, "unseen", UNSEEN) for each in findings if each.id not in known]


def _disputes(treebanks: Sequence[Treebank]) -> tuple[dict[str, dict[str, float]], list[Finding]]:
    """As `detect` reports them: each treebank's share of words in dispute, and the findings."""
    tables = [treebank.read((*COLUMNS, "comments", "file")) for treebank in treebanks]
    language = Language(treebanks[0].language, treebanks, tables)
    drafts = find_drafts(language, ReportSettings()) if len(treebanks) > 1 else []
    return shares_in_dispute(language, drafts), describe_all(language, drafts)
