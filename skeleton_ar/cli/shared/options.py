"""Options that several commands share."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.options import DEVICE, MAX_PEOPLE, MOUNTING, POSE, POSE_WEIGHTS, Parameter

if TYPE_CHECKING:
    from skeleton_ar.models.folder import ModelFolder

CAMERA = Parameter("topic", "", "The image topic of a bag that has several"), *MOUNTING
POSES = POSE, POSE_WEIGHTS, DEVICE, MAX_PEOPLE


def add_options(parser: ArgumentParser, *parameters: Parameter) -> None:
    for each in parameters:
        add = partial(
            parser.add_argument, f"--{each.name}".replace("_", "-"), help=each.description
        )
        if each.default is False:
            add(action="store_true")
        else:
            add(type=type(each.default), default=each.default, choices=each.choices or None)


def add_recordings(parser: ArgumentParser, kinds: str, read_as: type = Path) -> None:
    parser.add_argument("recordings", nargs="+", type=read_as, metavar="RECORDING", help=kinds)


def mounting(arguments: Namespace) -> Mounting:
    return Mounting(arguments.rotate, arguments.mirrored)


def pose_settings(arguments: Namespace, model: "ModelFolder | None" = None) -> PoseSettings:
    given = PoseSettings.from_options(vars(arguments))
    return model.suited(given) if model else given.resolved()


def teaching_poses(arguments: Namespace, base: "ModelFolder | None") -> PoseSettings:
    return replace(pose_settings(arguments, base), hands=True)


def require_rclpy() -> None:
    if find_spec("rclpy") is None:
        raise InputError("this needs rclpy: source ROS 2, or install skeleton_ar's [ros] extra")
