"""Skeleton features that don't depend on where a person stands, or how far away.

A window's arrays may have a batch's axis in front.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, length
from skeleton_ar.core.body import body_centre, body_scale
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.data.window import Window

_SCALE_STEPS = 9
_VELOCITY_GAIN = 4.0
_MAX_TORSOS = 4.0


def feature_count(joints: int, dimensions: int = 2) -> int:
    return (2 * dimensions + 1) * joints + len(_pairs(joints)[0])


def skeleton_features(
    window: Window, joints: Sequence[int], min_score: float = MIN_JOINT_SCORE
) -> Floats:
    """Steps × features: positions, velocities, visibility, and distances between joints.

    Scores only say whether a joint counts, since each back end scales them differently.
    """
    positions = steady_positions(window)[..., joints, :].astype(np.float32)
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


def steady_positions(window: Window) -> Floats:
    """The joints in torso lengths from the body's centre, with that length smoothed over time."""
    scales = body_scale(window.keypoints)
    steady = scales @ _moving_average(scales.shape[-1])
    offsets = window.keypoints - body_centre(window.keypoints)[..., np.newaxis, :]
    return np.clip(offsets / steady[..., np.newaxis, np.newaxis], -_MAX_TORSOS, _MAX_TORSOS)


@cache
def _moving_average(steps: int) -> Floats:
    near = np.abs(np.subtract.outer(range(steps), range(steps))) <= _SCALE_STEPS // 2
    return near / near.sum(axis=0)


@cache
def _pairs(joints: int) -> tuple[Ints, ...]:
    return np.triu_indices(joints, k=1)
