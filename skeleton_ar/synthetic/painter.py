"""Paints the figure, with enough of a face and clothes for a pose model to see a person."""

import cv2
import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.hand import BASE, KNUCKLES, ROOTS
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.synthetic.figure import Colour, Figure

_FRACTION_BITS = 4
_HANDS = np.reshape(COCO_HANDS.find("hands"), (2, -1))
_DARK, _WHITE, _LIPS, _OBJECT = (35, 30, 30), (245, 245, 245), (160, 80, 80), (200, 205, 215)


class Painter:
    """Paints on an RGB or RGBA image, with `origin` between the shoulders."""

    def __init__(self, image: Pixels, origin: tuple[float, float], torso_pixels: float) -> None:
        self._image = image
        self._origin = np.array(origin)
        self._zoom = torso_pixels

    def locate(self, points: Floats) -> Floats:
        return points[..., :2] * self._zoom + self._origin

    def paint(self, figure: Figure, points: Floats, *, holds_object: bool = False) -> None:
        self._legs(figure, points)
        self._trunk(figure, points)
        self._head(figure, points)
        for side in np.argsort(points[COCO.find("wrists"), 2]):
            self._arm(figure, points, side)
        if holds_object:
            hand = points[_HANDS[1]].mean(axis=0)
            self._limb(hand - (0, 0.12, 0), hand + (0, 0.06, 0), 0.11, _OBJECT)

    def _legs(self, figure: Figure, points: Floats) -> None:
        for hip, knee, ankle in points[
            np.array([COCO.find("hips"), COCO.find("knees"), COCO.find("ankles")]).T
        ]:
            self._limb(hip, knee, 0.3 * figure.girth, figure.trousers)
            self._limb(knee, ankle, 0.24 * figure.girth, figure.trousers)
            self._oval(ankle + (0, 0.12, 0), 0.14, 0.08, _DARK)

    def _trunk(self, figure: Figure, points: Floats) -> None:
        left, right = points[COCO.find("shoulders")]
        left_hip, right_hip = points[COCO.find("hips")] * (1.6, 1, 1)
        collar = (left + right) / 2 - (0, 0.14, 0)
        outline = self._fixed(np.array([left, collar, right, right_hip, left_hip]))
        cv2.fillPoly(self._image, [outline], (*figure.shirt, 255), cv2.LINE_AA, _FRACTION_BITS)
        self._limb(left, right, 0.19 * figure.girth, figure.shirt)
        neck = points[COCO.find("ears")].mean(axis=0)
        self._limb(collar + (0, 0.04, 0), neck, 0.17, _shade(figure.skin, 0.88))

    def _head(self, figure: Figure, points: Floats) -> None:
        centre, nose = points[COCO.find("ears")].mean(axis=0), points[COCO.names.index("nose")]
        for ear in points[COCO.find("ears")]:
            self._oval(ear, 0.035, 0.05, _shade(figure.skin, 0.9))
        self._oval(centre - (0, 0.09, 0), 0.18, 0.18, figure.hair)
        self._oval(centre + (0, 0.02, 0), 0.155, 0.2, figure.skin)
        for eye in points[COCO.find("eyes")]:
            self._oval(eye, 0.036, 0.02, _WHITE)
            self._oval(eye, 0.018, 0.018, _DARK)
            self._oval(eye - (0, 0.045, 0), 0.042, 0.009, figure.hair)
        self._oval(nose, 0.026, 0.02, _shade(figure.skin, 0.78))
        self._oval(nose + (0, 0.075, 0), 0.055, 0.016, _LIPS)

    def _arm(self, figure: Figure, points: Floats, side: int) -> None:
        shoulder, elbow, wrist = points[COCO.find("shoulders", "elbows", "wrists")[side::2]]
        sleeve = _shade(figure.shirt, 0.82)
        self._limb(shoulder, elbow, 0.19 * figure.girth, sleeve)
        forearm = sleeve if figure.long_sleeves else figure.skin
        self._limb(elbow, wrist, 0.14 * figure.girth, forearm)
        self._hand(points[_HANDS[side]], figure.skin)

    def _hand(self, joints: Floats, skin: Colour) -> None:
        """From back to front, each part with a darker rim, or the fingers would run together."""
        palm, fingers = joints[[BASE, ROOTS[0], *KNUCKLES]], joints[ROOTS[0] :].reshape(-1, 4, 3)
        for part in sorted([palm, *fingers], key=lambda each: each[:, 2].mean()):
            line, is_palm = [self._fixed(part)], part is palm
            for width, brightness in ((0.05, 0.7), (0.034, 0.98)):
                ink = (*_shade(skin, brightness), 255)
                thickness = max(round(width * self._zoom), 1)
                cv2.polylines(
                    self._image, line, is_palm, ink, thickness, cv2.LINE_AA, _FRACTION_BITS
                )
            if is_palm:
                cv2.fillPoly(self._image, line, ink, cv2.LINE_AA, _FRACTION_BITS)

    def _limb(self, start: Floats, end: Floats, width: float, colour: Colour) -> None:
        first, last = self._fixed(np.array([start, end])).tolist()
        thickness = max(round(width * self._zoom), 1)
        cv2.line(self._image, first, last, (*colour, 255), thickness, cv2.LINE_AA, _FRACTION_BITS)

    def _oval(self, centre: Floats, width: float, height: float, colour: Colour) -> None:
        axes = [round(radius * self._zoom * 2**_FRACTION_BITS) for radius in (width, height)]
        middle, ink = self._fixed(centre).tolist(), (*colour, 255)
        cv2.ellipse(self._image, middle, axes, 0, 0, 360, ink, -1, cv2.LINE_AA, _FRACTION_BITS)

    def _fixed(self, points: Floats) -> Pixels:
        return (self.locate(points) * 2**_FRACTION_BITS).astype(np.int32)


def _shade(colour: Colour, brightness: float) -> Colour:
    return tuple(channel * brightness for channel in colour)
