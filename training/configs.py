"""The configuration that `train` would choose, for takes that are already in memory."""

from collections.abc import Sequence
from typing import Any

from skeleton_ar.core.joints import JointLayout
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.learning.config.configuration import stacked
from skeleton_ar.learning.config.request import Request
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.learning.config.schema import TrainingConfig
from skeleton_ar.models.architectures import Settings
from skeleton_ar.models.manifest import Manifest


def config_for(
    architecture: str = "bccn",
    settings: Settings | None = None,
    *,
    layout: JointLayout = COCO,
    data: TrainingData | None = None,
    init: Manifest | None = None,
    **options: Any,
) -> TrainingConfig:
    """`options` are those of a `Request`. Without data, it is the preset's."""
    request = Request({"model.architecture": architecture, **(settings or {})}, **options)
    return stacked(request.layers(layout, True, init, data))


def manifest_of(config: TrainingConfig, labels: Sequence[str]) -> Manifest:
    layout = COCO_HANDS if config.model.selector.hands else COCO
    return Manifest(tuple(labels), layout=layout, **vars(config.model))
