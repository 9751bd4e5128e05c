"""How well people are placed, with depth and without: python -m benchmarks.position DATA."""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from skeleton_ar.api import ActionStream
from skeleton_ar.core.arrays import Floats, length
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.synthetic.room import film_in_depth
from skeleton_ar.synthetic.scene import Performer

_REAL_RANGES = {"street": (3.7, 3.6, 4.2, 2.6), "desk": (0.87,)}  # from left to right
_WALKS = {
    "towards the camera": ((-0.5, -0.2, 5), (0.2, -0.2, 2.2)),
    "across": ((-1.4, -0.2, 3.5), (1.4, -0.2, 3.5)),
    "on the spot": ((0.3, -0.2, 3), (0.3, -0.2, 3)),
}


def real_ranges(folder: Path, with_depth: bool) -> Floats:
    stream = ActionStream(camera=json.loads((folder / "camera.json").read_text()))
    depth = cv2.imread(str(folder / "depth.png"), cv2.IMREAD_UNCHANGED) if with_depth else None
    stream.push(cv2.imread(str(next(folder.glob("colour.*"))))[..., ::-1], 0, depth)
    return np.array([each["position"][2] for each in sorted(stream.people, key=lambda p: p["box"])])


def drawn_errors(ends: tuple[tuple[float, ...], ...], with_depth: bool) -> Floats:
    performer = Performer.doing(["wave", "swipe_left"])
    path = np.linspace(*ends, len(performer.points))
    finder = PeopleFinder(create_estimator(PoseSettings("blazepose")))
    frames = (f if with_depth else replace(f, depth=None) for f in film_in_depth(performer, path))
    seen = zip(map(finder.find, frames), path, strict=True)
    return np.array(
        [p.position - true for people, true in seen if people for p in people.placements.values()]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    for with_depth in (True, False):
        print("With depth" if with_depth else "By size")
        for scene, ranges in _REAL_RANGES.items():
            errors = real_ranges(data / "rgbd" / scene, with_depth) - ranges
            print(f"  {scene}: {errors.round(2)} m, {(100 * errors / ranges).round()} %")
        for name, ends in _WALKS.items():
            errors = drawn_errors(ends, with_depth)
            typical, worst = np.percentile(length(errors), (50, 95))
            jitter = np.sqrt((length(np.diff(errors, axis=0)) ** 2).mean())
            print(f"  {name}: median {typical:.3f} m, 95% {worst:.3f} m, jitter {jitter:.3f} m")


if __name__ == "__main__":
    main()
