"""What the drawn figure's legs and trunk do."""

from dataclasses import dataclass

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.synthetic.limb_path import LimbPath, limb_joints

PLANTED = (0.02, 1.0, 0.0)
_LEG_TORSOS = 1.5
_KNEES_BEND = np.array([0.15, -0.5, 1.0])


@dataclass(frozen=True)
class Stance:
    left: LimbPath  # an ankle, in leg lengths from its hip
    right: LimbPath
    trunk: LimbPath  # in radians: its lean forwards and sideways, and the whole body's heading
    pace: float = 0.0  # in torsos a second, while the feet are apart

    def applied(self, points: Floats, times: Floats) -> Floats:
        """From times × joints × 3 of a standing figure. The lower foot stays on the floor."""
        hips, knees, ankles = (COCO.find(group) for group in ("hips", "knees", "ankles"))
        forwards, sideways, heading, _ = self.trunk.sample(times).T
        points = points - points[0, hips].mean(axis=0)
        leaning = points @ _rotations(forwards, 2, 1) @ _rotations(sideways, 0, 1)
        leaning[:, hips] = points[:, hips]
        arms, shoulders = COCO.find("elbows", "wrists"), COCO.find("shoulders", "shoulders")
        hanging = leaning[:, shoulders] + points[:, arms] - points[:, shoulders]
        leaning[:, arms] = 0.3 * leaning[:, arms] + 0.7 * hanging
        for side, (path, outward) in enumerate(((self.left, 1), (self.right, -1))):
            leg = limb_joints(path.sample(times)[:, :3] * _LEG_TORSOS, _LEG_TORSOS, _KNEES_BEND)
            for joints, offsets in zip((knees, ankles), leg, strict=True):
                leaning[:, joints[side]] = points[:, hips[side]] + offsets * (outward, 1, 1)
        feet = leaning[:, ankles]
        lower = feet[np.arange(len(feet)), feet[..., 1].argmax(axis=1)]
        leaning -= (lower * (0, 1, not self.pace))[:, np.newaxis]
        turns, striding = _rotations(heading, 2, 0), np.ptp(feet[..., 2], axis=1) > 0.02
        steps = turns[:, 2] * (self.pace * striding * np.gradient(times))[:, np.newaxis]
        return leaning @ turns + np.cumsum(steps, axis=0)[:, np.newaxis]


def _rotations(angles: Floats, axis: int, towards: int) -> Floats:
    matrices = np.tile(np.eye(3), (len(angles), 1, 1))
    matrices[:, axis, axis] = matrices[:, towards, towards] = np.cos(angles)
    matrices[:, axis, towards], matrices[:, towards, axis] = np.sin(angles), -np.sin(angles)
    return matrices
