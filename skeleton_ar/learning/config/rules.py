"""The rules that fit the configuration to the data. Each says what it saw."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from skeleton_ar.core.segment import IGNORE
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.datasets.demonstration import Demonstration
from skeleton_ar.datasets.take import Take
from skeleton_ar.features.skeleton import FEATURES
from skeleton_ar.learning.config.configuration import Layer
from skeleton_ar.learning.config.mirroring import mirror_obstacle
from skeleton_ar.learning.config.schema import TrainingConfig
from skeleton_ar.models.manifest import Manifest, SegmenterSpec
from skeleton_ar.steps.cutting.examples import jump_price

_TOUCHING_SECONDS, _LATE = 0.3, (0.1, 0.25, 0.5)
_FEW_EXAMPLES = 16  # of an action
_FULL_LENGTH_EXAMPLES, _FULL_LENGTH_STEPS = 500, 300
_AMPLE_STEPS = 65  # of a kind, from which on the network cuts better than the examples
_SLOW_SECONDS = 3.2
_HAND_TORSOS, _IN_VIEW_PERCENT, _TRIMS = 0.2, 80, (24, 16, 8)


@dataclass(frozen=True)
class TrainingData:
    takes: Sequence[Take]
    demonstrations: Sequence[Demonstration] = ()

    @property
    def durations(self) -> list[float]:
        return [each.duration for take in self.takes for each in take.actions]

    @property
    def labels(self) -> set[str]:
        return {each.label for take in self.takes for each in take.actions}

    @property
    def are_clips(self) -> bool:
        return all(len(take.actions) <= 1 for take in self.takes)

    @property
    def touching_share(self) -> float:
        """Of the actions, those that begin as another ends."""
        pairs = (pair for take in self.takes for pair in pairwise(take.actions))
        return sum(b.start - a.end < _TOUCHING_SECONDS for a, b in pairs) / len(self.durations)


def fitted(config: TrainingConfig, data: TrainingData, init: Manifest | None) -> list[Layer]:
    rules: list[Callable[[TrainingConfig, TrainingData], Iterator[Layer]]] = []
    if data.labels and config.preset == "cpu":
        rules += [_length, _mirroring, _onset]
        # A trained model's shape is kept, and of a pretrained one, the selector's.
        rules += [_window, _crop] if init is None or init.task == "puzzles" else []
        rules += [_features] if init is None else []
    rules += [_silence] if data.labels else []
    layers = (layer for rule in (*rules, _epochs, _segmenter) for layer in rule(config, data))
    return [layer._replace(from_data=True) for layer in layers]


def with_hands(config: TrainingConfig) -> Layer:
    """Decided before extraction. The papers' sizes and the puzzles need the whole body."""
    settings: dict[str, Any] = {"model.selector.hands": True}
    if config.preset != "cpu" or config.puzzles:
        return Layer("there are hands", settings)
    settings["model.crop"] = {"on_hand": True, "pixels": 80, "torsos": 1.25}
    if not config.model.sees_video:
        return Layer("there are hands; the crops are cached for the other architectures", settings)
    settings["loss.joint_weight"] = 0
    return Layer(
        "the skeleton has the arms, so the pictures show the hand",
        settings | config.model.action.for_hands(),
    )


