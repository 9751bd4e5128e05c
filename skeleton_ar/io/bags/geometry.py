"""The camera info and the depth that go with a bag's pictures."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamp_mender import Timing
from skeleton_ar.core.time.stamps import Stamp, to_stamp
from skeleton_ar.io.bags.bag import Bag
from skeleton_ar.io.codecs import cameras
from skeleton_ar.io.codecs.camera_info import CAMERA_INFO, decode_camera_info
from skeleton_ar.io.codecs.depth import nearest_depth
from skeleton_ar.io.geometry import GeometrySettings

_LATENESS = to_stamp(0.5)  # how long after its picture a message may have arrived
_KEPT = 40

_log = logging.getLogger(__name__)


class BagGeometry:
    def __init__(self, bag: Bag, image_topic: str, settings: GeometrySettings) -> None:
        self._image_topic, self._settings, self._warned = image_topic, settings, set[str]()
        rooted = "/" + image_topic.lstrip("/")
        info = _find(bag, [CAMERA_INFO], settings.camera_info_topic, cameras.info_topics(rooted))
        usual = cameras.depth_topics(rooted)
        depth = _find(bag, cameras.DEPTH_TYPES, settings.depth_topic, usual)
        if depth and not (info or settings.has_lens):
            self._warn_once(f"{depth} isn't used, since there is no camera info. Give --fov")
            depth = None
        name = "/" + (depth or "").lstrip("/").removesuffix(cameras.DEPTH_SUFFIXES[-1])
        if depth and not (settings.depth_topic or usual[name]):
            firsts = (getattr(m := bag.first(each), "header", m) for each in (depth, image_topic))
            if obstacle := cameras.unregistered(depth, *(each.frame_id for each in firsts)):
                self._warn_once(obstacle)
                depth = None
        self._infos, self._depths = _Reader(bag, info, 1), _Reader(bag, depth, _KEPT)

    def applied(self, frame: Frame, timing: Timing) -> Frame:
        depths = self._depths.until(timing.arrival + _LATENESS)
        frame = replace(
            frame, depth=nearest_depth(depths, timing.stamp, frame.stamp, self._warn_once)
        )
        try:
            for info in () if self._settings.has_lens else self._infos.until(timing.arrival):
                lens = decode_camera_info(info, self._image_topic)
                frame = replace(frame, intrinsics=lens and lens.resized(frame.size))
        except InputError as error:
            self._warn_once(f"The camera info isn't used: {error}")
        return frame

    def _warn_once(self, message: str) -> None:
        if message not in self._warned and len(self._warned) < 3:
            self._warned.add(message)
            _log.warning("%s", message)


class _Reader:
    """A topic's newest messages. Its first counts from the start, since it may be late."""

    def __init__(self, bag: Bag, topic: str | None, kept: int) -> None:
        self._messages: Iterator[tuple[str, Stamp, Any]] = (
            bag.messages([topic]) if topic else iter(())
        )
        self._next, self._held = next(self._messages, None), deque[Any](maxlen=kept)

    def until(self, arrival: Stamp) -> deque[Any]:
        while self._next and (self._next[1] <= arrival or not self._held):
            self._held.append(self._next[2])
            self._next = next(self._messages, None)
        return self._held


def _find(bag: Bag, kinds: Iterable[str], wanted: str, usual: Iterable[str]) -> str | None:
    topics = {topic.strip("/"): topic for topic in bag.topics(*kinds)}
    names = (
        n.strip("/") + s for n in ([wanted] if wanted else usual) for s in cameras.DEPTH_SUFFIXES
    )
    if (found := next(filter(None, map(topics.get, names)), None)) or not wanted:
        return found
    raise InputError(f"has no {wanted} of that kind, but: {', '.join(topics.values()) or 'none'}")
