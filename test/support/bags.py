"""Bags as the different recorders write them."""

import json
from fractions import Fraction

import av
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores

from skeleton_ar.core.camera import Intrinsics
from skeleton_ar.core.time.stamps import SECOND, to_stamp
from skeleton_ar.io.bags.bag import typestore
from skeleton_ar.io.codecs.camera_info import CAMERA_INFO, camera_info_fields
from skeleton_ar.io.codecs.images import jpeg_bytes
from skeleton_ar.io.recording import Recording

EPOCH = 1_700_000_000 * 10**9


def write_bag(
    path, messages, storage="MCAP", compression="NONE", arrivals=None, frames=lambda _: "camera"
):
    """Each message is a topic, a header stamp, and an image, a packet, a lens or an event."""
    ros1 = path.suffix == ".bag"
    store = typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    if ros1:
        writer, serialise = rosbag1.Writer(path), store.serialize_ros1
        if compression != "NONE":
            writer.set_compression(writer.CompressionFormat[compression])
    else:
        writer = rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage])
        writer.set_compression(rosbag2.CompressionMode[compression], rosbag2.CompressionFormat.ZSTD)
        serialise = store.serialize_cdr
    connections = {}
    with writer:
        for index, (topic, stamp, content) in enumerate(messages):
            message = _message(store.types, ros1, topic, stamp, content, frames)
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=store)
            arrival = EPOCH + (round(arrivals[index] * 10**9) if arrivals else index * 10**8)
            writer.write(connections[topic], arrival, serialise(message, kind))
    return path


def filmed(frames, topic="/camera/image_raw/compressed"):
    return [(topic, EPOCH + frame.stamp, frame.image) for frame in frames]


def shades(seconds, topic="/camera/image_raw", first=0):
    return [
        (topic, time and EPOCH + to_stamp(time), np.full((8, 8, 3), 10 * number, np.uint8))
        for number, time in enumerate(seconds, first)
    ]


def read(path, topic=""):
    """Each frame's time, and the number of its shade."""
    frames = Recording(path, topic).frames()
    return [(round(f.stamp / SECOND, 2), round(f.image.mean() / 10)) for f in frames]


def encoded_shades(count, encoder="libx264", b_frames=0):
    """Each packet's shade and bytes, in the order of sending. Every eighth is a keyframe."""
    context = av.CodecContext.create(encoder, "w")
    context.width = context.height = 64
    context.pix_fmt, context.time_base = "yuv420p", Fraction(1, 10)
    settings = f"keyint=8:scenecut=0:bframes={b_frames}:b-adapt=0:open-gop=0:qp=5"
    quiet = ":log-level=none" if encoder == "libx265" else ""
    context.options = {f"{encoder[3:]}-params": settings + quiet}
    packets = []
    for number in range(count):
        picture = av.VideoFrame.from_ndarray(
            np.full((64, 64, 3), 10 * number, "u1"), format="rgb24"
        )
        picture.pts = number
        packets += context.encode(picture)
    return [(packet.pts, bytes(packet)) for packet in packets + context.encode(None)]


def _message(types, ros1, topic, stamp, content, frames):
    if isinstance(content, dict):
        return types["std_msgs/msg/String"](json.dumps(content))
    time = types["builtin_interfaces/msg/Time"](*divmod(stamp, 10**9))
    header = types["std_msgs/msg/Header"](*([0] if ros1 else []), time, frames(topic))
    if isinstance(content, Intrinsics):
        fields = {
            name.upper() if ros1 and len(name) == 1 else name: np.array(v) if type(v) is list else v
            for name, v in camera_info_fields(content).items()
        }
        region = types["sensor_msgs/msg/RegionOfInterest"](0, 0, 0, 0, False)
        return types[CAMERA_INFO](header=header, binning_x=0, binning_y=0, roi=region, **fields)
    if isinstance(content, tuple):
        form, data = content[0], np.frombuffer(content[1], "u1")
        if topic.endswith("ffmpeg"):
            packet = types["ffmpeg_image_transport_msgs/msg/FFMPEGPacket"]
            return packet(header, 64, 64, form, 0, 0, False, data)
        if topic.endswith("foxglove"):
            return types["foxglove_msgs/msg/CompressedVideo"](time, "camera", data, form)
        return types["sensor_msgs/msg/CompressedImage"](header, form, data)
    if topic.endswith("compressed"):
        jpeg = content if isinstance(content, bytes) else jpeg_bytes(content)
        return types["sensor_msgs/msg/CompressedImage"](header, "jpeg", np.frombuffer(jpeg, "u1"))
    flat = "32FC1" if content.dtype == "f4" else "mono16"
    encoding, data = "rgb8" if content.ndim == 3 else flat, content.ravel().view("u1")
    size = content.shape[:2]
    return types["sensor_msgs/msg/Image"](header, *size, encoding, 0, len(data) // size[0], data)
