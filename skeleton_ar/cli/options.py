"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.pose.settings import PoseSettings
from skeleton_ar.ros.parameters import DEVICE, MAX_PEOPLE, POSE, POSE_WEIGHTS, Parameter


def add_option(parser: ArgumentParser, parameter: Parameter) -> None:
    parser.add_argument(
        "--" + parameter.name.replace("_", "-"),
        type=type(parameter.default),
        default=parameter.default,
        choices=parameter.choices or None,
        help=parameter.description,
    )


def add_topic_option(parser: ArgumentParser) -> None:
    parser.add_argument("--topic", default="", help="The image topic of a bag that has several")


def add_pose_options(parser: ArgumentParser) -> None:
    for parameter in (POSE, POSE_WEIGHTS, DEVICE, MAX_PEOPLE):
        add_option(parser, parameter)


def add_recording_options(parser: ArgumentParser) -> None:
    """For a command that looks for people in recordings."""
    add_topic_option(parser)
    add_pose_options(parser)


def pose_settings(arguments: Namespace) -> PoseSettings:
    weights = Path(arguments.pose_weights) if arguments.pose_weights else None
    return PoseSettings(
        arguments.pose, weights, arguments.device, max_people=arguments.max_people
    ).resolved()


def require_rclpy() -> None:
    if find_spec("rclpy") is None:
        raise InputError("this needs rclpy: source ROS 2, or install skeleton_ar's [ros] extra")
