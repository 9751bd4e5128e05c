"""From what a user asks for to a trained model. Imports no torch until it trains."""

import logging
import math
from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.demonstration import share_seen
from skeleton_ar.learning.config.configuration import Layer, deciding, explained, stacked
from skeleton_ar.learning.config.request import Request
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.learning.config.schema import TrainingConfig
from skeleton_ar.learning.puzzles.images import ANSWERS
from skeleton_ar.models.folder import ModelFolder, prepare_model_output
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.system.safe_writing import sole_writer
from skeleton_ar.system.torch_on_demand import require_torch

_LEAST_SEEN = 0.3
_SECONDS_AN_ITERATION = 0.06, 0.55  # of the CPU's selector and BCCN, on one core

_log = logging.getLogger(__name__)


class TrainingJob:
    """Making one refuses, quickly, whatever can't be used."""

    def __init__(self, sources: Sequence[Path], request: Request, device: str = "auto") -> None:
        self._request, inputs = request, request.inputs
        self._init = ModelFolder.open(inputs.init, needs=None) if inputs.init else None
        mounting = Mounting(inputs.rotate, inputs.mirrored)
        if request.pretrains:
            self._dataset = Dataset.unlabelled(sources, topic=inputs.topic, mounting=mounting)
        else:
            self._dataset = Dataset.read(sources[0], topic=inputs.topic, mounting=mounting)
        pose = PoseSettings.from_options(vars(inputs) | {"device": device})
        self._pose = pose.resolved(self._init.pose_backend if self._init else "auto")
        self._filmed = any(self._dataset.filmed)
        self._start = self._init.manifest if self._init else None
        if self._start and self._start.taught and "selector" not in self._start.parts:
            raise InputError(f"{inputs.init}: is taught, and has no network to start from")
        self._layout = self._dataset.layout
        if self._layout == COCO and (self._filmed or (self._start and self._start.selector.hands)):
            self._layout = COCO_HANDS
        self._draft = stacked(self._layers(None))
        self._pose = replace(self._pose, hands=self._draft.model.selector.hands)
        with about(sources[0]):
            self._check_data()

    def describe(self) -> str:
        """The whole configuration, with its reasons."""
        return explained(self._layers(self._load(self._pose.device)))

    def run(self, output: Path) -> dict[str, float] | None:
        """Called again after an interruption, it carries on. Pretraining gives its scores."""
        prepare_model_output(output, "puzzles" if self._request.pretrains else "actions")
        require_torch("training")

        from skeleton_ar.learning.loop.distributed import distributed_context
        from skeleton_ar.learning.puzzles.pretrainer import pretrain_model
        from skeleton_ar.learning.trainer import train_model

        with (
            distributed_context(self._pose.device) as context,
            sole_writer(output) if context.leads else nullcontext(),
        ):
            data = self._load(context.device)
            config = stacked(layers := self._layers(data))
            self._announce(config, layers)
            manifest = self._manifest(config, "actions" if data.takes else "steps")
            if self._request.pretrains:
                return pretrain_model(data.takes, config, manifest, output, context)
            train_model(data, config, manifest, output, context, self._init)
        _log.info("Saved a model of %s in %s", ", ".join(self._dataset.actions), output)
        return None

    def _check_data(self) -> None:
        if self._request.pretrains and not all(self._dataset.filmed):
            raise InputError("puzzles are cut from videos, and skeleton files have no pictures")
        if not (self._request.pretrains or self._dataset.actions):
            raise InputError(f"has no action to learn, only {BACKGROUND}")
        if self._draft.model.sees_video and not self._filmed:
            raise InputError(f"has no videos, which --arch {self._draft.model.architecture} needs")
        if self._start:
            self._start.layout.require(self._dataset.layout, "the model of --init needs")
        self._manifest(self._draft, "actions")  # which checks the joints
        kept = self._start.labels[1:] if self._start and self._start.task != "puzzles" else ()
        if dropped := [label for label in kept if label not in self._dataset.actions]:
            _log.warning(
                "The new model won't know %s. To keep them, use teach --add-to", ", ".join(dropped)
            )
        subjects = {example.subject for example in self._dataset.examples}
        if unknown := set(self._draft.calibration.held_out_subjects) - subjects:
            raise InputError(f"has no subject {min(unknown)!r} to hold out, but {sorted(subjects)}")
        labels, mirror = (BACKGROUND, *self._dataset.actions), self._draft.augmentation.mirror
        if unknown := {mirror.get(label, label) for label in labels} - set(labels):
            raise InputError(f"has no {min(unknown)!r}, which augmentation.mirror names")

    def _load(self, device: str) -> TrainingData:
        crop, puzzles = self._draft.model.crop, self._draft.puzzles
        crop = replace(crop, pixels=puzzles.crop_pixels) if puzzles else crop
        cache = ExtractionCache(replace(self._pose, device=device), crop)
        demonstrations = self._dataset.timed().demonstrations(cache)
        if demonstrations and share_seen(demonstrations) < _LEAST_SEEN:
            _log.warning("A person is seldom seen, so this model will only segment, by appearance")
            return TrainingData([], demonstrations)
        layout = self._layout if self._pose.hands else self._layout.without_hands
        takes = [replace(t, poses=t.poses.in_layout(layout)) for t in self._dataset.takes(cache)]
        return TrainingData(takes, demonstrations)

    def _layers(self, data: TrainingData | None) -> list[Layer]:
        layers = self._request.layers(self._layout, self._filmed, self._start, data)
        pose = Layer("the device's, or that of --init", {"inputs.pose": self._pose.backend})
        return [*layers, pose] if self._filmed and self._request.inputs.pose == "auto" else layers

    def _manifest(self, config: TrainingConfig, task: str) -> Manifest:
        layout = self._start.layout if self._start else self._layout
        return Manifest(
            ANSWERS if self._request.pretrains else (BACKGROUND, *self._dataset.actions),
            "puzzles" if self._request.pretrains else task,
            self._pose.backend if self._filmed else "auto",
            layout if config.model.selector.hands else layout.without_hands,
            **vars(config.model),
        )

    def _announce(self, config: TrainingConfig, layers: list[Layer]) -> None:
        reasons = (layer.reason for layer in deciding(layers).values() if layer.from_data)
        for reason in dict.fromkeys(reasons):
            _log.info("From the data: %s", reason)
        if (config.model.architecture, config.preset, self._pose.device) == ("bccn", "cpu", "cpu"):
            selector, action = _SECONDS_AN_ITERATION
            seconds = config.selector.iterations * selector + config.action.iterations * action
            minutes = math.ceil(seconds * (1 + config.calibration.final_share) / 60)
            _log.info("BCCN takes up to about %d min; --arch skeleton, a tenth of that", minutes)
