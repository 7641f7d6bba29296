"""Whole processes beside their peers, in one run: python -m benchmarks.speed [peers|edits|guard|api|scale]"""

import gc
import os
import re
import subprocess
import sys
import tempfile
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks import peers as udapi_jobs
from benchmarks.common import data_folder, show

BIN = Path(sys.executable).parent
PATTERN = "{w: {deprel: nsubj, upos: NOUN, head: h}, h: {upos: VERB}}"
SPLIT = (
    "match: {w: {token: _}}, split: {word: w, into: [w, e], regex: '%s', token: true}, "
    "set: {e: {lemma: {copy: e.form}, upos: PART, deprel: mark}}"
)
RULES = {job: SPLIT % pattern for job, pattern in udapi_jobs.SPLITS.items()}
RULES["respell"] = "match: {w: {}}, set: {w: {lemma: {case: lower, replace: {j: i, v: u}}}}"
GUARDED = [
    ("zh_clf", "ud-treebanks-v2.5/UD_Chinese-GSD/zh_gsd-ud-train.conllu"),
    ("ko_aux", "ud-treebanks-v2.5/UD_Korean-GSD/ko_gsd-ud-train.conllu"),
    ("ko_aux", "ud-treebanks-v2.5/UD_Korean-GSD/ko_gsd-ud-dev.conllu"),
    ("punctuation", "ud-treebanks-v2.5/UD_Galician-CTG/gl_ctg-ud-dev.conllu"),
    ("la_udante", "latin/before/UD_Latin-LLCT/la_llct-ud-dev.conllu"),
]
VALIDATE = (
    "import sys, udtools; udtools.Validator(lang=sys.argv[2], output=None).validate_files(sys.argv[1:2])"
)
# A child's peak memory starts at its parent's, so a small launcher stands between us and the command.
LAUNCHER = """
import os, subprocess, sys, time
start = time.perf_counter()
child = subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(status, time.perf_counter() - start, usage.ru_maxrss / 1024)
"""


def run(*command, repeats=3):
    """The best wall time in seconds, and the peak memory in MB. A slow command runs once."""
    results = []
    while len(results) < repeats and sum(seconds for seconds, _ in results) < 8:
        status, *figures = subprocess.check_output(
            [sys.executable, "-c", LAUNCHER, *map(str, command)]
        ).split()
        assert int(status) == 0, command
        results.append(tuple(map(float, figures)))
    return min(results)


def ours(*arguments):
    return run(BIN / "harmonize", *arguments, repeats=5)


def udapi(*arguments):
    return run(sys.executable, udapi_jobs.__file__, *arguments)


def repeat(treebank, target, *, words=0, sentences=0):
    """A file of the given size, from a treebank's sentences over and over, with ids that stay unique."""
    text = "".join(path.read_text() for path in sorted((data_folder() / f"UD_{treebank}").glob("*.conllu")))
    blocks = text.split("\n\n")[:-1]
    sentences = sentences or words * len(blocks) // len(re.findall(r"(?m)^\d+\t", text))
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("w") as stream:
        for number, block in enumerate(islice(cycle(blocks), sentences)):
            stream.write(block.replace("# sent_id = ", f"# sent_id = {number}-") + "\n\n")
    return target


def parsed(gold):
    """Stands in for a parser's output."""
    target = gold.with_name(f"system-{gold.name}")
    target.write_text(gold.read_text().replace("\tamod\t", "\tnmod\t"))
    return target


