"""The stages, joined. Each node runs one of them; everything else runs this."""

from collections.abc import Iterable, Iterator

from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.features.crops import Sighting
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.estimator import PoseEstimator
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.pipeline.action_classifier import ActionClassifier
from skeleton_ar.pipeline.event_decoder import EventDecoder
from skeleton_ar.pipeline.fusion import Evidence, Prediction
from skeleton_ar.pipeline.keyframe_selector import KeyframeSelector
from skeleton_ar.system.prefetch import prefetched

Moment = tuple[Stamp, list[Evidence]]

_FRAMES_AHEAD = 16


class Pipeline:
    """Follows one stream: of frames or, without an estimator, of people who are already found."""

    def __init__(self, networks: Networks, estimator: PoseEstimator | None = None) -> None:
        manifest = networks.manifest
        self._finder = PeopleFinder(estimator) if estimator else None
        self._selector = KeyframeSelector(manifest, networks.selector, networks.examples)
        self.classifier = ActionClassifier(manifest, networks.action)
        self.decoder = EventDecoder(manifest.labels, manifest.thresholds)
        self.people = Skeletons.empty(0)  # the newest
        self.predictions: list[Prediction] = []  # these too

    def push(self, frame: Frame) -> list[Event]:
        """The actions that start or end with this frame."""
        return self._recognise(frame, self._find(frame))

    def follow(self, frames: Iterator[Frame]) -> Iterator[tuple[Frame, list[Event]]]:
        """The same for each frame, while other cores decode and find people further on."""
        found = ((frame, self._find(frame)) for frame in prefetched(frames, 2))
        for frame, people in prefetched(found, _FRAMES_AHEAD):
            yield frame, self._recognise(frame, people)

    def replay(self, sightings: Iterable[Sighting]) -> Iterator[list[Event]]:
        """The same for people who are already found."""
        return (self._decode(self.moments([each])) for each in sightings)

    def moments(
        self, sightings: Iterable[Sighting], *, always_video: bool = False
    ) -> Iterator[Moment]:
        """What both networks say, once a stride, before any threshold."""
        for people, crops in sightings:
            self.people = people
            self.classifier.push(people, crops)
            if (histories := self._selector.push(people)) is not None:
                keyframes = self._selector.select(histories)
                yield people.stamp, self.classifier.examine(keyframes, always_video=always_video)

    def events(self, moments: Iterable[Moment]) -> list[Event]:
        """The finished actions of a whole recording, in the order of their starts."""
        events = [*self._decode(moments), *self.decoder.finish()]
        return sorted((event for event in events if event.ended), key=lambda event: event.start)

    def _find(self, frame: Frame) -> Skeletons | None:
        assert self._finder is not None
        return self._finder.find(frame)

    def _recognise(self, frame: Frame, people: Skeletons | None) -> list[Event]:
        self.decoder.mounting = frame.mounting
        sightings = [(people, self.classifier.cut_crops(people, frame.image))] if people else []
        return self._decode(self.moments(sightings))

    def _decode(self, moments: Iterable[Moment]) -> list[Event]:
        events = []
        for stamp, evidence in moments:
            self.predictions = self.decoder.fuse(evidence)
            events += self.decoder.update(stamp, self.predictions, self.people)
        return events
