"""Building a manifest's networks, and moving their weights to and from files."""

from pathlib import Path
from typing import TypeVar

import safetensors.torch
from torch import nn

from skeleton_ar.core.errors import InputError
from skeleton_ar.features.skeleton import feature_count
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.layers.action_network import ActionNetwork
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.segmenter import Segmenter
from skeleton_ar.models.selector import Selector

Network = TypeVar("Network", bound=nn.Module)


def build_selector(manifest: Manifest) -> Selector:
    classes = len(manifest.trained)
    return Selector(features=manifest.features, classes=classes, spec=manifest.selector)


def build_action(manifest: Manifest) -> ActionNetwork | None:
    if not manifest.sees_video:
        return None
    classes, keyframes = len(manifest.trained), manifest.window.keyframes
    return manifest.action.build(classes=classes, keyframes=keyframes, features=manifest.features)


def build_segmenter(manifest: Manifest) -> Segmenter:
    layout, spec = manifest.layout.without_hands, manifest.segmenter
    assert spec is not None
    features = feature_count(len(layout.names), layout.dimensions) + spec.appearance
    return Segmenter(features=features, classes=len(manifest.trained), spec=spec)


def load_selector(model: ModelFolder) -> Selector:
    return _loaded(build_selector(model.manifest), model.weights("selector"))


def load_action(model: ModelFolder) -> ActionNetwork | None:
    action = build_action(model.manifest)
    return _loaded(action, model.weights("action")) if action else None


def load_segmenter(model: ModelFolder) -> Segmenter:
    return _loaded(build_segmenter(model.manifest), model.weights("segmenter"))


def _loaded(network: Network, path: Path) -> Network:
    try:
        network.load_state_dict(safetensors.torch.load_file(path))
    except RuntimeError as error:
        raise InputError(f"{path}: doesn't fit the network that the manifest describes") from error
    return network


def serialise(network: nn.Module) -> bytes:
    """Kernels, which are nearly all of the size, are stored in half precision."""
    weights = network.state_dict().items()
    smaller = {name: each.half() if each.ndim > 2 else each for name, each in weights}
    return safetensors.torch.save({n: each.contiguous().cpu() for n, each in smaller.items()})
