import subprocess
import sys

import numpy as np
import pytest
import torch

from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.inference import TorchRunner, blank_inputs, load_part, save_model
from skeleton_ar.models.networks import build_action, build_selector
from skeleton_ar.models.runners import open_runner
from training.configs import config_for, manifest_of

needs_cuda = pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")


def assert_agrees_with_eager_torch(model, part, device="cpu", tolerance=1e-4):
    rng, blank = np.random.default_rng(0), blank_inputs(model.manifest, part)
    two_people = [
        rng.uniform(0, 255 if each.ndim > 3 else 1, (2, *each.shape[1:])).astype(each.dtype)
        for each in blank
    ]
    eager = TorchRunner(load_part(model, part), "cpu")(two_people)
    for ours, theirs in zip(open_runner(model, part, device)(two_people), eager, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=tolerance)


@pytest.mark.parametrize("part", ["selector", "action"])
@pytest.mark.parametrize("device", ["cpu", pytest.param("cuda", marks=needs_cuda)])
def test_the_shipped_networks_agree_with_eager_torch(part, device):
    assert_agrees_with_eager_torch(
        ModelFolder.open(), part, device, 1e-4 if device == "cpu" else 0.05
    )


@pytest.mark.parametrize(
    "config",
    [
        config_for(variant="skeleton-only"),
        config_for(variant="i3d"),
        config_for("quadruplet", moving_pieces=True),
    ],
)
def test_other_networks_compile_alike(config, tmp_path):
    manifest = manifest_of(config, ("background", "one"))
    save_model(
        tmp_path, manifest, {"selector": build_selector(manifest), "action": build_action(manifest)}
    )
    assert_agrees_with_eager_torch(ModelFolder.open(tmp_path), "action")


def test_onnx_runtimes_telemetry_is_off_before_it_is_imported():
    check = """
import os, sys
os.environ.pop("ORT_DISABLE_TELEMETRY", None)
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"))
sys.addaudithook(watch)
import skeleton_ar.api
skeleton_ar.api.ActionStream(device="cpu")
"""
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "1\n"
