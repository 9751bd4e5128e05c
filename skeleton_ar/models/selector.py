"""The skeleton-based keyframe selection module (BCCN paper, §3.1)."""

import math

import torch
from torch import Tensor, nn

from skeleton_ar.models.manifest import SelectorSpec


class Selector(nn.Module):
    """An LSTM's last state asks which steps of a skeleton sequence matter.

    Picking frames has no gradient, so the attention learns by weighting a classifier's input.
    """

    def __init__(self, *, features: int, classes: int, spec: SelectorSpec) -> None:
        super().__init__()
        self.embed = nn.Sequential(
            *_convolution(features, spec.embedding, kernel=3),
            *_convolution(spec.embedding, spec.embedding, kernel=5),
        )
        self.lstm = nn.LSTM(spec.embedding, spec.hidden, batch_first=True)
        self.query = nn.Sequential(
            nn.Linear(spec.hidden, spec.hidden), nn.ReLU(), nn.Linear(spec.hidden, spec.key)
        )
        self.key = nn.Conv1d(spec.embedding, spec.key, kernel_size=1)
        self.classify = nn.Sequential(
            nn.Dropout(0.2),
            nn.Linear(spec.embedding + spec.hidden, spec.hidden),
            nn.ReLU(),
            nn.Linear(spec.hidden, classes),
        )

    def forward(self, features: Tensor) -> tuple[Tensor, Tensor]:
        """From (batch, steps, features) to logits (batch, classes) and attention (batch, steps)."""
        embedded = self.embed(features.transpose(1, 2))
        state = self.lstm(embedded.transpose(1, 2))[0][:, -1]
        keys = self.key(embedded)
        match = torch.einsum("bk,bkt->bt", self.query(state), keys) / math.sqrt(keys.shape[1])
        attention = match.softmax(dim=1)
        attended = torch.einsum("bt,bct->bc", attention, embedded)
        return self.classify(torch.cat([attended, state], dim=1)), attention


def choose_keyframes(attention: Tensor, count: int) -> Tensor:
    """The best step in each of `count` equal chunks: from (batch, steps) to (batch, count)."""
    chunk = attention.shape[1] // count
    starts = chunk * torch.arange(count, device=attention.device)
    return attention.unflatten(1, (count, chunk)).argmax(dim=2) + starts


def _convolution(inputs: int, outputs: int, *, kernel: int) -> list[nn.Module]:
    return [
        nn.Conv1d(inputs, outputs, kernel, padding="same", bias=False),
        nn.BatchNorm1d(outputs),
        nn.ReLU(),
    ]
