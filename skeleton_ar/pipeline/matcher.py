"""Looks for a model's examples in what each person does."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.poses import LOST_SECONDS, PoseSequence
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.core.time.stamps import Stamp, to_stamp
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.alignment import Alignment
from skeleton_ar.models.matching.encoder import MEMORY_TICKS
from skeleton_ar.models.matching.examples import Examples

HISTORY_SECONDS = MEMORY_TICKS * TICK_SECONDS + LOST_SECONDS

_TICK = to_stamp(TICK_SECONDS)
_MAX_CATCH_UP = round(LOST_SECONDS / TICK_SECONDS)
_HOLD_TICKS = 4  # long enough for the decoder to confirm a match
_SHARED_TICKS = 6  # of rest, that the end of one match and the start of the next may both cover
_TAKEOVER = 0.85  # what a second reading of the same movement may cost, against the first
_TAIL_TICKS = 10  # of a sustained example, which the person may keep up
_SUSTAINING_COST, _SUSTAINING_RATE = 0.5, 0.4
# A match at its limit has the usual `start_score`. A near miss stays under `keep_score`.
_MATCH_ODDS, _MISS_ODDS = Thresholds.start_score / (1 - Thresholds.start_score), 0.2
_STEEPNESS = 3


class Verdict(NamedTuple):
    odds: Floats  # of each taught action, against all that isn't taught
    lead_seconds: float  # how long the matched one has gone on; 0 without one


@dataclass
class _Match:
    action: int
    cost: float  # as a share of the limit
    start: int
    until: int
    sustained: bool
    tail_cost: float = 0.0


@dataclass
class _Person:
    stamp: Stamp  # of the newest tick
    alignment: Alignment
    costs: Floats  # per action, as shares of the limit
    match: _Match | None = None


class Matcher:
    """Keeps its own ticks, so that neither the frame rate nor a skipped call matters."""

    def __init__(self, manifest: Manifest, examples: Examples) -> None:
        templates = [each for each in examples.templates if each.label in manifest.taught]
        self._layout, self._encoder = manifest.layout, examples.encoder
        self._row = examples.row(templates)
        self._limits = np.array([each.limit for each in templates])
        own = np.array([[each.label == label for each in templates] for label in manifest.taught])
        counters = np.array([each.counter for each in templates])
        self._for, self._against = own & ~counters, own & counters
        self._sustained = np.array([examples.shown[each.example].sustained for each in templates])
        tails = self._row.lasts[:, np.newaxis] - np.arange(_TAIL_TICKS)
        tails = np.maximum(tails, self._row.firsts[:, np.newaxis] + 1)
        self._tails = [tails[each & self._sustained] for each in self._for]
        self._people: dict[int, _Person] = {}

    def judge(self, histories: Mapping[int, PoseSequence]) -> list[Verdict]:
        """Of everybody who is in view."""
        if histories:
            now = max(poses.stamps[-1] for poses in histories.values())
            self._people = {
                track: person
                for track, person in self._people.items()
                if -1 <= (now - person.stamp) // _TICK <= _MAX_CATCH_UP
            }
        return [self._judge(*each) for each in histories.items()]

    def _judge(self, track: int, poses: PoseSequence) -> Verdict:
        now = int(poses.stamps[-1])
        if track not in self._people:
            unmatched = np.full(len(self._for), np.inf)
            self._people[track] = _Person(now - _TICK, Alignment(self._row), unmatched)
        person = self._people[track]
        if (due := round((now - person.stamp) / _TICK)) > 0:
            person.stamp += due * _TICK
            ticks = poses.at(np.arange(1 - MEMORY_TICKS - due, 1) * TICK_SECONDS, person.stamp)
            for costs in self._encoder(ticks.in_layout(self._layout))[-due:].costs(self._row.cells):
                self._advance(person, costs)
        odds = _MISS_ODDS / np.clip(person.costs, 1, 10) ** _STEEPNESS**2
        if not (match := person.match) or person.alignment.tick > match.until + _HOLD_TICKS:
            return Verdict(odds, 0.0)
        odds[match.action] = (1 + odds.sum()) * _MATCH_ODDS / max(match.cost, 0.1) ** _STEEPNESS
        return Verdict(odds, (person.alignment.tick - match.start) * TICK_SECONDS)

    def _advance(self, person: _Person, cell_costs: Floats) -> None:
        (totals,), (starts,) = person.alignment.advance(cell_costs[np.newaxis])
        tick, last = person.alignment.tick, person.match
        if last and last.sustained and tick == last.until + 1:
            nearest = cell_costs[self._tails[last.action]].min()
            last.tail_cost += _SUSTAINING_RATE * (nearest - last.tail_cost)
            last.until += last.tail_cost < _SUSTAINING_COST
        shares = np.where(self._for, totals / self._limits, np.inf)
        person.costs, templates = shares.min(axis=1), shares.argmin(axis=1)
        countered = np.where(self._against, totals, np.inf).min(axis=1) < totals[templates]
        person.costs[countered] = np.inf
        self._decide(person, templates, starts[templates])

    def _decide(self, person: _Person, templates: Ints, starts: Ints) -> None:
        tick, last, costs = person.alignment.tick, person.match, person.costs.copy()
        if last:
            going_on = tick <= last.until + _HOLD_TICKS
            if going_on and costs[last.action] < last.cost:
                last.cost, last.until = costs[last.action], tick
            same_movement = going_on | (starts < last.until - _SHARED_TICKS)
            better = (costs < _TAKEOVER * last.cost) & (np.arange(len(costs)) != last.action)
            costs[same_movement & ~better] = np.inf
        if costs[best := int(costs.argmin())] < 1:
            sustained = bool(self._sustained[templates[best]])
            person.match = _Match(best, costs[best], int(starts[best]), tick, sustained)
