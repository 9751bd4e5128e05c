import numpy as np
import pytest

from skeleton_ar.api import ActionStream, InputError
from skeleton_ar.io.sources.video import read_video

IMAGE = np.zeros((48, 64, 3), np.uint8)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("model", None, "model must be"),
        ("model", "~nobody of that name", "can't be opened"),
        ("model", "x" * 5000, "xxx: "),
        ("pose", ["blazepose"], "pose must be"),
        ("device", 0, "device must be"),
        ("max_people", "2", "whole number"),
        ("max_people", 1.5, "whole number"),
        ("max_people", 0, "from 1 to"),
        ("camera", {"fx": 500}, "camera must have"),
        ("camera", {"fx": 0, "fy": 1, "cx": 1, "cy": 1}, "above 0"),
        ("camera", {"fx": "5", "fy": 1, "cx": 1, "cy": 1}, "fx must be"),
        ("labels", ["jump"], "doesn't know 'jump'"),
    ],
    ids=range(12),
)
def test_a_wrong_option_is_named(name, value, cause):
    with pytest.raises(InputError, match=cause):
        ActionStream(**{name: value})


def test_a_wrong_frame_is_named_and_the_stream_goes_on():
    stream = ActionStream(device="cpu", max_people=np.int64(2))
    for image in (None, "a.jpg", IMAGE.tolist(), IMAGE[0], IMAGE / 255):
        with pytest.raises(InputError, match="image must be"):
            stream.push(image, 0)
    for seconds in (None, "1", True, 1j, float("nan"), 1.7e12, 10**400, np.zeros(2)):
        with pytest.raises(InputError, match="seconds must be"):
            stream.push(IMAGE, seconds)
    for depth in ([[1.0]], IMAGE, IMAGE[..., 0]):
        with pytest.raises(InputError, match="depth must be"):
            stream.push(IMAGE, 0, depth)
    assert stream.push(IMAGE[:1, :1], np.float32(1)) == stream.push(IMAGE[..., ::-1], 1.7e9) == []


def test_only_the_wanted_labels_are_announced_but_people_show_them_all(swipe_and_wave):
    stream, events, likeliest = ActionStream(device="cpu", labels=["Wave"]), [], set()
    for frame in read_video(swipe_and_wave[0]):
        events += stream.push(frame.image, frame.stamp / 1e9)
        (person,) = stream.people
        likeliest.add(max(person["probabilities"], key=person["probabilities"].get))
    assert {event["label"] for event in events} == {"wave"}
    assert likeliest >= {"background", "swipe_left", "wave"}
    assert (person["track"], np.shape(person["keypoints"]), person["position"]) == (
        1,
        (17, 3),
        None,
    )
