"""Recognise actions live: camera, keypoints, keyframe_selector and action, with a monitor."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction, Shutdown
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from skeleton_ar.ros.graph import ARGUMENTS, NodePlan, plan_graph


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            argument.name,
            default_value=str(argument.default),
            description=argument.description,
            choices=list(argument.choices) or None,
        )
        for argument in ARGUMENTS
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=_nodes)])


def _nodes(context: LaunchContext) -> list[Node]:
    return [_node(plan) for plan in plan_graph(context.launch_configurations)]


def _node(plan: NodePlan) -> Node:
    # Typed, or launch would read a file name as YAML.
    own = {name: ParameterValue(text, value_type=str) for name, text in plan.parameters.items()}
    return Node(
        package="skeleton_ar",
        executable=plan.name,
        name=plan.name,
        namespace=plan.namespace,
        parameters=[each for each in (plan.params_file, own) if each],
        remappings=plan.remappings,
        output="screen",
        on_exit=Shutdown(reason=f"{plan.name} ended"),
    )
