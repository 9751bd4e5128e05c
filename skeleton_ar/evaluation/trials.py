"""The ways to find the actions in a data set's recordings."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from skeleton_ar.core.arrays import softmax
from skeleton_ar.core.event import Event
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset, Example
from skeleton_ar.evaluation.outcome import Outcome
from skeleton_ar.evaluation.tradeoff import alternatives
from skeleton_ar.io.recording import Recording
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Moment, Pipeline
from skeleton_ar.steps.cutting.trained import StepFinder


def online(
    dataset: Dataset, networks: Networks, cache: ExtractionCache, *, sweep: bool = False
) -> Iterator[Outcome]:
    """With `sweep`, also at other thresholds."""
    others = list(alternatives(networks.manifest.thresholds)) if sweep else []
    for example, tracked in dataset.tracked(cache, "Scoring"):
        pipeline, forced = Pipeline(networks), example.label not in (None, BACKGROUND)
        moments = [
            (stamp, [each for each in people if example.track in (None, each.keyframes.track)])
            for stamp, people in pipeline.moments(tracked.replay(), always_video=forced)
        ]
        events = pipeline.events(moments)
        windows = ((stamp, each.keyframes) for stamp, people in moments for each in people)
        yield Outcome(
            example,
            tracked.stamps / SECOND,
            [event.to_segment() for event in events],
            events,
            [(stamp, window.stamps[window.chosen].tolist()) for stamp, window in windows],
            forced_choices(moments, networks.manifest) if forced else (),
            by_thresholds={each: _events_at(each, networks, moments) for each in others},
        )


def _events_at(thresholds: Thresholds, networks: Networks, moments: list[Moment]) -> list[Event]:
    pipeline = Pipeline(networks)
    pipeline.decoder.thresholds = thresholds
    return pipeline.events(moments)


def offline(
    dataset: Dataset, model: ModelFolder, device: str, cache: ExtractionCache
) -> Iterator[Outcome]:
    finder = StepFinder(model, device)
    for example, shown in zip(dataset.examples, dataset.demonstrations(cache), strict=True):
        # An unknown movement claims no step.
        steps = [each for each in finder.cut(shown).segments if each.label in model.manifest.labels]
        yield Outcome(example, shown.poses.times, steps)


def recorded(example: Example, outputs: Path | None, topic: str = "") -> Outcome:
    """From the bag of a run on this recording, or else from the recording itself."""
    from skeleton_ar.io.bags.events import read_run

    if outputs is None:
        run = read_run(example.recording, topic)
    else:
        run = read_run(Recording(outputs), topic, max(next(example.recording.frames()).origin, 1))
    example.check_length(run.stamps[-1] / SECOND + 1)
    events = [event for event in run.events if example.track in (None, event.track)]
    found = [event.to_segment() for event in events]
    times = np.divide(run.stamps, SECOND)
    return Outcome(example, times, found, events, run.keyframes, stages=run.stages)


def forced_choices(moments: Iterable[Moment], manifest: Manifest) -> list[str]:
    """The action with most probability over a clip: fused, by skeleton, and by video."""
    totals = np.zeros((3, len(manifest.labels)))
    for _, people in moments:
        for each in people:
            totals[0] += each.fused(manifest.thresholds.video_weight).probabilities
            totals[1] += softmax(each.keyframes.logits)
            if each.video_logits is not None:
                totals[2, : len(each.video_logits)] += softmax(each.video_logits)
    return [manifest.labels[1 + sums[1:].argmax()] if sums.any() else BACKGROUND for sums in totals]
