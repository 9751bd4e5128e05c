"""A figure who stands, sits or walks, as a camera at any side and height sees them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, Pixels, length
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence, Skeletons
from skeleton_ar.core.segment import IGNORE, Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import Take
from skeleton_ar.features.crops import CropFramer, CropSpec
from skeleton_ar.synthetic.figure import Colour, Figure, random_colour, turned
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.painter import Painter
from training.shipped_model.pose_errors import ARMS, as_estimated, wander

_REST_SECONDS = 0.5
_SEATED_CHANCE, _WALKING_CHANCE, _ANY_SIDE_CHANCE = 0.15, 0.25, 0.35
# Most gestures mean something only to whom they face.
_FACING_RADIANS, _MOST_TURNED = 0.8, {None: np.pi, "wave": 2.0, "point": 1.6}
_CLEAR_TORSOS = 0.5
_TORSO_PIXELS = 32, 240
_FOCAL_PIXELS = 450, 900
# A sampler takes an action's first moments for background. These come before it is distinct.
_ONSET_SECONDS = 0.3


class Act(NamedTuple):
    label: str | None
    movement: Movement


@dataclass(frozen=True)
class _PaintedCrops:
    """Painted when asked for, since thousands of takes wouldn't fit in memory."""

    figure: Figure
    points: Floats
    poses: PoseSequence
    torso_pixels: float
    holds_object: bool
    wall: Colour
    spec: CropSpec

    def __getitem__(self, frame: int) -> Pixels:
        seen = self.poses[frame : frame + 1]
        person = Skeletons(0, np.ones(1, int), seen.keypoints, seen.scores, seen.layout)
        (framing,) = CropFramer(self.spec).framings(person)
        width, height = self.spec.size
        crop = np.empty((height, width, 4), np.uint8)
        crop[0] = (*self.wall, 0)
        crop[1:] = crop[0]  # far quicker than filling pixel by pixel
        zoom = height / framing.height
        origin = width / 2 - framing.x * zoom, height / 2 - framing.y * zoom
        painter = Painter(crop, origin, self.torso_pixels * zoom)
        painter.paint(self.figure, self.points[frame].astype("f4"), holds_object=self.holds_object)
        if zoom > 1:  # the camera has fewer pixels there than the crop
            crop = cv2.GaussianBlur(crop, (5, 5), 0.6 * zoom)
        return cv2.flip(crop, 1) if framing.flipped else crop


def filmed(act: Act, spec: CropSpec, rng: Generator) -> Take:
    figure, movement = replace(Figure.random(rng), turn=0), act.movement
    times = np.arange(0, movement.seconds + 2 * _REST_SECONDS, 1 / rng.choice([10, 15, 15]))
    points = _enlivened(figure.perform(movement, times - _REST_SECONDS), times, rng)
    turn = rng.normal(0, 0.25)
    if rng.random() < _ANY_SIDE_CHANCE:
        most = _MOST_TURNED.get(act.label, _FACING_RADIANS)
        turn = rng.choice([-1, 1]) * np.clip(rng.normal(1.4, 0.5), 0, most) * rng.uniform(0.85, 1)
    if act.label == "wave" and not _clear_of_the_head(turned(points, turn)):
        turn = rng.normal(0, 0.25)
    torso_pixels = np.exp(rng.uniform(*np.log(_TORSO_PIXELS)))
    points = _projected(turned(points, turn), rng.uniform(*_FOCAL_PIXELS) / torso_pixels, rng)
    poses = as_estimated((times * SECOND).astype(np.int64), points, torso_pixels, rng)
    looks = movement.holds_object, random_colour(rng), spec
    crops = _PaintedCrops(figure, points.astype("f2"), poses, torso_pixels, *looks)
    # A take may be shown just after another of its subject, so those share their view.
    return Take(f"turned by {turn:.1f}", poses, crops, _segments(act))


def _clear_of_the_head(points: Floats) -> bool:
    """From the side, a wave before the face looks just like drinking or phoning."""
    wrist = points[len(points) // 2, COCO.names.index("right_wrist")]
    return bool(length((wrist - COCO.middle(points, "head").mean(axis=0))[:2]) > _CLEAR_TORSOS)


def _segments(act: Act) -> tuple[Segment, ...]:
    if not act.label:
        return ()
    if not act.movement.distinct:
        return (Segment(act.label, _REST_SECONDS, _REST_SECONDS + act.movement.seconds),)
    start, end = np.add(act.movement.distinct, _REST_SECONDS).tolist()
    return Segment(act.label, start - _ONSET_SECONDS, end), Segment(IGNORE, end, end + 0.2)


def _enlivened(points: Floats, times: Floats, rng: Generator) -> Floats:
    """Nobody keeps still, or is quite symmetrical."""
    wrists, shoulders = COCO.find("wrists"), COCO.find("shoulders")
    points[:, shoulders, 1] += rng.uniform(0.03, 0.14) * points[:, wrists, 1].clip(-1, 0)
    walks = (posture := rng.random()) < _WALKING_CHANCE
    stride = np.sin(2 * np.pi * rng.uniform(0.7, 1.1) * times + rng.uniform(0, 7)) * walks
    for arm, phase in zip(ARMS, (stride, -stride), strict=True):
        lowered = np.interp(points[:, arm[1], 1], (0.6, 0.9), (0, 1))
        swing = np.outer(phase * lowered, (-0.05, -0.04, rng.uniform(0.1, 0.35)))
        away = np.minimum(length(points[:, arm[1]] - points[0, arm[1]]), 1)[:, np.newaxis]
        shift = swing + wander(times, 3, 1.2, rng) * rng.uniform(0.002, 0.01)
        shift += away * rng.normal(0, 0.04, 3)
        points[:, arm[0]] += shift / 2 + rng.normal(0, 0.025, 3)
        points[:, arm[1:]] += shift[:, np.newaxis]
    points[:, COCO.find("knees", "ankles"), 2] += np.outer(stride, (-0.3, 0.3, -0.5, 0.5))
    if posture > 1 - _SEATED_CHANCE:
        points[:, COCO.find("knees", "ankles")] += (0, -0.7, 0.75)
    glance = wander(times, 3, 0.4, rng) * (0.04, 0.015, 0) + rng.normal(0, (0.04, 0.03, 0.03))
    points[:, COCO.find("nose", "eyes")] += glance[:, np.newaxis]
    lean = wander(times, 3, 0.5, rng) * (0.015 + 0.02 * walks) + rng.normal(0, 0.04, 3)
    return points + (lean * (1, 0, 2))[:, np.newaxis] * (1 - points[..., 1:2]).clip(0, 1.5)


def _projected(points: Floats, distance: float, rng: Generator) -> Floats:
    """Still in torsos, and with how near each joint is. The camera may look up or down."""
    pitch = rng.normal(0, 0.15) if rng.random() < 0.8 else rng.uniform(-0.6, 0.6)
    cos, sin = np.cos(pitch), np.sin(pitch)
    points = points @ np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
    axis, distance = np.array([0, rng.uniform(-0.1, 0.8)]), max(distance, 2.5)
    nearness = distance / (distance - points[..., 2:])
    flat = (points[..., :2] - axis) * nearness + axis
    return np.dstack([flat, points[..., 2]])
