"""The figure picks something up, and puts it down elsewhere."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.segment import Segment
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.hand import FORWARD, OPEN, HandPose
from skeleton_ar.synthetic.limb_path import HANGING, LimbPath
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.scene import FPS, Performer

_SHELF, _OVER, _BIN = (1.05, -0.2, 0.45), (0.8, -0.25, 0.7), (0.55, 0.25, 0.75)
_GRASP_SECONDS = 0.3


class Handling(NamedTuple):
    performer: Performer  # with the steps pick and place
    closes: float
    opens: float


def pick_and_place(rng: Generator) -> Handling:
    shelf, over, bin_ = (each + rng.normal(0, 0.02, 3) for each in (_SHELF, _OVER, _BIN))
    pace = rng.uniform(0.8, 1.3)
    path = LimbPath().hold(start := rng.uniform(0.8, 1.5)).to(shelf, 1.2 * pace).hold(0.4)
    closes = path.seconds + _GRASP_SECONDS / 2
    path.to(shelf, _GRASP_SECONDS, tilt=1).to(shelf, 0.4, tilt=1)
    picked = path.seconds
    path.to(over, 0.7 * pace, tilt=1).to(bin_, 0.7 * pace, tilt=1).to(bin_, 0.3, tilt=1)
    opens = path.seconds + _GRASP_SECONDS / 2
    placed = path.hold(_GRASP_SECONDS).hold(0.5).seconds
    path.to(HANGING, 0.8).hold(0.6)
    hand = HandPose(OPEN, (0, -1, 0), FORWARD, spread=0.8, rocking=0, curling=0.9)
    movement, figure = Movement(path, LimbPath(), hand=hand), Figure()
    points = figure.perform(movement, np.arange(0, movement.seconds, 1 / FPS))
    steps = [Segment("pick", start, picked), Segment("place", picked, placed)]
    return Handling(Performer(figure, 0, points, steps), closes, opens)
