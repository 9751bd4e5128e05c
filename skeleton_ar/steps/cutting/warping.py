"""Time warping of a demonstration onto others, which may jump from one step to any other."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, Ints

_FASTEST = 3  # example ticks in one of the demonstration's
_LINGERING, _HURRYING = 0.1, 0.03  # what a tick costs that is spent twice, or is passed over
_PASSING_SHARE = 0.5  # of its own cost too, so that no step is imagined in a rush
_JUMPED = -1  # as a move. Those below it number the slips
# A step that is left out, swapped or done twice leads this many runs on.
_SLIPS = np.array([-3, -2, -1, 0, 2, 3, 4])
_SLIP_SHARE, _LEAVING_EARLY, _MOST_FOR_LEAVING = 0.4, 0.15, 4.0


@dataclass(frozen=True)
class Route:
    """The examples' ticks end to end, in runs of one label each."""

    starts: Flags  # of the runs
    loose: Flags  # the ticks that may be entered and left at any time, as background's
    jump_price: float  # of going on elsewhere than the example does
    least_price: float = 0.7

    def follow(self, costs: Iterable[Floats]) -> Ints:
        """From each tick's cost against every example tick, to the one that it is taken for."""
        firsts, runs = np.flatnonzero(self.starts), np.cumsum(self.starts) - 1
        lasts = np.append(firsts[1:], len(runs)) - 1
        early = np.minimum((lasts[runs] - np.arange(len(runs))) * _LEAVING_EARLY, _MOST_FOR_LEAVING)
        leaving, entries = early * ~self.loose, np.flatnonzero(self.starts | self.loose)
        slipped_from = lasts[(np.arange(len(firsts))[:, np.newaxis] - _SLIPS).clip(0, runs[-1])]
        slip_price = max(self.jump_price * _SLIP_SHARE, self.least_price)
        totals = np.where(self.starts | self.loose, 0, _MOST_FOR_LEAVING)
        moves, origins = [], []
        for cost in costs:
            best, move = _advanced(totals.astype(np.float32), cost)
            far = int((totals + leaving).argmin())
            jumps = entries[(jump := totals[far] + leaving[far] + self.jump_price) < best[entries]]
            best[jumps], move[jumps] = jump, _JUMPED
            slip = totals[slipped_from].argmin(axis=1).astype(np.int8)
            arrivals = totals[slipped_from[runs[firsts], slip]] + slip_price
            slips = arrivals < best[firsts]
            best[firsts[slips]], move[firsts[slips]] = arrivals[slips], _JUMPED - 1 - slip[slips]
            origins.append(far)
            moves.append(move)
            totals = best + cost - best.min()
        path = np.full(len(moves), (totals + leaving).argmin())
        for tick in range(len(path) - 1, 0, -1):
            if (step := int(moves[tick][here := path[tick]])) < _JUMPED:
                path[tick - 1] = slipped_from[runs[here], _JUMPED - 1 - step]
            else:
                path[tick - 1] = origins[tick] if step == _JUMPED else here - step
        return path


def _advanced(totals: Floats, cost: Floats) -> tuple[Floats, Ints]:
    best, move = totals + _LINGERING, np.zeros(len(totals), np.int8)
    passing = _HURRYING + _PASSING_SHARE * cost
    for step in range(1, _FASTEST + 1):
        totals = totals[:-1]
        move[step:][totals < best[step:]] = step
        np.minimum(best[step:], totals, out=best[step:])
        totals = totals + passing[step:]
    return best, move
