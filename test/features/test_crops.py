import numpy as np

from skeleton_ar.features.crops import PADDING, CropSpec, cut_crop
from skeleton_ar.features.framing import Framing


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
