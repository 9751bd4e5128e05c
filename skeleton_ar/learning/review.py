"""Tells the user where their data may be at fault."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import IGNORE, Segment
from skeleton_ar.datasets.take import Take
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.teaching.limits import describe_false_events, false_events

# A take's true segments, and those that were found in it.
Comparison = tuple[Sequence[Segment], Sequence[Segment]]

_LISTED = 8
_TICKS = 32
_MAX_COMPARED = 3000
_NEARER = 0.7  # the share of the distance to its own label, within which another must be

_log = logging.getLogger(__name__)


def report_confusions(comparisons: Iterable[Comparison]) -> None:
    confused = Counter(
        f"{true.label} as {event.label}"
        for truth, found in comparisons
        for true, event in itertools.product(truth, found)
        if true.label not in (event.label, IGNORE) and true.overlap(event) > event.duration / 2
    )
    mistakes = [f"{mistake} ({count}×)" for mistake, count in confused.most_common(_LISTED)]
    _log.info("Confused in them: %s", ", ".join(mistakes) or "nothing")


def report_false_events(networks: Networks) -> None:
    """Where the figure lacks the model's joints, whatever its examples let through counts."""

    def count_events(ticks: PoseSequence) -> int:
        if networks.manifest.layout.without_hands != ticks.layout:
            return 1
        pipeline = Pipeline(replace(networks, action=None))
        return len(pipeline.events(pipeline.moments(Take("", ticks).replay())))

    if examples := networks.examples:
        found = false_events(examples, networks.manifest.labels, count_events)
        _log.info("%s", describe_false_events(found))
    else:
        _log.warning("False events are untested, and likely, since silence.examples is 0")


def report_odd_takes(takes: Iterable[Take]) -> None:
    odd = odd_segments(takes)
    _log.info("Takes that look wrong: %s", len(odd) or "none")
    for take, segment, label in odd[:_LISTED]:
        _log.info(
            "  %s, at %.1f s: %s looks like %s", take.name, segment.start, segment.label, label
        )


def odd_segments(takes: Iterable[Take]) -> list[tuple[Take, Segment, str]]:
    """Those that move much more like another label than like their own, the oddest first.

    The networks can't tell, since they learn a wrong label by heart.
    """
    shown = [(t, s) for t in takes if t.name for s in t.actions]
    shown = shown[:_MAX_COMPARED]
    labels = np.array([segment.label for _, segment in shown])
    movements, odd = np.array([_movement(*each) for each in shown]), []
    for index, (take, segment) in enumerate(shown):
        distances = np.linalg.norm(movements - movements[index], axis=1)
        order = np.argsort(distances)
        order = order[order != index]
        own, nearest = order[labels[order] == segment.label], order[:2]
        # Two neighbours must agree, or a wrong take would make its neighbour look wrong too.
        agreed = len(own) and len(set(labels[nearest])) == 1
        if agreed and distances[nearest[0]] < _NEARER * distances[own[0]]:
            odd.append((-distances[own[0]], (take, segment, str(labels[nearest[0]]))))
    return [each for _, each in sorted(odd, key=lambda pair: pair[0])]


def _movement(take: Take, segment: Segment) -> Floats:
    poses = take.body.at(np.linspace(segment.start, segment.end, _TICKS)).relative()
    quarters = poses.reshape(4, _TICKS // 4, -1).mean(axis=1)
    # How far each joint strays from the first pose says more than the person's build does.
    return (quarters - poses[0].ravel()).astype(np.float32).ravel()
