"""torchvision's Keypoint R-CNN."""

import logging
import pickle
from pathlib import Path

import torch
from torchvision.models.detection import KeypointRCNN, KeypointRCNN_ResNet50_FPN_Weights
from torchvision.models.detection.backbone_utils import resnet_fpn_backbone
from torchvision.ops import FrozenBatchNorm2d

from skeleton_ar.core.arrays import sigmoid
from skeleton_ar.core.errors import InputError
from skeleton_ar.core.frame import Frame
from skeleton_ar.io.cache import cache_folder
from skeleton_ar.io.paths import require_file
from skeleton_ar.pose.estimator import Pose

_COCO_URL = KeypointRCNN_ResNet50_FPN_Weights.COCO_V1.url
# Joint scores are logits. Detectron draws the joints above 2, so that becomes a score of 0.5.
_VISIBLE_LOGIT = 2.0
# The network's boxes score high even when doubtful: this maps our usual 0.5 to about 0.85.
_PERSON_SCORE_POWER = 4

_log = logging.getLogger(__name__)


class KeypointRcnn:
    def __init__(
        self, network: KeypointRCNN, *, device: str, min_score: float, max_people: int
    ) -> None:
        self._network = network.eval().to(device)
        self._device = device
        # Set in the network, so that no joints are computed for boxes that would be dropped.
        network.roi_heads.score_thresh = min_score ** (1 / _PERSON_SCORE_POWER)
        network.roi_heads.detections_per_img = max_people

    def reset(self) -> None:
        """Each frame stands alone, so there is nothing to forget."""

    @torch.inference_mode()
    def estimate(self, frame: Frame) -> list[Pose]:
        image = torch.tensor(frame.image, device=self._device).permute(2, 0, 1) / 255
        (found,) = self._network([image])
        # The keypoints' third column claims visibility, but is always 1.
        keypoints = found["keypoints"][..., :2].cpu().numpy()
        scores = sigmoid(found["keypoints_scores"].cpu().numpy() - _VISIBLE_LOGIT)
        return [Pose(*person) for person in zip(keypoints, scores, strict=True)]


def coco_network() -> KeypointRCNN:
    """The network that the COCO weights belong to, still without them.

    torchvision's builder uses this batch norm only when it downloads the weights itself.
    """
    backbone = resnet_fpn_backbone(
        backbone_name="resnet50",
        weights=None,
        norm_layer=lambda channels: FrozenBatchNorm2d(channels, eps=0.0),
    )
    return KeypointRCNN(backbone, num_classes=2)


def load_weights(network: KeypointRCNN, path: Path) -> KeypointRCNN:
    require_file(path)
    try:
        network.load_state_dict(torch.load(path, map_location="cpu", weights_only=True))
    except (RuntimeError, TypeError, EOFError, KeyError, OSError, pickle.UnpicklingError) as error:
        raise InputError(
            f"{path}: is not a whole state dict of torchvision's keypointrcnn_resnet50_fpn"
        ) from error
    return network


def coco_weights() -> Path:
    path = cache_folder("keypoint_rcnn") / _COCO_URL.rpartition("/")[2]
    if not path.exists():
        _log.info("Downloading Keypoint R-CNN's weights (226 MB), once")
        try:
            # torchvision's file names end in the start of their SHA-256.
            torch.hub.download_url_to_file(_COCO_URL, str(path), path.stem.rpartition("-")[2])
        except (OSError, RuntimeError) as error:
            raise InputError(
                f"Keypoint R-CNN's weights can't be downloaded ({error}). Give a copy of "
                f"{_COCO_URL} as the pose weights, or choose the blazepose back end"
            ) from error
    return path
