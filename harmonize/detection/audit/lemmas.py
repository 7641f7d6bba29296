"""Which lemma a word has. The outcome is the way from form to lemma, which other words can share."""

from collections import defaultdict
from collections.abc import Callable
from os.path import commonprefix
from typing import Any, NamedTuple

import numpy as np

from harmonize.comparison.choices.lemma import LemmaChoice
from harmonize.comparison.corpus import Corpus
from harmonize.comparison.sites import Outcomes, Sites
from harmonize.detection.audit.questions import Question
from harmonize.detection.audit.settings import AuditSettings
from harmonize.treebank.arrays import Bools, Floats, Ints, group
from harmonize.treebank.column import Column

IMPOSSIBLE = ""  # in place of a lemma
_CASES: dict[str, Callable[[str], str]] = {"lower": str.lower, "capital": str.capitalize, "same": str}
_IRREGULAR = "irregular"


class Derivation(NamedTuple):
    """Cut an ending off the form, set the case of the stem, and add another ending."""

    case: str  # a key of `_CASES`; or `_IRREGULAR`, and then the endings are the whole words
    cut: str  # in lower case
    added: str

    @classmethod
    def of(cls, form: str, lemma: str) -> "Derivation":
        stem = len(commonprefix([form.lower(), lemma.lower()]))  # noqa: RUF071 (letters are meant)
        regular = (cls(case, form.lower()[stem:], lemma[stem:]) for case in _CASES)
        irregular = cls(_IRREGULAR, form.lower(), lemma)
        return next((each for each in regular if each.lemma_of(form) == lemma), irregular)

    def lemma_of(self, form: str) -> str:
        if self.case == _IRREGULAR:
            return self.added if form.lower() == self.cut else IMPOSSIBLE
        stem = form[: len(form) - len(self.cut)]
        fits = stem and form.lower().endswith(self.cut)
        return _CASES[self.case](stem) + self.added if fits else IMPOSSIBLE


class LemmaQuestion(Question):
    column = field = "lemma"
    same_use = ("word.form", "word.upos", "word.xpos", "word.feats")
    drifts_in = (("word.form", "word.upos"), ("word.upos", "word.feats", "word.shape"))

    def __init__(self, corpus: Corpus) -> None:
        choice = LemmaChoice()
        words = choice.sites(corpus).words
        outcomes = Outcomes.of(Derivation.of, corpus["form"].take(words), corpus["lemma"].take(words))
        kind = ("word.upos", "word.feats")
        likenesses = [
            *choice.likenesses(),
            ("word.lowercase",),
            ("word.lowercase", "word.upos"),
            ("word.lowercase", *kind),
            ("word.lowercase", "word.upos", "word.xpos"),
            ("word.upos", "word.shape", "word.initial"),
            ("word.upos", "word.shape", "word.initial", "word.deprel", "head.upos"),
            (*kind, "word.xpos", "word.shape"),
            (*kind, "word.last1", "word.shape"),
            (*kind, "word.xpos", "word.last2"),
            (*kind, "word.xpos", "word.last3"),
            ("word.upos", "word.last4"),
        ]
        super().__init__(Sites(corpus, words, outcomes), likenesses)
        self._forms: dict[tuple[str, str], set[str]] = defaultdict(set)  # by lemma and tag; "" is any tag
        columns = [corpus[name].take(words) for name in ("lemma", "upos", "lowercase")]
        samples = group(*(column.codes for column in columns))[1]
        for lemma, tag, form in zip(*(column.texts(samples) for column in columns), strict=True):
            self._forms[lemma, tag].add(form)
            self._forms[lemma, ""].add(form)

    def _lemmas(self, sites: Ints, outcomes: Ints) -> Column:
        forms, derivations = self.sites.column("word.form", sites), self.sites.outcomes.values
        codes, samples = group(forms.codes, outcomes)
        pairs = zip(forms.texts(samples), outcomes[samples].tolist(), strict=True)
        return Column.of(derivations[outcome].lemma_of(form) for form, outcome in pairs).take(codes)

    def is_possible(self, sites: Ints, outcomes: Ints) -> Bools:
        lemmas = self._lemmas(sites, outcomes)
        return ~lemmas.holds(IMPOSSIBLE) & ~lemmas.equals(self.sites.column("word.lemma", sites))

    def hints(self, sites: Ints, outcomes: Ints) -> list[Any]:
        """A lemma is likelier if other forms have it: "die" has "dies" and "dying", and "died" has none."""
        tags, forms = (self.sites.column(f"word.{name}", sites) for name in ("upos", "lowercase"))
        columns = self._lemmas(sites, outcomes), tags, forms
        codes, samples = group(*(column.codes for column in columns))
        counts = [
            (self._other_forms(lemma, tag, form), self._other_forms(lemma, "", form))
            for lemma, tag, form in zip(*(column.texts(samples) for column in columns), strict=True)
        ]
        with_tag, with_any_tag = np.array(counts)[codes].T
        return [with_tag > 0, np.log1p(with_tag), with_any_tag > 0]

    def bonus(self, sites: Ints, rivals: Ints, in_word: Floats, settings: AuditSettings) -> Any:
        """That a common word has the proposed lemma says nothing about a name."""
        own = self.sites.outcomes.codes[sites]
        is_proposal_known, is_present_known = (self.hints(sites, each)[0] for each in (rivals, own))
        is_proposal_known &= ~self.is_in_name(sites)
        return settings.known_lemma * (is_proposal_known.astype(int) - is_present_known)

    def _other_forms(self, lemma: str, tag: str, form: str) -> int:
        forms = self._forms.get((lemma, tag), set())
        return len(forms) - (form in forms)

    def values(self, sites: Ints, outcomes: Ints) -> list[str]:
        return self._lemmas(sites, outcomes).texts()

    def describe(self, outcome: int, form: str = "") -> str:
        derivation = self.sites.outcomes.values[outcome]
        case, cut, added = derivation
        # Cases of one word may differ in their capitals, and then so do lemmas that keep them.
        if (form and case != "same") or case == _IRREGULAR:
            return f'have the lemma "{derivation.lemma_of(form or cut)}"'
        if cut and added:
            return f"have -{added} for -{cut} in the lemma"
        if cut or added:
            return f"drop -{cut} in the lemma" if cut else f"add -{added} in the lemma"
        written = {"lower": "in lower case", "capital": "capitalised", "same": "as it stands"}[case]
        return f"have their form as lemma, {written}"
