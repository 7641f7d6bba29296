"""The same jobs in Udapi: python peers.py load|search|EDIT PATH [OUTPUT]"""

import gc
import re
import sys
from functools import partial
from pathlib import Path

from udapi.core.document import Document

SPLITS = {"split-1%": "(.+)(ly)", "split-5%": "(.+)(ing|ed)"}  # named by the share of English words
# zh_clf for DepEdit, which cannot count dependents, so it marks the classifiers that have two.
DEPEDIT = "\n".join(
    "\t".join(parts)
    for parts in (
        ("func=/clf/;text=/.*/", "#1>#2", "#1:storage=one"),
        ("func=/clf/;text=/.*/;text=/.*/", "#1>#2;#1>#3;#2.*#3", "#1:storage=many"),
        ("func=/clf/&storage!=/one|many/;text=/.*/", "#2>#1;#1.*#2", "#1:func=det"),
        ("func=/clf/&storage=/one/;text=/.*/;text=/.*/", "#1>#2;#3>#1", "#3>#2;#2>#1"),
    )
)


def classifiers(document):
    for node in document.nodes:
        if node.deprel == "clf" and not node.children and node.precedes(node.parent):
            node.deprel = "det"
        elif node.deprel == "clf" and len(node.children) == 1:
            noun, modifier = node.parent, node.children[0]
            if node.precedes(noun) or noun.upos not in ("NUM", "DET"):
                modifier.parent = noun
                node.parent = modifier


def split_endings(pattern, document):
    fits = re.compile(pattern).fullmatch
    for node in list(document.nodes):
        if not node.multiword_token and (found := fits(node.form)):
            if enhanced := bool(node.deps):
                for other in node.root.descendants_and_empty:
                    other.deps  # noqa: B018 (Udapi renumbers only the DEPS that it has parsed)
            ending = node.create_child(form=found[2], lemma=found[2], upos="PART", deprel="mark")
            ending.shift_after_node(node)
            if enhanced:
                ending.deps = [{"parent": node, "deprel": "mark"}]
            token = node.root.create_multiword_token([node, ending], node.form)
            token.misc["SpaceAfter"], node.misc["SpaceAfter"] = node.misc["SpaceAfter"], None
            node.form = found[1]


def respell_lemmas(document):
    for node in document.nodes:
        node.lemma = node.lemma.lower().replace("j", "i").replace("v", "u")


def fix_punctuation(document):
    from udapi.block.ud.fixpunct import FixPunct

    FixPunct().process_document(document)


EDITS = {
    "convert": classifiers,
    **{job: partial(split_endings, pattern) for job, pattern in SPLITS.items()},
    "respell": respell_lemmas,
    "punctuation": fix_punctuation,
}


def main(job, path, output=None):
    gc.disable()  # as udapy does
    if job == "load":
        for file in sorted(Path(path).glob("*/*.conllu")):
            Document(str(file))
            gc.collect()  # faster than leaving the collector on, or leaving the trees in memory
    elif job in EDITS:
        EDITS[job](document := Document(path))
        document.store_conllu(output)
    else:
        nodes = Document(path).nodes
        print(sum(n.deprel == "nsubj" and n.upos == "NOUN" and n.parent.upos == "VERB" for n in nodes))


if __name__ == "__main__":
    main(*sys.argv[1:])
