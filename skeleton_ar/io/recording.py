"""What all kinds of recording have in common."""

from pathlib import Path

from skeleton_ar.core.layout import CAMERA_LAYOUT, Layout
from skeleton_ar.io.skeleton_file import is_skeleton_file, read_skeleton_file
from skeleton_ar.io.video import VIDEO_SUFFIXES, read_video


def recording_layout(path: Path) -> Layout:
    """The joints that it will give. Refuses, quickly, what can't be read."""
    if is_skeleton_file(path):
        return read_skeleton_file(path).layout
    next(read_video(path))
    return CAMERA_LAYOUT


def recordings_in(folder: Path, pattern: str = "**/*") -> list[Path]:
    return [
        path
        for path in sorted(folder.glob(pattern))
        if (path.suffix.lower() in VIDEO_SUFFIXES or is_skeleton_file(path))
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    ]
