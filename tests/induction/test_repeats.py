"""A rule is learned a second time where a later one has made new matches for it."""

from dataclasses import replace

from harmonize.induction.learner import ALL_COLUMNS, Learner
from harmonize.induction.rule_file import rule_data
from harmonize.induction.settings import RepairSettings
from harmonize.induction.target import Target
from harmonize.rewriting.loader import build_rules
from harmonize.treebank.naming import one_treebank
from tests.helpers import NORTH, SOUTH


def test_a_repeat_has_an_id_and_a_checksum_of_its_own():
    source, target = (one_treebank(each).read().keep(ALL_COLUMNS) for each in (NORTH, SOUTH))
    learned = Learner(source, RepairSettings()).learn([Target("South", target)])[0]
    first, repeat = build_rules({"rules": rule_data([learned, replace(learned)], ["", ""])}).rules
    assert first.id == first.checksum == learned.rule.id
    assert repeat.id == repeat.checksum == f"{first.id}-2"
