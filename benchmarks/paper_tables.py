"""Our values beside Table 1 of the MBD paper and Tables 13 and 14 of the θ_pos paper: make tables UD=DIR"""

import sys
from pathlib import Path

import harmonize
from benchmarks.common import show
from benchmarks.detection import published
from harmonize.treebank.fetch import blob_id, pins
from harmonize.treebank.naming import find_treebanks


def complete_treebanks(release):
    """Those whose files are exactly the ones pinned for UD 2.5."""
    complete = set()
    for treebank in find_treebanks(release):
        prefix = treebank.files[0].name.partition("-")[0]
        pinned = {name: blob for name, blob in pins("2.5").items() if name.partition("-")[0] == prefix}
        if pinned == {file.name: blob_id(file) for file in treebank.files}:
            complete.add(treebank.name)
    return complete


def main(release):
    result = harmonize.detect(release, methods=["mbd", "theta"], paper_allowance=True)
    complete = complete_treebanks(release)

    def pinned(*names):
        return {"pinned UD 2.5 files": "yes" if complete.issuperset(names) else "no"}

    shares = {(row.relation, t.name): (row, t) for row in result.mbd for t in row.treebanks}
    first = []
    for row in published("mbd-table1.tsv"):
        name = f"{row['language']}-{row['treebank']}"
        ours, share = shares.get((row["relation"], name), (None, None))
        cells = {"relation": row["relation"], "treebank": name, "paper's share": row["right"]}
        cells |= {
            "share": share.right if share else "no data",
            "paper's MBD": row["mbd"],
            "MBD": ours.mbd if ours else "",
        }
        first.append(
            cells | {"judged": row["judgement"], "verdict": ours.verdict if ours else ""} | pinned(name)
        )
    show("Table 1 of Dönicke, Yu and Kuhn (2020)", first)

    pairs = {frozenset((pair.a, pair.b)): pair for pair in result.theta}
    thirteenth, fourteenth = [], []
    for row in published("theta-table13.tsv"):
        ours = pairs.get(frozenset((row["a"], row["b"])))
        cells = {
            "a": row["a"],
            "b": row["b"],
            "paper's θ": row["theta"],
            "θ": f"{ours.theta:.3f}" if ours else "no data",
        }
        verdicts = {"paper's verdict": row["verdict"], "verdict": ours.verdict if ours else ""} | pinned(
            row["a"], row["b"]
        )
        thirteenth.append(cells | verdicts)
        if row["limit"]:
            limit = f"{ours.limit:.3f}" if ours and ours.limit else ""
            fourteenth.append(cells | {"paper's limit": row["limit"], "limit": limit} | verdicts)
    show("Table 13 of Aggarwal and Zeman (2020)", thirteenth)
    show("Table 14 of Aggarwal and Zeman (2020), with their allowance for adulterant genres", fourteenth)


if __name__ == "__main__":
    if not sys.argv[1:] or not sys.argv[1] or not Path(sys.argv[1]).is_dir():
        sys.exit("Give the folder of a UD release: make tables UD=DIR")
    main(sys.argv[1])
