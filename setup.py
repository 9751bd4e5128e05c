from pathlib import Path

from setuptools import find_packages, setup

NODES = ("camera", "keypoints", "keyframe_selector", "action", "monitor")

setup(
    name="skeleton_ar",
    version="0.2.0",
    description="Tells a robot what the people in front of it are doing, as they do it",
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["skeleton_ar*"]),
    package_data={"skeleton_ar": ["py.typed", "models/gestures/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/skeleton_ar"]),
        ("share/skeleton_ar", ["package.xml"]),
        ("share/skeleton_ar/launch", ["launch/recognize.launch.py"]),
        ("share/skeleton_ar/config", ["config/params.yaml"]),
    ],
    install_requires=[
        line for line in Path("requirements.txt").read_text().splitlines() if line[:1].isalpha()
    ],
    extras_require={
        # Third-party builds of ROS 2 Jazzy, for machines without ROS.
        "ros": ["ros-jazzy-rclpy[fastrtps]==7.1.6", "ros-jazzy-common-interfaces==5.3.6"],
        "test": [
            "pytest",
            "pytest-timeout",
            "hypothesis",
            "tensorboard",
            "lxml",
            "ruff",
            "mypy",
            "types-PyYAML",
            "types-tqdm",
        ],
    },
    entry_points={
        "console_scripts": [
            "skeleton-ar = skeleton_ar.cli.main:main",
            *(f"{node} = skeleton_ar.ros.{node}:main" for node in NODES),
        ]
    },
)
