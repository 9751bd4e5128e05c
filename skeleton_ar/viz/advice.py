"""What a person should change, if the picture doesn't show them well enough."""

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.joints import MIN_JOINT_SCORE, JointLayout, bounding_box
from skeleton_ar.core.poses import Skeletons

_DARK_LEVEL = 55  # which nine tenths of the pixels stay under
_BODY_PIXELS, _FINGERS_PIXELS = 28, 55  # the least torso for each
_RAISED_TORSOS, _HAND_TORSOS = 0.6, 0.15


def advice(image: Pixels, people: Skeletons) -> str | None:
    if not len(people.tracks):
        return "The picture is too dark: add light" if _is_dark(image) else "Nobody is in view"
    rows = zip(people.tracks.tolist(), people.keypoints, people.scores, strict=True)
    faults = ((track, _fault(image, people.layout, *joints)) for track, *joints in rows)
    return next((f"Person {track}{fault}" for track, fault in faults if fault), None)


def _fault(image: Pixels, layout: JointLayout, keypoints: Floats, scores: Floats) -> str | None:
    left, top, right, bottom = bounding_box(keypoints, scores).clip(0).astype(int)
    if _is_dark(image[top : bottom + 1, left : right + 1]):
        return " is too dark: add light from the front"
    torso, wrists = layout.scale(keypoints), layout.find("wrists")
    # Below the picture, a hand mostly just hangs.
    raised = layout.relative(keypoints)[wrists, 1] < _RAISED_TORSOS
    raised &= scores[layout.find("shoulders")] >= MIN_JOINT_SCORE
    margin, places = _HAND_TORSOS * torso, keypoints[wrists]
    outside = (places < margin).any(axis=1) | (places[:, 0] > image.shape[1] - margin)
    if (raised & outside).any():
        return "'s hand is out of the picture: step back"
    if torso < _BODY_PIXELS:
        return " is too far away: come closer"
    if raised.any() and layout.has_hands and torso < _FINGERS_PIXELS:
        return " is too far for fingers: come closer"
    return None


def _is_dark(image: Pixels) -> bool:
    return bool(image.size and np.quantile(image[::8, ::8].max(axis=2), 0.9) < _DARK_LEVEL)
