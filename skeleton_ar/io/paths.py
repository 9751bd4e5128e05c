"""Checks on the paths that users give."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from skeleton_ar.core.errors import InputError

_SAVED_VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov")
_PICTURE_SUFFIXES = (".png", ".jpg", ".jpeg", ".svg", ".pdf")


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")


def check_video_output(path: Path, source: Path | None = None) -> None:
    _check_output(path, source, "video", _SAVED_VIDEO_SUFFIXES)


def check_picture_output(path: Path, source: Path) -> None:
    _check_output(path, source, "picture", _PICTURE_SUFFIXES)


def _check_output(path: Path, source: Path | None, kind: str, suffixes: tuple[str, ...]) -> None:
    if path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: a saved {kind} must end in one of {', '.join(suffixes)}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} doesn't exist")
    if source and source.exists() and path.exists() and path.samefile(source):
        raise InputError(f"{path}: is the video being read; save under another name")


def label_folder(dataset: Path, label: str) -> Path:
    """Where a data set keeps this label's clips."""
    if not re.fullmatch(r"[^./\\\0][^/\\\0]*", label):
        raise InputError(
            f"the label {label!r} can't name a folder: leave out slashes and a first dot"
        )
    return dataset / label


def distinct_names(paths: Iterable[Path]) -> dict[Path, str]:
    """Each file's name without its suffix or, where two would be alike, more of its path."""
    paths = list(dict.fromkeys(paths))
    stems, root = Counter(path.stem for path in paths), os.path.commonpath(paths)
    return {
        path: path.stem if stems[path.stem] == 1 else "-".join(path.relative_to(root).parts)
        for path in paths
    }
