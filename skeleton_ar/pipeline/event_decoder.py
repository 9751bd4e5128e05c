"""Turns each person's class probabilities into one start and one end per action."""

import itertools
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.event import EndReason, Event
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.placement import Whereabouts
from skeleton_ar.core.poses import LOST_SECONDS, Skeletons
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.core.time.stamps import Stamp, seconds_apart, to_stamp
from skeleton_ar.perception.position.pointing import POINT, HeldPoint
from skeleton_ar.pipeline.announcing import Announcing
from skeleton_ar.pipeline.fusion import Evidence, Prediction
from skeleton_ar.pipeline.status import Status

# Stamps jitter, and a wait of exactly two frames must not become three.
_SLACK_SECONDS = 0.02
# One look after a gap doesn't speak for all of the gap.
_MAX_GAP_SECONDS = 0.3
_RECENT_EVENTS = 3


@dataclass
class _Activity:
    """A stretch in which a person seems to do something, whichever action it is."""

    start: Stamp
    until: Stamp
    box: Floats
    totals: Floats  # each class's probability, integrated over time
    peaks: Floats
    announced: bool = False


@dataclass
class _Person:
    seen: Stamp
    free_since: Stamp  # no action is dated back past the last one, or the person's arrival
    candidate: int = 0
    candidate_since: Stamp = 0
    candidate_start: Stamp = 0
    action: Event | None = None
    activity: _Activity | None = None
    whereabouts: Whereabouts = Whereabouts()
    people: Skeletons | None = None  # when last seen
    point: HeldPoint = field(default_factory=HeldPoint)


