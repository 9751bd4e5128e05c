"""From takes to a model folder."""

import hashlib
import logging
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from numpy.random import Generator
from torch import Tensor

from skeleton_ar.data.take import Take
from skeleton_ar.io.cache import cache_folder
from skeleton_ar.learning.batches import Batches
from skeleton_ar.learning.calibration import calibrate
from skeleton_ar.learning.loop import fit
from skeleton_ar.learning.recipe import Recipe, Schedule
from skeleton_ar.learning.starting_point import initial_networks
from skeleton_ar.models.bccn import Bccn
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.manifest import Manifest
from skeleton_ar.models.networks import save_model
from skeleton_ar.models.selector import Selector
from skeleton_ar.online.recognizer import Recognizer

_PRETRAINED_RATE = 0.25
_FINAL_RATE = 0.4

_log = logging.getLogger(__name__)


def train_model(
    training: Sequence[Take],
    held_out: Sequence[Take],
    *,
    manifest: Manifest,
    recipe: Recipe,
    output: Path,
    device: str = "cpu",
    init: ModelFolder | None = None,
) -> None:
    """Train without the held-out takes, choose thresholds on them, then learn from them too.

    Called again with the same arguments after an interruption, it carries on.
    """
    takes = [*training, *held_out]
    checkpoints = _checkpoint_folder(
        takes, (manifest, recipe, init and init.hash, output.resolve())
    )
    selector, action = initial_networks(manifest, init, recipe.seed)
    run = _Run(selector.to(device), action.to(device), manifest, recipe, device, checkpoints)
    run.fit_selector(training, recipe.selector, "selector")
    run.fit_action(training, recipe.action, "action")

    record = {"takes": len(takes), "recipe": asdict(recipe)}
    if filmed := [take for take in held_out if take.crops is not None]:
        recognizer = Recognizer.from_networks(manifest, selector, action, device)
        thresholds, matches = calibrate(recognizer, filmed)
        _log.info(
            "In %d held-out takes: %d actions found, %d missed, %d false events",
            *(len(filmed), matches.found, matches.missed, matches.false),
        )
        record["held_out"] = {"takes": len(filmed), **asdict(matches)}
        manifest = replace(manifest, thresholds=thresholds)
        final = recipe.final_share, _FINAL_RATE
        run.fit_selector(takes, recipe.selector.scaled(*final), "selector, all takes")
        run.fit_action(takes, recipe.action.scaled(*final), "action, all takes")
    else:
        _log.warning("No takes are held out, so the model is untested and its thresholds untuned")
    save_model(output, replace(manifest, training=record), selector, action)
    shutil.rmtree(checkpoints)


@dataclass(frozen=True)
class _Run:
    selector: Selector
    action: Bccn
    manifest: Manifest
    recipe: Recipe
    device: str
    checkpoints: Path

    def fit_selector(self, takes: Sequence[Take], schedule: Schedule, name: str) -> None:
        batches = Batches(takes, self.manifest, self.recipe.mirror, self.device)

        def forward(size: int, rng: Generator) -> tuple[Tensor, Tensor]:
            features, labels = batches.skeletons(size, rng)
            return self.selector(features)[0], labels

        checkpoint = self.checkpoints / f"{name}.pt"
        fit(self.selector, forward, schedule, checkpoint=checkpoint, seed=self.recipe.seed)

    def fit_action(self, takes: Sequence[Take], schedule: Schedule, name: str) -> None:
        filmed = [take for take in takes if take.crops is not None]
        batches = Batches(filmed, self.manifest, self.recipe.mirror, self.device)

        def forward(size: int, rng: Generator) -> tuple[Tensor, Tensor]:
            keyframes, frames, labels = batches.videos(size, self.selector, rng)
            return self.action(keyframes, frames), labels

        fit(
            self.action,
            forward,
            schedule,
            checkpoint=self.checkpoints / f"{name}.pt",
            seed=self.recipe.seed,
            rate_factor=lambda name: _PRETRAINED_RATE if name.startswith("keyframe.") else 1.0,
        )


def _checkpoint_folder(takes: Sequence[Take], settings: object) -> Path:
    """Named after all that shapes the run, so that no other run is ever resumed."""
    digest = hashlib.sha256(repr(settings).encode())
    for take in takes:
        digest.update(take.keypoints.tobytes())
        digest.update(repr((take.subject, take.segments, take.weight)).encode())
    folder = cache_folder("checkpoints") / digest.hexdigest()[:32]
    folder.mkdir(exist_ok=True)
    return folder
