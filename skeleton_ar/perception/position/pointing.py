"""Which way a person points, in the camera's optical frame."""

from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, length, unit
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.poses import Skeletons

POINT = "point"  # the label whose events have a direction

_ARMS = [COCO.find("shoulders", "elbows", "wrists")[side::2] for side in range(2)]
_ARM_TORSOS, _HANGING = (0.85, 1.15), np.array([0, 1.0])
_BENT = 0.6  # the difference of upper arm and forearm, in arm lengths
_FINGER_TORSOS = 0.31  # from the wrist to the tip of an outstretched index finger
_SIDEWAYS = 0.96  # of its length, from which on an arm isn't taken to be foreshortened
_STEADY_COSINE = np.cos(np.radians(6))


def pointing(people: Skeletons, track: int, mounting: Mounting) -> Floats | None:
    """Along a straight arm, or else the finger or forearm. None if the person isn't there."""
    if track not in people.tracks or not people.layout.has_body or people.layout.dimensions != 2:
        return None
    placement = people.placements.get(track)
    side, across, straight = pointing_in_picture(people, track)
    if placement and placement.source == "depth" and straight:
        shoulder, _, wrist = placement.joints[_ARMS[side]]
        return unit(wrist - shoulder)
    # What the picture doesn't show of the arm's length lies towards the camera.
    towards = np.sqrt(max(1 - float(across @ across), 0))
    # The camera's own picture is turned and mirrored as its view of space is.
    tail, tip = mounting.camera_pixels(np.array([(0, 0), across]), (0, 0))
    direction = np.append(tip - tail, -towards) * mounting.unmirroring
    if placement:
        direction = _from_the_side(direction, unit(placement.joints[_ARMS[side][0]]))
    return unit(direction)


class PicturedPoint(NamedTuple):
    side: int
    across: Floats  # shorter than 1, the more it is towards the camera
    straight: bool


def pointing_in_picture(people: Skeletons, track: int) -> PicturedPoint:
    layout, row = people.layout, people.tracks.tolist().index(track)
    joints = layout.relative(people.keypoints[row])
    arms = np.array([joints[layout.find("shoulders", "elbows", "wrists")[s::2]] for s in range(2)])
    side, bones = int(length(arms[:, 2] - arms[:, 0] - _HANGING).argmax()), np.diff(arms, axis=1)
    # The other arm mostly hangs, and so shows how long this one is.
    upper, forearm = bones[side] / np.clip(length(bones[1 - side]).sum(), *_ARM_TORSOS)
    finger = layout.find(*(f"{('left', 'right')[side]}_{each}" for each in ("hand", "index_4")))
    if straight := bool((bend := length(upper - forearm)) < _BENT):
        across = (upper + forearm) / np.sqrt(1 - bend**2)
    elif finger and people.scores[row, finger].all():
        across = np.diff(joints[finger], axis=0)[0] / _FINGER_TORSOS
    else:
        across = 2 * forearm
    return PicturedPoint(side, across / max(float(length(across)), _SIDEWAYS), straight)


class HeldPoint:
    """Where an arm last stayed, and so not where it passes as it sinks."""

    def __init__(self) -> None:
        self._last: tuple[Floats, PicturedPoint] | None = None
        self.direction: tuple[float, ...] | None = None
        self.pictured: PicturedPoint | None = None

    def follow(self, people: Skeletons, track: int, mounting: Mounting) -> None:
        if (direction := pointing(people, track, mounting)) is None:
            return
        now = direction, pointing_in_picture(people, track)
        (before, pictured), self._last = self._last or now, now
        if before @ direction > _STEADY_COSINE:
            self.direction, self.pictured = tuple(before.tolist()), pictured


def _from_the_side(direction: Floats, ray: Floats) -> Floats:
    """Away from the picture's middle, the camera is not straight ahead of the person."""
    flat = direction * (1, 1, 0)
    return flat - ray * (flat @ ray) + ray * direction[2]
