"""Small experiments for the tests. The fast parser trains on these in a fraction of a second."""

import harmonize
from harmonize.experiments.spec import load_spec
from tests.helpers import NORTH, SOUTH, rule, write

NORTH_TEST = NORTH / "qsy_north-ud-test.conllu"
SOUTH_TRAIN = SOUTH / "qsy_south-ud-train.conllu"
OBL = rule("match: {w: {deprel: nmod, head: h}, h: {upos: VERB}}, set: {w: {deprel: obl}}")
FAST = "parser: fast\ntags: gold\n"
QUICKLY = ("--parser", "fast", "--tags", "gold")


def spec(study, settings=FAST):
    return load_spec(write("e.yaml", f"{settings}studies: [{{{study}}}]\n"))


def fast(given, **settings):
    return given.override(**{"parsers": ["fast"], "tags": ["gold"], **settings})


def planned(given, kind="parser", **options):
    """The labels of the jobs of one kind."""
    jobs = harmonize.run_experiment(given, dry_run=True, **options).jobs
    return [job["job"] for job in jobs if job["kind"] == kind]


def first_sentences(path, count, name):
    return write(name, "\n\n".join(path.read_text().split("\n\n")[:count]) + "\n\n")
