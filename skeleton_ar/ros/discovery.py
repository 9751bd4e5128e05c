"""Keeps the camera's pictures on this machine, unless the user has set up ROS otherwise."""

import os
from collections.abc import Mapping

USER_SETTINGS = (
    "ROS_AUTOMATIC_DISCOVERY_RANGE",
    "ROS_LOCALHOST_ONLY",
    "ROS_DISCOVERY_SERVER",
    "ROS_STATIC_PEERS",
)


def keep_discovery_local() -> None:
    if not any(name in os.environ for name in USER_SETTINGS):
        os.environ.update(only_local(os.environ))


def only_local(environment: Mapping[str, str]) -> dict[str, str]:
    others = {name: value for name, value in environment.items() if name not in USER_SETTINGS}
    # Humble knows only the older name, which later releases warn about.
    older = {"ROS_LOCALHOST_ONLY": "1"} if environment.get("ROS_DISTRO") == "humble" else {}
    return others | older | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
