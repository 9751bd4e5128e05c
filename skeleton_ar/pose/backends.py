"""The pose back ends by name. Each is imported only when it is used."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.pose.device import resolve_device
from skeleton_ar.pose.estimator import PoseEstimator

BACKENDS = ("auto", "blazepose", "keypoint_rcnn")


@dataclass(frozen=True)
class PoseSettings:
    backend: str = "auto"
    weights: Path | None = None
    device: str = "auto"
    min_score: float = 0.5
    max_people: int = 4

    def resolved(self) -> PoseSettings:
        """The same settings, with each `auto` decided for this machine."""
        if self.backend not in BACKENDS:
            raise InputError(f"pose back end must be one of {BACKENDS}, not {self.backend!r}")
        device, backend = resolve_device(self.device), self.backend
        if backend == "auto" and self.weights:
            backend = "blazepose" if self.weights.is_dir() else "keypoint_rcnn"
        elif backend == "auto":
            backend = "blazepose" if device == "cpu" else "keypoint_rcnn"
        return replace(self, backend=backend, device=device)


def create_estimator(settings: PoseSettings) -> PoseEstimator:
    settings = settings.resolved()
    if settings.backend == "blazepose":
        from skeleton_ar.pose.blazepose import BlazePose

        return BlazePose(
            settings.weights, min_score=settings.min_score, max_people=settings.max_people
        )
    from skeleton_ar.pose import keypoint_rcnn as rcnn

    weights = settings.weights or rcnn.coco_weights()
    return rcnn.KeypointRcnn(
        rcnn.load_weights(rcnn.coco_network(), weights),
        device=settings.device,
        min_score=settings.min_score,
        max_people=settings.max_people,
    )
