import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from skeleton_ar.api import ActionStream
from skeleton_ar.core.camera import Depth, Intrinsics
from skeleton_ar.core.frame import Frame
from skeleton_ar.core.layouts.coco import COCO
from skeleton_ar.core.mounting import Mounting
from skeleton_ar.core.placement import TORSO, Placement
from skeleton_ar.core.time.stamps import to_stamp
from skeleton_ar.perception.estimator import Pose
from skeleton_ar.perception.people_finder import PeopleFinder
from skeleton_ar.perception.position.locator import Locator
from skeleton_ar.synthetic.figure import Figure, turned
from skeleton_ar.synthetic.room import CAMERA, film_in_depth
from skeleton_ar.synthetic.scene import Performer
from support.takes import point

POINTING = Figure().perform(point(np.random.default_rng(0)), np.array([1.5]))[0, :17]
PLACE = np.array([0.7, -0.2, 2.5])


def person(turn=0.0, place=PLACE):
    joints = turned(POINTING, turn) * (0.52, 0.52, -0.52)
    return joints - joints[TORSO].mean(axis=0) + place


def projected(joints, camera=CAMERA):
    matrix = np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]])
    project = cv2.fisheye.projectPoints if camera.model == "equidistant" else cv2.projectPoints
    bends = np.array(camera.distortion or [0.0] * 5)
    return project(joints[None], np.zeros(3), np.zeros(3), matrix, bends)[0].reshape(-1, 2)


def depth_of(joints, camera=CAMERA, wall=2.9, arms=True):
    depth, pixels = np.full(camera.size[::-1], wall, "f4"), projected(joints, camera).astype(int)
    cv2.fillConvexPoly(depth, cv2.convexHull(pixels[TORSO]), joints[TORSO, 2].mean())
    for joint in COCO.find("elbows", "wrists") * arms:
        cv2.circle(depth, pixels[joint] + 7, 7, joints[joint, 2], -1)  # just beside the joint
    return depth


def located(pixels, depth=None, camera=CAMERA, mounting=Mounting(), locator=None, at=(0, 0)):
    frame = Frame(to_stamp(at[0]), np.zeros((*camera.size[::-1], 3), "u1"), intrinsics=camera)
    frame = replace(frame, depth=None if depth is None else Depth(to_stamp(at[1]), lambda: depth))
    return (locator or Locator()).place(frame.upright(mounting), [1], [Pose(pixels, np.ones(17))])[
        1
    ]


@pytest.mark.parametrize("holes", [0, np.nan, np.inf])
def test_depth_may_be_smaller_and_mostly_holes(holes):
    depth = depth_of(person())[::2, ::2].copy()
    depth[np.random.default_rng(0).random(depth.shape) < 0.7] = holes
    placement = located(projected(person()), depth)
    assert (placement.position, placement.source) == (pytest.approx(PLACE, abs=0.02), "depth")


def test_a_wrist_is_not_put_on_the_wall_behind():
    joints, wrist = person(0.5), COCO.names.index("right_wrist")
    assert located(projected(joints), depth_of(joints, wall=3.4)).joints[wrist] == pytest.approx(
        joints[wrist], abs=0.05
    )
    assert located(projected(person()), depth_of(person(), arms=False)).joints[wrist, 2] < 2.7


def test_without_depth_the_size_gives_the_range():
    placement = located(projected(person()), np.zeros((48, 64), "f4"))
    assert (placement.position, placement.source) == (pytest.approx(PLACE, rel=0.1), "size")


@pytest.mark.parametrize(
    ("model", "bends"), [("plumb_bob", (-0.3, 0.1, 0.001, 0, 0)), ("equidistant", (0.02, 0, 0, 0))]
)
def test_a_lens_is_allowed_for(model, bends):
    camera, joints = replace(CAMERA, model=model, distortion=bends), person(place=(1.25, 0, 2.5))
    placement = located(projected(joints, camera), depth_of(joints, camera), camera)
    assert placement.position == pytest.approx((1.25, 0, 2.5), abs=0.02)


@pytest.mark.parametrize("mirrored", [False, True])
@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
def test_a_mounted_camera_gives_its_own_true_frame(rotate, mirrored):
    turns, mounting = rotate // 90, Mounting(rotate, mirrored)
    depth = depth_of(person())[:, ::-1] if mirrored else depth_of(person())
    camera = Intrinsics(
        mounting.turned_size(CAMERA.size),
        CAMERA.fx,
        CAMERA.fy,
        *mounting.turned_size((CAMERA.cx, CAMERA.cy)),
    )
    placement = located(projected(person()), np.rot90(depth, turns), camera, mounting)
    to_camera = np.linalg.matrix_power([[0, 1, 0], [-1, 0, 0], [0, 0, 1]], turns)
    assert placement.position == pytest.approx(to_camera @ PLACE, abs=0.02)
    assert placement.axes[:, 0] == pytest.approx((0, 0, -1), abs=0.3)


def test_late_depth_is_read_where_the_person_was():
    locator = Locator()
    path = [person(place=(0.8 - 0.1 * n, 0, 2.5)) * 0.7 for n in range(12)]  # a child
    for n, joints in enumerate(path):
        then = max(n - 5, 0)
        placement = located(
            projected(joints), depth_of(path[then]), locator=locator, at=(n / 10, then / 10)
        )
    assert (placement.position, placement.source) == (
        pytest.approx((-0.21, 0, 1.75), abs=0.05),
        "depth",
    )
    assert located(projected(path[-1]), locator=locator, at=(3, 0)).source == "size"


@pytest.mark.parametrize("turn", [-1.3, -0.7, 0, 0.7, 1.3, np.pi])
def test_a_flat_pose_still_shows_which_way_a_person_faces(turn):
    joints = person(turn, (0, 0, 3))
    truth = Placement(joints, "depth")
    assert located(projected(joints)).axes[:, 0] @ truth.axes[:, 0] > 0.9
    *vector, w = truth.quaternion
    turn = np.array(vector) / np.linalg.norm(vector) * 2 * np.arccos(w)
    assert cv2.Rodrigues(turn)[0] == pytest.approx(truth.axes, abs=1e-3)


def test_a_drawn_walker_is_followed_in_depth(blazepose):
    performer = Performer.doing(["wave"])
    path = np.linspace((-0.8, -0.2, 4), (0.4, -0.2, 2.6), len(performer.points))
    finder = PeopleFinder(blazepose)
    found = [finder.find(frame).placements[1].position for frame in film_in_depth(performer, path)]
    assert np.linalg.norm(found - path, axis=1).max() < 0.15


@pytest.mark.parametrize(("scene", "ranges"), [("street", [3.7, 3.6, 4.2, 2.6]), ("desk", [0.87])])
@pytest.mark.parametrize("source", ["depth", "size"])
def test_real_people_are_placed(data, scene, ranges, source):
    folder = data / "rgbd" / scene
    stream = ActionStream(camera=json.loads((folder / "camera.json").read_text()), device="cpu")
    depth = cv2.imread(str(folder / "depth.png"), -1) if source == "depth" else None
    stream.push(cv2.imread(str(next(folder.glob("colour.*"))))[..., ::-1], 0, depth)
    people = sorted(stream.people, key=lambda each: each["box"][0])
    within = {"abs": 0.15} if source == "depth" else {"rel": 0.2}
    assert [each["position"][2] for each in people] == pytest.approx(ranges, **within)
    assert {each["position_from"] for each in people} == {source}
