"""What each network is trained to do.

One label a window teaches slowly, so training also asks for something at every tick, through
layers that aren't kept.
"""

import torch
from torch import Tensor, nn

from skeleton_ar.core.segment import UNLABELLED
from skeleton_ar.learning.config.schema import Loss
from skeleton_ar.models.layers.action_network import ActionInput, ActionNetwork
from skeleton_ar.models.layers.pooling import MOMENTS, spatial_moments
from skeleton_ar.models.selector import Selector

TAUGHT_JOINTS = ("nose", "left_elbow", "right_elbow", "left_wrist", "right_wrist")


class Objective(nn.Module):
    """Called with a batch, it gives the `loss` and whatever else is worth a curve."""

    light = False  # whether drawing a batch takes about as long as learning from it
    heavy = False  # whether large products of matrices take most of its time

    def rate_factor(self, parameter: str) -> float:
        """Scales the learning rate of the parameter with this name."""
        return 1.0


def classification(logits: Tensor, labels: Tensor, config: Loss) -> dict[str, Tensor]:
    return {
        "loss": nn.functional.cross_entropy(logits, labels, label_smoothing=config.label_smoothing),
        "accuracy": 100 * (logits.argmax(dim=1) == labels).float().mean(),
    }


def tick_loss(logits: Tensor, labels: Tensor) -> Tensor:
    """From (batch, ticks, classes) and (batch, ticks)."""
    ticks = logits.flatten(0, 1), labels.flatten()
    return nn.functional.cross_entropy(*ticks, ignore_index=UNLABELLED, reduction="none").mean()


class SelectorObjective(Objective):
    light = True

    def __init__(self, selector: Selector, config: Loss) -> None:
        super().__init__()
        self.selector = selector
        self.name_tick = nn.Linear(selector.lstm.hidden_size, selector.classes)
        self._config = config

    def forward(self, features: Tensor, tick_labels: Tensor, labels: Tensor) -> dict[str, Tensor]:
        logits, _, states = self.selector(features)
        measures = classification(logits, labels, self._config)
        by_tick = tick_loss(self.name_tick(states), tick_labels)
        measures["loss"] += self._config.tick_weight * by_tick
        return measures


class JointFinder(nn.Module):
    """Asks of a feature map where the head and arms are, which the skeleton tells for free."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.locate = nn.Linear(MOMENTS * channels, 2 * len(TAUGHT_JOINTS))
        nn.init.zeros_(self.locate.weight)

    def forward(self, maps: Tensor, places: Tensor) -> Tensor:
        """The mean error. `places` is (batch, frames, joints, 3): x, y, and whether it is seen."""
        found = self.locate(spatial_moments(maps)).unflatten(-1, (-1, 2))
        errors = nn.functional.smooth_l1_loss(found, places[..., :2], reduction="none", beta=0.1)
        return (errors * places[..., 2:]).mean()


class ActionObjective(Objective):
    heavy = True

    def __init__(self, network: ActionNetwork, config: Loss) -> None:
        super().__init__()
        self.network = network
        self.finders, self.namers = nn.ModuleDict(), nn.ModuleDict()
        for name, channels in network.channels.items():
            self.finders[name] = JointFinder(channels)
            self.namers[name] = nn.Linear(MOMENTS * channels, network.classes)
        self._config = config

    def forward(
        self,
        keyframes: Tensor,
        frames: Tensor,
        skeleton: Tensor,
        places: Tensor,
        frame_labels: Tensor,
        labels: Tensor,
    ) -> dict[str, Tensor]:
        """`places` and `frame_labels` have the keyframes first, and then the other frames."""
        logits, maps = self.network(ActionInput(keyframes, frames, skeleton))
        measures = classification(logits, labels, self._config)
        losses, count = [measures["loss"]], keyframes.shape[1]
        for name, each in maps.items():
            own = slice(count) if name == "keyframe" else slice(count, None)
            error = measures[f"{name}_joint_error"] = self.finders[name](each, places[:, own])
            naming = tick_loss(self.namers[name](spatial_moments(each)), frame_labels[:, own])
            losses += [self._config.joint_weight * error, self._config.tick_weight * naming]
        return measures | {"loss": torch.stack(losses).sum()}

    def rate_factor(self, parameter: str) -> float:
        return self._config.pretrained_rate if parameter.startswith("network.keyframe.") else 1.0
