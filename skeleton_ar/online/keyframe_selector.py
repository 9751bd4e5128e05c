"""The stage that turns windows of skeletons into keyframes."""

import numpy as np

from skeleton_ar.core.body import bounding_box
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.data.window import Window
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.runners import Runner


class KeyframeSelector:
    def __init__(self, network: Runner, manifest: Manifest) -> None:
        self._network, self._manifest = network, manifest

    def select(self, windows: dict[int, Window]) -> list[Keyframes]:
        if not windows:
            return []
        features = self._manifest.describe(Window.stack(list(windows.values())))
        logits, attention = self._network([features])
        chosen = np.zeros(attention.shape, bool)
        np.put_along_axis(chosen, self._manifest.window.choose(attention), True, axis=1)
        rows = zip(attention, chosen, logits, strict=True)
        return [
            Keyframes(track, bounding_box(each.keypoints[-1], each.scores[-1]), each.stamps, *row)
            for (track, each), row in zip(windows.items(), rows, strict=True)
        ]
