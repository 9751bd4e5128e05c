"""Watches somebody repeat an action, and counts the repetitions."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, length
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.pacer import Pacer
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import Take, departures
from skeleton_ar.features.body import body_of
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.examples import Example, Examples, Template
from skeleton_ar.teaching.cutting import MAX_ACTION_SECONDS, example_of, examples_in, ticks_of
from skeleton_ar.teaching.teacher import encoder_for

REPETITIONS, LEAST_REPETITIONS = 4, 2
LIVE_SECONDS = 60  # after which a live lesson gives up
MAX_SECONDS = 300

_COUNTING_SECONDS = 0.5
_LEAST_TORSOS, _LEAST_TICKS = 0.35, 4  # of a movement
_RESTING_SHARE = 0.35  # of its reach, within which a person is back at rest
_RESTING_TICKS = 5
_STILL_TORSOS, _STILL_TICKS = 0.08, 3
_MAX_RESTS = 3
_SAME_COST = 0.3  # one person's repetitions cost less


class Lesson:
    """Anybody in view may be the teacher: it is whoever repeats something most often."""

    def __init__(self, label: str) -> None:
        self.label, self.count, self.seconds = label, 0, 0.0
        self._tracks: dict[int, list[PoseSequence]] = defaultdict(list)
        self._pacer, self._last = Pacer(_COUNTING_SECONDS), list[int]()

    @property
    def is_over(self) -> bool:
        """For a live source, which has no end of its own."""
        return self.count >= REPETITIONS or self.seconds > LIVE_SECONDS

    @property
    def cue(self) -> str:
        return (
            f"{self.count} of {REPETITIONS}: rest between them"
            if self._tracks
            else "Step into view"
        )

    def push(self, people: Skeletons, *, counting: bool = True) -> None:
        # A lesson has its own clock, since a source's may jump.
        self.seconds += sum(min(abs(people.stamp - each) / SECOND, 1) for each in self._last)
        check_length(self.seconds)
        self._last, stamps = [people.stamp], np.array([round(self.seconds * SECOND)])
        for row, track in enumerate(people.tracks.tolist()):
            joints = people.keypoints[[row]], people.scores[[row]]
            self._tracks[track].append(PoseSequence(stamps, *joints, people.layout))
        if counting and self._pacer.admits(int(stamps[0])):
            self.count = len(self._best(ended=False))

    def examples(self) -> list[Example]:
        found = max(self._best(ended=False), self._best(ended=True), key=len)
        if len(found) >= LEAST_REPETITIONS:
            return found
        if not self._tracks:
            raise InputError("nobody was seen")
        raise InputError(
            f"no movement was repeated. Begin at rest, do it about {REPETITIONS} times in the same "
            "way, and come back to rest in between"
        )

    def everything(self) -> list[Example]:
        """All that anybody did, as background. It need not be repeated."""
        people = (Take("", PoseSequence.joined(each)) for each in self._tracks.values())
        if found := [example for take in people for example in examples_in(take)]:
            return found
        raise InputError("nobody was seen")

    def _best(self, *, ended: bool) -> list[Example]:
        people = (ticks_of(PoseSequence.joined(each)) for each in self._tracks.values())
        nearest = sorted(people, key=lambda each: -each.layout.scale(each.keypoints).mean())
        return max((repetitions(each, self.label, ended) for each in nearest), key=len, default=[])


def check_length(seconds: float) -> None:
    if seconds > MAX_SECONDS:
        raise InputError(f"a lesson is one take of at most {MAX_SECONDS} s")


def repetitions(ticks: PoseSequence, label: str, ended: bool = True) -> list[Example]:
    """The most movements that are alike. Others, such as walking into place, are left out."""
    best = list[Example]()
    for rest in _rests(ticks):
        # The earliest rest that shows repetitions counts, since a later may lie within the action.
        if len(best) < LEAST_REPETITIONS:
            segments = _excursions(ticks, rest, label, ended)
            best = max(best, _alike([example_of(ticks, each) for each in segments]), key=len)
    return best


def _rests(ticks: PoseSequence) -> list[int]:
    """Ticks at which the person may be at rest, each in another pose, the earliest first."""
    points = (body_of(ticks) or ticks).relative()
    moves = length(points[_STILL_TICKS:] - points[:-_STILL_TICKS]).max(axis=1)
    rests = list[int]()
    for tick in np.flatnonzero(moves < _STILL_TORSOS).tolist():
        if all(length(points[tick] - points[each]).max() > _LEAST_TORSOS for each in rests):
            rests.append(tick)
    # A take may begin with too short a rest to tell, or in the middle of a movement.
    return (
        [0, *rests[:_MAX_RESTS]]
        if moves[:1].sum() < _LEAST_TORSOS / 2
        else [*rests[:_MAX_RESTS], 0]
    )


def _excursions(ticks: PoseSequence, rest: int, label: str, ended: bool) -> Iterator[Segment]:
    (away,) = departures(ticks, [rest])
    # By a usual reach, so that one large movement doesn't hide the others.
    reach = np.percentile(away[away > _LEAST_TORSOS], 75) if away.max() > _LEAST_TORSOS else np.inf
    for start, stop in _runs(away > _RESTING_SHARE * reach):
        whole = start > 0 and (ended or stop + _RESTING_TICKS < len(away))
        brief = _LEAST_TICKS <= stop - start < MAX_ACTION_SECONDS / TICK_SECONDS - 10
        if whole and brief and away[start:stop].max() > _LEAST_TORSOS:
            yield Segment(label, *ticks.times[[max(start - 2, 0), min(stop, len(away) - 1)]])


def _runs(flags: Flags) -> list[list[int]]:
    """The start and stop of each. A hand that only swings past its rest doesn't part two."""
    runs: list[list[int]] = []
    for tick in np.flatnonzero(flags).tolist():
        if runs and tick - runs[-1][1] < _RESTING_TICKS:
            runs[-1][1] = tick + 1
        else:
            runs.append([tick, tick + 1])
    return runs


def _alike(found: list[Example]) -> list[Example]:
    if len(found) < 2:
        return found
    examples = Examples(encoder_for([each.ticks for each in found]), tuple(found))
    own = [examples.motion(n)[max(e.span[0] - 3, 0) : e.span[1] + 5] for n, e in enumerate(found)]
    sides = [[Template("", n, e.span, side) for n, e in enumerate(found)] for side in (False, True)]
    costs: Floats = np.min([examples.row(each).best_matches(own)[0] for each in sides], axis=0)
    same = np.maximum(costs, costs.T) < _SAME_COST
    return [found[each] for each in np.flatnonzero(same[same.sum(axis=1).argmax()])]
