"""A 3D performance, as some camera and pose model would report it."""

from __future__ import annotations

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.features.body import BODIES, BODY
from skeleton_ar.features.motion import TICK_SECONDS

_MAX_TICKS = 70
_HEAD, _ELBOWS, _WRISTS, _HIPS, _KNEES, _ANKLES = map(
    BODY.find, ("head", "elbows", "wrists", "hips", "knees", "ankles")
)
_ARMS, _LEGS = _ELBOWS + _WRISTS, _KNEES + _ANKLES


@dataclass(frozen=True)
class Performance:
    points: Floats  # frames × the body's joints × 3, in torsos and the drawn figure's axes
    fps: float
    span: tuple[float, float]  # of the action, in seconds
    sustained_until: float | None  # the second at which a take may as well be cut off
    uses_legs: bool


@dataclass(frozen=True)
class Studio:
    """What a teacher and their listeners share."""

    dimensions: int
    speed: float
    build: Floats  # where this kind of skeleton has its joints
    mirrored: bool
    yaw: float
    pitch: float

    @classmethod
    def random(cls, rng: Generator) -> Studio:
        yaw = rng.normal(0, 0.3) if rng.random() < 0.8 else rng.uniform(-2, 2)
        dimensions, speed = 2 + (rng.random() < 0.42), np.exp(rng.normal(-0.08, 0.25))
        build, mirrored = rng.normal(0, 1, 6), rng.random() < 0.5
        return cls(dimensions, speed, build, mirrored, yaw, rng.normal(0, 0.1))

    def film(self, shown: Performance, cut: bool, rng: Generator) -> tuple[PoseSequence, slice]:
        """Its ticks, and those that an example of it would keep."""
        tick = TICK_SECONDS * self.speed * np.exp(rng.normal(0, 0.17))
        end = (cut and shown.sustained_until) or (len(shown.points) - 1) / shown.fps
        frames = np.arange(0, end, tick)[:_MAX_TICKS] * shown.fps
        share = (frames % 1)[:, np.newaxis, np.newaxis]
        before = frames.astype(int)
        after = np.minimum(before + 1, len(shown.points) - 1)
        points = shown.points[before] * (1 - share) + shown.points[after] * share
        points, scores = (
            _rebuilt(points, self.build + rng.normal(0, 0.5, 6)),
            np.ones((len(points), 13)),
        )
        if not shown.uses_legs:
            _busy_legs(points, rng)
            if rng.random() < (0.45 if self.dimensions == 2 else 0.1):
                scores[:, rng.choice([_HIPS[0], _KNEES[0], _KNEES[0], _ANKLES[0]]) :] = 0
        points = _with_errors(points, rng) @ rotation(
            self.yaw + rng.normal(0, 0.22), self.pitch + rng.normal(0, 0.08), rng.normal(0, 0.03)
        )
        if self.dimensions == 2:
            _confuse_arms(points, 1.5 if abs(self.yaw) > 0.9 else 0.15, rng)
            points = _projected(points, scores, rng)
        stamps = np.arange(len(points)) * round(TICK_SECONDS * SECOND)
        poses = PoseSequence(stamps, points, scores, BODIES[self.dimensions])
        first, last = np.divide(shown.span, tick) + (-2, 3) + rng.integers(-1, 2, 2)
        kept = slice(int(np.clip(first, 0, len(points) - 2)), min(int(last), len(points)))
        return poses.mirrored() if self.mirrored else poses, kept


def rotation(yaw: float, pitch: float, roll: float) -> Floats:
    turns = np.diag([pitch, yaw, roll])[[1, 0, 2]]
    return np.linalg.multi_dot([cv2.Rodrigues(turn)[0] for turn in turns])


