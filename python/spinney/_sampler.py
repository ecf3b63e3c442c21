"""Seeded random cameras, lights, environments and materials."""

import colorsys
import math
from collections.abc import Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from . import _values
from ._camera import Camera, rotation_about
from ._environment import Environment
from ._lights import PointLight, Sun
from ._materials import Map, Material
from ._values import Array, PathLike, Up

Range = float | tuple[float, float]
Item = TypeVar("Item")


def _ends(span: Range) -> tuple[float, float]:
    low, high = _values.floats(np.broadcast_to(span, 2), "a range", (2,)).tolist()
    return low, high


class Sampler:
    """Draws at random for a scene with this `up` axis. The same seed gives the same draws.

    A range is `(low, high)`, or one number for no variation. Angles are as in `Scene.orbit`.
    """

    def __init__(self, seed: int, *, up: Up = "y") -> None:
        self.random = np.random.default_rng(_values.seed_of(seed))
        """NumPy's generator, for draws of your own."""
        self._up = up
        self._above = _values.from_y_up((0, 1, 0), up)

    def uniform(self, span: Range) -> float:
        """A number in the range."""
        low, high = _ends(span)
        return low + (high - low) * self.random.random()

    def choice(self, items: Sequence[Item]) -> Item:
        """One of the items."""
        if isinstance(items, str):
            raise TypeError(f"expected a list to choose from, such as [{items!r}]")
        return items[int(self.random.integers(len(items)))]

    def _toward(self, azimuth: float, sine: float) -> Array:
        turn, level = math.radians(azimuth), math.sqrt(1 - sine**2)
        return _values.from_y_up((level * math.sin(turn), sine, level * math.cos(turn)), self._up)

    def direction(self, *, elevation: Range = (-90, 90), azimuth: Range = (0, 360)) -> Array:
        """A unit vector, evenly over that part of the sphere."""
        low, high = (math.sin(math.radians(end)) for end in _ends(elevation))
        return self._toward(self.uniform(azimuth), self.uniform((low, high)))

    def rotation(self) -> Array:
        """A `(4, 4)` matrix, evenly over all rotations."""
        *axis, w = self.random.normal(size=4)
        sine = np.linalg.norm(axis)
        matrix = np.eye(4)
        matrix[:3, :3] = rotation_about(np.multiply(axis, 2 * math.atan2(sine, w) / sine))
        return matrix

    def point_in_shell(
        self, radius: Range, *, center: ArrayLike = (0, 0, 0), **angles: Range
    ) -> Array:
        """Evenly through the volume between two radii. It takes the angles of `direction`."""
        low, high = _ends(radius)
        distance = self.uniform((low**3, high**3)) ** (1 / 3)
        return np.asarray(_values.triple(center, "center") + distance * self.direction(**angles))

    def camera_on_shell(
        self,
        radius: Range,
        *,
        center: ArrayLike = (0, 0, 0),
        elevation: Range = (5, 85),
        azimuth: Range = (0, 360),
        roll: Range = 0,
        **lens: Any,
    ) -> Camera:
        """One that faces `center` from within a shell. It takes the keywords of `Camera`."""
        eye = self.point_in_shell(radius, center=center, elevation=elevation, azimuth=azimuth)
        camera = Camera.look_at(eye, center, up=self._above, **lens)
        matrix = camera.matrix
        matrix[:3, :3] = matrix[:3, :3] @ rotation_about(np.radians([0, 0, self.uniform(roll)]))
        return camera.moved(matrix)

    def cameras_on_orbit(
        self,
        count: int,
        radius: Range,
        *,
        center: ArrayLike = (0, 0, 0),
        elevation: Range = 20,
        start: Range = (0, 360),
        **lens: Any,
    ) -> list[Camera]:
        """So many, evenly round one random circle, from the azimuth `start`."""
        distance, first = self.uniform(radius), self.uniform(start)
        sine = math.sin(math.radians(self.uniform(elevation)))
        steps = np.linspace(0, 360, _values.whole(count, "count"), endpoint=False)
        eyes = [np.add(center, distance * self._toward(first + step, sine)) for step in steps]
        return [Camera.look_at(eye, center, up=self._above, **lens) for eye in eyes]

    def color(self, *, saturation: Range = (0, 1), value: Range = (0.1, 0.9)) -> Array:
        """Linear RGB of any hue."""
        hsv = self.uniform((0, 1)), self.uniform(saturation), self.uniform(value)
        return np.array(colorsys.hsv_to_rgb(*hsv))

    def sun(
        self, *, lux: Range = (1, 4), elevation: Range = (15, 80), tint: Range = (0, 0.2)
    ) -> Sun:
        """A sun above the horizon. `tint` is the saturation of its colour."""
        toward = self.direction(elevation=elevation)
        return Sun(-toward, self.uniform(lux), color=self.color(saturation=tint, value=1))

    def point_light(
        self,
        radius: Range,
        *,
        center: ArrayLike = (0, 0, 0),
        lux: Range = (1, 4),
        elevation: Range = (15, 80),
        tint: Range = (0, 0.2),
    ) -> PointLight:
        """A bulb within a shell, which gives `lux` at the centre."""
        place = self.point_in_shell(radius, center=center, elevation=elevation)
        candela = self.uniform(lux) * float(np.sum((place - center) ** 2))
        return PointLight(place, candela, color=self.color(saturation=tint, value=1))

    def environment(
        self, sources: Sequence[PathLike] = ("studio",), *, intensity: Range = (0.5, 1.5)
    ) -> Environment:
        """One of these panoramas, turned at random."""
        source, rotation = self.choice(sources), self.uniform((0, 360))
        return Environment(source, rotation=rotation, intensity=self.uniform(intensity))

    def material(
        self, textures: Sequence[Map] = (), *, roughness: Range = (0.2, 1), metal_share: float = 0.2
    ) -> Material:
        """Of a random colour, or with one of these textures. That share of them are metals."""
        return Material(
            (1.0, 1.0, 1.0) if textures else self.color(),
            color_map=self.choice(textures) if textures else None,
            roughness=self.uniform(roughness),
            metallic=float(self.random.random() < metal_share),
        )
