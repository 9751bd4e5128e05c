"""How the action node tells the others which model to run, and whether to run at all."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass

from rclpy.node import Node
from std_msgs.msg import String

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.schema import typed
from skeleton_ar.ros.transport.messages import LATCHED_QOS


@dataclass(frozen=True)
class Control:
    paused: bool = False
    model: str | None = None  # None until it is changed
    model_hash: int = 0  # so that a folder whose content has changed is news too

    def to_message(self) -> String:
        return String(data=json.dumps(asdict(self)))


def follow_control(node: Node, handle: Callable[[Control], None]) -> None:
    def hear(message: String) -> None:
        try:
            fields = json.loads(message.data)
        except ValueError:
            raise InputError("a message on control is no JSON") from None
        handle(typed(Control, fields, "control"))

    node.create_subscription(String, "control", hear, LATCHED_QOS)