def peers(folder):
    (folder / "clf.ini").write_text(udapi_jobs.DEPEDIT)
    for name in ("GUM", "LinES"):
        repeat(f"English-{name}", folder / "pair" / f"UD_English-{name}" / "a.conllu", sentences=500)
    sizes = {
        "Small inputs (1,000 sentences)": (folder / "pair", {"sentences": 1000}, {"sentences": 1000}),
        "Large inputs": (data_folder(), {"words": 10**6}, {"words": 200_000}),
    }
    for title, (release, size, scored) in sizes.items():
        chinese, output = repeat("Chinese-GSD", folder / "zh.conllu", **size), folder / "out.conllu"
        english, gold = (
            repeat("English-GUM", folder / "en.conllu", **size),
            repeat("English-GUM", folder / "gold.conllu", **scored),
        )
        loading, converting = udapi("load", release), ours("convert", "-r", "zh_clf", chinese, "-o", output)
        jobs = [
            (
                "MBD and θ_pos",
                "Udapi, loading",
                ours("detect", release, "--method=mbd", "--method=theta"),
                loading,
            ),
            ("θ_pos alone", "Udapi, loading", ours("detect", release, "--method=theta"), loading),
            ("All detectors", "Udapi, loading", ours("detect", release), loading),
            ("convert", "Udapi", converting, udapi("convert", chinese, output)),
            (
                "convert",
                "DepEdit",
                converting,
                run(sys.executable, "-m", "depedit", "-c", folder / "clf.ini", chinese),
            ),
            ("search", "Udapi", ours("search", PATTERN, english), udapi("search", english)),
            (
                "evaluate",
                "udeval",
                ours("evaluate", gold, parsed(gold)),
                run(BIN / "udeval", gold, parsed(gold)),
            ),
        ]
        rows = [{"job": job, "peer": peer} | compared(own, other) for job, peer, own, other in jobs]
        show(title, rows)


def compared(own, other):
    times = {"seconds": own[0], "peer's seconds": other[0], "times faster": f"{other[0] / own[0]:.1f}"}
    return times | {"MB": round(own[1]), "peer's MB": round(other[1])}


def rule_file(folder, name):
    if name not in RULES:
        return name
    (path := folder / f"{name}.yaml").write_text(f"rules:\n  - {{name: {name}, {RULES[name]}}}\n")
    return path


def edits(folder):
    rows = []
    for treebank in ("English-GUM", "English-EWT"):  # the second has enhanced graphs
        source, output = repeat(treebank, folder / "en.conllu", words=10**6), folder / "out.conllu"
        for job in (*RULES, "punctuation"):
            own = ours("convert", "-r", rule_file(folder, job), source, "-o", output)
            rows.append({"job": job, "text": treebank} | compared(own, udapi(job, source, output)))
    show("Edits of a million words, beside the same in Udapi", rows)


def guard(folder):
    """The whole of a guarded conversion, beside the official validator on just the sentences that change."""
    import harmonize

    rows = []
    for name, file in GUARDED:
        source = data_folder("") / file
        language = source.name.partition("_")[0]
        text = harmonize.load_rules(name).paths[0].read_text(encoding="utf-8")
        (guarded := folder / "guarded.yaml").write_text(
            "keep_valid: true\n" + text.replace("keep_valid: true\n", ""), encoding="utf-8"
        )
        versions = source.read_text(encoding="utf-8"), harmonize.convert(source, name).output
        pairs = zip(*(version.split("\n\n") for version in versions), strict=True)
        changed = [new + "\n\n" for old, new in pairs if old != new]
        (folder / "changed.conllu").write_text("".join(changed), encoding="utf-8")
        official = run(sys.executable, "-c", VALIDATE, folder / "changed.conllu", language)
        skips = sum(rule.skips for rule in harmonize.convert(source, guarded).rules)
        for jobs in (1, 2):
            own = ours("convert", "-r", guarded, source, "-o", folder / "out.conllu", "-j", jobs)
            row = {"rules": name, "changed sentences": len(changed), "skips": skips, "cores": jobs}
            rows.append(row | compared(own, official))
    show("convert with keep_valid, beside the official validator", rows)


def timed(function):
    start = time.perf_counter()
    function()
    return time.perf_counter() - start


