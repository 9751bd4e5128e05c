import os
from pathlib import Path

import pytest
from hypothesis import settings

from skeleton_ar.io.video_writer import write_video
from skeleton_ar.models.folder import ModelFolder
from skeleton_ar.models.runners import Networks
from skeleton_ar.perception.backends import create_estimator
from skeleton_ar.perception.blazepose.weights import HAND_NETWORKS, mediapipe_weights
from skeleton_ar.perception.settings import PoseSettings
from skeleton_ar.ros.discovery import announce_often
from skeleton_ar.synthetic.scene import Performer, draw_scene

os.environ |= {
    "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
    "ROS_LOCALHOST_ONLY": "1",  # Humble's name for the same
    "ROS_DOMAIN_ID": str(20 + os.getpid() % 80),
    "ROS_PYTHON_CHECK_FIELDS": "1",
}
os.environ.pop("DISPLAY", None)
announce_often()
settings.register_profile("seeded", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests share the user's downloads, and nothing else."""
    cache = tmp_path_factory.mktemp("cache")
    (cache / "skeleton_ar").mkdir()
    (cache / "skeleton_ar/blazepose").symlink_to(mediapipe_weights(None, *HAND_NETWORKS))
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache/huggingface"))
    os.environ["XDG_CACHE_HOME"] = str(cache)


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("SKELETON_AR_DATA"):
        pytest.skip("SKELETON_AR_DATA doesn't name the folder of public data sets")
    return Path(os.environ["SKELETON_AR_DATA"]).resolve()


@pytest.fixture(scope="session")
def blazepose():
    return create_estimator(PoseSettings("blazepose"))


@pytest.fixture(scope="session")
def networks():
    return Networks.open(ModelFolder.open())


@pytest.fixture(scope="session")
def swipe_and_wave(tmp_path_factory):
    """A drawn video, and what happens in it."""
    performer = Performer.doing(["swipe_left", "wave"])
    path = tmp_path_factory.mktemp("videos") / "it's 100%: a, b.mp4"
    write_video(path, draw_scene([performer]))
    return path, performer.segments
