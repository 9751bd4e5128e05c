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
from skeleton_ar.data.footage import Footage, FootageCache
from skeleton_ar.evaluation.metrics import Matches, edit_score, frame_accuracy, match_segments
from skeleton_ar.online.recognizer import Recognizer

_OVERLAPS = (10, 25, 50)
_FORCED_KEYS = ("forced_accuracy", "forced_accuracy_skeleton", "forced_accuracy_video")


def score_keys(dataset: Dataset) -> tuple[str, ...]:
    """The scores that `score_dataset` gives for this data set."""
    timed = {example.label is None for example in dataset.examples}
    if len(timed) > 1:
        raise InputError("the table mixes timed rows with whole clips; score each kind apart")
    if timed.pop():
        return ("accuracy", "edit", *(f"f1@{overlap}" for overlap in _OVERLAPS))
    return ("accuracy", *(_FORCED_KEYS if dataset.actions else ()))


def score_dataset(
    dataset: Dataset, recognizer: Recognizer, cache: FootageCache
) -> dict[str, float]:
    keys, labels = score_keys(dataset), recognizer.manifest.labels
    if unknown := sorted(set(dataset.actions) - set(labels)):
        raise InputError(f"the model doesn't know {unknown}; its labels are {list(labels)}")
    score = _score_timed if "edit" in keys else _score_clips
    scores = score(dataset.footage(cache, "Scoring"), recognizer)
    return {key: round(value, 2) for key, value in zip(keys, scores, strict=True)}


def finished_events(recognizer: Recognizer, footage: Footage, track: int | None) -> list[Event]:
    events = (event for event in recognizer.events(footage.replay()) if event.ended)
    return sorted((each for each in events if track in (None, each.track)), key=lambda e: e.start)


def _score_timed(
    examples: Iterable[tuple[Example, Footage]], recognizer: Recognizer
) -> list[float]:
    accuracies, edits, matches = [], [], dict.fromkeys(_OVERLAPS, Matches())
    for example, footage in examples:
        found = [
            event.to_segment() for event in finished_events(recognizer, footage, example.track)
        ]
        times = (footage.stamps / SECOND).tolist()
        accuracies.append(frame_accuracy(example.segments, found, times))
        edits.append(edit_score(example.segments, found))
        for overlap in _OVERLAPS:
            matches[overlap] += match_segments(example.segments, found, overlap / 100)
    return [fmean(accuracies), fmean(edits), *(each.f_score() for each in matches.values())]


def _score_clips(
    examples: Iterable[tuple[Example, Footage]], recognizer: Recognizer
) -> list[float]:
    right, forced_right = [], []
    for example, footage in examples:
        events = finished_events(recognizer, footage, example.track)
        announced = max(events, key=lambda event: event.score).label if events else BACKGROUND
        right.append(announced == example.label)
        if example.label != BACKGROUND:
            choices = _forced_choices(recognizer, footage, example.track)
            forced_right.append([choice == example.label for choice in choices])
    return [100 * fmean(column) for column in (right, *zip(*forced_right, strict=True))]


def _forced_choices(recognizer: Recognizer, footage: Footage, track: int | None) -> list[str]:
    """The action with most probability over the clip: fused, by skeleton, and by video."""
    classifier, labels = recognizer.classifier, recognizer.manifest.labels
    totals = np.zeros((len(_FORCED_KEYS), len(labels)))
    for _, people in recognizer.windows(footage.replay()):
        for keyframes, clip in people:
            if clip is not None and track in (None, keyframes.track):
                skeleton, video = keyframes.logits, classifier.video_logits(keyframes, clip)
                totals += [classifier.fuse(skeleton, video), softmax(skeleton), softmax(video)]
    return [labels[1 + total[1:].argmax()] if total.any() else BACKGROUND for total in totals]
