"""Temporal puzzles on the skeleton itself, which pretrain the selector's embedding."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn

from skeleton_ar.core.arrays import Floats
from skeleton_ar.data.take import Take
from skeleton_ar.data.window import Window, interpolate
from skeleton_ar.learning.motion import choose_start, hand_path
from skeleton_ar.learning.objectives import Objective, classification
from skeleton_ar.learning.puzzles import PERMUTATIONS
from skeleton_ar.learning.skeleton_augmentation import augment_skeleton
from skeleton_ar.learning.viewpoint import Viewpoint
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.selector import Selector
from skeleton_ar.models.siamese import PIECES, Comparison


class SkeletonPuzzles:
    """Draws the middles of a window's quarters, shuffled, and the answers."""

    def __init__(self, takes: Sequence[Take], manifest: Manifest) -> None:
        self._takes = [(take, hand_path(take)) for take in takes]
        self._manifest = manifest

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        answers = rng.integers(len(PERMUTATIONS), size=size)
        pieces = np.stack([self._quarters(rng)[PERMUTATIONS[answer]] for answer in answers])
        return torch.from_numpy(pieces), torch.from_numpy(answers)

    def _quarters(self, rng: Generator) -> Floats:
        take, hands = self._takes[rng.integers(len(self._takes))]
        times, spec = take.times, self._manifest.window
        seconds = min(spec.seconds, float(np.ptp(times)))
        wanted = choose_start(times, seconds, hands, rng) + np.linspace(0, seconds, spec.steps)
        window = Window(*interpolate(times, take.keypoints, take.scores, wanted))
        window = augment_skeleton(
            window, Viewpoint.random(rng, mirrored=False, strangeness=0.5), rng
        )
        quarters = np.stack(np.split(self._manifest.describe(window), PIECES))
        # A gap, so that no piece simply carries on from another. It hides the first step too,
        # whose velocity is always zero.
        gap = quarters.shape[1] // 4
        return quarters[:, gap:-gap]


class SkeletonPuzzleObjective(Objective):
    light = True

    def __init__(self, selector: Selector) -> None:
        super().__init__()
        self.embed = selector.embed
        self.join = Comparison(selector.key.in_channels)
        self.classify = nn.Linear(self.join.width, len(PERMUTATIONS))

    def forward(self, pieces: Tensor, answers: Tensor) -> dict[str, Tensor]:
        """`pieces` is (batch, 4, steps, features)."""
        embedded = self.embed(pieces.flatten(0, 1).transpose(1, 2)).mean(dim=2)
        return classification(
            self.classify(self.join(embedded.unflatten(0, (-1, PIECES)))), answers
        )
