"""Start the ROS graph, and print events as they happen."""

from argparse import ArgumentParser, Namespace
from importlib.util import find_spec

from skeleton_ar.cli.options import add_option, open_model
from skeleton_ar.core.errors import InputError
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
    if find_spec("rclpy") is None:
        raise InputError("the live graph needs rclpy: source ROS 2, or install the [ros] extra")
    nodes = plan_graph(vars(arguments))
    # Refuse now what a node would refuse only after the others have started.
    open_model(arguments)
    if arguments.source:
        Source(arguments.source).check()
    keep_discovery_local()
    return run_graph(nodes)
