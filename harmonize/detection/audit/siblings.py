"""Other treebanks of the language, whose like cases add evidence."""

from harmonize.comparison.sampling import even_sample
from harmonize.detection.audit.validation import READ_COLUMNS
from harmonize.errors import HarmonizeError
from harmonize.treebank.identity import occurs_in
from harmonize.treebank.naming import UNKNOWN, Treebank, find_treebanks
from harmonize.treebank.sources import Source
from harmonize.treebank.table import Table

MOST = 0.5  # of the smaller one's sentences are shared by two releases; two treebanks share far fewer


def read_siblings(
    treebank: Treebank, table: Table, sources: Source, words: int
) -> tuple[list[Treebank], list[Table]]:
    """The siblings, and samples of them with about ``words`` in all.

    A whole release will do. Other languages are passed over, and so is the treebank itself in any release,
    since its errors would vouch for themselves.
    """
    given = find_treebanks(sources) if sources else []
    siblings, samples = [], []
    for each in given:
        if _is_same_language(treebank, each) and not _shares_files(treebank, each):
            other = each.read(READ_COLUMNS)
            if not _is_same_text(table, other):
                siblings.append(each)
                samples.append(even_sample(other, words))
    if given and not siblings:
        raise HarmonizeError(f"no sibling is another treebank of the language of {treebank.name}")
    return siblings, [even_sample(sample, words // len(samples)) for sample in samples]


def _is_same_language(a: Treebank, b: Treebank) -> bool:
    if a.code and b.code:
        return a.code == b.code
    return a.language == b.language or UNKNOWN in (a.language, b.language)


def _shares_files(a: Treebank, b: Treebank) -> bool:
    ours, theirs = ({f if isinstance(f, bytes) else f.resolve() for f in each.files} for each in (a, b))
    return not ours.isdisjoint(theirs)


def _is_same_text(a: Table, b: Table) -> bool:
    smaller, larger = sorted((a, b), key=lambda table: table.sentences)
    return bool(occurs_in(smaller, [larger]).mean() > MOST)
