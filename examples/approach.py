"""Sends a robot to whoever waves. Start the graph with a fov or camera info, and then run this."""

import json
import math
from contextlib import suppress

import rclpy
from geometry_msgs.msg import Pose, PoseArray, PoseStamped
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import String

METRES = 1.0


class Approach(Node):
    def __init__(self) -> None:
        super().__init__("approach")
        self.people = PoseArray()
        self.goals = self.create_publisher(PoseStamped, "goal_pose", 10)
        self.create_subscription(PoseArray, "/skeleton_ar/people", self.on_people, 10)
        self.create_subscription(String, "/skeleton_ar/events", self.on_event, 10)

    def on_people(self, people: PoseArray) -> None:
        self.people = people

    def on_event(self, message: String) -> None:
        event = json.loads(message.data)
        waves = event["label"] == "wave" and event["phase"] == "start"
        if waves and event["position"] and self.people.poses:
            person = min(
                self.people.poses, key=lambda each: math.dist(xyz(each), event["position"])
            )
            self.goals.publish(PoseStamped(header=self.people.header, pose=in_front_of(person)))


def xyz(pose: Pose) -> tuple[float, float, float]:
    return pose.position.x, pose.position.y, pose.position.z


def in_front_of(person: Pose) -> Pose:
    """Along the person's x axis, which is where they face, and turned to face them."""
    q, goal = person.orientation, Pose()
    goal.position.x = person.position.x + METRES * (1 - 2 * (q.y**2 + q.z**2))
    goal.position.y = person.position.y + METRES * 2 * (q.x * q.y + q.w * q.z)
    goal.position.z = person.position.z + METRES * 2 * (q.x * q.z - q.w * q.y)
    turned = goal.orientation
    turned.x, turned.y, turned.z, turned.w = q.y, -q.x, q.w, -q.z
    return goal


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Approach())
