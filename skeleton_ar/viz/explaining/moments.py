"""Picks the moments of a recording to explain, and says what became of each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.event import Event
from skeleton_ar.core.time.stamps import SECOND, Stamp, to_stamp
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.pipeline.pipeline import Moment

MAX_ACTIONS = 12
_NEAR_SECONDS = 1.0


@dataclass(frozen=True)
class Course:
    """One person's probabilities over a recording."""

    track: int
    stamps: Ints
    probabilities: Floats  # moments × labels


@dataclass(frozen=True)
class Pick:
    course: Course
    moment: int
    label: int
    event: Event | None = None

    @property
    def stamp(self) -> Stamp:
        return int(self.course.stamps[self.moment])

    @property
    def score(self) -> float:
        return float(self.course.probabilities[self.moment, self.label])

    def verdict(self, manifest: Manifest) -> str:
        name, needs, score = manifest.labels[self.label], manifest.thresholds, self.score
        if self.event:
            return f"{name} ({score:.0%}) was announced at {self.event.announced / SECOND:.1f} s"
        if score < needs.start_score:
            return (
                f"No event: the nearest, {name}, has {score:.0%} and needs {needs.start_score:.0%}"
            )
        return (
            f"No event: {name} has {score:.0%}, but must stay over {needs.start_score:.0%} "
            f"for {needs.confirm_seconds:g} s"
        )


def picks(
    moments: Sequence[Moment], events: Sequence[Event], manifest: Manifest, at: float | None
) -> list[Pick]:
    """Everybody at a given second, or else each event's peak, or else the nearest thing to one."""
    rows = defaultdict(list)
    for stamp, each in ((stamp, each) for stamp, people in moments for each in people):
        fused = each.fused(manifest.thresholds.video_weight)
        rows[fused.track].append((stamp, fused.probabilities))
    if not (courses := {t: Course(t, *map(np.array, zip(*rows[t], strict=True))) for t in rows}):
        raise InputError("nobody is seen in it")
    if at is not None:
        return _at_time(list(courses.values()), events, manifest, at)
    if events:
        return [_peak(courses[each.track], each, manifest) for each in events[:MAX_ACTIONS]]
    course = max(courses.values(), key=lambda each: each.probabilities[:, 1:].max())
    moment, action = divmod(int(course.probabilities[:, 1:].argmax()), len(manifest.labels) - 1)
    return [Pick(course, moment, 1 + action)]


def _peak(course: Course, event: Event, manifest: Manifest) -> Pick:
    label, during = (
        manifest.labels.index(event.label),
        (event.start <= course.stamps) & (course.stamps <= event.end),
    )
    return Pick(course, int((course.probabilities[:, label] * during).argmax()), label, event)


def _at_time(
    courses: list[Course], events: Sequence[Event], manifest: Manifest, seconds: float
) -> list[Pick]:
    now = min(np.concatenate([c.stamps for c in courses]), key=lambda s: abs(s / SECOND - seconds))
    if abs(int(now) - to_stamp(seconds)) > to_stamp(_NEAR_SECONDS):
        raise InputError(f"nobody is seen at {seconds:g} s")
    found = []
    for course in (each for each in courses if now in each.stamps):
        moment = int(np.searchsorted(course.stamps, now))
        event = next(
            (e for e in events if e.track == course.track and e.start <= now <= e.end), None
        )
        likeliest = 1 + int(course.probabilities[moment, 1:].argmax())
        found.append(
            Pick(course, moment, manifest.labels.index(event.label) if event else likeliest, event)
        )
    return found
