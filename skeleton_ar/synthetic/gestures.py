"""The five shipped gestures, done a little differently every time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from skeleton_ar.synthetic.limb_path import HANGING, LimbPath, Point
from skeleton_ar.synthetic.stance import Stance


@dataclass(frozen=True)
class Movement:
    right: LimbPath
    left: LimbPath
    elbow_flare: float = 0.4  # 0 keeps the elbows down, and more lifts them sideways
    bow: float = 0.0  # how far the head drops halfway through, in torso lengths
    holds_object: bool = False
    stance: Stance | None = None  # without one, the figure stands still

    @property
    def seconds(self) -> float:
        return max(self.right.seconds, self.left.seconds)


def wave(rng: Generator, rest: Point = HANGING) -> Movement:
    """From a flap of the hand beside the head to a sweep of the whole arm above it."""
    height = rng.uniform(-1.1, 0.15)
    centre = np.array([rng.uniform(0.35, 0.75), height, rng.uniform(0.15, 0.4)])
    sweep = rng.uniform(0.06, 0.3)
    if rng.random() < 0.35:  # from the wrist, which only shows as a wave clear of the head
        sweep = rng.uniform(0.01, 0.06)
        centre[:2] = rng.uniform(0.35 if height < -0.7 else 0.55, 0.8), min(height, -0.05)
    path = LimbPath(rest).to((centre[0] + rng.uniform(0, 0.45), 0.3, 0.4), rng.uniform(0.2, 0.35))
    path.to(centre, rng.uniform(0.15, 0.35))
    seconds = rng.uniform(0.45, 1.6) if rng.random() < 0.7 else rng.uniform(1.6, 5.0)
    path.swing((sweep, 0.3 * sweep, 0), hertz=rng.uniform(1.3, 3.0), seconds=seconds, tilt=0.6)
    path.to((centre[0], 0.3, 0.4), rng.uniform(0.2, 0.35)).to(rest, rng.uniform(0.2, 0.35))
    both_arms = sweep > 0.08 and height < -0.3 and rng.random() < 0.25
    return Movement(path, path if both_arms else LimbPath(rest), rng.uniform(-0.1, 0.5))


def clap(rng: Generator, rest: Point = HANGING) -> Movement:
    opening = rng.uniform(0.04, 0.14)
    centre = (0.06 + opening, rng.uniform(0.05, 0.5), rng.uniform(0.45, 0.6))
    seconds = rng.uniform(0.8, 1.8) if rng.random() < 0.7 else rng.uniform(1.8, 4.5)
    start = centre[0] + rng.uniform(0.1, 0.3), *centre[1:]
    path = LimbPath(rest).to(start, rng.uniform(0.3, 0.5))
    path.to(centre, 0.08).swing((-opening, 0, 0), hertz=rng.uniform(1.8, 3.2), seconds=seconds)
    path.to(rest, rng.uniform(0.4, 0.6))
    return Movement(path, path, rng.uniform(0.1, 0.6))


def swipe_left(rng: Generator, rest: Point = HANGING) -> Movement:
    return _swipe(rng, rest, inward=True)


def swipe_right(rng: Generator, rest: Point = HANGING) -> Movement:
    return _swipe(rng, rest, inward=False)


def throw(rng: Generator, rest: Point = HANGING) -> Movement:
    path = LimbPath(rest).to((rng.uniform(0.6, 0.85), 0.25, 0.3), rng.uniform(0.25, 0.4))
    path.to((rng.uniform(0.4, 0.7), rng.uniform(-0.5, -0.25), -0.15), rng.uniform(0.25, 0.6))
    path.to((rng.uniform(0.35, 0.65), rng.uniform(-0.45, -0.2), -0.2), rng.uniform(0, 0.5))
    path.to((rng.uniform(0.25, 0.45), rng.uniform(-0.85, -0.5), 0.5), rng.uniform(0.15, 0.25))
    path.to((rng.uniform(0.05, 0.3), rng.uniform(-0.1, 0.3), 0.98), rng.uniform(0.15, 0.3))
    path.to(rest, rng.uniform(0.4, 0.6))
    return Movement(path, LimbPath(rest), rng.uniform(0.5, 1.4))


def _swipe(rng: Generator, rest: Point, *, inward: bool) -> Movement:
    height = rng.uniform(-0.25, 0.3)
    outside = (rng.uniform(0.85, 1.25), height + rng.uniform(-0.1, 0.2), 0.4)
    across = (rng.uniform(-0.5, -0.15), height + rng.uniform(-0.1, 0.2), 0.55)
    first, last = (outside, across) if inward else (across, outside)
    half = rng.uniform(0.2, 0.4)
    path = LimbPath(rest).to(first, rng.uniform(0.4, 0.65)).hold(rng.uniform(0, 0.2))
    path.to((0.35, height - 0.1, 0.85), half).to(last, half).hold(rng.uniform(0, 0.3))
    return Movement(path.to(rest, rng.uniform(0.45, 0.7)), LimbPath(rest), rng.uniform(0.2, 0.8))


GESTURES: dict[str, Callable[..., Movement]] = {
    gesture.__name__: gesture for gesture in (wave, swipe_left, clap, swipe_right, throw)
}
