"""The whole online chain in one process: frames in, events out."""

from collections.abc import Iterator

from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.data.crops import CropFramer
from skeleton_ar.io.prefetch import prefetched
from skeleton_ar.online.clip_buffer import ClipBuffer
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.recognizer import Recognizer
from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.people_finder import PeopleFinder

_FRAMES_AHEAD = 16


class Chain:
    """Follows one stream."""

    def __init__(self, estimator: PoseEstimator, recognizer: Recognizer) -> None:
        self._manifest = manifest = recognizer.manifest
        self._finder = PeopleFinder(estimator)
        self._framer = CropFramer(manifest.crop) if "action" in manifest.parts else None
        self._clips = ClipBuffer(recognizer.selector, manifest.window)
        self._classifier = recognizer.classifier
        self._decoder = EventDecoder(manifest.labels, manifest.thresholds)
        self.skeletons = Skeletons.empty(0)  # the newest

    @property
    def ongoing(self) -> list[Event]:
        return self._decoder.ongoing

    def push(self, frame: Frame) -> list[Event]:
        """The actions that start or end with this frame."""
        return self._recognise(frame, self._finder.find(frame))

    def follow(self, frames: Iterator[Frame]) -> Iterator[tuple[Frame, list[Event]]]:
        """The same for each frame, while other cores decode and find people further on."""
        found = ((frame, self._finder.find(frame)) for frame in prefetched(frames, 2))
        for frame, skeletons in prefetched(found, _FRAMES_AHEAD):
            yield frame, self._recognise(frame, skeletons)

    def finish(self) -> list[Event]:
        return self._decoder.finish()

    def _recognise(self, frame: Frame, skeletons: Skeletons | None) -> list[Event]:
        if skeletons is None:
            return []
        self.skeletons = skeletons
        crops = self._framer.crops(frame.image, skeletons) if self._framer else None
        if (people := self._clips.push(skeletons, crops)) is None:
            return []
        weight = self._manifest.thresholds.video_weight
        evidence = self._classifier.examine(people)
        return self._decoder.update(frame.stamp, [each.fused(weight) for each in evidence])
