"""Print the events in recordings, as fast as possible and without ROS."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path

from tqdm import tqdm

from skeleton_ar.cli.options import add_option, add_pose_options, open_model, pose_settings
from skeleton_ar.core.errors import InputError, about
from skeleton_ar.core.event import Event
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.stamps import SECOND
from skeleton_ar.data.footage import Footage
from skeleton_ar.evaluation.annotation import annotate
from skeleton_ar.io.paths import check_video_output
from skeleton_ar.io.recording import recording_layout
from skeleton_ar.io.skeleton_file import is_skeleton_file, read_skeleton_file
from skeleton_ar.io.video import read_video, video_seconds
from skeleton_ar.io.video_writer import VideoWriter
from skeleton_ar.pose.backends import create_estimator
from skeleton_ar.ros.parameters import MODEL, VIDEO


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "recordings", nargs="+", metavar="RECORDING", help="Videos or skeleton files"
    )
    add_option(parser, MODEL)
    add_option(parser, VIDEO)
    add_pose_options(parser)


def execute(arguments: Namespace) -> int:
    model, pose = open_model(arguments), pose_settings(arguments)
    paths = list(map(Path, arguments.recordings))
    for path in paths:
        layout = recording_layout(path)
        with about(path):
            model.manifest.require_input(layout)
    if arguments.video:
        if len(paths) > 1 or is_skeleton_file(paths[0]):
            raise InputError("--video saves one video at a time")
        check_video_output(Path(arguments.video), paths[0])

    from skeleton_ar.online.chain import Chain
    from skeleton_ar.online.recognizer import Recognizer

    estimator = None if all(map(is_skeleton_file, paths)) else create_estimator(pose)
    recognizer = Recognizer.from_model(model, pose.device)
    with closing(VideoWriter(Path(arguments.video))) if arguments.video else nullcontext() as video:
        for recording, path in zip(arguments.recordings, paths, strict=True):
            if estimator is None or is_skeleton_file(path):
                footage = Footage.from_skeleton_file(read_skeleton_file(path))
                _print(recognizer.events(footage.replay()), recording)
                continue
            chain = Chain(estimator, recognizer)
            for frame in _with_progress(recording):
                _print(chain.push(frame), recording)
                if video:
                    picture = annotate(frame.image, chain.skeletons, chain.ongoing)
                    video.write(Frame(frame.stamp, picture))
            _print(chain.finish(), recording)
    return 0


def _with_progress(recording: str) -> Iterator[Frame]:
    total = round(seconds) if (seconds := video_seconds(Path(recording))) else None
    with tqdm(desc=recording, total=total, unit="s", delay=2, leave=False, disable=None) as bar:
        for frame in read_video(Path(recording)):
            bar.update(frame.stamp // SECOND - bar.n)
            yield frame


def _print(events: list[Event], recording: str) -> None:
    for event in events:
        if event.ended:
            with tqdm.external_write_mode():
                print(json.dumps(event.to_dict() | {"recording": recording}), flush=True)
