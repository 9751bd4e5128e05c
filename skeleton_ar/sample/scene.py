"""Videos of the figure in a drawn room, among them the built-in sample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import COCO_JOINTS
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.stamps import to_stamp
from skeleton_ar.io.cache import cache_folder
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.sample.figure import Figure
from skeleton_ar.sample.gestures import GESTURES
from skeleton_ar.sample.painter import Painter

FPS = 15
_WIDTH, _HEIGHT, _HORIZON = 640, 480, 370
_TORSO_PIXELS, _SHOULDER_HEIGHT = 112, 140
_PAUSE_SECONDS = 1.2


@dataclass(frozen=True)
class Performer:
    figure: Figure
    x: float  # pixels from the left
    points: Floats  # frames × 19 × 3
    segments: list[Segment]

    @classmethod
    def doing(cls, labels: Sequence[str], *, x: float = _WIDTH / 2, seed: int = 0) -> Performer:
        """The named gestures in turn, with a pause around each."""
        rng, figure = np.random.default_rng(seed), Figure()
        parts: list[Floats] = []
        segments = []
        for label in labels:
            movement = GESTURES[label](rng)
            start = sum(map(len, parts)) / FPS + _PAUSE_SECONDS
            segments.append(Segment(label, start, start + movement.seconds))
            times = np.arange(-_PAUSE_SECONDS, movement.seconds, 1 / FPS)
            parts.append(figure.perform(movement, times))
        parts.append(parts[0][[0] * round(_PAUSE_SECONDS * FPS)])
        return cls(figure, x, np.concatenate(parts), segments)

    def keypoints(self, frame: int) -> Floats:
        """Where the COCO joints are drawn, in pixels."""
        return self.points[frame, : len(COCO_JOINTS), :2] * _TORSO_PIXELS + (
            self.x,
            _SHOULDER_HEIGHT,
        )


def draw_scene(performers: Sequence[Performer]) -> Iterator[Frame]:
    for index in range(max(len(performer.points) for performer in performers)):
        image = empty_room()
        for performer in performers:
            points = performer.points[min(index, len(performer.points) - 1)]
            painter = Painter(image, (performer.x, _SHOULDER_HEIGHT), _TORSO_PIXELS)
            painter.paint(performer.figure, points)
        yield Frame(to_stamp(index / FPS), image)


def empty_room() -> Pixels:
    image = np.empty((_HEIGHT, _WIDTH, 3), np.uint8)
    image[:_HORIZON], image[_HORIZON:] = (222, 226, 224), (164, 150, 132)
    image[_HORIZON - 10 : _HORIZON] = 245
    return image


def sample_video() -> Path:
    """Draw the five gestures into a file, which then plays like any other."""
    path = cache_folder("sample") / "sample.mp4"
    write_video(path, draw_scene([Performer.doing(list(GESTURES))]))
    return path
