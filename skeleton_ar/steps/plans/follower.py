"""Follows each person through a plan: where they are, what comes next, and what went wrong."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from skeleton_ar.core.event import Event
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS
from skeleton_ar.core.time.stamps import SECOND, Stamp, seconds_apart
from skeleton_ar.steps.plans.script import Expected

# What each departure costs a reading of the events. Recognition errs too, so the cheapest counts.
_SKIPPING, _SKIPPING_MORE, _SKIPPING_OPTIONAL = 1.0, 0.5, 0.3
_REPEATING, _MAKING_UP, _UNEXPECTED = 0.8, 0.8, 1.0
_CLEAR_LEAD = 0.45  # over the next reading, from which on a departure is reported
_OFTEN = 2
_MOST_SKIPPED, _READINGS, _MOST_NOTES = 8, 12, 30

Message = dict[str, Any]


class _Note(NamedTuple):
    progress: str
    step: str
    place: int | None  # in the script
    event: int = 0  # tells it from another of its kind


class _Reading(NamedTuple):
    cost: float
    reached: int  # how many of the script's steps have begun, or are past
    notes: tuple[_Note, ...] = ()
    left_out: tuple[int, ...] = ()  # the places that are past, but weren't done


class _Performer:
    def __init__(self, script: Sequence[Expected], stamp: Stamp) -> None:
        self.script, self.seen, self.since = script, stamp, stamp
        self.readings, self.overdue = [_Reading(0, 0)], False
        self._said, self._events = set[_Note](), 0
        self._counts = Counter(label for each in script for label in each.labels)

    @property
    def reached(self) -> int:
        return self.readings[0].reached

    def does(self, label: str) -> None:
        self._events += 1
        cheapest: dict[int, _Reading] = {}
        for reading in sorted(new for old in self.readings for new in self._read_on(old, label)):
            cheapest.setdefault(reading.reached, reading)
        self.readings = list(cheapest.values())[:_READINGS]

    def departures(self, *, at_once: bool = False) -> tuple[_Note, ...]:
        """Each once, when no other reading comes close."""
        best, *others = self.readings
        if others and others[0].cost - best.cost < _CLEAR_LEAD and not at_once:
            return ()
        unsaid = tuple(each for each in best.notes if each not in self._said)
        self._said.update(unsaid)
        return unsaid

    def _read_on(self, reading: _Reading, label: str) -> Iterable[_Reading]:
        reading = reading._replace(notes=reading.notes[-_MOST_NOTES:])
        yield self._out_of_turn(reading, label)
        (cost, reached, notes, left_out), skipping = reading, _SKIPPING
        for place, step in enumerate(self.script[reached : reached + _MOST_SKIPPED], reached):
            if label in step.labels:
                yield _Reading(cost, place + 1, notes, left_out)
            left_out += (place,)
            cost += skipping if step.required else _SKIPPING_OPTIONAL
            if step.required:
                notes, skipping = (*notes, _Note("skipped", step.labels[0], place)), _SKIPPING_MORE

    def _out_of_turn(self, reading: _Reading, label: str) -> _Reading:
        cost, reached, notes, left_out = reading
        past = [n for n, each in enumerate(self.script[:reached]) if label in each.labels]
        at_once, count = reached - 1 in past, self._counts[label]
        price = _REPEATING if at_once else _UNEXPECTED + 1 / count
        if count > _OFTEN:  # it is too easily seen where it isn't to be told of
            return reading._replace(cost=cost + price)
        note = _Note("unexpected", label, None, self._events)
        if owed := [n for n in past if n in left_out]:
            price, left_out = _MAKING_UP, tuple(n for n in left_out if n != owed[0])
        elif at_once or len(past) == count:
            note = _Note("repeated", label, past[-1], self._events)
        return _Reading(cost + price, reached, (*notes, note), left_out)


class PlanFollower:
    def __init__(self, script: Sequence[Expected]) -> None:
        self._script, self._people = script, dict[int, _Performer]()
        self._steps = {label for each in script for label in each.labels}

    def update(
        self, stamp: Stamp, events: Iterable[Event], present: Collection[int]
    ) -> list[Message]:
        """Call it for each moment, with the events that it brought and the tracks in view."""
        for track in self._people.keys() & present:
            self._people[track].seen = stamp
        starts = (each for each in events if not each.ended and each.label in self._steps)
        messages = [message for each in starts for message in self._begin(stamp, each)]
        for track, person in self._people.items():
            if 0 < person.reached < len(self._script) and not person.overdue:
                allowed = self._script[person.reached - 1].allowed_seconds
                if seconds_apart(person.since, stamp) > allowed:
                    person.overdue = True
                    notes = *person.departures(at_once=True), self._awaited("overdue", person)
                    messages += self._messages(stamp, track, notes)
        return messages

    def finish(self, stamp: Stamp) -> list[Message]:
        """What was still in doubt, and who never got to the end."""
        messages = []
        for track, person in self._people.items():
            notes = person.departures(at_once=True)
            if any(each.required for each in self._script[person.reached :]):
                notes += (self._awaited("unfinished", person),)
            messages += self._messages(stamp, track, notes)
        self._people = {}
        return messages

    def _begin(self, stamp: Stamp, event: Event) -> list[Message]:
        person, messages = self._performer(stamp, event.track), []
        at_the_end = not any(each.required for each in self._script[person.reached :])
        if person.reached and at_the_end and event.label in self._script[0].labels:
            remaining = self._script[person.reached :]
            if not any(event.label in each.labels for each in remaining):  # the task begins again
                messages = self._messages(stamp, event.track, person.departures(at_once=True))
                person = self._people[event.track] = _Performer(self._script, stamp)
        before = person.reached
        person.does(event.label)
        notes = person.departures()
        if person.reached != before:
            person.since, person.overdue = event.start, False
            notes += (_Note("at", event.label, person.reached - 1),)
        return messages + self._messages(stamp, event.track, notes)

    def _performer(self, stamp: Stamp, track: int) -> _Performer:
        """A new track takes over from one that has gone, as after fetching a part."""
        if track not in self._people:
            gone = [
                t
                for t, p in self._people.items()
                if seconds_apart(p.seen, stamp) > TRACK_TIMEOUT_SECONDS
            ]
            self._people[track] = (
                self._people.pop(gone[-1]) if gone else _Performer(self._script, stamp)
            )
        self._people[track].seen = stamp
        return self._people[track]

    def _awaited(self, progress: str, person: _Performer) -> _Note:
        return _Note(progress, self._script[person.reached].labels[0], person.reached)

    def _messages(self, stamp: Stamp, track: int, notes: Iterable[_Note]) -> list[Message]:
        coming = self._script[self._people[track].reached :]
        return [
            {
                "progress": note.progress,
                "track": track,
                "step": note.step,
                "number": None if note.place is None else note.place + 1,
                "of": len(self._script),
                "next": coming[0].labels[0] if coming else None,
                "stamp": round(stamp / SECOND, 3),
            }
            for note in notes
        ]
