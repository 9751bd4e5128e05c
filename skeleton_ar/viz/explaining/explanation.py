"""All that a model saw at a telling moment, and the example that was nearest to it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.datasets.take import locate_action
from skeleton_ar.datasets.tracked_recording import TrackedRecording
from skeleton_ar.features.motion import TICK_SECONDS
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.models.runners import Networks
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.system.torch_on_demand import has_torch
from skeleton_ar.viz.explaining.moments import Pick, picks

_MATCHED_SECONDS = -8.0, 1.0  # around the moment
_TELLING_SCORE = 0.05


class Nearest(NamedTuple):
    poses: PoseSequence
    cost: float  # as a share of its limit
    vetoed: bool  # by something that the model was shown not to be the action


@dataclass(frozen=True)
class Explanation:
    pick: Pick
    keyframes: Keyframes
    window: PoseSequence
    nearest: Nearest | None
    ticks: dict[str, list[int]]  # of the window, that each pathway sees
    crops: dict[str, Pixels] = field(default_factory=dict)  # at those ticks
    heats: dict[str, Floats] = field(default_factory=dict)  # for each of a pathway's ticks


def explain(
    model: ModelFolder, tracked: TrackedRecording, at: float | None = None, device: str = "cpu"
) -> Iterator[Explanation]:
    manifest, networks = model.manifest, Networks.open(model, device)
    moments = list(Pipeline(networks).moments(tracked.replay()))
    chosen = picks(moments, events := Pipeline(networks).events(moments), manifest, at)
    if at is None and not events and chosen[0].score < _TELLING_SCORE:
        # Where nothing comes near, the nearest moment is chance, so the movement itself is shown.
        (movement,) = locate_action(tracked.tracks[chosen[0].course.track], "any")
        at = min(movement.end, movement.start + manifest.window.seconds)
        chosen = picks(moments, events, manifest, at)
    wanted, pipeline = {(p.stamp, p.course.track): p for p in chosen}, Pipeline(networks)
    for stamp, people in pipeline.moments(tracked.replay()):
        for keyframes in (each.keyframes for each in people):
            if not (pick := wanted.get((stamp, keyframes.track))):
                continue
            poses = tracked.tracks[keyframes.track].in_layout(manifest.layout)
            window = manifest.window.cut(poses[poses.stamps <= stamp])
            nearest = _nearest(networks.examples, poses, pick, manifest)
            ticks = {
                "keyframe": keyframes.chosen.nonzero()[0].tolist(),
                "temporal": manifest.shown_ticks([]),
            }
            arrays = pipeline.classifier.inputs(keyframes)
            crops = dict(zip(ticks, arrays or (), strict=False))
            heats = _heats(model, arrays, pick.label, device) if arrays else {}
            yield Explanation(pick, keyframes, window, nearest, ticks, crops, heats)


def _nearest(
    examples: Examples | None, poses: PoseSequence, pick: Pick, manifest: Manifest
) -> Nearest | None:
    label = manifest.labels[pick.label]
    if not examples or not (own := [each for each in examples.templates if each.label == label]):
        return None
    motion = examples.encoder(poses.at(np.arange(*_MATCHED_SECONDS, TICK_SECONDS), pick.stamp))
    (costs,), _ = examples.row(own).best_matches([motion])
    counters = np.array([each.counter for each in own])
    best = int((shares := np.where(counters, np.inf, costs / [t.limit for t in own])).argmin())
    shown = examples.shown[own[best].example].ticks[slice(*own[best].span)]
    vetoed = bool((costs[counters] < costs[best]).any())
    return Nearest(shown.mirrored() if own[best].mirrored else shown, float(shares[best]), vetoed)


def _heats(
    model: ModelFolder, arrays: tuple[Pixels, Pixels, Floats], label: int, device: str
) -> dict[str, Floats]:
    """They aren't worth installing torch for."""
    if label >= len(model.manifest.trained) or not has_torch():
        return {}
    import torch

    from skeleton_ar.models.layers.action_network import ActionInput
    from skeleton_ar.models.networks import load_action
    from skeleton_ar.viz.explaining.grad_cam import grad_cam

    inputs = ActionInput(*(torch.from_numpy(each)[None].to(device) for each in arrays))
    network = load_action(model)
    return grad_cam(network.eval().to(device), inputs, label) if network else {}
