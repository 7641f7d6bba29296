"""The variants that a user has chosen for `unify`, in this run or an earlier one."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from harmonize.detection.selection import require_known
from harmonize.errors import HarmonizeError
from harmonize.induction.decisions import kept_rules
from harmonize.induction.unified import UnifiedLanguage, earlier_record
from harmonize.induction.voting import NOBODY, follow
from harmonize.outputs import LEARNED_RULES
from harmonize.yamledit import Stored

AUTOMATIC = "auto"  # in place of a treebank, as a user's choice: forget the earlier choice


def settle_choices(plans: Sequence[UnifiedLanguage], choose: Mapping[str, str], folder: Path) -> None:
    """Give each plan the choices of earlier runs, and the new ones that are about its findings."""
    owners: dict[str, tuple[UnifiedLanguage, list[str]]] = {}  # by a finding's id; with the possible choices
    for plan in plans:
        if earlier := earlier_record(plan, folder):
            plan.choices = dict(earlier.choices)
            owners |= {key: (plan, []) for key in earlier.choices}
            for finding in (decision.finding for decision in earlier.decisions):
                owners[finding.id] = plan, [name for each in finding.variants for name in each.treebanks]
    if choose and not owners:
        raise HarmonizeError("has no decisions to choose among yet; run unify without a choice first", folder)
    require_known(choose, owners, "finding")
    for key, name in choose.items():
        plan, names = owners[key]
        require_known([name], [*names, NOBODY, AUTOMATIC], f"choice for {key}:")
        plan.choices = {
            other: value for other, value in (plan.choices | {key: name}).items() if value != AUTOMATIC
        }
    for plan in plans:
        if contrary := ", ".join(_contrary_rules(plan, folder)):
            raise HarmonizeError(
                f"You have reviewed or edited rules that go against your choices: {contrary}. "
                "Learning again would keep them, so reject or clear them first."
            )


def _contrary_rules(plan: UnifiedLanguage, folder: Path) -> Iterator[str]:
    """Those that would go on moving a treebank which a choice now leaves as it is."""
    earlier = earlier_record(plan, folder)
    chosen = [each for each in earlier.decisions if each.finding.id in plan.choices] if earlier else []
    for member in plan.treebanks:
        names: set[str] = set()
        for decision in chosen:
            winner = follow(decision.finding, plan.choices[decision.finding.id], "user").variant
            if not winner or member.name in winner.treebanks:
                own = (repair for repair in decision.repairs if repair["treebank"] == member.name)
                names.update(name for repair in own for name in repair["rules"])
        path = folder / member.rule_file
        for rule in kept_rules(Stored.read(path).text, path) if names and LEARNED_RULES.matches(path) else ():
            if rule.enabled and rule.name in names:
                yield f"{rule.name} of {member.name}"
