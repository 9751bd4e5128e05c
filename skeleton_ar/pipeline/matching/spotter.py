"""Decides when a taught action has been done, and for how long it is kept up."""

from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.alignment import Alignment
from skeleton_ar.models.matching.encoder import Motion
from skeleton_ar.models.matching.examples import Catalogue

_HOLD_TICKS = 4  # long enough for the decoder to confirm a match
_SHARED_TICKS = 6  # of rest, that the end of one match and the start of the next may both cover
_TAKEOVER = 0.85  # what a second reading of the same movement may cost, against the first
_TAIL_TICKS = 10  # of a sustained example, which the person may keep up
_SUSTAINING_COST, _SUSTAINING_RATE = 0.4, 0.5
# A match at its limit has the usual `start_score`. A near miss stays under `keep_score`.
_MATCH_ODDS, _MISS_ODDS = Thresholds.start_score / (1 - Thresholds.start_score), 0.1
_MATCH_STEEPNESS, _MISS_STEEPNESS = 3, 9


@dataclass
class _Match:
    action: int
    cost: float  # as a share of the limit
    start: int
    until: int
    shown_until: int
    sustained: bool
    tail_cost: float = 0.0


class Spotter:
    """Follows one person."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue, self._alignment = catalogue, Alignment(catalogue.row)
        self._costs: Floats = np.full(len(catalogue.examples), np.inf)  # as shares of the limits
        # Each action's nearest counter-example during its present match, and when that was.
        self._counter_costs, self._counter_ticks = self._costs.copy(), np.zeros(len(self._costs))
        self._match: _Match | None = None

    def follow(self, motion: Motion) -> None:
        known = self._catalogue
        for cell_costs in motion.costs(known.row.cells):
            (totals,), (starts,) = self._alignment.advance(cell_costs[np.newaxis])
            self._sustain(cell_costs)
            shares = np.where(known.examples, totals / known.limits, np.inf)
            self._costs, nearest = shares.min(axis=1), shares.argmin(axis=1)
            self._note_counters(totals, starts[nearest])
            self._costs[self._counter_costs < totals[nearest]] = np.inf
            self._decide(nearest, starts[nearest])

    def verdict(self) -> tuple[Floats, float]:
        """Each action's odds against all that isn't taught, and the seconds of a match so far."""
        odds, tick = _MISS_ODDS / self._costs.clip(1, 10) ** _MISS_STEEPNESS, self._alignment.tick
        if not (match := self._match) or tick > match.shown_until:
            return odds, 0.0
        odds[match.action] = (
            (1 + odds.sum()) * _MATCH_ODDS / max(match.cost, 0.1) ** _MATCH_STEEPNESS
        )
        return odds, (tick - match.start) * TICK_SECONDS

    def _note_counters(self, totals: Floats, starts: Ints) -> None:
        costs = np.where(self._catalogue.counters, totals, np.inf).min(axis=1)
        news = (costs < self._counter_costs) | (starts > self._counter_ticks - _SHARED_TICKS)
        self._counter_costs[news], self._counter_ticks[news] = costs[news], self._alignment.tick

    def _sustain(self, cell_costs: Floats) -> None:
        match, known = self._match, self._catalogue
        if match and match.sustained and self._alignment.tick == match.until + 1:
            own = known.examples[match.action] & known.sustained
            tails = known.row.lasts[own] - np.arange(_TAIL_TICKS)[:, np.newaxis]
            nearest = cell_costs[np.maximum(tails, known.row.firsts[own])].min()
            match.tail_cost += _SUSTAINING_RATE * (nearest - match.tail_cost)
            match.until += match.tail_cost < _SUSTAINING_COST
            match.shown_until = max(match.shown_until, match.until)

    def _decide(self, templates: Ints, starts: Ints) -> None:
        tick, last, costs = self._alignment.tick, self._match, self._costs.copy()
        if last:
            going_on = tick <= last.shown_until
            if going_on and costs[last.action] < last.cost:
                last.cost, last.until, last.shown_until = (
                    costs[last.action],
                    tick,
                    tick + _HOLD_TICKS,
                )
            same_movement = going_on | (starts < last.until - _SHARED_TICKS)
            better = (costs < _TAKEOVER * last.cost) & (np.arange(len(costs)) != last.action)
            costs[same_movement & ~better] = np.inf
        if costs[best := int(costs.argmin())] < 1:
            sustained = bool(self._catalogue.sustained[templates[best]])
            self._match = _Match(
                best, costs[best], int(starts[best]), tick, tick + _HOLD_TICKS, sustained
            )
