"""Start the ROS graph, and print events as they happen."""

import logging
import os
from argparse import ArgumentParser, Namespace

from skeleton_ar.cli.shared.options import add_options, require_rclpy
from skeleton_ar.pipeline.options import SOURCE
from skeleton_ar.ros.discovery import is_local, local_unless_configured, only_local
from skeleton_ar.ros.launch.graph import ARGUMENTS, plan_graph
from skeleton_ar.ros.launch.supervisor import run_graph

_log = logging.getLogger(__name__)


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", nargs="?", default=SOURCE.default, help=SOURCE.description)
    add_options(parser, *(each for each in ARGUMENTS if each is not SOURCE))
    parser.add_argument(
        "--network", action="store_true", help="Let other machines see the graph, and its pictures"
    )


def execute(arguments: Namespace) -> int:
    require_rclpy()
    nodes, environment = plan_graph(vars(arguments)), dict(os.environ)
    if not arguments.network:
        own_pictures = any(node.name == "camera" for node in nodes)
        environment = (only_local if own_pictures else local_unless_configured)(environment)
    elif is_local(environment):
        _log.warning("Despite --network, your ROS settings keep discovery on this machine")
    return run_graph(nodes, environment) or 0
