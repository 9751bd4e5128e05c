import json
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from geometry_msgs.msg import PoseArray, PoseStamped
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from visualization_msgs.msg import MarkerArray

from skeleton_ar.cli.main import main
from skeleton_ar.io.codecs.camera_info import camera_info_fields
from skeleton_ar.io.codecs.depth import in_millimetres
from skeleton_ar.io.codecs.points import decode_placements
from skeleton_ar.ros.transport.messages import image_message, make_header
from skeleton_ar.synthetic.room import CAMERA, film_in_depth
from skeleton_ar.synthetic.scene import Performer
from support.bags import EPOCH, write_bag
from support.processes import started

pytestmark = pytest.mark.timeout(180)
STAGES = ("keypoints", "keyframe_selector", "action")
APPROACH = Path(__file__).parents[2] / "examples/approach.py"
PLACE = (0.3, -0.2, 2.6)


@pytest.fixture(scope="module")
def frames():
    performer = Performer.doing(["wave"])
    return list(film_in_depth(performer, np.tile(PLACE, (len(performer.points), 1))))


def test_a_depth_camera_places_a_wave_and_the_example_drives_there(observer, start, frames):
    def publisher(kind, topic):
        return observer.node.create_publisher(kind, f"/cam/{topic}", qos_profile_sensor_data)

    colour, depth = (
        publisher(Image, "color/image_raw"),
        publisher(Image, "aligned_depth_to_color/image_raw"),
    )
    info = publisher(CameraInfo, "color/camera_info")
    topics = {
        "people": PoseArray,
        "markers": MarkerArray,
        "skeletons_3d": PointCloud2,
        "/goal_pose": PoseStamped,
    }
    for topic, kind in topics.items():
        observer.listen(kind, topic)
    stages = [start(name, "-r", "image_raw:=/cam/color/image_raw") for name in STAGES]
    with started(sys.executable, APPROACH):
        observer.wait_until(
            lambda: colour.get_subscription_count() == 2 and depth.get_subscription_count()
        )
        observer.wait_until(lambda: observer.node.count_publishers("/goal_pose"))
        observer.wait_for_nodes(*STAGES)
        began = time.time_ns()
        for number, frame in enumerate(frames):
            observer.wait_until(lambda due=began + frame.stamp: time.time_ns() >= due)
            header = make_header(began + frame.stamp, "optical")
            info.publish(CameraInfo(header=header, **camera_info_fields(CAMERA)))
            colour.publish(image_message(header, frame.image[::2, ::2]))
            if number % 3 == 0:  # slower than the colour, after it, and of another size
                depth.publish(
                    image_message(header, in_millimetres(frame.depth.read()[::4, ::4]), "16UC1")
                )
        observer.wait_until(lambda: observer.heard["/goal_pose"])
    event, heard = observer.wait_for_start(), observer.heard
    assert (event["position_from"], event["image_size"]) == ("depth", [320, 240])
    assert event["position"] == pytest.approx(PLACE, abs=0.1)
    assert decode_placements(heard["skeletons_3d"][-1])[1].position == pytest.approx(PLACE, abs=0.1)
    goal = heard["/goal_pose"][0]
    assert goal.header.frame_id == "optical"
    assert (goal.pose.position.x, goal.pose.position.z) == pytest.approx((0.3, 1.6), abs=0.35)
    assert "1: wave" in {mark.text[:7] for array in heard["markers"] for mark in array.markers}
    assert ("people", "1") in {
        (v.key, v.value) for status in observer.statuses() for v in status.values
    }
    stages[-1].terminate()
    assert stages[-1].communicate()[1].count("since hri_msgs isn't installed") == 1


def test_a_bags_depth_counts_offline_and_live_and_a_video_needs_a_fov(
    frames, waving, tmp_path, capfd
):
    def event(*arguments):
        assert main(list(map(str, arguments))) == 0
        return json.loads(capfd.readouterr().out)

    messages = [
        (f"/oak/{topic}", EPOCH + frame.stamp, content)
        for frame in frames
        for topic, content in (
            ("rgb/camera_info", CAMERA),
            ("rgb/image_raw/compressed", frame.image),
            ("stereo/image_raw", frame.depth.read()[::4, ::4].copy()),
        )
    ]
    bag = write_bag(tmp_path / "bag", messages, arrivals=[n / 45 for n in range(len(messages))])
    for found in (event("recognize", bag), event("run", bag)):
        assert (found["position"], found["position_from"]) == (
            pytest.approx(PLACE, abs=0.1),
            "depth",
        )
    plain, sized = event("recognize", waving), event("recognize", waving, "--fov", 60)
    assert (plain["position"], plain["position_from"], plain["image_size"]) == (
        None,
        None,
        [640, 480],
    )
    assert (sized["position"][2], sized["position_from"]) == (pytest.approx(2.6, rel=0.15), "size")
