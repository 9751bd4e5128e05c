"""One frame's people and their actions, as the outlets that show them take it."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any, Protocol

from rclpy.node import Node
from std_msgs.msg import Header

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.pipeline.status import Status

# By the package that each needs: its class, and what it publishes.
_OPTIONAL = {
    "vision_msgs": ("detections", "DetectionOutlet", "actions and label_info are"),
    "tf2_msgs": ("frames", "FrameOutlet", "People's TF frames are"),
    "hri_msgs": ("humans", "HumanOutlet", "The topics of ROS4HRI are"),
}


@dataclass(frozen=True)
class View:
    header: Header
    people: Skeletons
    status: Status
    mounting: Mounting
    picture: Callable[[], Pixels | None]  # upright; decoded only if it is asked for


class ViewOutlet(Protocol):
    def publish(self, view: View) -> None: ...


def optional_outlet(node: Node, package: str) -> Any:
    """None, with a word of why, where the package is missing."""
    module, name, topics = _OPTIONAL[package]
    if find_spec(package):
        return getattr(import_module(f"{__package__}.{module}"), name)(node)
    node.get_logger().info(f"{topics} off, since {package} isn't installed")
    return None


def body_id(node: Node, track: int) -> str:
    """Differs between cameras, and is fit for a topic's name."""
    return f"{node.get_namespace().strip('/').replace('/', '_') or 'person'}_{track}"
