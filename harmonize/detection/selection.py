"""Which treebanks `detect` compares with each other, and which results it keeps."""

from collections.abc import Collection, Iterable, Sequence

from harmonize.detection.result import Detection
from harmonize.errors import HarmonizeError, did_you_mean
from harmonize.treebank.naming import Treebank
from harmonize.treebank.ud_standard import RELATIONS, base_relation

# The work grows with the square of the treebanks. This is twice what any language of UD has.
MAX_ACROSS_LANGUAGES = 24


def of_languages(treebanks: Sequence[Treebank], languages: Sequence[str]) -> list[Treebank]:
    """The treebanks of some languages, given by name or code; all of them if none is given."""
    name_of = {
        alias.lower(): treebank.language
        for treebank in treebanks
        for alias in (treebank.code, treebank.language)
        if alias
    }
    for language in languages:
        if language.lower() not in name_of:
            hint = did_you_mean(language, name_of.values())
            raise HarmonizeError(f"no treebank of '{language}' was given. {hint}")
    wanted = {name_of[language.lower()] for language in languages}
    return [treebank for treebank in treebanks if not wanted or treebank.language in wanted]


def group_treebanks(treebanks: Sequence[Treebank], *, across_languages: bool) -> dict[str, list[Treebank]]:
    """The treebanks of each language; or all in one group, with a name such as ``Galician+Portuguese``."""
    languages = sorted({treebank.language for treebank in treebanks})
    if across_languages:
        if len(languages) > 1 and len(treebanks) > MAX_ACROSS_LANGUAGES:
            raise HarmonizeError(
                f"--across-languages takes at most {MAX_ACROSS_LANGUAGES} treebanks, not {len(treebanks)}; "
                "name the related languages with --language"
            )
        groups = {"+".join(languages): list(treebanks)}
    else:
        groups = {name: [each for each in treebanks if each.language == name] for name in languages}
    if all(len(group) == 1 for group in groups.values()):
        for treebank in treebanks:
            treebank.read(())  # a malformed file is the more useful thing to hear about
        names = ", ".join(treebank.name for treebank in treebanks)
        raise HarmonizeError(
            f"nothing to compare {names} with; give two treebanks of one language, "
            "or two of related languages and --across-languages. "
            "To find the inconsistencies inside one treebank, run 'harmonize audit' on it"
        )
    return groups


def several(values: Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def require_known(values: Collection[str], known: Collection[str], what: str) -> None:
    for value in values:
        if value not in known:
            raise HarmonizeError(f"unknown {what} '{value}'. {did_you_mean(value, known)}")


def keep_relations(result: Detection, relations: Sequence[str]) -> None:
    """Drop the findings, MBD rows and gaps that are about none of these relations. Subtypes do not count."""
    wanted = {base_relation(relation) for relation in relations}
    known = {*RELATIONS, *(base_relation(row.relation) for row in result.mbd)}
    known.update(relation for finding in result.constructions for relation in finding.about)
    require_known(wanted, sorted(known), "relation")
    result.constructions = [finding for finding in result.constructions if wanted & set(finding.about)]
    result.mbd = [row for row in result.mbd if base_relation(row.relation) in wanted]
    result.inventories = [
        gap
        for gap in result.inventories
        if gap.kind in ("relation", "subtype") and base_relation(gap.item) in wanted
    ]
