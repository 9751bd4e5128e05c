"""Subscribing to other people's cameras, and saying why a topic is silent."""

from collections.abc import Callable

from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import Image

from skeleton_ar.ros.messages import IMAGE_QOS


def subscribe_when_published(node: Node, topic: str, callback: Callable[[Image], None]) -> None:
    """Wait for the camera, and match its reliability: either kind fails with the other."""
    topic = node.resolve_topic_name(topic)

    def subscribe_if_published() -> None:
        if publishers := node.get_publishers_info_by_topic(topic):
            timer.cancel()
            offers = {publisher.qos_profile.reliability for publisher in publishers}
            reliability = offers.pop() if len(offers) == 1 else ReliabilityPolicy.BEST_EFFORT
            qos = QoSProfile(depth=IMAGE_QOS.depth, reliability=reliability)
            node.create_subscription(Image, topic, callback, qos)

    timer = node.create_timer(0.1, subscribe_if_published)


def explain_silence(node: Node, topic: str, kind: type) -> str:
    """Why there is no input, with the topics of its type if nobody publishes it."""
    topic = node.resolve_topic_name(topic)
    if node.count_publishers(topic):
        return f"Nothing arrives on {topic}"
    others = [
        name
        for name, kinds in node.get_topic_names_and_types()
        if f"sensor_msgs/msg/{kind.__name__}" in kinds and node.count_publishers(name)
    ]
    return f"Nobody publishes {topic}. {kind.__name__} topics: {', '.join(others) or 'none'}"
