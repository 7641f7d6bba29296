"""The same jobs in Udapi: python peers.py load|convert|search PATH [OUTPUT]"""

import gc
import sys
from pathlib import Path

from udapi.core.document import Document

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


def main(job, path, output=None):
    gc.disable()  # as udapy does
    if job == "load":
        for file in sorted(Path(path).glob("*/*.conllu")):
            Document(str(file))
            gc.collect()  # faster than leaving the collector on, or leaving the trees in memory
    elif job == "convert":
        classifiers(document := Document(path))
        document.store_conllu(output)
    else:
        nodes = Document(path).nodes
        print(sum(n.deprel == "nsubj" and n.upos == "NOUN" and n.parent.upos == "VERB" for n in nodes))


if __name__ == "__main__":
    main(*sys.argv[1:])
