"""Where each person is in a plan."""

import json
from collections.abc import Sequence

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import String

from skeleton_ar.core.event import Event
from skeleton_ar.core.time.stamps import Stamp
from skeleton_ar.steps.plans.follower import Message, PlanFollower
from skeleton_ar.steps.plans.script import Expected

# Latched, so that a robot that starts late can learn how far the task has got.
PROGRESS_QOS = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class ProgressOutlet:
    def __init__(self, node: Node, script: Sequence[Expected]) -> None:
        self._node, self._follower, self._stamp = node, PlanFollower(script), 0
        self._publisher = node.create_publisher(String, "progress", PROGRESS_QOS)

    def update(self, stamp: Stamp, events: list[Event], present: list[int]) -> None:
        self._stamp = stamp
        self._send(self._follower.update(stamp, events, present))

    def close(self) -> None:
        self._send(self._follower.finish(self._stamp))

    def _send(self, messages: list[Message]) -> None:
        for each in messages:
            self._publisher.publish(String(data=json.dumps(each)))
            self._node.get_logger().info("Person {track}: {progress} {step}".format(**each))
