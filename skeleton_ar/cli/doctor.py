"""Say what this machine has, and how to mend what it lacks."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from skeleton_ar.cli.shared.options import POSES, add_options, pose_settings, require_rclpy
from skeleton_ar.core.errors import BAD_INPUT, InputError
from skeleton_ar.io.sources.source import open_source
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator, has_weights
from skeleton_ar.pipeline.options import MODEL
from skeleton_ar.ros.discovery import USER_SETTINGS
from skeleton_ar.system.child_python import failure_of
from skeleton_ar.system.device import gpu_fault, has_gpu_driver, resolve_device
from skeleton_ar.system.torch_on_demand import has_torch
from skeleton_ar.viz.window import window_obstacle


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--prepare", action="store_true", help="Get ready to work offline")
    add_options(parser, MODEL, *POSES)


def execute(arguments: Namespace) -> int:
    """Only a model that can't be used, or a failure to prepare, is an error."""
    checks: dict[str, Callable[[], str]] = {
        "Python": _python,
        "ROS": _ros,
        "Network": _network,
        "vision_msgs": _vision_msgs,
        "GPU": _gpu,
        "Camera": _camera,
        "Window": _window,
        "Weights": lambda: _weights(arguments),
        "Model": lambda: _model(arguments),
    }
    failed = set()
    for name, check in checks.items():
        try:
            print(f"ok  {name:<12}{check()}", flush=True)
        except (InputError, OSError) as error:
            print(f"--  {name:<12}{error}", flush=True)
            failed.add(name)
    return BAD_INPUT if "Model" in failed or (arguments.prepare and "Weights" in failed) else 0


def _python() -> str:
    torch = f"with torch {version('torch')}" if has_torch() else "without torch, which train needs"
    return f"{sys.version.split()[0]}, {torch}"


def _ros() -> str:
    require_rclpy()
    # Apart, since one that was built for another Python may crash.
    if cause := failure_of("-c", "import rclpy.node, sensor_msgs.msg, diagnostic_msgs.msg"):
        raise InputError(f"{cause}. Make the virtual environment from the Python that ROS uses")
    launching = "" if find_spec("launch_ros") else "; no ros2 launch, so use skeleton-ar run"
    return os.environ.get("ROS_DISTRO", "Jazzy's wheels") + launching


def _network() -> str:
    chosen = [f"{name}={os.environ[name]}" for name in USER_SETTINGS if name in os.environ]
    others = f"; ros2 launch and run --topic follow {', '.join(chosen)}" if chosen else ""
    return f"run keeps its camera on this machine, unless given --network{others}"


def _vision_msgs() -> str:
    if not find_spec("vision_msgs"):
        raise InputError("no actions topic. With ROS: sudo apt install ros-$ROS_DISTRO-vision-msgs")
    return "the actions topic is published"


def _gpu() -> str:
    if not has_gpu_driver():
        raise InputError("no NVIDIA driver, so everything runs on the CPU, which is enough")
    if fault := gpu_fault():
        raise InputError(f"{fault}. Install a build of torch that suits the driver and card")
    import torch

    return torch.cuda.get_device_name()


def _camera() -> str:
    faults = []
    for device in sorted(Path("/dev").glob("video*")):
        try:
            height, width = next(open_source(str(device)).frames()).image.shape[:2]
            return f"{device}, {width}×{height}"
        except InputError as error:
            faults.append(error)
    raise faults[0] if faults else InputError("no webcam. Plug one in, or use a file, URL or topic")


def _window() -> str:
    if obstacle := window_obstacle():
        raise InputError(f"{obstacle}. To see the picture later, give run --video")
    return "the annotated picture can be shown"


def _weights(arguments: Namespace) -> str:
    try:
        pose = pose_settings(arguments, ModelFolder.open(arguments.model, needs=None))
    except InputError:  # the next check names the model's fault
        pose = pose_settings(arguments)
    if not arguments.prepare and not has_weights(pose):
        raise InputError(f"{pose.backend}'s come with the first run, or now with doctor --prepare")
    create_estimator(replace(pose, hands=pose.hands or arguments.prepare))  # as train wants them
    return f"{pose.backend} needs no network"


def _model(arguments: Namespace) -> str:
    model = ModelFolder.open(arguments.model, needs=None)
    if arguments.prepare and model.manifest.task == "actions":
        Networks.open(model, resolve_device(arguments.device))
    kind = model.manifest.architecture if len(model.manifest.trained) > 1 else "taught"
    return f"{kind}, of {', '.join(model.manifest.labels[1:])}"
