"""Everyday movements of the drawn figure, which the model must not take for gestures."""

import numpy as np
from numpy.random import Generator

from skeleton_ar.synthetic.limb_path import HANGING, LimbPath, Point
from skeleton_ar.synthetic.movement import Movement


def resting_place(rng: Generator) -> Point:
    """Hands mostly hang, and otherwise lie on a desk, a hip or each other."""
    if rng.random() < 0.7:
        return HANGING + rng.normal(0, 0.03, 3)
    return rng.uniform(0.05, 0.45), rng.uniform(0.5, 0.9), rng.uniform(0.2, 0.6)


def stand(rng: Generator, rest: Point) -> Movement:
    return Movement(LimbPath(rest).hold(3), LimbPath(rest), rng.uniform(0, 1))


def walk(rng: Generator, rest: Point) -> Movement:
    reach = np.array([rng.uniform(-0.15, 0.1), rng.uniform(-0.15, 0), rng.uniform(0.1, 0.5)])
    hertz = rng.uniform(0.7, 1.2)
    right, left = (LimbPath(rest).swing(s * reach, hertz=hertz, seconds=4) for s in (1, -1))
    return Movement(right, left)


def phone(rng: Generator, rest: Point) -> Movement:
    path = LimbPath(rest)
    if rng.random() < 0.4:
        path.to((0.15, 0.4, 0.5), rng.uniform(0.4, 0.8)).hold(rng.uniform(0.2, 1))
    ear = rng.uniform(0.12, 0.33), rng.uniform(-0.3, 0.0), 0.2
    return Movement(_visit(path, ear, rest, rng), _idle(rest, rng), _flare(rng), holds_object=True)


def drink(rng: Generator, rest: Point) -> Movement:
    path = LimbPath(rest).to((0.2, 0.2, 0.45), rng.uniform(0.4, 0.8))
    mouth = rng.uniform(0.05, 0.3), rng.uniform(-0.45, -0.05), 0.4
    path = _visit(path, mouth, rest, rng)
    return Movement(path, _idle(rest, rng), _flare(rng), rng.uniform(-0.1, 0), holds_object=True)


def scratch_head(rng: Generator, rest: Point) -> Movement:
    spot = rng.uniform(0.15, 0.5), rng.uniform(-0.6, -0.15), rng.uniform(-0.15, 0.2)
    path = _visit(LimbPath(rest), spot, rest, rng, rub=0.04)
    other = path if rng.random() < 0.15 else _idle(rest, rng)
    return Movement(path, other, rng.uniform(0.4, 2.0), rng.uniform(0, 0.1))


def touch_face(rng: Generator, rest: Point) -> Movement:
    spot = rng.uniform(-0.05, 0.25), rng.uniform(-0.4, 0.1), 0.33
    path = _visit(LimbPath(rest), spot, rest, rng, rub=0.08)
    return Movement(path, _idle(rest, rng), _flare(rng), rng.uniform(0, 0.25))


def cover_face(rng: Generator, rest: Point) -> Movement:
    """With both hands, as in a sneeze or in washing."""
    spot = rng.uniform(0.05, 0.2), rng.uniform(-0.2, 0.2), 0.33
    path = LimbPath(rest).to(spot, rng.uniform(0.3, 0.9))
    path.swing((0, rng.uniform(0, 0.08), 0), hertz=rng.uniform(1, 3), seconds=rng.uniform(0.4, 3))
    path.to(rest, rng.uniform(0.4, 0.9))
    return Movement(path, path, rng.uniform(0, 0.7), rng.uniform(0, 0.3))


def handle_object(rng: Generator, rest: Point) -> Movement:
    """Reading, typing, unscrewing, folding the arms."""
    spot = np.array([rng.uniform(-0.2, 0.3), rng.uniform(0.25, 0.7), rng.uniform(0.3, 0.6)])
    hands = (_visit(LimbPath(rest), spot + rng.normal(0, 0.04, 3), rest, rng, 0.03) for _ in "rl")
    return Movement(next(hands), next(hands), _flare(rng), rng.uniform(0, 0.15), rng.random() < 0.5)


