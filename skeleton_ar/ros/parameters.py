"""Every node's parameters, with their defaults. Imports no rclpy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.pose.settings import BACKENDS, PoseSettings


@dataclass(frozen=True)
class Parameter:
    name: str
    default: str | int | float | bool
    description: str
    choices: Sequence[str] = ()
    limits: tuple[float, float] | None = None

    def checked(self, value: Any) -> Any:
        """The value as the default's type. YAML reads a webcam's number, say, as an integer."""
        kind = type(self.default)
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
    "source", "", "Webcam number or device, video file or URL; empty for the drawn sample"
)
MODEL = Parameter("model", "", "Model folder; empty for the shipped gestures")
DEVICE = Parameter(
    "device", PoseSettings.device, "Where torch networks run: auto, cpu, cuda or cuda:N"
)
POSE = Parameter(
    "pose",
    PoseSettings.backend,
    "Pose back end; auto is keypoint_rcnn on CUDA, else blazepose",
    BACKENDS,
)
POSE_WEIGHTS = Parameter(
    "pose_weights", "", "BlazePose's folder or Keypoint R-CNN's file; empty to download them once"
)
VIDEO = Parameter("video", "", "File to save the annotated video in")

PARAMETERS = {
    "camera": (
        SOURCE,
        Parameter("frame_id", "camera", "The images' frame"),
        Parameter("wait_for_graph", True, "Start a file only once the other three nodes listen"),
    ),
    "keypoints": (
        POSE,
        POSE_WEIGHTS,
        DEVICE,
        Parameter(
            "min_score", PoseSettings.min_score, "How sure to be of a person", limits=(0.05, 0.99)
        ),
        Parameter("max_people", PoseSettings.max_people, "Most people to follow", limits=(1, 16)),
    ),
    "keyframe_selector": (MODEL, DEVICE),
    "action": (
        MODEL,
        DEVICE,
        Parameter(
            "image_buffer_mb", 128, "Room for images that await their skeletons", limits=(1, 4096)
        ),
    ),
    "monitor": (
        VIDEO,
        Parameter("window", True, "Show the annotated video where there is a display"),
    ),
}
