"""Running a network with torch, and compiling it for ONNX Runtime."""

import copy
import logging
import sys
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import onnx_ir.passes.common
import torch
from onnx.external_data_helper import set_external_data
from torch import Tensor, nn

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.models.folder import ModelFolder, write_model
from skeleton_ar.models.layers.action_network import ActionInput, ActionNetwork
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.models.networks import load_action, load_selector, serialise
from skeleton_ar.models.runners import WEIGHT_PREFIX, Networks
from skeleton_ar.system.safe_writing import save_bytes

_OPSET = 18


class _Answers(nn.Module):
    """Only what recognition needs: the logits and, of a selector, its attention."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        if isinstance(self.network, ActionNetwork):
            return (self.network(ActionInput(*inputs)).logits,)
        return tuple(self.network(*inputs)[:2])


class TorchRunner:
    """Takes all people as one batch."""

    def __init__(self, network: nn.Module, device: str) -> None:
        self._answers, self._device = _Answers(network).eval().to(device), device

    @torch.inference_mode()
    def __call__(self, arrays: Sequence[Floats | Pixels]) -> list[Floats]:
        tensors = (torch.from_numpy(each).to(self._device) for each in arrays)
        return [each.cpu().numpy() for each in self._answers(*tensors)]


def in_training(
    manifest: Manifest,
    selector: nn.Module,
    action: nn.Module | None,
    device: str,
    examples: Examples | None = None,
) -> Networks:
    """From networks that aren't saved, or that gradients are wanted of."""
    runner = TorchRunner(action, device) if action else None
    return Networks(manifest, TorchRunner(selector, device), runner, examples)


def load_part(model: ModelFolder, part: str) -> nn.Module:
    network = load_selector(model) if part == "selector" else load_action(model)
    assert network is not None
    return network


def save_model(
    path: Path,
    manifest: Manifest,
    networks: Mapping[str, nn.Module],
    examples: Examples | None = None,
    steps: bytes | None = None,
) -> None:
    """Ready to run without torch."""
    parts = {"examples": examples.to_bytes()} if examples else {}
    parts |= {"steps": steps} if steps else {}
    for part, network in networks.items():
        parts[part] = serialise(network)
        if part != "segmenter" and manifest.task == "actions":
            parts[f"{part}.onnx"] = compiled(network, manifest, part)
    write_model(path, manifest, parts)


def compiled(network: nn.Module, manifest: Manifest, part: str) -> bytes:
    """An ONNX graph that only names its weights, so that a model needn't hold them twice."""
    inputs = tuple(map(torch.from_numpy, blank_inputs(manifest, part)))
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about torch's own insides
        program = torch.onnx.export(
            _Answers(copy.deepcopy(network).cpu()).eval(),
            inputs,
            input_names=[f"input{place}" for place in range(len(inputs))],
            opset_version=_OPSET,
            dynamo=True,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    onnx_ir.passes.common.RemoveUnusedNodesPass()(program.model)
    onnx_ir.passes.common.ClearMetadataAndDocStringPass()(program.model)  # with source paths
    proto, weights = program.model_proto, network.state_dict()
    for tensor in proto.graph.initializer:
        if tensor.name.removeprefix(WEIGHT_PREFIX) in weights:
            set_external_data(tensor, f"{part}.safetensors")
            tensor.ClearField("raw_data")
    return proto.SerializeToString()


def blank_inputs(manifest: Manifest, part: str) -> list[Floats | Pixels]:
    """A batch of one."""
    features = np.zeros((1, manifest.window.ticks, manifest.features), np.float32)
    if part == "selector":
        return [features]
    counts = manifest.window.keyframes, len(manifest.action.dense_ticks(manifest.window))
    crops = (np.zeros((1, count, *manifest.crop.size[::-1], 3), np.uint8) for count in counts)
    return [*map(manifest.crop.trimmed, crops), features]


if __name__ == "__main__":
    model, name = ModelFolder.open(Path(sys.argv[1])), sys.argv[2]
    save_bytes(model.graph(name), compiled(load_part(model, name), model.manifest, name))
