import json
import subprocess
import sys

from skeleton_ar.cli.main import main
from support.takes import data_set, performed, saved


def test_a_trained_model_is_silent_about_the_untaught_and_can_be_taught_it(tmp_path, caplog):
    takes, model = (
        data_set(tmp_path / "takes", "wave", "swipe_left", seeds=range(6)),
        tmp_path / "m",
    )
    assert main(["train", str(takes), "-o", str(model), "--effort", "0.4"]) == 0
    assert "min of drawn movement that was never taught" in caplog.text
    take = saved(
        tmp_path / "t.npz", performed("wave", "point", "cheer", "clap", "swipe_left", seed=9)
    )

    def without_torch(*arguments):
        script = "import sys, skeleton_ar.cli.main as m; sys.modules['torch'] = None; "
        script += "sys.exit(m.main())"
        printed = subprocess.check_output(
            [sys.executable, "-c", script, *arguments, "--device", "cpu"]
        )
        return [json.loads(line)["label"] for line in printed.splitlines()]

    assert without_torch("recognize", take, "--model", model) == ["wave", "swipe_left"]
    without_torch("teach", data_set(tmp_path / "more", "cheer"), "--add-to", model, "-o", model)
    assert without_torch("recognize", take, "--model", model) == ["wave", "cheer", "swipe_left"]
