"""The segmenter's batches and loss."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from skeleton_ar.core.arrays import Floats, Ints
from skeleton_ar.core.segment import UNLABELLED
from skeleton_ar.data.trace import to_classes
from skeleton_ar.learning.demonstrations import Demonstration
from skeleton_ar.learning.objectives import Objective, step_loss
from skeleton_ar.learning.skeleton_augmentation import augment_skeleton
from skeleton_ar.learning.viewpoint import Viewpoint
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.segmenter import Segmenter

_LENGTH = 256
_SPEEDS = (0.7, 1.4)
_APPEARANCE_NOISE = 0.03
_BLIND_CHANCE = 0.3
_SMOOTHING, _MAX_JUMP = 0.15, 4.0  # as in MS-TCN


class TraceBatches:
    """Draws the arguments of `SegmenterObjective`: stretches of demonstrations, at other speeds."""

    def __init__(self, demonstrations: Sequence[Demonstration], manifest: Manifest) -> None:
        assert manifest.segmenter is not None
        self._traces = [each.trace for each in demonstrations]
        self._classes = [
            to_classes(each.segments, manifest.labels, each.trace) for each in demonstrations
        ]
        self._appearance = manifest.segmenter.appearance
        lengths = np.array([len(each) for each in self._classes])
        self._chances, self._length = lengths / lengths.sum(), min(_LENGTH, int(lengths.max()) + 1)

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        drawn = (
            self._stretch(n, rng) for n in rng.choice(len(self._traces), size, p=self._chances)
        )
        return tuple(torch.from_numpy(np.stack(each)) for each in zip(*drawn, strict=True))

    def _stretch(self, number: int, rng: Generator) -> tuple[Floats, Floats, Ints]:
        trace, classes = self._traces[number], self._classes[number]
        offsets = np.arange(self._length) * np.exp(rng.uniform(*np.log(_SPEEDS)))
        # Often flush with an end, or the first and last steps would seldom be seen.
        latest = max(len(classes) - 1 - offsets[-1], 0)
        start = np.clip(rng.uniform(-self._length / 2, latest + self._length / 2), 0, latest)
        wanted = (start + offsets).round().astype(int)
        steps = np.minimum(wanted, len(classes) - 1)
        view = Viewpoint.random(rng, mirrored=False, strangeness=0.15)
        movement = trace.movement(augment_skeleton(trace.window(steps), view, rng, trace.layout))
        looks = trace.appearance[steps, : self._appearance]
        looks = looks + rng.normal(0, _APPEARANCE_NOISE, self._appearance).astype(np.float32)
        # A few demonstrations are easily told by their looks, so the skeleton must also do alone.
        kept = np.ones((movement.shape[1] + self._appearance, 1), np.float32)
        if trace.scores[steps].any(axis=1).mean() > 0.5 and rng.random() < _BLIND_CHANCE:
            kept[movement.shape[1] :] = 0
        labels = np.where(wanted == steps, classes[steps], UNLABELLED)
        return np.hstack([movement, looks]), kept, labels


class SegmenterObjective(Objective):
    light = True

    def __init__(self, segmenter: Segmenter) -> None:
        super().__init__()
        self.segmenter = segmenter

    def forward(self, features: Tensor, kept: Tensor, labels: Tensor) -> dict[str, Tensor]:
        answers, losses = self.segmenter(features, kept), []
        for logits in answers:
            logs = logits.log_softmax(dim=1)
            jumps = nn.functional.mse_loss(logs[..., 1:], logs[..., :-1].detach(), reduction="none")
            flicker = jumps.clamp(max=_MAX_JUMP**2).mean()
            losses.append(step_loss(logits.transpose(1, 2), labels) + _SMOOTHING * flicker)
        right = (answers[-1].argmax(dim=1) == labels).sum() / (labels >= 0).sum().clamp(min=1)
        return {"loss": torch.stack(losses).sum(), "accuracy": 100 * right}
