"""The folder that `unify` writes, and its record of each language."""

import re
import zlib
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from harmonize.errors import HarmonizeError
from harmonize.induction.voting import Decision
from harmonize.outputs import Kind, write_file
from harmonize.results import Row, Tabular

RECORD_VERSION = 1
REPORT = "report.html"


@dataclass
class UnifiedTreebank:
    name: str
    sources: list[str]  # the files that were read, as absolute paths
    code: str  # of the language, as their names give it
    words: int = 0
    rules: int = 0
    edits: int = 0  # the words that each rule changes, added up
    before: dict[str, float] = field(default_factory=dict)  # the share of words in dispute, by column
    after: dict[str, float] = field(default_factory=dict)
    errors_before: int = 0  # of the official validator, in the sentences that changed
    errors_after: int = 0
    new_errors: dict[str, int] = field(default_factory=dict)  # by the validator's test

    @property
    def folder(self) -> Path:
        """Within the output folder, as `rule_file` is."""
        return Path(f"UD_{_file_name(self.name)}")

    @property
    def rule_file(self) -> Path:
        return Path("rules", f"{_file_name(self.name)}.yaml")

    @property
    def files(self) -> list[Path]:
        return [self.folder / Path(source).name for source in self.sources]


@dataclass
class UnifiedLanguage:
    """What is kept of one language, so that a later run can skip it, or change one decision."""

    language: str
    treebanks: list[UnifiedTreebank]
    reference: str = ""
    only_valid: bool = False
    choices: dict[str, str] = field(default_factory=dict)  # by a finding's id, the treebank to follow
    decisions: list[Decision] = field(default_factory=list)
    settings: Row = field(default_factory=dict)
    learned: str = ""  # a checksum of all that the rules were learned from
    written: str = ""  # and one of the rule files and the converted files
    version: int = RECORD_VERSION

    def save(self, folder: Path) -> None:
        write_file(record_path(folder, self.language), _RECORD.dump_json(self) + b"\n")


@dataclass
class Unification(Tabular):
    folder: Path
    languages: list[UnifiedLanguage]

    @classmethod
    def load(cls, folder: str | Path) -> "Unification":
        """All the languages that `unify` has finished in a folder."""
        records = [read_record(path) for path in sorted(Path(folder, "decisions").glob("*.json"))]
        if not records:
            raise HarmonizeError("is not a folder that 'harmonize unify' wrote", Path(folder))
        return cls(Path(folder), records)

    def rows(self) -> list[Row]:
        """A row for each treebank. Shares in dispute are percentages."""
        return [
            {
                "language": language.language,
                "treebank": each.name,
                "words": each.words,
                "rules": each.rules,
                "edits": each.edits,
                "in_dispute_before": 100 * each.before.get("any", 0.0),
                "in_dispute_after": 100 * each.after.get("any", 0.0),
                "errors_before": each.errors_before,
                "errors_after": each.errors_after,
                "new_errors": sum(each.new_errors.values()),
            }
            for language in self.languages
            for each in language.treebanks
        ]

    def to_dict(self) -> Row:
        languages = [_RECORD.dump_python(each, mode="json") for each in self.languages]
        return {"treebanks": self.rows(), "languages": languages}


def record_path(folder: Path, language: str) -> Path:
    return folder / "decisions" / f"{_file_name(language)}.json"


def read_record(path: Path) -> UnifiedLanguage:
    try:
        record = _RECORD.validate_json(path.read_text(encoding="utf-8-sig"))
    except UnicodeError:
        raise HarmonizeError("is not UTF-8, as the records of 'harmonize unify' are", path) from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = " ".join([".".join(map(str, first["loc"])), first["msg"]]).strip()
        raise HarmonizeError(f"is not a record that 'harmonize unify' wrote: {cause}", path) from None
    if record.version > RECORD_VERSION:
        raise HarmonizeError("was written by a later release of harmonize; upgrade to read it", path)
    return record


def refuse_unreadable_record(path: Path) -> None:
    """A record holds the user's choices, so say what is wrong with it before offering to replace it."""
    if path.is_file() and path.stat().st_size:
        try:
            read_record(path)
        except HarmonizeError as error:
            raise HarmonizeError(f"{error}. With --force it is replaced, and its choices are lost") from None


def earlier_record(plan: UnifiedLanguage, folder: Path) -> UnifiedLanguage | None:
    path = record_path(folder, plan.language)
    return read_record(path) if RECORD.matches(path) else None


def checksum(files: list[Path], note: str = "") -> str:
    """Of some files' contents. One that is missing counts as empty."""
    value = zlib.crc32(note.encode())
    for file in (file for file in files if file.is_file()):
        with file.open("rb") as stream:
            while block := stream.read(1 << 20):
                value = zlib.crc32(block, value)
    return f"{value:08x}"


def _file_name(name: str) -> str:
    """A treebank that has no name of UD's goes by its path."""
    return re.sub(r"[^\w.+-]+", "_", name).strip("._")


_RECORD = TypeAdapter(UnifiedLanguage)
RECORD = Kind("a record of 'harmonize unify'", lambda path: bool(read_record(path)))
