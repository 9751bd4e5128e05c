"""Other bodies, other cameras and other pose back ends, made from one skeleton sequence."""

import numpy as np
from numpy.random import Generator

from skeleton_ar.core import joints
from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.body import body_centre, body_scale, mirror_image
from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.data.window import Window
from skeleton_ar.learning.viewpoint import Viewpoint

_HEAD = [joints.NOSE, *joints.EYES, *joints.EARS]
_ARMS = [*joints.ELBOWS, *joints.WRISTS]
_WARP_PER_SHIFT = 0.6
# Pose models err most at the ends of the limbs.
_ERROR_BY_JOINT = np.array([0.5] * 5 + [0.7] * 2 + [1.0] * 2 + [1.2] * 2 + [1.0] * 6)[:, np.newaxis]


def augment_skeleton(
    window: Window, view: Viewpoint, rng: Generator, layout: Layout = CAMERA_LAYOUT
) -> Window:
    if not layout.is_coco:
        return _augment_points(window, view, rng, layout)
    keypoints, scores = window.keypoints.copy(), window.scores.copy()
    if view.mirrored:
        keypoints, scores = mirror_image(keypoints), scores[:, joints.MIRRORED]
    torso = float(body_scale(keypoints).mean())
    _reshape_body(keypoints, torso, rng)
    dimensions = keypoints.shape[2]
    keypoints = keypoints @ (np.eye(dimensions) + rng.normal(0, 0.06, (dimensions, dimensions)))
    keypoints += _drift(keypoints.shape, rng) * torso * rng.uniform(0, 0.04)
    if view.strange:
        keypoints += rng.normal(0, torso * rng.uniform(0, 0.018), keypoints.shape) * _ERROR_BY_JOINT
        _misplace_joints(keypoints, scores, torso, rng)
        _scatter_guesses(keypoints, scores, torso, rng)
        _hide_below(keypoints, scores, view.bottom * torso, rng)
    return Window(window.stamps, keypoints, scores)


def restyled(window: Window, rest: Floats, amount: float, rng: Generator, layout: Layout) -> Window:
    """As somebody else might do it: what leaves the pose `rest` goes further, or elsewhere."""
    keypoints, dimensions = window.keypoints, window.keypoints.shape[2]
    size = layout.scale(keypoints).mean()
    moved = keypoints - layout.centre(keypoints)[:, np.newaxis] - layout.relative(rest) * size
    away = np.minimum(length(moved) / size, 1)[..., np.newaxis]
    warp = moved @ rng.normal(0, _WARP_PER_SHIFT * amount, (dimensions, dimensions))
    shift = away * rng.normal(0, amount * size, dimensions)
    return Window(window.stamps, keypoints + warp + shift, window.scores)


def _augment_points(window: Window, view: Viewpoint, rng: Generator, layout: Layout) -> Window:
    """What can be done without knowing which joint is which."""
    steps, count, dimensions = window.keypoints.shape
    keypoints = window.keypoints @ (np.eye(dimensions) + rng.normal(0, 0.08, (dimensions,) * 2))
    size, scores = float(layout.scale(keypoints).mean()), window.scores.copy()
    keypoints += rng.normal(0, 0.03 * size, (count, dimensions))
    if view.strange:
        keypoints += rng.normal(0, size * rng.uniform(0, 0.015), keypoints.shape)
        start = rng.integers(steps)
        scores[start : start + rng.integers(steps), rng.integers(count, size=2)] = 0
    return Window(window.stamps, keypoints, scores)


def _reshape_body(keypoints: Floats, torso: float, rng: Generator) -> None:
    shoulders = np.tile(keypoints[:, joints.SHOULDERS], (1, 2, 1))
    keypoints[:, _ARMS] = shoulders + (keypoints[:, _ARMS] - shoulders) * rng.uniform(0.88, 1.12)
    keypoints[:, _HEAD] += rng.normal(0, 0.035 * torso, keypoints.shape[2])
    keypoints += rng.normal(0, 0.02 * torso, keypoints.shape[1:]) * _ERROR_BY_JOINT


def _drift(shape: tuple[int, ...], rng: Generator) -> Floats:
    """A slow wander of every joint, as from swaying and walking."""
    phases = rng.uniform(0, 2 * np.pi, shape[1:])
    cycles = rng.uniform(0.3, 2.5) * np.linspace(0, 2 * np.pi, shape[0])
    return np.sin(cycles[:, np.newaxis, np.newaxis] + phases, dtype=np.float32) * _ERROR_BY_JOINT


def _misplace_joints(keypoints: Floats, scores: Floats, torso: float, rng: Generator) -> None:
    """For a moment, a joint jumps away, is lost, or is taken for the other side's."""
    for _ in range(rng.poisson(1.5)):
        start, joint, fault = rng.integers(len(keypoints)), rng.choice(_ARMS), rng.random()
        steps = slice(start, start + rng.integers(1, 3))
        if fault < 0.5:
            keypoints[steps, joint] += rng.normal(0, 0.2 * torso, keypoints.shape[2])
        elif fault < 0.85:
            scores[steps, joint] = 0
        else:
            keypoints[steps, joint] = keypoints[steps, joints.MIRRORED[joint]]


def _scatter_guesses(keypoints: Floats, scores: Floats, torso: float, rng: Generator) -> None:
    """Another back end guesses hidden joints elsewhere, or not at all."""
    guessed = scores < joints.MIN_JOINT_SCORE
    keypoints[guessed] += rng.normal(0, rng.uniform(0, 0.3) * torso, keypoints[guessed].shape)
    if rng.random() < 0.3:
        scores[guessed] = 0


def _hide_below(keypoints: Floats, scores: Floats, depth: float, rng: Generator) -> None:
    """BlazePose guesses joints past the picture's edge; Keypoint R-CNN leaves them at it."""
    edge = body_centre(keypoints)[:, 1].mean() + depth
    hidden = keypoints[..., 1] > edge
    if rng.random() < 0.4:
        keypoints[hidden, 1] = edge
    if rng.random() < 0.85:
        scores[hidden] = 0
