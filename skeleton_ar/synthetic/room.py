"""The drawn figure in a room with true geometry: a camera's pictures, and their exact depth."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.camera import Depth, Intrinsics
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.placement import TORSO
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.synthetic.painter import Painter
from skeleton_ar.synthetic.scene import FPS, Performer, empty_room

CAMERA = Intrinsics.from_fov(60, (640, 480))
TORSO_METRES = 0.53


def film_in_depth(performer: Performer, path: Floats, wall: float = 6.0) -> Iterator[Frame]:
    """`path` has the middle of the torso in each frame, in the camera's optical frame."""
    for index, (points, (x, y, z)) in enumerate(zip(performer.points, path, strict=True)):
        scale = CAMERA.fx * TORSO_METRES / z
        middle = np.array([CAMERA.cx + CAMERA.fx * x / z, CAMERA.cy + CAMERA.fy * y / z])
        canvas = np.dstack([image := empty_room(), np.zeros(image.shape[:2], np.uint8)])
        origin = middle - points[TORSO, :2].mean(axis=0) * scale
        Painter(canvas, tuple(origin), scale).paint(performer.figure, points)
        frame = Frame(stamp := to_stamp(index / FPS), canvas[..., :3].copy(), intrinsics=CAMERA)
        yield replace(frame, depth=Depth(stamp, partial(_depth, canvas[..., 3], z, wall)))


def _depth(mask: Pixels, person: float, wall: float) -> Floats:
    return np.where(mask > 127, person, wall).astype(np.float32)
