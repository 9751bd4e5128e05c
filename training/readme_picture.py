"""Draw the README's picture from the built-in sample: python -m training.readme_picture OUT.png."""

import sys

import numpy as np
from PIL import Image

from skeleton_ar.evaluation.annotation import annotate
from skeleton_ar.io.video import read_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.online.chain import Chain
from skeleton_ar.online.recognizer import Recognizer
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.pose.settings import PoseSettings
from skeleton_ar.sample.scene import sample_video


def main() -> None:
    recognizer = Recognizer.from_model(ModelFolder.open())
    chain, panels = Chain(create_estimator(PoseSettings("blazepose")), recognizer), []
    for frame in read_video(sample_video()):
        if any(not event.ended for event in chain.push(frame)):
            panels.append(annotate(frame.image, chain.skeletons, chain.ongoing)[:450, 175:465])
    Image.fromarray(np.hstack(panels)).quantize().save(sys.argv[1], optimize=True)


if __name__ == "__main__":
    main()
