"""What each threshold finds, and what it costs in false events."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.evaluation.mistakes import verdicts
from skeleton_ar.evaluation.outcome import Outcome

_START_SCORES = (0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)


class OperatingPoint(NamedTuple):
    thresholds: Thresholds
    found: float | None  # percent of the true actions
    false_a_minute: float


def alternatives(own: Thresholds) -> Iterator[Thresholds]:
    """Its own come first. Above them, no uncertain action may be reported late after all."""
    yield own
    for score in (each for each in _START_SCORES if each != own.start_score):
        yield replace(
            own, start_score=score, late_seconds=own.late_seconds * (score < own.start_score)
        )


def operating_points(outcomes: Sequence[Outcome]) -> list[OperatingPoint]:
    minutes, points = max(sum(float(each.times[-1]) for each in outcomes), 1) / 60, []
    for thresholds in outcomes[0].by_thresholds:
        right = true = false = 0
        for outcome in outcomes:
            events = outcome.by_thresholds[thresholds]
            tried = replace(outcome, events=events, found=[each.to_segment() for each in events])
            actions = [each for each in verdicts(tried) if each.true != BACKGROUND]
            right, true = right + sum(not each.is_mistake for each in actions), true + len(actions)
            if label := outcome.example.label:  # a clip's verdict is only of its strongest event
                false += sum(event.label != label for event in events)
            else:
                false += sum(v.is_mistake and v.found != BACKGROUND for v in verdicts(tried))
        points.append(
            OperatingPoint(thresholds, 100 * right / true if true else None, false / minutes)
        )
    return points


def best_within(points: Sequence[OperatingPoint], false_a_minute: float) -> OperatingPoint | None:
    """The one that finds most and, of equals, errs least or departs least from the model's own."""
    own = points[0].thresholds.start_score
    return max(
        (each for each in points if each.false_a_minute <= false_a_minute),
        key=lambda p: (p.found or 0, -p.false_a_minute, -abs(p.thresholds.start_score - own)),
        default=None,
    )
