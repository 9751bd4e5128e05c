"""The gestures in many more styles than four people have, performed by drawn figures.

Every gesture gets the same changes: a larger or smaller movement, in another place and direction.
"""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import Take, locate_action
from skeleton_ar.features.crops import CropSpec
from skeleton_ar.synthetic.figure import Figure, random_colour, turned
from skeleton_ar.synthetic.gestures import GESTURES, Movement
from skeleton_ar.synthetic.limb_path import HANGING, RATE, LimbPath
from skeleton_ar.synthetic.takes import drawn_take
from training.kinect_takes import kinect_clips

_RECORDED_CHANCE = 0.6
_SIZES = (0.7, 2.5)
_SHOULDER = np.array([Figure.shoulder, 0, 0])


def restyled_takes(table: Path, figures: int, spec: CropSpec, rng: Generator) -> list[Take]:
    """The hands follow a Kinect recording of `table`, or one of the figure's own gestures."""
    recorded = defaultdict(list)
    for row, stamps, points in kinect_clips(table):
        if row.label in GESTURES:
            recorded[row.label].append(_recorded_movement(row.label, stamps, points))
    takes = []
    for number in range(figures):
        figure, wall = Figure.random(rng), random_colour(rng)
        for label, gesture in GESTURES.items():
            movement = gesture(rng)
            if rng.random() < _RECORDED_CHANCE:
                movement = recorded[label][rng.integers(len(recorded[label]))]
            movement = replace(_restyled(movement, rng), elbow_flare=rng.uniform(0, 1))
            takes.append(drawn_take(f"stylist {number}", figure, wall, label, movement, spec))
    return takes


def _recorded_movement(label: str, stamps: Ints, points: Floats) -> Movement:
    flat = points[..., :2] * 100
    (span,) = locate_action(PoseSequence(stamps, flat, np.ones(flat.shape[:2])), label)
    times = np.arange(span.start, span.end, 1 / RATE)
    wrists = points[:, COCO.find("wrists")] - COCO.centre(points)[:, np.newaxis]
    wrists /= np.median(COCO.scale(flat)) / 100
    right, left = (
        np.column_stack([np.interp(times, stamps / SECOND, axis) for axis in path.T])
        for path in (wrists[:, 1] * (-1, 1, 1), wrists[:, 0])
    )
    return Movement(LimbPath.through(right), LimbPath.through(left))


def _restyled(movement: Movement, rng: Generator) -> Movement:
    times = np.arange(0, movement.seconds, 1 / RATE)
    path, other = (hand.sample(times)[:, :3] for hand in (movement.right, movement.left))
    if np.ptp(other[:, 1]) > np.ptp(path[:, 1]) / 2:
        return movement  # two hands that work together must still meet
    # Only the raised hand changes, so that the arm still starts and ends at rest.
    raised = np.clip((HANGING[1] - path[:, 1:2]) / (HANGING[1] - path[:, 1].min()) * 1.3, 0, 1) ** 2
    middle = np.average(path, axis=0, weights=raised[:, 0] ** 4)
    size = np.exp(rng.uniform(*np.log(_SIZES)))
    changed = middle + (path - middle) * (size, rng.uniform(0.8, 1.3), 1) + rng.normal(0, 0.12, 3)
    changed = _SHOULDER + turned(changed - _SHOULDER, rng.normal(0, 0.4))
    return replace(movement, right=LimbPath.through(path + (changed - path) * raised))
