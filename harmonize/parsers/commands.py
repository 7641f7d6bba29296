"""The user's own parser as a back end: a train command and a parse command, from a parser file."""

import hashlib
import io
import json
import os
import re
import sys
import zipfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Self

from pydantic import AfterValidator, model_validator

from harmonize.bundled_files import bundled
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.parsers.child import run_child, scratch_folder
from harmonize.parsers.interface import JobError, Output, Parser, Stage, Training, Watch
from harmonize.results import Row
from harmonize.yamlmodel import Mistake, YamlModel, read_model

FORMAT_VERSION = 1
BUNDLED = "experiments/parsers"
SECONDS_PER_WORD = 0.01  # a guess: such a parser is usually neural, and the slowest in the run
_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_EVERYWHERE = ("python",)
_IN_JOBS = ("tags", "model", *_EVERYWHERE)


def _command(needs: tuple[str, ...], may_have: tuple[str, ...]) -> AfterValidator:
    def check(arguments: tuple[str, ...]) -> tuple[str, ...]:
        used = _placeholders(arguments)
        if unknown := sorted(used - {*needs, *may_have}):
            known = [f"{{{name}}}" for name in dict.fromkeys((*needs, *may_have))]
            raise Mistake(f"unknown placeholder {{{unknown[0]}}}. {did_you_mean(unknown[0], known)}")
        if missing := [name for name in needs if name not in used]:
            raise Mistake(f'this command needs the argument "{{{missing[0]}}}"')
        return arguments

    return AfterValidator(check)


def _placeholders(arguments: tuple[str, ...]) -> set[str]:
    return {name for argument in arguments for name in _PLACEHOLDER.findall(argument)}


class ParserFile(YamlModel):
    description: str = ""
    train: Annotated[tuple[str, ...], _command(("train", "model"), ("seed", "preset", *_IN_JOBS))]
    parse: Annotated[tuple[str, ...], _command(("input", "output", "model"), _IN_JOBS)]
    fingerprint: Annotated[tuple[str, ...], _command((), _EVERYWHERE)] = ()  # prints the parser's version

    @model_validator(mode="after")
    def _runs_no_shell_line(self) -> Self:
        for key in ("train", "parse"):
            if len(getattr(self, key)) == 1:
                raise Mistake("write the program and each argument as an item of its own", key)
        return self

    @property
    def commands(self) -> list[tuple[str, ...]]:
        return [command for command in (self.train, self.parse, self.fingerprint) if command]

    @property
    def has_presets(self) -> bool:
        return "preset" in _placeholders(self.train)


def read_parser_file(path: Path) -> ParserFile:
    return read_model(ParserFile, path, FORMAT_VERSION)


@dataclass(frozen=True, kw_only=True)
class CommandParser(Parser):
    file: ParserFile
    # The commands run in the parser file's folder. None is that of the bundled ones, on each machine.
    folder: Path | None

    model_suffix = ".zip"

    @property
    def trains_per_tags(self) -> bool:
        return "tags" in _placeholders(self.file.train)

    def __getstate__(self) -> dict[str, object]:
        """A worker must find out its own version."""
        return {name: value for name, value in vars(self).items() if name != "_version"}

    def fingerprint(self) -> str:
        """Covers the commands, the files that they name, such as scripts, and the version."""
        named = [self._home / argument for command in self.file.commands for argument in command]
        scripts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in named if os.path.isfile(path)]  # noqa: PTH113 (Path.is_file raises on a name that is too long)
        content = json.dumps([self.file.commands, scripts, self._version])
        return hashlib.sha256(content.encode()).hexdigest()[:12]

    def settings(self) -> Row:
        return {"command": " ".join(self.file.train), "command_version": self._version}

    def stages(self, training: Training, tags: str) -> list[Stage]:
        offered = {"seed": str(training.seed), "preset": self.preset, "tags": tags}
        used = {name: offered[name] for name in sorted(offered.keys() & _placeholders(self.file.train))}
        cost = SECONDS_PER_WORD * len(training.table)
        return [Stage("parser", training.conllu(), json.dumps(used), cost=cost)]

    def train(self, stage: Stage, previous: bytes | None, watch: Watch) -> Output:
        with scratch_folder() as scratch:
            paths = {"train": scratch / "train.conllu", "model": scratch / "model"}
            paths["train"].write_bytes(stage.data)
            seconds = self._run(self.file.train, paths | json.loads(stage.options), scratch, watch)
            if not paths["model"].exists():
                raise JobError(f"{self.name}: the train command wrote no file or folder at {{model}}")
            return Output(_zipped(paths["model"]), seconds)

    def parse(self, model: bytes, text: bytes, tags: str, watch: Watch) -> Output:
        with scratch_folder() as scratch:
            paths = {name: scratch / f"{name}.conllu" for name in ("input", "output")}
            paths["input"].write_bytes(text)
            with zipfile.ZipFile(io.BytesIO(model)) as archive:
                archive.extractall(scratch)
            values = {**paths, "model": scratch / "model", "tags": tags}
            seconds = self._run(self.file.parse, values, scratch, watch)
            if not paths["output"].is_file():
                raise JobError(f"{self.name}: the parse command wrote no file at {{output}}")
            return Output(paths["output"].read_bytes(), seconds)

    @property
    def _home(self) -> Path:
        return self.folder or bundled(BUNDLED)

    @cached_property
    def _version(self) -> str:
        if not self.file.fingerprint:
            return ""
        with scratch_folder() as scratch:
            try:
                self._run(self.file.fingerprint, {}, scratch, lambda steps: True)
            except JobError as error:
                raise HarmonizeError(str(error)) from None
            return " ".join((scratch / "log").read_bytes().decode(errors="replace").split())

    def _run(self, command: tuple[str, ...], values: dict[str, object], scratch: Path, watch: Watch) -> float:
        python = os.environ.get("HARMONIZE_PYTHON") or sys.executable
        # The command runs in another folder, where a relative path to Python would mean something else.
        values = values | {"python": Path(python).absolute() if os.sep in python else python}
        arguments = [_PLACEHOLDER.sub(lambda found: str(values[found[1]]), each) for each in command]
        return run_child(arguments, name=self.name, folder=self._home, log=scratch / "log", watch=watch)


def _zipped(model: Path) -> bytes:
    """A file or a folder, under its own name."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", strict_timestamps=False) as archive:
        for path in [model, *sorted(model.rglob("*"))]:
            archive.write(path, path.relative_to(model.parent))
    return buffer.getvalue()
