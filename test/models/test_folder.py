import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch

from skeleton_ar.core.errors import InputError
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder, prepare_model_output, write_model
from skeleton_ar.models.inference import save_model
from skeleton_ar.models.networks import load_action, load_selector


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED_MODEL, tmp_path / "model")


def test_a_folder_without_a_manifest_is_no_model(tmp_path):
    with pytest.raises(InputError, match="not a model folder"):
        ModelFolder.open(tmp_path)


def test_the_shipped_model_is_small():
    assert sum(file.stat().st_size for file in SHIPPED_MODEL.iterdir()) <= 25e6


def test_saving_loses_nothing(tmp_path):
    model = ModelFolder.open()
    save_model(
        tmp_path, model.manifest, {"selector": load_selector(model), "action": load_action(model)}
    )
    saved = ModelFolder.open(tmp_path)
    assert saved.manifest == model.manifest
    torch.testing.assert_close(load_action(saved).state_dict(), load_action(model).state_dict())


def test_cut_off_weights_are_refused(copy):
    (copy / "action.safetensors").write_bytes(b"\0" * 100)
    with pytest.raises(InputError, match="cut off"):
        ModelFolder.open(copy)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 6}, "upgrade skeleton_ar"),
        ({"architecture": "vit"}, "'vit'"),
        ({"window": {"ticks": 30}}, "multiple of its keyframes"),
        ({"action": {"pathways": ["temporal"]}}, "needs the first"),
        ({"format_version": 3, "selector": {"features": ["aura"]}}, "features must be"),
        ({"task": "puzzles"}, "train --init"),
        ({"labels": ["background", "one"]}, "doesn't fit"),
        ({"thresholds": {"start_score": "high"}}, "start_score"),
    ],
)
def test_a_manifest_that_cannot_be_used_says_why(copy, change, cause):
    manifest = copy / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(InputError, match=cause):
        load_selector(ModelFolder.open(copy))


def test_a_model_replaces_only_a_model(copy):
    prepare_model_output(copy)
    with pytest.raises(InputError, match="holds a model of actions"):
        prepare_model_output(copy, task="puzzles")
    (copy / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(InputError, match="new or empty folder"):
        prepare_model_output(copy)


def test_recognition_on_a_cpu_imports_neither_torch_nor_ros():
    modules = "skeleton_ar.cli.main, skeleton_ar.api; skeleton_ar.api.ActionStream(device='cpu')"
    check = f"import sys, {modules}; print(sorted({{'torch', 'rclpy'}} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "[]\n"


@pytest.mark.parametrize("renames", range(5))
def test_a_save_that_is_cut_short_leaves_the_old_model_or_the_new(copy, monkeypatch, renames):
    old, rename, left = ModelFolder.open(copy), Path.replace, iter(range(renames))

    def dying(*paths):
        if next(left, None) is None:
            raise OSError("No space left on device")
        return rename(*paths)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "replace", dying)
        write_model(copy, old.manifest, {"selector": b"new selector", "action": b"new action"})
    found = ModelFolder.open(copy)
    assert (found.hash == old.hash) == (renames < 3)
    write_model(copy, old.manifest, {"selector": b"1", "action": b"2"})
    assert len(list(copy.iterdir())) == 3
