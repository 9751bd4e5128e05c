"""Dynamic time warping of templates against a movement that goes on, from any moment of it."""

from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.models.matching.encoder import Motion

FASTEST = 3  # a template's ticks in one of the movement's
LINGERING = 0.3  # what a tick costs that gets no further, against one that does

_FAR = 1e3
_CELLS_AT_ONCE = 4_000_000


class Alignment:
    """The cheapest match so far that ends at each tick of each template, for several movements.

    A whole match costs the weighted mean of its ticks' costs, and more for lingering.
    """

    def __init__(self, templates: "TemplateRow", movements: int = 1) -> None:
        self._row, self.tick = templates, 0
        self._totals: Floats = np.full((movements, len(templates.cells)), _FAR, np.float32)
        self._starts = np.zeros(self._totals.shape, np.int32)

    def advance(self, costs: Floats) -> tuple[Floats, Ints]:
        """From a tick's movements × cells, to each template's cost and first tick."""
        row, totals, starts = self._row, self._totals, self._starts
        totals[:, row.firsts], starts[:, row.firsts] = 0, self.tick
        self._totals, self._starts = totals + row.lingering * costs, starts.copy()
        passing = row.shares * costs
        for step in range(1, FASTEST + 1):
            totals = totals[:, :-1] + passing[:, step:]
            best, since = self._totals[:, step:], self._starts[:, step:]
            since += (totals < best) * (starts[:, :-step] - since)
            np.minimum(best, totals, out=best)
        self.tick += 1
        return row.finished(self._totals), self._starts[:, row.lasts]


class TemplateRow:
    """Templates end to end. Each has one more cell in front, in which its matches begin for free.

    So no match gains by stepping from one template into the next.
    """

    def __init__(self, templates: Sequence[Motion], enough: Sequence[int] = ()) -> None:
        """`enough` are the ticks of each from which on a match counts, if not only at its end."""
        sizes = np.array([len(each) + 1 for each in templates])
        self.cells = Motion.joined([each[np.r_[0, : len(each)]] for each in templates])
        self.lasts = np.cumsum(sizes) - 1
        self.firsts = self.lasts - sizes + 1
        shares = [np.r_[0, each.weights / each.weights.sum()] for each in templates]
        self.shares = np.concatenate(shares, dtype=np.float32)
        self.lingering = np.repeat(LINGERING / (sizes - 1), sizes).astype(np.float32)
        self._covered: Floats | None = None
        if any(enough):
            counted = np.arange(len(self.shares)) >= np.repeat(
                self.firsts + np.minimum(enough, sizes - 1), sizes
            )
            self._covered = (
                np.concatenate(list(map(np.cumsum, shares)), dtype="f4") * counted + 1e-9
            )

    def finished(self, totals: Floats) -> Floats:
        """From the matches that end at each cell, to each template's mean cost."""
        if self._covered is None:
            return totals[:, self.lasts]
        return np.minimum.reduceat((totals + 1e-4) / self._covered, self.firsts, axis=1)

    def best_matches(self, movements: Sequence[Motion]) -> tuple[Floats, Ints]:
        """The cost for each movement and template; and, on a last axis, its start and stop."""
        lengths = np.array(list(map(len, movements)))
        costs = np.zeros((len(movements), len(self.lasts)), np.float32)
        spans = np.zeros((*costs.shape, 2), int)
        batches = min(lengths.sum() * len(self.cells) // _CELLS_AT_ONCE + 1, len(movements))
        for batch in np.array_split(lengths.argsort(), batches):
            joined = Motion.joined([movements[each] for each in batch]).costs(self.cells)
            own, alignment = lengths[batch], Alignment(self, len(batch))
            firsts = np.cumsum(own) - own
            steps = (firsts + np.minimum(tick, own - 1) for tick in range(own.max()))
            matches = [alignment.advance(joined[rows]) for rows in steps]
            totals, starts = map(np.stack, zip(*matches, strict=True))
            totals[np.arange(own.max())[:, np.newaxis] >= own] = _FAR
            ends = totals.argmin(axis=0)
            costs[batch] = totals.min(axis=0)
            spans[batch] = np.dstack([np.take_along_axis(starts, ends[np.newaxis], 0)[0], ends + 1])
        return costs, spans
