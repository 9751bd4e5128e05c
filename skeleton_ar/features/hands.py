"""What the acting hand does, apart from where it is and which it is. Unseen, it gives zeros."""

import numpy as np

from skeleton_ar.core.arrays import Floats, length, trailing_average
from skeleton_ar.core.hand import BASE, HAND_JOINTS, KNUCKLES, ROOTS, TIPS
from skeleton_ar.core.poses import PoseSequence

# Its score, each joint's place, each finger's extension and movement, and the palm's facing.
HAND_FEATURES = 1 + 2 * len(HAND_JOINTS) + 3 * len(TIPS) + 1

_AS_RIGHT_HANDS = np.array([[[-1, 1]], [[1, 1]]])
_MOVE_GAIN, _FACING_GAIN = 2, 4
# In torsos below the shoulders, where a hand begins to count, and where it counts in full.
_LOWEST_TORSOS, _RAISED_TORSOS = 0.95, 0.65
_RECENT_TICKS = 6
_RIVALRY = 3  # how quickly, a torso, the lower hand gives way to the higher


def hand_features(window: PoseSequence) -> Floats:
    """Ticks × features. The window's arrays may have a batch's axis in front.

    Both hands share them, so that what is learned of one holds for the other.
    """
    points, scores, weights = _acting(window)
    return (_describe(points, scores) * weights).sum(axis=-2).astype(np.float32)


def hand_shapes(poses: PoseSequence) -> tuple[Floats, Floats]:
    """For each tick, the hand's recent shape and stir, and how well it was seen, from 0 to 1."""
    points, scores, weights = _acting(poses)
    shape, extension, moves, facing = _measures(points, scores)
    flat = (*scores.shape[:-1], -1)
    stir = np.tanh(_MOVE_GAIN * length(moves).mean(axis=-1, keepdims=True))
    tips, roots = shape[..., TIPS, :], shape[..., [KNUCKLES[0], KNUCKLES[-1]], :]
    parts = extension, tips.reshape(flat) / 2, 0.7 * roots.reshape(flat), np.tanh(3 * facing)
    weights = weights * scores
    sums = trailing_average(
        (np.concatenate([*parts, 2 * stir], -1) * weights).sum(1), _RECENT_TICKS
    )
    seen = trailing_average(weights.sum(axis=1), _RECENT_TICKS)
    return sums / (seen + 1e-4), np.minimum(1.5 * seen[:, 0], 1)


def _acting(window: PoseSequence) -> tuple[Floats, Floats, Floats]:
    """Both as right hands, (..., hands, joints, 2); their scores and shares, (..., hands, 1)."""
    sides = np.reshape(window.layout.find("hands"), (2, -1))
    scores = window.scores[..., sides].min(axis=-1, keepdims=True)
    depths = window.relative()[..., window.layout.find("wrists"), 1:2]
    weights = np.interp(depths, (_RAISED_TORSOS, _LOWEST_TORSOS), (1, 0)) * (scores > 0)
    weights *= np.exp(-_RIVALRY * (depths - depths.min(axis=-2, keepdims=True)))
    weights /= np.maximum(weights.sum(axis=-2, keepdims=True), 1)
    return window.keypoints[..., sides, :2] * _AS_RIGHT_HANDS, scores, weights


def _describe(points: Floats, scores: Floats) -> Floats:
    shape, extension, moves, facing = _measures(points, scores)
    flat = (*scores.shape[:-1], -1)
    stir = np.tanh(_MOVE_GAIN * moves).reshape(flat)
    parts = np.ones_like(scores), shape.reshape(flat), extension, stir, _FACING_GAIN * facing
    return np.concatenate(parts, axis=-1) * scores


def _measures(points: Floats, scores: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The joints' places, the fingers' extension, their tips' moves, and the palm's facing."""
    points = points - points[..., [BASE], :]
    size = np.sqrt((points**2).sum(axis=-1).mean(axis=-1)) + 1e-6
    shape = points / size[..., np.newaxis, np.newaxis]
    tips = shape[..., TIPS, :]
    moves = np.diff(tips, axis=-4, prepend=tips[..., :1, :, :, :])
    moves[..., 1:, :, :, :] *= scores[..., :-1, :, :, np.newaxis] > 0
    index, little = shape[..., KNUCKLES[0], :], shape[..., KNUCKLES[-1], :]
    facing = index[..., :1] * little[..., 1:] - index[..., 1:] * little[..., :1]
    return shape, length(tips) - length(shape[..., ROOTS, :]), moves, facing
