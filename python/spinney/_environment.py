"""The light that comes from all around."""

import os
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._values import PathLike


@lru_cache(maxsize=16)
def _load(path: bytes, _stamp: tuple[int, int, int]) -> _native.Environment:
    """Preparing one costs many frames, and data sets come back to the same few."""
    return _native.Environment.load(path)


def _prepare(source: Any) -> _native.Environment:
    if source is None or (isinstance(source, str) and source in ("studio", "none")):
        return _native.Environment.studio() if source == "studio" else _native.Environment.none()
    if isinstance(source, _native.Environment):
        return source
    if isinstance(source, str | os.PathLike):
        status = os.stat(source)
        return _load(
            _values.path_bytes(source), (status.st_ino, status.st_size, status.st_mtime_ns)
        )
    radiance = _values.floats(source, "an environment", (-1, -1, 3), np.float32)
    return _native.Environment(radiance, _values.sides_of(radiance))


class Environment:
    """Image-based light: "studio", None, a panorama's path, or linear radiance `(H, W, 3)`.

    `rotation` turns it about the up axis, in degrees.
    """

    def __init__(
        self,
        source: PathLike | ArrayLike | None = "studio",
        *,
        rotation: float = 0,
        intensity: float = 1,
    ) -> None:
        self._source = source
        self._rotation = _values.number(rotation, "rotation")
        self._intensity = _values.number(intensity, "intensity")
        self._handle = _prepare(source)
        if (self._rotation, self._intensity) != (0, 1):
            self._handle = self._handle.changed(self._rotation, self._intensity)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, (self._source, self._rotation, self._intensity)


def _restore(source: Any, rotation: float, intensity: float) -> Environment:
    return Environment(source, rotation=rotation, intensity=intensity)


EnvironmentLike = Environment | PathLike | ArrayLike | None


def environment_of(value: EnvironmentLike) -> Environment:
    return value if isinstance(value, Environment) else Environment(value)
