"""Train the shipped model: python -m training.shipped_model DATA [-o FOLDER].

Run it again after an interruption, and it carries on.
"""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.segment import BACKGROUND
from skeleton_ar.core.thresholds import Thresholds
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.take import Take
from skeleton_ar.io.recording import Recording
from skeleton_ar.learning.config.configuration import configured
from skeleton_ar.learning.config.request import without_calibrating
from skeleton_ar.learning.config.rules import TrainingData
from skeleton_ar.learning.loop.distributed import DistributedContext
from skeleton_ar.learning.trainer import train_model
from skeleton_ar.models.folder import SHIPPED_MODEL, prepare_model_output
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.synthetic.gestures import GESTURES
from skeleton_ar.synthetic.takes import drawn_takes
from training.configs import manifest_of
from training.kinect_takes import kinect_takes
from training.restyled_takes import restyled_takes

_ARMS = [COCO.names[joint] for joint in COCO.find("shoulders", "elbows", "wrists")]
# The quickest that gave BIISC's training people at most one false event in four minutes. One
# held-out person in the training room says little about other rooms.
_THRESHOLDS = asdict(Thresholds(start_score=0.7, confirm_seconds=0.2, late_seconds=0))
CONFIG = configured(
    {
        "model.joints": ("nose", *_ARMS),  # what a desk webcam sees
        "model.crop.trim": 8,
        "model.action.magnify": 0.8,
        "model.thresholds": _THRESHOLDS,
        "selector.iterations": 6000,
        "action.iterations": 1700,
        # The takes come with their own weights and background.
        "sampling": {"balance_labels": False, "distractor_weight": 0},
        "augmentation.mirror": {"swipe_left": "swipe_right", "swipe_right": "swipe_left"},
        "augmentation.domain_randomisation": 0.8,
        "loss.tick_weight": 0.5,
        "silence.examples": 0,  # its networks learn silence from its own background
        "calibration.held_out_subjects": ("7", *(f"figure {number}" for number in range(4))),
        "calibration.final_share": 0.35,
    },
    without_calibrating(set(_THRESHOLDS)),
)
MANIFEST = manifest_of(CONFIG, (BACKGROUND, *sorted(GESTURES)))
_FIGURES = 400
_STYLISTS = 600


def gather_takes(data: Path) -> list[Take]:
    cache, crop = ExtractionCache(PoseSettings("blazepose"), MANIFEST.crop), MANIFEST.crop
    kinect, rng = data / "utd-skeleton/train.csv", np.random.default_rng(CONFIG.seed)
    homes = [
        Take.of(cache.tracked(Recording(video)), "home")
        for video in sorted(data.glob("homes/*.mp4"))
    ]
    shares = (
        (0.28, Dataset.read(data / "gestures/train.csv").takes(cache)),
        (0.02, [take for take in homes if take]),
        (0.12, kinect_takes(kinect, GESTURES)),
        (0.31, drawn_takes(_FIGURES, crop, rng)),
        (0.27, restyled_takes(kinect, _STYLISTS, crop, rng)),
    )
    return [replace(take, weight=share / len(takes)) for share, takes in shares for take in takes]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds gestures, homes and utd-skeleton")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    prepare_model_output(arguments.output)
    data = TrainingData(gather_takes(arguments.data))
    train_model(data, CONFIG, MANIFEST, arguments.output, DistributedContext())


if __name__ == "__main__":
    main()
