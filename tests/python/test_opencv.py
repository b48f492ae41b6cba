"""Holds the camera and its labels against OpenCV itself."""

import cv2
import numpy as np
import pytest

import sfumato

SIZE = (160, 96)
UNTIL_CONVERGED = (cv2.TERM_CRITERIA_COUNT, 100, 0)


def calibrated_scene(seed):
    """With unequal fx and fy, an off-centre principal point, distortion and any pose."""
    random = np.random.default_rng(seed)
    fx, fy, cx, cy = random.uniform([125, 105, 70, 40], [150, 120, 90, 56])
    distortion = random.uniform([-0.25, 0, -0.01, -0.01, 0], [0.2, 0.1, 0.01, 0.01, 0.02])
    rvec, tvec = random.uniform(-1.7, 1.7, (2, 3))
    scene = sfumato.Scene(environment=sfumato.Environment(color=1))
    scene.camera.update(intrinsics=(fx, fy, cx, cy), distortion=distortion, rvec=rvec, tvec=tvec)
    return scene, (rvec, tvec, np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]]), distortion)


def to_world(points, rvec, tvec):
    return (points - tvec) @ cv2.Rodrigues(rvec)[0]


@pytest.mark.parametrize("seed", range(3))
def test_markers_land_where_opencv_projects_them(seed):
    scene, camera = calibrated_scene(seed)
    markers = to_world(np.array([(x, y, 4) for x in (-1.4, 0, 1.4) for y in (-0.9, 0.9)]), *camera[:2])
    for marker in markers:
        scene.objects.append(sfumato.Object(shape="sphere", radius=0.05, position=marker))
    frame = sfumato.render(scene, size=SIZE, samples=128, adaptive="off", denoise=False, transparent=True, bounces=0)

    pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE)))
    for expected in cv2.projectPoints(markers, *camera)[0].reshape(-1, 2):
        near = np.linalg.norm(pixels - expected, axis=2) < 7
        centroid = np.average(pixels[near], axis=0, weights=frame.color[near][:, 3])
        assert np.linalg.norm(centroid - expected) < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_depth_and_the_poses_give_the_flow_through_opencv(seed):
    scene, (rvec, tvec, _, _) = calibrated_scene(seed)
    scene.camera.update(shutter=(0, 0.1), velocity=(1, -2, 1.5), spin=(10, 20, -15))
    scene.objects.append(sfumato.Object(shape="box", size=9, position=to_world(np.zeros(3), rvec, tvec)))
    frame = sfumato.render(scene, size=SIZE, samples=1, denoise=False, passes=["depth", "flow"])

    seen = frame.calibration
    lens = (seen.camera_matrix, seen.distortion)
    pixels = np.dstack(np.meshgrid(*map(np.arange, SIZE))).reshape(-1, 1, 2).astype(float)
    rays = cv2.undistortPoints(pixels, *lens, criteria=UNTIL_CONVERGED).reshape(-1, 2)
    points = to_world(np.c_[rays, np.ones(len(rays))] * frame["depth"].reshape(-1, 1), *seen.pose[:2])
    start, end = (cv2.projectPoints(points, *pose[:2], *lens)[0] for pose in (seen.pose_at_open, seen.pose_at_close))
    assert np.abs(frame["flow"]).max() > 3
    np.testing.assert_allclose(frame["flow"].reshape(-1, 2), (end - start).reshape(-1, 2), atol=0.005)
