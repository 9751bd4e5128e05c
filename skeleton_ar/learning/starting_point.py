"""The weights that training starts from."""

import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import EntryNotFoundError
from torch import nn

from skeleton_ar.core.errors import InputError
from skeleton_ar.models.bccn import Bccn
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import build_action, build_selector, load_action, load_selector
from skeleton_ar.models.selector import Selector


def initial_networks(
    manifest: Manifest, init: ModelFolder | None, seed: int
) -> tuple[Selector, Bccn]:
    """Another model's weights if one is given, or else ImageNet's for the keyframe pathway."""
    torch.manual_seed(seed)
    selector, action = build_selector(manifest), build_action(manifest)
    if init is None:
        action.keyframe.load_resnet(_imagenet_weights(manifest.action.backbone))
    else:
        same_labels = init.manifest.labels == manifest.labels
        _transfer(load_selector(init), selector, with_classifier=same_labels)
        _transfer(load_action(init), action, with_classifier=same_labels)
    return selector, action


def _transfer(source: nn.Module, target: nn.Module, *, with_classifier: bool) -> None:
    weights = source.state_dict()
    wanted = [name for name in weights if with_classifier or not name.startswith("classify.")]
    target.load_state_dict({name: weights[name] for name in wanted}, strict=False)


def _imagenet_weights(repository: str) -> dict[str, torch.Tensor]:
    try:
        return safetensors.torch.load_file(hf_hub_download(repository, "model.safetensors"))
    except (OSError, EntryNotFoundError) as error:
        raise InputError(
            f"the ImageNet weights {repository} can't be downloaded from huggingface.co ({error}); "
            "connect to the internet once, or start from a model with --init"
        ) from error
