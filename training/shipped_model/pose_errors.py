"""What BlazePose and the hand networks make of true joints."""

import numpy as np
from numpy.random import Generator

from skeleton_ar.core.arrays import Flags, Floats, Ints, length
from skeleton_ar.core.hand import BASE, KNUCKLES
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.poses import PoseSequence
from skeleton_ar.core.time.stamps import SECOND

_HANDS = np.reshape(COCO_HANDS.find("hands"), (2, -1)).tolist()
# Each side's elbow, wrist and hand.
ARMS = [[*COCO.find("elbows", "wrists")[side::2], *hand] for side, hand in enumerate(_HANDS)]
# By the torso's pixels: the share of frames in which a still hand is read, and how far it is off.
_TORSO_PIXELS, _READ, _MISREAD_PALMS = (
    (32, 60, 100, 200),
    (0.35, 0.75, 0.95, 1),
    (0.3, 0.16, 0.08, 0.04),
)
_PALM_TORSOS, _READABLE_PIXELS = 0.18, 12
_TOP_EDGE_CHANCE = 0.1
_PROFILE_TORSOS = 0.35  # between the shoulders


def wander(times: Floats, count: int, hertz: float, rng: Generator) -> Floats:
    """Times × count, of smooth noise with a deviation of about 1."""
    rates, phases = rng.uniform(0, 2 * hertz, (4, count)), rng.uniform(0, 7, (4, count))
    return np.sin(2 * np.pi * rates * times[:, np.newaxis, np.newaxis] + phases).sum(axis=1) / 1.4


def as_estimated(stamps: Ints, points: Floats, torso_pixels: float, rng: Generator) -> PoseSequence:
    """From frames × joints × 3, in torsos, with the third axis towards the camera."""
    times, flat = stamps / SECOND, points[..., :2].copy()
    scores, body = np.ones(flat.shape[:2]), slice(len(COCO.names))
    jitter = rng.uniform(0.2, 1) * (0.003 + 0.4 / torso_pixels)
    flat[:, body] += rng.normal(0, jitter, flat[:, body].shape)
    for side, (elbow, wrist, *hand) in enumerate(ARMS):
        hidden = _behind_the_body(points, [elbow, wrist])
        guesses = wander(times, 4, 1.5, rng).reshape(-1, 2, 2) * rng.uniform(0.01, 0.08)
        flat[:, [elbow, wrist]] += guesses * hidden[..., np.newaxis]
        scores[:, [elbow, wrist]] = np.where(hidden, rng.uniform(0.02, 0.5), 1)
        if rng.random() < 0.15:  # a wrist that falls back to the hip for a frame or two
            lost = _spells(times, 0.06, rng)
            flat[lost, wrist] = flat[0, wrist] + rng.normal(0, 0.1, 2)
        shape, scores[:, hand] = _hand(times, points, side, torso_pixels, rng)
        scores[:, hand] *= ~hidden[:, 1:]
        flat[:, hand] = flat[:, [wrist]] + shape * (scores[:, hand, np.newaxis] > 0)
    if np.ptp(points[0, COCO.find("shoulders"), 0]) < _PROFILE_TORSOS:
        _confuse_sides(times, flat, scores, rng)
    if rng.random() < _TOP_EDGE_CHANCE:
        scores *= flat[..., 1] > rng.uniform(-1.1, -0.7)
    return PoseSequence(stamps, (flat * torso_pixels).astype("f4"), scores.astype("f4"), COCO_HANDS)


def _confuse_sides(times: Floats, flat: Floats, scores: Floats, rng: Generator) -> None:
    """In profile, the joints are less sure, and one arm is often drawn on the other."""
    for arm in ARMS:
        flat[:, arm] += wander(times, 2, 2.5, rng)[:, np.newaxis] * rng.uniform(0, 0.03)
    if rng.random() < 0.45:
        idle, acting = sorted(ARMS, key=lambda arm: -flat[:, arm[1], 1].min())
        copied = np.flatnonzero(_spells(times, rng.choice([0.15, 0.4, 1]), rng))[:, np.newaxis]
        flat[copied, idle] = flat[copied, acting] + rng.normal(0, 0.06, 2)
        scores[copied, idle[2:]] = 0


def _behind_the_body(points: Floats, joints: list[int]) -> Flags:
    offsets = points[:, joints] - COCO.centre(points)[:, np.newaxis]
    half_width = np.maximum(np.ptp(points[:, COCO.find("shoulders"), :1], axis=1) / 2, 0.2)
    within = (np.abs(offsets[..., 0]) < half_width) & (offsets[..., 1] > -0.55)
    return within & (offsets[..., 2] < -0.15)


def _hand(
    times: Floats, points: Floats, side: int, torso_pixels: float, rng: Generator
) -> tuple[Floats, Floats]:
    """Its joints from the wrist, and their score. A small or a fast one is lost or misread."""
    joints = points[:, _HANDS[side], :2]
    shape = joints - joints[:, [BASE]]
    speed = length(np.gradient(joints.mean(axis=1), times, axis=0))
    pixels = torso_pixels * np.exp(rng.normal(0, 0.3))  # light and lens count too
    error = np.interp(pixels, _TORSO_PIXELS, _MISREAD_PALMS) * (1 + speed / 3) * _PALM_TORSOS
    by_finger = wander(times, 10, 2, rng).reshape(-1, 5, 1, 2) + rng.normal(0, 0.7, (5, 1, 2))
    bends = (by_finger * np.linspace(0.3, 1, 4)[:, np.newaxis]).reshape(len(times), -1, 2)
    shape[:, 1:] += bends * error[:, np.newaxis, np.newaxis]
    read = np.interp(pixels, _TORSO_PIXELS, _READ)
    wrong = _spells(times, (1 - read) / 4, rng)
    angle = rng.normal(0, 0.8)
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    shape[wrong] = shape[rng.integers(len(times))] * (rng.choice([-1, 1]), 1) @ turn
    blurred = np.exp(-speed * rng.uniform(0.05, 0.6))
    found = ~_spells(times, 1 - read * blurred, rng) & (rng.random() < 0.5 + read)
    palm = length(shape[:, KNUCKLES]).max(axis=1) * torso_pixels
    presence = rng.uniform(0.5 + 0.45 * read * blurred, 1)
    return shape, (found * presence * np.minimum(palm / _READABLE_PIXELS, 1))[:, np.newaxis]


def _spells(times: Floats, share: Floats | float, rng: Generator) -> Flags:
    """True for about that share of the time, a few frames in a row."""
    spells = (times / rng.uniform(0.07, 0.4)).astype(int)
    return rng.random(spells[-1] + 1)[spells] < share
