from dataclasses import replace

import numpy as np
import pytest

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.pipeline.status import Status
from skeleton_ar.synthetic.scene import empty_room
from skeleton_ar.viz.advice import advice
from skeleton_ar.viz.annotation import colour_of
from skeleton_ar.viz.dashboard import Dashboard
from support.people import skeletons_at

PERSON, NOBODY = skeletons_at(0), skeletons_at(0, ())


def with_a_wrist_at(place):
    keypoints = PERSON.keypoints.copy()
    keypoints[0, COCO.find("wrists")[0]] = place
    return replace(PERSON, keypoints=keypoints)


@pytest.mark.parametrize(
    ("dimming", "people", "said"),
    [
        (1, PERSON, None),
        (1, with_a_wrist_at((380, 200)), None),
        (1, NOBODY, "Nobody is in view"),
        (8, NOBODY, "The picture is too dark: add light"),
        (8, PERSON, "Person 1 is too dark: add light from the front"),
        (1, with_a_wrist_at((650, 250)), "Person 1's hand is out of the picture: step back"),
        (
            1,
            replace(PERSON, keypoints=PERSON.keypoints / 5),
            "Person 1 is too far away: come closer",
        ),
    ],
)
def test_advice_says_what_to_change(dimming, people, said):
    assert advice(empty_room() // dimming, people) == said


def test_a_bar_grows_with_its_probability_and_lights_up_at_the_threshold():
    def lit(probability):
        status = Status({"wave": 0.7}, {1: {"wave": probability}}, {}, ())
        panel = Dashboard().draw(empty_room(), PERSON, status)[:60, :200]
        return (panel == colour_of(1)).all(axis=2).sum()

    assert 0 == lit(0.6) < lit(0.7) < lit(1)


@pytest.mark.parametrize("shape", [(8, 8), (240, 320), (900, 400), (1080, 1920)])
def test_any_picture_keeps_its_size_whatever_the_labels(shape):
    needed = {"größe " * number: 0.5 for number in range(1, 40)}
    image = np.zeros((*shape, 3), np.uint8)
    drawn = Dashboard().draw(image, PERSON, Status(needed, {1: needed}, {}, ()))
    assert (drawn.shape, image.any()) == (image.shape, False)
