"""The stage that adds the action network's opinion to the selector's."""

import threading
from collections.abc import Sequence

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import Stamp, seconds_apart
from skeleton_ar.features.crops import CropFramer
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.runners import Runner
from skeleton_ar.pipeline.fusion import Evidence, is_settled, needs_video
from skeleton_ar.pipeline.history import TrackHistory

# By the time keyframes arrive, newer frames have pushed the window's start back this far at most.
_SELECTOR_DELAY_SECONDS = 1.0
_SETTLED_SECONDS = 0.35


class ActionClassifier:
    """One thread may push while another examines."""

    def __init__(self, manifest: Manifest, network: Runner | None) -> None:
        self._manifest, self._network = manifest, network
        self._framer = CropFramer(manifest.crop)
        self._history = TrackHistory(manifest.window.seconds + _SELECTOR_DELAY_SECONDS)
        self._newest: Stamp = -1
        self._settled: dict[int, tuple[Stamp, Floats]] = {}  # each track's last video logits
        self._pushed = threading.Condition()
        self.substituted = 0  # named frames that were lost, and replaced by the nearest

    def needs_image(self, people: Skeletons) -> bool:
        return self._network is not None and len(people.tracks) > 0

    def cut_crops(self, people: Skeletons, image: Pixels) -> list[Pixels]:
        return self._framer.crops(image, people) if self.needs_image(people) else []

    def push(self, people: Skeletons, crops: Sequence[Pixels]) -> None:
        with self._pushed:
            self._history.add(people, crops)
            self._newest = people.stamp
            self._pushed.notify_all()

    def wait_for(self, stamp: Stamp, timeout: float) -> None:
        with self._pushed:
            self._pushed.wait_for(lambda: not self._network or self._newest >= stamp, timeout)

    def examine(self, people: Sequence[Keyframes], *, always_video: bool = False) -> list[Evidence]:
        self._settled = {} if always_video else self._still_settled(people)
        logits = {track: row for track, (_, row) in self._settled.items()}
        asked = [
            each
            for each in people
            if self._network and each.track not in logits and (always_video or needs_video(each))
        ]
        inputs = {each.track: arrays for each in asked if (arrays := self.inputs(each))}
        if self._network and inputs:
            (rows,) = self._network(list(map(np.stack, zip(*inputs.values(), strict=True))))
            logits |= dict(zip(inputs, rows, strict=True))
        for each in asked:
            if each.track in logits and is_settled(each, logits[each.track]):
                self._settled[each.track] = int(each.stamps[-1]), logits[each.track]
        return [Evidence(each, logits.get(each.track)) for each in people]

    def _still_settled(self, people: Sequence[Keyframes]) -> dict[int, tuple[Stamp, Floats]]:
        """While both networks agree, the video's next windows would only say the same again."""
        return {
            each.track: last
            for each in people
            if (last := self._settled.get(each.track))
            and seconds_apart(last[0], int(each.stamps[-1])) < _SETTLED_SECONDS
            and is_settled(each, last[1])
        }

    def inputs(self, keyframes: Keyframes) -> tuple[Pixels, Pixels, Floats] | None:
        """The keyframes, the dense frames and the skeleton's features. None without any crop."""
        with self._pushed:
            if not (crops := self._history.crops(keyframes.track)):
                return None
            poses = self._history.poses(keyframes.track)
        manifest, held = self._manifest, np.array(list(crops))
        wanted = keyframes.stamps[manifest.shown_ticks(np.flatnonzero(keyframes.chosen))]
        self.substituted += len(np.setdiff1d(wanted, held))
        nearest = held[np.abs(wanted[:, np.newaxis] - held).argmin(axis=1)]
        frames = manifest.crop.trimmed(np.stack([crops[stamp] for stamp in nearest.tolist()]))
        end = max(np.searchsorted(poses.stamps, keyframes.stamps[-1], side="right"), 1)
        (skeleton,) = manifest.describe([manifest.window.cut(poses[: int(end)])])
        return frames[: manifest.window.keyframes], frames[manifest.window.keyframes :], skeleton
