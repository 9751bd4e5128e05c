"""Finds the camera info and the depth beside an image topic, and gives frames theirs."""

from collections import deque
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any

from rclpy.node import Node
from rclpy.subscription import Subscription

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.io.codecs import cameras
from skeleton_ar.io.codecs.camera_info import CAMERA_INFO, decode_camera_info
from skeleton_ar.io.codecs.depth import nearest_depth
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.ros.transport.messages import message_type
from skeleton_ar.ros.transport.timing import steady_timer
from skeleton_ar.ros.transport.topics import Offer, first_offer

_KEPT_DEPTHS = 6
_EAGER_SECONDS, _EAGER_LOOKS = 0.1, 50  # at first; then once a second


class GeometryFeed:
    def __init__(self, node: Node, image_topic: str, settings: GeometrySettings) -> None:
        self._node, self._image_topic, self._settings = node, image_topic, settings
        info, depth = settings.camera_info_topic, settings.depth_topic
        self._registered = {depth: True} if depth else cameras.depth_topics(image_topic)
        depths = [name + suffix for name in self._registered for suffix in cameras.DEPTH_SUFFIXES]
        infos = [info] if info else cameras.info_topics(image_topic)
        self._infos = _Latest(node, infos, [CAMERA_INFO], 1)
        self._depths = _Latest(node, depths, cameras.DEPTH_TYPES, _KEPT_DEPTHS)
        self._paused, self._looks, self._problem = False, 0, ""
        self._timer = steady_timer(node, _EAGER_SECONDS, self._match)

    def pause(self, paused: bool) -> None:
        self._paused = paused
        self._match()

    def explain(self) -> str | None:
        problem, self._problem = self._problem, ""
        wanted = (
            (self._settings.camera_info_topic, self._infos),
            (self._settings.depth_topic, self._depths),
        )
        silent = (f"Nothing arrives on {name}" for name, feed in wanted if name and not feed.held)
        return problem or next(silent, None)

    def applied(self, frame: Frame, frame_id: str) -> Frame:
        """To a frame as the camera gives it. Whatever is wrong costs only the positions."""
        try:
            frame = self._settings.applied(frame)
            for info in () if self._settings.has_lens else self._infos.held.copy():
                lens = decode_camera_info(info, self._image_topic)
                frame = replace(frame, intrinsics=lens and lens.resized(frame.size))
        except InputError as error:
            self._complain(f"People have no position: {error}")
        if not (depths := self._depths.held.copy()) or not (offer := self._depths.offer):
            return frame
        if not self._registered.get(offer.topic.removesuffix(cameras.DEPTH_SUFFIXES[-1]), True):
            obstacle = cameras.unregistered(offer.topic, depths[-1].header.frame_id, frame_id)
            if obstacle:
                self._complain(obstacle)
                return frame
        return replace(frame, depth=nearest_depth(depths, frame.stamp, frame.stamp, self._complain))

    def _complain(self, problem: str) -> None:
        self._problem = problem

    def _match(self) -> None:
        self._looks += 1
        if self._looks == _EAGER_LOOKS:
            self._timer.timer_period_ns = 10**9
        self._infos.match(self._paused)
        self._depths.match(self._paused)


class _Latest:
    """The newest messages of whichever of these topics is published."""

    def __init__(
        self, node: Node, topics: Iterable[str], kinds: Collection[str], kept: int
    ) -> None:
        self._node, self._topics, self._kinds = node, list(topics), kinds
        self._subscription: Subscription | None = None
        self.offer: Offer | None = None
        self.held = deque[Any](maxlen=kept)

    def _hear(self, message: Any) -> None:
        self.held.append(message)

    def match(self, paused: bool) -> None:
        offer = None if paused else first_offer(self._node, self._topics, self._kinds)
        if offer == self.offer:
            return
        if self._subscription:
            self._node.destroy_subscription(self._subscription)
        self.offer, self._subscription = offer, None
        if offer:
            kind, qos = message_type(offer.kind), offer.qos(2)
            self._subscription = self._node.create_subscription(kind, offer.topic, self._hear, qos)
