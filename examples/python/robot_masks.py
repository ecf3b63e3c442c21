"""A robot in a random pose, with a mask for each link: robot_masks.py FOLDER ROBOT.urdf"""

import sys
from pathlib import Path

import numpy as np

import spinney as sp

folder = Path(sys.argv[1])
folder.mkdir(parents=True, exist_ok=True)

scene = sp.Scene(up="z")
robot = scene.add(sp.load(sys.argv[2]))
lowest, highest = np.clip(list(robot.joint_limits.values()), -2, 2).T
robot.joints = np.random.default_rng(1).uniform(lowest, highest)

# A link with a label of its own is an object of its own.
names = {node.name for node in robot.descendants()}
links = [node for node in robot.descendants() if f"{node.name} visual" in names]
for label, link in enumerate(links, 1):
    link.label = label

frame = scene.render(outputs=["color", "ids", "labels"], size=(640, 480), ground=True)
frame.save(folder / "robot.png")
frame.save(folder / "preview.png", "preview")
np.save(folder / "masks.npy", [frame.mask(link) for link in links])
print(*(link.name for link in links), sep="\n")
