"""Real people's movements for the figure to repeat, in many more styles than four people have."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import locate_action
from skeleton_ar.synthetic.figure import turned
from skeleton_ar.synthetic.limb_path import HANGING, RATE, SHOULDER, LimbPath
from skeleton_ar.synthetic.movement import Movement
from training.kinect_takes import kinect_clips

_SIZES = (0.7, 2.5)


def recorded_movements(table: Path) -> dict[str, list[Movement]]:
    """The ways that the hands go in a table of Kinect recordings, by label."""
    movements = defaultdict(list)
    for row, stamps, points in kinect_clips(table):
        movements[row.label].append(_recorded_movement(row.label, stamps, points))
    return movements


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


def restyled(movement: Movement, rng: Generator) -> Movement:
    """Larger or smaller, and in another place and direction."""
    times = np.arange(0, movement.seconds, 1 / RATE)
    path, other = (hand.sample(times)[:, :3] for hand in (movement.right, movement.left))
    if np.ptp(other[:, 1]) > np.ptp(path[:, 1]) / 2:
        return movement  # two hands that work together must still meet
    # Only the raised hand changes, so that the arm still starts and ends at rest.
    raised = np.clip((HANGING[1] - path[:, 1:2]) / (HANGING[1] - path[:, 1].min()) * 1.3, 0, 1) ** 2
    middle = np.average(path, axis=0, weights=raised[:, 0] ** 4)
    size = np.exp(rng.uniform(*np.log(_SIZES)))
    changed = middle + (path - middle) * (size, rng.uniform(0.8, 1.3), 1) + rng.normal(0, 0.12, 3)
    changed = SHOULDER + turned(changed - SHOULDER, rng.normal(0, 0.4))
    return replace(movement, right=LimbPath.through(path + (changed - path) * raised))
