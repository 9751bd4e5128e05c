"""Google's weights for bodies and hands, taken from the last mediapipe wheel that holds them."""

import logging
import re
import tempfile
import zipfile
from collections.abc import Sequence
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.system.cache import cache_folder, file_digest
from skeleton_ar.system.child_python import failure_of
from skeleton_ar.system.safe_writing import save_bytes

DETECTOR = "pose_detection.tflite"
LANDMARKER = "pose_landmark_full.tflite"
HAND_FRAMER = "hand_recrop.tflite"
HAND_LANDMARKER = "hand_landmark_full.tflite"
PALM_DETECTOR = "palm_detection_lite.tflite"
HAND_NETWORKS = HAND_FRAMER, HAND_LANDMARKER, PALM_DETECTOR
_DIGESTS = {
    PALM_DETECTOR: "e9a4aaddf90dda56a87235303cf00e4c2d3fb28725f68fd88772997dac905c18",
    HAND_FRAMER: "67d996ce96f9d36fe17d2693022c6da93168026ab2f028f9e2365398d8ac7d5d",
    HAND_LANDMARKER: "11c272b891e1a99ab034208e23937a8008388cf11ed2a9d776ed3d01d0ba00e3",
    DETECTOR: "9ba9dd3d42efaaba86b4ff0122b06f29c4122e756b329d89dca1e297fd8f866c",
    LANDMARKER: "e9a5c5cb17f736fafd4c2ec1da3b3d331d6edbe8a0d32395855aeb2cdfd64b9f",
}
_WHEEL = "mediapipe==0.10.21"
# The weights are the same in every wheel, so each machine asks for one that is known to exist.
_PIP_DOWNLOAD = (
    f"-m pip download {_WHEEL} --quiet --no-deps --retries=1 --only-binary=:all: "
    "--platform=manylinux_2_28_x86_64 --python-version=3.11"
)

_log = logging.getLogger(__name__)


def mediapipe_weights(folder: Path | None, *names: str) -> Path:
    """A folder with these networks: the user's, or else the cache, filled on first use."""
    if folder is None:
        folder = cache_folder("blazepose")
        if not _faulty_files(folder, names):
            return folder
        _download(folder, names)
    if faulty := _faulty_files(folder, names):
        raise InputError(
            f"{folder}: BlazePose's {' and '.join(faulty)} must be there, as in {_WHEEL}, "
            "but can't be found or differ"
        )
    return folder


def _faulty_files(folder: Path, names: Sequence[str]) -> list[str]:
    found = {name: file_digest(folder / name) for name in names if (folder / name).is_file()}
    return [name for name in names if found.get(name) != _DIGESTS[name]]


def _cause(log: str) -> str | None:
    """pip ends on "No matching distribution" even where it never reached the index."""
    if unreached := re.search(r"Could not fetch URL \S+ (.*) - skipping", log):
        detail = re.search(r"\[(Errno|SSL)[^')]+|timed out|\d{3} \w+ Error.*(?= for)", unreached[1])
        return f"pip can't reach its index: {detail[0] if detail else unreached[1]}"
    error = re.search(r"ERROR: (.*)", log)
    return error and error[1]


def _download(folder: Path, names: Sequence[str]) -> None:
    _log.info("Downloading the weights for bodies and hands (36 MB), once")
    with tempfile.TemporaryDirectory() as scratch:
        (log := Path(scratch, "log")).touch()
        if failure := failure_of(*_PIP_DOWNLOAD.split(), "--dest", scratch, "--log", str(log)):
            cause = _cause(log.read_text(errors="replace")) or failure
            raise InputError(
                f"BlazePose's weights can't be downloaded ({cause}). Try again, or "
                f"put {' and '.join(names)} from {_WHEEL} in {folder}"
            )
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            for member in wheel.namelist():
                if (name := Path(member).name) in _DIGESTS:
                    save_bytes(folder / name, wheel.read(member))
