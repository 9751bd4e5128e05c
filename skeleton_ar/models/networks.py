"""Building a manifest's networks, and moving their weights to and from files."""

from pathlib import Path

import safetensors.torch
from torch import nn

from skeleton_ar.core.errors import InputError
from skeleton_ar.models.action_network import ActionNetwork
from skeleton_ar.models.bccn import Bccn
from skeleton_ar.models.folder import ModelFolder, write_model
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.quadruplet import Quadruplet
from skeleton_ar.models.selector import Selector
from skeleton_ar.models.specs import QuadrupletSpec


def build_selector(manifest: Manifest) -> Selector:
    classes = len(manifest.labels)
    return Selector(features=manifest.features, classes=classes, spec=manifest.selector)


def build_action(manifest: Manifest) -> ActionNetwork:
    classes, keyframes = len(manifest.labels), manifest.window.keyframes
    spec = manifest.action
    if isinstance(spec, QuadrupletSpec):
        return Quadruplet(classes=classes, spec=spec)
    return Bccn(classes=classes, keyframes=keyframes, features=manifest.features, spec=spec)


def load_selector(model: ModelFolder) -> Selector:
    selector = build_selector(model.manifest)
    _load(selector, model.weights("selector"))
    return selector


def load_action(model: ModelFolder) -> ActionNetwork:
    action = build_action(model.manifest)
    _load(action, model.weights("action"))
    return action


def save_model(path: Path, manifest: Manifest, selector: Selector, action: ActionNetwork) -> None:
    write_model(path, manifest, {"selector": _serialise(selector), "action": _serialise(action)})


def _load(network: nn.Module, path: Path) -> None:
    try:
        network.load_state_dict(safetensors.torch.load_file(path))
    except RuntimeError as error:
        raise InputError(f"{path}: doesn't fit the network that the manifest describes") from error


def _serialise(network: nn.Module) -> bytes:
    """Kernels, which are nearly all of the size, are stored in half precision."""
    return safetensors.torch.save(
        {
            name: (tensor.half() if tensor.ndim > 2 else tensor).contiguous().cpu()
            for name, tensor in network.state_dict().items()
        }
    )
