import json
import shutil
from collections import defaultdict
from contextlib import ExitStack

import pytest
import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from std_srvs.srv import SetBool

from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.scene import Performer, draw_scene
from skeleton_ar.system.cache import cache_folder
from support.processes import started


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
            self.listen(kind, topic)

    def listen(self, kind, topic, qos=100):
        self.node.create_subscription(kind, topic, self.heard[topic].append, qos)

    def wait_until(self, condition):
        while not condition():
            rclpy.spin_once(self.node, timeout_sec=0.01)

    def events(self, topic="events"):
        return [json.loads(message.data) for message in self.heard[topic]]

    def wait_for_start(self, after=0, topic="events"):
        """The first start past that many events."""

        def starts():
            return [event for event in self.events(topic)[after:] if event["phase"] == "start"]

        self.wait_until(starts)
        return starts()[0]

    def statuses(self):
        return [status for report in self.heard["/diagnostics"] for status in report.status]

    def wait_for_nodes(self, *names):
        """Until each has been heard, so that nothing it publishes later is missed."""
        wanted = {f"/skeleton_ar/{name}" for name in names}
        self.wait_until(lambda: wanted <= {status.name for status in self.statuses()})

    def set_parameter(self, node, name, value):
        """What `ros2 param set` calls."""
        client = self.node.create_client(SetParameters, f"{node}/set_parameters")
        client.wait_for_service()
        change = rclpy.Parameter(name, value=value).to_parameter_msg()
        answer = client.call_async(SetParameters.Request(parameters=[change]))
        self.wait_until(answer.done)
        return answer.result().results[0]

    def enable(self, enabled):
        client = self.node.create_client(SetBool, "enable")
        client.wait_for_service()
        self.wait_until((answer := client.call_async(SetBool.Request(data=enabled))).done)
        return answer.result()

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
    """Nodes that begin afresh, although this one process is the parent of them all."""
    shutil.rmtree(cache_folder("handovers"))
    with ExitStack() as stack:

        def node(name, *arguments, **options):
            return stack.enter_context(started(name, "--ros-args", *arguments, **options))

        yield node


@pytest.fixture(scope="session")
def waving(tmp_path_factory):
    path = tmp_path_factory.mktemp("videos") / "wave.mp4"
    write_video(path, draw_scene([Performer.doing(["wave"])]))
    return path


@pytest.fixture
def looping(tmp_path):
    (tmp_path / "loop.yaml").write_text("/**/camera: {ros__parameters: {loop: true}}")
    return "--params-file", tmp_path / "loop.yaml"
