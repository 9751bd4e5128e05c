"""Animate the built-in sample for the README: python -m training.readme_picture OUT.gif."""

import sys
from dataclasses import replace

from PIL import Image

from skeleton_ar.io.sources.video import read_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.synthetic.room import CAMERA
from skeleton_ar.synthetic.scene import FPS, sample_video
from skeleton_ar.viz.dashboard import Dashboard

_EVERY, _COLOURS = 2, 48


def main() -> None:
    estimator = create_estimator(PoseSettings("blazepose", hands=True))
    pipeline, dashboard = Pipeline(Networks.open(ModelFolder.open()), estimator), Dashboard()
    pictures = []
    for number, frame in enumerate(read_video(sample_video())):
        pipeline.push(replace(frame, intrinsics=CAMERA))
        picture = dashboard.draw(frame.image, pipeline.people, pipeline.decoder.status)
        if number % _EVERY == 0 and pipeline.people.scores[:, -1].any():  # the pauses are cut
            pictures.append(Image.fromarray(picture))
    palette = pictures[len(pictures) // 2].quantize(_COLOURS, Image.Quantize.FASTOCTREE)
    first, *rest = (each.quantize(palette=palette, dither=Image.Dither.NONE) for each in pictures)
    first.save(sys.argv[1], save_all=True, append_images=rest, duration=1000 * _EVERY / FPS, loop=0)


if __name__ == "__main__":
    main()
