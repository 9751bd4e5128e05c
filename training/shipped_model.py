"""Train the shipped model: python -m training.shipped_model DATA [-o FOLDER].

Run it again after an interruption, and it carries on.
"""

import argparse
import logging
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np

from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.data.dataset import Dataset
from skeleton_ar.data.footage import FootageCache
from skeleton_ar.data.take import Take, load_takes
from skeleton_ar.io.cache import cache_folder
from skeleton_ar.learning.drawn_takes import drawn_takes
from skeleton_ar.learning.recipe import Recipe, Schedule
from skeleton_ar.learning.trainer import train_model
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder, prepare_model_output
from skeleton_ar.models.manifest import Manifest, Thresholds
from skeleton_ar.pose.settings import PoseSettings
from skeleton_ar.sample.gestures import GESTURES
from training.kinect_takes import kinect_takes
from training.restyled_takes import restyled_takes

MANIFEST = Manifest(
    labels=(BACKGROUND, *sorted(GESTURES)),
    # What a desk webcam sees.
    joints=(
        "nose",
        *(
            f"{side}_{part}"
            for part in ("shoulder", "elbow", "wrist")
            for side in ("left", "right")
        ),
    ),
)
RECIPE = Recipe(
    selector=Schedule(steps=4000, batch=64, learning_rate=3e-3),
    action=Schedule(steps=1400, batch=16, learning_rate=2e-3),
    mirror={"swipe_left": "swipe_right", "swipe_right": "swipe_left"},
)
STYLE_RECIPE = replace(
    RECIPE,
    selector=Schedule(steps=2500, batch=64, learning_rate=2e-3),
    action=Schedule(steps=450, batch=16, learning_rate=1e-3),
    seed=1,
)
# Chosen on BIISC's training people and on new drawn figures, since one held-out person in the
# training room says little about other rooms.
THRESHOLDS = Thresholds(start_score=0.75, confirm_seconds=0.2, lead_seconds=0.65)
HELD_OUT = {"7", *(f"figure {number}" for number in range(4))}
_FIGURES = 400
_STYLISTS = 600
_STYLE_WEIGHT = 0.5  # against 1 for all other takes


def gather_takes(data: Path) -> list[Take]:
    cache = FootageCache(PoseSettings("blazepose"), MANIFEST.crop)
    homes = [
        Take.from_footage(cache.load(video), "home") for video in sorted(data.glob("homes/*.mp4"))
    ]
    shares = (
        (0.30, load_takes(Dataset.read(data / "gestures/train.csv"), cache)),
        (0.03, [take for take in homes if take]),
        (0.17, kinect_takes(data / "utd-skeleton/train.csv", GESTURES)),
        (0.50, drawn_takes(_FIGURES, MANIFEST.crop, np.random.default_rng(RECIPE.seed))),
    )
    return [replace(take, weight=share / len(takes)) for share, takes in shares for take in takes]


def train_base(takes: list[Take], output: Path) -> None:
    training = [take for take in takes if take.subject not in HELD_OUT]
    held_out = [take for take in takes if take.subject in HELD_OUT]
    train_model(training, held_out, manifest=MANIFEST, recipe=RECIPE, output=output)


def widen(base: ModelFolder, takes: list[Take], data: Path, output: Path) -> None:
    """Carry on from the base, with the gestures in many more styles."""
    rng = np.random.default_rng(STYLE_RECIPE.seed)
    restyled = restyled_takes(data / "utd-skeleton/train.csv", _STYLISTS, MANIFEST.crop, rng)
    takes = takes + [replace(take, weight=_STYLE_WEIGHT / len(restyled)) for take in restyled]
    manifest = replace(base.manifest, thresholds=THRESHOLDS)
    train_model(takes, [], manifest=manifest, recipe=STYLE_RECIPE, output=output, init=base)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds gestures, homes and utd-skeleton")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    prepare_model_output(arguments.output)
    takes, base = gather_takes(arguments.data), cache_folder("shipped_base")
    if not any(base.iterdir()):
        train_base(takes, base)
    widen(ModelFolder.open(base), takes, arguments.data, arguments.output)
    shutil.rmtree(base)


if __name__ == "__main__":
    main()
