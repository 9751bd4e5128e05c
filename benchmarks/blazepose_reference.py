"""Print MediaPipe's own joints for some videos, as JSON, for benchmarks.pose to compare with.

Needs an environment of its own, with mediapipe==0.10.21. Later releases send usage metrics.
"""

import json
import sys

import cv2
from mediapipe.python.solutions.pose import Pose


def landmarks(video: str) -> list[list[tuple[float, float]] | None]:
    capture, frames = cv2.VideoCapture(video), []
    with Pose(smooth_landmarks=False) as pose:
        while (grabbed := capture.read())[0]:
            height, width = grabbed[1].shape[:2]
            found = pose.process(cv2.cvtColor(grabbed[1], cv2.COLOR_BGR2RGB)).pose_landmarks
            frames.append(found and [(mark.x * width, mark.y * height) for mark in found.landmark])
    return frames


if __name__ == "__main__":
    json.dump({video: landmarks(video) for video in sys.argv[1:]}, sys.stdout)
