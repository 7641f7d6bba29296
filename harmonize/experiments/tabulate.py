"""Score finished runs, and compare each condition with its baseline over the seeds."""

from dataclasses import asdict, dataclass, field, fields
from statistics import mean, stdev

from harmonize import __version__
from harmonize.experiments.datasets import Dataset, short_hash
from harmonize.experiments.jobs import Job
from harmonize.experiments.plan import Planner, Run, Setting
from harmonize.experiments.result import SUMMARY_LABELS, ExperimentResult
from harmonize.parsers.interface import TREE_COLUMNS, reread
from harmonize.scoring.evaluate import Scores, score
from harmonize.scoring.significance import Difference, paired_bootstrap, relation_changes

METRICS = ("las", "uas", "clas", "upos")


@dataclass
class Cell:
    """One setting on one test, over the seeds."""

    setting: Setting
    test: str
    recipe: str | None
    by_seed: dict[int, Scores] = field(default_factory=dict)


def tabulate(runs: list[Run], planner: Planner, result: ExperimentResult) -> None:
    """Add one study's rows to the result."""
    tables: dict[tuple[str, ...], dict[str, Cell]] = {}  # by parser, tags and test, then by condition
    for run, test, job in _finished_parses(runs):
        setting = run.setting
        scores = score(test.table, reread(planner.graph.output(job)))
        _add_run(run, test, scores, planner, result)
        cells = tables.setdefault((setting.parser.label, setting.tags, test.name), {})
        cell = cells.setdefault(setting.condition.name, Cell(setting, test.name, run.recipe))
        cell.by_seed[run.training.seed] = scores
    for cells in tables.values():
        for cell in cells.values():
            _summarise(cell, cells.get(cell.setting.condition.baseline or ""), result)


def _finished_parses(runs: list[Run]) -> list[tuple[Run, Dataset, Job]]:
    """In the order of the results: by parser, condition, seed, test, and last by tags."""
    by_place: dict[tuple[object, ...], list[tuple[Run, Dataset, Job]]] = {}
    for run in runs:
        for test, job in zip(run.setting.tests, run.parses, strict=True):
            place = run.setting.parser.label, run.setting.condition, run.training.seed, test
            by_place.setdefault(place, []).append((run, test, job))
    return [(run, test, job) for parses in by_place.values() for run, test, job in parses if job.finished]


def _add_run(run: Run, test: Dataset, scores: Scores, planner: Planner, result: ExperimentResult) -> None:
    setting = run.setting
    parser, parts, study = setting.parser, setting.condition.parts, setting.study.name
    key = setting.key(test.name) | {"seed": run.training.seed}
    figures = {name: scores.metric(name) for name in METRICS}
    sizes = {"words": len(test.table), "sentences": test.table.sentences}
    origin = {
        "study": study,
        "rules": " ".join(file for part in parts for file in part.rule_files),
        **parser.settings(),
        "harmonize": __version__,
        "train_sha256": short_hash(parser.file_for(run.training).conllu()),
        "test_sha256": short_hash(planner.text(test.table, TREE_COLUMNS)),
        "note": "; ".join(dict.fromkeys(note for each in (*parts, test) for note in each.notes)),
    }
    result.scores.append(key | figures | sizes | origin | {"parser": parser.name, "recipe": run.recipe})
    result.relations += [key | row | {"study": study, "parser": parser.name} for row in scores.rows()]


def _summarise(cell: Cell, baseline: Cell | None, result: ExperimentResult) -> None:
    study, condition = cell.setting.study, cell.setting.condition
    key = {"study": study.name} | cell.setting.key(cell.test)
    parser = {"parser": cell.setting.parser.name}

    def published(measure: str, name: str | None) -> float | None:
        return study.spec.published.get(cell.test, {}).get(measure, {}).get(name or "")

    las = [scores.las for scores in cell.by_seed.values()]
    row = key | {"seeds": len(las), "las": mean(las), "sd": stdev(las) if len(las) > 1 else None}
    row |= {"published": published("las", condition.name), "baseline": condition.baseline}
    row |= dict.fromkeys(each.name for each in fields(Difference))

    # A failed job can leave a seed on one side only.
    if baseline and (seeds := [seed for seed in cell.by_seed if seed in baseline.by_seed]):
        before, after = ([side.by_seed[seed] for seed in seeds] for side in (baseline, cell))
        row |= asdict(paired_bootstrap([s.counts["las"] for s in before], [s.counts["las"] for s in after]))
        for change in relation_changes(before, after):
            relation = change["relation"]
            extras = {
                "published_a": published(relation, condition.baseline),
                "published_b": published(relation, condition.name),
                "focus": relation in study.spec.relations,
            }
            result.relation_changes.append(key | {"baseline": condition.baseline} | change | extras | parser)

    labels = condition.labels | {"recipe": cell.recipe, "trained_on": _in_words(cell.setting)}
    result.summary.append(row | parser | {name: labels.get(name) for name in SUMMARY_LABELS})


def _in_words(setting: Setting) -> str:
    return " and ".join(f"converted {p.name}" if p.rules else p.name for p in setting.condition.parts)
