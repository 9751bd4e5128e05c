"""The bidirectional consecutively connected two-pathway network (BCCN paper, §3.2)."""

import math

import torch
from torch import Tensor, nn

from skeleton_ar.models.bccn.laterals import KeyframeToTemporal, TemporalToKeyframe
from skeleton_ar.models.bccn.pathway import Pathway
from skeleton_ar.models.bccn.readouts import READOUT_TYPES
from skeleton_ar.models.bccn.skeleton_pathway import SkeletonPathway
from skeleton_ar.models.bccn.spec import BccnSpec
from skeleton_ar.models.layers.action_network import (
    ActionInput,
    ActionNetwork,
    ActionOutput,
    normalise,
)
from skeleton_ar.models.layers.blocks import ConvNorm

_WIDTH = 64
_CHANGE_GAIN = 3.0


class Bccn(ActionNetwork):
    def __init__(self, *, classes: int, keyframes: int, features: int, spec: BccnSpec) -> None:
        super().__init__()
        self.classes, self.backbone = classes, spec.backbone
        self._magnify = spec.magnify
        frames = {"keyframe": keyframes, "temporal": keyframes * spec.frames_per_keyframe}
        self.keyframe = _keyframe_pathway(spec, frames["keyframe"])
        self.temporal = _temporal_pathway(spec, frames["temporal"])
        self.skeleton = SkeletonPathway(features) if "skeleton" in spec.pathways else None
        # Both are keyed by the stage that they come before.
        self.ktt, self.ttk = nn.ModuleDict(), nn.ModuleDict()
        if self.keyframe and self.temporal:
            self._connect(self.keyframe.widths, self.temporal.widths, spec)
        video = {"keyframe": self.keyframe, "temporal": self.temporal}
        self.channels = {name: pathway.widths[-1] for name, pathway in video.items() if pathway}
        shapes = [(frames[name], channels) for name, channels in self.channels.items()]
        self.readout = READOUT_TYPES[spec.readout](shapes) if shapes else None
        width = sum(part.width for part in (self.readout, self.skeleton) if part)
        self.classify = nn.Sequential(nn.Dropout(0.3), nn.Linear(width, classes))
        self.to(memory_format=torch.channels_last)

    def _connect(self, wide: list[int], narrow: list[int], spec: BccnSpec) -> None:
        ratio = spec.frames_per_keyframe
        for stage in range(len(spec.blocks)):
            if spec.ktt:
                self.ktt[str(stage)] = KeyframeToTemporal(wide[stage], narrow[stage], ratio=ratio)
            if spec.ttk_kernels and stage >= spec.frozen_stages - spec.fed_frozen_stages:
                self.ttk[str(stage)] = TemporalToKeyframe(
                    narrow[stage], wide[stage], ratio=ratio, kernels=spec.ttk_kernels
                )

    def forward(self, inputs: ActionInput) -> ActionOutput:
        batch = len(inputs.keyframes)
        maps = {name: each.unflatten(0, (batch, -1)) for name, each in self._see(inputs).items()}
        parts = [self.readout(list(maps.values()))] if self.readout else []
        parts += [self.skeleton(inputs.skeleton)] if self.skeleton else []
        return ActionOutput(self.classify(torch.cat(parts, dim=1)), maps)

    def _see(self, inputs: ActionInput) -> dict[str, Tensor]:
        if not self.keyframe:
            return {}
        spatial = self.keyframe.stem(_resized(normalise(inputs.keyframes), self._magnify))
        spatial = nn.functional.max_pool2d(spatial, 3, 2, 1).relu()
        if not self.temporal:
            return {"keyframe": nn.Sequential(*self.keyframe.stages)(spatial)}
        # The temporal pathway shrinks before its stem instead, which quarters the stem's cost.
        small = _resized(normalise(inputs.frames), self._magnify / 2)
        temporal = self.temporal.stem(_with_changes(small, inputs.frames.shape[1])).relu()
        stages = zip(self.keyframe.stages, self.temporal.stages, strict=True)
        for number, (keyframe_stage, temporal_stage) in enumerate(stages):
            if (stage := str(number)) in self.ktt:
                temporal = temporal + self.ktt[stage](spatial)
            if stage in self.ttk:
                spatial = spatial + self.ttk[stage](temporal)
            spatial, temporal = keyframe_stage(spatial), temporal_stage(temporal)
        return {"keyframe": spatial, "temporal": temporal}


def _keyframe_pathway(spec: BccnSpec, frames: int) -> Pathway | None:
    if "keyframe" not in spec.pathways:
        return None
    # A frozen kernel could only ever blur its frames together.
    inflated = max(len(spec.blocks) - spec.inflated_stages, spec.frozen_stages)
    stem = ConvNorm(3, _WIDTH, size=7, stride=2)
    pathway = Pathway(stem=stem, width=_WIDTH, spec=spec, frames=frames, first_over_time=inflated)
    pathway.freeze(spec.frozen_stages)
    return pathway


def _temporal_pathway(spec: BccnSpec, frames: int) -> Pathway | None:
    if "temporal" not in spec.pathways:
        return None
    width = _WIDTH // spec.channel_ratio
    stem = ConvNorm(6, width, size=3, stride=2)
    return Pathway(stem=stem, width=width, spec=spec, frames=frames, first_over_time=0)


def _resized(images: Tensor, factor: float) -> Tensor:
    size = [math.ceil(side * factor) for side in images.shape[2:]]
    return images if factor == 1 else nn.functional.interpolate(images, size, mode="bilinear")


def _with_changes(features: Tensor, frames: int) -> Tensor:
    """Add what changed since the frame before, which a few sequences are too little to learn."""
    sequences = features.permute(0, 2, 3, 1).unflatten(0, (-1, frames))
    changes = (sequences - torch.cat([sequences[:, :1], sequences[:, :-1]], dim=1)).abs()
    return torch.cat([sequences, _CHANGE_GAIN * changes], dim=-1).flatten(0, 1).permute(0, 3, 1, 2)
