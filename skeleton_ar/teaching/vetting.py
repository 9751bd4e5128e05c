"""The examples that a trained model keeps, so as to stay silent about anything else."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy.typing import NDArray

from skeleton_ar.core.arrays import Ints
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.schema import Seconds, Share, Within
from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.take import Take
from skeleton_ar.features.body import has_arms
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.matching.examples import Example, Examples, Template
from skeleton_ar.pipeline.matching.vetter import FREE_SHARE
from skeleton_ar.teaching.cutting import MAX_ACTION_SECONDS, example_of
from skeleton_ar.teaching.limits import limits_for
from skeleton_ar.teaching.teacher import encoder_for

_PIECE_TICKS = 40  # a longer action is also found from its middle on
_LEAST_EXAMPLES = 8
_MOST_COST = 0.18  # however much an action's takes differ, or it would let anything through


@dataclass(frozen=True)
class Silence:
    examples: Annotated[int, Within(0, 2000)] = 400  # to keep, of all actions; 0 for no silence
    # How much of an example must have been matched, and how long that is at least.
    share: Share = 0.6
    seconds: Seconds = 1.2
    recall: Share = 0.95  # of each action's takes, which its limit lets through by other people's
    room: Annotated[float, Within(0.1, 10)] = 1.0  # scales the limits


def examples_for(
    takes: Sequence[Take], config: Silence, mirror: Mapping[str, str]
) -> Examples | None:
    """`mirror` is what each label becomes in one, where that isn't itself."""
    if not config.examples:
        return None
    chosen = _spread(takes, config.examples)
    shown = tuple(_whole(take.poses, segment) for take, segment in chosen)
    examples = Examples(encoder_for([each.ticks for each in shown]), shown)
    pieces = [piece for n, each in enumerate(shown) for piece in _pieces(n, each, config)]
    sides = (False, True) if has_arms(shown[0].ticks.layout) else (False,)
    templates = [
        replace(
            piece,
            mirrored=side,
            label=mirror.get(piece.label, piece.label) if side else piece.label,
        )
        for side in sides
        for piece in pieces
    ]
    labels, people = np.array([e.label for e in shown]), np.array([t.subject for t, _ in chosen])
    floors, limits = limits_for(examples, pieces)[0], {}
    for label in dict.fromkeys(labels.tolist()):
        own = [each for each in templates if each.label == label]
        floor = floors[[each.label == label for each in pieces]].min()
        usual = _usual_cost(examples, own, np.flatnonzero(labels == label), people, config.recall)
        limits[label] = max(float(floor), usual) * config.room / FREE_SHARE
    return replace(examples, templates=tuple(replace(t, limit=limits[t.label]) for t in templates))


def _spread(takes: Sequence[Take], count: int) -> list[tuple[Take, Segment]]:
    """Equally many of each action, from all over the data set."""
    actions = [(take, segment) for take in takes for segment in take.actions]
    labels, chosen = sorted({segment.label for _, segment in actions}), []
    for label in labels:
        own = [each for each in actions if each[1].label == label]
        wanted = min(len(own), max(count // len(labels), _LEAST_EXAMPLES))
        chosen += [own[n] for n in np.linspace(0, len(own) - 1, wanted).round().astype(int)]
    return chosen


def _whole(poses: PoseSequence, segment: Segment) -> Example:
    end = min(segment.end, segment.start + MAX_ACTION_SECONDS - 1)
    return example_of(poses, replace(segment, end=end))


def _pieces(number: int, example: Example, config: Silence) -> Iterator[Template]:
    first, last = example.span
    least = max(round(config.seconds / TICK_SECONDS), 1)
    for start in range(first, max(last - _PIECE_TICKS // 2, first + 1), _PIECE_TICKS // 2):
        stop = min(start + _PIECE_TICKS, last)
        enough = max(round(config.share * (stop - start)), least)
        yield Template(example.label, number, (start, stop), enough=enough)
    if example.sustained:  # which may go on for any time
        yield Template(example.label, number, (max(last - least, first), last), enough=least)


def _usual_cost(
    examples: Examples,
    templates: list[Template],
    takes: Ints,
    people: NDArray[np.str_],
    recall: float,
) -> float:
    """Of each take against other people's or, with only one person, their other takes."""
    motions = [
        examples.motion(n)[max(examples.shown[n].span[0] - 3, 0) : examples.shown[n].span[1] + 3]
        for n in takes
    ]
    costs, _ = examples.row(templates).best_matches(motions)
    whose = people if len(set(people[takes])) > 1 else np.arange(len(people))
    foreign = whose[takes, np.newaxis] != whose[[each.example for each in templates]]
    nearest = costs.min(axis=1, initial=np.inf, where=foreign)
    usual = np.quantile(nearest, recall, method="lower")
    return min(float(usual), _MOST_COST) if np.isfinite(usual) else 0.0
