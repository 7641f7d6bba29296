"""Sentences in the terminal."""

import io
from collections.abc import Collection, Sequence
from contextlib import redirect_stdout

from harmonize.reporting.tables import printable
from harmonize.treebank.examples import Example

WINDOW = 3


def snippet(example: Example) -> str:
    return in_context([word.form for word in example.words], example.marks)


def in_context(forms: Sequence[str], marked: Collection[int]) -> str:
    """The words with the marked numbers in brackets, with a few words around them."""
    first, last = max(min(marked) - WINDOW, 1), max(marked) + WINDOW
    numbered = enumerate(forms[first - 1 : last], first)
    shown = [f"[{form}]" if number in marked else form for number, form in numbered]
    return printable(" ".join(["…"] * (first > 1) + shown + ["…"] * (last < len(forms))))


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
