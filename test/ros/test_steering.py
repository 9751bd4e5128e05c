import time

import psutil
import pytest
from std_msgs.msg import String

from skeleton_ar.cli.main import main
from skeleton_ar.io.codecs.points import decode_skeletons
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.ros.transport.messages import LATCHED_QOS
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.processes import started
from support.takes import data_set

pytestmark = pytest.mark.timeout(240)


def next_label(observer):
    return observer.wait_for_start(len(observer.events()))["label"]


def test_a_running_graph_learns_an_action_and_swaps_models(observer, looping, tmp_path):
    write_video(video := tmp_path / "swipes.mp4", draw_scene([Performer.doing(["swipe_left"] * 5)]))
    observer.listen(String, "teach_status", LATCHED_QOS)
    teach, folder = observer.node.create_publisher(String, "teach", 1), tmp_path / "lessons"

    def lesson(label):
        before = len(observer.heard["teach_status"])
        teach.publish(String(data=label))
        observer.wait_until(
            lambda: {s["state"] for s in observer.events("teach_status")[before:]} - {"watching"}
        )
        return observer.events("teach_status")[before:]

    assert (
        main(
            [
                "teach",
                str(data_set(tmp_path / "takes", "cheer")),
                "-o",
                str(other := tmp_path / "other"),
            ]
        )
        == 0
    )
    with started("skeleton-ar", "run", video, "--teach-into", folder, *looping):
        observer.wait_until(
            lambda: observer.heard["teach_status"] and teach.get_subscription_count()
        )
        assert "trained on 'wave' already" in lesson("Wave")[-1]["message"]
        assert next_label(observer) == "swipe_left"
        assert "no manifest" in observer.set_parameter("action", "model", str(tmp_path)).reason
        assert next_label(observer) == "swipe_left"
        assert observer.set_parameter("keyframe_selector", "model", str(other)).successful
        observer.wait_until(lambda: observer.events()[-1]["phase"] == "end")

        statuses = lesson("../next")
        assert [each["count"] for each in statuses][-3:] == [3, 4, 4]
        assert statuses[-1]["state"] == "saved"
        assert next_label(observer) == "../next"
        assert observer.set_parameter("action", "model", "shipped").successful
        assert next_label(observer) == "swipe_left"
        assert "would forget" in lesson("more")[-1]["message"]
    assert ModelFolder.open(folder).manifest.taught == ("cheer", "../next")
    assert not (tmp_path / "next").exists()
    assert {
        int(decode_skeletons(0, c).tracks[0]) for c in observer.heard["skeletons"] if c.width
    } == {1}
    assert not [s.message for s in observer.statuses() if s.level == s.ERROR]


def test_labels_are_limited_and_the_whole_graph_pauses(observer, swipe_and_wave, looping):
    with started("skeleton-ar", "run", swipe_and_wave[0], "--labels", "Wave", *looping) as run:
        assert next_label(observer) == "wave"
        assert observer.enable(False).success
        observer.wait_until(lambda: sum(s.message == "paused" for s in observer.statuses()) > 4)
        assert observer.events()[-1]["reason"] == "paused"
        seen, nodes = len(observer.heard["skeletons"]), psutil.Process(run.pid).children()
        until = time.monotonic() + 2
        observer.wait_until(lambda: time.monotonic() > until)
        assert len(observer.heard["skeletons"]) == seen
        assert not observer.node.count_subscribers("image_raw")
        assert not observer.node.count_subscribers("teach")

        assert "doesn't know 'jump'" in observer.set_parameter("action", "labels", "jump").reason
        assert observer.set_parameter("action", "labels", ["wave", "swipe_left"]).successful
        assert observer.set_parameter("action", "start_scores", "wave=1").successful
        assert observer.enable(True).success
        assert [next_label(observer), next_label(observer)] == ["swipe_left"] * 2
        assert all(node.is_running() for node in nodes)
