"""The shipped gestures, done a little differently every time."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import unit
from skeleton_ar.synthetic.hand import FIST, FORWARD, GRIP, INDEX, INWARD, OPEN, THUMB, HandPose
from skeleton_ar.synthetic.limb_path import HANGING, SHOULDER, LimbPath, Point
from skeleton_ar.synthetic.movement import Movement


def sign(
    rng: Generator,
    rest: Point,
    place: Point,
    hand: HandPose,
    *,
    swing: Point = (0, 0, 0),
    across: Point | None = None,
    hertz: float = 0.0,
    both: bool = False,
    flare: float = 0.5,
    doubt: float = 0.0,
) -> Movement:
    """The hand rises to a place, and is held or swung there. With `across`, it goes round.

    `doubt` is how many seconds it must be held to tell.
    """
    far = np.linalg.norm(np.subtract(place, rest))
    by_way_of = (np.add(rest, place) / 2) + rng.uniform((-0.1, -0.1, 0.1), (0.3, 0.1, 0.4)) * far
    rise = rng.uniform(0.25, 0.75) * (0.6 + 0.4 * far)
    path = (
        LimbPath(rest).to(by_way_of, 0.55 * rise).to(place + rng.normal(0, 0.025, 3), 0.45 * rise)
    )
    path.to(place, 0.15)
    seconds = rng.uniform(0.6, 1.8) if rng.random() < 0.6 else rng.uniform(1.8, 4.5)
    if across is not None:
        path.loop(swing, across, hertz=hertz, seconds=seconds + 1 / hertz)
    elif hertz:
        path.swing(swing, hertz=hertz, seconds=max(seconds, 1.3 / hertz), tilt=0.6)
    else:
        path.to(place + rng.normal(0, 0.015, 3), seconds + doubt)
    distinct = rise + (0.2 / hertz if hertz else doubt), path.seconds + 0.1
    path.to(by_way_of, rng.uniform(0.2, 0.4)).to(rest, rng.uniform(0.2, 0.4))
    other, flare = path if both else LimbPath(rest), rng.uniform(-0.1, flare)
    return Movement(path, other, flare, hand=hand.varied(rng), distinct=distinct)


def wave(rng: Generator, rest: Point = HANGING) -> Movement:
    """From a flap of the hand beside the head to a slow sweep of the whole arm above it."""
    place = SHOULDER + rng.uniform((0, -0.6, 0.1), (0.45, 0.15, 0.45))
    if rng.random() < 0.55:  # with a long arm: up, or held out to somebody
        way = unit(rng.uniform((-0.05, -1, 0), (0.5, -0.4, 0.8)))
        place = SHOULDER + way * rng.uniform(0.7, 1.05)
    sweep = rng.uniform(0.06, 0.25)
    if (
        style := rng.random()
    ) < 0.35:  # from the wrist, which only shows as a wave clear of the head
        sweep, place[0] = rng.uniform(0.02, 0.07), max(place[0], rng.uniform(0.42, 0.55))
    elif style < 0.5:
        sweep, place[1] = rng.uniform(0.25, 0.55), min(place[1], -0.3)
    swing = sweep * np.array([1, rng.uniform(0, 0.6), rng.normal(0, 0.4)])
    hand = HandPose(OPEN, (0, -0.7, 0), (-0.2, 0, 1), rocking=rng.uniform(0.5, 1.3))
    both = place[1] < -0.15 and rng.random() < 0.22
    hertz = rng.uniform(1.7, 3.4) / (1 + 3 * sweep)
    return sign(rng, rest, place, hand, swing=swing, hertz=hertz, both=both)


def stop(rng: Generator, rest: Point = HANGING) -> Movement:
    place = rng.uniform((0.05, -0.25, 0.45), (0.55, 0.45, 0.98))
    hand = HandPose(OPEN, (rng.uniform(-1.5, 0.5), -4, 0), FORWARD)
    return sign(rng, rest, place, hand, both=place[0] > 0.25 and rng.random() < 0.15)


def come(rng: Generator, rest: Point = HANGING) -> Movement:
    """From the elbow, the wrist or the fingers, with the palm towards oneself."""
    place = rng.uniform((0.1, -0.1, 0.35), (0.55, 0.5, 0.7))
    inward, reach = rng.uniform(0, 0.7), rng.uniform(0.01, 0.08)
    if rng.random() < 0.6:
        reach = rng.uniform(0.08, 0.35)
    swing = reach * unit(np.array([-inward, -rng.uniform(0.4, 1), -0.7]))
    curls, bending = INDEX if rng.random() < 0.08 else np.add(OPEN, 0.12), rng.uniform(0.2, 1.1)
    hand = HandPose(curls, (-inward, -0.3, 0), (-inward, -0.5, -0.8), 0, 0, bending)
    hand = replace(hand, curling=rng.uniform(0, 0.6))
    hertz, both = rng.uniform(1.3, 3.2) / (1 + 2 * reach), place[0] > 0.25 and rng.random() < 0.2
    return sign(rng, rest, place, hand, swing=swing, hertz=hertz, both=both, flare=0.8)


def point(rng: Generator, rest: Point = HANGING, direction: Point | None = None) -> Movement:
    """With the arm or, at any rate, with the index finger."""
    if direction is None:
        heading = rng.uniform(-1.3, 2) if rng.random() < 0.55 else rng.normal(1.45, 0.2)
        direction = np.sin(heading), rng.normal(0, 0.22), np.cos(heading)
    way = unit(np.array(direction, float))
    place = SHOULDER + way * rng.uniform(0.88, 1.05)
    if (style := rng.random()) < 0.2:
        place = SHOULDER + (0.08, 0.35, 0.25) + way * rng.uniform(0.3, 0.5)
    curls = OPEN if style > 0.7 and way[0] > 0.75 else INDEX
    palm = np.cross(way, (0, 1, 0)) * rng.uniform(-0.2, 1) + (0, rng.uniform(0.1, 1), 0)
    return sign(rng, rest, place, HandPose(curls, 3 * way, unit(palm)))


def raise_hand(rng: Generator, rest: Point = HANGING) -> Movement:
    place = rng.uniform((0.25, -1.2, 0), (0.7, -0.75, 0.25))
    curls = (OPEN, OPEN, OPEN, INDEX, FIST)[rng.integers(5)]
    hand = HandPose(curls, (0, -0.5, 0), (-0.4, 0, 1))
    return sign(rng, rest, place, hand, flare=1.5, doubt=0.25)  # a wave begins just so


def thumbs_up(rng: Generator, rest: Point = HANGING) -> Movement:
    place = rng.uniform((0.1, -0.15, 0.35), (0.65, 0.5, 0.9))
    inward = rng.uniform(-0.4, 1.5)
    aim = 2 * unit(np.array([-inward, rng.uniform(-0.6, 0.1), 1]))
    hand = HandPose(THUMB, aim, unit(np.array([-1, 0, -inward])))
    return sign(rng, rest, place, hand, both=place[0] > 0.25 and rng.random() < 0.15)


def shrug(rng: Generator, rest: Point = HANGING) -> Movement:
    place = rng.uniform((0.55, 0, 0.15), (0.92, 0.62, 0.45))
    hand = HandPose(OPEN, (0.8, 0, 0.3), (0, -1, 0.2))
    movement = sign(rng, rest, place, hand, both=True, flare=0.25)
    return replace(movement, shrug=rng.uniform(0, 0.12))


def clap(rng: Generator, rest: Point = HANGING) -> Movement:
    opening = rng.uniform(0.04, 0.14)
    centre = (0.06 + opening, rng.uniform(0.05, 0.5), rng.uniform(0.45, 0.6))
    seconds = rng.uniform(0.8, 1.8) if rng.random() < 0.7 else rng.uniform(1.8, 4.5)
    start = centre[0] + rng.uniform(0.1, 0.3), *centre[1:]
    path = LimbPath(rest).to(start, rng.uniform(0.3, 0.5))
    path.to(centre, 0.08).swing((-opening, 0, 0), hertz=rng.uniform(1.8, 3.2), seconds=seconds)
    path.to(rest, rng.uniform(0.4, 0.6))
    hand = HandPose(OPEN, (0, -0.3, 0.6), INWARD)
    return Movement(path, path, rng.uniform(0.1, 0.6), hand=hand)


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
    return Movement(path, LimbPath(rest), rng.uniform(0.5, 1.4), hand=HandPose(GRIP))


def _swipe(rng: Generator, rest: Point, *, inward: bool) -> Movement:
    height = rng.uniform(-0.25, 0.3)
    outside = (rng.uniform(0.85, 1.25), height + rng.uniform(-0.1, 0.2), 0.4)
    across = (rng.uniform(-0.5, -0.15), height + rng.uniform(-0.1, 0.2), 0.55)
    first, last = (outside, across) if inward else (across, outside)
    half = rng.uniform(0.2, 0.4)
    path = LimbPath(rest).to(first, rng.uniform(0.4, 0.65)).hold(rng.uniform(0, 0.2))
    path.to((0.35, height - 0.1, 0.85), half).to(last, half).hold(rng.uniform(0, 0.3))
    path.to(rest, rng.uniform(0.45, 0.7))
    return Movement(path, LimbPath(rest), rng.uniform(0.2, 0.8), hand=HandPose(OPEN))


GESTURES: dict[str, Callable[..., Movement]] = {
    gesture.__name__: gesture
    for gesture in (
        *(wave, stop, come, point, raise_hand, thumbs_up, shrug),
        *(swipe_left, clap, swipe_right, throw),
    )
}
