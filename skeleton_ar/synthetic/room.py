"""The drawn figure in a room with true geometry: a camera's pictures, and their exact depth."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.camera import Depth, Intrinsics
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.placement import TORSO
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.synthetic.painter import Painter
from skeleton_ar.synthetic.scene import FPS, Performer, empty_room

CAMERA = Intrinsics.from_fov(60, (640, 480))
TORSO_METRES = 0.53
_ARM_METRES, _FINGER_METRES = 0.045, 0.012  # half their widths
_BONES = [
    COCO_HANDS.find(*bone)
    for bone in COCO_HANDS.bones
    if not set(COCO_HANDS.find(*bone)) & set(COCO_HANDS.find("hips", "knees"))
]


def in_space(points: Floats, place: Floats) -> Floats:
    """A figure's joints in the camera's optical frame, with the middle of its torso there."""
    return (points - points[TORSO].mean(axis=0)) * (1, 1, -1) * TORSO_METRES + place


def film_in_depth(performer: Performer, path: Floats, wall: float = 6.0) -> Iterator[Frame]:
    """`path` has the middle of the torso in each frame."""
    for index, (points, place) in enumerate(zip(performer.points, path, strict=True)):
        joints, scale = in_space(points, place), CAMERA.fx * TORSO_METRES / place[2]
        pixels = joints[:, :2] / joints[:, 2:] * CAMERA.fx + (CAMERA.cx, CAMERA.cy)
        canvas = np.dstack([image := empty_room(), np.zeros(image.shape[:2], np.uint8)])
        middle = pixels[TORSO].mean(axis=0)
        flat = np.column_stack([(pixels - middle) / scale, points[:, 2]])
        Painter(canvas, tuple(middle), scale).paint(performer.figure, flat)
        frame = Frame(stamp := to_stamp(index / FPS), canvas[..., :3].copy(), intrinsics=CAMERA)
        arms = np.column_stack([pixels, joints[:, 2]])
        yield replace(
            frame, depth=Depth(stamp, partial(_depth, canvas[..., 3], place[2], wall, arms))
        )


def _depth(mask: Pixels, person: float, wall: float, arms: Floats) -> Floats:
    """The trunk and the legs are flat."""
    depth = np.full(mask.shape, person, np.float32)
    widths = np.where(np.arange(len(arms)) < len(COCO.names), _ARM_METRES, _FINGER_METRES)
    starts, ends = np.column_stack([arms, widths])[_BONES].swapaxes(0, 1)
    discs = np.linspace(starts, ends, 15).reshape(-1, 4)
    for x, y, z, radius in discs[np.argsort(-discs[:, 2])].tolist():
        cv2.circle(depth, (round(x), round(y)), round(CAMERA.fx * radius / z), (z,), -1)
    return np.where(mask > 127, depth, wall).astype(np.float32)
