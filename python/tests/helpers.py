"""What the tests share."""

import subprocess
import sys
import textwrap
import time
from pathlib import Path

import numpy as np

import spinney as sp

EXAMPLES = Path(__file__).parents[2] / "examples"
ARM = EXAMPLES / "python/arm.urdf"
SQUARE = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)]) / 2, [(0, 1, 2), (0, 2, 3)]

# It is 10 pixels to the metre, and the origin is between the pixels (19, 14) and (20, 15).
FRONT = sp.Camera.look_at((0, 0, 4), size=(40, 30), projection="orthographic", height=3)


def placed(x=0, y=0, z=0, scale=1):
    matrix = np.diag([*np.broadcast_to(scale, 3), 1.0])
    matrix[:3, 3] = x, y, z
    return matrix


def scene_of(*contents, **options):
    scene = sp.Scene(**options)
    for content in contents:
        scene.add(content)
    return scene


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


def random_scene(index, seed):
    random, scene = sp.Sampler(seed), sp.Scene()
    for label, mesh in ((1, sp.Mesh.box(0.5)), (2, sp.Mesh.sphere(0.3)), (1, sp.Mesh.box(0.5))):
        node = scene.add(mesh, label=label, matrix=random.rotation())
        node.position, node.material = random.point_in_shell((0.2, 0.7)), random.material()
    scene.camera = random.camera_on_shell((3, 4), size=(48, 36))
    return scene


def files_in(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def start_python(code, *arguments, **options):
    """The code has `sp`, `np` and all of this module."""
    heading = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); from helpers import *"
    command = [sys.executable, "-B", "-c", f"{heading}\n{textwrap.dedent(code)}"]
    return subprocess.Popen([*command, *map(str, arguments)], **options)


def run_python(code, *arguments):
    with start_python(code, *arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            output = process.communicate(timeout=240)[0]
        finally:
            process.kill()
    assert process.returncode == 0
    return output


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)
