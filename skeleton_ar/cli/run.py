"""Start the ROS graph, and print events as they happen."""

from argparse import ArgumentParser, Namespace

from skeleton_ar.cli.options import add_option, require_rclpy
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
    keep_discovery_local()
    return run_graph(nodes) or 0
