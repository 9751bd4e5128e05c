"""Two people's performances of each of many actions: invented ones, and UTD-MHAD's."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.datasets.take import locate_action
from skeleton_ar.features.body import BODY, Axes, body_of
from skeleton_ar.io.labels.table import read_label_table
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.gestures import GESTURES
from skeleton_ar.synthetic.invented import InventedAction
from training.encoder.filming import Performance, rotation

Pair = tuple[Performance, Performance]

# The encoder is scored on these as actions that it has never seen.
UNSEEN = (*GESTURES, "pick_up_and_throw")
_WITH_LEGS = ("jog", "walk", "lunge", "squat", "sit_to_stand", "stand_to_sit", "bowling")
_FAMILIES, _PERFORMANCES = 9000, 2
_DRAWN_FPS, _KINECT_FPS = 20, 23  # the Kinect's stamps are nominal, and run fast
_JOINTS = COCO.find("nose", *BODY.names[1:])
_SHOULDERS, _ARMS = BODY.find("shoulders", "shoulders"), BODY.find("elbows", "wrists")


class InventedPairs:
    """Actions come in families of three that differ in one respect, which must be noticed."""

    def __init__(self, rng: Generator) -> None:
        self._families = []
        for _ in range(_FAMILIES):
            family = (action := InventedAction.random(rng)), action.varied(rng), action.varied(rng)
            self._families.append([_performances(each, rng) for each in family])

    def draw(self, families: int, rng: Generator) -> list[Pair]:
        chosen = (self._families[each] for each in rng.integers(_FAMILIES, size=families))
        actions = ((each, rng.permutation(_PERFORMANCES)) for family in chosen for each in family)
        return [(each[order[0]], each[order[1]]) for each, order in actions]


class RecordedPairs:
    """An action that is reversed, turned or doubled is a new one, with people's real variety."""

    def __init__(self, table: Path) -> None:
        rows = [row for row in read_label_table(table) if row.label not in UNSEEN]
        bodies = [body for row in rows if (body := body_of(read_skeleton_file(row.recording)))]
        axes = Axes.of(bodies)
        self._takes: dict[str, dict[str, list[Performance]]] = defaultdict(dict)
        for row, body in zip(rows, bodies, strict=True):
            points = _facing(axes.upright(body).keypoints)
            (segment,) = locate_action(body, row.label)
            start, end = np.searchsorted(body.times, (segment.start, segment.end)) / _KINECT_FPS
            take = Performance(points, _KINECT_FPS, (start, end), None, row.label in _WITH_LEGS)
            self._takes[row.label].setdefault(row.subject, []).append(take)

    def draw(self, count: int, rng: Generator) -> list[Pair]:
        backwards, pairs = rng.random() < 0.3, []
        turn = rotation(*rng.normal(0, 0.5, 3)) if rng.random() < 0.6 else np.eye(3)
        for label in rng.choice(list(self._takes), count, replace=False):
            people, doubled = self._takes[label], rng.random() < 0.12
            takes = (people[each] for each in rng.choice(list(people), 2, replace=False))
            first, second = (
                _changed(each[rng.integers(len(each))], turn, doubled, rng) for each in takes
            )
            pairs.append((_reversed(first), _reversed(second)) if backwards else (first, second))
        return pairs


def _performances(action: InventedAction, rng: Generator) -> list[Performance]:
    performances = []
    for _ in range(_PERFORMANCES):
        (movement, turning_point), (before, after) = action.performed(rng), rng.uniform(0.3, 0.9, 2)
        times = np.arange(-before, movement.seconds + after, 1 / _DRAWN_FPS)
        points = replace(Figure.random(rng), turn=0).perform_without_hands(movement, times)[
            :, _JOINTS
        ]
        span = before + 0.15, before + movement.seconds - 0.15
        until = before + turning_point if action.is_sustained else None
        shown = Performance(points.astype("f4"), _DRAWN_FPS, span, until, action.legs != "stand")
        # Sitting down backwards is standing up.
        backwards = not action.returns and action.strokes[0].seconds > 0.55
        performances.append(_reversed(shown) if backwards else shown)
    return performances


def _facing(points: Floats) -> Floats:
    """In arm lengths and with the hips lowered, since the Kinect has them at the waist."""
    left, right = points[0, BODY.find("shoulders")]
    arm = sum(length(points[0, _ARMS] - points[0, BODY.find("shoulders", "elbows")])) / 2
    x, _, z = (left - right) / length((left - right)[::2])
    points = points @ np.array([[x, 0, -z], [0, 1, 0], [z, 0, x]]) / arm
    points[:, BODY.find("hips", "knees", "ankles"), 1] += 0.15
    return points


def _changed(take: Performance, turn: Floats, doubled: bool, rng: Generator) -> Performance:
    """Raised arms are turned about their shoulders, and then moved a little as by a stranger."""
    points, outward = take.points.copy(), np.tile([(1, 1, 1), (-1, 1, 1)], (2, 1))
    arms = (points[:, _ARMS] - points[:, _SHOULDERS]) * outward
    raised = np.minimum(length(arms - arms[0])[:, [2, 3, 2, 3], np.newaxis] / 0.8, 1)
    warp = turn - np.eye(3) + rng.normal(0, 0.07, (3, 3))
    arms += raised * (arms @ warp + rng.normal(0, 0.07, 3))
    points[:, _ARMS] = (
        points[:, _SHOULDERS] + (arms[:, [1, 1, 3, 3]] if doubled else arms) * outward
    )
    return replace(take, points=points)


def _reversed(take: Performance) -> Performance:
    seconds, (start, end) = len(take.points) / take.fps, take.span
    return replace(take, points=take.points[::-1], span=(seconds - end, seconds - start))
