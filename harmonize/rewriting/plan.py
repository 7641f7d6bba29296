"""Choose the order in which a pattern's words are bound, and how each is found."""

from dataclasses import dataclass
from functools import lru_cache

from harmonize.rewriting.model import NO_HEAD, Condition, Link, Pattern

# Ways to reach a new word from a bound one, cheapest first.
ROUTES = ("head", "next", "previous", "child", "sibling", "sentence")
_FORWARD = {"head": "child", "just_before": "previous", "just_after": "next"}
_BACKWARD = {"head": "head", "just_before": "next", "just_after": "previous"}


@dataclass(frozen=True)
class Step:
    name: str
    route: str
    origin: str
    conditions: tuple[Condition, ...]
    links: tuple[Link, ...]  # those that can be checked once this word is bound


@lru_cache(maxsize=4096)
def plan(pattern: Pattern) -> tuple[Step, ...]:
    """The first step only checks the words that are bound from the start."""
    bound = list(pattern.outer or pattern.names[:1])
    conditions = tuple(condition for condition in pattern.conditions if condition.word in bound)
    steps = [Step("", "", "", conditions, tuple(k for k in pattern.links if k.names <= set(bound)))]
    while waiting := [name for name in pattern.names if name not in bound]:
        options = [(name, way) for name in waiting for way in _routes(name, bound, pattern)]
        name, (route, origin, used) = min(options, key=lambda option: ROUTES.index(option[1][0]))
        bound.append(name)
        links = [k for k in pattern.links if name in k.names and k.names <= set(bound) and k is not used]
        conditions = tuple(condition for condition in pattern.conditions if condition.word == name)
        steps.append(Step(name, route, origin, conditions, tuple(links)))
    return tuple(steps)


def _routes(name: str, bound: list[str], pattern: Pattern) -> list[tuple[str, str, Link | None]]:
    routes: list[tuple[str, str, Link | None]] = [("sentence", bound[0], None)]
    for link in pattern.links:
        other = link.others[0]
        if link.negated or len(link.others) > 1 or other == NO_HEAD or name not in link.names:
            continue
        origin, table = (other, _FORWARD) if link.word == name else (link.word, _BACKWARD)
        route = "sibling" if link.fields == ("head", "head") else table.get(link.kind)
        if route and origin in bound:
            routes.append((route, origin, link))
    return routes
