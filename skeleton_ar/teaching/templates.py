"""Decides what a model looks for: each example, its mirror image, and what only resembles it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Flags, Floats, Ints
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.features.body import has_arms
from skeleton_ar.models.matching.examples import Example, Examples, Template
from skeleton_ar.teaching.limits import limits_for
from skeleton_ar.teaching.sides import crosses_over

# Costs here are shares of a template's limit.
_ALIKE, _CLEARLY_NEARER = 0.7, 0.6
_COUNTER_REACH, _MAX_COUNTERS = 1.3, 8
_EVERYDAY_MATCHES = 2  # among the bank's hundred
_LEAST_TICKS, _LEAD_TICKS = 4, 5


class Taught(NamedTuple):
    examples: Examples
    like: dict[str, str]  # for an action, another whose takes mostly match it
    everyday: dict[str, str]  # the everyday movement that matches it most, if several do


def with_templates(examples: Examples, labels: Sequence[str]) -> Taught:
    """Its `one_sided` actions stay so, and more may join them."""
    shown = examples.shown
    plain = [Template(e.label, n, e.span) for n, e in enumerate(shown) if e.label in labels]
    limits, chores = limits_for(examples, plain)
    plain = [replace(each, limit=limit) for each, limit in zip(plain, limits.tolist(), strict=True)]
    sides = (False, True) if has_arms(shown[0].ticks.layout) else (False,)
    templates = [replace(each, mirrored=side) for side in sides for each in plain]
    costs, spans = _own_matches(examples, templates)
    taught = Taught(replace(examples, one_sided=dict(examples.one_sided)), {}, {})
    kept = [each for each in examples.templates if each.label not in labels]
    for label in labels:
        own = np.flatnonzero([each.label == label for each in templates]).reshape(len(sides), -1)
        same_side, other_side = costs[:, own[0]].min(axis=1), costs[:, own[-1]].min(axis=1)
        taken_for = _mostly(shown, label, other_side < np.minimum(_CLEARLY_NEARER * same_side, 1))
        if rival := taken_for or crosses_over(shown, label):
            taught.examples.one_sided.setdefault(label, rival)
        if rival := _mostly(shown, label, same_side < _ALIKE):
            taught.like[label] = rival
        fired = Counter({c: (each[:, own[0]].min(axis=1) < 1).sum() for c, each in chores.items()})
        if fired.total() >= _EVERYDAY_MATCHES:
            taught.everyday[label] = fired.most_common(1)[0][0]
        used = own[0] if label in taught.examples.one_sided else own.ravel()
        kept += [templates[each] for each in used]
        for counter in _counters(shown, label, costs[:, used], spans[:, used]):
            kept += [replace(counter, mirrored=side) for side in sides[: len(used) // own.shape[1]]]
    return taught._replace(examples=replace(taught.examples, templates=tuple(kept)))


def _own_matches(examples: Examples, templates: Sequence[Template]) -> tuple[Floats, Ints]:
    """In each example, from just before its action, since another may come earlier."""
    starts = np.array([max(each.span[0] - _LEAD_TICKS, 0) for each in examples.shown])
    motions = [examples.motion(number)[start:] for number, start in enumerate(starts)]
    costs, spans = examples.row(templates).best_matches(motions)
    return costs / np.array([each.limit for each in templates]), spans + starts[
        :, np.newaxis, np.newaxis
    ]


def _counters(
    shown: Sequence[Example], label: str, costs: Floats, spans: Ints
) -> Iterator[Template]:
    """The very stretches of other examples that match it, so that the two are compared at once."""
    others = (n for n, e in enumerate(shown) if e.label != label and e.against in ("", label))
    for rank, number in enumerate(sorted(others, key=lambda number: costs[number].min())):
        start, stop = spans[number, costs[number].argmin()].tolist()
        wanted = rank < _MAX_COUNTERS or shown[number].against
        if wanted and costs[number].min() < _COUNTER_REACH and stop - start >= _LEAST_TICKS:
            yield Template(label, number, (start, stop), counter=True)


def _mostly(shown: Sequence[Example], label: str, matched: Flags) -> str:
    """The other action with the largest share of matches, if that is half or more."""
    labels = [each.label for each in shown]
    others = sorted(set(labels) - {label, BACKGROUND})
    shares = {other: matched[np.equal(labels, other)].mean() for other in others}
    best = max(others, key=shares.__getitem__, default="")
    return best if best and shares[best] >= 0.5 else ""
