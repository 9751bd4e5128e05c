import struct
from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from skeleton_ar.core.camera import Intrinsics
from skeleton_ar.core.errors import InputError
from skeleton_ar.io.codecs.camera_info import camera_info_fields, decode_camera_info
from skeleton_ar.io.codecs.depth import decode_depth
from skeleton_ar.io.geometry import GeometrySettings, read_calibration
from skeleton_ar.io.recording import Recording
from support.bags import EPOCH, write_bag

LENS = Intrinsics((16, 12), 20, 21, 7.5, 5.5, (-0.2, 1e-05, 0, 0, 0))
METRES = np.array([[0, 1.25], [2.5, 4]], "f4")
CALIBRATION = """image_width: 16
image_height: 12
camera_name: 08
camera_matrix:
  rows: 3
  cols: 3
  data: [ 20.,  0.,  7.5,
           0., 21.,  5.5,
           0.,  0.,  1. ]
distortion_model: plumb_bob
distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 1e-05, 0, 0, 0]}
"""


def compressed(values, encoding, scale=0, shift=0):
    data = struct.pack("<iff", 0, scale, shift) + cv2.imencode(".png", values)[1].tobytes()
    return f"{encoding}; compressedDepth png", data


def frames(path, image, depth, *, late=0, depth_frame="camera", **settings):
    messages, arrivals = [], []
    for n in range(8):
        stamp, metres = EPOCH + n * 10**8, METRES + n
        content = (
            compressed((metres * 1000).astype("u2"), "16UC1") if "compressed" in depth else metres
        )
        info = f"{image.removesuffix('/compressed').rpartition('/')[0]}/camera_info"
        messages += [
            (image, stamp, np.zeros((12, 16, 3), "u1")),
            (info, stamp, LENS),
            (depth, stamp, content),
        ]
        arrivals += [n / 10, n / 10 + 0.01, n / 10 + 0.02 + late]
    order = np.argsort(arrivals)
    own = {
        "arrivals": sorted(arrivals),
        "frames": lambda topic: depth_frame if topic == depth else "camera",
    }
    write_bag(path, [messages[each] for each in order], **own)
    return list(Recording(path, geometry=GeometrySettings(**settings)).frames())


@pytest.mark.parametrize(
    ("image", "depth"),
    [
        ("/camera/camera/color/image_raw", "/camera/camera/aligned_depth_to_color/image_raw"),
        ("/oak/rgb/image_raw/compressed", "/oak/stereo/image_raw/compressedDepth"),
        ("/zed/zed_node/rgb/image_rect_color", "/zed/zed_node/depth/depth_registered"),
        ("/zed/zed_node/rgb/color/rect/image", "/zed/zed_node/depth/depth_registered"),
        ("/camera/color/image_raw", "/camera/depth/image_raw"),
    ],
)
@pytest.mark.parametrize("name", ["ros2", "ros1.bag"])
def test_each_drivers_depth_and_info_are_found_even_if_late(tmp_path, image, depth, name):
    found = frames(tmp_path / name, image, depth, late=0.3)
    assert [each.depth.read()[1, 1] for each in found] == pytest.approx(range(4, 12))
    assert [each.depth.stamp for each in found] == [each.stamp for each in found]
    assert found[0].intrinsics == (replace(LENS, distortion=()) if "rect" in image else LENS)


def test_depth_of_another_frame_is_used_only_if_it_is_named(tmp_path, caplog):
    topics = "/camera/color/image_raw", "/camera/depth/image_rect_raw"
    assert frames(tmp_path / "a", *topics, depth_frame="infrared")[0].depth is None
    assert "register it" in caplog.text
    assert frames(tmp_path / "b", *topics, depth_frame="infrared", depth_topic=topics[1])[0].depth
    with pytest.raises(InputError, match=r"has no /typo.*image_rect_raw"):
        frames(tmp_path / "c", *topics, depth_topic="/typo")


def test_a_field_of_view_comes_before_the_cameras_own_info(tmp_path):
    assert frames(tmp_path / "a", "/c/image", "/c/depth/image", fov=90)[
        0
    ].intrinsics.fx == pytest.approx(8)


def test_every_kind_of_depth_gives_metres():
    def raw(values, encoding):
        padded = np.pad(values, ((0, 0), (0, 1))).astype(values.dtype)
        big = values.dtype.byteorder == ">"
        return SimpleNamespace(
            height=2,
            width=2,
            step=padded.strides[0],
            encoding=encoding,
            is_bigendian=big,
            data=padded.tobytes(),
        )

    scale, shift = 100 * 101, 1 - 100 * 101 / 10
    inverse = np.where(METRES, scale / METRES.clip(0.1) + shift, 0).astype("u2")
    packed = (
        compressed(inverse, "32FC1", scale, shift),
        compressed((METRES * 1000).astype("u2"), "16UC1"),
    )
    for message in (
        raw((METRES * 1000).astype(">u2"), "16UC1"),
        raw(METRES, "32FC1"),
        *(SimpleNamespace(format=form, data=data) for form, data in packed),
    ):
        assert decode_depth(message) == pytest.approx(METRES, abs=0.003)
    for form, cause in (
        ("16UC1; compressedDepth rvl", "RVL"),
        ("16UC1; compressedDepth", "no whole"),
        ("jpeg", "neither"),
    ):
        with pytest.raises(InputError, match=cause):
            decode_depth(SimpleNamespace(format=form, data=b"x" * 40))


def test_an_uncalibrated_camera_gives_no_lens_and_a_region_moves_the_centre():
    region = SimpleNamespace(x_offset=4, y_offset=2, width=8, height=6)
    info = SimpleNamespace(roi=region, **camera_info_fields(LENS))
    assert decode_camera_info(info, "/image").resized((4, 3)) == replace(
        LENS, size=(4, 3), fx=10, fy=10.5, cx=1.5, cy=1.5
    )
    info.k = [0.0] * 9
    assert decode_camera_info(info, "/image") is None


@pytest.mark.parametrize(
    "content",
    [
        CALIBRATION.encode(),
        CALIBRATION.upper().replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        f"# The left camera\n{CALIBRATION}".encode("utf-16"),
    ],
)
def test_a_calibration_file_is_read_as_it_is_saved(tmp_path, content):
    (path := tmp_path / "ost.yaml").write_bytes(content)
    assert read_calibration(path) == LENS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is not the YAML"),
        ("image_width: [", "line 1 is not YAML"),
        (CALIBRATION.replace("camera_matrix", "matrix"), "has no 'camera_matrix'"),
        (CALIBRATION.replace("20.", "0."), "above 0"),
        (CALIBRATION.replace("plumb_bob", "other"), "is none of"),
    ],
)
def test_a_bad_calibration_file_says_why(tmp_path, content, cause):
    (path := tmp_path / "ost.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        read_calibration(path)