def api(folder):
    from udapi.core.document import Document

    import harmonize

    def with_udapi(text, edit):
        document = Document()
        document.from_conllu_string(text)
        edit(document)
        return document.to_conllu_string()

    pairs = [
        (label, tag)
        for label in ("nmod", "obj", "nsubj", "advcl", "conj")
        for tag in ("NOUN", "VERB", "PROPN", "PART", "ADJ")
    ]
    cases = [(label, tag, head) for label, tag in pairs for head in ("NOUN", "VERB")]
    body = (
        "match: {{w: {{deprel: {0}, upos: {1}, head: h}}, h: {{upos: {2}}}}}, set: {{w: {{deprel: '{0}:x'}}}}"
    )
    fifty = harmonize.load_rules(
        "rules:\n" + "".join(f"- {{name: r{n}, {body.format(*c)}}}\n" for n, c in enumerate(cases))
    )

    def relabel(document):
        for label, tag, head in cases:
            for node in document.nodes:
                if node.deprel == label and node.upos == tag and node.parent.upos == head:
                    node.deprel = f"{label}:x"

    clf, text = (
        harmonize.load_rules("zh_clf"),
        repeat("Chinese-GSD", folder / "zh.conllu", words=500_000).read_text(),
    )
    singles = [block + "\n\n" for block in text.split("\n\n")[:2000]]
    jobs = {
        "zh_clf, 500,000 words": ([text], clf, udapi_jobs.classifiers),
        "50 rules, 500,000 words": ([text], fifty, relabel),
        "zh_clf, 2,000 sentences one at a time": (singles, clf, udapi_jobs.classifiers),
    }
    rows = []
    for job, (texts, rules, edit) in jobs.items():
        own = timed(lambda texts=texts, rules=rules: [harmonize.convert(each, rules) for each in texts])
        gc.disable()  # or Udapi collects the whole heap after each document that it reads
        other = timed(lambda texts=texts, edit=edit: [with_udapi(each, edit) for each in texts])
        gc.enable()
        gc.collect()
        rows.append(
            {"job": job, "seconds": own, "Udapi's seconds": other, "times faster": f"{other / own:.1f}"}
        )
    show("Python API, text to text", rows)


def scale(folder):
    def copies(count):
        for number in range(count):
            for path in data_folder().glob("*/*"):
                code = "".join(chr(97 + int(digit)) for digit in f"{number:02}")
                link = (
                    folder
                    / f"x{count}"
                    / path.parent.name.replace("-", f"_{code}-")
                    / f"{code}{path.name}".replace(f"{code}README", "README")
                )
                link.parent.mkdir(parents=True, exist_ok=True)
                os.symlink(path.resolve(), link)  # noqa: PTH211
        return folder / f"x{count}"

    def once(*arguments):
        return run(BIN / "harmonize", *arguments, repeats=2)

    figures = {}
    for factor in (1, 10):
        chinese = repeat("Chinese-GSD", folder / "zh.conllu", words=factor * 10**6)
        gold = repeat("English-GUM", folder / "gold.conllu", words=factor * 200_000)
        english = repeat("English-GUM", folder / "UD_English-GUM" / "a.conllu", words=factor * 300_000)
        other = data_folder() / "UD_English-LinES"
        figures[factor] = {
            "convert, 1M and 10M words": once(
                "convert", "-r", "zh_clf", chinese, "-o", folder / "out.conllu"
            ),
            "search, 1M and 10M words": once("search", PATTERN, chinese),
            "evaluate, 0.2M and 2M words": once("evaluate", gold, parsed(gold)),
            "detect, a treebank of 0.3M and 3M words": once("detect", english, other),
            "suggest, from the same": once("suggest", english, other, "-o", folder / "rules.yaml"),
            "detect, 1 and 13 copies of the release": once("detect", copies(1 if factor == 1 else 13)),
        }
    rows = [
        {
            "job": job,
            "seconds": small[0],
            "then": figures[10][job][0],
            "MB": round(small[1]),
            "then MB": round(figures[10][job][1]),
        }
        for job, small in figures[1].items()
    ]
    show("Growth", rows)


if __name__ == "__main__":
    for part in (peers, edits, guard, api, scale):
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as scratch:
                part(Path(scratch))
