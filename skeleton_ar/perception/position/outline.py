"""One person in one picture, as the camera's geometry sees them."""

from __future__ import annotations

from dataclasses import dataclass

import cv2
import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, length
from skeleton_ar.core.camera import FISHEYE, Intrinsics
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import MIN_JOINT_SCORE
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.placement import TORSO
from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.perception.estimator import Pose

# BlazePose makes everybody 1.23 m from shoulders to ankles. An adult of 1.70 m has 1.32.
_MODEL_TO_ADULT = 1.08
_TORSO_METRES, _SHOULDER_METRES, _NOSE_METRES = 0.52, 0.35, 0.08
_BODY = COCO.find("nose", "shoulders", "elbows", "hips", "knees", "ankles")


@dataclass(frozen=True)
class Outline:
    stamp: Stamp
    places: Floats  # joints × 2, as shares of the camera's own picture
    rays: Floats  # joints × 2: x and y at a depth of one metre
    seen: Flags
    range_by_size: float  # of the torso, if the person is of average height
    relief: Floats  # how much further away each joint is than the torso

    @classmethod
    def of(cls, pose: Pose, frame: Frame, camera: Intrinsics) -> Outline:
        upright, scores = (each[: len(COCO.names)] for each in (pose.keypoints, pose.scores))
        pixels = frame.mounting.camera_pixels(upright, frame.size)
        rays, seen = _rays(pixels, camera), scores >= MIN_JOINT_SCORE
        fitted = [joint for joint in _BODY if seen[joint] or joint in TORSO[:2]]
        if pose.in_space is not None and len(fitted) > 2:
            model = pose.in_space * _MODEL_TO_ADULT
            distance = _spread(model[fitted, :2]) / _spread(rays[fitted])
            relief = model[:, 2]
        else:
            distance = _TORSO_METRES / float(COCO.scale(rays))
            relief = _turned_torso(upright * _TORSO_METRES / COCO.scale(upright))
        places = (pixels + 0.5) / camera.size
        return cls(frame.stamp, places, rays, seen, distance, relief - relief[TORSO].mean())


def _rays(pixels: Floats, camera: Intrinsics) -> Floats:
    if not camera.distortion:
        return (pixels - (camera.cx, camera.cy)) / (camera.fx, camera.fy)
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    undistort = cv2.fisheye.undistortPoints if camera.model == FISHEYE else cv2.undistortPoints
    # A lens's model holds only within its picture, so guessed joints beyond it go on straight.
    inside = pixels.clip(0, camera.size)
    rays = undistort(inside[:, np.newaxis], matrix, np.array(camera.distortion))[:, 0]
    return rays + (pixels - inside) / (camera.fx, camera.fy)


def _spread(points: Floats) -> float:
    return max(float(np.sqrt(points.var(axis=0).sum())), 1e-6)


def _turned_torso(metres: Floats) -> Floats:
    """Narrow shoulders say how far a flat pose is turned, and the nose says which way."""
    left, right = metres[COCO.find("shoulders")]
    hidden = np.sqrt(max(_SHOULDER_METRES**2 - float(length(left - right)) ** 2, 0))
    way = np.clip(
        (COCO.middle(metres, "nose") - COCO.middle(metres, "ears"))[0] / _NOSE_METRES, -1, 1
    )
    sides = [name.startswith("left") - name.startswith("right") for name in COCO.names]
    return np.multiply(sides, way * hidden / 2)
