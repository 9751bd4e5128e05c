"""A ResNet over time.

Tensors are (batch × frames, channels, height, width). A 3D convolution is written as a 2D one
over frames stacked along the channels: the same sum, and several times faster on a CPU.
"""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn


def stack_frames(features: Tensor, count: int) -> Tensor:
    """Each run of `count` frames as one frame with `count` times the channels."""
    return torch.cat([features[offset::count] for offset in range(count)], dim=1)


class WithNeighbours(nn.Module):
    """Stacks each frame with the ones before and after it, repeating a clip's ends."""

    def __init__(self, frames: int) -> None:
        super().__init__()
        self._frames = frames

    def forward(self, features: Tensor) -> Tensor:
        clips = features.permute(0, 2, 3, 1).unflatten(0, (-1, self._frames))
        padded = torch.cat([clips[:, :1], clips, clips[:, -1:]], dim=1)
        stacked = torch.cat([padded[:, :-2], clips, padded[:, 2:]], dim=-1)
        return stacked.flatten(0, 1).permute(0, 3, 1, 2)


class ConvNorm(nn.Sequential):
    def __init__(self, inputs: int, outputs: int, *, size: int, stride: int = 1) -> None:
        super().__init__(
            nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False),
            nn.BatchNorm2d(outputs),
        )

    def load_resnet(self, weights: Mapping[str, Tensor], convolution: str, norm: str) -> None:
        for layer, name in zip(self, (convolution, norm), strict=True):
            layer.load_state_dict({key: weights[f"{name}.{key}"] for key in layer.state_dict()})


class Block(nn.Module):
    """ResNet's basic block. Given the clips' length, its first kernel spans three frames."""

    def __init__(self, inputs: int, outputs: int, *, frames: int | None) -> None:
        super().__init__()
        stride = outputs // inputs
        self.gather = WithNeighbours(frames) if frames else nn.Identity()
        self.first = ConvNorm(inputs * (3 if frames else 1), outputs, size=3, stride=stride)
        self.second = ConvNorm(outputs, outputs, size=3)
        self.shortcut = (
            nn.Identity() if stride == 1 else ConvNorm(inputs, outputs, size=1, stride=stride)
        )

    def forward(self, features: Tensor) -> Tensor:
        residual = self.second(self.first(self.gather(features)).relu_())
        return torch.relu_(residual + self.shortcut(features))

    def load_resnet(self, weights: Mapping[str, Tensor], name: str) -> None:
        self.first.load_resnet(weights, f"{name}.conv1", f"{name}.bn1")
        self.second.load_resnet(weights, f"{name}.conv2", f"{name}.bn2")
        if isinstance(self.shortcut, ConvNorm):
            self.shortcut.load_resnet(weights, f"{name}.downsample.0", f"{name}.downsample.1")


class Pathway(nn.Module):
    """A stem and its stages, which are called one by one so that pathways can meet between."""

    def __init__(
        self, *, stem: ConvNorm, width: int, blocks: Sequence[int], frames: int | None = None
    ) -> None:
        super().__init__()
        self.stem = stem
        self.widths = [width] + [width << stage for stage in range(len(blocks))]
        self.stages = nn.ModuleList(
            nn.Sequential(
                Block(inputs, outputs, frames=frames),
                *(Block(outputs, outputs, frames=frames) for _ in range(count - 1)),
            )
            for inputs, outputs, count in zip(self.widths, self.widths[1:], blocks, strict=False)
        )

    def load_resnet(self, weights: Mapping[str, Tensor]) -> None:
        """Take a ResNet's weights, named as torchvision and timm name them."""
        self.stem.load_resnet(weights, "conv1", "bn1")
        for name, module in self.stages.named_modules():
            if isinstance(module, Block):
                stage, block = name.split(".")
                module.load_resnet(weights, f"layer{int(stage) + 1}.{block}")
