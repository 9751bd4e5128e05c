import re

import cv2
import pytest

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.scene import empty_room
from support.takes import data_set, performed, saved


def test_each_action_gets_a_panel_and_at_picks_one(command, swipe_and_wave, tmp_path, caplog):
    video, (_, wave) = swipe_and_wave
    command("explain", video, "-o", tmp_path / "all.png")
    assert re.findall(r"(\w+) \(\d+%\) was announced", caplog.text) == ["swipe_left", "wave"]
    caplog.clear()
    command("explain", video, "-o", tmp_path / "one.PNG", "--at", wave.end - 0.8)
    assert re.findall(r"(\w+) \(\d+%\) was announced", caplog.text) == ["wave"]
    both, one = (cv2.imread(str(tmp_path / name)) for name in ("all.png", "one.PNG"))
    assert len(both) == pytest.approx(2 * len(one), abs=2)


def test_an_empty_room_has_nothing_to_explain(command, tmp_path):
    write_video(tmp_path / "room.mp4", (Frame(to_stamp(n / 10), empty_room()) for n in range(3)))
    refusal = command("explain", tmp_path / "room.mp4", "-o", tmp_path / "why.png", status=2)
    assert "room.mp4: nobody is seen" in refusal.err
    assert not (tmp_path / "why.png").exists()


def test_it_says_why_a_taught_action_did_not_fire(command, tmp_path, caplog):
    command("teach", data_set(tmp_path / "takes", "cheer"), "-o", model := tmp_path / "model")
    other = saved(tmp_path / "other.npz", performed("swipe_left"))
    command("explain", other, "--model", model, "-o", tmp_path / "why.svg")
    assert re.search(r"No event: the nearest, cheer, has \d+% and needs 70%", caplog.text)
    assert "earest example" in (tmp_path / "why.svg").read_text()
    late = command(
        "explain", other, "--model", model, "-o", tmp_path / "late.png", "--at", "99", status=2
    )
    assert "nobody is seen at 99 s" in late.err
