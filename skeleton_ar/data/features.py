"""Skeleton features that don't depend on where a person stands, or how far away.

A window's arrays may have a batch's axis in front.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, length, moving_average
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.data.window import Window

_SCALE_STEPS = 9
_VELOCITY_GAIN = 4.0
_MAX_TORSOS = 4.0
_MAX_PAIRED = 25


def feature_count(joints: int, dimensions: int = 2) -> int:
    return (2 * dimensions + 1) * joints + len(_pairs(joints)[0])


def skeleton_features(
    window: Window,
    joints: Sequence[int],
    min_score: float = MIN_JOINT_SCORE,
    layout: Layout = CAMERA_LAYOUT,
) -> Floats:
    """Steps × features: positions, velocities, visibility, and distances between joints.

    Scores only say whether a joint counts, since each back end scales them differently.
    """
    positions = steady_positions(window, layout)[..., joints, :].astype(np.float32)
    scores = window.scores[..., joints, np.newaxis]
    # Not-a-number spreads to whatever is worked out from an unplaced joint.
    positions[np.broadcast_to(scores < min_score, positions.shape)] = np.nan
    velocities = np.diff(positions, axis=-3, prepend=positions[..., :1, :, :])
    first, second = _pairs(len(joints))
    parts = (
        positions,
        np.tanh(velocities * _VELOCITY_GAIN),
        (scores >= MIN_JOINT_SCORE).astype(np.float32),
        length(positions.take(first, axis=-2) - positions.take(second, axis=-2)),
    )
    features = np.concatenate([part.reshape(*scores.shape[:-2], -1) for part in parts], axis=-1)
    features[np.isnan(features)] = 0
    return features


def steady_positions(window: Window, layout: Layout = CAMERA_LAYOUT) -> Floats:
    """The joints in torso lengths from the body's centre, with that length smoothed over time."""
    steady = moving_average(layout.scale(window.keypoints), _SCALE_STEPS)
    offsets = window.keypoints - layout.centre(window.keypoints)[..., np.newaxis, :]
    return np.clip(offsets / steady[..., np.newaxis, np.newaxis], -_MAX_TORSOS, _MAX_TORSOS)


@cache
def _pairs(joints: int) -> tuple[Ints, ...]:
    """Of a layout with hands or a face in detail, only some joints are paired."""
    paired = np.linspace(0, joints - 1, min(joints, _MAX_PAIRED)).round().astype(int)
    return tuple(paired[each] for each in np.triu_indices(len(paired), k=1))
