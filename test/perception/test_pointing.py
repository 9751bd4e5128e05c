import numpy as np
import pytest

from skeleton_ar.core.arrays import unit
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.perception.position.pointing import pointing
from skeleton_ar.pipeline.event_decoder import EventDecoder
from skeleton_ar.pipeline.fusion import Prediction
from support.people import skeletons_at


def pointer(way, side=0):
    people = skeletons_at(0)
    shoulder, *arm = COCO.find("shoulders", "elbows", "wrists")[side::2]
    people.keypoints[0, arm] = people.keypoints[0, shoulder] + np.outer((51, 102), way[:2])
    return people


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("way", [(1, 0, 0), (-1, -0.4, 0), (1, 0.3, -1), (0, 0, -1)])
def test_a_straight_arm_gives_the_direction(way, side):
    way = unit(np.array(way, float))
    assert pointing(pointer(way, side), 1, Mounting()) @ way > np.cos(np.radians(15))


@pytest.mark.parametrize("label", ["point", "wave"])
def test_only_a_point_has_a_direction(label):
    decoder = EventDecoder(("background", label), Thresholds(confirm_seconds=0))
    sure = Prediction(1, np.zeros(4), np.array([0, 1.0]))
    (event,) = decoder.update(0, [sure], pointer((1, 0)))
    assert event.direction == (pytest.approx((1, 0, 0), abs=0.1) if label == "point" else None)


def test_a_point_keeps_its_direction_as_the_arm_sinks():
    decoder = EventDecoder(("background", "point"), Thresholds(confirm_seconds=0))
    sure = Prediction(1, np.zeros(4), np.array([0, 1.0]))
    for tenth, angle in enumerate(np.radians([-30, 0, 0, 0, 5, 25, 50])):
        decoder.update(tenth * 10**8, [sure], pointer((np.cos(angle), np.sin(angle))))
    assert decoder.finish()[0].direction == pytest.approx((1, 0, 0), abs=0.05)
