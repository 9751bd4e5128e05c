"""Cuts a demonstration into the steps that a model was taught."""

import numpy as np
import torch

from skeleton_ar.core.segment import Segment
from skeleton_ar.datasets.demonstration import Demonstration, movement
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.networks import load_segmenter
from skeleton_ar.steps.viterbi import best_path, switching

_SWITCH_PRICE = 6.0


class StepFinder:
    def __init__(self, model: ModelFolder, device: str = "cpu") -> None:
        self._network = load_segmenter(model).eval().to(device)
        self._manifest, self._device = model.manifest, device

    @torch.inference_mode()
    def segments(self, demonstration: Demonstration) -> list[Segment]:
        spec, labels = self._manifest.segmenter, self._manifest.trained
        assert spec is not None
        moves = movement(demonstration.poses.in_layout(self._manifest.layout))
        features = np.hstack([moves, demonstration.appearance[:, : spec.appearance]])
        logits = self._network(torch.from_numpy(features).to(self._device)[np.newaxis])[-1][0]
        scores = logits.T.log_softmax(dim=1).cpu().numpy()
        classes, _ = best_path(scores, switching(len(labels), _SWITCH_PRICE))
        return demonstration.to_segments(classes, labels)
