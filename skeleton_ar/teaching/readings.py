"""What a model's trained selector makes of an action that is being taught."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.datasets.take import Take
from skeleton_ar.models.matching.examples import Example
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline

_NEWEST = 4


class Readings(NamedTuple):
    """The label that half of the takes or more get; empty for none."""

    plain: str
    mirrored: str

    @classmethod
    def of(cls, networks: Networks, examples: Sequence[Example]) -> "Readings":
        takes = [each.ticks[each.span[0] :] for each in examples[-_NEWEST:]]
        return cls(_usual(networks, takes), _usual(networks, [each.mirrored() for each in takes]))


def _usual(networks: Networks, takes: Sequence[PoseSequence]) -> str:
    said = Counter[str]()
    for take in takes:
        pipeline = Pipeline(networks)
        said.update({e.label for e in pipeline.events(pipeline.moments(Take("", take).replay()))})
    return next((label for label, count in said.most_common(1) if 2 * count >= len(takes)), "")
