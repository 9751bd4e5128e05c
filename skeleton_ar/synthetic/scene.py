"""Videos of the figure in a drawn room, among them the built-in sample."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.segment import Segment
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.gestures import GESTURES
from skeleton_ar.synthetic.limb_path import LimbPath
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.painter import Painter
from skeleton_ar.system.cache import cache_folder

FPS = 15
_WIDTH, _HEIGHT, _HORIZON = 640, 480, 370
_TORSO_PIXELS, _SHOULDER_HEIGHT = 112, 140
_PAUSE_FRAMES = 17
# For each gesture, the seed of a style that is short and easy to see.
_CLEAR_STYLES = {
    **{"wave": 4, "stop": 1, "come": 15, "point": 12, "raise_hand": 50, "thumbs_up": 7},
    **{"shrug": 6, "swipe_left": 8, "clap": 0, "swipe_right": 0, "throw": 2},
}
SAMPLE_GESTURES = "wave", "stop", "come", "point", "raise_hand", "thumbs_up", "shrug"


@dataclass(frozen=True)
class Performer:
    figure: Figure
    x: float  # pixels from the left
    points: Floats  # frames × the joints of `COCO_HANDS` × 3
    segments: list[Segment]

    @classmethod
    def doing(
        cls, labels: Sequence[str], *, x: float = _WIDTH / 2, seed: int | None = None
    ) -> Performer:
        """The named gestures in turn, with a pause around each. A seed varies their styles."""
        rng, figure = np.random.default_rng(seed), Figure()
        points, segments = figure.perform(Movement(LimbPath(), LimbPath()), np.zeros(1)), []
        for label in labels:
            style = np.random.default_rng(_CLEAR_STYLES[label]) if seed is None else rng
            movement = GESTURES[label](style)
            performed = figure.perform(movement, np.arange(0, movement.seconds, 1 / FPS))
            pause = np.linspace(points[-1], performed[0], _PAUSE_FRAMES)
            start = (len(points) + len(pause)) / FPS
            segments.append(Segment(label, start, start + movement.seconds))
            points = np.concatenate([points, pause, performed])
        rest = np.linspace(points[-1], points[0], _PAUSE_FRAMES)
        return cls(figure, x, np.concatenate([points, rest]), segments)

    def keypoints(self, frame: int) -> Floats:
        """Where the COCO joints are drawn, in pixels."""
        origin = self.x, _SHOULDER_HEIGHT
        return self.points[frame, : len(COCO.names), :2] * _TORSO_PIXELS + origin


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
    """Draw some gestures into a file, which then plays like any other."""
    path = cache_folder("sample") / f"{'-'.join(SAMPLE_GESTURES)}.mp4"
    if not path.exists():
        write_video(path, draw_scene([Performer.doing(SAMPLE_GESTURES)]))
    return path
