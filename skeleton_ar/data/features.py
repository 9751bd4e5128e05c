"""Skeleton features that don't depend on where a person stands, or how far away."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.body import body_centre, body_scale
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.data.window import Window

_SCALE_STEPS = 9
_VELOCITY_GAIN = 4.0
_MAX_TORSOS = 4.0


def feature_count(joints: int) -> int:
    return 5 * joints + len(_pairs(joints)[0])


def skeleton_features(window: Window, joints: Sequence[int]) -> Floats:
    """Steps × features: positions, velocities, visibility, and distances between joints.

    Scores only say whether a joint counts, since each back end scales them differently.
    """
    scales = body_scale(window.keypoints)
    kernel = np.ones(_SCALE_STEPS)
    steady = np.convolve(scales, kernel, "same") / np.convolve(np.ones_like(scales), kernel, "same")
    offsets = window.keypoints[:, joints] - body_centre(window.keypoints)[:, np.newaxis]
    positions = np.clip(offsets / steady[:, np.newaxis, np.newaxis], -_MAX_TORSOS, _MAX_TORSOS)
    visible = (window.scores[:, joints] >= MIN_JOINT_SCORE)[..., np.newaxis]

    velocities = np.zeros_like(positions)
    velocities[1:] = (positions[1:] - positions[:-1]) * (visible[1:] & visible[:-1])
    first, second = _pairs(len(joints))
    distances = np.linalg.norm(positions[:, first] - positions[:, second], axis=-1, keepdims=True)
    parts = (
        positions * visible,
        np.tanh(velocities * _VELOCITY_GAIN),
        visible,
        distances * (visible[:, first] & visible[:, second]),
    )
    return np.hstack([part.reshape(len(scales), -1) for part in parts], dtype=np.float32)


@cache
def _pairs(joints: int) -> tuple[Ints, ...]:
    return np.triu_indices(joints, k=1)
