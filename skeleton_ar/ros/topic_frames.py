"""The frames of an image topic, for commands that are no node of the graph."""

import os
import time
from collections import deque
from collections.abc import Callable, Generator

import rclpy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.io.image_codec import decode_image
from skeleton_ar.ros.messages import stamp_of
from skeleton_ar.ros.topics import explain_silence, subscribe_when_published

_PATIENCE_SECONDS = 8.0


def topic_frames(topic: str, stopped: Callable[[], bool]) -> Generator[Frame, None, None]:
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    node, images = rclpy.create_node(f"skeleton_ar_record_{os.getpid()}"), deque[Image]()
    try:
        # rclpy inspects a callback, which it can't do with a built-in one.
        subscribe_when_published(node, topic, lambda image: images.append(image))
        heard = time.monotonic()
        while not stopped():
            rclpy.spin_once(node, timeout_sec=0.1)
            if images:
                heard, image = time.monotonic(), images.popleft()
                yield Frame(stamp_of(image) or time.monotonic_ns(), decode_image(image))
            elif time.monotonic() - heard > _PATIENCE_SECONDS:
                raise InputError(explain_silence(node, topic, Image))
    finally:
        node.destroy_node()
        rclpy.shutdown()
