"""A model laid over a photograph from a lens that distorts: over_photograph.py OUT PHOTO MODEL"""

import sys

import numpy as np

import spinney as sp

out, photograph, model = sys.argv[1:]

# Put here what cv2.calibrateCamera and cv2.solvePnP give for your camera and a board on the floor.
K = np.array([[520, 0, 319.5], [0, 520, 239.5], [0, 0, 1]])
distortion = [-0.28, 0.09, 0.001, -0.0005, 0]
rvec, tvec = [2.0, 0, 0], [0.5, 0.3, 2.2]
camera = sp.Camera.from_opencv(K, rvec, tvec, size=(640, 480), distortion=distortion)

scene = sp.Scene(up="z")
node = scene.add(model, normalize=True)
node.position = (0, 0, -node.bounds[0, 2])  # It stands on the board.
scene.add(sp.Sun(direction=(1, 1, -2), lux=2))
scene.render(camera, background=photograph, ground=True, shadows=True).save(out)
