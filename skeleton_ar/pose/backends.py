"""The pose back ends by name. Each is imported only when it is used."""

from skeleton_ar.pose.estimator import PoseEstimator
from skeleton_ar.pose.settings import PoseSettings


def create_estimator(settings: PoseSettings) -> PoseEstimator:
    settings = settings.resolved()
    if settings.backend == "blazepose":
        from skeleton_ar.pose.blazepose import BlazePose

        return BlazePose(
            settings.weights, min_score=settings.min_score, max_people=settings.max_people
        )
    from skeleton_ar.pose import keypoint_rcnn as rcnn

    weights = settings.weights or rcnn.coco_weights()
    return rcnn.KeypointRcnn(
        rcnn.load_weights(rcnn.coco_network(), weights),
        device=settings.device,
        min_score=settings.min_score,
        max_people=settings.max_people,
    )
