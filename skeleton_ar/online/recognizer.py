"""A model's two networks, ready to go through people who have already been found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from skeleton_ar.core.event import Event
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.data.crops import Sighting
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.runners import open_runner
from skeleton_ar.online.action_classifier import ActionClassifier
from skeleton_ar.online.clip_buffer import ClipBuffer, Person
from skeleton_ar.online.event_decoder import EventDecoder
from skeleton_ar.online.fusion import Evidence
from skeleton_ar.online.keyframe_selector import KeyframeSelector

if TYPE_CHECKING:
    from torch import nn

Moment = tuple[Stamp, list[Evidence]]


@dataclass(frozen=True)
class Recognizer:
    """Holds no state, so one serves any number of recordings."""

    manifest: Manifest
    selector: KeyframeSelector
    classifier: ActionClassifier

    @classmethod
    def from_model(cls, model: ModelFolder, device: str = "cpu") -> Recognizer:
        selector = KeyframeSelector(open_runner(model, "selector", device), model.manifest)
        return cls(model.manifest, selector, ActionClassifier.from_model(model, device))

    @classmethod
    def from_networks(
        cls, manifest: Manifest, selector: nn.Module, action: nn.Module | None, device: str
    ) -> Recognizer:
        """For networks that are still in training."""
        from skeleton_ar.models.inference import TorchRunner

        return cls(
            manifest,
            KeyframeSelector(TorchRunner(selector, device), manifest),
            ActionClassifier(TorchRunner(action, device) if action else None, manifest),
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
            yield stamp, self.classifier.examine(people, always_video=always_video)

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
