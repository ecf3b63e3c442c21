import json
import os
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import ARM, EXAMPLES, scene_of
from PIL import Image

import spinney as sp


def run(name, *arguments):
    script = EXAMPLES / "python" / name
    subprocess.run([sys.executable, "-B", script, *map(str, arguments)], check=True, timeout=120)


@pytest.fixture
def models():
    os.mkdir("models")
    for name, mesh in (
        ("box", sp.Mesh.box((0.1, 0.2, 0.05))),
        ("can", sp.Mesh.cylinder(0.04, 0.1)),
    ):
        scene_of(mesh).save(f"models/{name}.glb")
    return ["models/box.glb", "models/can.glb"]


def test_dropped_objects(models):
    assert len((EXAMPLES / "python/dropped_objects.py").read_text().splitlines()) < 30
    run("dropped_objects.py", "out", 2, *models)
    poses = json.loads(Path("out/train/000000/scene_gt.json").read_text())
    assert [entry["obj_id"] for entry in poses["1"]] == [1, 2] * 4


def test_robot_masks():
    run("robot_masks.py", "out", ARM)
    masks = np.load("out/masks.npy")
    assert list(masks.any(axis=(1, 2))) == [True] * 5
    assert masks.sum(axis=0).max() == 1
    assert np.asarray(Image.open("out/robot.png"))[masks.any(axis=0), 3].min() > 0


def test_room():
    run("room.py", "out", 48)
    fast, good, best = (
        np.asarray(Image.open(f"out/{name}.png"), float) for name in ("fast", "good", "best")
    )
    assert np.abs(good - best).mean() < np.abs(fast - best).mean() / 2


def test_over_photograph(models):
    Image.new("RGB", (640, 480), (0, 0, 200)).save("photo.png")
    run("over_photograph.py", "out.png", "photo.png", models[0])
    picture = np.asarray(Image.open("out.png"))
    assert tuple(picture[0, 0, :3]) == (0, 0, 200)
    assert 0.02 < np.mean(picture[..., 0] > 50) < 0.5


def test_multi_view(models):
    run("multi_view.py", "out", "models")
    cameras = sp.load_cameras("out/can.glb.transforms.json")
    assert [np.linalg.norm(each.t) for each in cameras] == pytest.approx([2.8] * 8)


def test_on_dask():
    run("on_dask.py", "out", 6)
    assert len(json.loads(Path("out/annotations.json").read_text())["images"]) == 6


FOREST = """
[terrain]
size = 64
height = 2
[[layer]]
[[layer]]
name = "path"
automatic = false
[[camera]]
eye = [0, 4, 20]
target = [0, 2, 0]
"""


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/data-sets.md", "docs/animation.md"]
)
def test_the_manuals_code_runs(page, models):
    shutil.copy(models[0], "chair.glb")
    shutil.copy(ARM, "arm.urdf")
    shutil.copy(EXAMPLES / "robot.json", "robot.json")
    Path("forest.toml").write_text(FOREST)
    blocks = re.findall(r"```python\n(.*?)```", (EXAMPLES.parent / page).read_text(), re.DOTALL)
    assert blocks
    # What needs a cluster is tested on one, in test_dask.py.
    Path("page.py").write_text("\n".join(block for block in blocks if "client=" not in block))
    runpy.run_path("page.py")
