"""A model's two networks, ready to go through people who have already been found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from skeleton_ar.core.event import Event
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.data.crops import Sighting
from skeleton_ar.models.action_network import ActionNetwork
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest, Thresholds
from skeleton_ar.models.networks import load_action, load_selector
from skeleton_ar.models.selector import Selector
from skeleton_ar.online.action_classifier import ActionClassifier
from skeleton_ar.online.clip_buffer import ClipBuffer, Person
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.fusion import Evidence, needs_video
from skeleton_ar.online.keyframe_selector import KeyframeSelector

Moment = tuple[Stamp, list[Evidence]]


@dataclass(frozen=True)
class Recognizer:
    """Holds no state, so one serves any number of recordings."""

    manifest: Manifest
    selector: KeyframeSelector
    classifier: ActionClassifier

    @classmethod
    def from_model(cls, model: ModelFolder, device: str = "cpu") -> Recognizer:
        return cls.from_networks(model.manifest, load_selector(model), load_action(model), device)

    @classmethod
    def from_networks(
        cls, manifest: Manifest, selector: Selector, action: ActionNetwork | None, device: str
    ) -> Recognizer:
        return cls(
            manifest,
            KeyframeSelector(selector, manifest, device),
            ActionClassifier(action, manifest, device),
        )

    def windows(self, sightings: Iterable[Sighting]) -> Iterator[tuple[Stamp, list[Person]]]:
        clips = ClipBuffer(self.selector, self.manifest.window)
        for skeletons, crops in sightings:
            if (people := clips.push(skeletons, crops)) is not None:
                yield skeletons.stamp, people

    def moments(
        self, sightings: Iterable[Sighting], *, always_video: bool = False
    ) -> Iterator[Moment]:
        """What both networks say, before any threshold."""
        for stamp, people in self.windows(sightings):
            wanted = [(k, clip if always_video or needs_video(k) else None) for k, clip in people]
            yield stamp, [self.classifier.examine(*person) for person in wanted]

    def decode(
        self, moments: Iterable[Moment], thresholds: Thresholds | None = None
    ) -> list[Event]:
        """The finished actions in a whole recording, in the order of their starts."""
        thresholds = thresholds or self.manifest.thresholds
        events = EventDecoder(self.manifest.labels, thresholds).decode(
            (stamp, [each.fused(thresholds.video_weight) for each in people])
            for stamp, people in moments
        )
        return sorted((event for event in events if event.ended), key=lambda event: event.start)

    def events(self, sightings: Iterable[Sighting]) -> list[Event]:
        return self.decode(self.moments(sightings))
