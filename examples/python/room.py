"""A sunlit room in the three qualities, with their times: room.py FOLDER [WIDTH]"""

import sys
import time
from pathlib import Path
from typing import Literal

import numpy as np

import spinney as sp

Corner = tuple[float, float, float]

folder = Path(sys.argv[1])
width = int(sys.argv[2]) if len(sys.argv) > 2 else 640
scene = sp.Scene(environment=sp.Environment(np.full((8, 16, 3), (2.2, 2.7, 3.6), np.float32)))
scene.add(sp.Sun(direction=(1, -0.75, -0.25), lux=10, angular_diameter=1, color="#fff2e0"))


def add_block(low: Corner, high: Corner, material: sp.Material) -> None:
    block = scene.add(sp.Mesh.box(np.subtract(high, low), material=material))
    block.position = np.add(low, high) / 2


plaster = sp.Material("#e8e2d8", roughness=0.9)
add_block((-2.2, -0.2, -2.2), (2.2, 0, 3.2), sp.Material("#b08a60", roughness=0.3))
add_block((-2.2, 2.6, -2.2), (2.2, 2.8, 3.2), plaster)
add_block((-2.2, 0, -2.2), (2.2, 2.6, -2), sp.Material("#8fb0b8", roughness=0.9))
add_block((-2.2, 0, 3), (2.2, 2.6, 3.2), plaster)
add_block((2, 0, -2), (2.2, 2.6, 3), plaster)
# The wall with the windows.
add_block((-2.2, 0, -2), (-2, 0.7, 3), plaster)
add_block((-2.2, 2.3, -2), (-2, 2.6, 3), plaster)
for start, end in ((-2, -1.3), (-0.35, -0.25), (0.7, 0.8), (1.8, 3)):
    add_block((-2.2, 0.7, start), (-2, 2.3, end), plaster)

wood = sp.Material("#7a5232", roughness=0.5)
add_block((-0.9, 0.66, -1.1), (0.7, 0.72, -0.2), wood)
for x in (-0.85, 0.59):
    for z in (-1.05, -0.31):
        add_block((x, 0, z), (x + 0.06, 0.66, z + 0.06), wood)
add_block((1.1, 0, -1.8), (1.8, 1.1, -1.2), sp.Material("#c0442c"))
for x, finish in (
    (-0.55, sp.Material(transmission=1, thickness=0.3, roughness=0, double_sided=False)),
    (-0.1, sp.Material("#f0c070", metallic=1, roughness=0.1)),
    (0.35, sp.Material("#2850a0", clearcoat=1)),
):
    scene.add(sp.Mesh.sphere(0.17, material=finish)).position = (x, 0.89, -0.6)

camera = sp.Camera.look_at((0.9, 1.5, 2.4), (-0.2, 0.8, -0.8), size=(width, width * 3 // 4), fov=48)
folder.mkdir(parents=True, exist_ok=True)
# Nothing shades the sky in `fast`, so it needs less exposure.
exposures: dict[Literal["fast", "good", "best"], float] = {"fast": 0.3, "good": 1.3, "best": 1.3}
for quality, exposure in exposures.items():
    started = time.perf_counter()
    frame = scene.render(
        camera, quality=quality, exposure=exposure, shadows=True, background="environment"
    )
    print(f"{quality}: {time.perf_counter() - started:.2f} s")
    frame.save(folder / f"{quality}.png")
