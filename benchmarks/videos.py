"""The videos and bags that benchmarks make from the gestures, once."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
from rosbags.typesys import Stores

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import SECOND, to_stamp
from skeleton_ar.io.bags.bag import typestore
from skeleton_ar.io.bags.writer import BagWriter
from skeleton_ar.io.codecs.images import jpeg_bytes
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.io.video_writer import write_video
from skeleton_ar.system.cache import cache_folder

BUSY_SECONDS = 20
_FPS = 15
_EPOCH = 1_700_000_000 * SECOND


def saved(name: str, frames: Iterable[Frame]) -> Path:
    path = cache_folder("benchmarks") / name
    if not path.exists():
        write_video(path, frames)
    return path


def busy(
    data: Path, name: str, change: Callable[[Pixels], Pixels] = np.asarray, fps: int = _FPS
) -> Path:
    """Gestures without a pause, so that nothing is saved by stillness."""
    clips = sorted(data.glob("gestures/clips/test/*/s2_*.mp4"), key=lambda clip: clip.name)
    images = (change(frame.image) for clip in clips for frame in read_video(clip))
    repeated = (image for image in images for _ in range(fps // _FPS))
    return saved(f"{name}.mp4", _stamped(itertools.islice(repeated, BUSY_SECONDS * fps), fps))


def one_gesturing(data: Path, others: int) -> Path:
    """Beside people who stand about: the first frames of other clips, to and fro."""
    clips = [next(data.glob(f"gestures/clips/train/wave/s{person}_*")) for person in (1, 3, 5)]
    standing = [[frame.image for frame in itertools.islice(read_video(clip), 4)] for clip in clips]
    loops = [itertools.cycle(images + images[-2:0:-1]) for images in standing[:others]]

    def beside(image: Pixels) -> Pixels:
        people = [each[:, 160:480] for each in (image, *map(next, loops))]
        return np.hstack(people + [0 * people[0]] * (3 - others))

    return busy(data, f"one gesturing beside {others}", beside)


def ten_times(video: Path) -> Path:
    images = (frame.image for _ in range(10) for frame in read_video(video))
    return saved(f"ten times {video.name}", _stamped(images, _FPS))


def side_by_side(people: int) -> Callable[[Pixels], Pixels]:
    """In a picture that has room for four."""
    return lambda image: np.hstack(
        [image[:, 160:480]] * people + [0 * image[:, :320]] * (4 - people)
    )


def full_hd(image: Pixels) -> Pixels:
    return cv2.resize(image[100:460], (1920, 1080))


def empty_room(image: Pixels) -> Pixels:
    return cv2.resize(image[150:300, :200], (640, 480))


def as_bag(video: Path) -> Path:
    path, store = cache_folder("benchmarks") / f"{video.stem}-bag", typestore(Stores.ROS2_HUMBLE)
    if not (path / "metadata.yaml").exists():
        records, topic, kind = [], "/image/compressed", "sensor_msgs/msg/CompressedImage"
        for frame in read_video(video):
            time = store.types["builtin_interfaces/msg/Time"](*divmod(_EPOCH + frame.stamp, SECOND))
            header = store.types["std_msgs/msg/Header"](time, "camera")
            image = store.types[kind](header, "jpeg", np.frombuffer(jpeg_bytes(frame.image), "u1"))
            records.append((topic, _EPOCH + frame.stamp, bytes(store.serialize_cdr(image, kind))))
        BagWriter(path, {topic: kind}).append(records)
    return path


def _stamped(images: Iterable[Pixels], fps: int) -> Iterator[Frame]:
    return (Frame(to_stamp(index / fps), image) for index, image in enumerate(images))
