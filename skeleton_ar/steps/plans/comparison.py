"""Where two orders of steps agree.

difflib would take the longest shared block first, which in a task that repeats itself is often
one round set against another.
"""

from collections.abc import Hashable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np


class Block(NamedTuple):
    change: str  # equal, delete, insert or replace
    first: int  # from and to, in the usual order
    last: int
    start: int  # and in the other
    end: int


def compare(usual: Sequence[Hashable], other: Sequence[Hashable]) -> list[Block]:
    """By their longest common subsequence."""
    shared = np.zeros((len(usual) + 1, len(other) + 1), int)  # of what is left from each place on
    for place in reversed(range(len(usual))):
        matched = (shared[place + 1, 1:] + 1) * np.array(
            [each == usual[place] for each in other], int
        )
        shared[place, :-1] = np.maximum.accumulate(
            np.maximum(matched, shared[place + 1, :-1])[::-1]
        )[::-1]
    moves, here, there = [], 0, 0
    while (here, there) != (len(usual), len(other)):
        same = here < len(usual) and there < len(other) and usual[here] == other[there]
        drops = here < len(usual) and shared[here + 1, there] == shared[here, there]
        before, here, there = (
            (here, there),
            here + int(same or drops),
            there + int(same or not drops),
        )
        moves.append((same, before, (here, there)))
    blocks = []
    for same, group in groupby(moves, key=lambda move: move[0]):
        (_, (first, start), _), (_, _, (last, end)) = (own := list(group))[0], own[-1]
        change = "insert" if first == last else "delete" if start == end else "replace"
        blocks.append(Block("equal" if same else change, first, last, start, end))
    return blocks


def likeness(usual: Sequence[Hashable], other: Sequence[Hashable]) -> float:
    """From 0 to 1."""
    same = sum(each.last - each.first for each in compare(usual, other) if each.change == "equal")
    return 2 * same / (len(usual) + len(other)) if usual or other else 1.0
