"""Every node's parameters, with their defaults. Imports no rclpy."""

from typing import get_args

from skeleton_ar.core.schema import field_types
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline import options
from skeleton_ar.pipeline.options import Parameter

USE_SIM_TIME = Parameter("use_sim_time", False, "Follow the time on /clock")
OUTPUT_BAG = Parameter("output_bag", "", "Folder to record the graph's outputs in, as a bag")
TEACH_INTO = Parameter("teach_into", "", "Model folder that lessons are saved in; none if empty")
_ENABLED = Parameter("enabled", True, "False pauses recognition", live=True)
# The action node has these too, with its model's values as their defaults.
THRESHOLDS = tuple(
    Parameter(name, 0.0, description, limits=get_args(field_types(Thresholds)[name])[1], live=True)
    for name, description in {
        "start_score": "The probability that starts an action",
        "keep_score": "The probability that keeps it going",
        "confirm_seconds": "How long start_score must hold",
        "release_seconds": "How long the probability must stay under keep_score",
        "late_seconds": "The summed probability that reports an uncertain action at its end",
        "video_weight": "The action network's share of the logits",
    }.items()
)

PARAMETERS = {
    "camera": (
        options.SOURCE,
        options.SIZE,
        options.FPS,
        Parameter("frame_id", "camera", "The images' frame"),
        Parameter("wait_for_graph", True, "Start a file only once the other three nodes listen"),
        Parameter("monitored", False, "Wait for the monitor too"),
        Parameter("bag_topic", "", "The image topic of a bag that has several"),
        options.RATE,
        Parameter("loop", False, "Play a file again and again"),
        Parameter("clock", False, "Keep a file's own stamps, and publish them as /clock"),
        *options.GEOMETRY,
    ),
    "keypoints": (
        options.MODEL,
        options.POSE,
        options.POSE_WEIGHTS,
        options.DEVICE,
        Parameter(
            "min_score", PoseSettings.min_score, "How sure to be of a person", limits=(0.05, 0.99)
        ),
        options.MAX_PEOPLE,
        *options.MOUNTING,
        *options.GEOMETRY,
        TEACH_INTO,
        _ENABLED,
    ),
    "keyframe_selector": (options.MODEL, options.DEVICE),
    "action": (
        options.MODEL,
        options.DEVICE,
        Parameter(
            "image_buffer_mb", 128, "Room for images that await their skeletons", limits=(1, 4096)
        ),
        *options.MOUNTING,
        *options.ANNOUNCING,
        options.PLAN,
        TEACH_INTO,
        _ENABLED,
    ),
    "monitor": (
        options.VIDEO,
        OUTPUT_BAG,
        options.OVERWRITE,
        Parameter("window", True, "Show the annotated video where there is a display"),
    ),
}
