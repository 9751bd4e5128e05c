"""The graph outlives its nodes, its camera and the distance between them."""

import http.server
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
from rcl_interfaces.msg import ParameterEvent
from rclpy.qos import DurabilityPolicy

from skeleton_ar.io.codecs.images import jpeg_bytes
from skeleton_ar.io.sources.video import read_video
from skeleton_ar.synthetic.scene import empty_room
from support.processes import read_until, started
from support.streams import mjpeg_camera, serving

pytestmark = pytest.mark.timeout(180)


def node_of(run, name):
    children = psutil.Process(run.pid).children()
    return next(each for each in children if f"skeleton_ar.ros.nodes.{name}" in each.cmdline())


def test_killed_or_silent_nodes_come_back_and_every_start_gets_its_end(observer, waving, looping):
    kills = {"action": 9, "keyframe_selector": signal.SIGSTOP, "keypoints": 9, "camera": 15}
    with started("skeleton-ar", "run", waving, *looping) as run:
        observer.wait_for_start()
        for name, number in kills.items():
            node_of(run, name).send_signal(number)
            observer.wait_for_start(after=len(observer.events()))
        readers = observer.node.get_subscriptions_info_by_topic("/skeleton_ar/image_raw")
        durabilities = {each.qos_profile.durability for each in readers}
        run.terminate()
        _, log = run.communicate()
    assert (run.returncode, log.count("restarting")) == (0, len(kills)), log
    drained = time.monotonic() + 1
    observer.wait_until(lambda: time.monotonic() > drained)
    ids = [event["id"] for event in observer.events() if event["phase"] == "start"]
    ends = {event["id"]: event for event in observer.events() if event["phase"] == "end"}
    assert (sorted(ends), ends[1]["reason"]) == (ids, "restarted")
    assert durabilities == {DurabilityPolicy.TRANSIENT_LOCAL}  # or a restart can hang Fast DDS


def test_a_restarted_node_stays_paused_unless_it_was_stopped_on_purpose(observer, start):
    node, logs = start("keypoints"), []
    assert observer.set_parameter("keypoints", "enabled", False).successful
    node.kill()
    for _ in range(2):
        node = start("keypoints")
        logs.append(read_until(node.stderr, "Nobody publishes"))
        node.send_signal(signal.SIGINT)
        node.communicate()
    assert ["enabled stays False" in log for log in logs] == [True, False]


def test_a_restarted_monitor_keeps_its_video_and_its_time(waving, looping, tmp_path):
    with started("skeleton-ar", "run", waving, *looping, "--video", tmp_path / "seen.mp4") as run:
        before = json.loads(read_until(run.stdout, "wave").splitlines()[-1])
        node_of(run, "monitor").terminate()
        read_until(run.stderr, "restarting")
        saved = (tmp_path / "seen.mp4").read_bytes()
        after = json.loads(read_until(run.stdout, "wave").splitlines()[-1])
        run.terminate()
        run.communicate()
    assert after["end"] > before["end"] + 2
    assert (tmp_path / "seen.mp4").read_bytes() == saved
    assert all(next(read_video(tmp_path / name)) for name in ("seen.mp4", "seen-2.mp4"))


