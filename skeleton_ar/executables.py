"""What the installed executables call. Imports nothing that the system's Python may lack."""

import os
import runpy
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path

_NEEDED = ("rosbags", "onnxruntime", "ai_edge_litert")


def lacks_libraries() -> bool:
    return not all(map(find_spec, _NEEDED))


def move_to_environment(module: str) -> None:
    """colcon binds executables to its own Python, so they go on in the active environment's."""
    environment = os.environ.get("VIRTUAL_ENV")
    if environment and Path(environment).resolve() != Path(sys.prefix).resolve():
        python = f"{environment}/bin/python"
        os.execv(python, [python, "-m", module, *sys.argv[1:]])
    print(
        f"error: {sys.executable} lacks skeleton_ar's libraries. Install requirements.txt "
        "in a virtual environment, and activate that",
        file=sys.stderr,
    )
    sys.exit(2)


def _run(module: str) -> None:
    if lacks_libraries():
        move_to_environment(module)
    runpy.run_module(module, run_name="__main__")


command = partial(_run, "skeleton_ar")
camera = partial(_run, "skeleton_ar.ros.nodes.camera")
keypoints = partial(_run, "skeleton_ar.ros.nodes.keypoints")
keyframe_selector = partial(_run, "skeleton_ar.ros.nodes.keyframe_selector")
action = partial(_run, "skeleton_ar.ros.nodes.action")
monitor = partial(_run, "skeleton_ar.ros.nodes.monitor")
