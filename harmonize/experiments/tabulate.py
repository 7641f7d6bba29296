"""Score finished runs, and compare each condition with its baseline over the seeds."""

from dataclasses import asdict, dataclass, fields
from statistics import mean, stdev

from harmonize.experiments.cache import Cache
from harmonize.experiments.jobs import Job
from harmonize.experiments.result import ExperimentResult
from harmonize.experiments.studies import Prepared
from harmonize.results import Row
from harmonize.scoring.evaluate import Scores, score
from harmonize.scoring.significance import Difference, paired_bootstrap, relation_changes
from harmonize.treebank.reader import read


@dataclass(frozen=True)
class Run:
    """One model on one test set."""

    condition: str
    test: str
    preset: str
    tags: str
    seed: int
    job: Job
    provenance: Row


def tabulate(prepared: Prepared, runs: list[Run], cache: Cache, result: ExperimentResult) -> None:
    cells: dict[tuple[str, str, str], dict[str, dict[int, Scores]]] = {}
    for run in (run for run in runs if run.job.finished):
        scores = score(prepared.tests[run.test].table, read([cache.path(run.job.key, "parse")]))
        cells.setdefault((run.preset, run.tags, run.test), {}).setdefault(run.condition, {})[run.seed] = (
            scores
        )
        key = _key(prepared, run.condition, run.test, run.preset, run.tags) | {"seed": run.seed}
        result.scores.append(key | scores.totals() | {"study": prepared.name} | run.provenance)
        result.relations += [key | row | {"study": prepared.name} for row in scores.rows()]
    for (preset, tags, test), by_condition in cells.items():
        for condition in by_condition:
            key = {"study": prepared.name} | _key(prepared, condition, test, preset, tags)
            _summarise(prepared, key, by_condition, result)
    result.repeats += [{"study": prepared.name} | row for row in prepared.repeats]


def _key(prepared: Prepared, condition: str, test: str, preset: str, tags: str) -> Row:
    train = prepared.conditions[condition].name if prepared.study.matrix else prepared.train
    return {"train": train, "condition": condition, "test": test, "preset": preset, "tags": tags}


def _summarise(
    prepared: Prepared, key: Row, by_condition: dict[str, dict[int, Scores]], result: ExperimentResult
) -> None:
    condition, published = key["condition"], prepared.study.published
    baseline = prepared.baselines.get(condition)
    own, base = by_condition[condition], by_condition.get(baseline or "", {})
    las = [scores.las for scores in own.values()]
    row = key | {"seeds": len(las), "las": mean(las), "sd": stdev(las) if len(las) > 1 else None}
    row |= {"published": published.get((key["test"], "las", condition)), "baseline": baseline}
    row |= dict.fromkeys(field.name for field in fields(Difference))
    if seeds := [seed for seed in own if seed in base]:
        a, b = [base[seed] for seed in seeds], [own[seed] for seed in seeds]
        row |= asdict(paired_bootstrap([s.counts["las"] for s in a], [s.counts["las"] for s in b]))
        for change in relation_changes(a, b):
            relation = change["relation"]
            paper = {
                f"published_{side}": published.get((key["test"], relation, name or ""))
                for side, name in (("a", baseline), ("b", condition))
            }
            focus = {"focus": relation in prepared.study.relations}
            result.relation_changes.append(key | {"baseline": baseline} | change | paper | focus)
    result.summary.append(row)
