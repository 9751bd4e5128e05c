"""A video, a bag or a skeleton file."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.io.bags.paths import bag_files, bag_parts, is_bag
from skeleton_ar.io.geometry import GeometrySettings
from skeleton_ar.io.skeleton_file import is_skeleton_file, read_skeleton_file
from skeleton_ar.io.sources.video import read_video, video_seconds
from skeleton_ar.system.cache import file_digest


@dataclass(frozen=True)
class Recording:
    path: Path
    topic: str = ""  # of a bag's images; empty where there is only one
    mounting: Mounting = Mounting()
    geometry: GeometrySettings | None = None  # where people are to be placed

    def __str__(self) -> str:
        return f"{self.path} {self.topic}" if self.topic else str(self.path)

    @property
    def filmed(self) -> bool:
        return not is_skeleton_file(self.path)

    @property
    def is_bag(self) -> bool:
        """A folder that is named as one recording needs no other proof."""
        return is_bag(self.path) or (self.path.is_dir() and bool(bag_parts(self.path)))

    def resolved(self) -> "Recording":
        return replace(self, path=self.path.resolve())

    def frames(self) -> Iterator[Frame]:
        """Upright, stamped from 0, and always forwards."""
        frames = self._stored_frames()
        frames = map(self.geometry.applied, frames) if self.geometry else frames
        return (frame.upright(self.mounting) for frame in frames)

    def _stored_frames(self) -> Iterator[Frame]:
        if not self.is_bag:
            if self.geometry and (self.geometry.depth_topic or self.geometry.camera_info_topic):
                raise InputError(f"{self.path}: is no bag, so it has no depth or camera info")
            return read_video(self.path)
        from skeleton_ar.io.bags.frames import read_bag  # rosbags is slow to import

        return read_bag(self.path, self.topic, self.geometry)

    def layout(self) -> JointLayout:
        """The joints that it will give. Refuses, quickly, what can't be read."""
        if not self.filmed:
            return read_skeleton_file(self.path).layout
        next(self.frames())
        return COCO

    def stated_seconds(self) -> float | None:
        return None if self.is_bag else video_seconds(self.path)

    def digest(self) -> str:
        files = bag_files(self.path) if self.is_bag else [self.path]
        content = repr((list(map(file_digest, files)), self.topic, self.mounting))
        return hashlib.sha256(content.encode()).hexdigest()


def distinct_names(recordings: Iterable[Recording]) -> dict[Recording, str]:
    """Each file's name without its suffix or, where two would be alike, more of its path."""
    paths = {each: each.path.resolve() for each in recordings}
    stems = Counter(each.path.stem for each in {each.resolved() for each in paths})
    root = os.path.commonpath(list(paths.values()))

    def name(path: Path, topic: str) -> str:
        parts = (path.relative_to(root).parts or (path.stem,)) + Path(topic.strip("/")).parts
        return path.stem if stems[path.stem] == 1 else "-".join(parts)

    return {each: name(path, each.topic) for each, path in paths.items()}
