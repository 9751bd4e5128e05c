"""Cuts a demonstration into the steps that a model was taught."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, Ints, moving_average
from skeleton_ar.core.segment import UNKNOWN, UNLABELLED, Segment
from skeleton_ar.datasets.demonstration import Demonstration, movement
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.steps.cutting.description import Describer, Description
from skeleton_ar.steps.cutting.examples import StepExamples
from skeleton_ar.steps.cutting.novelty import NoveltyDetector
from skeleton_ar.steps.cutting.viterbi import best_path, switching
from skeleton_ar.steps.cutting.warping import Route
from skeleton_ar.system.torch_on_demand import require_torch

_SWITCH_PRICE, _MOST_SURPRISE = 6.0, 5.0
_IGNORED_COST = 0.5
_BOUNDARY_TICKS = 9


class Boundary(NamedTuple):
    doubt: float
    seconds: float
    before: str
    after: str


@dataclass(frozen=True)
class Cut:
    segments: list[Segment]
    doubt: float  # only compares with other cuts by the same model
    boundaries: list[Boundary]


class StepFinder:
    """By its examples, and by its network in so far as there was enough to train one on."""

    def __init__(self, model: ModelFolder, device: str = "cpu") -> None:
        assert model.manifest.segmenter is not None
        self._model, self._spec, self._device = model, model.manifest.segmenter, device
        self._labels = model.manifest.trained
        if self._spec.examples:
            examples = StepExamples.read(model.weights("steps"), model.manifest.layout)
            self._describe = Describer(examples.shown, examples.encoder)
            self._examples = Description.joined(list(map(self._describe, examples.shown)))
            classes = [each.classes(self._labels) for each in examples.shown]
            self._classes = np.concatenate(classes)
            starts = np.concatenate([np.diff(each, prepend=-2) != 0 for each in classes])
            self._route = Route(starts, self._classes <= 0, self._spec.jump_price)
            self._novelty = NoveltyDetector(self._examples, self._classes, self._route)

    def cut(self, shown: Demonstration) -> Cut:
        shown = replace(shown, poses=shown.poses.in_layout(self._model.manifest.layout))
        surprises = -self._network_scores(shown)
        classes = best_path(-surprises, switching(len(self._labels), _SWITCH_PRICE))[0]
        doubts = 1 - np.exp(-surprises[np.arange(len(classes)), classes])
        if self._spec.examples:
            classes, doubts = self._by_examples(shown, surprises, classes, doubts)
        labels, around = (*self._labels, UNKNOWN), moving_average(doubts, _BOUNDARY_TICKS)
        boundaries = [
            Boundary(around[n], shown.poses.times[n], labels[classes[n - 1]], labels[classes[n]])
            for n in np.flatnonzero(np.diff(classes)) + 1
        ]
        return Cut(shown.to_segments(classes, labels), float(doubts.mean()), boundaries)

    def _by_examples(
        self, shown: Demonstration, surprises: Floats, classes: Ints, doubts: Floats
    ) -> tuple[Ints, Floats]:
        own, weight = self._describe(shown), self._spec.network_weight
        extras = weight * surprises.clip(max=_MOST_SURPRISE)
        extras = np.insert(extras, extras.shape[1], _IGNORED_COST, axis=1)  # for `UNLABELLED`
        rows = zip(own.costs(self._examples), extras, strict=True)
        path = self._route.follow(row + extra[self._classes] for row, extra in rows)
        if weight < 1:
            classes = np.where(self._classes[path] == UNLABELLED, 0, self._classes[path])
            doubts = ((own.whole.vectors - self._examples.whole.vectors[path]) ** 2).sum(axis=1) / 2
        unknown = self._novelty.unknown(own, path, classes)
        return np.where(unknown, len(self._labels), classes), doubts

    def _network_scores(self, shown: Demonstration) -> Floats:
        require_torch("a segmenter")
        import torch

        from skeleton_ar.models.networks import load_segmenter

        network = load_segmenter(self._model).eval().to(self._device)
        features = np.hstack([movement(shown.poses), shown.appearance[:, : self._spec.appearance]])
        with torch.inference_mode():
            logits = network(torch.from_numpy(features).to(self._device)[np.newaxis])[-1][0]
        return logits.T.log_softmax(dim=1).cpu().numpy()
