"""What the motion encoder sees of a body. A tick's features depend only on earlier ticks."""

import numpy as np

from skeleton_ar.core.arrays import Floats, length, trailing_average, unit
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.features.body import BODY

TICK_SECONDS = 0.1
STEADYING_TICKS = 20  # over which a person's size and heading are averaged
MOTION_FEATURES = 99

_PLACES = 33  # the first features
_GUESSED_SCORE = 0.01
_MAX_TORSOS = 4.0
_JITTER = 0.06  # in torsos a tick, the speed under which a direction fades
_LEFT, _RIGHT = BODY.find("shoulders")
_ELBOWS, _WRISTS, _HIPS = (BODY.find(group) for group in ("elbows", "wrists", "hips"))
_LEGS = BODY.find("knees", "ankles")


def motion_features(body: PoseSequence) -> Floats:
    """Ticks × features, of an upright body in 2D or 3D."""
    points, travel = _in_space(body) if body.layout.dimensions == 3 else _in_picture(body)
    points = points.clip(-_MAX_TORSOS, _MAX_TORSOS)
    # Where a pose model guesses a hidden arm is mostly right, unlike legs behind a desk.
    known = (body.scores >= _GUESSED_SCORE)[..., np.newaxis]
    known[:, _LEGS, 0] = body.scores[:, _LEGS] >= MIN_JOINT_SCORE
    arms = points[:, _ELBOWS + _WRISTS] - points[:, [_LEFT, _RIGHT] * 2]
    trunk = points[:, BODY.find("head", "left_shoulder")], points[:, _HIPS].mean(1, keepdims=True)
    places = np.hstack([arms, *trunk, 0.7 * (points[:, _LEGS] - points[:, _HIPS * 2])])
    placed = known[:, BODY.find("elbows", "wrists", "head", "left_shoulder", "left_hip") + _LEGS]
    moves = _changes(places) * placed * np.concatenate([placed[:1], placed[:-1]])
    parts = (
        places * placed,
        np.tanh(5 * moves),
        2 * unit(moves[:, : arms.shape[1]].reshape(len(moves), -1), _JITTER),
        unit(points[:, _WRISTS] - points[:, _ELBOWS], 0.05) * known[:, _WRISTS],
        np.diff(points[:, _WRISTS], axis=1) * known[:, _WRISTS].all(axis=1, keepdims=True),
        known[:, _WRISTS + _HIPS + _LEGS],
        np.tanh(8 * travel),
        np.full(len(points), body.layout.dimensions == 3),
    )
    return np.hstack([part.reshape(len(points), -1) for part in parts], dtype=np.float32)


def limb_features(features: Floats) -> Floats:
    """From `motion_features`: where the limbs are and which way they move, on an even footing."""
    places = features[:, :_PLACES].copy()
    places[:, -3 * len(_LEGS) :] *= features[:, -1:]  # a picture's legs are too often guesses
    return np.hstack([0.3 * places, 0.25 * unit(_changes(places), 0.08)])


def point_features(poses: PoseSequence) -> Floats:
    """Of any joints: where they are, and which way they move."""
    offsets = poses.keypoints - poses.layout.centre(poses.keypoints)[:, np.newaxis]
    size = trailing_average(poses.layout.scale(poses.keypoints), STEADYING_TICKS)
    places = (offsets * (poses.scores > 0)[..., np.newaxis]).reshape(len(poses), -1)
    places = places / size[:, np.newaxis] / np.sqrt(len(poses.layout.names))
    return np.hstack([2 * places, 0.7 * unit(_changes(places), 0.03)], dtype=np.float32)


def _in_picture(body: PoseSequence) -> tuple[Floats, Floats]:
    """Travel doesn't count, since the camera may move."""
    size = trailing_average(BODY.scale(body.keypoints), STEADYING_TICKS)
    points = body.keypoints - BODY.centre(body.keypoints)[:, np.newaxis]
    points = np.dstack([points / size[:, np.newaxis, np.newaxis], 0 * points[..., 0]])
    return points, np.zeros((len(body), 3))


def _in_space(body: PoseSequence) -> tuple[Floats, Floats]:
    """As seen from the front, in arm lengths, on which skeletons agree better than on torsos."""
    joints, centre = body.keypoints, BODY.centre(body.keypoints)[:, np.newaxis]
    bones = joints[:, _ELBOWS + _WRISTS] - joints[:, [_LEFT, _RIGHT, *_ELBOWS]]
    arm = trailing_average(length(bones).sum(axis=1) / 2, STEADYING_TICKS) + 1e-6
    across = joints[:, [_LEFT, _HIPS[0]]] - joints[:, [_RIGHT, _HIPS[1]]]
    left = unit(trailing_average(across.sum(axis=1), STEADYING_TICKS) * (1, 0, 1))
    down = np.broadcast_to((0, 1, 0), left.shape)
    turn = np.stack([left, down, np.cross(left, down)], axis=-1) / arm[:, np.newaxis, np.newaxis]
    return (joints - centre) @ turn, _changes(centre) @ turn


def _changes(values: Floats) -> Floats:
    return np.diff(values, axis=0, prepend=values[:1])
