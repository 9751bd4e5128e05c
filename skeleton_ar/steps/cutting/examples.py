"""The labelled demonstrations that a model keeps, to cut others by."""

from __future__ import annotations

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import safetensors.numpy

from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.schema import typed
from skeleton_ar.core.segment import IGNORE, Segment
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.features.body import Axes
from skeleton_ar.models.matching.encoder import MotionEncoder
from skeleton_ar.teaching.teacher import encoder_for

_MAX_TICKS = 7000  # beyond which a demonstration is kept only for a step that the others lack
_ARRAYS = ("stamps", "keypoints", "scores")
_FREE_ORDER, _SCRIPTED = 0.7, 30.0  # the prices of a jump
_SCRIPTED_STEPS = 60  # in a demonstration, from which on its order counts in full


@dataclass(frozen=True)
class StepExamples:
    encoder: MotionEncoder
    shown: tuple[Demonstration, ...]

    @classmethod
    def chosen_from(cls, demonstrations: Sequence[Demonstration]) -> StepExamples:
        """From all over the data set, and so of as many people as may be."""
        stride = sum(len(each.poses) for each in demonstrations) // _MAX_TICKS + 1
        kept = list(demonstrations[::stride])
        for each in demonstrations:
            if {s.label for s in each.segments} - {s.label for k in kept for s in k.segments}:
                kept.append(each)
        return cls(encoder_for([each.poses for each in kept]), tuple(kept))

    def to_bytes(self) -> bytes:
        arrays = {f"encoder {n}": each.astype("f2") for n, each in self.encoder.weights.items()}
        for number, each in enumerate(self.shown):
            own = {name: getattr(each.poses, name) for name in _ARRAYS}
            own |= {"appearance": each.appearance}
            arrays |= {f"{number} {name}": np.ascontiguousarray(own[name]) for name in own}
        segments = [list(map(asdict, each.segments)) for each in self.shown]
        index = json.dumps({"axes": asdict(self.encoder.axes), "segments": segments})
        return safetensors.numpy.save(arrays, {"index": index})

    @classmethod
    def read(cls, path: Path, layout: JointLayout) -> StepExamples:
        with safetensors.safe_open(path, "numpy") as file:
            index = json.loads(file.metadata()["index"])
        arrays, shown = safetensors.numpy.load_file(path), []
        for number, segments in enumerate(index["segments"]):
            stamps, keypoints, scores = (arrays.pop(f"{number} {name}") for name in _ARRAYS)
            poses = PoseSequence(stamps, keypoints, scores, layout)
            if scores.shape[1] < len(layout.names):  # hands came with actions taught later
                poses = replace(poses, layout=layout.without_hands).in_layout(layout)
            steps = typed(tuple[Segment, ...], segments, "segments")
            shown.append(Demonstration(poses, arrays.pop(f"{number} appearance"), steps))
        weights = {name.removeprefix("encoder "): x.astype("f4") for name, x in arrays.items()}
        return cls(MotionEncoder(weights, typed(Axes, index["axes"], "axes")), tuple(shown))


def jump_price(demonstrations: Sequence[Demonstration]) -> float:
    """High for a long script, in which the last two steps mostly foretell the next.

    The few steps of a short task are told by their movement, and a slip in it must show.
    """
    followers, count = defaultdict[tuple[str, ...], Counter[str]](Counter), 0
    for each in demonstrations:
        order = [step.label for step in each.segments if step.label != IGNORE]
        for first, second, third in zip(order, order[1:], order[2:], strict=False):
            followers[first, second][third] += 1
            count += 1
    foretold = sum(max(each.values()) - 1 for each in followers.values()) / max(count, 1)
    length = min(count / len(demonstrations) / _SCRIPTED_STEPS, 1)
    return round(float(np.interp(foretold * length, (0.15, 0.5), (_FREE_ORDER, _SCRIPTED))), 1)
