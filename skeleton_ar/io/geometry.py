"""What a user says of a camera's geometry: a calibration file, a field of view, or topics."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import yaml

from skeleton_ar.core.camera import FISHEYE, Intrinsics
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.frame import Frame
from skeleton_ar.system.paths import require_file

FOV_LIMITS = 10, 170
_MAX_BYTES = 100_000


@dataclass(frozen=True)
class GeometrySettings:
    calibration: Intrinsics | None = None
    fov: float = 0.0
    depth_topic: str = ""
    camera_info_topic: str = ""

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> GeometrySettings:
        file, fov = options["calibration"], options["fov"]
        if fov and not FOV_LIMITS[0] <= fov <= FOV_LIMITS[1]:
            raise InputError("fov must be from {} to {} degrees, not {}".format(*FOV_LIMITS, fov))
        if fov and file:
            raise InputError("give a calibration or a fov, not both")
        lens = read_calibration(Path(file.removeprefix("file://")).expanduser()) if file else None
        return cls(lens, fov, options["depth_topic"], options["camera_info_topic"])

    @property
    def has_lens(self) -> bool:
        return bool(self.calibration or self.fov)

    def applied(self, frame: Frame) -> Frame:
        """To a frame as the camera gives it. What the user says comes before what it does."""
        if self.fov:
            return replace(frame, intrinsics=Intrinsics.from_fov(self.fov, frame.size))
        if self.calibration:
            return replace(frame, intrinsics=self.calibration.resized(frame.size))
        return frame


def read_calibration(path: Path) -> Intrinsics:
    """The YAML that ROS's camera_calibration saves."""
    require_file(path)
    with about(path):
        if path.stat().st_size > _MAX_BYTES:
            raise InputError("is too large for a calibration")
        try:
            # Without types, since YAML 1.1 takes 1e-05 for text and 08 for an error.
            stored = _lowered(yaml.load(path.read_bytes(), yaml.BaseLoader))
            fx, _, cx, _, fy, cy, *_ = _numbers(stored["camera_matrix"])
            size = int(stored["image_width"]), int(stored["image_height"])
            bends = _numbers(stored.get("distortion_coefficients", []))
            model = stored.get("distortion_model", "plumb_bob").lower().replace("fisheye", FISHEYE)
        except KeyError as error:
            raise InputError(f"has no {error}, as a file of ROS's camera_calibration has") from None
        except yaml.MarkedYAMLError as error:
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise InputError(f"line {line} is not YAML: {error.problem}") from None
        except (yaml.YAMLError, ValueError, TypeError, AttributeError, RecursionError):
            raise InputError("is not the YAML of ROS's camera_calibration") from None
        return Intrinsics(
            size, fx, fy, cx, cy, bends if any(bends) or model == FISHEYE else (), model
        )


def _lowered(section: dict[str, Any]) -> dict[str, Any]:
    return {name.lower(): value for name, value in section.items()}


def _numbers(matrix: Any) -> tuple[float, ...]:
    return tuple(map(float, _lowered(matrix)["data"] if isinstance(matrix, dict) else matrix))
