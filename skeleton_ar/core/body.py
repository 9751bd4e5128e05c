"""Where a body is and how large it looks. Keypoints are (..., 17, 2 or 3), in any unit."""

import numpy as np

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.joints import EARS, HIPS, MIN_JOINT_SCORE, MIRRORED, SHOULDERS

_TORSO_PER_SHOULDER_WIDTH = 1.4
_TORSO_PER_NECK = 2.2


def _midpoint(keypoints: Floats, pair: list[int]) -> Floats:
    return (keypoints[..., pair[0], :] + keypoints[..., pair[1], :]) / 2


def body_centre(keypoints: Floats) -> Floats:
    """Between the shoulders, which even a desk webcam sees."""
    return _midpoint(keypoints, SHOULDERS)


def body_scale(keypoints: Floats) -> Floats:
    """The torso's length, as the largest of three estimates.

    Turning shortens the shoulders, and bowing or a close view shortens the torso,
    but nothing lengthens either.
    """
    centre = body_centre(keypoints)
    torso = length(_midpoint(keypoints, HIPS) - centre)
    width = length(keypoints[..., SHOULDERS[0], :] - keypoints[..., SHOULDERS[1], :])
    neck = length(_midpoint(keypoints, EARS) - centre)
    upper_body = np.maximum(width * _TORSO_PER_SHOULDER_WIDTH, neck * _TORSO_PER_NECK)
    return np.maximum(np.maximum(torso, upper_body), 1e-6)


def mirror_image(keypoints: Floats) -> Floats:
    """Flipped sideways, with the left and right joints exchanged."""
    return keypoints[..., MIRRORED, :] * (-1, 1, 1)[: keypoints.shape[-1]]


def bounding_box(keypoints: Floats, scores: Floats) -> Floats:
    """Left, top, right and bottom of one person's visible joints."""
    visible = keypoints[scores >= min(MIN_JOINT_SCORE, scores.max()), :2]
    return np.concatenate([visible.min(axis=0), visible.max(axis=0)])
