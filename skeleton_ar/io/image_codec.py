"""The pixels of a sensor_msgs/Image, without cv_bridge."""

from typing import Any

import cv2
import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError

# Bytes per pixel, and the conversion to RGB.
_ENCODINGS = {
    "rgb8": (3, None),
    "bgr8": (3, cv2.COLOR_BGR2RGB),
    "rgba8": (4, cv2.COLOR_RGBA2RGB),
    "bgra8": (4, cv2.COLOR_BGRA2RGB),
    "mono8": (1, cv2.COLOR_GRAY2RGB),
    "yuv422": (2, cv2.COLOR_YUV2RGB_UYVY),
    "uyvy": (2, cv2.COLOR_YUV2RGB_UYVY),
    "yuv422_yuy2": (2, cv2.COLOR_YUV2RGB_YUYV),
    "yuyv": (2, cv2.COLOR_YUV2RGB_YUYV),
}


def decode_image(message: Any) -> Pixels:
    if message.encoding not in _ENCODINGS:
        raise InputError(f"image encoding {message.encoding!r} is not one of {list(_ENCODINGS)}")
    depth, conversion = _ENCODINGS[message.encoding]
    height, width, step = message.height, message.width, message.step
    data = np.frombuffer(message.data, np.uint8)
    if not 0 < width * depth <= step or not 0 < height * step <= len(data):
        raise InputError(
            f"a {width}×{height} {message.encoding} image can't be "
            f"{len(data)} bytes in rows of {step}"
        )
    rows = data[: height * step].reshape(height, step)
    image = rows[:, : width * depth].reshape(height, width, depth)
    return image if conversion is None else cv2.cvtColor(image, conversion)
