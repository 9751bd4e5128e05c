"""Keeps the camera's pictures on this machine, unless the user has set up ROS otherwise."""

import os

_USER_SETTINGS = (
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_LOCALHOST_ONLY",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)


def keep_discovery_local() -> None:
    if not any(name in os.environ for name in _USER_SETTINGS):
        os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
