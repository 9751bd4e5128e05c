"""What is published on a topic, and why one is silent."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy


class Offer(NamedTuple):
    """With the best quality of service that all of a topic's publishers give."""

    kind: str
    topic: str
    reliability: ReliabilityPolicy
    durability: DurabilityPolicy

    def qos(self, depth: int) -> QoSProfile:
        return QoSProfile(depth=depth, reliability=self.reliability, durability=self.durability)


def first_offer(node: Node, topics: Iterable[str], kinds: Collection[str]) -> Offer | None:
    for topic in topics:
        publishers = node.get_publishers_info_by_topic(topic)
        if fitting := [each for each in publishers if each.topic_type in kinds]:
            offers = {each.qos_profile.reliability for each in fitting}
            reliability = offers.pop() if len(offers) == 1 else ReliabilityPolicy.BEST_EFFORT
            lasting = {each.qos_profile.durability for each in fitting}
            durability = lasting.pop() if len(lasting) == 1 else DurabilityPolicy.VOLATILE
            return Offer(fitting[0].topic_type, topic, reliability, durability)
    return None


def explain_silence(node: Node, topic: str, kind: type, also: Collection[str] = ()) -> str:
    """With the topics of the right types, if this is none. `also` names further types."""
    topic, types = node.resolve_topic_name(topic), {f"sensor_msgs/msg/{kind.__name__}", *also}
    offered = {publisher.topic_type for publisher in node.get_publishers_info_by_topic(topic)}
    if offered & types:
        return f"Nothing arrives on {topic}"
    others = [
        name
        for name, theirs in node.get_topic_names_and_types()
        if types.intersection(theirs) and node.count_publishers(name)
    ]
    fault = f"{topic} is a {offered.pop()}" if offered else f"Nobody publishes {topic}"
    return f"{fault}. {kind.__name__} topics: {', '.join(others) or 'none'}"
