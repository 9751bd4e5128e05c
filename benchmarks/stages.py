"""Where the pipeline's time goes, on one core."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2

from skeleton_ar.io.sources.video import read_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.litert import LiteRtNetwork
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline


def network_times(video: Path) -> dict[str, tuple[float, float]]:
    """Each network's milliseconds a call, and its share of the whole pipeline's time."""
    cv2.setNumThreads(1)
    seconds, calls = Counter(), Counter()

    def timed(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any) -> Any:
            began, result = time.thread_time(), function(*arguments)
            seconds[name] += time.thread_time() - began
            calls[name] += 1
            return result

        return call

    def open_timed(network: LiteRtNetwork, path: Path) -> None:
        plain(network, path)
        network._interpreter.invoke = timed(path.stem, network._interpreter.invoke)

    model, plain = ModelFolder.open(), LiteRtNetwork.__init__
    with patch.object(LiteRtNetwork, "__init__", open_timed):
        estimator = create_estimator(model.suited(PoseSettings("blazepose")))
    bare = Networks.open(model)
    networks = replace(bare, **{n: timed(n, getattr(bare, n)) for n in ("selector", "action")})
    push = timed("all", Pipeline(networks, estimator).push)
    for frame in read_video(video):
        push(frame)
    return {n: (1000 * each / calls[n], each / seconds["all"]) for n, each in seconds.items()}
