"""The stage that turns windows of skeletons into keyframes."""

import torch

from skeleton_ar.core.body import bounding_box
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.data.window import Window
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.selector import Selector, choose_keyframes


class KeyframeSelector:
    def __init__(self, network: Selector, manifest: Manifest, device: str) -> None:
        self._network = network.eval().to(device)
        self._manifest = manifest
        self._device = device

    @torch.inference_mode()
    def select(self, windows: dict[int, Window]) -> list[Keyframes]:
        if not windows:
            return []
        features = self._manifest.describe(Window.stack(list(windows.values())))
        logits, attention, _ = self._network(torch.from_numpy(features).to(self._device))
        chosen = torch.zeros_like(attention, dtype=torch.bool)
        chosen.scatter_(1, choose_keyframes(attention, self._manifest.window), True)
        rows = zip(*(each.cpu().numpy() for each in (attention, chosen, logits)), strict=True)
        return [
            Keyframes(track, bounding_box(each.keypoints[-1], each.scores[-1]), each.stamps, *row)
            for (track, each), row in zip(windows.items(), rows, strict=True)
        ]
