"""How close a match must be: far closer than movement that nobody taught comes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.features.body import Axes, has_arms
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.encoder import Motion
from skeleton_ar.models.matching.examples import Examples, Template
from skeleton_ar.synthetic.bank import Untaught, untaught_movements

_BANK_SIZE, _BANK_SEED = 200, 0
_TEST_SIZE, _TEST_SEED = 130, 1
# A limit goes with the root of what the nearest few of the bank cost, so a movement that is
# like little else has more room. Depth adds to every cost.
_NEAREST_SHARE, _ROOM = 0.02, {2: 0.22, 3: 0.32}
_PLAIN_ROOM = 0.6  # for joints that are no body's, the share of what the bank's stand-ins cost


class FalseEvents(NamedTuple):
    events: int
    minutes: float


def describe_false_events(found: FalseEvents | None) -> str:
    advice = "Count those of real people with evaluate --untaught background"
    if not found:
        return (
            f"False events are untested, since no figure can be drawn with these joints. {advice}"
        )
    tested = f"{found.minutes:.0f} min of drawn movement that was never taught"
    return f"False events in {tested}: {found.events}. {advice}"


def limits_for(
    examples: Examples, templates: Sequence[Template]
) -> tuple[Floats, dict[str, Floats]]:
    """Each template's, and for each everyday movement, its takes' costs as shares of them."""
    if not has_arms(examples.shown[0].ticks.layout):
        return _PLAIN_ROOM * _stand_in_costs(examples, templates), {}
    movements, motions = _drawn(examples, _BANK_SIZE, _BANK_SEED)
    chores = [each.chore for each in movements]
    costs, _ = examples.row(templates).best_matches(motions)
    room = _ROOM[examples.shown[0].ticks.layout.dimensions]
    limits = room * np.sqrt(np.quantile(costs, _NEAREST_SHARE, axis=0))
    return limits, {name: costs[np.equal(chores, name)] / limits for name in chores if name}


def false_events(
    examples: Examples,
    labels: Sequence[str],
    count_events: Callable[[PoseSequence], int] = lambda _: 1,
) -> FalseEvents | None:
    """On other drawn people than those who set the limits. None where they can't be drawn.

    `count_events` is asked about each movement that comes within a limit.
    """
    if not has_arms(examples.shown[0].ticks.layout):
        return None
    templates = [each for each in examples.templates if each.label in labels and not each.counter]
    movements, motions = _drawn(examples, _TEST_SIZE, _TEST_SEED)
    costs, _ = examples.row(templates).best_matches(motions)
    near = np.flatnonzero((costs < [each.limit for each in templates]).any(axis=1))
    events = sum(count_events(movements[each].ticks) for each in near)
    return FalseEvents(events, sum(map(len, motions)) * TICK_SECONDS / 60)


def _drawn(examples: Examples, count: int, seed: int) -> tuple[list[Untaught], list[Motion]]:
    movements = list(untaught_movements(count, examples.shown[0].ticks.layout.dimensions, seed))
    encoder = replace(examples.encoder, axes=Axes())
    return movements, [encoder(each.ticks) for each in movements]


def _stand_in_costs(examples: Examples, templates: Sequence[Template]) -> Floats:
    """Of staying still, and of the examples played backwards with their joints mixed up."""
    rng, stand_ins = np.random.default_rng(_BANK_SEED), list[Motion]()
    for ticks in (examples.shown[each.example].ticks for each in templates):
        still = ticks[np.zeros(len(ticks), int)]
        moves = (ticks.keypoints - still.keypoints)[::-1, rng.permutation(len(ticks.layout.names))]
        mixed = PoseSequence(ticks.stamps, still.keypoints + moves, ticks.scores, ticks.layout)
        stand_ins += map(examples.encoder, (still, mixed))
    costs, _ = examples.row(templates).best_matches(stand_ins)
    return np.maximum(np.quantile(costs, _NEAREST_SHARE, axis=0), 1e-3)
