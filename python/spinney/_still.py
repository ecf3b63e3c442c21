"""A picture in one line."""

import inspect
import os
from typing import Any

from ._frame import Frame
from ._models import Effect, World, load
from ._scene import Scene

_OF_LOAD = tuple(inspect.signature(load).parameters)[1:]
_OF_ADD = ("normalize", "lights", "lines", "point_size", "seed")


def render(
    subject: Any,
    camera: Any = None,
    *,
    animation: str | int | None = None,
    time: float | None = None,
    hour: float | None = None,
    joints: Any = None,
    **options: Any,
) -> Frame:
    """Draws a file, or anything else that `Scene.add` takes, framed and lit.

    It takes the keywords of `load`, `Scene.add` and `Scene.render`. `camera` may also be the index
    of one of the file's cameras. A world's day starts at `hour`, and it is drawn at `time`.
    """

    def take(names: tuple[str, ...]) -> dict[str, Any]:
        return {name: options.pop(name) for name in names if name in options}

    if isinstance(subject, Scene):
        return subject.render(camera, **options)
    if isinstance(subject, str | os.PathLike):
        subject = load(subject, **take(_OF_LOAD))
    scene = Scene()
    node = scene.add(subject, **take(_OF_ADD))
    if isinstance(subject, Effect) and time is None:
        time = subject.length / 2  # Many start empty.
    if hour is not None:
        node.hour = hour
    if animation is not None or time is not None:
        node.pose(animation or 0, time or 0)
    if joints is not None:
        node.joints = joints
    is_framed = not options.keys().isdisjoint(("orbit", "eye", "radius", "fov", "projection"))
    if isinstance(subject, World) and camera is None and not is_framed and node.cameras():
        camera = 0
    if isinstance(camera, int):
        cameras = node.cameras(options.pop("size", None))
        if not 0 <= camera < len(cameras):
            raise ValueError(f"there is no camera {camera}: the file has {len(cameras)}")
        camera = cameras[camera]
    return scene.render(camera, **options)
