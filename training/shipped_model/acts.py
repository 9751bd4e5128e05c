"""What the figures do: the gestures, and far more that is none."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import length
from skeleton_ar.synthetic.everyday import EVERYDAY, resting_place
from skeleton_ar.synthetic.gestures import GESTURES
from skeleton_ar.synthetic.invented import InventedAction
from skeleton_ar.synthetic.limb_path import SHOULDER
from skeleton_ar.synthetic.movement import Movement
from training.shipped_model.filming import Act
from training.shipped_model.near_misses import NEAR_MISSES, any_hand
from training.shipped_model.recorded import restyled

Recorded = Mapping[str, Sequence[Movement]]

_RECORDED_CHANCE = 0.5
_HELD_SECONDS = 0.4


def gestures(recorded: Recorded, rng: Generator) -> Iterator[Act]:
    """More of those that have more styles."""
    for label in (*GESTURES, "wave", "wave", "wave", "wave", "point", "come"):
        movement = GESTURES[label](rng, resting_place(rng))
        if label in recorded and rng.random() < _RECORDED_CHANCE / (1 + 4 * (label == "wave")):
            own = recorded[label][rng.integers(len(recorded[label]))]
            movement = replace(restyled(own, rng), elbow_flare=rng.random(), hand=movement.hand)
        elif not movement.distinct and rng.random() < 0.5:
            movement = restyled(movement, rng)
        if not movement.distinct:  # these are known by the arm, whatever the hand does
            hand = any_hand(rng) if rng.random() < 0.4 else movement.hand.varied(rng, 2)
            movement = replace(movement, hand=hand)
        yield Act(label, movement)


def background(recorded: Recorded, rng: Generator) -> Iterator[Act]:
    others = [movements for label, movements in recorded.items() if label not in GESTURES]
    repeated = (others[each] for each in rng.integers(len(others), size=2))
    movements = (
        *(EVERYDAY[each](rng, resting_place(rng)) for each in rng.integers(len(EVERYDAY), size=8)),
        *(replace(restyled(rng.choice(each), rng), elbow_flare=rng.random()) for each in repeated),
        replace(InventedAction.random(rng).performed(rng)[0], stance=None),
    )
    for movement in movements:
        if not _holds_one_arm_out(movement):
            yield Act(None, replace(movement, hand=any_hand(rng)))
    for each in rng.integers(len(NEAR_MISSES), size=7):
        yield Act(None, NEAR_MISSES[each](rng, resting_place(rng)))


def _holds_one_arm_out(movement: Movement) -> bool:
    """Then it points, or raises a hand."""
    times = np.arange(0, movement.seconds, 0.1)
    arms = np.array([path.sample(times)[:, :3] for path in (movement.right, movement.left)])
    still = length(np.gradient(arms, times, axis=1)) < 0.5
    out = (length((arms - SHOULDER)[..., :2]) > 0.7) & (arms[..., 1] < 0.35)
    return bool((out[0] & still[0] & ~out[1]).sum() * 0.1 >= _HELD_SECONDS)
