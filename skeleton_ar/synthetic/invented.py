"""Actions that are made up at random, for a model to learn what makes two takes the same."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, length, unit
from skeleton_ar.synthetic.everyday import resting_place
from skeleton_ar.synthetic.limb_path import SHOULDER, LimbPath
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.stance import PLANTED, Stance

_NOWHERE = np.zeros(3)
# What the left arm does while the right one acts, and how often.
_LEFT_ARMS = {"rests": 0.62, "mirrors": 0.22, "opposes": 0.06, "differs": 0.06, "joins": 0.04}
_WHOLE_BODY_CHANCE = 0.25
_SUSTAINED_SECONDS = 0.8
# The least and the most that an ankle moves: in a kick forwards, sideways and back, and a squat.
_KICKS = np.array(
    [
        [(-0.1, -0.8, 0.3), (0.1, -0.15, 1)],
        [(0.35, -0.5, -0.1), (0.9, -0.1, 0.2)],
        [(0, -0.15, -0.6), (0, -0.05, -0.3)],
        [(0, -0.55, 0.1), (0, -0.2, 0.55)],
    ]
)
# The same for the trunk: in a bow, a bend to the side, both, and a turn.
_LEANS = np.array(
    [
        [(0.25, 0, 0), (1.3, 0.1, 0.1)],
        [(0, 0.3, 0), (0.1, 0.7, 0.1)],
        [(0.3, 0.2, 0), (0.9, 0.6, 0.6)],
        [(0, 0, 0.6), (0.2, 0.1, 1.4)],
    ]
)


@dataclass(frozen=True)
class _Stroke:
    """The limbs go somewhere, and may stay or loop there."""

    hand: Floats
    other_hand: Floats
    bulge: Floats  # of the way there
    foot: Floats
    lean: Floats
    seconds: float
    stay: float
    radii: Floats  # of the hand's loop: 2 × 3
    hertz: float

    @classmethod
    def random(cls, rng: Generator, legs: str, leans: bool) -> _Stroke:
        kick = _KICKS[rng.integers(len(_KICKS)) if legs == "kick" else -1]
        foot = rng.uniform(*kick) * (legs in ("kick", "squat"))
        lean = rng.uniform(*_LEANS[rng.integers(len(_LEANS))]) * (1, *rng.choice([-1, 1], 2))
        kind = rng.random()
        radii, hertz = _loop(rng) if kind < 0.3 else (np.zeros((2, 3)), 1.0)
        places = _spot(rng), _spot(rng), rng.normal(0, 0.12, 3), foot, lean * leans
        stay = rng.uniform(0.7, 2) * (kind < 0.55)
        return cls(*places, rng.uniform(0.3, 0.8), stay, radii, hertz)

    def in_passing(self) -> _Stroke:
        return replace(self, stay=0, radii=0 * self.radii)


@dataclass(frozen=True)
class InventedAction:
    strokes: tuple[_Stroke, ...]
    left_arm: str | None  # None where both arms rest
    legs: str = "stand"  # or kick, squat or walk
    returns: bool = True
    pace: float = 0.0
    headings: tuple[float, float] = (0, 0)

    @classmethod
    def random(cls, rng: Generator) -> InventedAction:
        left_arm = str(rng.choice(list(_LEFT_ARMS), p=list(_LEFT_ARMS.values())))
        if rng.random() > _WHOLE_BODY_CHANCE:
            count = rng.choice([1, 2, 3, 4], p=[0.4, 0.3, 0.2, 0.1])
            *first, last = (_Stroke.random(rng, "stand", False) for _ in range(count))
            passing = (each.in_passing() if rng.random() < 0.75 else each for each in first)
            return cls((*passing, last), left_arm)
        return cls._whole_body(rng, left_arm if rng.random() < 0.5 else None)

    @classmethod
    def _whole_body(cls, rng: Generator, left_arm: str | None) -> InventedAction:
        legs = str(rng.choice(["stand", "kick", "squat", "walk"], p=[0.3, 0.3, 0.25, 0.15]))
        leans = legs == "stand" or rng.random() < 0.3
        strokes = [_Stroke.random(rng, legs, leans) for _ in range(rng.choice([1, 1, 2]))]
        action = cls(tuple(strokes), left_arm, legs)
        if legs != "walk":
            return replace(action, returns=rng.random() > (0.55 if legs == "squat" else 0.15))
        first = rng.choice([0, 0, 1.5, -1.5])
        return replace(
            action,
            strokes=(replace(strokes[0], stay=2.5),),
            pace=rng.uniform(0.6, 2) * (rng.random() < 0.7),
            headings=(first, first + rng.choice([0, np.pi, -np.pi])),
        )

    @property
    def is_sustained(self) -> bool:
        """Whether it ends in a pose or a loop, which a person may keep up for any time."""
        return bool(self.left_arm) and self.strokes[-1].stay > _SUSTAINED_SECONDS and self.returns

    def varied(self, rng: Generator) -> InventedAction:
        """Another action, which differs in only one respect."""
        if not self.left_arm:
            return self._whole_body(rng, None)
        strokes, respect = list(self.strokes), rng.random()
        stroke = strokes[place := rng.integers(len(strokes))]
        if respect < 0.3:
            turned = np.roll(stroke.radii, rng.choice([1, -1]), axis=1) * (rng.random() < 0.5)
            radii, hertz = (turned, stroke.hertz) if stroke.radii.any() else _loop(rng)
            strokes[place] = replace(stroke, radii=radii, hertz=hertz, stay=max(stroke.stay, 1))
        elif respect < 0.6:
            while length((strokes[place].hand - stroke.hand)[:2]) < 0.6:
                strokes[place] = replace(stroke, hand=_spot(rng))
        elif respect < 0.75:
            strokes.insert(place, _Stroke.random(rng, self.legs, False).in_passing())
        elif respect < 0.88 and len(strokes) > 1:
            strokes.reverse()
        else:
            return replace(self, left_arm="mirrors" if self.left_arm == "rests" else "rests")
        return replace(self, strokes=tuple(strokes))

    def performed(self, rng: Generator) -> tuple[Movement, float]:
        """In somebody's own style, and the second at which they begin to return."""
        rest = np.array(resting_place(rng))
        starts = rest, rest + rng.normal(0, 0.02, 3), PLANTED, PLANTED, _NOWHERE
        paths, came_from = [LimbPath(start) for start in starts], np.array(starts)
        for number, stroke in enumerate(self._restyled(rng)):
            places = np.array(starts) + self._displacements(stroke, rest)
            seconds = stroke.seconds + 0.2 * (number == 0)
            _travel(paths, came_from, places, stroke.bulge if number else _lift(rng), seconds)
            for path, (radii, hertz) in zip(paths[:4], self._loops(stroke, rng), strict=True):
                path.loop(*radii, hertz=hertz, seconds=stroke.stay)
            came_from = places + np.outer((0, 0, 0, 0, np.diff(self.headings)[0]), (0, 0, 1))
            paths[-1].hold(stroke.stay / 3).to(came_from[-1], stroke.stay / 3).hold(stroke.stay / 3)
        turning_point, ends = paths[0].seconds, np.array(starts)
        ends[-1, 2] = self.headings[1]
        if self.returns:
            _travel(paths, came_from, ends, _lift(rng), rng.uniform(0.5, 1))
        right, left, right_foot, left_foot, trunk = paths
        stance = Stance(left_foot, right_foot, trunk, self.pace * _factor(rng, 0.25))
        flare = (0.1 + abs(self.strokes[0].bulge[0]) * 4) * _factor(rng, 0.5)
        return Movement(right, left, flare, stance=stance), turning_point

    def _restyled(self, rng: Generator) -> list[_Stroke]:
        middle = np.mean([stroke.hand for stroke in self.strokes], axis=0)
        shift, size = rng.normal(0, 0.13, 3) * (1, 1.3, 1), _factor(rng, 0.22)
        effort = _factor(rng, 0.25)
        return [
            _Stroke(
                middle + (each.hand - middle) * size + shift + rng.normal(0, 0.06, 3),
                each.other_hand + shift,
                each.bulge + rng.normal(0, 0.05, 3),
                each.foot * effort,
                each.lean * effort,
                each.seconds * _factor(rng, 0.2),
                each.stay * _factor(rng, 0.35) + rng.exponential(0.15) * (rng.random() < 0.4),
                each.radii @ (np.eye(3) + rng.normal(0, 0.18, (3, 3))) * _factor(rng, 0.35),
                each.hertz * _factor(rng, 0.22),
            )
            for each in self.strokes
        ]

    def _displacements(self, stroke: _Stroke, rest: Floats) -> Floats:
        """Of the right hand, the left, the right foot, the left, and the trunk."""
        beside = stroke.hand * (-1, 1, 1) + (0.2, 0, 0)
        lefts = {"rests": rest, "differs": stroke.other_hand, "joins": beside}
        hands = (
            (stroke.hand, lefts.get(self.left_arm, stroke.hand)) if self.left_arm else [rest] * 2
        )
        feet = stroke.foot, stroke.foot * (self.legs == "squat")
        return np.array([*(hands - rest), *feet, stroke.lean + (0, 0, self.headings[0])])

    def _loops(self, stroke: _Stroke, rng: Generator) -> list[tuple[Floats, float]]:
        signs: dict[str, Floats | int] = {
            "mirrors": 1,
            "opposes": -1,
            "joins": np.array([-1, 1, 1]),
        }
        hands = stroke.radii * bool(self.left_arm), stroke.radii * signs.get(self.left_arm or "", 0)
        stride = np.array([(0, 0, 0.3), (0, -0.1, 0)]) * _factor(rng, 0.25) * (self.legs == "walk")
        steps = rng.uniform(0.7, 1.3)
        return [*((each, stroke.hertz) for each in hands), (stride, steps), (-stride, steps)]


