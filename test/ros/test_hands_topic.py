from pathlib import Path

import pytest
from sensor_msgs.msg import PointCloud2

from skeleton_ar.core.layouts.coco_hands import COCO_HANDS
from skeleton_ar.core.time.stamps import header_stamp
from skeleton_ar.models.architectures import SkeletonSpec
from skeleton_ar.models.inference import save_model
from skeleton_ar.models.manifest import Manifest, SelectorSpec
from skeleton_ar.models.networks import build_selector

pytestmark = pytest.mark.timeout(120)
HANDLESS = Path(__file__).parents[1] / "models/format_1"


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    shape = {"selector": SelectorSpec(hands=True), "action": SkeletonSpec()}
    manifest = Manifest(("background", "stop"), layout=COCO_HANDS, **shape)
    save_model(
        path := tmp_path_factory.mktemp("m"), manifest, {"selector": build_selector(manifest)}
    )
    return "-p", f"model:={path}"


@pytest.mark.parametrize("published", [True, False])
def test_a_model_with_hands_runs_with_them_or_without(observer, start, waving, model, published):
    observer.listen(PointCloud2, "hands")
    start("keypoints", *(model if published else ("-p", f"model:={HANDLESS}")))
    for name in (stages := ("keyframe_selector", "action")):
        start(name, *model)
    observer.wait_for_nodes("keypoints", *stages)
    camera = start("camera", "-p", f"source:={waving}")
    observer.wait_until(lambda: camera.poll() is not None)

    heard = observer.heard
    assert {cloud.width for cloud in heard["skeletons"]} == {17}
    assert {cloud.width for cloud in heard["hands"]} == ({59} if published else set())
    stamps = list(map(header_stamp, heard["keyframes"]))
    assert len(set(stamps)) == len(stamps) > 5
    assert not any("Skipped over" in status.message for status in observer.statuses())
