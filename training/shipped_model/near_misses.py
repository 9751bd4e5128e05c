"""Signs and poses that are close to a shipped gesture, and are none."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import unit
from skeleton_ar.synthetic.gestures import sign
from skeleton_ar.synthetic.hand import (
    BACK,
    DOWN,
    FIST,
    FORWARD,
    GRIP,
    INDEX,
    INWARD,
    OPEN,
    RELAXED,
    THUMB,
    UP,
    HandPose,
)
from skeleton_ar.synthetic.limb_path import SHOULDER, LimbPath, Point
from skeleton_ar.synthetic.movement import Movement


def any_hand(rng: Generator) -> HandPose:
    """As it is while it does something else than signing."""
    curls = (RELAXED, RELAXED, GRIP, GRIP, FIST, OPEN)[rng.integers(6)]
    palm = (INWARD, INWARD, BACK, DOWN, (0, 0, 0))[rng.integers(5)]
    return HandPose(curls, rng.normal(0, 0.3, 3), palm).varied(rng, 2.5)


def _before_the_chest(rng: Generator) -> Point:
    return rng.uniform((0.05, -0.1, 0.3), (0.55, 0.55, 0.8))


def wag_a_finger(rng: Generator, rest: Point) -> Movement:
    hand, reach = HandPose(INDEX, (0, -2, 0), (-0.4, 0, 1)), rng.uniform(0, 0.3)
    hertz = rng.uniform(1.5, 3.5) / (1 + 3 * reach)
    return sign(rng, rest, _before_the_chest(rng), hand, swing=(reach, 0, 0), hertz=hertz)


def circle(rng: Generator, rest: Point) -> Movement:
    """A finger that stirs, or a hand that rolls on."""
    hand = HandPose(INDEX, (0, rng.uniform(-2, 1), 0)) if rng.random() < 0.5 else any_hand(rng)
    along, across = np.eye(3)[rng.permutation(3)[:2]] * (reach := rng.uniform(0.06, 0.33))
    along, hertz = along * rng.choice([-1, 1]), rng.uniform(1.2, 3) / (1 + 3 * reach)
    place = _before_the_chest(rng)
    return sign(rng, rest, place, hand, swing=along, across=across, hertz=hertz, flare=1.2)


def push_away(rng: Generator, rest: Point) -> Movement:
    """Again and again: forwards, or down as if to calm somebody."""
    down, reach = rng.uniform(0, 1.4), rng.uniform(0.04, 0.3)
    way = np.array([0, np.sin(down), np.cos(down)])
    aim = np.array([rng.uniform(-1.5, 0.3), -way[2], way[1]]) * rng.uniform(0.5, 2.5)
    hand = HandPose(OPEN, aim, way, rocking=0, bending=rng.uniform(0.2, 1))
    place, hertz = _before_the_chest(rng), rng.uniform(1.2, 3) / (1 + 2 * reach)
    both = place[0] > 0.2 and rng.random() < 0.4
    return sign(rng, rest, place, hand, swing=reach * way, hertz=hertz, both=both, flare=1.2)


def shoo(rng: Generator, rest: Point) -> Movement:
    hand = HandPose(
        RELAXED, (-0.5, 0.3, 0), (0, 1, -0.3), rocking=0, bending=-rng.uniform(0.5, 1.4)
    )
    swing, hertz = rng.uniform((0, -0.2, 0), (0.15, 0, 0.2)), rng.uniform(1.2, 2.8)
    return sign(rng, rest, _before_the_chest(rng), hand, swing=swing, hertz=hertz, flare=2)


def hold_up(rng: Generator, rest: Point) -> Movement:
    """A thing, a fist, a watch, or another sign."""
    hands = (
        HandPose(THUMB, (-1, 0.3, 1), (1, 0, 1)),  # down
        HandPose(INDEX, (0, -3, 0), FORWARD),
        HandPose((0.9, 0, 0, 1, 1), (0, -3, 0), FORWARD),
        HandPose(FIST, palm=DOWN),
        HandPose(OPEN, palm=UP),
        *(any_hand(rng) for _ in range(6)),
    )
    place, hand = _before_the_chest(rng), hands[rng.integers(len(hands))]
    movement = sign(rng, rest, place, hand, both=place[0] < 0.4 and rng.random() < 0.3, flare=1.2)
    return replace(movement, holds_object=rng.random() < 0.3)


def pose_both_arms(rng: Generator, rest: Point) -> Movement:
    """On the hips, crossed, behind the head, or stretched out."""
    stretched = SHOULDER + unit(rng.uniform((0, -1, -0.2), (1, 0.1, 1))) * rng.uniform(0.7, 1.05)
    places = (0.33, 0.8, 0.05), (-0.2, 0.4, 0.25), (0.15, -0.45, -0.1), stretched, stretched
    place = places[rng.integers(len(places))] + rng.normal(0, 0.04, 3)
    movement = sign(rng, rest, place, any_hand(rng), both=True)
    lag = LimbPath(rest).hold(rng.exponential(0.1)).followed_by(movement.right)
    return replace(movement, left=lag, elbow_flare=rng.uniform(0.6, 3))


def fetch(rng: Generator, rest: Point) -> Movement:
    """Out to something, and straight back."""
    place = SHOULDER + unit(rng.uniform((-0.5, -0.4, 0), (1, 1, 1))) * rng.uniform(0.6, 1)
    path = LimbPath(rest).to(place, rng.uniform(0.5, 1)).hold(rng.uniform(0, 0.25))
    return Movement(path.to(rest, rng.uniform(0.5, 1)), LimbPath(rest), hand=any_hand(rng))


NEAR_MISSES = (
    *(wag_a_finger, circle, push_away, hold_up, pose_both_arms) * 2,
    *(shoo, fetch),
)
