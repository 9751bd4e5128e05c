"""BCCN's sizes, its presets, and the rows of its paper's Tables 1 to 4. Imports no torch."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.schema import Within
from skeleton_ar.features.window import WindowSpec
from skeleton_ar.models.architectures import ActionSpec, Settings, as_published

if TYPE_CHECKING:
    from skeleton_ar.models.bccn.network import Bccn

PATHWAYS = ("keyframe", "temporal", "skeleton")
READOUTS = ("recurrent", "linear", "mean")


@dataclass(frozen=True)
class BccnSpec(ActionSpec):
    """BCCN, or with parts switched off, one of the networks that its paper compares it with."""

    pathways: tuple[str, ...] = ("keyframe", "temporal")
    backbone: str = "timm/resnet18.a1_in1k"  # where the keyframe pathway starts from
    bottleneck: bool = False  # ResNet-50's kind of block
    blocks: Annotated[tuple[Annotated[int, Within(1, 36)], ...], Within(1, 4)] = (2, 2, 2)
    # The keyframe pathway's first stages, and how many of the last of those TTK units still feed.
    frozen_stages: Annotated[int, Within(0, 8)] = 1
    fed_frozen_stages: Annotated[int, Within(0, 8)] = 0
    # Its last ones, whose kernels span three keyframes.
    inflated_stages: Annotated[int, Within(0, 8)] = 0
    # Resizes the crops. Under 1, it saves time where movements are large.
    magnify: Annotated[float, Within(0.1, 4)] = 1.0
    frames_per_keyframe: Annotated[int, Within(1, 256)] = 4
    channel_ratio: Annotated[int, Within(1, 64)] = 8
    ktt: bool = True
    ttk_kernels: Annotated[tuple[Annotated[int, Within(1, 15)], ...], Within(0, 8)] = (1, 3, 5)
    readout: str = "recurrent"

    def __post_init__(self) -> None:
        chosen = set(self.pathways)
        if not chosen or chosen - set(PATHWAYS) or chosen & set(PATHWAYS[:2]) == {"temporal"}:
            raise InputError(
                f"pathways must be some of {PATHWAYS}, and the second needs the first, "
                f"not {self.pathways}"
            )
        if self.readout not in READOUTS:
            raise InputError(f"readout must be one of {READOUTS}, not {self.readout!r}")

    def dense_ticks(self, window: WindowSpec) -> range:
        return window.evenly(self.frames_per_keyframe * ("temporal" in self.pathways))

    def build(self, *, classes: int, keyframes: int, features: int) -> Bccn:
        from skeleton_ar.models.bccn.network import Bccn

        return Bccn(classes=classes, keyframes=keyframes, features=features, spec=self)

    def for_hands(self) -> dict[str, Any]:
        """A few people's hands would spoil what ImageNet taught."""
        return {"model.action": {"frozen_stages": len(self.blocks), "fed_frozen_stages": 1}}

    @classmethod
    def presets(cls) -> Mapping[str, Settings]:
        return {"cpu": {}, "paper": _PAPER}


# SlowFast 4×16 with a ResNet-50, as its authors built it.
_PAPER = as_published(epochs=150, learning_rate=0.02) | {
    "model.action": {"backbone": "timm/resnet50.a1_in1k", "bottleneck": True, "readout": "mean"}
    | {"blocks": (3, 4, 6, 3), "frozen_stages": 0, "inflated_stages": 2, "frames_per_keyframe": 8},
    "model.selector": {"embedding": 512, "hidden": 1024, "key": 512},
    "model.crop": {"pixels": 120, "aspect": 178 / 120},
}


def _variant(action: Settings, **window: int | str) -> Settings:
    return {"model.action": action, "model.window": window}


_SKELETON_AND_FRAME = {"pathways": ("keyframe", "skeleton")}
_ONE_PATHWAY = {"pathways": ("keyframe",), "readout": "mean"}
# SlowFast's lateral connection runs one way, through a single time-strided kernel.
_SLOWFAST = {"ktt": False, "ttk_kernels": (1,)}

VARIANTS = {
    "skeleton-only": _variant({"pathways": ("skeleton",)}),
    "skeleton-first-frame": _variant(_SKELETON_AND_FRAME, keyframes=1, choice="first"),
    "skeleton-keyframe": _variant(_SKELETON_AND_FRAME, keyframes=1),
    "c2d": _variant(_ONE_PATHWAY | {"inflated_stages": 0}, keyframes=8, choice="first"),
    "i3d": _variant(_ONE_PATHWAY | {"inflated_stages": 4}, keyframes=8, choice="first"),
    "slowfast": _variant(_SLOWFAST, choice="first"),
    "slowfast-skeleton": _variant(_SLOWFAST | {"pathways": PATHWAYS}, choice="first"),
    "slowfast-keyframes": _variant(_SLOWFAST),
    "no-laterals": _variant({"ktt": False, "ttk_kernels": ()}),
    "ttk-only": _variant({"ktt": False}),
    "ktt-only": _variant({"ttk_kernels": ()}),
}
