"""The thirteen joints that skeletons of whole people share, however they are named and turned."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Annotated

import numpy as np

from skeleton_ar.core.arrays import unit
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.schema import Within

_PARTS = ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
_PAIRS = {f"{part}s": (f"left_{part}", f"right_{part}") for part in _PARTS}
_ARMS = (*_PAIRS["shoulders"], *_PAIRS["elbows"], *_PAIRS["wrists"])
_STAND_INS = {"head": "nose", "wrist": "hand", "ankle": "foot"}

BODY = JointLayout(
    names=("head", *(name for pair in _PAIRS.values() for name in pair)),
    mirror_pairs=tuple(_PAIRS.values()),
    groups=_PAIRS | {"upper_body": ("head", *_ARMS)},
)
BODIES = {2: BODY, 3: replace(BODY, dimensions=3)}


def body_of(poses: PoseSequence) -> PoseSequence | None:
    """None without both arms. Other joints that it lacks lie between the shoulders, and score 0."""
    if not (places := _places(poses.layout)):
        return None
    lacking = np.less(places, 0)
    keypoints, scores = poses.keypoints[:, places].astype(np.float32), poses.scores[:, places]
    keypoints[:, lacking] = BODY.centre(keypoints)[:, np.newaxis]
    return PoseSequence(poses.stamps, keypoints, scores * ~lacking, BODIES[poses.layout.dimensions])


def has_arms(layout: JointLayout) -> bool:
    return bool(_places(layout))


@cache
def _places(layout: JointLayout) -> list[int]:
    own = {name.replace("_", ""): place for place, name in enumerate(layout.names)}

    def place(name: str) -> int:
        side, _, part = name.rpartition("_")
        parts, sides = (part, _STAND_INS.get(part, part)), (side, side[:1])
        spellings = (each for p in parts for s in sides for each in (s + p, p + s))
        return next((own[each] for each in spellings if each in own), -1)

    return list(map(place, BODY.names)) if min(map(place, _ARMS)) >= 0 else []


@dataclass(frozen=True)
class Axes:
    """How a source's coordinates lie. Those of pictures are the default."""

    down: Annotated[tuple[float, ...], Within(3, 3)] = (0.0, 1.0, 0.0)
    left_handed: bool = False

    @classmethod
    def of(cls, bodies: Sequence[PoseSequence]) -> Axes:
        """From people who begin upright, and whose hands and knees move in front of them."""
        first = PoseSequence.joined([body[:1] for body in bodies]).relative()
        down = unit((BODY.middle(first, "hips") - BODY.middle(first, "head")).mean(axis=0))
        if len(down) == 2 or not down.any():
            return cls((0.0, -1.0 if down[1] < 0 else 1.0, 0.0))
        points = (axes := cls(tuple(down.tolist()))).upright(PoseSequence.joined(bodies)).relative()
        left, right = points[:, BODY.find("shoulders")].swapaxes(0, 1)
        limbs = points[:, BODY.find("wrists", "knees")] - BODY.middle(points, "hips")[:, np.newaxis]
        ahead = (limbs.sum(axis=1) * np.cross(left - right, (0, 1, 0))).sum()
        return replace(axes, left_handed=bool(ahead < 0))

    def upright(self, body: PoseSequence) -> PoseSequence:
        """With y down and, for a person whose left is towards x, z in front of them."""
        if body.layout.dimensions == 2:
            return replace(body, keypoints=body.keypoints * np.array((1, self.down[1]), "f4"))
        depth = unit(np.cross(np.eye(3)[np.abs(self.down).argmin()], self.down))
        axes = np.cross(self.down, depth), self.down, -depth if self.left_handed else depth
        return replace(body, keypoints=body.keypoints @ np.array(axes, np.float32).T)
