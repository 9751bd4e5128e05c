"""Greets whoever waves. Start the graph, and then: python examples/greeter.py"""

import json
from contextlib import suppress

import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.node import Node
from std_msgs.msg import String


class Greeter(Node):
    def __init__(self) -> None:
        super().__init__("greeter")
        self.speech = self.create_publisher(String, "speech", 10)
        self.create_subscription(String, "/skeleton_ar/events", self.on_event, 10)

    def on_event(self, message: String) -> None:
        event = json.loads(message.data)
        # Each action comes twice: once it is certain, and again when it is over.
        if event["label"] == "wave" and event["phase"] == "start":
            greeting = f"Hello, person {event['track']}!"
            self.get_logger().info(greeting)
            self.speech.publish(String(data=greeting))


if __name__ == "__main__":
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(Greeter())
