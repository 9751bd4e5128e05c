"""The stage that turns keyframes and their crops into class probabilities."""

import numpy as np
import torch

from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.models.action_network import ActionInput, ActionNetwork
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.online.crop_buffer import Clip
from skeleton_ar.online.event_decoder import Prediction
from skeleton_ar.online.fusion import Evidence, needs_video


class ActionClassifier:
    def __init__(self, network: ActionNetwork | None, manifest: Manifest, device: str) -> None:
        self.network = network.eval().to(device) if network else None
        self._manifest = manifest
        self._device = device

    def predict(self, keyframes: Keyframes, clip: Clip | None) -> Prediction:
        wanted = clip if needs_video(keyframes) else None
        return self.examine(keyframes, wanted).fused(self._manifest.thresholds.video_weight)

    @torch.inference_mode()
    def examine(self, keyframes: Keyframes, clip: Clip | None) -> Evidence:
        if clip is None or self.network is None:
            return Evidence(keyframes, None)
        logits = self.network(self.inputs(keyframes, clip)).logits
        return Evidence(keyframes, logits[0].cpu().numpy())

    def inputs(self, keyframes: Keyframes, clip: Clip) -> ActionInput:
        """A batch of one."""
        skeleton = self._manifest.describe(clip.window)
        crops = self._manifest.crop.trimmed(clip.crops)
        arrays = (crops[keyframes.chosen], crops[self._manifest.clip_steps], skeleton)
        return ActionInput(*(torch.from_numpy(a[np.newaxis]).to(self._device) for a in arrays))
