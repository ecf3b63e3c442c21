"""A BOP data set of dropped objects: dropped_objects.py FOLDER COUNT MODEL..."""

import sys

import spinney as sp

folder, count, *paths = sys.argv[1:]
models = [sp.load(path) for path in paths]  # In metres. The label of the first is 1.


def make_scene(index: int, seed: int) -> sp.Scene:
    random = sp.Sampler(seed, up="z")
    scene = sp.Scene(random.environment(), up="z")
    objects = [scene.add(models[i % len(models)], label=i % len(models) + 1) for i in range(8)]
    scene.drop(objects, seed=seed)
    reach = 2.5 * abs(scene.bounds).max()
    scene.add(sp.Mesh.floor(20 * reach, up="z", material=random.material()))
    scene.add(random.sun())
    scene.camera = random.camera_on_shell((reach, 1.5 * reach), elevation=(20, 80), fov=45)
    return scene


sp.generate(make_scene, int(count), sp.BopWriter(folder), shadows=True)
