"""Find each word's head: a greedy arc-hybrid parser, trained with a dynamic oracle.

The parser has a stack, and a buffer of the words that it has not read. SHIFT moves the buffer's first
word, b0, onto the stack. LEFT attaches the stack's top word, s0, to b0, and RIGHT attaches it to the word
under it, s1; both take it off the stack. When the buffer is empty, b0 is the root. A sentence of n words
takes 2n moves, each in constant time, and always ends as a projective tree with one root.

In training the parser follows its own moves, and learns to prefer those that lose the fewest gold arcs
from wherever it has got to. So a non-projective tree teaches it all the arcs that it can build.
"""

import numpy as np

from harmonize.parsers.fast.attributes import MANY_VERBS, NOBODY, Attribute
from harmonize.parsers.fast.perceptron import NO_CLASS, State, compiled, inlined, learn, score
from harmonize.parsers.fast.templates import PARSER_SLOTS
from harmonize.treebank.arrays import Ints

MOVES = ["shift", "left", "right"]
SHIFT, LEFT, RIGHT = range(3)
MOVE_COUNT, SLOT_COUNT = len(MOVES), len(PARSER_SLOTS)
ILLEGAL = 1 << 30  # the cost of a move that cannot be made
FLOOR = 2  # the stack rests on three NOBODY, so that s0, s1 and s2 can always be read

# The columns of `children`: a word's outermost and second outermost dependent on each side.
LEFTMOST, NEXT_LEFT, RIGHTMOST, NEXT_RIGHT = range(4)
# The columns of `oracle`: a word's gold dependents in the buffer and on the stack, and if it is stacked.
IN_BUFFER, ON_STACK, IS_STACKED = range(3)

# The range that each distance falls in; longer ones count as the last.
DISTANCE_RANGE = np.array([0, 1, 2, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 7])
MANY_COMMAS = 3


@compiled
def attach(state: State, words: Ints, starts: Ints, sentences: Ints, gold: Ints) -> tuple[Ints, Ints]:
    """For each row, its head's row and the lead of the move that attached it (0 if it was forced).

    Unless ``gold`` is empty, it has the rows of the heads to learn.
    """
    heads, leads = np.full(len(words) - 1, NOBODY), np.zeros(len(words) - 1, np.int32)
    stack = np.full(len(words) + FLOOR, NOBODY, np.int32)
    children = np.empty((len(words), 4), np.int32)
    children[NOBODY] = NOBODY
    oracle = np.zeros((len(words), 3), np.int32)
    slots, costs = np.zeros(SLOT_COUNT, np.int32), np.zeros(MOVE_COUNT, np.int64)
    training = len(gold) > 0

    for sentence in sentences:
        start, end = starts[sentence], starts[sentence + 1]
        _reset(words, children, oracle, gold, start, end)
        top, unread = FLOOR, start
        while top > FLOOR or unread < end:
            s0, s1, b0 = stack[top], stack[top - 1], unread if unread < end else NOBODY
            move = SHIFT
            if s0 != NOBODY:
                _look(slots, stack, top, unread, end, children)
                _measure(words, s0, b0)
                _measure(words, s1, s0)
                score(state, MOVE_COUNT, words, slots)
                _mark_illegal(costs, s1, b0)
                move = _best_move(state.scores, costs, 0, ILLEGAL)
                if training:
                    _add_lost_arcs(costs, oracle, gold, s0, s1, b0)
                    _teach(state, costs)
                else:
                    leads[s0] = _lead(state.scores, costs, move)

            if move == SHIFT:
                top, unread = top + 1, unread + 1
                stack[top] = b0
            else:
                top -= 1
                heads[s0] = b0 if move == LEFT else s1
                _adopt(words, children, heads[s0], s0)
            if training:
                _follow(oracle, gold, b0 if move == SHIFT else s0, move)
    return heads, leads


@inlined
def _reset(words: Ints, children: Ints, oracle: Ints, gold: Ints, start: int, end: int) -> None:
    """Forget the last pass over a sentence. The oracle's counts return to zero by themselves."""
    for row in range(start, end):
        words[row, Attribute.lefts.value] = words[row, Attribute.rights.value] = 0
        children[row] = NOBODY
        if len(gold):
            oracle[gold[row], IN_BUFFER] += 1


@inlined
def _look(slots: Ints, stack: Ints, top: int, unread: int, end: int, children: Ints) -> None:
    """Find the rows of `templates.PARSER_SLOTS`."""
    for depth in range(3):
        slots[depth] = stack[top - depth]
    for ahead in range(4):
        slots[3 + ahead] = unread + ahead if unread + ahead < end else NOBODY
    s0, s1, b0 = slots[0], slots[1], slots[3]
    slots[7], slots[8] = children[s0, LEFTMOST], children[s0, NEXT_LEFT]
    slots[9], slots[10] = children[s0, RIGHTMOST], children[s0, NEXT_RIGHT]
    slots[11], slots[12] = children[s1, LEFTMOST], children[s1, RIGHTMOST]
    slots[13], slots[14] = children[b0, LEFTMOST], children[b0, NEXT_LEFT]


