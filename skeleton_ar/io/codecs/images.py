"""The pixels of a sensor_msgs/Image or CompressedImage, as cv_bridge would give them."""

import io
import re
from typing import Any

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import MAX_SIDE, check_size
from skeleton_ar.io.codecs.semi_planar import SEMI_PLANAR, semi_planar_to_rgb

# Channels, and the conversion to RGB. OpenCV names a Bayer pattern by its second row.
_LAYOUTS = {
    "rgb": (3, None),
    "bgr": (3, cv2.COLOR_BGR2RGB),
    "rgba": (4, cv2.COLOR_RGBA2RGB),
    "bgra": (4, cv2.COLOR_BGRA2RGB),
    "mono": (1, cv2.COLOR_GRAY2RGB),
    "bayer_rggb": (1, cv2.COLOR_BayerBG2RGB),
    "bayer_bggr": (1, cv2.COLOR_BayerRG2RGB),
    "bayer_gbrg": (1, cv2.COLOR_BayerGR2RGB),
    "bayer_grbg": (1, cv2.COLOR_BayerGB2RGB),
}
# With the bytes of a channel in front.
_ENCODINGS = {
    **{f"{name}{8 * size}": (size, *each) for name, each in _LAYOUTS.items() for size in (1, 2)},
    **{f"8uc{_LAYOUTS[name][0]}": (1, *_LAYOUTS[name]) for name in ("mono", "bgr", "bgra")},
    **dict.fromkeys(("uyvy", "yuv422"), (1, 2, cv2.COLOR_YUV2RGB_UYVY)),
    **dict.fromkeys(("yuyv", "yuv422_yuy2"), (1, 2, cv2.COLOR_YUV2RGB_YUYV)),
}
_DEPTH_ENCODINGS = ("16uc1", "32fc1")
# In mono16, only the topic's name tells depth from grey, such as a depth camera's infrared.
_DEPTH_TOPIC = re.compile(
    r"(?!.*[/_](ir\d?(\b|_)|infra)).*(depth(?!_?cam|ai)|disparity)", re.IGNORECASE
)
_SENSOR_BITS = (10, 12, 14, 16)
_PNG_BIT_DEPTH = slice(24, 25)
_JPEG_QUALITY = 90


class SensorRange:
    """The bits that a 16-bit stream fills. Many fill only the low ones, and would look black."""

    def __init__(self) -> None:
        self.bits = _SENSOR_BITS[0]

    def to_bytes(self, values: Pixels) -> Pixels:
        """The range only ever widens, or a dark picture would flicker."""
        needed = max(self.bits, int(values.max()).bit_length())
        self.bits = next((bits for bits in _SENSOR_BITS if needed <= bits), _SENSOR_BITS[-1])
        return cv2.convertScaleAbs(values.astype(np.uint16), alpha=255 / ((1 << self.bits) - 1))


def decode_image(message: Any, sensor: SensorRange | None = None) -> Pixels:
    """Give all the images of a stream the same `sensor`."""
    refuse_depth(message)
    try:
        if not hasattr(message, "format") and message.encoding.lower() in SEMI_PLANAR:
            return semi_planar_to_rgb(message)
        values, conversion = (_decompressed if hasattr(message, "format") else _unpacked)(message)
        if values.itemsize > 1:
            values = (sensor or SensorRange()).to_bytes(values)
        if conversion is None:
            return np.ascontiguousarray(values)
        return cv2.cvtColor(values, conversion)
    except cv2.error as error:
        raise InputError(
            f"a {encoding_of(message)} image can't have this size: {error.err}"
        ) from None


def image_size(message: Any) -> tuple[int, int]:
    """Told without decoding it."""
    return _opened(message).size if hasattr(message, "format") else (message.width, message.height)


def encoding_of(message: Any) -> str:
    return message.format if hasattr(message, "format") else message.encoding


def has_16_bits(message: Any) -> bool:
    """Told without decoding it."""
    if hasattr(message, "format") and bytes(message.data[:4]) == b"\x89PNG":
        return bytes(message.data[_PNG_BIT_DEPTH]) == bytes([16])
    original, _, stored = encoding_of(message).lower().partition(";")
    return original.endswith("16") and "jp" not in stored


def is_mono16(message: Any) -> bool:
    return encoding_of(message).lower().startswith("mono16")


def is_depth(message: Any, topic: str = "") -> bool:
    kind = encoding_of(message).lower()
    if is_mono16(message) and _DEPTH_TOPIC.match(topic):
        return True
    return kind.startswith(_DEPTH_ENCODINGS) or "compresseddepth" in kind


def refuse_depth(message: Any, topic: str = "") -> None:
    if is_depth(message, topic):
        raise InputError(
            f"{encoding_of(message)!r} is a depth image; choose the camera's colour topic"
        )


def jpeg_bytes(image: Pixels) -> bytes:
    Image.fromarray(image).save(file := io.BytesIO(), "JPEG", quality=_JPEG_QUALITY)
    return file.getvalue()


def _unpacked(message: Any) -> tuple[Pixels, int | None]:
    """The values, and their conversion to RGB."""
    if (encoding := message.encoding.lower()) not in _ENCODINGS:
        known = ", ".join([*_ENCODINGS, *SEMI_PLANAR])
        raise InputError(f"the encoding {message.encoding!r} is none of {known}")
    size, channels, conversion = _ENCODINGS[encoding]
    values = raw_rows(message, channels * size).view(
        f"{'>' if message.is_bigendian else '<'}u{size}"
    )
    return values.reshape(message.height, message.width, channels), conversion


def raw_rows(message: Any, pixel_bytes: int) -> Pixels:
    """An Image's bytes, without the padding of its rows."""
    height, width, step = message.height, message.width, message.step
    check_size(width, height)
    data, row = np.frombuffer(message.data, np.uint8), width * pixel_bytes
    if not 0 < row <= step or not 0 < height * step <= len(data):
        raise InputError(
            f"a {width}×{height} {message.encoding} image can't be "
            f"{len(data)} bytes in rows of {step}"
        )
    return data[: height * step].reshape(height, step)[:, :row]


def _opened(message: Any, *, whole: bool = False) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(message.data), formats=("JPEG", "PNG", "TIFF", "WEBP"))
        check_size(*picture.size)
        if whole:
            picture.load()
    except Image.DecompressionBombError:
        raise InputError(f"an image has over {MAX_SIDE} pixels a side") from None
    except (UnidentifiedImageError, OSError, SyntaxError):
        raise InputError(
            f"a {message.format!r} image of {len(message.data)} bytes is no whole JPEG or PNG"
        ) from None
    return picture


def _decompressed(message: Any) -> tuple[Pixels, int | None]:
    grey = (picture := _opened(message, whole=True)).mode in ("L", "I", "I;16", "I;16B")
    values = np.asarray(picture if grey else picture.convert("RGB"))
    # image_transport writes "rgb8; jpeg compressed bgr8": the camera's encoding, then the file's.
    original, _, stored = message.format.lower().partition(";")
    if not grey:
        return values, cv2.COLOR_BGR2RGB if "compressed rgb" in stored else None
    mosaic = original.startswith("bayer") and original in _ENCODINGS
    return values, _ENCODINGS[original if mosaic else "mono8"][2]