class EventDecoder:
    def __init__(self, labels: Sequence[str], thresholds: Thresholds, first_id: int = 1) -> None:
        """Its labels may be changed once it has finished."""
        self.labels, self.thresholds, self.announcing = labels, thresholds, Announcing()
        self.mounting = Mounting()
        self._people: dict[int, _Person] = {}
        self._latest: list[Prediction] = []
        self._recent: deque[Event] = deque(maxlen=_RECENT_EVENTS)
        self._ids = itertools.count(first_id)

    @property
    def ongoing(self) -> list[Event]:
        return [person.action for person in self._people.values() if person.action]

    @property
    def status(self) -> Status:
        wanted = filter(self.announcing.admits, self.labels[1:])
        return Status(
            {label: self._start_score(label) for label in wanted},
            {
                p.track: dict(zip(self.labels, p.probabilities.tolist(), strict=True))
                for p in self._latest
            },
            {event.track: event for event in self.ongoing},
            tuple(self._recent),
            {t: p.point.pictured for t, p in self._people.items() if p.action and p.point.pictured},
        )

    def fuse(self, evidence: Iterable[Evidence]) -> list[Prediction]:
        return [each.fused(self.thresholds.video_weight) for each in evidence]

    def update(
        self, stamp: Stamp, predictions: Iterable[Prediction], people: Skeletons | None = None
    ) -> list[Event]:
        """The actions that start or end at this moment. Call it for empty frames too."""
        lost = [
            track
            for track, person in self._people.items()
            if stamp < person.seen or seconds_apart(person.seen, stamp) > LOST_SECONDS
        ]
        events = self._forget(lost, "person_lost", stamp)
        self._latest = list(predictions)
        for prediction in self._latest:
            person = self._people.setdefault(prediction.track, _Person(stamp, stamp))
            elapsed, person.seen = seconds_apart(person.seen, stamp), stamp
            person.whereabouts = people.whereabouts(prediction.track) if people else Whereabouts()
            person.people = people
            events += self._continue_action(person, prediction)
            events += self._start_action(person, prediction)
            events += self._follow_activity(person, prediction, elapsed)
        self._recent += (event for event in events if not event.ended)
        return events

    def finish(self, reason: EndReason = "input_ended") -> list[Event]:
        """End whatever is still going on."""
        self._latest = []
        return self._forget(list(self._people), reason, None)

    def _forget(self, tracks: list[int], reason: EndReason, now: Stamp | None) -> list[Event]:
        events = []
        for track in tracks:
            person = self._people.pop(track)
            person.seen = max(person.seen, now or 0)
            if person.action:
                events.append(replace(person.action, closed=person.seen, reason=reason))
            events += self._settle_activity(person, track, reason)
        return events

    def _continue_action(self, person: _Person, prediction: Prediction) -> list[Event]:
        if (action := person.action) is None:
            return []
        score = float(prediction.probabilities[self.labels.index(action.label)])
        if score >= self.thresholds.keep_score:
            box = tuple(prediction.box.tolist())
            best = max(action.score, score)
            person.action = replace(
                action, end=person.seen, score=best, box=box, whereabouts=person.whereabouts
            )
            if score >= self.thresholds.start_score:
                direction = self._direction(person, action.track, action.label)
                person.action = replace(person.action, direction=direction)
        elif _lasted(action.end, person.seen, self.thresholds.release_seconds):
            person.action, person.free_since = None, action.end
            return [replace(action, closed=person.seen, reason="finished")]
        return []

    def _start_action(self, person: _Person, prediction: Prediction) -> list[Event]:
        thresholds = self.thresholds
        best = int(prediction.probabilities.argmax())
        score = float(prediction.probabilities[best])
        needed = self._start_score(self.labels[best])
        candidate = best if score >= needed and self.announcing.admits(self.labels[best]) else 0
        if candidate != person.candidate:
            person.candidate, person.candidate_since = candidate, person.seen
            person.candidate_start = self._dated_back(person, prediction)
        confirmed = _lasted(person.candidate_since, person.seen, thresholds.confirm_seconds)
        if person.action or not candidate or not confirmed:
            return []
        person.point = HeldPoint()
        person.action = Event(
            id=next(self._ids),
            track=prediction.track,
            label=self.labels[candidate],
            start=max(person.candidate_start, person.free_since),
            end=person.seen,
            score=score,
            box=tuple(prediction.box.tolist()),
            announced=person.seen,
            whereabouts=person.whereabouts,
            direction=self._direction(person, prediction.track, self.labels[candidate]),
        )
        return [person.action]

    def _follow_activity(
        self, person: _Person, prediction: Prediction, elapsed: float
    ) -> list[Event]:
        now, probabilities, activity = person.seen, prediction.probabilities, person.activity
        if person.action or 1 - probabilities[0] >= self.thresholds.keep_score:
            if activity is None:
                start = self._dated_back(person, prediction)
                activity = _Activity(start, now, prediction.box, 0 * probabilities, probabilities)
            activity.until, activity.box = now, prediction.box
            activity.totals = activity.totals + probabilities * min(elapsed, _MAX_GAP_SECONDS)
            activity.peaks = np.maximum(activity.peaks, probabilities)
            activity.announced |= person.action is not None
            person.activity = activity
        elif activity and _lasted(activity.until, now, self.thresholds.release_seconds):
            return self._settle_activity(person, prediction.track, "finished")
        return []

    def _settle_activity(self, person: _Person, track: int, reason: EndReason) -> list[Event]:
        """Look-alike actions may share the probability to the end. Then the whole decides."""
        activity, person.activity = person.activity, None
        if activity is None or activity.announced:
            return []
        best = 1 + int(activity.totals[1:].argmax())
        sure = activity.peaks[best] >= self.announcing.start_scores.get(
            label := self.labels[best], 0
        )
        if not (
            sure
            and self.announcing.admits(label)
            and 0 < self.thresholds.late_seconds <= activity.totals[best]
        ):
            return []
        action = Event(
            id=next(self._ids),
            track=track,
            label=label,
            start=max(activity.start, person.free_since),
            end=activity.until,
            score=float(activity.peaks[best]),
            box=tuple(activity.box.tolist()),
            announced=person.seen,
            whereabouts=person.whereabouts,
        )
        person.free_since = activity.until
        return [action, replace(action, closed=person.seen, reason=reason)]

    def _direction(self, person: _Person, track: int, label: str) -> tuple[float, ...] | None:
        if label != POINT or not person.people:
            return None
        person.point.follow(person.people, track, self.mounting)
        return person.point.direction

    def _start_score(self, label: str) -> float:
        return self.announcing.start_scores.get(label, self.thresholds.start_score)

    def _dated_back(self, person: _Person, prediction: Prediction) -> Stamp:
        return person.seen - to_stamp(prediction.lead_seconds or self.thresholds.lead_seconds)


def _lasted(since: Stamp, now: Stamp, seconds: float) -> bool:
    return seconds_apart(since, now) >= seconds - _SLACK_SECONDS
