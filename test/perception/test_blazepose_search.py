"""Finding people whose faces can't be seen, and nobody else."""

import itertools

import cv2
import numpy as np
import pytest

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.blazepose.detector import BlazePoseDetector
from skeleton_ar.perception.blazepose.landmarker import Fit
from skeleton_ar.perception.blazepose.overlap import is_phantom_of
from skeleton_ar.perception.blazepose.proposals import moving_regions
from skeleton_ar.perception.blazepose.region import Region
from skeleton_ar.perception.estimator import Pose
from skeleton_ar.perception.litert import LiteRtNetwork
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.synthetic.scene import Performer, draw_scene, empty_room


def standing(x):
    return next(draw_scene([Performer.doing([], x=x)])).image


def places(people):
    return sorted(COCO.centre(people.keypoints)[:, 0])


def visitor(data, index):
    frames = read_video(data / "visitors/one-by-one.mp4")
    return next(itertools.islice(frames, index, None)).image


@pytest.fixture
def no_faces(monkeypatch):
    monkeypatch.setattr(BlazePoseDetector, "detect", lambda *_: [])


@pytest.fixture
def street(data):
    return cv2.imread(str(data / "rgbd/street/colour.png"))[..., ::-1].copy()


def test_all_four_in_the_street_are_found_and_stay_apart(blazepose, street):
    finder = PeopleFinder(blazepose)
    for tenth in range(40):
        people = finder.find(Frame(to_stamp(tenth / 10), street))
        assert sorted(people.tracks) == [1, 2, 3, 4]
        assert places(people) == pytest.approx([313, 452, 514, 670], abs=15)


def test_live_the_first_search_is_spread_over_frames_and_finds_as_many(
    blazepose, street, monkeypatch
):
    looks, call = [], LiteRtNetwork.__call__
    monkeypatch.setattr(LiteRtNetwork, "__call__", lambda *a: looks.append(stamp) or call(*a))
    PeopleFinder(blazepose).find(Frame(stamp := 0, street))
    at_once, looks = len(looks), []
    finder = PeopleFinder(create_estimator(PoseSettings("blazepose"), live=True))
    for frame in range(90):
        people = finder.find(Frame(stamp := to_stamp(frame / 15), street))
    assert max(map(looks.count, set(looks))) < at_once / 3
    assert places(people) == pytest.approx([313, 452, 514, 670], abs=15)


def test_the_first_frame_needs_no_face(blazepose, no_faces):
    people = PeopleFinder(blazepose).find(Frame(0, standing(200)))
    assert places(people) == pytest.approx([200], abs=8)


def test_somebody_70_pixels_tall_is_found_from_behind_by_moving(blazepose, no_faces, data):
    finder, found = PeopleFinder(blazepose), []
    for frame in itertools.islice(read_video(data / "visitors/one-by-one.mp4"), 180):
        image = np.full((480, 640, 3), 140, np.uint8)
        image[200:286, 330:484] = cv2.resize(frame.image, (154, 86), interpolation=cv2.INTER_AREA)
        found.append(finder.find(Frame(frame.stamp, image)).tracks.tolist())
    assert found[0] == []
    assert found.count([1]) > 100
    assert max(map(len, found)) == 1


def test_somebody_hidden_for_two_seconds_is_found_again_without_a_face(blazepose, no_faces):
    finder, shots = PeopleFinder(blazepose), [standing(200)] * 3 + [empty_room()] * 20
    shots += [standing(200)] * 10
    found = [finder.find(Frame(to_stamp(n / 10), image)).tracks for n, image in enumerate(shots)]
    assert [found[n].tolist() for n in (2, 3, 22, 32)] == [[1], [], [], [1]]


def test_an_empty_room_costs_few_looks(blazepose, monkeypatch):
    looks, call = [], LiteRtNetwork.__call__
    blazepose.reset()
    blazepose.estimate(Frame(0, empty_room()))
    monkeypatch.setattr(LiteRtNetwork, "__call__", lambda *a: looks.append(1) or call(*a))
    for tenth in range(1, 61):
        assert blazepose.estimate(Frame(to_stamp(tenth / 10), empty_room())) == []
    assert 5 <= len(looks) <= 10


def test_motion_is_proposed_unless_it_is_a_known_person_or_the_camera():
    room, person = empty_room(), standing(200)
    region = moving_regions(room, person, [])[0]
    joints = Performer.doing([], x=200).keypoints(0)
    assert region.centre[0] == pytest.approx(200, abs=10)
    assert all(map(region.holds, joints))
    assert moving_regions(room, person, [Pose(joints, np.ones(17))]) == []
    assert moving_regions(room, room // 2, []) == []


def test_only_a_dimmer_figure_askew_on_somebodys_body_is_a_phantom():
    def fit(joints, heat):
        region = Region.around_body(COCO.middle(joints, "hips"), COCO.middle(joints, "nose"))
        return Fit(Pose(joints, np.ones(17)), region, heat, heat)

    joints = Performer.doing([]).keypoints(0)
    person, hips = fit(joints, 0.8), COCO.middle(joints, "hips")
    inverted = hips - 0.8 * (joints - hips)
    assert is_phantom_of(fit(inverted, 0.5), person)
    assert not is_phantom_of(person, fit(inverted, 0.5))
    assert not is_phantom_of(fit(inverted + np.array([150, 0]), 0.5), person)  # a handstand
    assert not is_phantom_of(fit(hips + 0.6 * (joints - hips), 0.5), person)  # a child in front


@pytest.mark.parametrize("order", [1, -1])
def test_legs_are_not_followed_as_somebody_upside_down(blazepose, data, order):
    image = visitor(data, 768)
    blazepose.reset()
    blazepose.estimate(Frame(0, image))
    (person,) = blazepose._people
    region = Region(COCO.middle(person.pose.keypoints, "hips"), -0.9 * person.next_region.up)
    for _ in range(3):
        region = (phantom := blazepose._landmarker.fit(image, region)).next_region
    assert region.up[1] > 0
    blazepose._people = [person, phantom][::order]
    (pose,) = blazepose.estimate(Frame(to_stamp(0.1), image))
    assert np.median(np.abs(pose.keypoints - person.pose.keypoints)) < 3


def test_a_globe_on_a_cupboard_is_nobody(blazepose, data):
    finder, clip = PeopleFinder(blazepose), data / "commands/clips/s6_continue_2_4m.mp4"
    found = filter(None, map(finder.find, read_video(clip)))
    assert {tuple(people.tracks) for people in found} == {(1,)}