def test_a_dropped_stream_is_reconnected_and_its_password_never_logged(observer, start):
    connections, jpeg = [], jpeg_bytes(empty_room())

    class FlakyCamera(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            connections.append(self.path)
            if len(connections) == 2:
                return self.send_error(503)
            self.send_response(200)
            self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
            self.end_headers()
            head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
            for _ in range(10):
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                time.sleep(0.03)
            return None

    observer.listen(ParameterEvent, "/parameter_events")
    with http.server.HTTPServer(("127.0.0.1", 0), FlakyCamera) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        source = f"source:=http://me:s3cret@127.0.0.1:{server.server_port}/s3cret"
        camera = start("camera", "-p", source)
        log = "".join(read_until(camera.stderr, text) for text in ("reconnecting", "Playing"))
        server.shutdown()
    observer.wait_for_status("reconnecting")
    camera.kill()
    log += read_until(start("camera", "-p", source).stderr, "reconnecting")  # while it is down
    assert len(connections) >= 3
    assert "s3cret" not in log + str(observer.heard)


FAULTY_NODE = """
import ctypes
from skeleton_ar.ros.runtime.process import run_node
from skeleton_ar.ros.runtime.stage_node import StageNode
def divide(): return 1 / 0
def spin_in_c(): ctypes.PyDLL(None).pause()  # it keeps the GIL, as Fast DDS's take does
def create():
    node = StageNode("monitor")
    node.create_timer(0.05, divide), node.create_timer(0.5, spin_in_c)
    return node
run_node(create)
"""


def test_a_fault_shows_its_traceback_once_and_a_hang_its_stack_before_the_end():
    with started(sys.executable, "-c", FAULTY_NODE) as node:
        _, log = node.communicate()
    assert (node.returncode, log.count("in divide"), "in spin_in_c" in log) == (-9, 1, True), log


def test_killing_run_ends_its_nodes_and_leaves_no_password(tmp_path):
    scratch = {name: str(tmp_path) for name in ("TMPDIR", "ROS_LOG_DIR")}
    with (
        serving(mjpeg_camera(empty_room(), frames=[None] * 900, gap=0.1)) as host,
        started("skeleton-ar", "run", f"http://me:s3cret@{host}", env=os.environ | scratch) as run,
    ):
        read_until(run.stderr, "Playing")
        commands = [each.cmdline() for each in psutil.Process(run.pid).children()]
        run.kill()
        run.communicate()  # which lasts until every node has closed the pipes
    files = [each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()]
    assert (len(commands), "s3cret" in str(commands) + str(files)) == (5, False)


@pytest.fixture
def hosts():
    """The command prefixes of two network namespaces, joined to each other and to nothing else."""
    names = [f"skar{os.getpid()}{side}" for side in "ab"]
    if not shutil.which("ip") or subprocess.run(["ip", "netns", "add", names[0]]).returncode:
        pytest.skip("network namespaces need iproute2 and root")
    steps = [
        f"netns add {names[1]}",
        "-n {} link add wire type veth peer wire netns {}".format(*names),
    ]
    for number, name in enumerate(names, 1):
        steps += [f"-n {name} addr add 10.77.0.{number}/24 dev wire"]
        steps += [f"-n {name} link set {device} up" for device in ("lo", "wire")]
    try:
        for step in steps:
            subprocess.run(["ip", *step.split()], check=True)
        # The kernel may take a second to raise a link, and Fast DDS lists them only as it starts.
        for name in names:
            state = ["ip", "netns", "exec", name, "cat", "/sys/class/net/wire/operstate"]
            while subprocess.check_output(state) != b"up\n":
                time.sleep(0.05)
        peers = ("ROS_STATIC_PEERS=10.77.0.2", "ROS_STATIC_PEERS=10.77.0.1")
        # Real hosts share no memory, and Fast DDS names its ports there by number alone.
        apart = "sh", "-c", 'mount -t tmpfs none /dev/shm && exec "$@"', "sh"
        inside = *apart, "env", "-u", "ROS_LOCALHOST_ONLY"
        yield [
            ["ip", "netns", "exec", name, *inside, peer, sys.executable]
            for name, peer in zip(names, peers, strict=True)
        ]
    finally:
        for name in names:
            subprocess.run(["ip", "netns", "delete", name])


def test_a_camera_on_another_host_gives_the_same_events_over_compressed_images(
    hosts, swipe_and_wave
):
    video, truth = swipe_and_wave
    camera = ["-m", "skeleton_ar.ros.nodes.camera", "--ros-args", "-p", f'source:="{video}"']
    others = ["-m", "skeleton_ar", "run", "--topic", "/skeleton_ar/image_raw/compressed"]
    with ExitStack() as stack:
        sender, receiver = (
            stack.enter_context(started(shutil.which("ip"), *host[1:], *arguments))
            for host, arguments in zip(hosts, (camera, others), strict=True)
        )
        with suppress(subprocess.TimeoutExpired):  # the receiver's log then says why
            sender.communicate(timeout=90)
        receiver.terminate()
        printed, log = receiver.communicate()
    events = [json.loads(line) for line in printed.splitlines()]
    assert [event["label"] for event in events] == [each.label for each in truth], log
    assert [e["end"] for e in events] == pytest.approx([each.end for each in truth], abs=0.6)
    sent = subprocess.check_output(
        [*hosts[0][:4], "cat", "/sys/class/net/wire/statistics/tx_bytes"]
    )
    assert 1e6 < int(sent) < 20e6  # raw images would be 200 MB


STRANGER = """
import rclpy, time
rclpy.init()
node, deadline = rclpy.create_node("stranger"), time.monotonic() + 4
while time.monotonic() < deadline and not (seen := node.count_publishers("/skeleton_ar/image_raw")):
    time.sleep(0.1)
print(seen)
"""


@pytest.mark.parametrize(("options", "seen"), [([], "0"), (["--network"], "1")])
def test_another_host_that_asks_sees_the_camera_only_with_network(
    hosts, waving, looping, options, seen
):
    robot, stranger = hosts
    run = "-m", "skeleton_ar", "run", waving, *looping, *options
    with started(shutil.which("ip"), *robot[1:], *run) as graph:
        read_until(graph.stderr, "Playing")
        assert subprocess.check_output([*stranger, "-c", STRANGER], text=True).strip() == seen