@inlined
def _measure(words: Ints, earlier: int, later: int) -> None:
    """Note on the later word how far back the earlier one is, and what lies between them."""
    distance = commas = verbs = 0
    if earlier != NOBODY and later != NOBODY:
        distance = DISTANCE_RANGE[min(later - earlier, len(DISTANCE_RANGE) - 1)]
        commas = _count_between(words, Attribute.commas_before.value, earlier, later)
        verbs = _count_between(words, Attribute.verbs_before.value, earlier, later)
    words[later, Attribute.distance.value] = distance
    words[later, Attribute.commas.value] = min(commas, MANY_COMMAS)
    words[later, Attribute.verbs.value] = min(verbs, MANY_VERBS)


@inlined
def _count_between(words: Ints, running_count: int, earlier: int, later: int) -> int:
    return np.int64(words[later - 1, running_count] - words[earlier, running_count])  # type: ignore[return-value]


@inlined
def _adopt(words: Ints, children: Ints, head: int, dependent: int) -> None:
    """Dependents are attached from the inside out, so the new one is the outermost on its side."""
    if head == NOBODY:
        return
    if dependent < head:
        children[head, NEXT_LEFT], children[head, LEFTMOST] = children[head, LEFTMOST], dependent
        words[head, Attribute.lefts.value] += 1
    else:
        children[head, NEXT_RIGHT], children[head, RIGHTMOST] = children[head, RIGHTMOST], dependent
        words[head, Attribute.rights.value] += 1


@inlined
def _mark_illegal(costs: Ints, s1: int, b0: int) -> None:
    costs[SHIFT] = ILLEGAL if b0 == NOBODY else 0
    costs[LEFT] = ILLEGAL if b0 == NOBODY and s1 != NOBODY else 0  # only the last word left is the root
    costs[RIGHT] = ILLEGAL if s1 == NOBODY else 0


@inlined
def _best_move(scores: Ints, costs: Ints, least: int, limit: int) -> int:
    """The best-scoring move that costs at least ``least`` and less than ``limit``, or NO_CLASS."""
    best = NO_CLASS
    for move in range(MOVE_COUNT):
        if least <= costs[move] < limit and (best == NO_CLASS or scores[move] > scores[best]):
            best = move
    return best


@inlined
def _lead(scores: Ints, costs: Ints, move: int) -> int:
    costs[move] = ILLEGAL
    runner_up = _best_move(scores, costs, 0, ILLEGAL)
    return 0 if runner_up == NO_CLASS else scores[move] - scores[runner_up]


@inlined
def _add_lost_arcs(costs: Ints, oracle: Ints, gold: Ints, s0: int, s1: int, b0: int) -> None:
    """Add to each move's cost the gold arcs that can still be built, and could not be after it."""
    # Once s0 is off the stack it gets no more dependents, and no other head.
    head = gold[s0]
    head_ahead = b0 != NOBODY and head >= b0
    head_possible = head_ahead or head == s1
    costs[LEFT] += oracle[s0, IN_BUFFER] + (head_possible and head != b0)
    costs[RIGHT] += oracle[s0, IN_BUFFER] + (head_possible and head != s1)
    if b0 != NOBODY:
        # Once b0 is on the stack it gets no dependent from there, and no head from there but s0.
        head = gold[b0]
        head_buried = head == NOBODY or (head != s0 and oracle[head, IS_STACKED] == 1)
        costs[SHIFT] += oracle[b0, ON_STACK] + head_buried


@inlined
def _teach(state: State, costs: Ints) -> None:
    """The best-scoring of the cheapest moves should lead the best-scoring of the others."""
    cheapest = min(costs[SHIFT], costs[LEFT], costs[RIGHT])
    right = _best_move(state.scores, costs, cheapest, cheapest + 1)
    rival = _best_move(state.scores, costs, cheapest + 1, ILLEGAL)
    learn(state, right, rival)


@inlined
def _follow(oracle: Ints, gold: Ints, moved: int, move: int) -> None:
    """Keep the oracle's counts true when a word goes onto the stack or off it."""
    shifted = move == SHIFT
    oracle[moved, IS_STACKED] = shifted
    oracle[gold[moved], IN_BUFFER] -= shifted
    oracle[gold[moved], ON_STACK] += 1 if shifted else -1
