"""The stage that turns keyframes and their crops into class probabilities."""

import numpy as np
import torch

from skeleton_ar.core.arrays import Floats, Pixels, softmax
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.models.bccn import Bccn, temporal_steps
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.online.event_decoder import Prediction

# Where the skeleton is this sure that nothing happens, the costly video network is skipped.
_CERTAIN_BACKGROUND = 0.95


class ActionClassifier:
    def __init__(self, network: Bccn, manifest: Manifest, device: str) -> None:
        self._network = network.eval().to(device)
        self._steps = temporal_steps(manifest.window, manifest.action)
        self._video_weight = manifest.thresholds.video_weight
        self._device = device

    def predict(self, keyframes: Keyframes, clip: Pixels | None) -> Prediction:
        probabilities = softmax(keyframes.logits)
        if clip is not None and probabilities[0] < _CERTAIN_BACKGROUND:
            probabilities = self.fuse(keyframes.logits, self.video_logits(keyframes, clip))
        return Prediction(keyframes.track, keyframes.box, probabilities)

    def fuse(self, skeleton_logits: Floats, video_logits: Floats) -> Floats:
        weight = self._video_weight
        return softmax((1 - weight) * skeleton_logits + weight * video_logits)

    @torch.inference_mode()
    def video_logits(self, keyframes: Keyframes, clip: Pixels) -> Floats:
        pathways = (clip[np.newaxis, steps] for steps in (keyframes.chosen, self._steps))
        inputs = [torch.from_numpy(frames).to(self._device) for frames in pathways]
        return self._network(*inputs)[0].cpu().numpy()
