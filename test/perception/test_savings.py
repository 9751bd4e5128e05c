"""What is skipped to save time must not hide a movement or a newcomer."""

import numpy as np

from skeleton_ar.core.frame import Frame
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.perception.blazepose.glimpse import Glimpse
from skeleton_ar.perception.blazepose.proposals import RoomWatch
from skeleton_ar.perception.estimator import Pose
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.synthetic.scene import FPS, Performer, draw_scene, empty_room

WAVER = Performer.doing(["wave"])
FRAMES = list(draw_scene([WAVER]))
RISING = round((WAVER.segments[0].start + 0.25) * FPS)


def pose(frame):
    return Pose(WAVER.keypoints(frame), np.ones(17))


def test_a_glimpse_holds_through_noise_but_not_a_rising_arm_nor_for_long():
    glimpse, still = Glimpse.of(FRAMES[0], pose(0)), FRAMES[0].image
    noisy = (still + np.random.default_rng(0).normal(0, 4, still.shape)).clip(0, 255).astype("u1")
    assert glimpse.still_holds(Frame(to_stamp(0.2), noisy))
    assert not glimpse.still_holds(Frame(to_stamp(0.2), FRAMES[RISING].image))
    assert not glimpse.still_holds(Frame(to_stamp(0.5), still))
    assert Glimpse.of(FRAMES[RISING + 8], pose(RISING + 8)) is None


def test_a_slow_change_to_the_room_is_noticed_in_the_end():
    watch, noticed = RoomWatch(), []
    for level in range(0, 20, 2):
        image = empty_room()
        image[100:300, 100:200] -= level
        noticed.append(watch.has_changed(image, []))
    assert noticed.count(True) == 2


def test_a_newcomer_to_a_quiet_room_is_found_within_a_second(blazepose):
    finder = PeopleFinder(blazepose)
    for tick in range(28):
        assert not len(finder.find(Frame(to_stamp(tick / 5), empty_room())).tracks)
    found = [finder.find(Frame(to_stamp(5.6 + n / 10), FRAMES[0].image)) for n in range(10)]
    assert len(found[-1].tracks) == 1
