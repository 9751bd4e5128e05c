import numpy as np
import torch

from skeleton_ar.models.layers.action_network import ActionInput, ActionNetwork, ActionOutput
from skeleton_ar.viz.explaining.grad_cam import grad_cam


class RedOrGreen(ActionNetwork):
    """Label 0 is for red, and label 1 for green."""

    def forward(self, inputs):
        maps = inputs.keyframes.permute(0, 1, 4, 2, 3).float().requires_grad_()
        return ActionOutput(maps.mean(dim=(1, 3, 4))[:, :2], {"keyframe": maps})


def test_the_heat_is_when_and_where_the_evidence_for_the_label_is():
    frames = torch.zeros(1, 4, 6, 6, 3, dtype=torch.uint8)
    frames[0, 1, 2, 3], frames[0, 3, 5, 0] = torch.tensor([(255, 0, 0), (0, 255, 0)])
    frames[0, 2, 1, 1] = 255  # white speaks for both labels, and so for neither
    for label, place in enumerate(([1, 2, 3], [3, 5, 0])):
        heat = grad_cam(RedOrGreen(), ActionInput(frames, None, None), label)["keyframe"]
        assert np.argwhere(heat > 0.01).tolist() == [place]
        assert heat.max() == 1
