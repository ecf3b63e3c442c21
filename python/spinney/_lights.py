"""Lights, in glTF's units. Those with `shadows` cast them in a frame that has `shadows=True`.

A `radius` or an `angular_diameter` softens traced shadows, and leaves the light as bright.
"""

from dataclasses import KW_ONLY, dataclass

from numpy.typing import ArrayLike

from . import _native, _values
from ._values import Triple

Placed = tuple[_native.Light, Triple, Triple]
"""A light, its position and its direction."""


def _direction(value: ArrayLike) -> Triple:
    return _values.triple(_values.direction_of(value, "direction"), "direction")


@dataclass(frozen=True, eq=False)
class Sun:
    """Parallel light that travels along `direction`. At 3.14 lux, white comes out as white.

    The real sun's `angular_diameter` is 0.53 degrees.
    """

    direction: ArrayLike
    lux: float = 3
    _: KW_ONLY
    color: ArrayLike = (1.0, 1.0, 1.0)
    angular_diameter: float = 0
    shadows: bool = True

    def _placed(self) -> Placed:
        color, lux = _values.color_of(self.color, "color"), _values.number(self.lux, "lux")
        diameter = _values.number(self.angular_diameter, "angular_diameter")
        light = _native.Light(
            _native.DIRECTIONAL, color, lux, None, (0, 45), bool(self.shadows), 0, diameter
        )
        return light, (0, 0, 0), _direction(self.direction)


@dataclass(frozen=True, eq=False)
class PointLight:
    """A bulb. It gives `candela` lux at a metre, and none beyond `range`."""

    position: ArrayLike
    candela: float = 10
    _: KW_ONLY
    color: ArrayLike = (1.0, 1.0, 1.0)
    range: float | None = None
    radius: float = 0
    shadows: bool = True

    def _placed(self) -> Placed:
        return _lamp(self, _native.POINT, (0, 45), (0, 0, -1))


@dataclass(frozen=True, eq=False)
class SpotLight:
    """A cone of light, which fades between two angles from its axis."""

    position: ArrayLike
    direction: ArrayLike
    candela: float = 10
    _: KW_ONLY
    inner_angle: float = 0
    outer_angle: float = 45
    color: ArrayLike = (1.0, 1.0, 1.0)
    range: float | None = None
    radius: float = 0
    shadows: bool = True

    def _placed(self) -> Placed:
        inner = _values.number(self.inner_angle, "inner_angle")
        outer = _values.number(self.outer_angle, "outer_angle")
        return _lamp(self, _native.SPOT, (inner, outer), self.direction)


@dataclass(frozen=True, eq=False)
class RectangleLight:
    """A panel centred on `position`, which shines from one side, along `direction`.

    Its width is level. Close by, a white surface comes out at its `nits`. The camera never sees it.
    """

    position: ArrayLike
    direction: ArrayLike
    nits: float = 10
    _: KW_ONLY
    width: float = 1
    height: float = 1
    color: ArrayLike = (1.0, 1.0, 1.0)
    shadows: bool = True

    def _placed(self) -> Placed:
        light = _native.Light.rectangle(
            _values.color_of(self.color, "color"),
            _values.number(self.nits, "nits"),
            _values.number(self.width, "width"),
            _values.number(self.height, "height"),
            bool(self.shadows),
        )
        return light, _values.triple(self.position, "position"), _direction(self.direction)


def _lamp(
    lamp: PointLight | SpotLight, kind: int, cones: tuple[float, float], direction: ArrayLike
) -> Placed:
    light = _native.Light(
        kind,
        _values.color_of(lamp.color, "color"),
        _values.number(lamp.candela, "candela"),
        _values.optional_number(lamp.range, "range"),
        cones,
        bool(lamp.shadows),
        _values.number(lamp.radius, "radius"),
        0,
    )
    return light, _values.triple(lamp.position, "position"), _direction(direction)


Light = Sun | PointLight | SpotLight | RectangleLight
