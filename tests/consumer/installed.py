"""Uses an installed Python package and `spinney` command, with nothing else but NumPy.

It reaches each library that is opened on first use, and each program that the package embeds.
"""

import os
import subprocess
import tempfile
from pathlib import Path

import numpy as np

import spinney as sp

HERE = Path(__file__).resolve().parent
ORANGE = (255, 140, 40)


def middle_of(picture):
    return sp.Texture(picture).pixels[8, 8].astype(int)


def check_pictures():
    sp.render(sp.Mesh.box(), size=(16, 16), outputs=["radiance"]).save("box.exr")
    assert middle_of("box.exr")[:3].min() > 0
    for name in ("orange.avif", "orange.tiff"):
        assert np.abs(middle_of(HERE / name)[:3] - ORANGE).max() < 4, name


def check_drawing():
    for quality in ("fast", "good"):
        frame = sp.render(HERE / "square.dae", size=(16, 16), quality=quality, cache=False)
        assert frame.color[8, 8, 3] == 255, quality
    sp.batch(HERE / "square.dae", "batch", size=(16, 16))
    assert middle_of("batch/square.dae.png")[3] == 255


def check_physics():
    scene = sp.Scene()
    scene.drop([scene.add(sp.Mesh.box())])
    assert abs(scene.bounds[0][1]) < 0.05


def check_command():
    command = ["spinney", "render", HERE / "square.dae", "-o", "square.png", "--size", "16x16"]
    subprocess.run([*command, "--quality", "good", "--depth", "depth.exr"], check=True)
    assert middle_of("square.png")[3] == 255
    assert sp.__version__ in subprocess.check_output(["spinney", "--version"], text=True)


with tempfile.TemporaryDirectory() as work:
    os.chdir(work)
    os.environ["XDG_CACHE_HOME"] = work
    check_pictures()
    check_drawing()
    check_physics()
    check_command()
print(f"Spinney {sp.__version__} in {Path(sp.__file__).parent} works with NumPy {np.__version__}.")
