"""The settings that commands and nodes share. `ros2 launch` imports this, so it needs no NumPy."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeAlias

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.mounting import ROTATIONS
from skeleton_ar.perception.settings import BACKENDS, PEOPLE_LIMIT, PoseSettings

Value: TypeAlias = str | int | float | bool
# In order. Each is also a node's name.
STAGES = ("camera", "keypoints", "keyframe_selector", "action")


@dataclass(frozen=True)
class Parameter:
    name: str
    default: Value
    description: str
    choices: Sequence[Value] = ()
    limits: tuple[float, float] | None = None
    live: bool = False  # may be changed while the node runs
    listed: bool = False  # text that may also be given as a list

    def parsed(self, value: Value) -> Any:
        """The same as `checked`, but launch gives every argument as text."""
        if isinstance(value, str) and not isinstance(self.default, str):
            with suppress(ValueError):
                value = json.loads(value.lower())
        return self.checked(value)

    def checked(self, value: Any) -> Any:
        """The value as the default's type. YAML reads a webcam's number, say, as an integer."""
        kind = type(self.default)
        if self.listed and isinstance(value, list | None):  # ROS has no type for an empty list
            value = json.dumps(value) if value else ""
        if type(value) is int and kind in (str, float):
            value = kind(value)
        if type(value) is not kind:
            raise InputError(f"parameter {self.name} must be a {kind.__name__}, not {value!r}")
        if self.choices and value not in self.choices:
            raise InputError(f"parameter {self.name} must be one of {self.choices}, not {value!r}")
        if self.limits and not self.limits[0] <= float(value) <= self.limits[1]:
            low, high = self.limits
            raise InputError(f"parameter {self.name} must be from {low} to {high}, not {value!r}")
        return value


SOURCE = Parameter(
    "source", "", "Webcam number or device, video, bag or URL; empty for the drawn sample"
)
SIZE = Parameter("size", "", "The picture size to ask a webcam for, such as 1280x720")
FPS = Parameter("fps", 0.0, "The frame rate to ask a webcam for", limits=(0, 1000))
MOUNTING = (
    Parameter("rotate", 0, "Degrees to turn the pictures clockwise, until upright", ROTATIONS),
    Parameter("mirrored", False, "The pictures are mirror images, as a selfie camera's may be"),
)
GEOMETRY = (
    Parameter("calibration", "", "The camera's calibration file, as ROS saves it"),
    Parameter("fov", 0.0, "Or else its horizontal field of view, in degrees", limits=(0, 170)),
    Parameter("depth_topic", "", "Registered depth, if it isn't found beside the images"),
    Parameter("camera_info_topic", "", "The camera's info, if it isn't found beside the images"),
)
ANNOUNCING = (
    Parameter(
        "labels", "", "The only actions to announce, such as wave,stop", live=True, listed=True
    ),
    Parameter(
        "start_scores",
        "",
        "A start_score for some labels, such as wave=0.9",
        live=True,
        listed=True,
    ),
)
MODEL = Parameter("model", "", "Model folder; empty or shipped for the shipped gestures", live=True)
DEVICE = Parameter("device", PoseSettings.device, "Where networks run: auto, cpu, cuda or cuda:N")
POSE = Parameter(
    "pose",
    PoseSettings.backend,
    "Pose back end; auto is what the model was trained with, or the device's for the shipped one",
    BACKENDS,
)
POSE_WEIGHTS = Parameter(
    "pose_weights", "", "BlazePose's folder or Keypoint R-CNN's file; empty to download them once"
)
PLAN = Parameter("plan", "", "A plan of the model's steps, to follow each person through")
VIDEO = Parameter("video", "", "File to save the annotated video in")
OVERWRITE = Parameter("overwrite", False, "Replace a video, bag or label file that exists")
RATE = Parameter("rate", 1.0, "How many times faster than real time to play", limits=(0.1, 50))
MAX_PEOPLE = Parameter(
    "max_people", PoseSettings.max_people, "Most people to follow", limits=(1, PEOPLE_LIMIT)
)
