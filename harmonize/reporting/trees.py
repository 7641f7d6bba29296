"""Sentences in the terminal."""

import io
from contextlib import redirect_stdout

from harmonize.reporting.tables import printable
from harmonize.treebank.examples import Example

WINDOW = 3


def snippet(example: Example) -> str:
    """The marked words in brackets, with a few words around them."""
    first, last = min(example.marks) - WINDOW, max(example.marks) + WINDOW
    shown = [
        f"[{w.form}]" if w.id in example.marks else w.form for w in example.words if first <= w.id <= last
    ]
    return printable(" ".join(["…"] * (first > 1) + shown + ["…"] * (last < len(example.words))))


def draw(example: Example) -> str:
    """The tree as Udapi draws it, with an arrow at each marked word."""
    from udapi.block.write.textmodetrees import TextModeTrees
    from udapi.core.node import CycleError
    from udapi.core.root import Root

    root = Root()
    nodes = [root]
    for word in example.words:
        mark = f" ◀ {example.marks[word.id]}" if word.id in example.marks else ""
        nodes.append(
            root.create_child(form=printable(f"{word.form} {word.upos} {word.deprel}{mark}".rstrip()))
        )
    drawer = TextModeTrees(
        attributes="form", color=False, print_sent_id=False, print_text=False, add_empty_line=False
    )
    try:
        for word in example.words:
            nodes[word.id].parent = nodes[word.head]
        with redirect_stdout(io.StringIO()) as buffer:
            drawer.process_tree(root)
    except (CycleError, RecursionError):
        return f"{snippet(example)}  (not drawn: it has a cycle or is too deep)"
    return buffer.getvalue().rstrip("\n")
