"""The official validator, put to single sentences, on several cores."""

import inspect
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from harmonize.errors import HarmonizeError
from harmonize.rewriting.model import Rule
from harmonize.treebank.naming import language_code

if TYPE_CHECKING:
    from concurrent.futures import ProcessPoolExecutor

UNIVERSAL = "ud"
_BATCH = 100  # sentences: about a fifth of a second of work, which repays sending them to another process
_QUOTED_WORD = re.compile(r" \('.*\)| in '.*'")  # the part of a message that shows the word and not the fault
_NO_HEAD = re.compile(r"^([0-9]+\t(?:[^\t]*\t){5})_")
_LINE_CHECKS = ("check_upos", "check_feats_format", "check_deprel_format", "check_deps_format", "check_misc")


class Fault(NamedTuple):
    """What a checker says about a sentence."""

    test: str
    word: int  # its number, or 0 for the whole sentence
    message: str
    detail: str = ""  # tells it from other faults of this test and word, such as those of other features
    check: str = ""  # the validator's method that found it


class Job(NamedTuple):
    lines: list[str]
    language: str
    words: Sequence[int] | None = None  # run only the checks that start from these words
    checks: frozenset[str] | None = None  # and of those, only these


class Workers:
    """Processes that start when there is first enough work for them."""

    def __init__(self, count: int = 1) -> None:
        self._count = count
        self._pool: ProcessPoolExecutor | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def map(self, function: Callable[[Job], list[Fault]], jobs: Sequence[Job]) -> list[list[Fault]]:
        if self._count == 1 or len(jobs) < 2 * _BATCH:
            return list(map(function, jobs))
        from concurrent.futures import ProcessPoolExecutor

        first = function(jobs[0])  # loads what it needs, which forked workers then inherit
        self._pool = self._pool or ProcessPoolExecutor(self._count, initializer=_leave_signals_to_parent)
        return [first, *self._pool.map(function, jobs[1:], chunksize=_BATCH)]


def _leave_signals_to_parent() -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)


def language_of(file: str, rules: Iterable[Rule], chosen: str = "") -> str:
    """The code to validate with: one that the validator knows, or else `UNIVERSAL`."""
    codes = (chosen, language_code(Path(file)), *(rule.language for rule in rules))
    return next((code for code in codes if code and is_known_language(code)), UNIVERSAL)


def require_known_language(code: str) -> None:
    if not is_known_language(code):
        raise HarmonizeError(
            f"the validator does not know the language '{code}'; give a code such as la or en"
        )


def is_known_language(code: str) -> bool:
    return bool(_official().data.is_known_language(code))


@cache
def _official() -> Any:
    from udtools.validator import Validator

    validator = Validator(output=None)
    validator.incfg["no_warnings"] = True
    return validator


@cache
def _word_checks(level: int) -> dict[str, Callable[[Any, Any], None]]:
    """The validator's tests of levels 3 and up. Each takes one node of a tree."""
    validator = _official()
    classes = [
        cls for cls in type(validator).__mro__ if cls.__name__ in {f"Level{n}" for n in range(3, level + 1)}
    ]
    methods = {
        name: getattr(validator, name) for cls in classes for name in vars(cls) if name.startswith("check_")
    }
    return {
        name: m for name, m in methods.items() if list(inspect.signature(m).parameters) == ["state", "node"]
    }


def validate(job: Job) -> list[Fault]:
    """The errors of one sentence."""
    from udtools.state import State

    validator, state = _official(), State()
    validator.lang, validator.level = job.language, 3 if job.language == UNIVERSAL else 5
    # Two tests depend on whether the treebank has features and empty nodes anywhere. Assume that it does.
    state.seen_morpho_feature = state.seen_empty_node = 1
    found_by: list[str] = []
    try:
        if job.words is None:
            state.current_line = len(job.lines) + 1
            validator.validate_sentence([*job.lines, ""], state)
        else:
            _check_words(job, job.words, state, found_by)
    except (AssertionError, AttributeError, IndexError, KeyError, TypeError, ValueError):
        return [Fault("unreadable", 0, "The validator cannot read this sentence.")]
    faults = []
    for number, error in enumerate(state.error_tracker):
        line = job.lines[error.lineno - 1] if 0 < error.lineno <= len(job.lines) else ""
        word = line.partition("\t")[0]
        on_word = word.isdecimal() and error.testclass.name != "METADATA"
        detail = _QUOTED_WORD.sub("", error.message) if error.level == 4 else ""
        check = found_by[number] if found_by else ""
        faults.append(Fault(error.testid, int(word) if on_word else 0, error.message, detail, check))
    return faults


def _check_words(job: Job, words: Sequence[int], state: Any, found_by: list[str]) -> None:
    """Leave out the tests of the whole sentence, which are of level 2 and which the engine sees to itself."""
    validator = _official()
    line_numbers = {line.partition("\t")[0]: number for number, line in enumerate(job.lines, 1)}
    state.current_node_linenos = line_numbers
    # Text without heads is taken to have only roots, so that its tags and features are still judged.
    nodes = validator.build_tree_udapi([_NO_HEAD.sub(r"\g<1>0", line) for line in job.lines]).descendants
    checks = _word_checks(validator.level)
    for name in (*_LINE_CHECKS, *checks):
        if job.checks is None or name in job.checks:
            for word in words:
                if name in checks:
                    checks[name](state, nodes[word - 1])
                else:
                    number = line_numbers[str(word)]
                    getattr(validator, name)(state, job.lines[number - 1].split("\t"), number)
            found_by += [name] * (len(state.error_tracker) - len(found_by))
