"""Everything about a model but its weights. Imports no torch."""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.joints import COCO_JOINTS
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.data.crops import CropSpec
from skeleton_ar.data.window import WindowSpec

FORMAT_VERSION = 1
ARCHITECTURES = ("bccn",)
_MAX_SECONDS = 60
# Eyes and ears add noise, and little that the nose doesn't tell.
_BODY_JOINTS = tuple(name for name in COCO_JOINTS if not name.endswith(("eye", "ear")))


@dataclass(frozen=True)
class SelectorSpec:
    embedding: int = 96
    hidden: int = 96
    key: int = 48


@dataclass(frozen=True)
class BccnSpec:
    backbone: str = "timm/resnet18.a1_in1k"  # where the keyframe pathway starts from
    blocks: tuple[int, ...] = (1, 1, 2, 1)  # of each stage's two
    frames_per_keyframe: int = 4
    channel_ratio: int = 8


@dataclass(frozen=True)
class Thresholds:
    """How class probabilities become events."""

    video_weight: float = 0.35  # the skeleton's logits get the rest
    start_score: float = 0.7
    keep_score: float = 0.3
    confirm_seconds: float = 0.2  # how long `start_score` must hold
    release_seconds: float = 0.25  # how long the score must stay under `keep_score`
    lead_seconds: float = 0.6  # how long an action has usually gone on when first seen

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            limit = _MAX_SECONDS if name.endswith("seconds") else 1
            if not isinstance(value, int | float) or not 0 <= value <= limit:
                raise InputError(f"{name} must be a number from 0 to {limit}, not {value!r}")


@dataclass(frozen=True)
class Manifest:
    labels: tuple[str, ...]
    architecture: str = "bccn"
    pose_backend: str = "blazepose"  # what it was trained with; it runs with either
    joints: tuple[str, ...] = _BODY_JOINTS
    window: WindowSpec = field(default_factory=WindowSpec)
    crop: CropSpec = field(default_factory=CropSpec)
    selector: SelectorSpec = field(default_factory=SelectorSpec)
    action: BccnSpec = field(default_factory=BccnSpec)
    thresholds: Thresholds = field(default_factory=Thresholds)
    training: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if len(self.labels) < 2 or self.labels[0] != BACKGROUND:
            raise InputError(f"labels must be {BACKGROUND!r} and some actions, not {self.labels}")
        if self.architecture not in ARCHITECTURES:
            raise InputError(f"architecture {self.architecture!r} is not one of {ARCHITECTURES}")
        if unknown := set(self.joints) - set(COCO_JOINTS):
            raise InputError(f"joints {sorted(unknown)} are not COCO joints")

    def to_dict(self) -> dict[str, Any]:
        return {"format_version": FORMAT_VERSION, **asdict(self)}

    @classmethod
    def from_dict(cls, stored: dict[str, Any]) -> Manifest:
        if stored["format_version"] != FORMAT_VERSION:
            raise InputError(
                f"its format is version {stored['format_version']}, and this release reads "
                f"version {FORMAT_VERSION}; upgrade skeleton_ar"
            )
        return cls(
            labels=tuple(stored["labels"]),
            architecture=stored["architecture"],
            pose_backend=stored["pose_backend"],
            joints=tuple(stored["joints"]),
            window=WindowSpec(**stored["window"]),
            crop=CropSpec(**stored["crop"]),
            selector=SelectorSpec(**stored["selector"]),
            action=BccnSpec(**stored["action"] | {"blocks": tuple(stored["action"]["blocks"])}),
            thresholds=Thresholds(**stored["thresholds"]),
            training=stored["training"],
        )
