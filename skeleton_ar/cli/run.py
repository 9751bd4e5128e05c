"""Start the ROS graph, and print events as they happen."""

from argparse import ArgumentParser, Namespace

from skeleton_ar.cli.options import add_option, open_model, require_rclpy
from skeleton_ar.core.errors import about
from skeleton_ar.core.layout import CAMERA_LAYOUT
from skeleton_ar.io.source import Source
from skeleton_ar.ros.discovery import keep_discovery_local
from skeleton_ar.ros.graph import ARGUMENTS, plan_graph
from skeleton_ar.ros.parameters import SOURCE
from skeleton_ar.ros.supervisor import run_graph


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default=SOURCE.default, help=SOURCE.description)
    for argument in ARGUMENTS:
        if argument is not SOURCE:
            add_option(parser, argument)


def execute(arguments: Namespace) -> int:
    require_rclpy()
    nodes = plan_graph(vars(arguments))
    model = open_model(arguments)
    # Refuse now what a node would refuse only after the others have started.
    with about("a camera"):
        model.manifest.require_input(CAMERA_LAYOUT)
    if arguments.source:
        Source(arguments.source).check()
    keep_discovery_local()
    return run_graph(nodes)
