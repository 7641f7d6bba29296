"""Choose the order in which a pattern's words are bound, and how each is found."""

from dataclasses import dataclass
from functools import lru_cache

from harmonize.rewriting.model import NO_HEAD, Condition, Joint, Link, Pattern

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

    conditions = tuple(condition for condition in pattern.conditions if condition.word in bound)
    steps = [Step("", "", "", conditions, now_checkable())]
    while waiting := [name for name in pattern.names if name not in bound]:
        options = [(name, way) for name in waiting for way in _routes(name, bound, pattern)]
        name, (route, origin, used) = min(options, key=lambda option: ROUTES.index(option[1][0]))
        bound.append(name)
        links = tuple(link for link in now_checkable() if link is not used)
        conditions = tuple(condition for condition in pattern.conditions if condition.word == name)
        steps.append(Step(name, route, origin, conditions, links))
    return tuple(steps)


def _routes(name: str, bound: list[str], pattern: Pattern) -> list[tuple[str, str, Link | None]]:
    """Each way to the word: its route, the bound word that it starts from, and the link that it follows."""
    routes: list[tuple[str, str, Link | None]] = [("sentence", bound[0], None)]
    for link in (link for link in pattern.links if isinstance(link, Link)):
        other = link.others[0]
        if link.negated or len(link.others) > 1 or other == NO_HEAD or name not in (link.word, other):
            continue
        origin, table = (other, _FORWARD) if link.word == name else (link.word, _BACKWARD)
        route = "sibling" if link.fields == ("head", "head") else table.get(link.kind)
        if route and origin in bound:
            routes.append((route, origin, link))
    return routes
