"""Points and poses as geometry_msgs, which take only Python's own floats."""

from geometry_msgs.msg import Point, Pose, PoseArray, Quaternion, Vector3
from std_msgs.msg import Header

from skeleton_ar.core.arrays import Floats
from skeleton_ar.core.poses import Skeletons


def point(values: Floats) -> Point:
    return Point(**dict(zip("xyz", values.tolist(), strict=True)))


def vector(values: Floats) -> Vector3:
    return Vector3(**dict(zip("xyz", values.tolist(), strict=True)))


def quaternion(values: Floats) -> Quaternion:
    return Quaternion(**dict(zip("xyzw", values.tolist(), strict=True)))


def pose_array(header: Header, people: Skeletons) -> PoseArray:
    placed = people.placements.values()
    poses = [Pose(position=point(p.position), orientation=quaternion(p.quaternion)) for p in placed]
    return PoseArray(header=header, poses=poses)
