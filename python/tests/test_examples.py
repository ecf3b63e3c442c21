import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import textwrap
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


def python_blocks_of(page):
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return [textwrap.dedent(block) for block in blocks]


ROOT = EXAMPLES.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES_WITH_PYTHON = [page for page in PAGES if python_blocks_of(page)]


def test_the_manuals_code_is_found():
    assert {ROOT / "README.md", ROOT / "docs/python.md"} <= set(PAGES_WITH_PYTHON)


@pytest.mark.parametrize("page", PAGES_WITH_PYTHON, ids=lambda page: page.name)
def test_the_manuals_code_runs(page, models):
    """A page's blocks run as one script, with the files and names that the manual assumes."""
    shutil.copy(models[0], "chair.glb")
    shutil.copy(ARM, "arm.urdf")
    shutil.copy(EXAMPLES / "robot.json", "robot.json")
    os.symlink(EXAMPLES, "examples")
    Path("forest.toml").write_text(FOREST)
    camera = sp.Camera.look_at((1, 1, 2), size=(32, 24))
    given = {"scene": scene_of(sp.Mesh.box()), "camera": camera}

    blocks = python_blocks_of(page)
    compile("\n".join(blocks), page.name, "exec")
    # What needs a cluster is only compiled here, and is tested on one in test_dask.py.
    script = "\n".join(block for block in blocks if "client=" not in block)
    Path("page.py").write_text(script, encoding="utf-8")
    runpy.run_path("page.py", given)
