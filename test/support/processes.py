import os
import resource
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path


def executable(name):
    """Where pip or colcon put it."""
    prefixes = os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)
    folders = [Path(sys.executable).parent, *(Path(each, "lib/skeleton_ar") for each in prefixes)]
    return next(folder / name for folder in folders if (folder / name).exists())


@contextmanager
def started(name, *arguments, **options):
    """A process in a group of its own, as a shell would start it; the group ends with the block."""
    with subprocess.Popen(
        # Under nohup, it would inherit a deaf ear for SIGHUP.
        ["env", "--default-signal", executable(name), *map(str, arguments)],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        **options,
    ) as process:
        try:
            yield process
        finally:
            # A killed node may hold a lock of Fast DDS, and crash the next node that closes.
            process.terminate()
            with suppress(subprocess.TimeoutExpired):
                process.wait(10)
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def disk_with(room):
    """A `preexec_fn` after which no file grows past that many bytes."""
    return partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))


def read_until(stream, text):
    seen = ""
    while text not in seen:
        line = stream.readline()
        assert line, f"the output ended without {text!r}:\n{seen}"
        seen += line
    return seen


def machines(stack, folder, *arguments):
    """Two torchruns that meet on loopback, each in a numbered folder of its own."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    meeting = ("--nnodes=2", "--master-addr=127.0.0.1", f"--master-port={port}")
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "OMP_NUM_THREADS": "1"}
    environment["RES_OPTIONS"] = "attempts:0"  # or torch asks a name server about each connection
    pair = []
    for rank in "01":
        (folder / rank).mkdir(exist_ok=True)
        command = ("torchrun", *meeting, f"--node-rank={rank}", *arguments)
        pair.append(stack.enter_context(started(*command, cwd=folder / rank, env=environment)))
    return pair
