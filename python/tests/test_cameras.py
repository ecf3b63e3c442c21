import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import spinney as sp

K = [[500, 0, 320], [0, 400, 240], [0, 0, 1]]


def test_opencvs_numbers_come_back_and_project_by_hand():
    camera = sp.Camera.from_opencv(K, (0, 0, np.pi / 2), [[1], [2], [3]], size=(640, 480))
    assert_allclose(camera.K, K)
    assert_allclose(camera.R, [[0, -1, 0], [1, 0, 0], [0, 0, 1]], atol=1e-9)
    assert_allclose(camera.t, (1, 2, 3))
    assert_allclose(camera.project([(-1, 0, 2), (0, 0, -9)]), [(420, 320), (np.nan, np.nan)], 1e-6)


@pytest.mark.parametrize(
    "lens",
    [
        {"K": K, "distortion": (-0.2, 0.05, 0.01, 0)},
        {"fov": 120, "fisheye": (0.01, 0, 0, 0)},
        {"projection": "panorama"},
        {"projection": "orthographic", "height": 2},
    ],
)
def test_rays_project_back_and_files_keep_each_lens(lens):
    camera = sp.Camera.look_at((1, 2, 3), up="z", **lens)
    origins, directions = camera.rays([(100, 50), (400, 300)])
    sp.save_cameras("transforms.json", [camera], ["0.png"])
    for each in (camera, *sp.load_cameras("transforms.json")):
        assert_allclose(each.project(origins + 2 * directions), [(100, 50), (400, 300)], atol=1e-3)


def test_looking_straight_down_works():
    assert_allclose(sp.Camera.look_at((0, 0, 5), up="z").matrix[:3, :3], np.eye(3))


def test_samplers_repeat_and_keep_to_their_ranges():
    def eyes(seed):
        random = sp.Sampler(seed, up="z")
        cameras = [random.camera_on_shell((2, 3), elevation=(30, 60), roll=9) for _ in range(200)]
        assert_allclose(cameras[0].project((0, 0, 0)), (319.5, 239.5), atol=1e-3)
        assert random.sun().direction[2] < 0
        assert np.linalg.norm(random.point_light(2).position) == pytest.approx(2)
        return np.array([camera.matrix[:3, 3] for camera in cameras])

    assert_array_equal(eyes(1), eyes(1))
    radii = np.linalg.norm(eyes(2), axis=1)
    elevations = np.degrees(np.arcsin(eyes(2)[:, 2] / radii))
    assert 2 < radii.min() < 2.1 < 2.9 < radii.max() < 3
    assert 30 < elevations.min() < 33 < 57 < elevations.max() < 60

    ring = sp.Sampler(1).cameras_on_orbit(4, 2, center=(1, 0, 0), elevation=0, start=0)
    places = [camera.matrix[:3, 3] for camera in ring]
    assert_allclose(places, [(1, 0, 2), (3, 0, 0), (1, 0, -2), (-1, 0, 0)], atol=1e-9)
    random = sp.Sampler(3)
    assert abs(np.mean([random.rotation()[:3, :3] for _ in range(2000)], axis=0)).max() < 0.05
