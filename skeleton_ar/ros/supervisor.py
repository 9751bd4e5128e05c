"""Runs a graph's nodes as processes, where there is no `ros2 launch`."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import yaml

from skeleton_ar.ros.graph import NodePlan
from skeleton_ar.ros.signals import note_signals

_STOP_SECONDS = 10


def run_graph(nodes: Sequence[NodePlan]) -> int:
    """Run until a node ends or a signal arrives, then stop the rest. Returns the exit status."""
    signals = note_signals(signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    environment = {"RCUTILS_CONSOLE_OUTPUT_FORMAT": "{message}", **os.environ}
    environment["RCUTILS_LOGGING_USE_STDOUT"] = "0"  # that is for events
    processes: list[subprocess.Popen[bytes]] = []
    with tempfile.TemporaryDirectory() as folder:
        try:
            for node in nodes:
                command = _command(node, Path(folder))
                processes.append(subprocess.Popen(command, env=environment, preexec_fn=_shield))
            while not signals and all(process.poll() is None for process in processes):
                time.sleep(0.1)
            first_status = max(abs(process.returncode or 0) for process in processes)
        finally:
            _stop(processes)
    return 0 if signals else first_status


def _command(node: NodePlan, folder: Path) -> list[str]:
    # In a file, values stay text whatever they hold, and a URL's password stays out of `ps`.
    own = folder / f"{node.name}.yaml"
    selector = f"{node.namespace.rstrip('/')}/{node.name}"
    parameters = {selector: {"ros__parameters": node.parameters}}
    own.write_text(yaml.safe_dump(parameters, default_style='"', allow_unicode=True), "utf-8")
    command = [sys.executable, "-m", f"skeleton_ar.ros.{node.name}", "--ros-args"]
    for old, new in [("__ns", node.namespace), *node.remappings]:
        command += ["--remap", f"{old}:={new}"]
    for file in filter(None, [node.params_file, node.parameters and str(own)]):
        command += ["--params-file", str(file)]
    return command


def _shield() -> None:
    """A node that is still importing would answer Ctrl-C with a traceback."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    for process in processes:
        try:
            process.wait(_STOP_SECONDS)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
