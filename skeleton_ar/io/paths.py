"""Checks on the paths that users give."""

from pathlib import Path

from skeleton_ar.core.errors import InputError

_SAVED_VIDEO_SUFFIXES = (".mp4", ".mkv", ".mov")


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: {'is a folder' if path.is_dir() else 'no such file'}")


def check_video_output(path: Path, source: Path | None = None) -> None:
    if path.suffix.lower() not in _SAVED_VIDEO_SUFFIXES:
        raise InputError(
            f"{path}: a saved video must end in one of {', '.join(_SAVED_VIDEO_SUFFIXES)}"
        )
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} doesn't exist")
    if source and source.exists() and path.exists() and path.samefile(source):
        raise InputError(f"{path}: is the video being read; save under another name")
