"""A graph's plan as a launch description. The launch files are its only importers."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch.events.process import ProcessExited
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from skeleton_ar.ros.graph import NODE_ENVIRONMENT, NodePlan
from skeleton_ar.ros.parameters import Parameter, Value
from skeleton_ar.ros.restarts import RESTART_DELAY_SECONDS, RestartPolicy

_RVIZ = Parameter("rviz", False, "Show the annotated picture in RViz instead of our window")


def describe(
    arguments: Sequence[Parameter],
    plan: Callable[[Mapping[str, Value]], list[NodePlan]],
    launch_file: str,
) -> LaunchDescription:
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
            choices=list(each.choices) or None,
        )
        for each in (*arguments, _RVIZ)
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _node(plan: NodePlan) -> Node:
    policy = RestartPolicy(plan.name)

    def on_exit(event: ProcessExited, _: LaunchContext) -> Shutdown | None:
        return None if policy.restarts(event.returncode) else Shutdown(reason=f"{plan.name} ended")

    # Typed, or launch would read a file name as YAML.
    own = {name: ParameterValue(v, value_type=type(v)) for name, v in plan.parameters.items()}
    return Node(
        package="skeleton_ar",
        executable=plan.name,
        name=plan.name,
        namespace=plan.namespace,
        parameters=[each for each in (plan.params_file, own) if each],
        remappings=plan.remappings,
        additional_env=NODE_ENVIRONMENT,
        output="screen",
        respawn=True,
        respawn_delay=RESTART_DELAY_SECONDS,
        on_exit=on_exit,
    )


def _rviz(layout: Path, namespace: str) -> Node:
    picture = "/skeleton_ar/image_annotated", f"{namespace.rstrip('/')}/image_annotated"
    return Node(
        package="rviz2", executable="rviz2", arguments=["-d", str(layout)], remappings=[picture]
    )
