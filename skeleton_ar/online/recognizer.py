"""A model's two networks, ready to go through people who have already been found."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from skeleton_ar.core.event import Event
from skeleton_ar.core.stamps import Stamp
from skeleton_ar.data.crops import Sighting
from skeleton_ar.models.bccn import Bccn
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import load_action, load_selector
from skeleton_ar.models.selector import Selector
from skeleton_ar.online.action_classifier import ActionClassifier
from skeleton_ar.online.clip_buffer import Clip, ClipBuffer
from skeleton_ar.online.event_decoder import EventDecoder, Prediction
from skeleton_ar.online.keyframe_selector import KeyframeSelector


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
        cls, manifest: Manifest, selector: Selector, action: Bccn, device: str
    ) -> Recognizer:
        return cls(
            manifest,
            KeyframeSelector(selector, manifest, device),
            ActionClassifier(action, manifest, device),
        )

    def windows(self, sightings: Iterable[Sighting]) -> Iterator[tuple[Stamp, list[Clip]]]:
        clips = ClipBuffer(self.selector, self.manifest.window)
        for skeletons, crops in sightings:
            if (people := clips.push(skeletons, crops)) is not None:
                yield skeletons.stamp, people

    def predictions(
        self, sightings: Iterable[Sighting]
    ) -> Iterator[tuple[Stamp, list[Prediction]]]:
        for stamp, people in self.windows(sightings):
            yield stamp, [self.classifier.predict(*person) for person in people]

    def events(self, sightings: Iterable[Sighting]) -> Iterator[Event]:
        """Starts and ends, as soon as each is known."""
        decoder = EventDecoder(self.manifest.labels, self.manifest.thresholds)
        return decoder.decode(self.predictions(sightings))
