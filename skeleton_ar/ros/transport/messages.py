"""Building and reading the graph's messages."""

from importlib import import_module
from typing import TypeAlias

import numpy as np
from builtin_interfaces.msg import Time
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import CompressedImage, Image, PointCloud2, PointField
from std_msgs.msg import Header

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import SECOND, Stamp, header_stamp
from skeleton_ar.io.codecs.images import decode_image, jpeg_bytes
from skeleton_ar.io.codecs.points import Points, describe_fields

# All are reliable: sent as best effort, large images lose fragments even on one machine.
# A volatile reader that takes a killed one's port can hang Fast DDS: see docs/ros.md.
IMAGE_QOS = QoSProfile(depth=5, durability=DurabilityPolicy.TRANSIENT_LOCAL)
POINTS_QOS = QoSProfile(depth=10)
LATCHED_QOS = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
EVENT_QOS = QoSProfile(depth=100)


AnyImage: TypeAlias = Image | CompressedImage


def message_type(name: str) -> type | None:
    """The class of a name such as sensor_msgs/msg/Image, if its package is installed."""
    module, _, kind = name.replace("/", ".").rpartition(".")
    try:
        return getattr(import_module(module), kind, None)
    except ImportError:
        return None


def make_header(stamp: Stamp, frame_id: str) -> Header:
    sec, nanosec = divmod(stamp, SECOND)
    return Header(stamp=Time(sec=sec, nanosec=nanosec), frame_id=frame_id)


def to_frame(message: AnyImage) -> Frame:
    return Frame(header_stamp(message), decode_image(message))


def image_message(header: Header, image: Pixels, encoding: str = "rgb8") -> Image:
    height, width = image.shape[:2]
    step = image.nbytes // height
    message = Image(header=header, height=height, width=width, step=step, encoding=encoding)
    # Assigning to `data` would check every byte in Python.
    message.data.frombytes(np.ascontiguousarray(image).data.cast("B"))
    return message


def compressed_message(header: Header, image: Pixels) -> CompressedImage:
    message = CompressedImage(header=header, format="rgb8; jpeg compressed bgr8")
    message.data.frombytes(jpeg_bytes(image))
    return message


def cloud_message(header: Header, points: Points) -> PointCloud2:
    message = PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=[PointField(**field) for field in describe_fields(points)],
        point_step=points.itemsize,
        row_step=points.nbytes,
        is_dense=True,
    )
    message.data.frombytes(points.tobytes())
    return message
