"""The messages and topics that cameras publish."""

# With their fields, since they are no part of ROS itself and a bag need not describe them.
PACKET_TYPES = {
    "ffmpeg_image_transport_msgs/msg/FFMPEGPacket": (
        "std_msgs/Header header, int32 width, int32 height, string encoding, "
        "uint64 pts, uint8 flags, bool is_bigendian, uint8[] data"
    ),
    "foxglove_msgs/msg/CompressedVideo": (
        "builtin_interfaces/Time timestamp, string frame_id, uint8[] data, string format"
    ),
}
CAMERA_TYPES = ("sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage", *PACKET_TYPES)
# What image_transport adds to a raw topic's name, in the order that we prefer.
TRANSPORT_SUFFIXES = ("/compressed", "/ffmpeg", "/foxglove")
DEPTH_TYPES, DEPTH_SUFFIXES = CAMERA_TYPES[:2], ("", "/compressedDepth")

_STREAM_FOLDERS = {"color", "rgb", "left", "gray", "rect", "raw"}
# As the drivers of RealSense, OpenNI, Azure Kinect and ZED name depth that is registered.
_REGISTERED = (
    "aligned_depth_to_{}/image_raw",
    "depth_registered/image_raw",
    "depth_registered/image",
    "depth_to_{}/image_raw",
    "depth/depth_registered",
)
# OAK's, Orbbec's and others' are registered only if they have the picture's frame.
_MAYBE_REGISTERED = ("stereo/image_raw", "depth/image_raw", "depth/image_rect_raw", "depth/image")


def raw_topic(topic: str) -> str:
    return topic.rpartition("/")[0] if topic.endswith(TRANSPORT_SUFFIXES) else topic


def info_topics(image_topic: str) -> list[str]:
    """Where a camera's info may be, the likeliest first."""
    raw = raw_topic(image_topic)
    return [f"{raw.rpartition('/')[0]}/camera_info", f"{raw}/camera_info"]


def depth_topics(image_topic: str) -> dict[str, bool]:
    """The same for its depth, and whether the name alone shows that it is registered."""
    folders, streams = [raw_topic(image_topic).rpartition("/")[0]], ["color"]
    while (parts := folders[-1].rpartition("/"))[2] in _STREAM_FOLDERS:
        folders.append(parts[0])
        streams.append(parts[2])
    return {
        f"{folder}/{name.format(streams[-1])}": name in _REGISTERED
        for name in (*_REGISTERED, *_MAYBE_REGISTERED)
        for folder in folders
    }


def unregistered(topic: str, depth_frame: str, image_frame: str) -> str:
    """Why depth with this frame isn't used; empty if it is."""
    if depth_frame == image_frame:
        return ""
    return (
        f"{topic} isn't used, since its frame {depth_frame!r} is not the picture's. Have the "
        "camera register it to the colour or, if it is, name it as the depth topic"
    )
