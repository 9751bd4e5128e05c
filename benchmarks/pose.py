"""Score a pose back end on COCO, and compare it with MediaPipe: python -m benchmarks.pose DATA."""

import argparse
import json
import time
from pathlib import Path

import cv2
import numpy as np

from skeleton_ar.cli.shared.options import POSES, add_options, pose_settings
from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.blazepose.landmarker import COCO_LANDMARKS
from skeleton_ar.perception.estimator import PoseEstimator

# COCO's spread of each joint among its labellers.
_SIGMAS = np.array([0.026, *np.repeat([0.025, 0.035, 0.079, 0.072, 0.062, 0.107, 0.087, 0.089], 2)])
_FOUND_OKS = 0.5


def similarity(keypoints: Floats, person: dict) -> float:
    """COCO's object keypoint similarity (OKS)."""
    truth = np.reshape(person["keypoints"], (-1, 3))
    errors = ((keypoints - truth[:, :2]) ** 2).sum(axis=1) / (8 * _SIGMAS**2 * person["area"])
    return float(np.exp(-errors)[truth[:, 2] > 0].mean())


def score_coco(estimator: PoseEstimator, folder: Path) -> None:
    coco = json.loads((folder / "person_keypoints.json").read_text())
    best, near, poses_given, seconds = [], [], 0, []
    for entry in coco["images"]:
        image = cv2.cvtColor(
            cv2.imread(str(folder / "images" / entry["file_name"])), cv2.COLOR_BGR2RGB
        )
        estimator.reset()
        start = time.process_time()
        poses = estimator.estimate(Frame(0, image))
        seconds.append(time.process_time() - start)
        poses_given += len(poses)
        for person in coco["annotations"]:
            if person["image_id"] == entry["id"] and person["num_keypoints"]:
                best.append(max((similarity(pose.keypoints, person) for pose in poses), default=0))
                near.append(
                    person["bbox"][3] >= entry["height"] / 2 and person["keypoints"][2] == 2
                )
    for name, scores in (("all", np.array(best)), ("near, face visible", np.array(best)[near])):
        found = scores[scores >= _FOUND_OKS]
        print(f"COCO, {name}: {len(found)} of {len(scores)} found, mean OKS {found.mean():.2f}")
    print(f"COCO: {poses_given} poses given")
    print(f"A first frame takes {np.mean(seconds):.2f} s of CPU, and {max(seconds):.2f} s at most")


def count_street(estimator: PoseEstimator, folder: Path) -> None:
    estimator.reset()
    image = cv2.cvtColor(cv2.imread(str(folder / "colour.png")), cv2.COLOR_BGR2RGB)
    print(f"The street: {len(estimator.estimate(Frame(0, image)))} poses, for 4 people")


def compare(estimator: PoseEstimator, reference: Path) -> None:
    errors, ours, theirs, frames = [], 0, 0, 0
    for video, expected in json.loads(reference.read_text()).items():
        estimator.reset()
        for frame, landmarks in zip(read_video(Path(video)), expected, strict=True):
            poses = estimator.estimate(frame)
            frames, ours, theirs = frames + 1, ours + bool(poses), theirs + bool(landmarks)
            if poses and landmarks:
                wanted = np.array(landmarks)[COCO_LANDMARKS]
                distances = np.linalg.norm(poses[0].keypoints - wanted, axis=1)
                errors.append(100 * distances / COCO.scale(wanted))
    median, worst = np.percentile(errors, [50, 95])
    print(f"Of {frames} frames, we find a person in {ours} and MediaPipe in {theirs}")
    print(f"Joints differ by {median:.1f}% of the torso at the median, {worst:.1f}% at p95")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--reference", type=Path, help="output of blazepose_reference.py")
    add_options(parser, *POSES)
    arguments = parser.parse_args()
    estimator = create_estimator(pose_settings(arguments))
    score_coco(estimator, arguments.data / "coco")
    count_street(estimator, arguments.data / "rgbd/street")
    if arguments.reference:
        compare(estimator, arguments.reference)


if __name__ == "__main__":
    main()
