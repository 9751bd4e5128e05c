"""Which joints a skeleton has, and so where its centre is and how large it is."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.schema import Within

# A joint that scores less is a guess: it is hidden, or out of the picture.
MIN_JOINT_SCORE = 0.2

_TORSO_PER_SHOULDER_WIDTH = 1.4
_TORSO_PER_NECK = 2.2
_Pairs = tuple[Annotated[tuple[str, ...], Within(2, 2)], ...]


@dataclass(frozen=True)
class JointLayout:
    """Keypoints are (..., joints, dimensions), in any unit. Left and right are the person's own.

    Code asks for these groups, where they exist: `shoulders`, `elbows`, `wrists`, `hips` and
    `ears`, each left then right; `head`; `upper_body`; and `hands`, the left's joints
    and then the right's. Anything may lack the hands.
    """

    names: tuple[str, ...]
    dimensions: Annotated[int, Within(2, 3)] = 2
    bones: _Pairs = ()
    mirror_pairs: _Pairs = ()
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        mentioned = set().union(*self.bones, *self.mirror_pairs, *self.groups.values())
        if unknown := mentioned - set(self.names):
            raise InputError(f"the layout has no joint {min(unknown)!r}")

    def __str__(self) -> str:
        return f"{len(self.names)} joints in {self.dimensions}D"

    def find(self, *names: str) -> list[int]:
        """The places of these joints and groups. Those that it lacks are left out."""
        return [place for name in names for place in self._places.get(name, ())]

    @cached_property
    def _places(self) -> dict[str, list[int]]:
        members = {name: (name,) for name in self.names} | self.groups
        return {name: list(map(self.names.index, each)) for name, each in members.items()}

    @cached_property
    def has_body(self) -> bool:
        """Whether its arms and torso are known, or it is only a set of points."""
        return all(len(self.find(each)) == 2 for each in ("shoulders", "elbows", "wrists", "hips"))

    @property
    def has_hands(self) -> bool:
        return "hands" in self.groups

    @cached_property
    def without_hands(self) -> JointLayout:
        hands = set(self.groups.get("hands", ()))
        bones, pairs = (tuple(filter(hands.isdisjoint, x)) for x in (self.bones, self.mirror_pairs))
        groups = {name: each for name, each in self.groups.items() if hands.isdisjoint(each)}
        names = tuple(name for name in self.names if name not in hands)
        return JointLayout(names, self.dimensions, bones, pairs, groups)

    @cached_property
    def opposites(self) -> list[int]:
        """Each joint's counterpart on the other side."""
        other = {a: b for pair in self.mirror_pairs for a, b in (pair, pair[::-1])}
        return [self.names.index(other.get(name, name)) for name in self.names]

    def require(self, given: JointLayout, who: str) -> None:
        """`who` is what needs these joints."""
        odd = sorted(set(given.without_hands.names) ^ set(self.without_hands.names))
        if odd or given.dimensions != self.dimensions:
            detail = f"; they differ in {', '.join(odd[:5])}" if odd else ""
            raise InputError(f"has {given.without_hands}, but {who} {self.without_hands}{detail}")

    def visible_bones(self, scores: Floats) -> list[list[int]]:
        bones = (self.find(*bone) for bone in self.bones)
        return [bone for bone in bones if scores[bone].min() >= MIN_JOINT_SCORE]

    def middle(self, keypoints: Floats, group: str) -> Floats:
        return keypoints.take(self.find(group), axis=-2).mean(axis=-2)

    def centre(self, keypoints: Floats) -> Floats:
        """Of a body, between the shoulders, which even a desk webcam sees."""
        return self.middle(keypoints, "shoulders") if self.has_body else keypoints.mean(axis=-2)

    def scale(self, keypoints: Floats) -> Floats:
        """The torso's length, as the largest of three estimates. Mere points give about the same.

        Turning shortens the shoulders, and bowing or a close view shortens the torso,
        but nothing lengthens either.
        """
        centre = self.centre(keypoints)
        if not self.has_body:
            return np.maximum(length(keypoints - centre[..., np.newaxis, :]).mean(axis=-1), 1e-6)
        left, right = self.find("shoulders")
        width = length(keypoints[..., left, :] - keypoints[..., right, :])
        torso = length(self.middle(keypoints, "hips") - centre)
        neck = length(self.middle(keypoints, "ears") - centre) if self.find("ears") else 0 * torso
        upper_body = np.maximum(width * _TORSO_PER_SHOULDER_WIDTH, neck * _TORSO_PER_NECK)
        return np.maximum(np.maximum(torso, upper_body), 1e-6)

    def relative(self, keypoints: Floats) -> Floats:
        """In torsos from the centre."""
        offsets = keypoints - self.centre(keypoints)[..., np.newaxis, :]
        return offsets / self.scale(keypoints)[..., np.newaxis, np.newaxis]


def bounding_box(keypoints: Floats, scores: Floats) -> Floats:
    """Left, top, right and bottom of one person's visible joints."""
    visible = keypoints[scores >= min(MIN_JOINT_SCORE, scores.max()), :2]
    return np.concatenate([visible.min(axis=0), visible.max(axis=0)])
