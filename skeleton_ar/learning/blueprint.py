"""Turns a user's choices into the manifest of the model to train."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.data.take import Take
from skeleton_ar.data.window import CHOICES
from skeleton_ar.learning.presets import PRESETS, Preset
from skeleton_ar.learning.tailoring import are_clips, for_clips, tailored
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.specs import QuadrupletSpec
from skeleton_ar.models.variants import VARIANTS


@dataclass(frozen=True)
class Blueprint:
    architecture: str = "bccn"
    size: str = "cpu"
    variant: str | None = None
    clips: bool = False
    overlay: bool = False
    init: Manifest | None = None  # whose shape is kept
    layout: Layout = CAMERA_LAYOUT

    def __post_init__(self) -> None:
        if self.variant and self.architecture != "bccn":
            raise InputError("--variant is for --arch bccn")
        if self.architecture == "skeleton" and (self.size != "cpu" or self.overlay):
            raise InputError("--arch skeleton has one size and no pictures to draw on")
        if self.clips and self.architecture != "quadruplet":
            raise InputError("--clips is for --arch quadruplet")
        if self.init and (self.variant or self.clips or self.overlay):
            raise InputError("--init decides the shape; leave out --variant, --clips and --overlay")

    @property
    def preset(self) -> Preset:
        return PRESETS[self.architecture, self.size]

    def manifest(
        self, labels: tuple[str, ...], takes: Sequence[Take] = (), task: str = "actions"
    ) -> Manifest:
        """Given takes, the CPU's size is fitted to them. That never changes what is extracted."""
        preset, init = self.preset, self.init
        manifest = Manifest(
            labels,
            task,
            layout=self.layout,
            joints=self.layout.names,
            selector=preset.selector,
            action=preset.action,
            crop=replace(preset.crop, overlay=self.overlay),
        )
        if init and init.architecture == self.architecture:
            manifest = replace(init, labels=labels, task=task, segmenter=None)
        elif init:
            window = replace(init.window, keyframes=manifest.window.keyframes, choice=CHOICES[0])
            manifest = replace(manifest, selector=init.selector, joints=init.joints, window=window)
        if takes and self.size == "cpu" and (init is None or init.task == "puzzles"):
            manifest = tailored(manifest, takes)
            if init is None and are_clips(takes):
                manifest = replace(manifest, selector=for_clips(manifest.selector, takes))
        if self.variant:
            manifest = VARIANTS[self.variant].applied_to(manifest)
        if isinstance(spec := manifest.action, QuadrupletSpec):
            frames = preset.clip_frames if self.clips else spec.clip_frames
            needed = manifest.window.keyframes * frames
            window = replace(
                manifest.window, steps=math.ceil(manifest.window.steps / needed) * needed
            )
            manifest = replace(manifest, action=replace(spec, clip_frames=frames), window=window)
        return manifest
