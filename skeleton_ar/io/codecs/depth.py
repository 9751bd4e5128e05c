"""Depth images, as REP 118 and compressed_depth_image_transport define them."""

import io
import struct
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from PIL import Image

from skeleton_ar.core.arrays import Floats, Pixels
from skeleton_ar.core.camera import Depth
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import check_size
from skeleton_ar.core.time.stamps import Stamp, header_stamp
from skeleton_ar.io.codecs.images import encoding_of, raw_rows

_TYPES = {"16uc1": "u2", "mono16": "u2", "32fc1": "f4"}
_HEADER = struct.Struct("<iff")  # a format, and how the inverse of a float depth was quantised
_NO_DEPTH = np.zeros((1, 1), np.float32)


def nearest_depth(
    messages: Iterable[Any], image: Stamp, frame: Stamp, complain: Callable[[str], None]
) -> Depth | None:
    """For an image with this header stamp, whose frame has that one. A bad one has only holes."""

    def offset(message: Any) -> Stamp:
        return (header_stamp(message) or image) - image

    def read() -> Floats:
        try:
            return decode_depth(nearest)
        except InputError as error:
            complain(f"Depth is left out: {error}")
            return _NO_DEPTH

    nearest = min(reversed(list(messages)), key=lambda each: abs(offset(each)), default=None)
    return None if nearest is None else Depth(frame + offset(nearest), read)


def decode_depth(message: Any) -> Floats:
    encoding, _, transport = encoding_of(message).lower().partition(";")
    if encoding not in _TYPES:
        raise InputError(f"{encoding_of(message)!r} is neither 16UC1 nor 32FC1")
    if not hasattr(message, "format"):
        kind = np.dtype(_TYPES[encoding]).newbyteorder(">" if message.is_bigendian else "<")
        return in_metres(raw_rows(message, kind.itemsize).view(kind))
    if "rvl" in transport:
        raise InputError("it is compressed as RVL; set the camera's compressedDepth format to png")
    data = bytes(message.data)
    try:
        picture = Image.open(io.BytesIO(data[_HEADER.size :]), formats=["PNG"])
        check_size(*picture.size)
        values = np.asarray(picture, np.uint16).reshape(picture.height, picture.width)
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        raise InputError(f"its {len(data)} bytes are no whole compressedDepth PNG") from None
    if encoding != "32fc1":
        return in_metres(values)
    _, scale, shift = _HEADER.unpack_from(data)
    return np.divide(scale, values - shift, np.zeros(values.shape), where=values > max(shift, 0))


def in_metres(depth: Pixels) -> Floats:
    """Whole numbers are millimetres."""
    return depth if depth.dtype.kind == "f" else depth * np.float32(0.001)


def in_millimetres(metres: Floats) -> Pixels:
    usable = np.isfinite(metres) & (metres > 0) & (metres < 65)
    return np.where(usable, metres * 1000 + 0.5, 0).astype("<u2")
