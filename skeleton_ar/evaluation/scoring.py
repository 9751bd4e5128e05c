"""Sums up the outcomes of a data set."""

from collections.abc import Iterable, Sequence
from statistics import fmean, median

import numpy as np

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.evaluation import metrics
from skeleton_ar.evaluation.outcome import Outcome, announced_label
from skeleton_ar.pipeline.options import STAGES

EVENT_IOU = 0.25
_OVERLAPS = (10, 25, 50)
_SEGMENT_KEYS = ("accuracy", "edit", *(f"f1@{overlap}" for overlap in _OVERLAPS))
_EVENT_KEYS = ("precision", "recall", "false_alarms_per_minute")
_DELAY_KEYS = ("delay_seconds", "closing_seconds")
_FORCED_KEYS = ("forced_accuracy", "forced_accuracy_skeleton", "forced_accuracy_video")
_SILENCE_KEYS = ("recall", "background_fired", "false_alarms_per_minute")
_STAGE_KEYS = (
    "camera_dropped",
    *(f"{stage}_{measure}" for stage in STAGES[1:] for measure in ("latency_ms", "dropped")),
)
_UNITS = {"_seconds": " s", "_ms": " ms", "_dropped": "", "_per_minute": ""}

# None where there was nothing to measure.
Scores = dict[str, float | None]


def score_keys(dataset: Dataset, mode: str, *, video: bool) -> tuple[str, ...]:
    """The scores that suit this data set. `video` is whether an action network sees it."""
    timed = {example.label is None for example in dataset.examples}
    if len(timed) > 1:
        raise InputError("the table mixes timed rows with whole clips; score each kind apart")
    stages = _STAGE_KEYS if mode in ("live", "recorded") else ()
    if timed.pop():
        return (*_SEGMENT_KEYS, *_EVENT_KEYS, *(() if mode == "offline" else _DELAY_KEYS), *stages)
    if mode == "offline":
        raise InputError("--mode offline needs a table with start and end")
    forced = _FORCED_KEYS[: 3 if video else 1] if dataset.actions and mode == "online" else ()
    quiet = any(example.label == BACKGROUND for example in dataset.examples)
    return ("accuracy", *forced, *(_SILENCE_KEYS if quiet else ()), *stages)


def score(outcomes: Sequence[Outcome]) -> Scores:
    """Every score that they allow."""
    if outcomes[0].example.label:
        return _clip_scores(outcomes) | _silence_scores(outcomes) | _stage_scores(outcomes)
    return _segment_scores(outcomes) | _event_scores(outcomes) | _stage_scores(outcomes)


def shown(key: str, value: float | None) -> str:
    unit = next((unit for ending, unit in _UNITS.items() if key.endswith(ending)), "%")
    decimals = {"%": 1, " ms": 0}.get(unit, 0 if key.endswith("_dropped") else 2)
    return "none" if value is None else f"{value:.{decimals}f}{unit}"


def _clip_scores(outcomes: Sequence[Outcome]) -> Scores:
    right = [announced_label(each.events) == each.example.label for each in outcomes]
    forced = [[label == o.example.label for label in o.forced] for o in outcomes if o.forced]
    columns = zip(("accuracy", *_FORCED_KEYS), (right, *zip(*forced, strict=True)), strict=False)
    return {key: 100 * fmean(column) for key, column in columns}


def _silence_scores(outcomes: Sequence[Outcome]) -> Scores:
    quiet = [each for each in outcomes if each.example.label == BACKGROUND]
    named = sum(BACKGROUND != announced_label(o.events) == o.example.label for o in outcomes)
    scores = (
        _ratio(100 * named, len(outcomes) - len(quiet)),
        _ratio(100 * sum(bool(each.events) for each in quiet), len(quiet)),
        _ratio(sum(len(each.events) for each in quiet), sum(o.times[-1] for o in quiet) / 60),
    )
    return dict(zip(_SILENCE_KEYS, scores, strict=True))


def _segment_scores(outcomes: Sequence[Outcome]) -> Scores:
    scores = (
        fmean(
            metrics.frame_accuracy(each.truth, each.found, each.times.tolist()) for each in outcomes
        ),
        fmean(metrics.edit_score(each.truth, each.found) for each in outcomes),
        *(_matches(outcomes, overlap / 100).f_score() for overlap in _OVERLAPS),
    )
    return dict(zip(_SEGMENT_KEYS, scores, strict=True))


def _event_scores(outcomes: Sequence[Outcome]) -> Scores:
    matches, minutes = _matches(outcomes, EVENT_IOU), sum(o.times[-1] for o in outcomes) / 60
    delays, closings = [], []
    for outcome in outcomes:
        events = {event.to_segment(): event for event in outcome.events}
        for true, found in metrics.pair_up(outcome.truth, outcome.found, EVENT_IOU).items():
            if event := events.get(found):
                delays.append(event.announced / SECOND - true.start)
                closings.append((event.closed or event.end) / SECOND - true.end)
    scores = (
        _ratio(100 * matches.found, matches.found + matches.false),
        _ratio(100 * matches.found, matches.found + matches.missed),
        _ratio(matches.false, minutes),
        *(median(each) if each else None for each in (delays, closings)),
    )
    return dict(zip(_EVENT_KEYS + _DELAY_KEYS, scores, strict=True))


def _stage_scores(outcomes: Sequence[Outcome]) -> Scores:
    scores: Scores = {}
    for name in STAGES:
        stages = [each.stages[name] for each in outcomes if name in each.stages]
        latencies = [latency for stage in stages for latency in stage.latencies_ms]
        scores[f"{name}_latency_ms"] = float(np.percentile(latencies, 95)) if latencies else None
        dropped = sum(stage.counts["dropped"] for stage in stages)
        scores[f"{name}_dropped"] = dropped if stages else None
    return scores


def _matches(outcomes: Iterable[Outcome], min_iou: float) -> metrics.Matches:
    return sum(
        (metrics.match_segments(each.truth, each.found, min_iou) for each in outcomes),
        metrics.Matches(),
    )


def _ratio(part: float, whole: float) -> float | None:
    return float(part / whole) if whole else None
