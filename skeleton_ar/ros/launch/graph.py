"""The graphs that both the commands and the launch files start.

`ros2 launch` runs on the system's Python, so this imports nothing from the nodes' environment.
"""

import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

from skeleton_ar.core.errors import InputError
from skeleton_ar.io.bags.paths import is_bag
from skeleton_ar.io.sources.locations import WebcamMode, source_file
from skeleton_ar.pipeline import options
from skeleton_ar.pipeline.options import Parameter, Value
from skeleton_ar.ros import parameters
from skeleton_ar.ros.launch.params_file import read_params_file
from skeleton_ar.ros.parameters import PARAMETERS
from skeleton_ar.system import outputs
from skeleton_ar.system.urls import without_secrets
from skeleton_ar.viz.window import window_obstacle

NAMESPACE = "/skeleton_ar"
SAMPLE_OUTPUT = Path("sample-annotated.mp4")
NODE_ENVIRONMENT = {
    # The nodes share few cores, and more threads would only spin against each other.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    # Or glibc would hand each image's memory back, and fault it in again for the next.
    "MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
}
_SHARED = (
    Parameter("topic", "", "An existing image topic to use instead of our camera, or a bag's"),
    *options.MOUNTING,
    *options.GEOMETRY,
    options.MODEL,
    *options.ANNOUNCING,
    options.PLAN,
    parameters.TEACH_INTO,
    options.POSE,
    options.POSE_WEIGHTS,
    options.DEVICE,
    options.MAX_PEOPLE,
    Parameter("namespace", NAMESPACE, "The nodes' namespace"),
    Parameter("params_file", "", "ROS parameter file, which these arguments override"),
    options.VIDEO,
    parameters.OUTPUT_BAG,
    options.OVERWRITE,
)
ARGUMENTS = (options.SOURCE, options.SIZE, options.FPS, *_SHARED, parameters.USE_SIM_TIME)
REPLAY_ARGUMENTS = (Parameter("bag", "", "The bag or video to play"), options.RATE, *_SHARED)
_SAMPLE_FOV = 60.0
_LOOKING = ("keypoints", "action")
_ROS_NAME = re.compile(r"(/[A-Za-z_]\w*)+", re.ASCII)


@dataclass(frozen=True)
class NodePlan:
    name: str  # also its executable's and its module's
    namespace: str
    parameters: dict[str, Any]  # from the arguments and the parameter file
    remappings: list[tuple[str, str]]

    def parameter_file(self) -> BinaryIO:
        """Only in memory, so that no password in it is left behind, however the graph ends."""
        name = f"{self.namespace.rstrip('/')}/{self.name}"
        section = {name: {"ros__parameters": self.parameters}} if self.parameters else {}
        file = os.fdopen(os.memfd_create(self.name), "wb", buffering=0)
        file.write(json.dumps(section, ensure_ascii=False).encode())
        return file


def plan_graph(arguments: Mapping[str, Value]) -> list[NodePlan]:
    return _shared_out(_given(ARGUMENTS, arguments))


def plan_replay(arguments: Mapping[str, Value], **settings: Value) -> list[NodePlan]:
    """On the recording's own time, which the camera publishes as /clock."""
    given = _given(REPLAY_ARGUMENTS, arguments)
    if not (bag := str(given.pop("bag", ""))) or not Path(bag).expanduser().exists():
        missing = f"{without_secrets(bag)}: no such file"
        raise InputError(missing if bag else "name the recording, as bag:=PATH")
    return _shared_out(given | settings | {"source": bag, "clock": True, "use_sim_time": True})


def absolute_name(what: str, name: str) -> str:
    absolute = "/" + name.strip("/")
    if not _ROS_NAME.fullmatch(absolute) and (what, absolute) != ("namespace", "/"):
        raise InputError(f"{what} {name!r} is no ROS name: use letters, digits, _ and /")
    return absolute


def _given(known: Sequence[Parameter], arguments: Mapping[str, Value]) -> dict[str, Value]:
    """Those at their defaults are left for a parameter file to set."""
    values = ((each, each.parsed(arguments.get(each.name, each.default))) for each in known)
    return {each.name: value for each, value in values if value != each.default}


def _shared_out(given: dict[str, Value]) -> list[NodePlan]:
    namespace = absolute_name("namespace", str(given.get("namespace", NAMESPACE)))
    if "source" in given and "topic" in given:
        if not ((file := source_file(str(given["source"]))) and is_bag(file)):
            raise InputError("give a source or a topic, not both")
        given["bag_topic"] = given.pop("topic")
    topic = absolute_name("topic", str(given["topic"])) if "topic" in given else None
    given["monitored"] = True  # or it could miss the first frame, which events are timed from
    settings = _final_settings(given, namespace)
    camera, monitor = settings["camera"], settings["monitor"]
    source = camera.get("source", "")
    # One node reads the geometry: ours from its source, or else the one that hears the topics.
    for name in (each.name for each in options.GEOMETRY):
        reader, other = (
            (settings["keypoints"], camera) if topic else (camera, settings["keypoints"])
        )
        if name.endswith("_topic") and not (source and source_file(source)):
            reader, other = settings["keypoints"], camera
        if value := other.pop(name, None):
            reader.setdefault(name, value)
    if not (source or topic or camera.get("calibration")):
        camera.setdefault("fov", _SAMPLE_FOV)
    WebcamMode.asked_of(source, camera.get("size", ""), camera.get("fps", 0))
    if not (source or topic or monitor.get("video")) and window_obstacle():
        monitor["video"] = str(outputs.unused_name(SAMPLE_OUTPUT))
    read = Path(source.removeprefix("file://")).expanduser()
    for name, kind in (("video", outputs.VIDEO), ("output_bag", outputs.BAG)):
        if path := monitor.get(name):
            inputs, overwrite = [read] if source else [], monitor.get("overwrite", False)
            kind.check(Path(path).expanduser(), inputs, overwrite=overwrite)
    return [
        NodePlan(name, namespace, own, [("image_raw", topic)] if topic else [])
        for name, own in settings.items()
        if not (topic and name == "camera")
    ]


def _final_settings(given: Mapping[str, Value], namespace: str) -> dict[str, dict[str, Any]]:
    """Each node's, so that what is checked here is just what the nodes get."""
    file = Path(str(given["params_file"])).expanduser() if "params_file" in given else None
    filed, settings = read_params_file(file, namespace) if file else {}, {}
    for node, declared in PARAMETERS.items():
        names = (each.name for each in (*declared, parameters.USE_SIM_TIME))
        own = {name: given[name] for name in names if name in given}
        settings[node] = filed.get(node, {}) | own
    if lessons := str(settings["action"].get("teach_into", "")):
        settings["keypoints"]["teach_into"] = lessons
        # What was taught before goes on, unless another model is named.
        if Path(lessons, "manifest.json").expanduser().is_file():
            for node in ("keyframe_selector", "action"):
                settings[node]["model"] = settings[node].get("model") or str(
                    Path(lessons).expanduser().absolute()
                )
    # The selector's model decides which joints it needs.
    if model := settings["keyframe_selector"].get("model"):
        settings["keypoints"]["model"] = model
    # Skeletons and crops must come from the same picture.
    for name in (each.name for each in options.MOUNTING):
        if values := {settings[node][name] for node in _LOOKING if name in settings[node]}:
            if len(values) > 1:
                raise InputError(f"{file}: {' and '.join(_LOOKING)} differ in {name}")
            for node in _LOOKING:
                settings[node][name] = min(values)
    return settings
