"""Experiment specs: what to train on, with which rules and parsers, and what to test on.

The models' fields are the keys of a spec file, which docs/experiments.md describes.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    Tag,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)

from harmonize.bundled_files import find_yaml
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.parsers import udpipe
from harmonize.parsers.choose import DEFAULT, locate_parser
from harmonize.parsers.interface import GIVEN_COLUMNS
from harmonize.parsers.pooling import RECIPES
from harmonize.treebank.folders import SPLITS
from harmonize.yamlmodel import (
    Many,
    Mistake,
    Named,
    Pairs,
    Some,
    Text,
    YamlModel,
    explain,
    one_of,
    read_model,
)

T = TypeVar("T")

FORMAT_VERSION = 1
HALVES = {"all": slice(None), "odd": slice(0, None, 2), "even": slice(1, None, 2)}
OVERLAP = ("refuse", "drop-test", "drop-train", "keep")


@dataclass(frozen=True)
class Place:
    """Where a spec says something. All places are equal, so data that is named twice is loaded once."""

    file: str | None = field(default=None, compare=False)
    line: int | None = field(default=None, compare=False)


def _rule_file(name: Any, info: ValidationInfo) -> Any:
    if not isinstance(name, str | Path):
        raise Mistake("expected the name of a rule file here")
    try:
        return find_yaml(name, "rules", info.context or Path())
    except HarmonizeError as error:
        raise Mistake(str(error)) from None


def _parser(name: str, info: ValidationInfo) -> str:
    try:
        return locate_parser(name, info.context or Path())
    except HarmonizeError as error:
        raise Mistake(str(error)) from None


def _split_or(default: str) -> AfterValidator:
    return AfterValidator(lambda data: data.changed(split=data.split or default))


Distinct = Annotated[Some[T], AfterValidator(lambda items: tuple(dict.fromkeys(items)))]
RuleFile = Annotated[Path, BeforeValidator(_rule_file)]
ParserName = Annotated[str, AfterValidator(_parser)]
Preset = Annotated[str, one_of(udpipe.PRESETS, "preset")]
Seed = Annotated[int, Field(ge=0, lt=10**18)]


class Data(YamlModel):
    """Some sentences of one treebank, and the rules to apply to them."""

    data: str  # a path or a UD name
    name: str = ""
    split: Annotated[str, one_of((*SPLITS, "all"), "split")] = ""  # by default, as the data is used
    sentences: Annotated[str, one_of(HALVES, "choice of sentences")] = "all"
    rules: Many[RuleFile] = ()
    suggest: "Annotated[Data, _split_or('train')] | None" = None  # learn rules toward this, after `rules`
    place: Place = Place()

    not_in_files = ("place",)

    @classmethod
    def expand(cls, value: Any) -> Any:
        """A bare name stands for a mapping with only ``data``."""
        if not isinstance(value, Text | Pairs):
            return value
        keys = value if isinstance(value, Pairs) else {"data": value}
        return {**keys, "place": Place(value.node.file, value.node.line)}

    def changed(self, **fields: Any) -> Self:
        return self.model_copy(update=fields)

    def error(self, cause: str) -> HarmonizeError:
        return HarmonizeError(cause, self.place.file, self.place.line)


TrainingData = Annotated[Data, _split_or("train")]
TestData = Annotated[Data, _split_or("test")]


class Pooled(YamlModel):
    """Sources and a target, trained on together by the recipe that does best on a part of the target."""

    pool: Some[TrainingData]
    target: TrainingData
    recipes: Distinct[Annotated[str, one_of(RECIPES, "recipe")]] = ()  # by default, all that the parser has


def _kind_of_condition(value: Any) -> str:
    return (
        "pooled" if isinstance(value, Pooled) or (isinstance(value, dict) and "pool" in value) else "merged"
    )


Condition = Annotated[
    Annotated[Some[TrainingData], Tag("merged")] | Annotated[Pooled, Tag("pooled")],
    Discriminator(_kind_of_condition),
]


class Study(YamlModel):
    """Conditions that are scored on the same tests, and compared with the first of them."""

    name: str = ""
    train: str = ""  # a label in the results
    conditions: Named[Condition] = Field(default_factory=dict)
    tests: Many[TestData] = ()
    matrix: Many[TrainingData] = ()  # stands for one condition per treebank that has training data
    rules: Many[RuleFile] = ()  # these two repeat a matrix with converted treebanks
    suggest: bool = False
    ablate: str = ""  # a condition to repeat without each of its rules
    relations: Many[str] = ()
    published: Named[Named[Named[float]]] = Field(default_factory=dict)  # by test, measure and condition
    preset: Distinct[Preset] = ()  # these two replace the spec's
    seeds: Distinct[Seed] = ()

    @model_validator(mode="after")
    def _check_whole(self) -> Self:
        if not self.matrix and not (self.conditions and self.tests):
            raise Mistake("a study needs at least one condition and one test, or a matrix")
        for key in ("rules", "suggest"):
            if getattr(self, key) and not self.matrix:
                raise Mistake(f"here '{key}' needs a matrix; write it beside a condition's 'data'", key)
        if self.ablate:
            self._require_condition(self.ablate, "ablate")
        for test, measures in self.published.items():
            for measure, figures in measures.items():
                for condition in figures:
                    self._require_condition(condition, "published", test, measure, condition)
        return self

    def _require_condition(self, name: str, *keys: str) -> None:
        if name not in self.conditions:
            raise Mistake(f"unknown condition '{name}'. {did_you_mean(name, self.conditions)}", *keys)


class UDPipeOptions(YamlModel):
    tagger: Named[str] = Field(default_factory=dict)
    parser: Named[str] = Field(default_factory=dict)

    @field_validator("tagger", "parser")
    @classmethod
    def _check(cls, options: dict[str, str], info: ValidationInfo) -> dict[str, str]:
        for name, value in options.items():
            if fault := udpipe.option_fault(str(info.field_name), name, value):
                raise Mistake(fault, name)
        return options


class Spec(YamlModel):
    studies: Some[Study]
    title: str = ""
    description: Annotated[str, AfterValidator(str.strip)] = ""
    release: str = ""
    parser: Distinct[ParserName] = (DEFAULT,)
    preset: Distinct[Preset] = ("default",)
    seeds: Distinct[Seed] = (0,)
    tags: Distinct[Annotated[str, one_of(GIVEN_COLUMNS, "tag setting")]] = tuple(GIVEN_COLUMNS)
    overlap: Annotated[str, one_of(OVERLAP, "overlap setting")] = "refuse"
    udpipe: UDPipeOptions = UDPipeOptions()
    name: str = "experiment"  # of the files that its results are stored in
    folder: Path = Path()  # relative paths start here
    parser_is_own_choice: bool = False  # the user named the parsers, and no file did

    not_in_files = ("name", "folder", "parser_is_own_choice")

    def override(
        self,
        *,
        parsers: Sequence[str | Path] = (),
        presets: Sequence[str] = (),
        seeds: Sequence[int] = (),
        tags: Sequence[str] = (),
        overlap: str = "",
        release: str = "",
        name: str = "",
    ) -> "Spec":
        """The same experiment with other settings, in every study."""
        given = {
            "parser": list(map(str, parsers)),
            "parser_is_own_choice": bool(parsers),
            "preset": list(presets),
            "seeds": list(seeds),
            "tags": list(tags),
            "overlap": overlap,
            "release": release,
            "name": name,
        }
        changes = {key: value for key, value in given.items() if value}
        cleared: dict[str, Any] = {key: () for key in ("preset", "seeds") if key in changes}
        studies = [study.model_copy(update=cleared) for study in self.studies]
        try:
            return Spec.model_validate({**dict(self), **changes, "studies": studies})
        except ValidationError as error:
            raise HarmonizeError(explain(error.errors()[0])) from None


def load_spec(name: str | Path) -> Spec:
    """Read a spec file, or the bundled spec of that name."""
    path = find_yaml(name, "experiments")
    spec = read_model(Spec, path, FORMAT_VERSION)
    return spec.model_copy(update={"name": path.stem, "folder": path.parent})
