import json
import re
import subprocess
import sys
from dataclasses import asdict

import pytest
import yaml

from skeleton_ar import api
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.learning.config.configuration import flattened
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.perception.blazepose.estimator import BlazePose
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.skeleton_files import save_performance
from training.configs import config_for


def save_takes(folder, count):
    for gesture in ("wave", "clap"):
        for seed in range(count):
            save_performance(folder / f"{gesture}/{seed}.npz", [gesture], seed)
    return folder


@pytest.fixture(scope="module")
def takes(tmp_path_factory):
    return save_takes(tmp_path_factory.mktemp("takes"), 3)


@pytest.fixture
def dry_run(command, takes, tmp_path):
    """What `train --dry-run` prints, with this text as its --config."""

    def run(text, *options, dataset=takes, status=0):
        (file := tmp_path / "config.yaml").write_text(text)
        output = command("train", dataset, "--dry-run", "--config", file, *options, status=status)
        return output.err if status else output.out

    return run


def values(printed):
    return flattened(yaml.safe_load(printed))


def reasons(printed):
    """The comments, by their values' paths."""
    texts = re.sub(r": .*?(?:  # (.*))?$", lambda m: f": {json.dumps(m[1])}", printed, flags=re.M)
    return {path: reason for path, reason in values(texts).items() if reason}


def test_a_dry_run_prints_every_field_and_why_the_data_changed_it(dry_run):
    printed = dry_run("")
    chosen, defaults = values(printed), flattened(config_for("skeleton").to_dict())
    assert chosen.keys() == defaults.keys()
    changed = {path for path in chosen if chosen[path] != json.loads(json.dumps(defaults[path]))}
    assert {"selector.iterations", "model.selector.features", "model.joints"} <= changed
    assert changed <= reasons(printed).keys()
    assert reasons(printed)["model.architecture"] == "the data has no videos, with 9 joints in 3D"


def test_with_more_takes_the_examples_have_less_say_and_it_says_so(dry_run, tmp_path):
    weight = "model.thresholds.match_weight"
    assert values(dry_run(""))[weight] == 100
    printed = dry_run("", dataset=save_takes(tmp_path / "takes", 20))
    assert values(printed)[weight] == 80
    assert "20 examples an action" in reasons(printed)[weight]


def test_a_dry_run_writes_nothing_and_imports_no_torch(takes, tmp_path):
    check = "import sys, skeleton_ar.cli.main as m; sys.exit(m.main() or 'torch' in sys.modules)"
    train = "train", takes, "-o", "model", "--dry-run"
    before = sorted(takes.rglob("*"))
    subprocess.run([sys.executable, "-c", check, *train], cwd=tmp_path, check=True)
    assert (list(tmp_path.iterdir()), sorted(takes.rglob("*"))) == ([], before)


@pytest.mark.parametrize(
    "options", [[], ["--variant", "i3d"], ["--arch", "quadruplet", "--clips"]], ids=str
)
def test_what_a_dry_run_prints_is_a_configuration(dry_run, clips, options):
    printed = dry_run("", *options, dataset=clips / "test")
    assert values(dry_run(printed, dataset=clips / "test")) == values(printed)


@pytest.mark.parametrize(
    "text",
    [
        "selector: {iterations: 7, learning_rate: 3e-4}",
        "selector.iterations: 7\nselector.learning_rate: 0.0003",
        "Selector:\n  ITERATIONS: 7\n  Learning-Rate: 3E-4",
        '{"selector": {"iterations": 7}, "selector.learning_rate": 3e-4}',
    ],
)
def test_a_file_overrides_rules_and_defaults_however_it_is_spelt(dry_run, text):
    given, printed = {"selector.iterations": 7, "selector.learning_rate": 3e-4}, dry_run(text)
    assert values(printed) == values(dry_run("")) | given
    assert {reasons(printed)[path] for path in given} == {"given"}


def test_a_file_overrides_the_preset_and_options_override_the_file(dry_run, clips):
    text = "model.architecture: bccn\naugmentation.domain_randomisation: 0.1\naction.iterations: 50"
    options = "--arch", "quadruplet", "--effort", "0.5"
    chosen = values(dry_run(text, *options, dataset=clips / "test"))
    assert chosen["model.architecture"] == "quadruplet"
    assert (chosen["augmentation.domain_randomisation"], chosen["action.iterations"]) == (0.1, 25)


def test_an_option_overrides_the_file_even_with_its_default(dry_run):
    assert values(dry_run("inputs.max_people: 2", "--max-people", "4"))["inputs.max_people"] == 4


@pytest.mark.parametrize(
    ("path", "given", "options", "chosen"),
    [
        ("model.action.ktt", True, ["--variant", "ttk-only"], False),
        ("model.action.piece_frames", 1, ["--arch", "quadruplet", "--clips"], 4),
    ],
)
def test_options_that_shape_the_network_override_the_file(
    dry_run, clips, path, given, options, chosen
):
    assert values(dry_run(f"{path}: {given}", *options, dataset=clips / "test"))[path] == chosen


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("selector.iteratons: 5", "selector has no field 'iteratons'; is iterations meant?"),
        ("selecter: {iterations: 5}", "no field 'selecter'; is selector meant?"),
        ("selector.iterations: many", "selector.iterations must be a whole number, not 'many'"),
        ("augmentation.enabled: 1", "augmentation.enabled must be true or false, not 1"),
        ("model.thresholds.start_score: 2", "model.thresholds.start_score must be from 0 to 1"),
        ("inputs.max_people: two", "inputs.max_people must be a whole number"),
        ("model: 3", "model must be an object, not 3"),
        ("seed: [", "is not YAML"),
    ],
)
def test_a_wrong_key_or_value_is_refused_in_one_line(dry_run, text, cause):
    (line,) = dry_run(text, status=2).splitlines()
    assert cause in line


def test_a_model_trained_from_python_keeps_its_thresholds_and_can_be_repeated(
    command, takes, tmp_path
):
    # Neither is among the values that calibration could choose.
    thresholds = {"start_score": 0.61, "lead_seconds": 0.123}
    settings = {"seed": 5, "selector.iterations": 6, "model": {"thresholds": thresholds}}
    api.train(takes, tmp_path / "first", settings, device="cpu")
    first = ModelFolder.open(tmp_path / "first")
    assert first.manifest.training["held_out"]["takes"] == 2
    assert first.manifest.training["config"]["selector"]["iterations"] == 6
    assert thresholds.items() <= asdict(first.manifest.thresholds).items()

    command("train", takes, "-o", tmp_path / "again", "--config", first.path, "--device", "cpu")
    again = ModelFolder.open(tmp_path / "again")
    assert (again.digests, again.manifest) == (first.digests, first.manifest)


def test_a_timed_table_of_videos_has_its_poses_found_once(dry_run, tmp_path, monkeypatch):
    estimate, stamps = BlazePose.estimate, []

    def counted(self, frame):
        stamps.append(frame.stamp)
        return estimate(self, frame)

    monkeypatch.setattr(BlazePose, "estimate", counted)
    write_video(tmp_path / "a.mp4", draw_scene([Performer.doing(["clap"], seed=77)]))
    (table := tmp_path / "steps.csv").write_text("recording,label,start,end\na.mp4,clap,1,2")
    chosen = values(dry_run("", "--pose", "blazepose", dataset=table))
    assert chosen["model.segmenter.appearance"] > 0
    assert len(stamps) == len(set(stamps)) > 10
