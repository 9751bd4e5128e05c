"""Subscribes to anybody's camera: raw or compressed, reliable or best effort."""

from collections import deque
from collections.abc import Callable

import numpy as np
from rclpy.node import Node
from rclpy.qos import QoSProfile, ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import CompressedImage, Image

from skeleton_ar.core.stamps import SECOND, Stamp, header_stamp
from skeleton_ar.ros.messages import IMAGE_QOS, AnyImage
from skeleton_ar.ros.timing import steady_timer
from skeleton_ar.ros.topics import explain_silence

_KINDS = {f"sensor_msgs/msg/{kind.__name__}": kind for kind in (Image, CompressedImage)}
_GAPS_JUDGED = 60
_TOLERATED_LOSS = 0.1


class CameraFeed:
    """Waits for the camera and matches it, also when another takes its place."""

    def __init__(self, node: Node, topic: str, callback: Callable[[AnyImage], None]) -> None:
        self._node, self._topic, self._callback = node, node.resolve_topic_name(topic), callback
        self._offer: tuple[type, str, ReliabilityPolicy] | None = None
        self._subscription: Subscription | None = None
        self._stamps: deque[Stamp] = deque(maxlen=_GAPS_JUDGED + 1)
        self.received = 0
        self._timer = steady_timer(node, 0.05, self._match)

    def explain_silence(self) -> str:
        if len(self._stamps) > 1 and self._stamps[-1] == self._stamps[-2]:
            return f"The header stamps on {self._topic} don't advance"
        topic = self._offer[1] if self._offer else self._topic
        return explain_silence(self._node, topic, Image, CompressedImage)

    def explain_losses(self) -> str | None:
        """Gaps in the stamps show what best effort has lost."""
        best_effort = self._offer and self._offer[2] == ReliabilityPolicy.BEST_EFFORT
        gaps = np.diff(self._stamps.copy())
        gaps = gaps[(gaps > 0) & (gaps < SECOND)]
        if not best_effort or len(gaps) < _GAPS_JUDGED / 2:
            return None
        sent = np.maximum((gaps / np.percentile(gaps, 20)).round(), 1).sum()
        if len(gaps) > (1 - _TOLERATED_LOSS) * sent:
            return None
        return (
            f"Frames are lost on {self._topic}, which is best effort. Have the camera publish "
            "reliably, or use its compressed topic"
        )

    def _match(self) -> None:
        offer = self._offered(self._topic) or self._offered(f"{self._topic}/compressed")
        if offer in (None, self._offer):
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        kind, topic, reliability = self._offer = offer
        qos = QoSProfile(depth=IMAGE_QOS.depth, reliability=reliability)
        self._subscription = self._node.create_subscription(kind, topic, self._receive, qos)
        self._timer.timer_period_ns = SECOND

    def _offered(self, topic: str) -> tuple[type, str, ReliabilityPolicy] | None:
        publishers = self._node.get_publishers_info_by_topic(topic)
        if not (cameras := [each for each in publishers if each.topic_type in _KINDS]):
            return None
        offers = {camera.qos_profile.reliability for camera in cameras}
        reliability = offers.pop() if len(offers) == 1 else ReliabilityPolicy.BEST_EFFORT
        return _KINDS[cameras[0].topic_type], topic, reliability

    def _receive(self, image: AnyImage) -> None:
        if not header_stamp(image):
            image.header.stamp = self._node.get_clock().now().to_msg()
        self._stamps.append(header_stamp(image))
        self.received += 1
        self._callback(image)
