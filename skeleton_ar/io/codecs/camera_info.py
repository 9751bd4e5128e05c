"""Intrinsics, to and from the fields of a sensor_msgs/CameraInfo."""

from typing import Any

from skeleton_ar.core.camera import FISHEYE, Intrinsics

CAMERA_INFO = "sensor_msgs/msg/CameraInfo"


def decode_camera_info(info: Any, image_topic: str) -> Intrinsics | None:
    """None for a camera that isn't calibrated."""
    names = "kpd" if hasattr(info, "k") else "KPD"  # as ROS 1 has them
    k, p, d = (list(map(float, getattr(info, name))) for name in names)
    if not k[0]:
        return None
    # The same info goes with a camera's raw pictures and with its rectified ones.
    if "rect" in image_topic.replace("_", "/").split("/"):
        k, d = [*p[:3], *p[4:7]] if p[0] else k, []
    region = info.roi
    size = int(region.width or info.width), int(region.height or info.height)
    centre = k[2] - region.x_offset, k[5] - region.y_offset
    bends = any(d) or (info.distortion_model == FISHEYE and bool(d))
    return Intrinsics(
        size, k[0], k[4], *centre, tuple(d) * bends, info.distortion_model or "plumb_bob"
    )


def camera_info_fields(camera: Intrinsics) -> dict[str, Any]:
    fx, fy, cx, cy = map(float, (camera.fx, camera.fy, camera.cx, camera.cy))
    return {
        "width": camera.size[0],
        "height": camera.size[1],
        "distortion_model": camera.model if camera.distortion else "plumb_bob",
        "d": list(camera.distortion) or [0.0] * 5,
        "k": [fx, 0.0, cx, 0.0, fy, cy, 0.0, 0.0, 1.0],
        "r": [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0],
        "p": [fx, 0.0, cx, 0.0, 0.0, fy, cy, 0.0, 0.0, 0.0, 1.0, 0.0],
    }
