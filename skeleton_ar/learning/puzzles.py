"""Space-time jigsaw puzzles of four pieces (Riand and others, 2021, §3.1 and §3.2)."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from skeleton_ar.core import joints
from skeleton_ar.core.arrays import Floats, Ints, Pixels
from skeleton_ar.core.body import body_relative
from skeleton_ar.core.errors import InputError
from skeleton_ar.data.crops import CropSpec
from skeleton_ar.data.take import Take

# Both kinds share these classes: top left, bottom left, top right and bottom right stand for
# first, second, third and fourth.
PERMUTATIONS = np.array(list(itertools.permutations(range(4))))
ANSWERS = tuple("".join(map(str, order + 1)) for order in PERMUTATIONS)
KINDS = ("spatial", "temporal")
CHANNELS = ("replicate", "split", "colour")
_CORNERS = np.array([(0, 0), (0, 1), (1, 0), (1, 1)])  # x, y
_KEPT_SIDE, _KEPT_TIME = 0.75, 0.5  # of a cuboid, so that its edges don't meet the next one's


@dataclass(frozen=True)
class PuzzleSpec:
    kinds: tuple[str, ...] = KINDS
    channels: str = "replicate"
    cuboid_seconds: float = 0.3
    # Cut temporal puzzles when and where a hand moves. Elsewhere the pieces are all alike.
    follow_motion: bool = True
    # Leave only the person, since the room slides past a walker and gives the order away.
    hide_room: bool = True

    def __post_init__(self) -> None:
        if not self.kinds or set(self.kinds) - set(KINDS) or self.channels not in CHANNELS:
            raise InputError(f"{self} must have kinds from {KINDS} and channels from {CHANNELS}")


@dataclass(frozen=True)
class Puzzle:
    frames: Pixels  # the shuffled pieces' frames × height × width × 3
    answer: int  # the row of PERMUTATIONS: the n-th piece shown is that row's n-th
    joints: Floats  # frames × 17 × (x, y, whether it is seen), in torsos from the piece's centre


class PuzzleCutter:
    def __init__(
        self, takes: Sequence[Take], spec: PuzzleSpec, crop: CropSpec, clip_frames: int
    ) -> None:
        self._takes, self._spec, self._crop, self._clip_frames = takes, spec, crop, clip_frames
        self._poses = [body_relative(take.keypoints) for take in takes]
        self._speeds = [hand_speeds(take) for take in takes]
        seconds = np.array([np.ptp(take.stamps) for take in takes])
        self._chances = seconds / seconds.sum()

    def cut(self, rng: Generator) -> Puzzle:
        number = rng.choice(len(self._takes), p=self._chances)
        temporal = rng.choice(self._spec.kinds) == "temporal"
        frames = self._frames(number, temporal, rng)
        corners = _CORNERS * self._crop.pixels // 2
        if temporal:
            follow = self._spec.follow_motion
            corners[:] = self._around_hand(number, frames) if follow else rng.choice(corners)
        answer = int(rng.integers(len(PERMUTATIONS)))
        pieces = [self._piece(number, frames[n], corners[n], rng) for n in PERMUTATIONS[answer]]
        images, places = map(np.concatenate, zip(*pieces, strict=True))
        return Puzzle(images, answer, places)

    def _frames(self, number: int, temporal: bool, rng: Generator) -> Ints:
        """Pieces × frames of the take. Cuboids shrink where a take is too short for them."""
        times = self._takes[number].times
        count = 4 if temporal else 1
        length = min(self._spec.cuboid_seconds, float(np.ptp(times)) / count)
        speeds = self._speeds[number] if temporal and self._spec.follow_motion else None
        start = choose_start(times, count * length, speeds, rng)
        starts = start + length * (np.arange(4) % count + rng.uniform(0, 1 - _KEPT_TIME, 4))
        wanted = starts[:, np.newaxis] + np.linspace(0, length * _KEPT_TIME, self._clip_frames)
        return np.interp(wanted, times, np.arange(len(times))).round().astype(int)

    def _around_hand(self, number: int, frames: Ints) -> Ints:
        """The corner of a cuboid around the path of the hand that moves most."""
        wrists = self._poses[number][frames.ravel()][:, joints.WRISTS]
        middle = wrists[:, wrists.var(axis=0).sum(axis=1).argmax()].mean(axis=0)
        size = self._crop.pixels
        return np.clip(size / 4 + middle * size / self._crop.torsos, 0, size // 2).astype(int)

    def _piece(
        self, number: int, frames: Ints, corner: Ints, rng: Generator
    ) -> tuple[Pixels, Floats]:
        take, size = self._takes[number], self._crop.pixels
        assert take.crops is not None
        side = round(size // 2 * _KEPT_SIDE)
        x, y = corner + rng.integers(size // 2 - side + 1, size=2)
        tall = np.concatenate([take.crops[each][y : y + side, x : x + side] for each in frames])
        centre = (np.array([x, y]) + side / 2 - size / 2) * self._crop.torsos / size
        places = self._poses[number][frames] - centre
        inside = np.abs(places).max(axis=2) < side / 2 * self._crop.torsos / size
        seen = inside & (take.scores[frames] >= joints.MIN_JOINT_SCORE)
        return self._disguised(tall, rng).reshape(-1, side, side, 3), np.dstack([places, seen])

    def _disguised(self, piece: Pixels, rng: Generator) -> Pixels:
        """From RGBA to RGB in which neither colour nor brightness matches the other pieces'."""
        channel = np.eye(3)[rng.integers(3)]
        mixing = {
            "replicate": np.tile(channel, (3, 1)),
            "split": np.diag(channel),
            "colour": np.eye(3),
        }[self._spec.channels]
        image = piece[..., :3] * np.float32(rng.uniform(0.7, 1.4)) + rng.uniform(-15, 15)
        if self._spec.hide_room:
            wall = rng.uniform(60, 220)
            image = wall + (image - wall) * (piece[..., 3:] / np.float32(255))
        return cv2.transform(image.clip(0, 255).astype(np.uint8), mixing)


def hand_speeds(take: Take) -> Floats:
    """How far the faster hand has moved since the frame before, with glitches smoothed away."""
    wrists = body_relative(take.keypoints)[:, joints.WRISTS]
    padded = np.pad(wrists, ((2, 2), (0, 0), (0, 0)), mode="edge")
    steady = np.median(np.lib.stride_tricks.sliding_window_view(padded, 5, axis=0), axis=-1)
    return np.linalg.norm(np.diff(steady, axis=0, prepend=steady[:1]), axis=-1).max(axis=1)


def choose_start(times: Floats, seconds: float, speeds: Floats | None, rng: Generator) -> float:
    """When a puzzle of this length begins: anywhere, or mostly where the speeds are high."""
    starts = times[times <= max(times[-1] - seconds, times[0])]
    if speeds is None:
        return float(rng.choice(starts))
    travelled = np.cumsum(speeds)
    weights = (np.interp(starts + seconds, times, travelled) - travelled[: len(starts)]) ** 2 + 1e-9
    return float(rng.choice(starts, p=weights / weights.sum()))
