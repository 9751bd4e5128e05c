"""Save each person's body, hands and 3D joints as a skeleton file."""

import logging
import re
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from skeleton_ar.cli.shared.options import CAMERA, POSES, add_options, mounting, pose_settings
from skeleton_ar.core.errors import InputError
from skeleton_ar.datasets.whole_tracks import whole_tracks
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.skeleton_file import write_skeleton_file
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.pipeline.options import OVERWRITE
from skeleton_ar.steps.exports import Destination
from skeleton_ar.system import outputs

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("recording", type=Path, help="A video or a bag")
    parser.add_argument("-o", "--output", type=Path, required=True, help="The files' folder")
    add_options(parser, OVERWRITE, *CAMERA, *POSES)


def execute(arguments: Namespace) -> int:
    recording = Recording(arguments.recording, arguments.topic, mounting(arguments))
    recording.layout()
    if not recording.filmed:
        raise InputError(f"{recording}: is a skeleton file already")
    folder, name = arguments.output, f"{recording.path.resolve().stem}-track"
    earlier = {p for p in folder.glob("*.npz") if re.fullmatch(rf"{re.escape(name)}\d+", p.stem)}
    destination = Destination(folder, [recording.path], arguments.overwrite)
    destination.make_room(*((outputs.CLIP, path) for path in [*earlier, folder / f"{name}1.npz"]))
    estimator = create_estimator(replace(pose_settings(arguments), hands=True))
    frames = tqdm(recording.frames(), "Finding people", unit="frame", delay=2, disable=None)
    written = []
    for track, poses, in_space in whole_tracks(frames, estimator):
        written.append(path := folder / f"{name}{track}.npz")
        write_skeleton_file(path, poses, keypoints_3d=in_space)
        print(path)
    if not written:
        _log.warning("%s: nobody is seen in it. If its picture is turned, give --rotate", recording)
    for path in earlier.difference(written) if written else ():
        path.unlink()  # or it would pass for one more person
    return 0
