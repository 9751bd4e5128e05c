"""Why a model gave an action its label: the moment that was most telling, taken apart."""

from __future__ import annotations

from dataclasses import dataclass

import torch

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.stamps import Stamp, to_stamp
from skeleton_ar.data.footage import Footage
from skeleton_ar.evaluation.grad_cam import grad_cam
from skeleton_ar.models.action_network import ActionInput
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.networks import load_action, load_selector
from skeleton_ar.online.fusion import Evidence
from skeleton_ar.online.recognizer import Moment, Recognizer

MAX_ACTIONS = 12
_NEAR_SECONDS = 1.0


@dataclass(frozen=True)
class Explanation:
    label: str
    score: float
    keyframes: Keyframes
    seconds: float  # the window's length
    steps: dict[str, list[int]]  # of the window, that each pathway sees
    crops: Pixels  # at each step
    heats: dict[str, Floats]  # for each of a pathway's steps


def explain(
    model: ModelFolder, footage: Footage, at: float | None = None, device: str = "cpu"
) -> list[Explanation]:
    """Everybody at a given second, or else each event, or else the nearest thing to an event."""
    network = load_action(model)
    recognizer = Recognizer.from_networks(model.manifest, load_selector(model), network, device)
    moments = [moment for moment in recognizer.moments(footage.replay()) if moment[1]]
    if not moments:
        raise InputError("nobody is seen in it")
    picks = _at_peaks(recognizer, moments) if at is None else _at_time(recognizer, moments, at)
    manifest, classifier = recognizer.manifest, recognizer.classifier
    explanations = []
    for stamp, people in recognizer.windows(footage.replay()):
        for keyframes, clip in people:
            if clip and (label := picks.get((stamp, keyframes.track))) is not None:
                chosen = keyframes.chosen.nonzero()[0].tolist()
                (evidence,) = classifier.examine([(keyframes, clip)])
                arrays = classifier.inputs(keyframes, clip)
                inputs = ActionInput(*(torch.from_numpy(each)[None].to(device) for each in arrays))
                explanation = Explanation(
                    manifest.labels[label],
                    float(_scores(recognizer, evidence)[label]),
                    keyframes,
                    manifest.window.seconds,
                    {"keyframe": chosen, "temporal": manifest.clip_steps},
                    manifest.crop.trimmed(clip.crops),
                    grad_cam(network, inputs, label) if network else {},
                )
                explanations.append(explanation)
    return explanations


# The label to explain, by stamp and track.
_Picks = dict[tuple[Stamp, int], int]


def _at_time(recognizer: Recognizer, moments: list[Moment], seconds: float) -> _Picks:
    stamp, people = min(moments, key=lambda moment: abs(moment[0] - to_stamp(seconds)))
    if abs(stamp - to_stamp(seconds)) > to_stamp(_NEAR_SECONDS):
        raise InputError(f"nobody is seen at {seconds:g} s")
    return {
        (stamp, each.keyframes.track): int(_scores(recognizer, each).argmax()) for each in people
    }


def _at_peaks(recognizer: Recognizer, moments: list[Moment]) -> _Picks:
    scores = {
        (stamp, each.keyframes.track): _scores(recognizer, each)
        for stamp, people in moments
        for each in people
    }
    picks = {}
    for event in recognizer.decode(moments)[:MAX_ACTIONS]:
        label = recognizer.manifest.labels.index(event.label)
        during = {
            (stamp, track): each[label]
            for (stamp, track), each in scores.items()
            if track == event.track and event.start <= stamp <= event.end
        }
        picks[max(during, key=during.__getitem__)] = label
    nearest = max(scores, key=lambda key: scores[key][1:].max())
    return picks or {nearest: 1 + int(scores[nearest][1:].argmax())}


def _scores(recognizer: Recognizer, evidence: Evidence) -> Floats:
    return evidence.fused(recognizer.manifest.thresholds.video_weight).probabilities
