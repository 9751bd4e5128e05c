import numpy as np
import pytest

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.poses import Skeletons
from skeleton_ar.features.crops import PADDING, CropFramer, CropSpec, cut_crop
from skeleton_ar.features.framing import Framing
from support.takes import performed


def test_a_crop_is_centred_and_padded_beyond_the_image():
    image = np.full((400, 400, 3), 255, np.uint8)
    crop = cut_crop(image, Framing(0, 200, 300), CropSpec())
    assert (crop[:, :47] == PADDING).all()
    assert (crop[:, 49:] == 255).all()


def test_a_wide_crop_is_not_stretched():
    image = np.zeros((400, 400, 3), np.uint8)
    image[170:230, 170:230] = 255
    crop = cut_crop(image, Framing(200, 200, 120), CropSpec(pixels=120, aspect=178 / 120))
    assert crop.shape == (120, 178, 3)
    assert (crop[30:90, 59:119] == 255).all()
    assert (crop > 0).sum() == 60 * 60 * 3


def test_the_crop_follows_the_raised_hand_as_a_right_one_and_else_the_head():
    def framed(poses, frame):
        person = Skeletons(0, np.array([1]), poses.keypoints[[frame]], poses.scores[[frame]])
        return CropFramer(CropSpec(on_hand=True)).framings(person)[0]

    poses = performed("point")
    right, left, resting = framed(poses, 30), framed(poses.mirrored(), 30), framed(poses, 0)
    assert right[:2] == pytest.approx(COCO.middle(poses.keypoints[30], "right_wrist"), abs=20)
    assert left == pytest.approx((-right.x, right.y, right.height, True)) and not right.flipped
    assert resting[:2] == pytest.approx((300, 280), abs=12)


def test_a_flipped_crop_is_the_mirror_image():
    image = np.tile(np.arange(200, dtype=np.uint8)[:, None], (200, 1, 3))
    plain, flipped = (
        cut_crop(image, Framing(100, 100, 96, each), CropSpec()) for each in (False, True)
    )
    assert np.abs(flipped[:, ::-1].astype(int) - plain).max() <= 1
