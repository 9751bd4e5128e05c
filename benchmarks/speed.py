"""Time us and our peers side by side, on an idle machine: python -m benchmarks.speed DATA."""

import argparse
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks import videos
from benchmarks.processes import COMMAND, cost_of, playing
from benchmarks.stages import network_times
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.datasets.cache import ExtractionCache
from skeleton_ar.datasets.dataset import Dataset
from skeleton_ar.datasets.take import Take, locate_action
from skeleton_ar.evaluation.metrics import pair_up
from skeleton_ar.evaluation.scoring import EVENT_IOU
from skeleton_ar.io.bags.events import read_run
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.pipeline.pipeline import Pipeline

_PEERS = Path(__file__).with_name("peers.py")
_ON_THE_CPU = ("--device", "cpu")
_SETTLING_SECONDS = 8  # until a room with somebody in it has been searched once


def recognize(given: argparse.Namespace) -> None:
    stream = given.data / "gestures/streams/s2.mp4"
    for name, video in (("stream", stream), ("busy", videos.busy(given.data, "busy"))):
        ours, frames = (
            cost_of(*COMMAND, "recognize", video, *_ON_THE_CPU),
            sum(1 for _ in read_video(video)),
        )
        print(f"recognize, {name}: {ours}, {1000 * ours.wall / frames:.1f} ms a frame")
        for solution in ("Pose", "Holistic") if given.mediapipe else ():
            theirs = cost_of(given.mediapipe, _PEERS, "mediapipe", video, solution)
            print(f"  MediaPipe {solution}: {theirs}; ours is {ours.cpu / theirs.cpu:.2f}×")


def networks(given: argparse.Namespace) -> None:
    for name, (each, share) in network_times(videos.busy(given.data, "busy")).items():
        print(f"{name}: {each:.1f} ms a call, and {share:.0%} of the time")
    for peer in ("keypoint_rcnn", "slowfast", "x3d_s") if given.pytorchvideo else ():
        print(f"{peer}: {1000 * float(cost_of(given.pytorchvideo, _PEERS, peer).printed):.0f} ms")


def ready(given: argparse.Namespace) -> None:
    seconds = []
    for _ in range(3):
        with playing(videos.busy(given.data, "busy"), *_ON_THE_CPU, to_the_end=False) as graph:
            seconds.append(graph.ready_seconds)
    print(f"Ready in {median(seconds):.1f} s")


def live(given: argparse.Namespace) -> None:
    for name, change in (("busy 30", np.asarray), ("empty 30", videos.empty_room)):
        video = videos.busy(given.data, name, change, fps=30)
        seconds = videos.BUSY_SECONDS - _SETTLING_SECONDS - 2
        with tempfile.TemporaryDirectory() as folder:
            with playing(video, "--output-bag", f"{folder}/run", *_ON_THE_CPU) as graph:
                time.sleep(_SETTLING_SECONDS)
                before = graph.cpu_seconds()
                time.sleep(seconds)
                after, megabytes = graph.cpu_seconds(), graph.megabytes()
            stages = read_run(Recording(Path(folder, "run"))).stages
        cores = {node: round((after[node] - before[node]) / seconds, 2) for node in after}
        frames, seen = 30 * videos.BUSY_SECONDS, stages["keypoints"].counts
        skipped = stages["camera"].counts["skipped"] + seen["skipped"]
        results = stages["action"].latencies_ms
        settled = results[len(results) * _SETTLING_SECONDS // videos.BUSY_SECONDS :]
        print(
            f"Live, {name} fps: {sum(cores.values()):.2f} "
            f"cores {cores}; {megabytes:.0f} MB PSS; {len(results) / videos.BUSY_SECONDS:.1f} "
            f"results a second, p95 {np.percentile(settled, 95):.0f} ms once settled and "
            f"{np.percentile(results, 95):.0f} ms in all; of {frames} frames, "
            f"{skipped} skipped and {frames - skipped - seen['processed']} lost"
        )


def growth(given: argparse.Namespace) -> None:
    changes = {f"{count} of 4 people": videos.side_by_side(count) for count in (1, 2, 4)}
    changes |= {"1080p": videos.full_hd}
    changed = [videos.busy(given.data, name, change) for name, change in changes.items()]
    changed += [videos.one_gesturing(given.data, others) for others in (0, 3)]
    for video in (*changed, videos.ten_times(videos.busy(given.data, "busy"))):
        cost = cost_of(*COMMAND, "recognize", video, *_ON_THE_CPU)
        print(f"recognize, {video.stem}: {cost}, {len(cost.printed.splitlines())} events")


def taught(given: argparse.Namespace) -> None:
    """What twenty taught actions add: the gestures of four people, each under a name of its own."""
    clips, video = given.data / "gestures/clips/train", videos.busy(given.data, "busy")
    rows = "".join(f"{c.resolve()},{c.parent.name} {c.name[:2]}\n" for c in clips.glob("*/*.mp4"))
    with tempfile.TemporaryDirectory() as folder:
        (table := Path(folder, "takes.csv")).write_text(f"recording,label\n{rows}")
        cost_of(*COMMAND, "teach", table, "-o", model := f"{folder}/m", "--add-to", "shipped")
        for name, each in (("shipped", "shipped"), ("with 20 taught", model)):
            cost = cost_of(*COMMAND, "recognize", video, "--model", each, *_ON_THE_CPU)
            print(f"recognize, {name}: {cost}")


def delays(given: argparse.Namespace) -> None:
    """From the movement itself, since each label takes in some rest on both sides."""
    shipped = Networks.open(ModelFolder.open())
    cache = ExtractionCache(PoseSettings("blazepose", hands=True), shipped.manifest.crop)
    announced, closed = [], []
    for example, seen in Dataset.read(given.data / "gestures/streams.csv").tracked(cache, "Delays"):
        poses, pipeline = Take.of(seen, "").poses, Pipeline(shipped)
        events = {e.to_segment(): e for e in pipeline.events(pipeline.moments(seen.replay()))}
        for true, found in pair_up(example.segments, list(events), EVENT_IOU).items():
            clip = (true.start <= poses.times) & (poses.times <= true.end)
            (movement,) = locate_action(poses[clip], true.label)
            announced.append(events[found].announced / SECOND - movement.start)
            closed.append(events[found].closed / SECOND - movement.end)
    print(f"Median delay: announced {median(announced):.2f} s, closed {median(closed):.2f} s")


def main() -> None:
    parts = {
        each.__name__: each for each in (recognize, networks, ready, live, growth, taught, delays)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--mediapipe", help="a Python with mediapipe==0.10.21")
    parser.add_argument("--pytorchvideo", help="a Python with torchvision and pytorchvideo")
    given = parser.parse_args()
    cost_of(*COMMAND, "doctor", "--prepare", *_ON_THE_CPU)
    for part in given.only:
        parts[part](given)


if __name__ == "__main__":
    main()
