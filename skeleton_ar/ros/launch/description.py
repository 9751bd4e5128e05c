"""A graph's plan as a launch description. The launch files are its only importers."""

import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
    Shutdown,
)
from launch.events.process import ProcessExited
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node

from skeleton_ar.pipeline.options import Parameter, Value
from skeleton_ar.ros.launch.graph import NAMESPACE, NODE_ENVIRONMENT, NodePlan
from skeleton_ar.ros.launch.restarts import RESTART_DELAY_SECONDS, RestartPolicy
from skeleton_ar.ros.parameters import USE_SIM_TIME

_RVIZ = Parameter("rviz", False, "Show the annotated picture in RViz instead of our window")


def describe(
    arguments: Sequence[Parameter],
    plan: Callable[[Mapping[str, Value]], list[NodePlan]],
    launch_file: str,
) -> LaunchDescription:
    def forget_inherited(context: LaunchContext) -> None:
        """A parent's `model` or `params_file` is its own. Only its time is ours too."""
        passed = _passed_to_this_file(context)
        for each in (*arguments, _RVIZ):
            if passed is not None and each.name not in passed and each is not USE_SIM_TIME:
                context.launch_configurations.pop(each.name, None)

    def nodes(context: LaunchContext) -> list[Node]:
        plans = plan(context.launch_configurations)
        if not _RVIZ.parsed(context.launch_configurations[_RVIZ.name]):
            return list(map(_node, plans))
        plans[-1].parameters["window"] = False
        layout = Path(launch_file).parents[1] / "config/skeleton_ar.rviz"
        return [*map(_node, plans), _rviz(layout, plans[0].namespace)]

    declared = [
        DeclareLaunchArgument(
            each.name,
            default_value=str(each.default),
            description=each.description,
            choices=list(map(str, each.choices)) or None,
        )
        for each in (*arguments, _RVIZ)
    ]
    # In a group, so that our defaults don't become the parent's.
    steps = [OpaqueFunction(function=forget_inherited), *declared, OpaqueFunction(function=nodes)]
    return LaunchDescription([GroupAction(steps)])


def _passed_to_this_file(context: LaunchContext) -> set[str] | None:
    """The names in the include that is being visited, as `ros2 launch` makes one too.

    launch mixes them with the parent's, and keeps the include nowhere but on the stack.
    """
    entities = (each.frame.f_locals.get("entity") for each in inspect.stack(context=0))
    include = next((each for each in entities if isinstance(each, IncludeLaunchDescription)), None)
    if include is None:
        return None
    names = (normalize_to_list_of_substitutions(name) for name, _ in include.launch_arguments)
    return {perform_substitutions(context, name) for name in names}


def _node(plan: NodePlan) -> Node:
    policy = RestartPolicy(plan.name)

    def on_exit(event: ProcessExited, _: LaunchContext) -> Shutdown | None:
        return None if policy.restarts(event.returncode) else Shutdown(reason=f"{plan.name} ended")

    # launch's own file would stay in /tmp, with any password. Ours stays open for restarts.
    with plan.parameter_file() as file:
        path = f"/proc/{os.getpid()}/fd/{os.dup(file.fileno())}"
    return Node(
        package="skeleton_ar",
        executable=plan.name,
        name=plan.name,
        namespace=plan.namespace,
        parameters=[path],
        remappings=plan.remappings,
        additional_env=NODE_ENVIRONMENT,
        output="screen",
        respawn=True,
        respawn_delay=RESTART_DELAY_SECONDS,
        on_exit=on_exit,
    )


def _rviz(layout: Path, namespace: str) -> Node:
    topics = ("image_annotated", "markers", "people")
    moved = [(f"{NAMESPACE}/{each}", f"{namespace.rstrip('/')}/{each}") for each in topics]
    return Node(
        package="rviz2", executable="rviz2", arguments=["-d", str(layout)], remappings=moved
    )
