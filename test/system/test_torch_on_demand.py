import subprocess
import sys

import pytest

from skeleton_ar.core.errors import InputError
from skeleton_ar.system import torch_on_demand
from skeleton_ar.system.torch_on_demand import require_torch
from support.takes import data_set

WITHOUT_TORCH = """
import sys
absent = "torch torchvision onnx onnxscript tensorboardX huggingface_hub"
sys.modules |= dict.fromkeys(absent.split())
from skeleton_ar.cli.main import main
takes, model, video = sys.argv[1:]
assert not main(["teach", takes, "-o", model, "--add-to", "shipped"])
assert not main(["recognize", video, "--model", model])
assert not main(["explain", video, "-o", model + ".png"])
assert not main(["doctor"])
"""


def test_the_first_screen_needs_no_torch(swipe_and_wave, tmp_path):
    arguments = data_set(tmp_path / "takes", "cheer"), tmp_path / "model", swipe_and_wave[0]
    done = subprocess.run([sys.executable, "-c", WITHOUT_TORCH, *arguments], capture_output=True)
    assert (done.returncode, b'"swipe_left"' in done.stdout) == (0, True), done.stderr.decode()


def test_it_is_installed_only_into_the_checkouts_environment(tmp_path, monkeypatch, caplog):
    (setup := tmp_path / "scripts/setup").parent.mkdir()
    setup.write_text('#!/bin/sh\necho "$@" > "$0.asked"; [ ! -e "$0.offline" ]')
    setup.chmod(0o755)
    monkeypatch.setattr(torch_on_demand, "_CHECKOUT", tmp_path)
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(InputError, match=r"training needs torch\. Install"):
        require_torch("training")
    assert not setup.with_suffix(".asked").exists()
    monkeypatch.setattr(sys, "prefix", str(tmp_path / ".venv"))
    require_torch("training")
    assert setup.with_suffix(".asked").read_text() == "torch\n"
    assert "Training needs torch, which is now added" in caplog.text
    setup.with_suffix(".offline").touch()
    with pytest.raises(InputError, match="couldn't be installed"):
        require_torch("training")
