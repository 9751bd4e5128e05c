"""How other nodes use the graph."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from std_msgs.msg import String

from skeleton_ar.io.video_writer import write_video
from skeleton_ar.synthetic.scene import Performer, draw_scene
from support.message_packages import HRI_MSGS, TF2_MSGS, VISION_MSGS, environment_with
from support.processes import started

pytestmark = pytest.mark.timeout(240)
GREETER = Path(__file__).parents[2] / "examples/greeter.py"
# The generated libraries must be on the loader's path when a process starts.
LISTENER = """
import json, rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from hri_msgs.msg import Gesture, IdsList, NormalizedRegionOfInterest2D, Skeleton2D
from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import Image
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray, LabelInfo
rclpy.init()
node, waves, infos = rclpy.create_node("listener", namespace="/skeleton_ar"), [], []
def hear(array):
    waves.extend(d for d in array.detections if d.results[0].hypothesis.class_id == "wave")
node.create_subscription(Detection2DArray, "actions", hear, 10)
while not waves:
    rclpy.spin_once(node)
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(LabelInfo, "label_info", lambda info: infos.append(info), latched)
while not infos:
    rclpy.spin_once(node)
def first(kind, topic, wanted=bool):
    heard = []
    node.create_subscription(kind, topic, lambda m: wanted(m) and heard.append(m), 10)
    while not heard:
        rclpy.spin_once(node)
    return heard[0]
(name,) = first(IdsList, "/humans/bodies/tracked", lambda tracked: tracked.ids).ids
body = f"/humans/bodies/{name}"
first(Gesture, f"{body}/gesture", lambda seen: seen.gesture == Gesture.WAVING)
roi, crop = first(NormalizedRegionOfInterest2D, f"{body}/roi"), first(Image, f"{body}/cropped")
shoulder = first(Skeleton2D, f"{body}/skeleton2d").skeleton[Skeleton2D.LEFT_SHOULDER]
frames = first(TFMessage, "/tf").transforms
wave, box = waves[0], waves[0].bbox
print(json.dumps({
    "shoulder": [shoulder.x, shoulder.y],
    "heights": [roi.ymax - roi.ymin, crop.height / 480],
    "range": first(PointStamped, f"{body}/position").point.z,
    "frames": {f.child_frame_id: [f.header.frame_id, f.transform.translation.y] for f in frames},
    "person": [wave.id, wave.header.frame_id],
    "box": [box.center.position.x, box.center.position.y, box.size_y],
    "scores": [each.hypothesis.score for each in wave.results],
    "labels": [[each.class_id, each.class_name] for each in infos[0].class_map],
}))
"""


def test_one_of_two_cameras_is_paused_retuned_and_greeted(observer, waving, looping, tmp_path):
    write_video(clapping := tmp_path / "clap.mp4", draw_scene([Performer.doing(["clap"])]))
    observer.listen(String, "/other/events")
    observer.listen(String, "/speech")

    def let_the_other_clap_twice():
        for _ in range(2):
            observer.wait_for_start(len(observer.events("/other/events")), "/other/events")

    with (
        started(sys.executable, GREETER),
        started("skeleton-ar", "run", waving, *looping),
        started("skeleton-ar", "run", clapping, "--namespace", "other", *looping),
    ):
        observer.wait_for_start()
        assert observer.set_parameter("action", "enabled", False).successful
        let_the_other_clap_twice()
        paused = observer.events()
        assert paused[-1]["reason"] == "paused"

        assert "from 0 to 1" in observer.set_parameter("action", "start_score", 7).reason
        assert not observer.set_parameter("action", "model", "another").successful
        assert observer.set_parameter("action", "start_score", 1).successful
        assert observer.set_parameter("action", "enabled", True).successful
        let_the_other_clap_twice()
        assert observer.events() == paused

        assert observer.set_parameter("action", "start_score", 0.7).successful
        observer.wait_for_start(after=len(paused))
        observer.wait_until(lambda: observer.heard["/speech"])
    assert observer.heard["/speech"][0].data == "Hello, person 1!"
    for topic, label in (("events", "wave"), ("/other/events", "clap")):
        assert {event["label"] for event in observer.events(topic)} & {"wave", "clap"} == {label}


def test_the_optional_topics_have_real_messages(waving, looping, tmp_path):
    environment = environment_with("vision_msgs", VISION_MSGS, tmp_path)
    environment = environment_with("tf2_msgs", TF2_MSGS, tmp_path, environment)
    environment = environment_with("hri_msgs", HRI_MSGS, tmp_path, environment)
    with started("skeleton-ar", "run", waving, "--fov", 60, *looping, env=environment):
        heard = json.loads(
            subprocess.check_output([sys.executable, "-c", LISTENER], env=environment)
        )
    assert heard["shoulder"] == pytest.approx([357 / 640, 140 / 480], abs=0.03)
    assert heard["heights"] == pytest.approx([0.8, 0.8], abs=0.1)
    assert heard["range"] == pytest.approx(2.6, rel=0.15)
    assert heard["frames"]["body_skeleton_ar_1"][0] == "camera"
    assert heard["frames"]["l_shoulder_skeleton_ar_1"] == [
        "body_skeleton_ar_1",
        pytest.approx(0.17, abs=0.05),
    ]
    assert heard["person"] == ["1", "camera"]
    assert heard["box"] == pytest.approx([320, 250, 330], abs=40)
    assert heard["scores"] == sorted(heard["scores"], reverse=True)
    assert sum(heard["scores"]) == pytest.approx(1)
    assert heard["labels"][::11] == [[0, "background"], [11, "wave"]]
