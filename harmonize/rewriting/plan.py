"""Choose the order in which a pattern's words are bound, and how each is found."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from harmonize.rewriting.model import NO_HEAD, Condition, Joint, Link, Pattern

# Ways to reach a new word from a bound one, cheapest first.
ROUTES = ("head", "next", "previous", "child", "sibling", "sentence")
# By the kind of link: the route to the word that it is written on, and to the word that it names.
_TO_OWN_WORD = {"head": "child", "just_before": "previous", "just_after": "next"}
_TO_NAMED_WORD = {"head": "head", "just_before": "next", "just_after": "previous"}


class _Way(NamedTuple):
    """One way to reach a word that is not bound yet."""

    name: str
    route: str
    origin: str  # the bound word that it starts from
    link: Link | None  # the one that it follows, which then needs no check


@dataclass(frozen=True)
class Step:
    name: str  # of the word that it binds
    route: str
    origin: str  # the bound word that the route starts from
    conditions: tuple[Condition, ...]
    links: tuple[Joint, ...]  # those that can be checked once this word is bound


@lru_cache(maxsize=4096)
def plan(pattern: Pattern) -> tuple[Step, ...]:
    """The first step only checks the words that are bound from the start."""
    bound = list(pattern.outer or pattern.names[:1])
    unchecked = list(pattern.links)

    def now_checkable() -> tuple[Joint, ...]:
        ready = tuple(link for link in unchecked if all(read.word in bound for read in link.reads))
        unchecked[:] = [link for link in unchecked if link not in ready]
        return ready

    def conditions_on(*names: str) -> tuple[Condition, ...]:
        return tuple(condition for condition in pattern.conditions if condition.word in names)

    steps = [Step("", "", "", conditions_on(*bound), now_checkable())]
    while waiting := [name for name in pattern.names if name not in bound]:
        ways = [way for name in waiting for way in _ways_to(name, bound, pattern)]
        cheapest = min(ways, key=lambda way: ROUTES.index(way.route))
        bound.append(cheapest.name)
        links = tuple(link for link in now_checkable() if link is not cheapest.link)
        steps.append(
            Step(cheapest.name, cheapest.route, cheapest.origin, conditions_on(cheapest.name), links)
        )
    return tuple(steps)


def _ways_to(name: str, bound: list[str], pattern: Pattern) -> list[_Way]:
    ways = [_Way(name, "sentence", bound[0], None)]
    for link in pattern.links:
        if not isinstance(link, Link) or link.negated or len(link.others) > 1 or link.others[0] == NO_HEAD:
            continue  # it does not tie one word to one other
        if link.word == name:
            origin, routes = link.others[0], _TO_OWN_WORD
        elif link.others[0] == name:
            origin, routes = link.word, _TO_NAMED_WORD
        else:
            continue
        route = "sibling" if link.fields == ("head", "head") else routes.get(link.kind)
        if route and origin in bound:
            ways.append(_Way(name, route, origin, link))
    return ways
