"""Drawn people who do what nobody taught: everyday movements, and made-up gestures."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.synthetic.everyday import EVERYDAY, resting_place
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.invented import InventedAction

_REST_SECONDS = 0.5
_JITTER_TORSOS = 0.008
_TORSO_PIXELS = 100


class Untaught(NamedTuple):
    chore: str  # the everyday movement's name; empty for a made-up gesture
    ticks: PoseSequence


def untaught_movements(count: int, dimensions: int, seed: int) -> Iterator[Untaught]:
    """Every other one is an everyday movement. They are seen from all sides, and with both arms."""
    rng, layout = np.random.default_rng(seed), replace(COCO, dimensions=dimensions)
    for number in range(count):
        if number % 2:
            chore, (movement, _) = "", InventedAction.random(rng).performed(rng)
        else:
            do = EVERYDAY[number // 2 % len(EVERYDAY)]
            chore, movement = do.__name__.replace("_", " "), do(rng, resting_place(rng))
        figure = replace(Figure.random(rng), turn=rng.normal(0, rng.choice([0.2, 0.2, 1.2])))
        times = np.arange(0, movement.seconds + 2 * _REST_SECONDS, TICK_SECONDS)
        points = figure.perform_without_hands(movement, times - _REST_SECONDS)[..., :dimensions]
        points = (points + rng.normal(0, _JITTER_TORSOS, points.shape)) * _TORSO_PIXELS
        stamps, scores = (times * SECOND).astype(np.int64), np.ones(points.shape[:2], np.float32)
        ticks = PoseSequence(stamps, points.astype(np.float32), scores, layout)
        yield Untaught(chore, ticks.mirrored() if rng.random() < 0.4 else ticks)
