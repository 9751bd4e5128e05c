"""The bidirectional consecutively connected two-pathway network (BCCN paper, §3.2)."""

import torch
from torch import Tensor, nn

from skeleton_ar.data.window import WindowSpec
from skeleton_ar.models.laterals import KeyframeToTemporal, TemporalToKeyframe
from skeleton_ar.models.manifest import BccnSpec
from skeleton_ar.models.pathway import ConvNorm, Pathway

_WIDTH = 64
_PIXEL_MEAN, _PIXEL_DEVIATION = 114.0, 57.6  # ImageNet's, over all channels
_CHANGE_GAIN = 3.0


class Bccn(nn.Module):
    def __init__(self, *, classes: int, keyframes: int, spec: BccnSpec) -> None:
        super().__init__()
        narrow, ratio = _WIDTH // spec.channel_ratio, spec.frames_per_keyframe
        self.keyframe = Pathway(
            stem=ConvNorm(3, _WIDTH, size=7, stride=2), width=_WIDTH, blocks=spec.blocks
        )
        # ImageNet's edge filters need no tuning, and are the costliest layer to tune.
        self.keyframe.stem.requires_grad_(False)
        self.temporal = Pathway(
            stem=ConvNorm(6, narrow, size=3, stride=2),
            width=narrow,
            blocks=spec.blocks,
            frames=keyframes * ratio,
        )
        widths = list(zip(self.keyframe.widths, self.temporal.widths, strict=True))
        self.ktt = nn.ModuleList(KeyframeToTemporal(k, t, ratio=ratio) for k, t in widths[:-1])
        self.ttk = nn.ModuleList(TemporalToKeyframe(t, k, ratio=ratio) for k, t in widths[:-1])
        # Time isn't pooled: order tells left from right, and the label is the newest moment's.
        pooled = keyframes * (widths[-1][0] + ratio * widths[-1][1])
        self.classify = nn.Sequential(nn.Dropout(0.3), nn.Linear(pooled, classes))
        self.to(memory_format=torch.channels_last)

    def forward(self, keyframes: Tensor, frames: Tensor) -> Tensor:
        """From RGB bytes, both (batch, frames, height, width, 3), to logits (batch, classes)."""
        spatial = nn.functional.max_pool2d(
            self.keyframe.stem(_normalise(keyframes)), 3, 2, 1
        ).relu()
        # The temporal pathway pools before its stem instead, which quarters the stem's cost.
        small = nn.functional.avg_pool2d(_normalise(frames), 2)
        temporal = self.temporal.stem(_with_changes(small, frames.shape[1])).relu()
        for ktt, ttk, keyframe_stage, temporal_stage in zip(
            self.ktt, self.ttk, self.keyframe.stages, self.temporal.stages, strict=True
        ):
            temporal = temporal + ktt(spatial)
            spatial = spatial + ttk(temporal)
            spatial, temporal = keyframe_stage(spatial), temporal_stage(temporal)
        pooled = [path.mean(dim=(2, 3)).reshape(len(frames), -1) for path in (spatial, temporal)]
        return self.classify(torch.cat(pooled, dim=1))


def temporal_steps(window: WindowSpec, spec: BccnSpec) -> range:
    """The steps of a window that the temporal pathway sees: evenly spaced, up to the newest."""
    stride = window.steps // (window.keyframes * spec.frames_per_keyframe)
    return range(stride - 1, window.steps, stride)


def _normalise(clips: Tensor) -> Tensor:
    return clips.flatten(0, 1).permute(0, 3, 1, 2).float().sub_(_PIXEL_MEAN).div_(_PIXEL_DEVIATION)


def _with_changes(features: Tensor, frames: int) -> Tensor:
    """Add what changed since the frame before, which a few clips are too little to learn."""
    clips = features.permute(0, 2, 3, 1).unflatten(0, (-1, frames))
    changes = clips.diff(dim=1, prepend=clips[:, :1]).abs()
    return torch.cat([clips, _CHANGE_GAIN * changes], dim=-1).flatten(0, 1).permute(0, 3, 1, 2)
