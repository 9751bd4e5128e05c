"""Turns each person's class probabilities into one start and one end per action."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.event import EndReason, Event
from skeleton_ar.core.skeletons import TRACK_TIMEOUT_SECONDS
from skeleton_ar.core.stamps import Stamp, seconds_apart, to_stamp
from skeleton_ar.models.manifest import Thresholds

# Stamps jitter, and a wait of exactly two frames must not become three.
_SLACK_SECONDS = 0.02


@dataclass(frozen=True)
class Prediction:
    track: int
    box: Floats
    probabilities: Floats  # per class; the first is background


@dataclass
class _Person:
    seen: Stamp
    free_since: Stamp  # no action is dated back past the last one, or the person's arrival
    candidate: int = 0
    candidate_since: Stamp = 0
    action: Event | None = None


class EventDecoder:
    def __init__(self, labels: Sequence[str], thresholds: Thresholds) -> None:
        self._labels = labels
        self._thresholds = thresholds
        self._people: dict[int, _Person] = {}
        self._ids = itertools.count(1)

    @property
    def ongoing(self) -> list[Event]:
        return [person.action for person in self._people.values() if person.action]

    def update(self, stamp: Stamp, predictions: Iterable[Prediction]) -> list[Event]:
        """The actions that start or end at this moment. Call it for empty frames too."""
        lost = [
            track
            for track, person in self._people.items()
            if stamp < person.seen or seconds_apart(person.seen, stamp) > TRACK_TIMEOUT_SECONDS
        ]
        events = self._forget(lost, "person_lost")
        for prediction in predictions:
            person = self._people.setdefault(prediction.track, _Person(stamp, stamp))
            person.seen = stamp
            events += self._continue_action(person, prediction)
            events += self._start_action(person, prediction)
        return events

    def finish(self) -> list[Event]:
        """End whatever is still going on."""
        return self._forget(list(self._people), "input_ended")

    def decode(self, moments: Iterable[tuple[Stamp, list[Prediction]]]) -> Iterator[Event]:
        """Every start and end in a whole recording."""
        for stamp, predictions in moments:
            yield from self.update(stamp, predictions)
        yield from self.finish()

    def _forget(self, tracks: list[int], reason: EndReason) -> list[Event]:
        actions = [self._people.pop(track).action for track in tracks]
        return [replace(action, reason=reason) for action in actions if action]

    def _continue_action(self, person: _Person, prediction: Prediction) -> list[Event]:
        if (action := person.action) is None:
            return []
        score = float(prediction.probabilities[self._labels.index(action.label)])
        if score >= self._thresholds.keep_score:
            box = tuple(prediction.box.tolist())
            person.action = replace(
                action, end=person.seen, score=max(action.score, score), box=box
            )
        elif _lasted(action.end, person.seen, self._thresholds.release_seconds):
            person.action, person.free_since = None, action.end
            return [replace(action, reason="finished")]
        return []

    def _start_action(self, person: _Person, prediction: Prediction) -> list[Event]:
        thresholds = self._thresholds
        best = int(prediction.probabilities.argmax())
        score = float(prediction.probabilities[best])
        candidate = best if score >= thresholds.start_score else 0
        if candidate != person.candidate:
            person.candidate, person.candidate_since = candidate, person.seen
        confirmed = _lasted(person.candidate_since, person.seen, thresholds.confirm_seconds)
        if person.action or not candidate or not confirmed:
            return []
        person.action = Event(
            id=next(self._ids),
            track=prediction.track,
            label=self._labels[candidate],
            start=max(
                person.candidate_since - to_stamp(thresholds.lead_seconds), person.free_since
            ),
            end=person.seen,
            score=score,
            box=tuple(prediction.box.tolist()),
        )
        return [person.action]


def _lasted(since: Stamp, now: Stamp, seconds: float) -> bool:
    return seconds_apart(since, now) >= seconds - _SLACK_SECONDS
