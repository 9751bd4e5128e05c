"""How far off a point's direction is, on drawn scenes: python -m benchmarks.pointing."""

from dataclasses import replace

import numpy as np

from skeleton_ar.core.arrays import unit
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.perception.position.pointing import pointing
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.gestures import point
from skeleton_ar.synthetic.room import film_in_depth
from skeleton_ar.synthetic.scene import FPS, Performer

_SCENES = 40
_CAMERAS = {"With depth": {}, "With intrinsics": {"depth": None}}
_CAMERAS["With neither"] = {"depth": None, "intrinsics": None}


def main() -> None:
    estimator = create_estimator(PoseSettings("blazepose", hands=True))
    for name, lacking in _CAMERAS.items():
        rng, errors = np.random.default_rng(0), []
        for _ in range(_SCENES):
            heading, figure = rng.uniform(-0.9, 1.7), replace(Figure.random(rng), turn=0)
            way = unit(np.array([np.sin(heading), rng.uniform(-0.4, 0.4), np.cos(heading)]))
            movement = point(rng, direction=way)
            times = movement.distinct[0] + np.arange(-2, 7) / FPS
            performer = Performer(figure, 0, figure.perform(movement, times), [])
            place = np.tile(rng.uniform((-0.3, -0.1, 2.2), (0.5, 0.1, 3.5)), (len(times), 1))
            finder = PeopleFinder(estimator)
            *_, people = (
                finder.find(replace(f, **lacking)) for f in film_in_depth(performer, place)
            )
            found = pointing(people, 1, Mounting()) if people else None
            cosine = -1 if found is None else found @ (way * (-1, 1, -1))
            errors.append(np.degrees(np.arccos(cosine)))
        typical, within = np.median(errors), np.sum(np.less(errors, 20))
        print(f"{name}: {typical:.0f}° at the median; {within} of {_SCENES} within 20°")


if __name__ == "__main__":
    main()
