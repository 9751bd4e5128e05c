"""Where each person's crop lies in the picture: on the upper body, or on the hand that acts."""

from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.poses import TRACK_TIMEOUT_SECONDS, Skeletons
from skeleton_ar.core.time.stamps import Stamp, seconds_apart

# The centre keeps up with a shaking camera. The size is noisier, and changes slowly.
_SMOOTHING_SECONDS = np.array([0.05, 0.05, 0.5])
_LEFT, _RIGHT = 0, 1
_HAND_FOREARMS = 0.3  # how far beyond the wrist the hand's middle is
# In torsos: how far below its elbow a wrist hangs, and the head start of the hand being followed.
_HANGING, _LOYALTY = 0.27, 0.08


class Framing(NamedTuple):
    x: float
    y: float
    height: float
    flipped: bool = False


class _Followed(NamedTuple):
    stamp: Stamp
    place: Floats  # x, y and height
    arm: int | None


class Framer:
    """Follows each tracked person steadily."""

    def __init__(self, torsos: float, *, on_hand: bool) -> None:
        self._torsos, self._on_hand = torsos, on_hand
        self._followed: dict[int, _Followed] = {}

    def framings(self, people: Skeletons) -> list[Framing]:
        """A left hand is flipped, so that what is learned of one hand holds for the other."""
        now, layout, framings = people.stamp, people.layout, []
        self._followed = {
            track: last
            for track, last in self._followed.items()
            if seconds_apart(last.stamp, now) <= TRACK_TIMEOUT_SECONDS
        }
        for track, keypoints in zip(people.tracks.tolist(), people.keypoints, strict=True):
            last, arm, centre = self._followed.get(track), None, layout.centre(keypoints)
            if self._on_hand:
                arm = _acting_arm(layout, keypoints, last.arm if last else None)
                centre = _hand_or_head(layout, keypoints, arm)
            place = np.append(centre, layout.scale(keypoints) * self._torsos)
            if last:
                inertia = np.exp(-seconds_apart(last.stamp, now) / _SMOOTHING_SECONDS)
                place = inertia * last.place + (1 - inertia) * place
            self._followed[track] = _Followed(now, place, arm)
            framings.append(Framing(place[0], place[1], place[2], arm == _LEFT))
        return framings


def _acting_arm(layout: JointLayout, keypoints: Floats, followed: int | None) -> int | None:
    """The higher of those that don't hang."""
    depths = layout.relative(keypoints)[:, 1]
    wrists = depths[layout.find("wrists")]
    wrists[_RIGHT if followed is None else followed] -= _LOYALTY
    lifted = wrists - depths[layout.find("elbows")] < _HANGING
    return int(np.where(lifted, wrists, np.inf).argmin()) if lifted.any() else None


def _hand_or_head(layout: JointLayout, keypoints: Floats, arm: int | None) -> Floats:
    if arm is None:
        return (layout.middle(keypoints, "head") + layout.centre(keypoints)) / 2
    elbow, wrist = (keypoints[layout.find(group)[arm]] for group in ("elbows", "wrists"))
    return wrist + _HAND_FOREARMS * (wrist - elbow)