def _travel(
    paths: list[LimbPath], starts: Floats, ends: Floats, bulge: Floats, seconds: float
) -> None:
    for number, (path, start, end) in enumerate(zip(paths, starts, ends, strict=True)):
        arc = bulge * np.minimum(length(end - start), 1) * (number < 2)  # only the hands
        path.to((start + end) / 2 + arc, seconds / 2).to(end, seconds / 2)


def _spot(rng: Generator) -> Floats:
    """At the head, before the chest, or anywhere within reach."""
    if (where := rng.random()) < 0.2:
        return SHOULDER + rng.uniform((-0.35, -0.6, 0.1), (0.1, 0, 0.4))
    if where < 0.5:
        return SHOULDER + rng.uniform((-0.4, -0.25, 0.35), (0.35, 0.5, 0.8))
    return SHOULDER + unit(rng.uniform((-0.7, -1, -0.1), (1, 0.6, 0.9))) * rng.uniform(0.55, 1)


def _loop(rng: Generator) -> tuple[Floats, float]:
    """Mostly to and fro, and the smaller the quicker."""
    along = np.eye(3)[rng.choice(3, p=[0.45, 0.35, 0.2])] + rng.normal(0, 0.15, 3)
    across = np.cross(along, np.eye(3)[rng.integers(3)] + rng.normal(0, 0.1, 3))
    radius = np.exp(rng.uniform(np.log(0.04), np.log(0.5)))
    radii = unit(np.array([along, across * (rng.random() < 0.25)])) * radius
    return radii, rng.uniform(1.2, 2.8) / (1 + 2.5 * radius)


def _lift(rng: Generator) -> Floats:
    return rng.uniform((-0.1, 0, 0.1), (0.3, 0, 0.45))


def _factor(rng: Generator, spread: float) -> float:
    return float(np.exp(rng.normal(0, spread)))
