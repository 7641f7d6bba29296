"""How good `audit` is: against the maintainers' later fixes, on planted slips and drift, and in time.

python -m benchmarks.audit [fixes|plants|drift|speed]...
"""

import os
import random
import subprocess
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.common import data_folder, load, show
from benchmarks.variation_nuclei import Proposal, variation_nuclei
from harmonize.detection.audit.audit import audit_corpus
from harmonize.detection.audit.doubts import Doubt
from harmonize.detection.audit.proposals import changed_features
from harmonize.detection.audit.result import COLUMNS
from harmonize.detection.audit.settings import AuditSettings
from harmonize.detection.audit.validation import rulings
from harmonize.detection.language import Language
from harmonize.rewriting.matcher import dominates
from harmonize.treebank.column import Column
from harmonize.treebank.identity import sentence_keys
from harmonize.treebank.table import ROOT
from harmonize.treebank.ud_standard import BLANK, base_relation, get_key, items_of, key_of, set_key

TUNED_ON = ("English-EWT", "German-GSD", "Turkish-IMST", "Portuguese-Bosque")
HELD_OUT = ("English-LinES", "Spanish-GSD")
PLANTED_IN = ("English-LinES", "German-GSD", "Spanish-GSD", "Turkish-IMST", "Portuguese-Bosque")
TOP = 100
SLIPS_PER_WORD = 1 / 500  # in each column: one word in a hundred in all
TIMED, TIMED_WORDS = "English-EWT", (25_000, 50_000, 100_000, 200_000)

NO_DRIFT = AuditSettings(drift_parts=0)
DEEP = replace(NO_DRIFT, min_score=5)  # so that every treebank has `TOP` suspects in the sentences of the key


def run(table, settings):
    return audit_corpus(Language.of_tables("", {"": table.copy()}), settings, [])


def validator_on(proposals, table):
    return rulings([Doubt(each.row, each.column, each.proposed, 0, "", 0, ()) for each in proposals], table)


class Key:
    """What became of each word in the recent release, if that has its sentence with the same words."""

    def __init__(self, name):
        self.old, later = load(name), load(name, release="ud-recent")
        places = {key: number for number, key in enumerate(sentence_keys(later))}
        sentences = np.array([places.get(key, -1) for key in sentence_keys(self.old)])[self.old.sentence]
        self.has = sentences >= 0
        rows = later.starts[sentences] + self.old.ids() - 1
        self._before = {column: self.old.field(column) for column in COLUMNS}
        self._after = {column: later.field(column).take(rows * self.has) for column in COLUMNS}

    def top(self, items, count=TOP):
        """Each item's first cell in the key's sentences, for the first items that have one."""
        firsts = (next((cell for cell in cells if self.has[cell.row]), None) for cells in items)
        return [cell for cell in firsts if cell][:count]

    def is_made(self, cell):
        """Whether the change was made. Other features, or a new relation's subtype, may have changed too."""
        old, new = self._before[cell.column][cell.row], self._after[cell.column][cell.row]
        if cell.column == "feats":
            return all(
                get_key(new, name) == value for name, value in changed_features(old, cell.proposed).items()
            )
        if cell.column == "deprel" and base_relation(old) != base_relation(cell.proposed):
            return base_relation(new) == base_relation(cell.proposed)
        return self.is_exact(cell)

    def is_exact(self, cell):
        return self._after[cell.column][cell.row] == cell.proposed

    def share(self, items, test=None):
        """Of `TOP`, however many items there are."""
        return sum(map(test or self.is_made, self.top(items))) / TOP


def unknown_to_validator(items, key):
    """The first items that the validator neither reports nor would refuse, as in `audit`."""
    cells = key.top(items, 4 * TOP)
    return [
        [cell] for cell, ruling in zip(cells, validator_on(cells, key.old), strict=True) if not any(ruling)
    ]


def fixes():
    rows = []
    for name in (*TUNED_ON, *HELD_OUT):
        key = Key(name)
        result = run(key.old, DEEP)
        items = [suspect.cells for suspect in result.suspects]
        both_lists = sorted(result.suspects + result.known_to_validator, key=lambda suspect: -suspect.score)
        rows.append(
            {
                "Treebank": f"{name} (held out)" if name in HELD_OUT else name,
                "Words": f"{len(key.old):,}",
                "audit": key.share(items),
                "Variation nuclei": key.share(unknown_to_validator(variation_nuclei(key.old), key)),
                "audit, whole cell equal": key.share(items, key.is_exact),
                "audit, with the validator's errors": key.share([suspect.cells for suspect in both_lists]),
            }
        )
    means = {column: f"{np.mean([row[column] for row in rows]):.3f}" for column in list(rows[0])[2:]}
    title = f"Share of the top {TOP} suspects in UD 2.5 that the maintainers later changed as proposed"
    show(title, [*rows, {"Treebank": "Mean", "Words": ""} | means])


