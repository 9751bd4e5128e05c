"""Where each video pathway looks, by Grad-CAM (Selvaraju and others, 2017)."""

import torch

from skeleton_ar.core.arrays import Floats
from skeleton_ar.models.layers.action_network import ActionInput, ActionNetwork


def grad_cam(network: ActionNetwork, inputs: ActionInput, label: int) -> dict[str, Floats]:
    """For a batch of one: each pathway's frames × height × width, with its peak at 1."""
    # cuDNN gives no gradient through a GRU outside of training.
    with torch.backends.cudnn.flags(enabled=False):
        logits, maps = network(inputs)
        if not maps:
            return {}
        # Against the other labels, since what raises every logit alike explains none.
        margin = logits[0, label] - logits[0].mean()
        gradients = torch.autograd.grad(margin, list(maps.values()))
    heats = {}
    for (name, activations), gradient in zip(maps.items(), gradients, strict=True):
        heat = (gradient.mean(dim=(3, 4), keepdim=True) * activations).sum(dim=2)[0].relu()
        heats[name] = (heat / heat.max().clamp(min=1e-12)).detach().cpu().numpy()
    return heats
