"""What is loaded from files."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from . import _native, _values
from ._meshes import Mesh
from ._values import PathLike

AXES = ("x", "y", "z", "-x", "-y", "-z")
COUNTS = ("file_bytes", "memory_bytes", "vertices", "instances", "texels", "nodes", "keys")
LARGEST_LIMITS = {**dict.fromkeys(COUNTS, 2**53), "picture_side": 16384, "nesting": 4096}


def limits_of(given: Mapping[str, float]) -> dict[str, float]:
    limits: dict[str, float] = {}
    names = ("time", *LARGEST_LIMITS)
    for key, value in given.items():
        name = names[_values.choice(key, "a limit's name", names)]
        if name == "time":
            limits[name] = _values.number(value, "limits.time")
        else:
            limits[name] = _values.whole(value, f"limits.{name}", 1, LARGEST_LIMITS[name])
    return limits


def warn_of(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, stacklevel=3)


class Model:
    """A model from `load`. It never changes, and can be added to any scenes any number of times."""

    def __init__(self, handle: _native.Model, name: str, is_upright: bool) -> None:
        self._handle = handle
        self._is_upright = is_upright
        self.name = name

    @property
    def clips(self) -> dict[str, float]:
        """The length of each animation in seconds, by its name."""
        return dict(self._handle.clips())

    def to_mesh(self) -> Mesh:
        """All of its triangles in the rest pose, without their materials."""
        vertices, faces = self._handle.triangles()
        return Mesh(
            np.frombuffer(vertices).reshape(-1, 3), np.frombuffer(faces, np.uint32).reshape(-1, 3)
        )

    def save(self, path: PathLike) -> None:
        """Writes it as `.glb`, `.gltf`, `.obj`, `.ply`, `.stl`, `.json` or `.spny`."""
        warn_of(self._handle.save(_values.path_bytes(path)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _decode, (self._handle.encode(), self.name, self._is_upright)

    def __repr__(self) -> str:
        return f"<spinney.Model {self.name!r}>"


def _decode(content: bytes, name: str, is_upright: bool) -> Model:
    return Model(_native.decode_model(content, b"model.spny"), name, is_upright)


class Effect:
    """A particle effect from `load`. `Node.pose(time=...)` plays it. It pickles as its path."""

    def __init__(self, path: PathLike, asset_root: PathLike | None = None) -> None:
        self._paths = os.path.abspath(path), asset_root and os.path.abspath(asset_root)
        root = None if asset_root is None else _values.path_bytes(asset_root)
        self._handle = _native.load_effect(_values.path_bytes(path), root)
        self.name = os.path.basename(path)

    @property
    def length(self) -> float:
        """In seconds."""
        return self._handle.length()

    def __reduce__(self) -> tuple[Any, ...]:
        return Effect, self._paths


class World:
    """A folder of terrain and plants from `grow`. It is read when it is added to a scene."""

    def __init__(self, folder: PathLike) -> None:
        self.folder = os.path.abspath(folder)
        self.name = os.path.basename(self.folder)


def load(
    path: PathLike,
    *,
    packages: Mapping[str, PathLike] | None = None,
    scene: str | int | None = None,
    variant: str | int | None = None,
    up: str | None = None,
    scale: float | None = None,
    overrule: bool = False,
    smooth_normals: bool = False,
    asset_root: PathLike | None = None,
    cache: bool = True,
    limits: Mapping[str, float] | None = None,
) -> Any:
    """Reads a `Model`, or the `Effect` or `World` that the path holds.

    `packages` says where a URDF's `package://` names are. `up` and `scale` give the up axis and the
    metres in a unit of a file that does not say, or of any with `overrule`. `limits` changes a
    model's limits, as in `{"vertices": 2_000_000, "time": 10}`. The rest are as on the command
    line. What had to be repaired or left out is told as a warning.
    """
    encoded = _values.path_bytes(path)
    if _native.looks_like_world(encoded):
        return World(path)
    if _native.looks_like_effect(encoded):
        effect = Effect(path, asset_root)
        warn_of(effect._handle.warnings())
        return effect
    handle = _native.load_model(
        encoded,
        None if scene is None else _values.name_bytes(str(scene)),
        None if variant is None else _values.name_bytes(str(variant)),
        None if up is None else _values.choice(up, "up", AXES),
        _values.optional_number(scale, "scale"),
        bool(overrule),
        bool(smooth_normals),
        None if asset_root is None else _values.path_bytes(asset_root),
        {name: _values.path_bytes(folder) for name, folder in dict(packages or {}).items()},
        bool(cache),
        limits_of(limits or {}),
    )
    warn_of(handle.warnings())
    return Model(handle, os.path.basename(os.fsdecode(path)), handle.states_up() or up is not None)


def grow(recipe: PathLike, folder: PathLike, *, replace: bool = False) -> World:
    """Makes a world in `folder` from a TOML recipe, as `spinney grow` does."""
    warn_of(_native.grow(_values.path_bytes(recipe), _values.path_bytes(folder), bool(replace)))
    return World(folder)