class Planter:
    """Puts random slips into a copy of a treebank, at most one in a sentence."""

    def __init__(self, table):
        self.table, self._random = table.copy(), random.Random(0)
        self._cells = {column: table.field(column).texts() for column in ("form", *COLUMNS)}
        self._values = defaultdict(set)  # of each feature
        for item in {item for cell in table["feats"].values for item in items_of(cell)}:
            self._values[key_of(item)].add(item.partition("=")[2])

    def plant(self):
        """The proposals that would undo the slips."""
        table, repairs = self.table, []
        sentences = iter(self._random.sample(range(table.sentences), table.sentences))
        for column in COLUMNS:
            cells, wanted = list(self._cells[column]), len(repairs) + int(len(table) * SLIPS_PER_WORD)
            while len(repairs) < wanted:
                sentence = next(sentences)
                row = self._random.randrange(*table.starts[sentence : sentence + 2])
                is_eligible = table.parent[row] != ROOT and self._cells["upos"][row] != "PUNCT"
                if is_eligible and (slip := self._slip(column, row)) not in (cells[row], "", "root"):
                    repairs.append(Proposal(row, column, cells[row]))
                    cells[row] = slip
                    if column == "head":
                        table.parent[row] = table.starts[sentence] + int(slip) - 1
            if column != "head":
                table.columns[column] = Column.of(cells)
        return repairs

    def _slip(self, column, row):
        """A wrong value, or nothing."""
        table, cell, choose = self.table, self._cells[column][row], self._random.choice
        if column == "lemma":  # the form is left in, or else the last letter is lost
            form = self._cells["form"][row]
            return form if form != cell else cell[:-1]
        if column == "feats":  # one feature changes or goes
            if cell == BLANK:
                return ""
            name = key_of(choose(items_of(cell)))
            return set_key(cell, name, choose([BLANK, *sorted(self._values[name])]), alphabetical=True)
        if column == "head":  # any word that is not below it
            head = choose(table.rows_of(table.sentence[[row]]))
            is_below = head == row or dominates(table, np.array([row]), np.array([head]))[0]
            return "" if is_below else str(table.ids(np.array([head]))[0])
        return choose(self._cells[column])  # the tag or label of any word


def plants():
    counts = {column: Counter() for column in COLUMNS}
    for name in PLANTED_IN:
        planter = Planter(load(name, release="ud-recent"))
        repairs = planter.plant()
        result = run(planter.table, NO_DRIFT)
        found = {
            cell.row: cell for each in result.suspects + result.known_to_validator for cell in each.cells
        }
        for repair, ruling in zip(repairs, validator_on(repairs, planter.table), strict=True):
            count, cell = counts[repair.column], found.get(repair.row)
            count["planted"] += 1
            if not ruling.reported:
                count["valid"] += 1
                count["word"] += cell is not None
                count["repaired"] += cell is not None and (cell.row, cell.column, cell.proposed) == repair
    rows = [
        {
            "Column": column,
            "Planted": count["planted"],
            "Unknown to the validator": count["valid"],
            "Of those, word reported": count["word"] / count["valid"],
            "With the original value": count["repaired"] / count["valid"],
        }
        for column, count in counts.items()
    ]
    show("Random slips in five treebanks of the recent release", rows)


# For each convention: the column that it changes, how, and the twentieth of the sentences that gets it.
DRIFTS = {
    "obl becomes nmod": ("deprel", lambda cell: "nmod" if base_relation(cell) == "obl" else cell, 3),
    "AUX becomes VERB": ("upos", lambda cell: "VERB" if cell == "AUX" else cell, 9),
    "Number goes": ("feats", lambda cell: set_key(cell, "Number", BLANK, alphabetical=True), 15),
}
PARTS = 20


def drift():
    """A plant is found if most of a drift's cases in its part are words that the plant changed."""
    rows = []
    for name in PLANTED_IN:
        table, changed = load(name, release="ud-recent").copy(), {}
        for convention, (column, change, part) in DRIFTS.items():
            before, is_inside = table[column].texts(), table.sentence * PARTS // table.sentences == part
            after = [change(cell) if inside else cell for cell, inside in zip(before, is_inside, strict=True)]
            table.columns[column], changed[convention] = Column.of(after), np.array(before) != np.array(after)
        drifts = run(table, AuditSettings(folds=0)).drift
        shows = {
            key: [is_changed[each.rows[0]].mean() > 0.5 for each in drifts]
            for key, is_changed in changed.items()
        }
        verdicts = {key: "found" if any(each) else "missed" for key, each in shows.items()}
        others = sum(not any(each) for each in zip(*shows.values(), strict=True))
        rows.append({"Treebank": name} | verdicts | {"Other drift": others})
    show("Conventions planted in a twentieth of a treebank", rows)


def speed():
    """The command on the first words of a large treebank."""
    files = sorted((data_folder() / f"UD_{TIMED}").glob("*.conllu"))
    sentences = [each for file in files for each in file.read_bytes().split(b"\n\n") if each.strip()]
    starts, rows = load(TIMED).starts, []
    with TemporaryDirectory() as folder:
        path = Path(folder) / files[0].name
        for words in TIMED_WORDS:
            count = min(int(starts.searchsorted(words)), len(sentences))
            path.write_bytes(b"".join(each + b"\n\n" for each in sentences[:count]))
            command = [sys.executable, "-m", "harmonize", "audit", str(path), "--format", "json"]
            with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
                _, status, usage = os.wait4(process.pid, 0)
            assert status == 0
            seconds = usage.ru_utime + usage.ru_stime
            rows.append(
                {
                    "Words": f"{starts[count]:,}",
                    "CPU seconds": f"{seconds:.1f}",
                    "Per 100,000 words": f"{seconds / starts[count] * 100_000:.1f}",
                    "Peak MB": usage.ru_maxrss // 1024,
                }
            )
    show(f"harmonize audit on {TIMED}", rows)


if __name__ == "__main__":
    # `speed` goes first, as a child process starts out with the peak memory of its parent.
    measures = {measure.__name__: measure for measure in (speed, fixes, plants, drift)}
    for name in sys.argv[1:] or measures:
        measures[name]()
