"""Subscribes to anybody's camera: raw, compressed or video, reliable or best effort."""

import time
from collections import deque
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.node import Node
from rclpy.qos import ReliabilityPolicy
from rclpy.subscription import Subscription
from sensor_msgs.msg import Image

from skeleton_ar.core.time.stamp_mender import StampMender, Timing
from skeleton_ar.core.time.stamps import SECOND, Stamp, header_stamp
from skeleton_ar.io.codecs.cameras import CAMERA_TYPES, PACKET_TYPES, TRANSPORT_SUFFIXES
from skeleton_ar.io.codecs.images import SensorRange, decode_image, has_16_bits, refuse_depth
from skeleton_ar.io.codecs.packets import PacketDecoder, is_packet
from skeleton_ar.ros.transport import messages
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.ros.transport.topics import Offer, explain_silence, first_offer

_PACKETS_QUEUED = 30  # a lost one spoils the pictures up to the next keyframe
_EAGER = SECOND // 20  # how often to look for a camera until there is one
_GAPS_JUDGED = 60
_TOLERATED_LOSS = 0.1


class CameraFeed:
    """Waits for the camera and matches it, also when another takes its place."""

    def __init__(
        self, node: Node, topic: str, callback: Callable[[messages.AnyImage], None]
    ) -> None:
        self._node, self.topic, self._callback = node, node.resolve_topic_name(topic), callback
        self._offer: Offer | None = None
        self._paused = False
        self._subscription: Subscription | None = None
        self._stamps: deque[Stamp] = deque(maxlen=_GAPS_JUDGED + 1)
        self._replaced: deque[bool] = deque(maxlen=_GAPS_JUDGED)
        self._mender, self._video, self._sensor = StampMender(), PacketDecoder(), SensorRange()
        self.received = 0
        self._timer = steady_timer(node, _EAGER / SECOND, self._match)

    def explain_silence(self) -> str:
        if self._offer and not self._subscription:
            package = self._offer.kind.partition("/")[0]
            return f"{self._offer.topic} is a {self._offer.kind}; install {package}"
        if self._video.packets and not self._video.pictures:
            return f"The video on {self.topic} has had no keyframe yet"
        if len(self._stamps) > 1 and self._stamps[-1] == self._stamps[-2]:
            return f"The header stamps on {self.topic} don't advance"
        topic = self._offer.topic if self._offer else self.topic
        return explain_silence(self._node, topic, Image, CAMERA_TYPES)

    def explain_losses(self) -> str | None:
        """Gaps in the stamps show what best effort has lost."""
        if any(self._replaced.copy()):
            return f"The header stamps on {self.topic} misbehave, so times of arrival count"
        best_effort = self._offer and self._offer.reliability == ReliabilityPolicy.BEST_EFFORT
        gaps = np.diff(self._stamps.copy())
        gaps = gaps[(gaps > 0) & (gaps < SECOND)]
        if not best_effort or len(gaps) < _GAPS_JUDGED / 2:
            return None
        sent = np.maximum((gaps / np.percentile(gaps, 20)).round(), 1).sum()
        if len(gaps) > (1 - _TOLERATED_LOSS) * sent:
            return None
        return (
            f"Frames are lost on {self.topic}, which is best effort. Have the camera publish "
            "reliably, or use its compressed topic"
        )

    def pause(self, paused: bool) -> None:
        """Without a subscription, images cost nothing."""
        self._paused = paused
        self._match()

    def _match(self) -> None:
        topics = () if self._paused else (self.topic + each for each in ("", *TRANSPORT_SUFFIXES))
        offer = first_offer(self._node, topics, CAMERA_TYPES)
        self._timer.timer_period_ns = SECOND if self._paused or offer or self._offer else _EAGER
        if offer == self._offer or not (offer or self._paused):
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self._offer, self._subscription = offer, None
        if offer and (kind := messages.message_type(offer.kind)):
            self._video, self._sensor = PacketDecoder(), SensorRange()
            qos = offer.qos(
                _PACKETS_QUEUED if offer.kind in PACKET_TYPES else messages.IMAGE_QOS.depth
            )
            self._subscription = self._node.create_subscription(
                kind, offer.topic, self._receive, qos
            )

    def _receive(self, message: Any) -> None:
        self.received += 1
        timing = Timing(header_stamp(message), time.monotonic_ns())
        frame_id = getattr(message, "header", message).frame_id
        # What depends on earlier frames is decoded here. The rest waits until it is needed.
        if is_packet(message):
            for shown, picture in self._video.decode(message, timing):
                header = messages.make_header(self._stamp(shown), frame_id)
                self._callback(messages.image_message(header, picture.to_ndarray(format="rgb24")))
            return
        if (stamp := self._stamp(timing)) != timing.stamp:
            message.header = messages.make_header(stamp, frame_id)
        if has_16_bits(message):
            refuse_depth(message, self.topic)
            message = messages.image_message(message.header, decode_image(message, self._sensor))
        self._callback(message)

    def _stamp(self, timing: Timing) -> Stamp:
        self._stamps.append(timing.stamp)
        # Stamps that never move are as good as none, and the ROS clock is one that all nodes share.
        stuck = len(self._stamps) > 2 and len(set(self._stamps)) == 1
        if stuck or not timing.stamp:
            timing = timing._replace(stamp=self._node.get_clock().now().nanoseconds)
        stamp = self._mender.mend(timing)
        self._replaced.append(stamp != self._stamps[-1] != 0)
        return stamp
