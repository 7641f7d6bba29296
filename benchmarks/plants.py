"""Conventions to plant in half of a treebank, written as ordinary rules."""

from harmonize.rewriting.engine import apply_rules
from harmonize.rewriting.loader import load_rules

TREEBANKS = (
    "Chinese-GSD",
    "English-GUM",
    "Finnish-TDT",
    "French-Sequoia",
    "Korean-Kaist",
    "Polish-PDB",
    "Spanish-AnCora",
    "Turkish-IMST",
)


def relabel(old, new, extra=""):
    return "relabel", {old, new}, f"match: {{w: {{udeprel: {old}{extra}}}}}, set: {{w: {{deprel: {new}}}}}"


def retag(old, new, extra=""):
    return "retag", {old, new}, f"match: {{w: {{upos: {old}{extra}}}}}, set: {{w: {{upos: {new}}}}}"


def lift(label):
    words = f"w: {{udeprel: {label}, head: h}}, h: {{head: g}}, g: {{}}"
    return "reattach", {label}, f"match: {{{words}}}, set: {{w: {{head: g}}}}"


def lower(label, sibling):
    words = f"w: {{udeprel: {label}, head: h}}, h: {{}}, s: {{udeprel: {sibling}, head: h}}"
    return "reattach", {label}, f"match: {{{words}}}, set: {{w: {{head: s}}}}"


def swap(label, new):
    words = f"w: {{udeprel: {label}, head: h}}, h: {{}}"
    once = f"without: [{{h: {{udeprel: {label}}}}}]"
    edits = f"swap: [w, h], set: {{h: {{deprel: {new}}}}}"
    return "swap heads", {label, new}, f"match: {{{words}}}, {once}, {edits}"


PLANTS = {
    "obj to iobj": relabel("obj", "iobj"),
    "amod to nmod": relabel("amod", "nmod"),
    "nummod to det": relabel("nummod", "det"),
    "pronoun nsubj to expl": relabel("nsubj", "expl", ", upos: PRON"),
    "AUX to VERB": retag("AUX", "VERB"),
    "CCONJ to ADV": retag("CCONJ", "ADV"),
    "DET to PRON": retag("DET", "PRON"),
    "cc to grandparent": lift("cc"),
    "mark to grandparent": lift("mark"),
    "det to amod sibling": lower("det", "amod"),
    "case as head": swap("case", "obj"),
    "cop as head": swap("cop", "xcomp"),
    "nummod as head": swap("nummod", "nmod"),
}


def plant(table, name):
    return apply_rules(table, load_rules(f"rules:\n- {{name: planted, {PLANTS[name][2]}}}").rules)