def _rebuilt(points: Floats, build: Floats) -> Floats:
    """Skeletons differ in where the head, the hips and the ends of the limbs are."""
    points[:, _HEAD, 1:] += 0.06 * build[:2]
    points[:, _HIPS + _LEGS, 1] += 0.07 * build[2]
    points[:, _WRISTS] += (points[:, _WRISTS] - points[:, _ELBOWS]) * 0.09 * build[3]
    points[:, BODY.find("shoulders") + _ARMS, 0] += 0.025 * build[4] * np.tile((1, -1), 3)
    points[:, _LEGS] += (points[:, _LEGS] - points[:, _HIPS * 2]) * 0.08 * build[5]
    return points


def _busy_legs(points: Floats, rng: Generator) -> None:
    """A gesture is the same from somebody who walks or sits."""
    ticks = np.arange(len(points))[:, np.newaxis, np.newaxis]
    if (what := rng.random()) < 0.15:
        swing = np.sin(ticks * rng.uniform(0.4, 0.7) + rng.uniform(0, 6)) * rng.uniform(0.1, 0.4)
        idle = length(points[:, _WRISTS] - points[0, _WRISTS]).max(axis=0) < 0.3
        points[:, _LEGS] += swing * np.outer((0.6, -0.6, 1, -1), (0, -0.2, 1))
        points[:, _WRISTS] += swing * np.outer(idle * (-1, 1), (0, -0.2, 0.7))
        points += ticks * rng.normal(0, 0.07, 3) * (1, 0, 1)
    elif what < 0.23:
        points[:, _LEGS] += (0, -0.65, 0.65)


def _with_errors(points: Floats, rng: Generator) -> Floats:
    ticks, joints = np.arange(len(points))[:, np.newaxis, np.newaxis], points.shape[1:]
    drift = np.sin(ticks * rng.uniform(0.05, 0.4) + rng.uniform(0, 6, joints))
    points += rng.normal(0, 0.02, joints) + drift * rng.uniform(0, 0.025)
    points += rng.normal(0, rng.exponential(0.008), points.shape)
    for _ in range(rng.poisson(0.7)):
        start, joint = rng.integers(len(points)), rng.choice(_ARMS + _LEGS)
        points[start : start + rng.integers(1, 3), joint] += rng.normal(0, 0.14, 3)
    return points


def _confuse_arms(points: Floats, times: float, rng: Generator) -> None:
    """For a moment, an arm is taken to hang, or to lie on the other."""
    for _ in range(rng.poisson(times)):
        start, side = rng.integers(len(points)), rng.integers(2)
        ticks, arm = slice(start, start + rng.integers(1, 4)), _ARMS[side::2]
        hanging = points[0, arm] - BODY.centre(points[0]) + BODY.centre(points[start])
        points[ticks, arm] = hanging if rng.random() < 0.5 else points[ticks, _ARMS[1 - side :: 2]]


def after(prelude: Performance, shown: Performance, rng: Generator) -> Performance:
    """With the end of another movement just before it."""
    before = prelude.points[: round((prelude.span[1] + rng.uniform(0.1, 0.3)) * prelude.fps)][-15:]
    before = before - BODY.centre(before)[:, np.newaxis] + BODY.centre(shown.points[0])
    join = np.linspace(before[-1], shown.points[0], 5)
    delay, until = (len(before) + len(join)) / shown.fps, shown.sustained_until
    points, (start, end) = np.concatenate([before, join, shown.points]), shown.span
    span = start + delay, end + delay
    return replace(shown, points=points, span=span, sustained_until=until and until + delay)


def _projected(points: Floats, scores: Floats, rng: Generator) -> Floats:
    """From 3 to 15 torsos away. Joints beyond the picture's edges score 0."""
    points = points - BODY.centre(points)[:, np.newaxis]
    flat = points[..., :2] / np.maximum(1 - points[..., 2:] / np.exp(rng.uniform(1, 2.7)), 0.5)
    if rng.random() < 0.15:
        scores[flat[..., 1] > rng.uniform(0.6, 1)] = 0
    if rng.random() < 0.1:
        scores[flat[..., 1] < -rng.uniform(0.7, 1)] = 0
    return flat
