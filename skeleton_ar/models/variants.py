"""The rows of the BCCN paper's Tables 1 to 4, each as a change to BCCN's settings."""

from dataclasses import dataclass, field, replace
from typing import Any

from skeleton_ar.models.manifest import Manifest


@dataclass(frozen=True)
class Variant:
    action: dict[str, Any] = field(default_factory=dict)
    window: dict[str, Any] = field(default_factory=dict)

    def applied_to(self, manifest: Manifest) -> Manifest:
        return replace(
            manifest,
            action=replace(manifest.action, **self.action),
            window=replace(manifest.window, **self.window),
        )


_SKELETON_AND_FRAME = {"pathways": ("keyframe", "skeleton")}
_ONE_PATHWAY = {"pathways": ("keyframe",), "readout": "mean"}
_EIGHT_FRAMES = {"keyframes": 8, "choice": "first"}
# SlowFast's lateral connection runs one way, through a single time-strided kernel.
_SLOWFAST = {"ktt": False, "ttk_kernels": (1,)}
_THREE_PATHWAYS = {"pathways": ("keyframe", "temporal", "skeleton")}

VARIANTS = {
    "skeleton-only": Variant({"pathways": ("skeleton",)}),
    "skeleton-first-frame": Variant(_SKELETON_AND_FRAME, {"keyframes": 1, "choice": "first"}),
    "skeleton-keyframe": Variant(_SKELETON_AND_FRAME, {"keyframes": 1}),
    "c2d": Variant(_ONE_PATHWAY | {"inflated_stages": 0}, _EIGHT_FRAMES),
    "i3d": Variant(_ONE_PATHWAY | {"inflated_stages": 4}, _EIGHT_FRAMES),
    "slowfast": Variant(_SLOWFAST, {"choice": "first"}),
    "slowfast-skeleton": Variant(_SLOWFAST | _THREE_PATHWAYS, {"choice": "first"}),
    "slowfast-keyframes": Variant(_SLOWFAST),
    "no-laterals": Variant({"ktt": False, "ttk_kernels": ()}),
    "ttk-only": Variant({"ktt": False}),
    "ktt-only": Variant({"ttk_kernels": ()}),
}
