"""The graph that both `skeleton-ar run` and the launch file start.

`ros2 launch` runs on the system's Python, so this imports nothing from the nodes' environment.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from skeleton_ar.core.errors import InputError
from skeleton_ar.io.paths import check_video_output
from skeleton_ar.ros import parameters
from skeleton_ar.ros.parameters import PARAMETERS, Parameter
from skeleton_ar.ros.params_file import check_params_file
from skeleton_ar.ros.window import window_obstacle

NAMESPACE = "/skeleton_ar"
SAMPLE_OUTPUT = "sample-annotated.mp4"
ARGUMENTS = (
    parameters.SOURCE,
    Parameter("topic", "", "An existing image topic to use instead of our camera"),
    parameters.MODEL,
    parameters.POSE,
    parameters.POSE_WEIGHTS,
    parameters.DEVICE,
    Parameter("namespace", NAMESPACE, "The nodes' namespace"),
    Parameter("params_file", "", "ROS parameter file, which these arguments override"),
    parameters.VIDEO,
)
_ROS_NAME = re.compile(r"(/[A-Za-z_]\w*)+", re.ASCII)


@dataclass(frozen=True)
class NodePlan:
    name: str  # also its executable's and its module's
    namespace: str
    params_file: str
    parameters: dict[str, str]
    remappings: list[tuple[str, str]]


def plan_graph(arguments: Mapping[str, str]) -> list[NodePlan]:
    """Check the arguments and share them out, leaving defaults for a parameter file to set."""
    given = {
        argument.name: argument.checked(arguments[argument.name])
        for argument in ARGUMENTS
        if arguments.get(argument.name, argument.default) != argument.default
    }
    namespace = absolute_name("namespace", given.get("namespace", NAMESPACE))
    if "source" in given and "topic" in given:
        raise InputError("give a source or a topic, not both")
    if "video" in given:
        source = Path(given["source"]).expanduser() if "source" in given else None
        check_video_output(Path(given["video"]).expanduser(), source)
    if "params_file" in given:
        check_params_file(Path(given["params_file"]), namespace)
    if not {"source", "topic", "video", "params_file"} & given.keys() and window_obstacle():
        given["video"] = SAMPLE_OUTPUT
    topic = absolute_name("topic", given["topic"]) if "topic" in given else None
    return [
        NodePlan(
            name,
            namespace,
            given.get("params_file", ""),
            {each.name: given[each.name] for each in declared if each.name in given},
            [("image_raw", topic)] if topic else [],
        )
        for name, declared in PARAMETERS.items()
        if not (topic and name == "camera")
    ]


def absolute_name(what: str, name: str) -> str:
    absolute = "/" + name.strip("/")
    if not _ROS_NAME.fullmatch(absolute) and (what, absolute) != ("namespace", "/"):
        raise InputError(f"{what} {name!r} is no ROS name: use letters, digits, _ and /")
    return absolute
