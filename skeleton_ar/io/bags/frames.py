"""The pictures in a bag, timed by their headers."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from pathlib import Path

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamp_mender import StampMender, Timing
from skeleton_ar.core.time.stream_clock import StreamClock
from skeleton_ar.io.bags.bag import Bag
from skeleton_ar.io.bags.camera_topic import image_topic
from skeleton_ar.io.bags.geometry import BagGeometry
from skeleton_ar.io.codecs.images import SensorRange, decode_image, has_16_bits, refuse_depth
from skeleton_ar.io.codecs.packets import PacketDecoder, is_packet
from skeleton_ar.io.geometry import GeometrySettings

_Pictures = Iterator[tuple[Timing, Callable[[], Pixels]]]  # each is decoded when it is called

_MAX_BAD_IN_A_ROW = 30
_MAX_DROPPED_SHARE = 0.5
_IMAGES_FOR_RANGE = 300

_log = logging.getLogger(__name__)


def read_bag(
    path: Path, topic: str = "", geometry: GeometrySettings | None = None
) -> Iterator[Frame]:
    """A bad image is skipped. Where there is little else, that is an error.

    With `geometry`, frames have what intrinsics and depth there are.
    """
    mender, clock, video = StampMender(), StreamClock(), PacketDecoder()
    good, bad, bad_in_a_row, cause = 0, 0, 0, ""
    with about(path):
        bag = Bag(path)
        first = bag.first(topic := image_topic(bag, topic))
        with about(topic):
            refuse_depth(first, topic)
        if is_packet(first):
            pictures = _video(bag, topic, video)
        else:
            levels = _sensor_range(bag, topic) if has_16_bits(first) else None
            pictures = _images(bag, topic, levels)
        beside = BagGeometry(bag, topic, geometry) if geometry else None
        timed = ((timing, (timing, decode)) for timing, decode in pictures)
        for stamp, (timing, decode) in clock.place_all(mender.mend_all(timed)):
            try:
                image = decode()
            except InputError as error:
                bad, bad_in_a_row, cause = bad + 1, bad_in_a_row + 1, f"{topic}: {error}"
                if bad_in_a_row == _MAX_BAD_IN_A_ROW:
                    break
                continue
            good, bad_in_a_row = good + 1, 0
            frame = Frame(stamp, image, clock.origin)
            yield beside.applied(frame, timing) if beside else frame
        if not good or bad_in_a_row == _MAX_BAD_IN_A_ROW:
            raise InputError(cause or f"the video on {topic} has no keyframe that can be decoded")
        if clock.dropped > _MAX_DROPPED_SHARE * (clock.dropped + good) + 1:
            raise InputError(f"the header stamps of {clock.dropped} images don't advance")
    bag.warn_of_flaws()
    for count, fate in (
        (bad, f"images are skipped; in {cause}"),
        (
            video.packets - video.pictures,
            "packets give no picture, being damaged or before a keyframe",
        ),
        (mender.mended, "images are timed by their arrival, since their stamps misbehave"),
        (clock.dropped, "images are dropped, since their stamps are out of order"),
    ):
        if count:
            _log.warning("%s: %d %s", path, count, fate)


def _sensor_range(bag: Bag, topic: str) -> SensorRange:
    """A stream that starts in the dark doesn't show it at once."""
    sensor = SensorRange()
    for _, _, message in islice(bag.messages([topic]), _IMAGES_FOR_RANGE):
        with suppress(InputError):
            decode_image(message, sensor)
        if sensor.bits == 16:
            break
    return sensor


def _images(bag: Bag, topic: str, sensor: SensorRange | None) -> _Pictures:
    for _, arrival, message in bag.messages([topic]):
        yield Timing.of(message, arrival), partial(decode_image, message, sensor)


def _video(bag: Bag, topic: str, decoder: PacketDecoder) -> _Pictures:
    decoded = (decoder.decode(m, Timing.of(m, arrival)) for _, arrival, m in bag.messages([topic]))
    for timing, picture in chain(chain.from_iterable(decoded), decoder.flush()):
        yield timing, partial(picture.to_ndarray, format="rgb24")
