"""The pose back ends by name. Each is imported only when it is used."""

import logging
from pathlib import Path
from typing import Any

from skeleton_ar.perception.blazepose.weights import HAND_NETWORKS, mediapipe_weights
from skeleton_ar.perception.estimator import PoseEstimator
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.system.cache import cache_folder
from skeleton_ar.system.torch_on_demand import require_torch

_log = logging.getLogger(__name__)


def has_weights(settings: PoseSettings) -> bool:
    """Whether a back end could start without a download. Each has a cache folder of its name."""
    cached = cache_folder(settings.resolved().backend)
    body = bool(settings.weights) or any(cached.glob("*.tflite")) or any(cached.glob("*.pth"))
    hands = _hand_folder(settings) or cache_folder("blazepose")
    return body and (not settings.hands or _holds_hands(hands))


def create_estimator(
    settings: PoseSettings, *, silhouettes: bool = False, live: bool = False
) -> PoseEstimator:
    body = _body_estimator(settings := settings.resolved(), silhouettes, live)
    if not settings.hands:
        return body
    from skeleton_ar.perception.hands.estimator import WithHands

    return WithHands(body, mediapipe_weights(_hand_folder(settings), *HAND_NETWORKS))


def _hand_folder(settings: PoseSettings) -> Path | None:
    """The user's, unless their weights are only for the body."""
    own = settings.weights
    return own if own and _holds_hands(own) else None


def _holds_hands(folder: Path) -> bool:
    return all((folder / name).exists() for name in HAND_NETWORKS)


def _body_estimator(settings: PoseSettings, silhouettes: bool, live: bool) -> PoseEstimator:
    limits: dict[str, Any] = {"min_score": settings.min_score, "max_people": settings.max_people}
    if settings.backend == "blazepose":
        from skeleton_ar.perception.blazepose.estimator import BlazePose

        return BlazePose(settings.weights, silhouettes=silhouettes, live=live, **limits)
    require_torch("the back end keypoint_rcnn")
    from skeleton_ar.perception.keypoint_rcnn.estimator import KeypointRcnn, coco_network
    from skeleton_ar.perception.keypoint_rcnn.weights import coco_weights, load_weights

    if settings.device == "cpu":
        _log.warning("Keypoint R-CNN takes over a second a frame on a CPU, unlike --pose blazepose")
    weights = settings.weights or coco_weights()
    rcnn = KeypointRcnn(load_weights(coco_network(), weights), device=settings.device, **limits)
    if not (settings.hands or silhouettes):
        return rcnn
    from skeleton_ar.perception.blazepose.details import WithBodyDetails

    return WithBodyDetails.around(rcnn, min_score=settings.min_score, silhouettes=silhouettes)
