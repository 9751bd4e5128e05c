"""The kinds of action network, and what each tells the rest. Imports no torch."""

from __future__ import annotations

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.features.crops import CropSpec
from skeleton_ar.features.window import WindowSpec

if TYPE_CHECKING:
    from skeleton_ar.models.layers.action_network import ActionNetwork

# Each is imported only for a model that has it.
ARCHITECTURES = {
    "bccn": "skeleton_ar.models.bccn.spec:BccnSpec",
    "quadruplet": "skeleton_ar.models.quadruplet.spec:QuadrupletSpec",
    "skeleton": "skeleton_ar.models.architectures:SkeletonSpec",
}

# Some of the training configuration: nested, or by dotted paths.
Settings = Mapping[str, Any]
PUBLISHED_SGD = {"batch": 16, "weight_decay": 1e-4, "momentum": 0.9}


@dataclass(frozen=True)
class ActionSpec:
    """A network's sizes are the fields of a subclass."""

    def dense_ticks(self, window: WindowSpec) -> range:
        """The ticks whose crops the network sees besides the keyframes."""
        return range(0)

    def check(self, window: WindowSpec, crop: CropSpec) -> None:
        """Refuse what the network couldn't take."""

    def build(self, *, classes: int, keyframes: int, features: int) -> ActionNetwork:
        raise NotImplementedError

    def for_hands(self) -> dict[str, Any]:
        """What changes in the configuration where the crops show a hand."""
        return {}

    @classmethod
    def presets(cls) -> Mapping[str, Settings]:
        return {"cpu": {}}


@dataclass(frozen=True)
class SkeletonSpec(ActionSpec):
    """No action network: the selector's classifier decides alone."""


def spec_type(architecture: object) -> type[ActionSpec]:
    if not isinstance(architecture, str) or architecture not in ARCHITECTURES:
        raise InputError(f"architecture {architecture!r} is not one of {tuple(ARCHITECTURES)}")
    return pkgutil.resolve_name(ARCHITECTURES[architecture])


def architecture_of(spec: ActionSpec) -> str:
    path = f"{type(spec).__module__}:{type(spec).__name__}"
    return next(name for name, each in ARCHITECTURES.items() if each == path)


def as_published(epochs: int, learning_rate: float) -> dict[str, Any]:
    """Both papers train with SGD, and on the window's label alone."""
    sgd = {"epochs": epochs, "learning_rate": learning_rate, **PUBLISHED_SGD}
    return {"selector": sgd, "action": sgd, "loss": {"tick_weight": 0, "joint_weight": 0}}
