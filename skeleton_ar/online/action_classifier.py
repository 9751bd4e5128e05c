"""The stage that adds the action network's opinion to the selector's."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.runners import Runner, open_runner
from skeleton_ar.online.clip_buffer import Person
from skeleton_ar.online.crop_buffer import Clip
from skeleton_ar.online.fusion import Evidence, needs_video


class ActionClassifier:
    def __init__(self, network: Runner | None, manifest: Manifest) -> None:
        self._network, self._manifest = network, manifest

    @classmethod
    def from_model(cls, model: ModelFolder, device: str) -> ActionClassifier:
        filmed = "action" in model.manifest.parts
        return cls(open_runner(model, "action", device) if filmed else None, model.manifest)

    def examine(self, people: Sequence[Person], *, always_video: bool = False) -> list[Evidence]:
        asked = [(k, clip) for k, clip in people if clip and (always_video or needs_video(k))]
        logits = {}
        if self._network and asked:
            batch = zip(*(self.inputs(*person) for person in asked), strict=True)
            (rows,) = self._network(list(map(np.stack, batch)))
            logits = {keyframes.track: row for (keyframes, _), row in zip(asked, rows, strict=True)}
        return [Evidence(keyframes, logits.get(keyframes.track)) for keyframes, _ in people]

    def inputs(self, keyframes: Keyframes, clip: Clip) -> tuple[Pixels, Pixels, Floats]:
        crops = self._manifest.crop.trimmed(clip.crops)
        skeleton = self._manifest.describe(clip.window)
        return crops[keyframes.chosen], crops[self._manifest.clip_steps], skeleton
