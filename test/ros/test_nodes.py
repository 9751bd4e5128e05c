"""The executables as separate processes, watched over DDS."""

import json
import signal
import time
from collections import defaultdict
from contextlib import ExitStack

import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import Image, PointCloud2
from std_msgs.msg import String

from skeleton_ar.core.segment import Segment
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.io.video import read_video
from skeleton_ar.ros.messages import image_message, make_header, stamp_of
from support.processes import started

pytestmark = pytest.mark.timeout(180)
STAGES = ("keypoints", "keyframe_selector", "action")


class Observer:
    def __init__(self):
        self.node = rclpy.create_node("observer", namespace="/skeleton_ar")
        self.heard = defaultdict(list)
        for kind, topic in (
            (String, "events"),
            (PointCloud2, "skeletons"),
            (PointCloud2, "keyframes"),
            (DiagnosticArray, "/diagnostics"),
        ):
            self.node.create_subscription(kind, topic, self.heard[topic].append, 100)

    def wait_until(self, condition):
        while not condition():
            rclpy.spin_once(self.node, timeout_sec=0.01)

    def events(self):
        return [json.loads(message.data) for message in self.heard["events"]]

    def statuses(self):
        return [status for report in self.heard["/diagnostics"] for status in report.status]

    def wait_for_status(self, text):
        self.wait_until(lambda: any(text in status.message for status in self.statuses()))


@pytest.fixture
def observer():
    rclpy.init()
    observer = Observer()
    yield observer
    observer.node.destroy_node()
    rclpy.shutdown()


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda name, *arguments: stack.enter_context(started(name, "--ros-args", *arguments))


def test_four_executables_publish_the_right_events_and_stop_cleanly(
    observer, start, swipe_and_wave
):
    video, truth = swipe_and_wave
    stages = [start(name) for name in STAGES]
    camera = start("camera", "-p", f'source:="{video}"', "-p", "frame_id:=head")
    observer.wait_until(lambda: camera.poll() is not None)

    events, origin = observer.events(), stamp_of(observer.heard["skeletons"][0]) / 1e9
    assert [(event["id"], event["phase"], event["frame_id"]) for event in events] == [
        (number, phase, "head") for number in (1, 2) for phase in ("start", "end")
    ]
    found = [Segment(e["label"], e["start"] - origin, e["end"] - origin) for e in events[1::2]]
    assert match_segments(truth, found, 0.25) == Matches(found=2)
    skeletons, keyframes = (
        set(map(stamp_of, observer.heard[t])) for t in ("skeletons", "keyframes")
    )
    assert keyframes and keyframes <= skeletons
    counted = {s.name for s in observer.statuses() if "dropped" in [v.key for v in s.values]}
    assert counted == {f"/skeleton_ar/{name}" for name in ("camera", *STAGES)}

    for _ in range(2):  # as under ros2 launch
        for stage in stages:
            stage.send_signal(signal.SIGINT)
        time.sleep(0.02)
    for process in (camera, *stages):
        _, log = process.communicate()
        assert (process.returncode, "Traceback" in log) == (0, False), log


def test_a_foreign_camera_may_be_best_effort_send_rubbish_and_stall(
    observer, start, swipe_and_wave
):
    camera = observer.node.create_publisher(Image, "/foreign/image", qos_profile_sensor_data)
    for name in STAGES:
        start(name, "-r", "image_raw:=/foreign/image")
    observer.wait_until(lambda: camera.get_subscription_count() == 2)
    observer.wait_until(lambda: len({status.name for status in observer.statuses()}) == 3)
    observer.wait_for_status("Nothing arrives on /foreign/image")
    camera.publish(Image(encoding="32FC1"))
    observer.wait_for_status("'32FC1'")

    began = time.time_ns()
    for frame in read_video(swipe_and_wave[0]):
        due = began + frame.stamp
        observer.wait_until(lambda due=due: time.time_ns() >= due)
        camera.publish(image_message(make_header(due, "foreign"), frame.image[::2, ::2]))
        if len(observer.events()) == 3:
            break
    observer.wait_until(lambda: len(observer.events()) == 4)
    assert [(event["label"], event["reason"]) for event in observer.events()[1::2]] == [
        ("swipe_left", "finished"),
        ("wave", "input_ended"),
    ]


def test_a_wrong_topic_is_diagnosed_with_those_that_exist(observer, start):
    observer.node.create_publisher(Image, "/real/image", 1)
    start("keypoints", "-r", "image_raw:=/typo")
    observer.wait_for_status("Nobody publishes /typo")
    assert observer.statuses()[-1].message.endswith("Image topics: /real/image")
