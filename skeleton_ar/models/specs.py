"""The shape of each network. Imports no torch."""

from dataclasses import dataclass

from skeleton_ar.core.errors import InputError
from skeleton_ar.data.features import FEATURES, POSE_FEATURES
from skeleton_ar.data.window import WindowSpec

PATHWAYS = ("keyframe", "temporal", "skeleton")
READOUTS = ("recurrent", "linear", "mean")


@dataclass(frozen=True)
class SelectorSpec:
    embedding: int = 96
    hidden: int = 96
    key: int = 48
    # Where a pose model guesses a hidden joint is mostly right. Beyond the picture, it scores 0.
    min_score: float = 0.01
    standardise: bool = True  # each feature, so that the head's small movements count too
    features: tuple[str, ...] = POSE_FEATURES

    def __post_init__(self) -> None:
        if not self.features or set(self.features) - set(FEATURES):
            raise InputError(f"features must be some of {FEATURES}, not {self.features}")


@dataclass(frozen=True)
class BccnSpec:
    """BCCN, or with parts switched off, one of the networks that its paper compares it with."""

    pathways: tuple[str, ...] = ("keyframe", "temporal")
    backbone: str = "timm/resnet18.a1_in1k"  # where the keyframe pathway starts from
    bottleneck: bool = False  # ResNet-50's kind of block
    blocks: tuple[int, ...] = (2, 2, 2)  # in each stage
    frozen_stages: int = 1  # the keyframe pathway's first ones, which no TTK unit feeds
    inflated_stages: int = 0  # its last ones, whose kernels span three keyframes
    magnify: float = 1.0  # resizes the crops; under 1, it saves time where movements are large
    frames_per_keyframe: int = 4
    channel_ratio: int = 8
    ktt: bool = True
    ttk_kernels: tuple[int, ...] = (1, 3, 5)  # none for no TTK units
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

    def clip_steps(self, window: WindowSpec) -> range:
        """The steps that the network sees besides the keyframes."""
        return window.evenly(self.frames_per_keyframe * ("temporal" in self.pathways))


@dataclass(frozen=True)
class QuadrupletSpec:
    """The four-headed siamese network, which solves puzzles and names actions."""

    widths: tuple[int, ...] = (16, 32, 64, 96)  # of each convolution
    pools: tuple[int, ...] = (2, 2, 2, 1)  # the max pooling after each
    batch_norm: bool = True
    clip_frames: int = 1  # in a piece; 1 for stills
    compare: bool = True  # compare the pieces in pairs; the paper has one linear layer instead

    def __post_init__(self) -> None:
        if not self.widths or len(self.widths) != len(self.pools):
            raise InputError(f"widths {self.widths} and pools {self.pools} must be equally many")

    def clip_steps(self, window: WindowSpec) -> range:
        """Clips are the window's quarters. Stills are its keyframes, and need no other steps."""
        return window.evenly(self.clip_frames if self.clip_frames > 1 else 0)


@dataclass(frozen=True)
class SkeletonSpec:
    """No action network: the selector's classifier decides alone."""

    def clip_steps(self, window: WindowSpec) -> range:
        return range(0)


@dataclass(frozen=True)
class SegmenterSpec:
    appearance: int = 0  # how many such features it takes besides the skeleton's
    width: int = 48
    layers: int = 7  # each sees twice as far as the one before
    stages: int = 2


ActionSpec = BccnSpec | QuadrupletSpec | SkeletonSpec
ACTION_SPECS: dict[str, type[ActionSpec]] = {
    "bccn": BccnSpec,
    "quadruplet": QuadrupletSpec,
    "skeleton": SkeletonSpec,
}
