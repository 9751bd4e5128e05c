"""A model's networks as functions of NumPy arrays. On a CPU, they need no torch."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import safetensors.numpy

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.matching.examples import Examples
from skeleton_ar.system.cache import is_cached, trim_cache
from skeleton_ar.system.child_python import failure_of
from skeleton_ar.system.torch_on_demand import require_torch

# Inputs and outputs have a row for each person. The logits are the first output.
Runner = Callable[[Sequence[Floats | Pixels]], list[Floats]]
WEIGHT_PREFIX = "network."  # of their names in a graph

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Networks:
    """Holds no state, so one serves any number of pipelines."""

    manifest: Manifest
    selector: Runner | None
    action: Runner | None
    examples: Examples | None = None

    @classmethod
    def open(cls, model: ModelFolder, device: str = "cpu") -> "Networks":
        selector, action = (open_runner(model, part, device) for part in ("selector", "action"))
        return cls(model.manifest, selector, action, model.examples())


def open_runner(model: ModelFolder, part: str, device: str) -> Runner | None:
    """`part` is selector or action, which a model may lack."""
    if part not in model.manifest.parts:
        return None
    if device == "cpu":
        return OnnxRunner(
            ready_graph(model, part), model.weights(part), len(model.manifest.trained)
        )
    from skeleton_ar.models.inference import TorchRunner, blank_inputs, load_part

    runner = TorchRunner(load_part(model, part), device)
    runner(blank_inputs(model.manifest, part))  # CUDA loads its kernels on first use
    return runner


def ready_graph(model: ModelFolder, part: str) -> bytes:
    path = model.graph(part)
    if f"{part}.onnx" not in model.digests and not is_cached(path):
        require_torch("a model of an earlier release")
        _log.info("Compiling the model's %s network, once", part)
        # In a process of its own, so that this one isn't left with torch's half a gigabyte.
        if cause := failure_of("-m", "skeleton_ar.models.inference", str(model.path), part):
            raise InputError(f"the model's {part} network can't be compiled: {cause}")
        trim_cache()
    return path.read_bytes()


class OnnxRunner:
    def __init__(self, graph: bytes, weights: Path, classes: int) -> None:
        # Its builds report to Microsoft unless this is set before the import.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the other stages need the other core
        options.log_severity_level = 3
        stored = safetensors.numpy.load_file(weights).items()
        wanted = {WEIGHT_PREFIX + n: each for n, each in stored if each.dtype.kind == "f"}
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(x.astype("f4")) for x in wanted.values()]
        options.add_external_initializers(list(wanted), values)
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        if self._session.get_outputs()[0].shape[-1] != classes:
            raise InputError(f"{weights}: doesn't fit the network that the manifest describes")
        # Each is named after its place, and those that a network doesn't use are left out.
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, arrays: Sequence[Floats | Pixels]) -> list[Floats]:
        rows = (
            self._session.run(None, {name: arrays[int(name[-1])][[row]] for name in self._inputs})
            for row in range(len(arrays[0]))
        )
        return list(map(np.concatenate, zip(*rows, strict=True)))