def stretch(rng: Generator, rest: Point) -> Movement:
    """Both arms, slowly: up, out, back or behind the head."""
    path = LimbPath(rest)
    for _ in range(rng.integers(1, 5)):
        target = rng.uniform(0, 1.35), rng.uniform(-1.0, 0.5), rng.uniform(-0.2, 0.8)
        path.to(target, rng.uniform(0.5, 1.3)).hold(rng.exponential(0.5))
    path.to(rest, rng.uniform(0.6, 1.3))
    return Movement(path, path, rng.uniform(0.3, 2.5))


def stretch_up(rng: Generator, rest: Point) -> Movement:
    """Overhead, and down again through the sides."""
    top = rng.uniform(0, 0.9), rng.uniform(-1.1, -0.6), 0.1
    path = LimbPath(rest).to((rng.uniform(0.1, 1.0), 0, 0.4), rng.uniform(0.3, 0.8))
    path.to(top, rng.uniform(0.3, 0.8)).hold(rng.exponential(0.7))
    path.to((rng.uniform(0.6, 1.35), -0.1, 0.1), rng.uniform(0.4, 0.9))
    path.to(rest, rng.uniform(0.4, 0.9))
    return Movement(path, path, rng.uniform(0.3, 2))


def open_chest(rng: Generator, rest: Point) -> Movement:
    """Elbows at shoulder height, pulled back again and again."""
    reach = rng.uniform(0.05, 0.45)
    path = LimbPath(rest).to((0.15 + reach, rng.uniform(-0.2, 0.3), 0.4), rng.uniform(0.4, 0.9))
    path.swing((reach, 0, -0.1), hertz=rng.uniform(0.4, 1.3), seconds=rng.uniform(1.5, 4))
    path.to(rest, rng.uniform(0.5, 1))
    return Movement(path, path, rng.uniform(1.2, 4))


def reach(rng: Generator, rest: Point) -> Movement:
    """Pointing, fetching something, touching the other shoulder."""
    spot = rng.uniform(-0.4, 1.3), rng.uniform(-0.05, 0.7), rng.uniform(0.2, 0.9)
    return Movement(_visit(LimbPath(rest), spot, rest, rng), _idle(rest, rng), _flare(rng))


def gesticulate(rng: Generator, rest: Point) -> Movement:
    hands = LimbPath(rest), LimbPath(rest)
    for path in hands[: rng.integers(1, 3)]:
        while path.seconds < 3:
            spot = rng.uniform(0.1, 0.7), rng.uniform(0.25, 0.9), rng.uniform(0.2, 0.6)
            path.to(spot, rng.uniform(0.3, 0.9)).hold(rng.exponential(0.2))
        path.to(rest, 0.6)
    return Movement(*hands, _flare(rng))


def _visit(path: LimbPath, spot: Point, rest: Point, rng: Generator, rub: float = 0.0) -> LimbPath:
    """Go to a spot, stay or rub there, and come back."""
    halfway = (np.add(spot, rest) / 2) + (rng.uniform(-0.05, 0.25), 0, 0.25)
    path.to(halfway, rng.uniform(0.2, 0.5)).to(spot, rng.uniform(0.2, 0.5))
    rubbing = rng.normal(0, rub * rng.random(), 3)
    path.swing(rubbing, hertz=rng.uniform(1, 4), seconds=rng.uniform(0.3, 3), tilt=2 * rub)
    return path.to(halfway, rng.uniform(0.2, 0.5)).to(rest, rng.uniform(0.2, 0.5))


def _idle(rest: Point, rng: Generator) -> LimbPath:
    """The other hand, which now and then holds something."""
    if rng.random() < 0.75:
        return LimbPath(rest)
    return LimbPath(rest).to((rng.uniform(0, 0.35), rng.uniform(0.35, 0.7), 0.45), 0.8)


def _flare(rng: Generator) -> float:
    return rng.exponential(0.5)


EVERYDAY = (
    *(
        stand,
        walk,
        phone,
        drink,
        handle_object,
        stretch,
        stretch_up,
        open_chest,
        reach,
        gesticulate,
    ),
    *(scratch_head, touch_face, cover_face) * 2,  # twice, as they look most like gestures
)
