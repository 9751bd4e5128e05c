"""The launch file under launch_testing. It needs ROS 2, and the package built by colcon."""

import tempfile
import unittest
from pathlib import Path

import pytest

pytest.importorskip("launch_testing", reason="ROS 2's launch packages aren't installed")

from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription
from launch.substitutions import PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare
from launch_testing import asserts, post_shutdown_test
from launch_testing.actions import ReadyToTest

from skeleton_ar.io.video_writer import write_video
from skeleton_ar.sample.scene import Performer, draw_scene

FOLDER = tempfile.TemporaryDirectory()


@pytest.mark.launch_test
def generate_test_description():
    video = Path(FOLDER.name, "it's a: video.mp4")
    write_video(video, draw_scene([Performer.doing(["swipe_left", "wave"])]))
    file = PathJoinSubstitution([FindPackageShare("skeleton_ar"), "launch", "recognize.launch.py"])
    arguments = {"source": str(video), "namespace": "robot"}
    include = IncludeLaunchDescription(file, launch_arguments=arguments.items())
    return LaunchDescription([include, ReadyToTest()])


class TestRunning(unittest.TestCase):
    def test_gestures_are_announced(self, proc_output):
        proc_output.assertWaitFor("Person 1: swipe_left", timeout=120)
        proc_output.assertWaitFor("Person 1: wave", timeout=30)


@post_shutdown_test()
class TestShutdown(unittest.TestCase):
    def test_nodes_end_cleanly(self, proc_info):
        asserts.assertExitCodes(proc_info)
