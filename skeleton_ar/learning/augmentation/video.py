"""Other rooms, clothes, light and cameras, made from one window of crops."""

import cv2
import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.features.crops import PADDING, CropSpec
from skeleton_ar.learning.augmentation.viewpoint import Viewpoint
from skeleton_ar.learning.config.schema import Augmentation
from skeleton_ar.synthetic.figure import random_colour

_MASK_MARGINS = (1, 3, 5, 9)


def augment_video(
    crops: Pixels,
    ticks: list[int],
    view: Viewpoint,
    spec: CropSpec,
    config: Augmentation,
    rng: Generator,
) -> Pixels:
    """From trimmed RGBA crops at the given ticks of a window to frames × height × width × RGB."""
    # As one tall image, they all take a single call of each operation.
    (height, width), tall = crops.shape[1:3], np.concatenate(crops)
    image = cv2.cvtColor(tall, cv2.COLOR_RGBA2RGB)
    if view.randomised or rng.random() < config.new_clothes_chance:
        image = _recolour(image, rng)
    if view.randomised and rng.random() < config.new_room_chance:
        person = cv2.extractChannel(tall, 3)
        # The mask leaves out what the hands hold.
        person = cv2.dilate(person, np.ones((rng.choice(_MASK_MARGINS),) * 2, np.uint8))
        person = person.astype(np.float32) / 255
        image = cv2.blendLinear(image, _room(width, height, ticks, rng), person, 1 - person)
    if view.randomised and rng.random() < 0.3:
        image = cv2.GaussianBlur(image, (5, 5), rng.uniform(0.4, 1.2))
    frames = _relight(image, rng).reshape(-1, height, width, 3)
    if spec.on_hand:  # which shows a right hand, whichever acts
        return _reframe(frames, False, rng)
    frames[:, round(min(height / 2 + view.bottom * spec.pixels / spec.torsos, height)) :] = PADDING
    return _reframe(frames, view.mirrored, rng)


def _recolour(image: Pixels, rng: Generator) -> Pixels:
    mixing = np.eye(3) + rng.normal(0, 0.08, (3, 3))
    mixing *= rng.normal(1, 0.06, (3, 1)) / mixing.sum(axis=1, keepdims=True)
    if rng.random() < 0.25:
        mixing = rng.permutation(mixing)
    greyness = rng.uniform(-0.4, 1.0)
    return cv2.transform(image, mixing * (1 - greyness) + greyness / 3)


def _relight(image: Pixels, rng: Generator) -> Pixels:
    levels = np.linspace(0, 1, 256) ** np.exp(rng.normal(0, 0.3))
    levels = levels * rng.uniform(0.5, 1.2) + rng.uniform(-0.05, 0.15)
    return cv2.LUT(image, np.clip(levels * 255, 0, 255).astype(np.uint8))


def _room(width: int, height: int, ticks: list[int], rng: Generator) -> Pixels:
    """Shaded walls and clutter, which slide past as behind a walker or a moving camera."""
    size = max(width, height)
    shades = np.clip(random_colour(rng) + rng.normal(0, 20, (4, 4, 1)), 0, 255).astype(np.uint8)
    room = cv2.resize(shades, (2 * size, 2 * size))
    for _ in range(rng.integers(0, 30)):
        corner = rng.integers(0, 2 * size, 2)
        opposite = corner + (rng.normal(0, 1, 2) * rng.choice([3, 15, 50], 2)).astype(int)
        draw = cv2.rectangle if rng.random() < 0.7 else cv2.line
        colour, thickness = random_colour(rng), int(rng.choice([1, 3, 12]))
        draw(room, corner.tolist(), opposite.tolist(), colour, thickness)
    room = cv2.blur(room, (2, 2))
    velocity = rng.normal(0, 1, 2) * (0.8, 0.2) * (rng.random() < 0.4)
    shake = rng.normal(0, rng.uniform(0, 0.8), (len(ticks), 2))
    corners = np.clip(size / 2 + np.outer(ticks, velocity) + shake, 0, size).astype(int)
    return np.concatenate([room[y : y + height, x : x + width] for x, y in corners])


def _reframe(frames: Pixels, mirrored: bool, rng: Generator) -> Pixels:
    size, width = frames.shape[1:3]
    angle, zoom = rng.normal(0, 4), rng.uniform(0.88, 1.15)
    transform = cv2.getRotationMatrix2D((width / 2, size / 2), angle, zoom)
    transform[:, 2] = transform[:, 2] + rng.normal(0, 0.025 * size, 2)
    if mirrored:
        transform[0] = (0, 0, width - 1) - transform[0]
    moved, tremor = [], rng.uniform(0, 0.006 * size)
    for frame in frames:
        shaken = transform + np.outer(rng.normal(0, tremor, 2), (0, 0, 1))
        moved.append(cv2.warpAffine(frame, shaken, (width, size), borderMode=cv2.BORDER_REPLICATE))
    return np.stack(moved)
