"""Recognition and training, for programs without ROS."""

import os
import reprlib
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from numbers import Integral, Real
from pathlib import Path
from typing import Any

import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.camera import Depth, Intrinsics
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.joints import bounding_box
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.io.codecs.depth import in_metres
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.announcing import Announcing, spelt
from skeleton_ar.pipeline.pipeline import Pipeline

__all__ = ["ActionStream", "InputError", "train"]

_PINHOLE = ("fx", "fy", "cx", "cy")
_MAX_SECONDS = 9e9  # as many nanoseconds fill 64 bits


class ActionStream:
    """Follows the people in one camera's frames."""

    def __init__(
        self,
        model: str | os.PathLike[str] = SHIPPED_MODEL,
        *,
        pose: str = PoseSettings.backend,
        device: str = PoseSettings.device,
        max_people: int = PoseSettings.max_people,
        rotate: int = 0,
        mirrored: bool = False,
        camera: Mapping[str, Any] | None = None,
        labels: Iterable[str] | None = None,
    ) -> None:
        _require("model", model, (str, os.PathLike), "a folder's path")
        _require("pose", pose, (str,), "a back end's name")
        _require("device", device, (str,), "a device's name")
        _require("max_people", max_people, (Integral,), "a whole number")
        _require("rotate", rotate, (Integral,), "a whole number")
        self._mounting = Mounting(int(rotate), mirrored)
        self._camera = None if camera is None else _intrinsics(camera)
        settings = PoseSettings(pose, device=device, max_people=int(max_people))
        try:
            folder = ModelFolder.open_for_camera(Path(os.fsdecode(model)))
        except (OSError, RuntimeError) as error:  # the second is for an unknown ~user
            raise InputError(f"{model}: can't be opened: {error}") from error
        settings = folder.suited(settings)
        self.labels = folder.manifest.labels[1:]
        networks = Networks.open(folder, settings.device)
        self._pipeline = Pipeline(networks, create_estimator(settings))
        if labels is not None:
            _require("labels", labels, (Iterable,), "a list of labels")
            names = [labels] if isinstance(labels, str) else list(map(str, labels))
            self._pipeline.decoder.announcing = Announcing(frozenset(spelt(names, self.labels)))

    @property
    def people(self) -> list[dict[str, Any]]:
        """Those in the newest frame that was looked at."""
        people, labels = self._pipeline.people, self._pipeline.decoder.labels
        scored = {each.track: each.probabilities.tolist() for each in self._pipeline.predictions}
        unjudged, body = [1.0] + [0.0] * len(self.labels), people.in_layout(COCO)
        rows = zip(body.tracks.tolist(), body.keypoints, body.scores, strict=True)
        return [
            {
                "track": track,
                "box": bounding_box(keypoints, scores).round().astype(int).tolist(),
                "keypoints": np.column_stack([keypoints, scores]).tolist(),
                **people.whereabouts(track).to_dict(),
                "probabilities": dict(zip(labels, scored.get(track, unjudged), strict=True)),
            }
            for track, keypoints, scores in rows
        ]

    def push(
        self, image: Pixels, seconds: float, depth: Pixels | None = None
    ) -> list[dict[str, Any]]:
        """The starts and ends that this RGB picture, taken at this time, brings to light."""
        _require("seconds", seconds, (Real,), "a number")
        if not abs(seconds) <= _MAX_SECONDS:
            raise InputError(f"seconds must be a number within ±{_MAX_SECONDS:g}, not {seconds}")
        frame = Frame(to_stamp(float(seconds)), image)
        if self._camera:
            frame = replace(frame, intrinsics=replace(self._camera, size=frame.size))
        if depth is not None:
            _check_depth(depth)
            frame = replace(frame, depth=Depth(frame.stamp, partial(in_metres, depth)))
        events = self._pipeline.push(frame.upright(self._mounting))
        return [event.to_message() for event in events]

    def finish(self) -> list[dict[str, Any]]:
        """End the actions that are still going on."""
        return [event.to_message() for event in self._pipeline.decoder.finish()]


def train(
    dataset: str | os.PathLike[str],
    output: str | os.PathLike[str],
    config: Mapping[str, Any] | None = None,
    *,
    device: str = PoseSettings.device,
) -> None:
    """What `skeleton-ar train` does. `config` overrides any of its configuration."""
    from skeleton_ar.learning.config.request import Request
    from skeleton_ar.learning.job import TrainingJob

    for name, path in (("dataset", dataset), ("output", output)):
        _require(name, path, (str, os.PathLike), "a path")
    _require("config", config or {}, (Mapping,), "a dict")
    TrainingJob([Path(dataset)], Request(config or {}), device).run(Path(output))


def _intrinsics(camera: Mapping[str, Any]) -> Intrinsics:
    _require("camera", camera, (Mapping,), "a dict")
    if set(camera) - {"distortion"} != set(_PINHOLE):
        raise InputError(f"camera must have {', '.join(_PINHOLE)}, and may have distortion")
    _require("distortion", bends := camera.get("distortion", ()), (Iterable,), "a list")
    for name, value in [*((n, camera[n]) for n in _PINHOLE), *(("distortion", x) for x in bends)]:
        _require(name, value, (Real,), "a number")
    fx, fy, cx, cy = (float(camera[name]) for name in _PINHOLE)
    return Intrinsics((1, 1), fx, fy, cx, cy, tuple(map(float, bends)))


def _check_depth(depth: Pixels) -> None:
    _require("depth", depth, (np.ndarray,), "a NumPy array")
    if depth.ndim != 2 or not depth.size or not (depth.dtype == "u2" or depth.dtype.kind == "f"):
        raise InputError(
            "depth must be height × width of uint16 millimetres or float32 metres, "
            f"not {depth.shape} of {depth.dtype}"
        )


def _require(name: str, value: object, types: tuple[type, ...], kind: str) -> None:
    if isinstance(value, bool) or not isinstance(value, types):
        raise InputError(f"{name} must be {kind}, not {reprlib.repr(value)}")
