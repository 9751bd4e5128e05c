"""A jointed figure. Lengths are in torsos: x to the viewer's right, y down, z to the viewer."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.synthetic.limb_path import LimbPath, limb_joints
from skeleton_ar.synthetic.movement import Movement

Colour = tuple[float, ...]

_EFFORT_TORSOS = 0.08, 0.4
_SIDES = np.array([1.0, -1.0])  # the person's left is on the viewer's right


@dataclass(frozen=True)
class Figure:
    shoulder: float = 0.33  # half the width
    head_height: float = 0.43
    arm: float = 1.02
    girth: float = 1.0
    turn: float = 0.0  # radians away from facing the viewer
    skin: Colour = (224, 172, 138)
    hair: Colour = (58, 40, 30)
    shirt: Colour = (52, 104, 172)
    trousers: Colour = (56, 58, 70)
    long_sleeves: bool = False

    @classmethod
    def random(cls, rng: Generator) -> Figure:
        return cls(
            shoulder=rng.uniform(0.28, 0.37),
            head_height=rng.uniform(0.33, 0.47),
            arm=rng.uniform(0.94, 1.08),
            girth=rng.uniform(0.75, 1.15),
            turn=rng.normal(0, 0.2),
            skin=tuple(np.array(cls.skin) * rng.uniform(0.35, 1.1)),
            hair=tuple(np.array(cls.hair) * rng.uniform(0.2, 2.0)),
            shirt=random_colour(rng),
            trousers=random_colour(rng),
            long_sleeves=rng.random() < 0.5,
        )

    def perform(self, movement: Movement, times: Floats) -> Floats:
        """Times × the joints of `COCO_HANDS` × 3."""
        body, hands = self._posed(movement, times), []
        for side, path in enumerate((movement.left, movement.right)):
            own, samples = (_SIDES[side], 1, 1), path.sample(times)
            arm = body[:, COCO.find("shoulders", "elbows", "wrists")[side::2]] * own
            hands.append(movement.hand.joints(arm, _effort(path, samples), samples[:, 3]) * own)
        return turned(np.hstack([body, *hands]), self.turn)

    def perform_without_hands(self, movement: Movement, times: Floats) -> Floats:
        return turned(self._posed(movement, times), self.turn)

    def _posed(self, movement: Movement, times: Floats) -> Floats:
        points = np.tile(self._standing(), (len(times), 1, 1))
        progress = np.clip(times / movement.seconds, 0, 1)
        bow = movement.bow * np.sin(np.pi * progress) ** 2
        points[:, COCO.find("head"), 1] += bow[:, np.newaxis]
        shoulder, bend = (
            np.array([self.shoulder, 0, 0]),
            np.array([movement.elbow_flare, 0.7, -0.15]),
        )
        for side, path in enumerate((movement.left, movement.right)):
            samples, own = path.sample(times), (_SIDES[side], 1, 1)
            joints = limb_joints(samples[:, :3] - shoulder, self.arm, bend)
            top, *lower = COCO.find("shoulders", "elbows", "wrists")[side::2]
            points[:, lower] = (shoulder + np.stack(joints, axis=1)) * own
            if movement.shrug:
                points[:, top, 1] -= movement.shrug * _effort(path, samples)
        return movement.stance.applied(points, times) if movement.stance else points

    def _standing(self) -> Floats:
        points = np.zeros((len(COCO.names), 3))
        points[COCO.names.index("nose")] = 0, 0.05 - self.head_height, 0.19
        for pair, (x, y, z) in (
            (COCO.find("eyes"), (0.07, -0.02 - self.head_height, 0.15)),
            (COCO.find("ears"), (0.16, -self.head_height, 0)),
            (COCO.find("shoulders"), (self.shoulder, 0, 0)),
            (COCO.find("hips"), (0.19, 1, 0)),
            (COCO.find("knees"), (0.2, 1.75, 0.05)),
            (COCO.find("ankles"), (0.2, 2.5, 0)),
        ):
            points[pair] = (x, y, z), (-x, y, z)
        return points


def _effort(path: LimbPath, samples: Floats) -> Floats:
    """From 0 where the hand rests, to 1 once it is well away."""
    return np.interp(length(samples[:, :3] - path.start), _EFFORT_TORSOS, (0, 1))


def turned(points: Floats, angle: float) -> Floats:
    """3D points, turned about the vertical axis."""
    cos, sin = np.cos(angle), np.sin(angle)
    return points @ np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])


def random_colour(rng: Generator) -> Colour:
    """Mostly muted, as clothes and walls are."""
    return tuple(np.clip(rng.uniform(15, 240) + rng.normal(0, rng.uniform(5, 60), 3), 0, 255))
