"""Why a model gave an action its label: the moment that was most telling, taken apart."""

from dataclasses import dataclass

import torch

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.event import Event
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.time.stamps import Stamp, to_stamp
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.layers.action_network import ActionInput
from skeleton_ar.models.networks import load_action
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.viz.grad_cam import grad_cam

MAX_ACTIONS = 12
_NEAR_SECONDS = 1.0
# Each label's probability, and the label to explain, by stamp and track.
_Scores = dict[tuple[Stamp, int], Floats]
_Picks = dict[tuple[Stamp, int], int]


@dataclass(frozen=True)
class Explanation:
    label: str
    score: float
    keyframes: Keyframes
    seconds: float  # the window's length
    ticks: dict[str, list[int]]  # of the window, that each pathway sees
    crops: dict[str, Pixels]  # at those ticks
    heats: dict[str, Floats]  # for each of a pathway's ticks


def explain(
    model: ModelFolder, tracked: TrackedRecording, at: float | None = None, device: str = "cpu"
) -> list[Explanation]:
    """Everybody at a given second, or else each event, or else the nearest thing to an event."""
    manifest, network = model.manifest, load_action(model)
    network = network.eval().to(device) if network else None
    networks = Networks.open(model, device)
    if not (moments := [each for each in Pipeline(networks).moments(tracked.replay()) if each[1]]):
        raise InputError("nobody is seen in it")
    scores = {
        (stamp, each.keyframes.track): each.fused(manifest.thresholds.video_weight).probabilities
        for stamp, people in moments
        for each in people
    }
    events = Pipeline(networks).events(moments)
    picks = _at_peaks(scores, events, manifest.labels) if at is None else _at_time(scores, at)
    explanations, pipeline = [], Pipeline(networks)
    for stamp, people in pipeline.moments(tracked.replay()):
        for keyframes in (each.keyframes for each in people):
            label = picks.get((stamp, keyframes.track))
            if label is not None and (arrays := pipeline.classifier.inputs(keyframes)):
                inputs = ActionInput(*(torch.from_numpy(each)[None].to(device) for each in arrays))
                ticks = keyframes.chosen.nonzero()[0].tolist(), manifest.shown_ticks([])
                explanation = Explanation(
                    manifest.labels[label],
                    float(scores[stamp, keyframes.track][label]),
                    keyframes,
                    manifest.window.seconds,
                    {"keyframe": ticks[0], "temporal": ticks[1]},
                    {"keyframe": arrays[0], "temporal": arrays[1]},
                    grad_cam(network, inputs, label)
                    if network and label < len(manifest.trained)
                    else {},
                )
                explanations.append(explanation)
    return explanations


def _at_time(scores: _Scores, seconds: float) -> _Picks:
    nearest = min((stamp for stamp, _ in scores), key=lambda stamp: abs(stamp - to_stamp(seconds)))
    if abs(nearest - to_stamp(seconds)) > to_stamp(_NEAR_SECONDS):
        raise InputError(f"nobody is seen at {seconds:g} s")
    return {key: int(each.argmax()) for key, each in scores.items() if key[0] == nearest}


def _at_peaks(scores: _Scores, events: list[Event], labels: tuple[str, ...]) -> _Picks:
    picks = {}
    for event in events[:MAX_ACTIONS]:
        label = labels.index(event.label)
        during = {
            (stamp, track): each[label]
            for (stamp, track), each in scores.items()
            if track == event.track and event.start <= stamp <= event.end
        }
        picks[max(during, key=during.__getitem__)] = label
    nearest = max(scores, key=lambda key: scores[key][1:].max())
    return picks or {nearest: 1 + int(scores[nearest][1:].argmax())}
