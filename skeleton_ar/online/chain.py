"""The whole online chain in one process: frames in, events out."""

from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.skeletons import Skeletons
from skeleton_ar.data.crops import CropFramer
from skeleton_ar.online.clip_buffer import ClipBuffer
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.recognizer import Recognizer
from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.people_finder import PeopleFinder


class Chain:
    """Follows one stream."""

    def __init__(self, estimator: PoseEstimator, recognizer: Recognizer) -> None:
        manifest = recognizer.manifest
        self._finder = PeopleFinder(estimator)
        self._framer = CropFramer(manifest.crop)
        self._clips = ClipBuffer(recognizer.selector, manifest.window)
        self._classifier = recognizer.classifier
        self._decoder = EventDecoder(manifest.labels, manifest.thresholds)
        self.skeletons = Skeletons.empty(0)  # in the newest frame

    @property
    def ongoing(self) -> list[Event]:
        return self._decoder.ongoing

    def push(self, frame: Frame) -> list[Event]:
        """The actions that start or end with this frame."""
        if (skeletons := self._finder.find(frame)) is None:
            return []
        self.skeletons = skeletons
        people = self._clips.push(skeletons, self._framer.crops(frame.image, skeletons))
        if people is None:
            return []
        return self._decoder.update(frame.stamp, [self._classifier.predict(*p) for p in people])

    def finish(self) -> list[Event]:
        return self._decoder.finish()
