"""Small pictures of moments in a recording."""

import cv2
import numpy as np

from skeleton_ar.core.arrays import Pixels
from skeleton_ar.core.time.stamps import SECOND
from skeleton_ar.io.recording import Recording
from skeleton_ar.io.skeleton_file import read_skeleton_file
from skeleton_ar.viz.projection import upright_points

THUMBNAIL = 160, 120


def thumbnails(
    recording: Recording, times: list[float], size: tuple[int, int] = THUMBNAIL
) -> list[Pixels]:
    """`times` ascend. Those past a video's end get none."""
    return (_video_frames if recording.filmed else _skeleton_frames)(recording, times, size)


def _video_frames(video: Recording, times: list[float], size: tuple[int, int]) -> list[Pixels]:
    frames: list[Pixels] = []
    for frame in video.frames():
        while len(frames) < len(times) and frame.stamp / SECOND >= times[len(frames)]:
            zoom = min(np.divide(size, frame.image.shape[1::-1]))
            small = cv2.resize(frame.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            frames.append(small)
        if len(frames) == len(times):
            break
    return frames


def _skeleton_frames(
    recording: Recording, times: list[float], size: tuple[int, int]
) -> list[Pixels]:
    """The joints as dots, since a file names no bones."""
    file = read_skeleton_file(recording.path)
    points = upright_points(file)
    points -= (points.max(axis=(0, 1)) + points.min(axis=(0, 1))) / 2
    points = points * 0.48 * size[1] / max(np.abs(points).max(), 1e-6) + np.divide(size, 2)
    frames = []
    for index in np.searchsorted(file.times, times).clip(max=len(points) - 1):
        frames.append(np.full((*size[::-1], 3), 240, np.uint8))
        for point in points[index, file.scores[index] > 0].round().astype(int).tolist():
            cv2.circle(frames[-1], point, 3, (40, 40, 40), -1, cv2.LINE_AA)
    return frames
