"""Spinney draws 3D scenes, and their labels for computer vision, without a GPU.

    import spinney as sp

    sp.render("chair.glb").save("chair.png")

Lengths are metres and angles degrees, but joint angles are radians. Matrices act on column vectors.
"""

from . import _native
from ._animation import Animation, AnimationEvent, Track
from ._batch import BatchResult, batch
from ._bop import BopWriter
from ._camera import Camera, load_cameras, save_cameras
from ._coco import CocoWriter
from ._environment import Environment
from ._frame import Annotation, Frame
from ._generate import generate
from ._lights import PointLight, RectangleLight, SpotLight, Sun
from ._materials import Material, Texture
from ._meshes import Instances, Lines, Mesh, Points
from ._models import Effect, Model, World, grow, load
from ._native import Error, Snapshot
from ._node import Node
from ._sampler import Sampler
from ._scene import Hits, Keypoints, Scene
from ._still import render
from ._world import Ground, Wind
from ._writer import FrameWriter, Writer

__version__ = _native.version

__all__ = [
    "Animation",
    "AnimationEvent",
    "Annotation",
    "BatchResult",
    "BopWriter",
    "Camera",
    "CocoWriter",
    "Effect",
    "Environment",
    "Error",
    "Frame",
    "FrameWriter",
    "Ground",
    "Hits",
    "Instances",
    "Keypoints",
    "Lines",
    "Material",
    "Mesh",
    "Model",
    "Node",
    "PointLight",
    "Points",
    "RectangleLight",
    "Sampler",
    "Scene",
    "Snapshot",
    "SpotLight",
    "Sun",
    "Texture",
    "Track",
    "Wind",
    "World",
    "Writer",
    "batch",
    "generate",
    "grow",
    "load",
    "load_cameras",
    "render",
    "save_cameras",
]
