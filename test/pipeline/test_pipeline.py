from dataclasses import replace

import cv2
import numpy as np
import pytest

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.evaluation.metrics import Matches, match_segments
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.pipeline.pipeline import Pipeline
from skeleton_ar.synthetic.figure import Figure
from skeleton_ar.synthetic.limb_path import HANGING, LimbPath
from skeleton_ar.synthetic.movement import Movement
from skeleton_ar.synthetic.scene import FPS, Performer, draw_scene, empty_room


@pytest.fixture
def recognise(blazepose, networks):
    def finished(frames):
        pipeline = Pipeline(networks, blazepose)
        events = [event for frame in frames for event in pipeline.push(frame)]
        events += pipeline.decoder.finish()
        return [event for event in events if event.ended]

    return finished


def scene(path):
    times = np.arange(-1, path.seconds + 1, 1 / FPS)
    points = Figure().perform(Movement(path, LimbPath(), elbow_flare=0.2), times)
    return draw_scene([Performer(Figure(), 320, points, [])])


def test_an_empty_room_is_silent(recognise):
    assert recognise(Frame(to_stamp(n / 10), empty_room()) for n in range(20)) == []


def test_standing_and_touching_the_face_are_silent(recognise):
    path = LimbPath().hold(2).to((0.1, -0.1, 0.35), 0.8).hold(2).to(HANGING, 0.8)
    assert recognise(scene(path)) == []


def test_ten_seconds_of_waving_is_one_event(recognise):
    path = LimbPath().to((0.65, -0.35, 0.3), 0.6).swing((0.2, 0, 0), hertz=2, seconds=10, tilt=0.6)
    (event,) = recognise(scene(path.to(HANGING, 0.6)))
    assert event.label == "wave"
    assert event.to_segment().duration == pytest.approx(11, abs=1)


def test_two_people_get_their_own_labels_and_repeats_count_twice(recognise):
    left = Performer.doing(["wave", "wave"], x=190)
    right = Performer.doing(["clap", "swipe_right"], x=480)
    events = recognise(draw_scene([left, right]))
    assert len({event.track for event in events}) == 2
    for performer in (left, right):
        own = [e.to_segment() for e in events if e.box[0] < performer.x < e.box[2]]
        assert match_segments(performer.segments, own, 0.25) == Matches(found=2)


def test_two_real_people_side_by_side(recognise, data):
    names = ("wave/s2_t1.mp4", "swipe_left/s4_t1.mp4")
    clips = [list(read_video(data / "gestures/clips/test" / name)) for name in names]
    frames = (
        Frame(frame.stamp, np.hstack([c[min(n, len(c) - 1)].image[:, 160:480] for c in clips]))
        for n, frame in enumerate(max(clips, key=len))
    )
    events = sorted(recognise(frames), key=lambda event: event.box[0])
    assert [event.label for event in events] == ["wave", "swipe_left"]


def test_4k_at_60_fps_and_5_fps_give_the_same_action(recognise):
    frames = list(draw_scene([Performer.doing(["swipe_left"])]))
    large = (replace(each, image=cv2.resize(each.image, (2880, 2160))) for each in frames)
    fast = (replace(f, stamp=f.stamp + to_stamp(n / 60)) for f in large for n in range(4))
    assert [[event.label for event in recognise(f)] for f in (fast, frames[::3])] == [
        ["swipe_left"]
    ] * 2


def test_a_clock_that_jumps_ends_the_open_action_and_starts_afresh(recognise):
    frames = list(draw_scene([Performer.doing(["wave"])]))
    first, second = recognise(frames[:46] + frames)
    assert (first.reason, second.reason, second.track) == ("person_lost", "finished", 2)
    assert first.start < first.end <= frames[45].stamp
