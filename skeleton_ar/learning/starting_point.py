"""The weights that training starts from."""

import safetensors.torch
import torch
from huggingface_hub import hf_hub_download, try_to_load_from_cache
from huggingface_hub.errors import EntryNotFoundError
from torch import nn

from skeleton_ar.core.errors import InputError
from skeleton_ar.models import networks
from skeleton_ar.models.bccn.network import Bccn
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.layers.action_network import ActionNetwork
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.segmenter import Segmenter
from skeleton_ar.models.selector import Selector


def initial_networks(
    manifest: Manifest, init: ModelFolder | None, seed: int
) -> tuple[Selector, ActionNetwork | None]:
    """Another model's weights where they fit, or else ImageNet's for BCCN's keyframe pathway."""
    torch.manual_seed(seed)
    selector, action = networks.build_selector(manifest), networks.build_action(manifest)
    same_labels = init is not None and init.manifest.trained == manifest.labels
    init = init if init and "selector" in init.manifest.parts else None
    if init:
        _transfer(networks.load_selector(init), selector, with_classifier=same_labels)
    same_shape = init if init and init.manifest.action == manifest.action else None
    if action and same_shape and (known := networks.load_action(same_shape)):
        _transfer(known, action, with_classifier=same_labels)
    elif isinstance(action, Bccn) and action.keyframe:
        action.keyframe.load_resnet(_imagenet_weights(action.backbone))
    return selector, action


def initial_segmenter(manifest: Manifest, seed: int) -> Segmenter:
    torch.manual_seed(seed)
    return networks.build_segmenter(manifest)


def _transfer(source: nn.Module, target: nn.Module, *, with_classifier: bool) -> None:
    weights = source.state_dict()
    wanted = [name for name in weights if with_classifier or not name.startswith("classify.")]
    target.load_state_dict({name: weights[name] for name in wanted}, strict=False)


def _imagenet_weights(repository: str) -> dict[str, torch.Tensor]:
    # Asking the hub would contact it even for a file that is already here.
    if isinstance(cached := try_to_load_from_cache(repository, "model.safetensors"), str):
        return safetensors.torch.load_file(cached)
    try:
        return safetensors.torch.load_file(hf_hub_download(repository, "model.safetensors"))
    except (OSError, EntryNotFoundError) as error:
        raise InputError(
            f"the ImageNet weights {repository} can't be downloaded from huggingface.co ({error}); "
            "connect to the internet once, or start from a model with --init"
        ) from error
