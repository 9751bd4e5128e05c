import numpy as np
import pytest
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import Image, PointField

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.keyframes import Keyframes
from skeleton_ar.io import point_codec
from skeleton_ar.ros.messages import cloud_message, make_header, stamp_of, to_frame
from support.people import skeletons_at

STAMP = 1_800_000_000_123_456_789


def sent(points):
    message = cloud_message(make_header(STAMP, "camera"), points)
    return deserialize_message(serialize_message(message), type(message))


@pytest.mark.parametrize("tracks", [(), (3, 8)])
def test_skeletons_arrive_whole(tracks):
    skeletons = skeletons_at(0, tracks)
    cloud = sent(point_codec.encode_skeletons(skeletons))
    received = point_codec.decode_skeletons(stamp_of(cloud), cloud)
    assert (received.stamp, tuple(received.tracks)) == (STAMP, tracks)
    np.testing.assert_array_equal(received.keypoints, skeletons.keypoints)
    types = {field.name: field.datatype for field in cloud.fields}
    assert (types["x"], types["track"]) == (PointField.FLOAT32, PointField.UINT32)


def test_keyframes_keep_exact_stamps_and_belong_to_one_model():
    stamps, chosen = STAMP + np.arange(4), np.array([True, False, False, True])
    person = Keyframes(7, np.arange(4.0), stamps, np.full(4, 0.25), chosen, np.array([1.0, -2.0]))
    cloud = sent(point_codec.encode_keyframes([person], model=2**32 - 1, classes=2))
    (received,) = point_codec.decode_keyframes(cloud, model=2**32 - 1, classes=2, steps=4)
    np.testing.assert_equal(vars(received), vars(person))
    for model, classes in ((5, 2), (2**32 - 1, 3)):
        with pytest.raises(InputError, match="another model"):
            point_codec.decode_keyframes(cloud, model=model, classes=classes, steps=4)


@pytest.mark.parametrize(
    ("encoding", "row", "rgb"),
    [
        ("rgb8", [1, 2, 3] * 2, [1, 2, 3]),
        ("bgr8", [3, 2, 1] * 2, [1, 2, 3]),
        ("bgra8", [3, 2, 1, 9] * 2, [1, 2, 3]),
        ("mono8", [7, 7], [7, 7, 7]),
        ("yuv422_yuy2", [235, 128] * 2, [255] * 3),
        ("yuv422", [128, 235] * 2, [255] * 3),
    ],
)
def test_images_with_padded_rows_become_rgb(encoding, row, rgb):
    data = bytes([*row, 99] * 2)
    message = Image(height=2, width=2, step=len(row) + 1, encoding=encoding, data=data)
    assert to_frame(message).image.tolist() == [[rgb] * 2] * 2


@pytest.mark.parametrize(("encoding", "cause"), [("rgb8", "5 bytes"), ("32FC1", "'32FC1'")])
def test_bad_images_are_named(encoding, cause):
    with pytest.raises(InputError, match=cause):
        to_frame(Image(height=2, width=2, step=6, encoding=encoding, data=bytes(5)))
