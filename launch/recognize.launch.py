"""Recognise actions live: camera, keypoints, keyframe_selector and action, with a monitor."""

from launch import LaunchDescription

from skeleton_ar.ros.graph import ARGUMENTS, plan_graph
from skeleton_ar.ros.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(ARGUMENTS, plan_graph, __file__)
