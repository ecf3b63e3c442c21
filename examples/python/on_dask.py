"""A COCO data set made on a Dask cluster: on_dask.py FOLDER COUNT [SCHEDULER]"""

import sys

from distributed import Client

import spinney as sp

SHAPES = {"box": sp.Mesh.box(0.5), "ball": sp.Mesh.sphere(0.3), "can": sp.Mesh.cylinder(0.2, 0.6)}


def make_scene(index: int, seed: int) -> sp.Scene:
    random = sp.Sampler(seed)
    scene = sp.Scene(random.environment())
    for label, shape in enumerate(SHAPES.values(), 1):
        node = scene.add(shape, label=label, matrix=random.rotation())
        node.position = random.point_in_shell((0.3, 0.8))
        node.material = random.material()
    scene.camera = random.camera_on_shell((3, 4), size=(320, 240))
    return scene


if __name__ == "__main__":
    # Without an address, Dask starts a cluster on this machine.
    with Client(sys.argv[3]) if sys.argv[3:] else Client(dashboard_address=None) as client:
        writer = sp.CocoWriter(sys.argv[1], categories=dict(enumerate(SHAPES, 1)))
        sp.generate(make_scene, int(sys.argv[2]), writer, client=client)
