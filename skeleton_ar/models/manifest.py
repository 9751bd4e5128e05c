"""Everything about a model but its weights. Imports no torch."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, fields
from typing import Annotated, Any

import numpy as np

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.schema import Share, Width, Within, typed
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.features.crops import CropSpec
from skeleton_ar.features.hands import HAND_FEATURES, hand_features
from skeleton_ar.features.skeleton import FEATURES, POSE_FEATURES, feature_count, skeleton_features
from skeleton_ar.features.window import WindowSpec
from skeleton_ar.models.architectures import ActionSpec, SkeletonSpec, architecture_of, spec_type
from skeleton_ar.models.bccn.spec import BccnSpec
from skeleton_ar.models.migrations import FORMAT_VERSION, migrated
from skeleton_ar.perception.settings import BACKENDS

PARTS = ("selector", "action", "segmenter", "steps", "examples")
_TASKS = ("actions", "steps", "puzzles")


@dataclass(frozen=True)
class SelectorSpec:
    embedding: Width = 96
    hidden: Width = 96
    key: Width = 48
    # Where a pose model guesses a hidden joint is mostly right. Beyond the picture, it scores 0.
    min_score: Share = 0.01
    standardise: bool = True  # each feature, so that the head's small movements count too
    features: tuple[str, ...] = POSE_FEATURES
    hands: bool = False  # whether the fingers count too

    def __post_init__(self) -> None:
        if not self.features or set(self.features) - set(FEATURES):
            raise InputError(f"features must be some of {FEATURES}, not {self.features}")


@dataclass(frozen=True)
class SegmenterSpec:
    appearance: Annotated[int, Within(0, 2048)] = 0  # features, besides the skeleton's
    width: Annotated[int, Within(1, 512)] = 48
    layers: Annotated[int, Within(1, 16)] = 7  # each sees twice as far as the one before
    stages: Annotated[int, Within(1, 8)] = 2
    examples: bool = False  # whether the model keeps demonstrations to match
    # Against those. From 1 on the network decides, and they only show what is unknown.
    network_weight: Share = 1.0
    jump_price: Annotated[float, Within(0, 1000)] = 0.7  # of another order than theirs


@dataclass(frozen=True, kw_only=True)
class ModelSpec:
    """The part of a manifest that training chooses."""

    joints: Annotated[tuple[str, ...], Within(1, 600)] = COCO.names  # that the selector sees
    window: WindowSpec = field(default_factory=WindowSpec)
    crop: CropSpec = field(default_factory=CropSpec)
    selector: SelectorSpec = field(default_factory=SelectorSpec)
    action: ActionSpec = field(default_factory=BccnSpec)
    segmenter: SegmenterSpec | None = None
    thresholds: Thresholds = field(default_factory=Thresholds)

    def __post_init__(self) -> None:
        self.crop.require_side(1)
        self.action.check(self.window, self.crop)
        self.action.dense_ticks(self.window)

    @property
    def architecture(self) -> str:
        return architecture_of(self.action)

    @property
    def sees_video(self) -> bool:
        return not isinstance(self.action, SkeletonSpec)

    def to_dict(self) -> dict[str, Any]:
        return {"architecture": self.architecture, **asdict(self)}


@dataclass(frozen=True)
class Manifest(ModelSpec):
    labels: tuple[str, ...]
    # Or "steps" for a model that only segments, or "puzzles" for one to start training from.
    task: str = "actions"
    pose_backend: str = "blazepose"  # what it was trained with; auto for skeleton files
    layout: JointLayout = COCO
    training: dict[str, Any] = field(default_factory=dict)
    taught: tuple[str, ...] = ()  # the last of the labels, which no network knows
    has_examples: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, choices in (("task", _TASKS), ("pose_backend", BACKENDS)):
            if getattr(self, name) not in choices:
                raise InputError(f"{name} must be one of {choices}, not {getattr(self, name)!r}")
        if self.task != "puzzles" and (len(self.labels) < 2 or self.labels[0] != BACKGROUND):
            raise InputError(f"labels must be {BACKGROUND!r} and some actions, not {self.labels}")
        lists = {"labels": self.labels, "joints": self.joints, "layout.names": self.layout.names}
        for name, each in lists.items():
            if not each or "" in each or len(set(each)) < len(each):
                raise InputError(f"{name} must be names that all differ, not {each}")
        if unknown := set(self.joints) - set(self.layout.names):
            raise InputError(f"joints {sorted(unknown)} are not in the layout")
        if self.selector.hands and not self.layout.has_hands:
            raise InputError(f"selector.hands needs hands, which {self.layout} lack")
        if self.labels != self.trained + self.taught or (self.taught and not self.has_examples):
            raise InputError("taught must be the last of the labels, in a model with examples")
        if not self.parts:
            raise InputError("a model of steps needs a segmenter")

    @property
    def trained(self) -> tuple[str, ...]:
        """The labels that its networks know, background first."""
        return self.labels[: len(self.labels) - len(self.taught)]

    @property
    def parts(self) -> list[str]:
        live = self.task != "steps" and len(self.trained) > 1
        cutting = bool(self.segmenter), bool(self.segmenter and self.segmenter.examples)
        present = live, live and self.sees_video, *cutting, self.has_examples
        return [part for part, has in zip(PARTS, present, strict=True) if has]

    @property
    def features(self) -> int:
        """How many numbers describe a skeleton."""
        body = feature_count(len(self.joints), self.layout.dimensions, self.selector.features)
        return body + HAND_FEATURES * self.selector.hands

    def describe(self, windows: Sequence[PoseSequence]) -> Floats:
        """Windows × ticks × the skeleton features that this model's networks take."""
        batch, spec = PoseSequence.joined(windows, np.stack).in_layout(self.layout), self.selector
        body = skeleton_features(batch, self.joints, spec.min_score, spec.features)
        return np.concatenate([body, hand_features(batch)], axis=-1) if spec.hands else body

    def shown_ticks(self, keyframes: Iterable[int]) -> list[int]:
        """Those whose crops the action network gets: the keyframes, and then the dense frames."""
        return [*keyframes, *self.action.dense_ticks(self.window)]

    def require_input(
        self, given: JointLayout, filmed: bool = True, part: str = "selector"
    ) -> None:
        """Refuse a recording that this part of the model can't use."""
        self.layout.require(given, "the model needs")
        if part == "segmenter" and self.segmenter and self.segmenter.appearance and not filmed:
            raise InputError("has no pictures, but the model learned its steps from videos")

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, "labels": self.labels, **super().to_dict()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Manifest:
        stored = migrated(typed(dict, stored, "the file"))
        action = typed(spec_type(stored["architecture"]), stored["action"], "action")
        return typed(cls, {f.name: stored[f.name] for f in fields(cls)} | {"action": action}, "")
