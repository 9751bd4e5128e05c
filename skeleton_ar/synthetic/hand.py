"""The drawn figure's hands. Directions are the arm's own: outward, down and forward."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, unit
from skeleton_ar.synthetic.limb_path import Point

# How far each finger is curled, from the thumb on.
RELAXED, OPEN, FIST = (0.5, 0.25, 0.3, 0.35, 0.4), (0.15, 0.03, 0.03, 0.03, 0.03), (0.9, 1, 1, 1, 1)
INDEX, THUMB, GRIP = (0.8, 0, 0.95, 1, 1), (0, 1, 1, 1, 1), (0.6, 0.45, 0.55, 0.6, 0.65)
INWARD, UP, DOWN, FORWARD, BACK = (-1, 0, 0), (0, -1, 0), (0, 1, 0), (0, 0, 1), (0, 0, -1)

_PALM_TORSOS = 0.18
_WRIST_LIMIT = np.radians(80)
# Adult proportions, in palms: towards the thumb, along the hand, and out of the palm.
_KNUCKLES = np.array([(0.27, 0.97, 0), (0.03, 1, 0), (-0.19, 0.94, 0), (-0.38, 0.83, 0)])
_BONES = np.array([(0.42, 0.25, 0.21), (0.46, 0.28, 0.23), (0.42, 0.26, 0.22), (0.33, 0.2, 0.19)])
_FAN, _FULL_CURL = np.array([0.25, 0.04, -0.17, -0.45]), np.radians([80, 175, 230])
_THUMB_OUT_ALONG_AND_IN = np.array(
    [
        [(0.27, 0.17, 0.08), (0.55, 0.38, 0.12), (0.8, 0.54, 0.12), (1.03, 0.62, 0.08)],
        [(0.25, 0.18, 0.1), (0.44, 0.48, 0.18), (0.52, 0.76, 0.22), (0.54, 1, 0.22)],
        [(0.22, 0.18, 0.12), (0.36, 0.48, 0.35), (0.2, 0.72, 0.52), (-0.03, 0.8, 0.55)],
    ]
)


@dataclass(frozen=True)
class HandPose:
    curls: Point = RELAXED
    aim: Point = (0, 0, 0)  # pulls the fingers away from the forearm's line, more so if longer
    palm: Point = (0, 0, 0)  # the way it faces, if not its natural one
    spread: float = 0.4
    # What a swing of the arm does to it: rocks it sideways, bends the wrist, or curls the fingers.
    rocking: float = 1.0
    bending: float = 0.0
    curling: float = 0.0

    def varied(self, rng: Generator, amount: float = 1.0) -> HandPose:
        """As somebody else would hold it."""
        curls = self.curls + amount * (rng.normal(0, 0.04) + rng.normal(0, (0.15, *[0.04] * 4)))
        aim, palm = (
            each + rng.normal(0, 0.2 * amount * np.linalg.norm(each) + 0.08, 3)
            for each in (np.array(self.aim), np.array(self.palm))
        )
        return replace(self, curls=curls, aim=aim, palm=palm, spread=rng.uniform(0, 1.2))

    def joints(self, arm: Floats, effort: Floats, swing: Floats) -> Floats:
        """Times × 21 × 3, from times × shoulder, elbow and wrist. Without effort, it is relaxed."""
        upper, forearm = unit(np.diff(arm, axis=1)).swapaxes(0, 1)
        effort, swing = effort[:, np.newaxis], swing[:, np.newaxis]
        along = _within_reach(unit(forearm + effort * self.aim), forearm)
        natural = unit(np.cross(forearm, upper)) * (1 - effort * min(math.hypot(*self.palm), 1))
        palm = natural + effort * self.palm
        palm = unit(palm - along * (palm * along).sum(axis=1, keepdims=True))
        along, palm = _turned(along, palm, swing * self.bending)
        _, along = _turned(np.cross(along, palm), along, swing * self.rocking)
        curls = RELAXED + effort * np.subtract(self.curls, RELAXED) + swing * self.curling
        axes = np.stack([np.cross(along, palm), along, palm], axis=1)
        return arm[:, -1:] + _shape(curls.clip(-0.1, 1.05), self.spread) @ axes * _PALM_TORSOS


def _within_reach(along: Floats, forearm: Floats) -> Floats:
    cosine = (along * forearm).sum(axis=1, keepdims=True).clip(-1, 1)
    bend = np.minimum(np.arccos(cosine), _WRIST_LIMIT)
    return _turned(forearm, unit(along - cosine * forearm), bend)[0]


def _turned(first: Floats, second: Floats, angle: Floats) -> tuple[Floats, Floats]:
    """Two axes, turned from the first towards the second."""
    cos, sin = np.cos(angle), np.sin(angle)
    return first * cos + second * sin, second * cos - first * sin


def _shape(curls: Floats, spread: float) -> Floats:
    """Times × 21 × 3, in palms."""
    shares = (1 - np.abs(2 * curls[:, :1].clip(0, 1) - np.arange(3))).clip(0)
    thumb = np.tensordot(shares, _THUMB_OUT_ALONG_AND_IN, 1)
    bends = curls[:, 1:, np.newaxis] * _FULL_CURL
    fan = (spread * _FAN * (1 - curls[:, 1:]))[..., np.newaxis]
    bones = np.stack([np.cos(bends) * np.sin(fan), np.cos(bends) * np.cos(fan), np.sin(bends)], -1)
    fingers = np.insert((bones * _BONES[..., np.newaxis]).cumsum(axis=2), 0, 0, axis=2)
    fingers = (fingers + _KNUCKLES[:, np.newaxis]).reshape(len(curls), -1, 3)
    return np.hstack([np.zeros((len(curls), 1, 3)), thumb, fingers])
