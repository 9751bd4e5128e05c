"""Turns each tick of a movement into a vector, which is near those of the same movement."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import safetensors.numpy

from skeleton_ar.core.arrays import Flags, Floats, Ints, sigmoid, unit
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.features.body import Axes, body_of
from skeleton_ar.features.hands import hand_shapes
from skeleton_ar.features.motion import (
    STEADYING_TICKS,
    limb_features,
    motion_features,
    point_features,
)

SHIPPED_ENCODER = Path(__file__).with_name("encoder.safetensors")
DILATIONS = (1, 2, 4)
LEAST_WEIGHT = 0.02
MEMORY_TICKS = STEADYING_TICKS + 2 * sum(DILATIONS)  # that a tick's vector depends on

# Alike hands lower a cost by up to half of this, and unlike ones raise it as much.
_HAND_COST = 0.4
_NEUTRAL_HANDS = 2.0  # the squared distance of their shapes at which they do neither


@dataclass(frozen=True)
class Motion:
    """Each array has a row for each tick."""

    vectors: Floats
    weights: Floats  # how much a tick says about its action
    hands: Floats
    hands_seen: Floats

    @classmethod
    def joined(cls, parts: Sequence[Motion]) -> Motion:
        return cls(*map(np.concatenate, zip(*(each.arrays for each in parts), strict=True)))

    @property
    def arrays(self) -> tuple[Floats, ...]:
        return self.vectors, self.weights, self.hands, self.hands_seen

    @cached_property
    def _squares(self) -> list[Floats]:
        return [(each**2).sum(axis=1) for each in (self.vectors, self.hands)]

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, ticks: slice | Ints | Flags) -> Motion:
        return Motion(*(each[ticks] for each in self.arrays))

    def costs(self, other: Motion) -> Floats:
        """Of taking each of its ticks for each of the other's: 0 if alike, 1 if unrelated."""
        costs = _squared_distances(self.vectors, other.vectors, other._squares[0]) / 2
        if self.hands_seen.any() and other.hands_seen.any():
            apart = _squared_distances(self.hands, other.hands, other._squares[1])
            unlike = apart / (apart + _NEUTRAL_HANDS) - 0.5
            costs += _HAND_COST * unlike * np.outer(self.hands_seen, other.hands_seen)
        return np.maximum(costs, 0, out=costs)


@dataclass(frozen=True)
class MotionEncoder:
    """A causal temporal convolution. Joints that are no body's are compared as they are."""

    weights: Mapping[str, Floats]
    axes: Axes

    @classmethod
    def shipped(cls, axes: Axes) -> MotionEncoder:
        stored = safetensors.numpy.load_file(SHIPPED_ENCODER)
        return cls({name: each.astype(np.float32) for name, each in stored.items()}, axes)

    def __call__(self, ticks: PoseSequence, *, mirrored: bool = False) -> Motion:
        ones = np.ones(len(ticks), np.float32)
        if not (body := body_of(ticks)) or not self.weights:
            motion = Motion(point_features(body or ticks), ones, ones[:, np.newaxis], 0 * ones)
        else:
            body = self.axes.upright(body)
            features = motion_features(body.mirrored() if mirrored else body)
            outputs = self._convolve(features)
            # The plain features tell apart what the encoder never met.
            vectors = np.hstack([0.9 * unit(outputs[:, :-1]), limb_features(features)])
            weights = sigmoid(outputs[:, -1]) + LEAST_WEIGHT
            motion = Motion(vectors, weights, ones[:, np.newaxis], 0 * ones)
        if not ticks.layout.has_hands:
            return motion
        shapes, seen = hand_shapes(ticks)
        return replace(motion, hands=shapes, hands_seen=seen)

    def _convolve(self, features: Floats) -> Floats:
        state, ticks = np.maximum(self._linear("embed", features), 0), np.arange(len(features))
        for number, dilation in enumerate(DILATIONS):
            centred = state - state.mean(axis=1, keepdims=True)
            normal = centred / np.sqrt((centred**2).mean(axis=1, keepdims=True) + 1e-5)
            taps = np.maximum(ticks[:, np.newaxis] - dilation * np.arange(3), 0)
            seen = normal[taps].reshape(len(ticks), -1)
            state = state + np.maximum(self._linear(f"blocks.{number}", seen), 0)
        return self._linear("project", state)

    def _linear(self, layer: str, inputs: Floats) -> Floats:
        return inputs @ self.weights[f"{layer}.weight"].T + self.weights[f"{layer}.bias"]


def _squared_distances(rows: Floats, columns: Floats, squares: Floats) -> Floats:
    distances = rows @ columns.T
    distances *= -2
    distances += (rows**2).sum(axis=1, keepdims=True)
    distances += squares
    return distances
