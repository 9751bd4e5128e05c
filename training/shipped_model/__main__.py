"""Train the shipped model: python -m training.shipped_model DATA [-o FOLDER].

Run it again after an interruption, and it carries on.
"""

import argparse
import logging
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from tqdm import trange

from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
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
from skeleton_ar.models.bccn.spec import PATHWAYS
from skeleton_ar.models.folder import SHIPPED_MODEL, ModelFolder, prepare_model_output
from skeleton_ar.models.inference import save_model
from skeleton_ar.models.networks import load_action, load_selector
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.synthetic.gestures import GESTURES
from training.configs import manifest_of
from training.kinect_takes import kinect_takes
from training.shipped_model import acts
from training.shipped_model.filming import filmed
from training.shipped_model.recorded import recorded_movements

_ARMS = [COCO.names[joint] for joint in COCO.find("shoulders", "elbows", "wrists")]
# Chosen on the training people of `commands` and BIISC, whom no weight has seen, and on
# the videos of one more person of UTD-MHAD.
_HELD_OUT = "7"
_THRESHOLDS = asdict(
    Thresholds(video_weight=0.4, start_score=0.75, confirm_seconds=0.1, late_seconds=0)
)
_WAVE_LOGITS = 1.0
CONFIG = configured(
    {
        "model.joints": ("nose", *_ARMS),  # what a desk webcam sees
        "model.selector": {"hands": True, "embedding": 128, "hidden": 128},
        "model.crop": {"on_hand": True, "pixels": 80, "torsos": 1.25},
        "model.action": {"magnify": 0.8, "frozen_stages": 3, "fed_frozen_stages": 1},
        "model.action.pathways": PATHWAYS,
        "model.thresholds": _THRESHOLDS,
        "selector": {"iterations": 14000, "batch": 32},
        "action.iterations": 1200,
        # The takes come with their own weights and background.
        "sampling": {"balance_labels": False, "distractor_weight": 0},
        "augmentation": {
            "mirror": {"swipe_left": "swipe_right", "swipe_right": "swipe_left"},
            "domain_randomisation": 0.4,
            "frame_rates": (7.5, 10, 15, 15, 30, 30),
            "lost_hands_chance": 0.05,
        },
        "loss": {"tick_weight": 0.5, "joint_weight": 0},
        "silence.examples": 0,  # its networks learn silence from its own background
        "calibration.held_out_share": 0,
    },
    without_calibrating(set(_THRESHOLDS)),
)
MANIFEST = manifest_of(CONFIG, (BACKGROUND, *sorted(GESTURES)))
_ROUNDS = 1100  # in each, figures do every gesture and 18 other things


def gather_takes(data: Path) -> list[Take]:
    cache = ExtractionCache(PoseSettings("blazepose", hands=True), MANIFEST.crop)
    kinect, rng = data / "utd-skeleton/train.csv", np.random.default_rng(CONFIG.seed)
    homes = [
        Take.of(cache.tracked(Recording(video)), "home")
        for video in sorted(data.glob("homes/*.mp4"))
    ]
    recorded, gestures, background = recorded_movements(kinect), [], []
    for _ in trange(_ROUNDS, desc="Drawing", mininterval=2):
        gestures += [filmed(act, MANIFEST.crop, rng) for act in acts.gestures(recorded, rng)]
        background += [filmed(act, MANIFEST.crop, rng) for act in acts.background(recorded, rng)]
    shares = (
        (0.09, Dataset.read(data / "gestures/train.csv").takes(cache)),
        (0.01, [take for take in homes if take]),
        (
            0.05,
            [
                replace(t, poses=t.poses.in_layout(COCO_HANDS))
                for t in kinect_takes(kinect, GESTURES)
            ],
        ),
        (0.45, gestures),
        (0.4, background),
    )
    weighted = (replace(t, weight=share / len(takes)) for share, takes in shares for t in takes)
    return [_from_the_release(take) for take in weighted if take.subject != _HELD_OUT]


def _from_the_release(take: Take) -> Take:
    """A throw's wind-up is like any arm that rises, so it counts only from its highest point."""
    if [each.label for each in take.segments] != ["throw"]:
        return take
    top = take.poses.times[take.poses.relative()[:, COCO.find("wrists"), 1].min(axis=1).argmin()]
    (whole,) = take.segments
    return replace(take, segments=(replace(whole, start=max(whole.start, top - 0.3)),))


def favour_waves(folder: Path) -> None:
    """Real people wave in more ways than figures do, so the networks are less sure of those."""
    model = ModelFolder.open(folder)
    networks = {"selector": load_selector(model), "action": load_action(model)}
    for network in networks.values():
        network.classify[-1].bias.data[MANIFEST.labels.index("wave")] += _WAVE_LOGITS
    save_model(folder, model.manifest, networks)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds gestures, homes and utd-skeleton")
    parser.add_argument("-o", "--output", type=Path, default=SHIPPED_MODEL)
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    prepare_model_output(arguments.output)
    data = TrainingData(gather_takes(arguments.data))
    train_model(data, CONFIG, MANIFEST, arguments.output, DistributedContext())
    favour_waves(arguments.output)


if __name__ == "__main__":
    main()
