import json

import pytest
from std_msgs.msg import String

from skeleton_ar.cli.main import main
from support.processes import started

pytestmark = pytest.mark.timeout(120)


def test_a_skipped_step_is_told_live_as_offline(observer, swipe_and_wave, tmp_path, capfd):
    def told(messages):
        return [(each["progress"], each["step"]) for each in messages if "progress" in each]

    (plan := tmp_path / "plan.yaml").write_text("steps: [swipe_left, clap, wave]")
    assert main(["recognize", str(swipe_and_wave[0]), "--plan", str(plan)]) == 0
    offline = told(map(json.loads, capfd.readouterr().out.splitlines()))
    assert {("at", "swipe_left"), ("skipped", "clap"), ("at", "wave")} <= set(offline)
    observer.listen(String, "progress", 10)
    with started("skeleton-ar", "run", swipe_and_wave[0], "--plan", plan):
        observer.wait_until(lambda: len(observer.heard["progress"]) >= 2)
    assert told(observer.events("progress"))[:2] == offline[:2]
