"""Augmented batches for each of a model's networks."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor

from skeleton_ar.core.joints import joint_indices
from skeleton_ar.data.features import skeleton_features
from skeleton_ar.data.take import Take
from skeleton_ar.learning.sampler import Sample, WindowSampler
from skeleton_ar.learning.skeleton_augmentation import augment_skeleton
from skeleton_ar.learning.video_augmentation import augment_video
from skeleton_ar.learning.viewpoint import Viewpoint
from skeleton_ar.models.bccn import temporal_steps
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.selector import Selector, choose_keyframes


class Batches:
    def __init__(
        self, takes: Sequence[Take], manifest: Manifest, mirror: Mapping[str, str], device: str
    ) -> None:
        self._sampler = WindowSampler(takes, manifest, mirror)
        self._manifest = manifest
        self._joints = joint_indices(manifest.joints)
        self._device = device

    def skeletons(self, size: int, rng: Generator) -> tuple[Tensor, Tensor]:
        """Features and labels."""
        return self._draw(size, rng)[2:]

    def videos(
        self, size: int, selector: Selector, rng: Generator
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The keyframes that the selector picks, the temporal pathway's frames, and labels."""
        samples, views, features, labels = self._draw(size, rng)
        window = self._manifest.window
        with torch.no_grad():
            chosen = choose_keyframes(selector.eval()(features)[1], window.keyframes).tolist()
        clips = []
        for sample, view, keyframes in zip(samples, views, chosen, strict=True):
            steps = [*keyframes, *temporal_steps(window, self._manifest.action)]
            clips.append(augment_video(sample.crops(steps), steps, view, self._manifest.crop, rng))
        frames = torch.from_numpy(np.stack(clips)).to(self._device)
        return frames[:, : window.keyframes], frames[:, window.keyframes :], labels

    def _draw(
        self, size: int, rng: Generator
    ) -> tuple[list[Sample], list[Viewpoint], Tensor, Tensor]:
        samples = [self._sampler.draw(rng) for _ in range(size)]
        views = [Viewpoint.random(rng, mirrored=sample.mirrored) for sample in samples]
        features = [
            skeleton_features(augment_skeleton(sample.window, view, rng), self._joints)
            for sample, view in zip(samples, views, strict=True)
        ]
        labels = torch.tensor([sample.label for sample in samples], device=self._device)
        return samples, views, torch.from_numpy(np.stack(features)).to(self._device), labels
