"""Scores what the online chain finds in a data set."""

from collections.abc import Iterable
from statistics import fmean

import numpy as np

from skeleton_ar.core.arrays import softmax
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.event import Event
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.data.dataset import Dataset, Example
from skeleton_ar.data.extraction import FootageCache
from skeleton_ar.data.footage import Footage
from skeleton_ar.evaluation.timed_scores import TIMED_KEYS, timed_scores
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.online.recognizer import Moment, Recognizer

_FORCED_KEYS = ("forced_accuracy", "forced_accuracy_skeleton", "forced_accuracy_video")


def score_keys(dataset: Dataset, manifest: Manifest) -> tuple[str, ...]:
    """The scores that `score_dataset` gives for this data set."""
    timed = {example.label is None for example in dataset.examples}
    if len(timed) > 1:
        raise InputError("the table mixes timed rows with whole clips; score each kind apart")
    if timed.pop():
        return TIMED_KEYS
    forced = (
        _FORCED_KEYS if "action" in manifest.parts and any(dataset.filmed) else _FORCED_KEYS[:1]
    )
    return ("accuracy", *(forced if dataset.actions else ()))


def score_dataset(
    dataset: Dataset, recognizer: Recognizer, cache: FootageCache
) -> dict[str, float]:
    examples = dataset.footage(cache, "Scoring")
    if dataset.examples[0].label:
        return dict(
            zip(("accuracy", *_FORCED_KEYS), _score_clips(examples, recognizer), strict=False)
        )
    return timed_scores(
        (
            example.segments,
            [event.to_segment() for event in finished_events(recognizer, footage, example.track)],
            footage.stamps / SECOND,
        )
        for example, footage in examples
    )


def finished_events(recognizer: Recognizer, footage: Footage, track: int | None) -> list[Event]:
    return [each for each in recognizer.events(footage.replay()) if track in (None, each.track)]


def _score_clips(
    examples: Iterable[tuple[Example, Footage]], recognizer: Recognizer
) -> list[float]:
    right, forced_right = [], []
    for example, footage in examples:
        moments = [
            (stamp, [each for each in people if example.track in (None, each.keyframes.track)])
            for stamp, people in recognizer.moments(footage.replay(), always_video=True)
        ]
        right.append(announced_label(recognizer.decode(moments)) == example.label)
        if example.label != BACKGROUND:
            choices = forced_choices(moments, recognizer.manifest)
            forced_right.append([choice == example.label for choice in choices])
    return [100 * fmean(column) for column in (right, *zip(*forced_right, strict=True))]


def announced_label(events: Iterable[Event]) -> str:
    """The label of a clip's strongest event."""
    strongest = max(events, key=lambda event: event.score, default=None)
    return strongest.label if strongest else BACKGROUND


def forced_choices(moments: Iterable[Moment], manifest: Manifest) -> list[str]:
    """The action with most probability over a clip: fused, by skeleton, and by video."""
    totals = np.zeros((len(_FORCED_KEYS), len(manifest.labels)))
    for _, people in moments:
        for each in people:
            totals[0] += each.fused(manifest.thresholds.video_weight).probabilities
            totals[1] += softmax(each.keyframes.logits)
            totals[2] += 0 if each.video_logits is None else softmax(each.video_logits)
    return [manifest.labels[1 + sums[1:].argmax()] if sums.any() else BACKGROUND for sums in totals]
