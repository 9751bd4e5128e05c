"""How nodes find each other, unless the user has set up ROS otherwise."""

import os
from collections.abc import Mapping
from pathlib import Path

USER_SETTINGS = (
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_LOCALHOST_ONLY",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)
# As Fast DDS 2 and 3 name it.
_PROFILE_SETTINGS = ("FASTRTPS_DEFAULT_PROFILES_FILE", "FASTDDS_DEFAULT_PROFILES_FILE")


def announce_often() -> None:
    """Call it before `rclpy.init`."""
    if not any(name in os.environ for name in _PROFILE_SETTINGS):
        profile = Path(__file__).with_name("announcements.xml")
        os.environ.update(dict.fromkeys(_PROFILE_SETTINGS, str(profile)))


def keep_discovery_local() -> None:
    """So that the camera's pictures stay on this machine."""
    if not any(name in os.environ for name in USER_SETTINGS):
        os.environ.update(only_local(os.environ))


def only_local(environment: Mapping[str, str]) -> dict[str, str]:
    others = {name: value for name, value in environment.items() if name not in USER_SETTINGS}
    # Humble knows only the older name, which later releases warn about.
    older = {"ROS_LOCALHOST_ONLY": "1"} if environment.get("ROS_DISTRO") == "humble" else {}
    return others | older | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
