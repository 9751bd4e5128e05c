"""Takes of randomly built and dressed figures, with their true joints."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.take import Take
from skeleton_ar.features.crops import CropSpec
from skeleton_ar.synthetic.everyday import EVERYDAY, resting_place
from skeleton_ar.synthetic.figure import Colour, Figure, random_colour
from skeleton_ar.synthetic.gestures import GESTURES
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.painter import Painter

_FPS = 30
_REST_SECONDS = 0.3
_TORSO_PIXELS = 100
_EVERYDAY_PER_FIGURE = 8


@dataclass(frozen=True)
class _PaintedCrops:
    """Painted when asked for, since thousands of takes wouldn't fit in memory."""

    figure: Figure
    points: Floats
    holds_object: bool
    wall: Colour
    spec: CropSpec

    def __getitem__(self, frame: int) -> Pixels:
        width, height = self.spec.size
        crop = np.empty((height, width, 4), np.uint8)
        crop[0] = (*self.wall, 0)
        crop[1:] = crop[0]  # far quicker than filling pixel by pixel
        painter = Painter(crop, (width / 2, height / 2), height / self.spec.torsos)
        painter.paint(self.figure, self.points[frame], holds_object=self.holds_object)
        return crop


def drawn_takes(figures: int, spec: CropSpec, rng: Generator) -> list[Take]:
    """Each figure does the gestures too, or the model would learn that drawings do nothing."""
    takes = []
    for number in range(figures):
        figure, wall, rest = Figure.random(rng), random_colour(rng), resting_place(rng)
        chores = rng.integers(len(EVERYDAY), size=_EVERYDAY_PER_FIGURE)
        movements: list[tuple[str | None, Movement]] = [
            *((label, GESTURES[label](rng, rest)) for label in (*GESTURES, "wave")),
            *((None, EVERYDAY[index](rng, rest)) for index in chores),
        ]
        takes += [drawn_take(f"figure {number}", figure, wall, *each, spec) for each in movements]
    return takes


def drawn_take(
    subject: str,
    figure: Figure,
    wall: Colour,
    label: str | None,
    movement: Movement,
    spec: CropSpec,
) -> Take:
    times = np.arange(0, movement.seconds + 2 * _REST_SECONDS, 1 / _FPS)
    points = figure.perform(movement, times - _REST_SECONDS).astype(np.float32)
    keypoints = points[:, : len(COCO.names), :2] * _TORSO_PIXELS
    scores = np.ones(keypoints.shape[:2], np.float32)
    return Take(
        subject,
        PoseSequence((times * SECOND).astype(np.int64), keypoints, scores),
        _PaintedCrops(figure, points, movement.holds_object, wall, spec),
        (Segment(label, _REST_SECONDS, _REST_SECONDS + movement.seconds),) if label else (),
    )