def _length(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    share = min(max((count := len(data.durations)) / _FULL_LENGTH_EXAMPLES, 0.25), 1)
    selector, action = (each.scaled(share).iterations for each in (config.selector, config.action))
    reason = f"{count} examples get {share:.0%} of the length for {_FULL_LENGTH_EXAMPLES}"
    yield Layer(reason, {"selector.iterations": selector, "action.iterations": action})
    if not config.model.sees_video and data.are_clips:
        sooner = {"selector.iterations": min(selector, 1400), "calibration.final_share": 0.3}
        yield Layer(f"{reason}, and clips are learned sooner than steps that touch", sooner)


def _mirroring(_: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    obstacle = mirror_obstacle(data.takes)
    mirror = {} if obstacle else {label: label for label in sorted(data.labels)}
    yield Layer(obstacle or "every action is shown on both sides", {"augmentation.mirror": mirror})


def _silence(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    if (share := data.touching_share) > 0.5:
        settings = {
            "silence": {"share": 0, "seconds": 0.4, "recall": 1, "room": 1.5},
            "model.thresholds.match_weight": 0,
        }
        yield Layer(f"{share:.0%} of the steps touch, and must be named as they begin", settings)
    elif config.silence.examples:
        reason = "examples keep it silent, so evidence needn't add up for long"
        late = {"model.thresholds.late_seconds": 0.1, "calibration.late_seconds.candidates": _LATE}
        yield Layer(reason, late)
        if (count := len(data.durations) / len(data.labels)) > _FEW_EXAMPLES:
            weight = round(Thresholds.match_weight * _FEW_EXAMPLES / count)
            reason = f"with {count:.0f} examples an action, the networks need less help in naming"
            yield Layer(reason, {"model.thresholds.match_weight": weight})


def _onset(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    if config.model.architecture in ("skeleton", "quadruplet") and data.are_clips:
        yield Layer("clips leave time to be sure", {"sampling.onset_scale": 1.3})


def _window(_: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    reason = f"the median action lasts {(median := np.median(data.durations)):.1f} s"
    if median > _SLOW_SECONDS:
        window = {"seconds": _SLOW_SECONDS, "stride_seconds": 0.2}
        yield Layer(f"{reason}, over {_SLOW_SECONDS}", {"model.window": window})


def _crop(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    reaches, crop = [np.zeros(0)], config.model.crop
    for take in data.takes if config.model.sees_video and not crop.on_hand else ():
        times, wrists = take.poses.times, take.poses.relative()[:, take.poses.layout.find("wrists")]
        # Sideways and upwards only, since hands that hang down do nothing.
        reach = np.maximum(np.abs(wrists[..., 0]), -wrists[..., 1]).max(axis=1)
        reaches += [reach[(s.start <= times) & (times <= s.end)] for s in take.actions]
    if len(acting := np.concatenate(reaches)):
        needed = np.percentile(acting, _IN_VIEW_PERCENT) + _HAND_TORSOS
        spare = crop.pixels * (0.5 - needed / crop.torsos)
        trim = next((trim for trim in _TRIMS if trim <= spare), 0)
        yield Layer(f"the hands mostly stay within {needed:.2f} torsos", {"model.crop.trim": trim})


def _features(_: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    if data.are_clips:
        yield Layer("in clips, directions count too", {"model.selector.features": FEATURES})


def _epochs(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    for part, schedule in (("selector", config.selector), ("action", config.action)):
        if schedule.epochs:
            count = max(math.ceil(schedule.epochs * len(data.takes) / schedule.batch), 2)
            yield Layer(f"the epochs of {len(data.takes)} takes", {f"{part}.iterations": count})


def _segmenter(config: TrainingConfig, data: TrainingData) -> Iterator[Layer]:
    if demonstrations := data.demonstrations:
        count = sum(step.label != IGNORE for each in demonstrations for step in each.segments)
        schedule = config.segmenter.scaled(min(max(count / _FULL_LENGTH_STEPS, 0.2), 1))
        kinds = {step.label for each in demonstrations for step in each.segments} - {IGNORE}
        spec = SegmenterSpec(
            appearance=min(each.appearance.shape[1] for each in demonstrations),
            examples=True,
            network_weight=round(min(count / max(len(kinds), 1) / _AMPLE_STEPS, 1) ** 2, 3),
            jump_price=jump_price(demonstrations),
        )
        settings = {"model.segmenter": asdict(spec), "segmenter.iterations": schedule.iterations}
        yield Layer(f"a timed table of {count} steps", settings)
