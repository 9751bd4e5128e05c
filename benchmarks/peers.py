"""Time one peer, in an environment of its own: python benchmarks/peers.py PEER [VIDEO SOLUTION].

Prints the seconds that a frame or a window takes. The networks have random weights.
"""

import sys
import time
from collections.abc import Callable
from statistics import median


def mediapipe(video: str, solution: str) -> float:
    """Pose or Holistic on every frame. Needs 0.10.21: later releases send usage metrics."""
    import cv2
    from mediapipe.python import solutions

    capture, frames, began = cv2.VideoCapture(video), 0, time.perf_counter()
    with getattr(getattr(solutions, solution.lower()), solution)() as pose:
        while (grabbed := capture.read())[0]:
            pose.process(cv2.cvtColor(grabbed[1], cv2.COLOR_BGR2RGB))
            frames += 1
    return (time.perf_counter() - began) / frames


def keypoint_rcnn() -> float:
    """With stock settings, and exactly one detection."""
    import torch
    from torchvision.models.detection import keypointrcnn_resnet50_fpn

    network = keypointrcnn_resnet50_fpn(
        weights=None, weights_backbone=None, box_score_thresh=0, box_detections_per_img=1
    )
    return _timed(network.eval(), [torch.rand(3, 480, 640)], 3)


def slowfast() -> float:
    import torch
    from pytorchvideo.models.hub import slowfast_r50

    network, clips = slowfast_r50().eval(), [torch.rand(1, 3, n, 224, 224) for n in (8, 32)]
    return _timed(lambda pair: network(list(pair)), clips, 3)


def x3d_s() -> float:
    import torch
    from pytorchvideo.models import hub

    return _timed(hub.x3d_s().eval(), torch.rand(1, 3, 13, 160, 160), 10)


def _timed(network: Callable, given: object, times: int) -> float:
    import torch

    seconds = []
    with torch.inference_mode():
        for _ in range(1 + times):
            began = time.perf_counter()
            network(given)
            seconds.append(time.perf_counter() - began)
    return median(seconds[1:])


if __name__ == "__main__":
    peers = {each.__name__: each for each in (mediapipe, keypoint_rcnn, slowfast, x3d_s)}
    print(peers[sys.argv[1]](*sys.argv[2:]))
