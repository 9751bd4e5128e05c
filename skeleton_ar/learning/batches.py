"""Augmented batches for each of a model's networks."""

import copy
from collections.abc import Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from skeleton_ar.core import joints
from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.body import mirror_image
from skeleton_ar.data.features import steady_positions
from skeleton_ar.data.take import Take
from skeleton_ar.data.window import Window
from skeleton_ar.learning.objectives import TAUGHT_JOINTS
from skeleton_ar.learning.recipe import Recipe
from skeleton_ar.learning.sampler import Sample, WindowSampler
from skeleton_ar.learning.skeleton_augmentation import augment_skeleton, restyled
from skeleton_ar.learning.video_augmentation import augment_video
from skeleton_ar.learning.viewpoint import Viewpoint
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.selector import Selector

# The video network is asked only where the skeleton suspects an action, so it learns mostly there.
_VIDEO_ACTION_CHANCE = 0.75


class SkeletonBatches:
    """Draws the arguments of `SelectorObjective`."""

    def __init__(
        self, takes: Sequence[Take], manifest: Manifest, recipe: Recipe, action_chance: float = 0.6
    ) -> None:
        self._sampler = WindowSampler(
            takes, manifest, recipe.mirror, action_chance, recipe.patience
        )
        self._manifest, self._strangeness = manifest, recipe.strangeness
        self._restyling = recipe.restyling

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        samples, _, features = self.draw(size, rng)
        return features, *_labels(samples)

    def draw(self, size: int, rng: Generator) -> tuple[list[Sample], list[Viewpoint], Tensor]:
        samples = [self._sampler.draw(rng) for _ in range(size)]
        views = [Viewpoint.random(rng, each.mirrored, self._strangeness) for each in samples]
        windows = [
            augment_skeleton(self._styled(sample, rng), view, rng, self._manifest.layout)
            for sample, view in zip(samples, views, strict=True)
        ]
        return samples, views, torch.from_numpy(self._manifest.describe(Window.stack(windows)))

    def _styled(self, sample: Sample, rng: Generator) -> Window:
        if not self._restyling:
            return sample.window
        rest = sample.frames[-1][0].keypoints[0]
        return restyled(sample.window, rest, self._restyling, rng, self._manifest.layout)


class VideoBatches:
    """Draws the arguments of `ActionObjective`, with the keyframes that the selector picks."""

    def __init__(
        self, takes: Sequence[Take], manifest: Manifest, recipe: Recipe, selector: Selector
    ) -> None:
        filmed = [take for take in takes if take.crops is not None]
        self._skeletons = SkeletonBatches(filmed, manifest, recipe, _VIDEO_ACTION_CHANCE)
        self._manifest = manifest
        # On the CPU, since the processes that draw batches for a GPU can't use it.
        self._selector = copy.deepcopy(selector).cpu().eval()

    def __call__(self, size: int, rng: Generator) -> tuple[Tensor, ...]:
        samples, views, features = self._skeletons.draw(size, rng)
        manifest, (step_labels, labels) = self._manifest, _labels(samples)
        with torch.no_grad():
            attention = self._selector(features).attention
        chosen = torch.from_numpy(manifest.window.choose(attention.numpy()))
        shown = torch.cat([chosen, torch.tensor([manifest.clip_steps] * size).long()], dim=1)
        clips, places = [], []
        for sample, view, steps in zip(samples, views, shown.tolist(), strict=True):
            clips.append(augment_video(sample.crops(steps), steps, view, manifest.crop, rng))
            places.append(joint_places(sample.window, view)[steps])
        frames, count = torch.from_numpy(np.stack(clips)), manifest.window.keyframes
        targets = torch.from_numpy(np.stack(places)), step_labels.gather(1, shown), labels
        return frames[:, :count], frames[:, count:], features, *targets


def joint_places(window: Window, view: Viewpoint) -> Floats:
    """Steps × taught joints × (x, y, whether it is seen), in torsos from the crop's centre."""
    positions, scores = steady_positions(window), window.scores
    if view.mirrored:
        positions, scores = mirror_image(positions), scores[:, joints.MIRRORED]
    seen = (scores >= joints.MIN_JOINT_SCORE) & (positions[..., 1] < view.bottom)
    return np.dstack([positions, seen])[:, TAUGHT_JOINTS].astype(np.float32)


def _labels(samples: Sequence[Sample]) -> tuple[Tensor, Tensor]:
    """Each step's, and each window's."""
    steps = torch.from_numpy(np.stack([sample.step_labels for sample in samples]))
    return steps, torch.tensor([sample.label for sample in samples])
