"""The wind and the ground of a world in a scene."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._values import Array, Up


@dataclass(frozen=True)
class Wind:
    """What sways a world's plants. Make a changed copy with `dataclasses.replace`."""

    direction: float = 270
    """The azimuth that it comes from, as for `Scene.orbit`. At 270 it blows toward +x."""
    strength: float = 4
    """In metres a second, up to 40. 3 is a breeze, and 20 a gale."""
    gusts: float = 0.5
    """From 0 for a steady wind to 1 for one that drops to a calm."""


def _number_of(choice: str | int, kind: str, names: Sequence[str]) -> int:
    if not isinstance(choice, str):
        return _values.whole(choice, kind, 0, len(names) - 1)
    if not choice or choice not in names:
        known = ", ".join(repr(name or number) for number, name in enumerate(names))
        raise ValueError(f"there is no {kind} {choice!r}: the world has {known or 'none'}")
    return names.index(choice)


class Ground:
    """The terrain and the plants of a world, from `Node.ground`. Edits change this node alone.

    A place is (x, z), or (x, y) if the scene has z up. Places and heights are in the node's own
    space, which is the scene's until the node is moved. Layers and types go by name or number.
    """

    __slots__ = ("_handle", "_up")

    def __init__(self, handle: _native.World, up: Up) -> None:
        self._handle = handle
        self._up: Up = up

    @property
    def layers(self) -> list[str]:
        """The names of the terrain's layers. It is empty for one that has none."""
        return self._handle.layers()

    @property
    def types(self) -> list[str]:
        """The names of the types of plant."""
        return self._handle.types()

    def _layer(self, layer: str | int) -> int:
        return _number_of(layer, "layer", self.layers)

    def _places(self, places: ArrayLike, name: str) -> Array:
        """As the library's x and z."""
        return _values.points(places, name, 2) * (1, -1 if self._up == "z" else 1)

    def _measure(self, layer: int | None, places: ArrayLike) -> Any:
        given = self._places(places, "places")
        return np.frombuffer(self._handle.measure(layer, given)).reshape(given.shape[:-1])[()]

    def height_at(self, places: ArrayLike) -> Any:
        """The terrain's height at one place, or at each of `(..., 2)`. NaN where there is none."""
        return self._measure(None, places)

    def paint_at(self, layer: str | int, places: ArrayLike) -> Any:
        """The share of the ground that is painted with a layer, at one place or at `(..., 2)`."""
        return self._measure(self._layer(layer), places)

    def _stroke(
        self, layer: int | None, points: ArrayLike, radius: float, softness: float, strength: float
    ) -> None:
        line = np.atleast_2d(self._places(points, "points"))
        _values.check_shape(line, "points", (-1, 2))
        self._handle.stroke(
            layer,
            line,
            _values.number(radius, "radius"),
            _values.number(softness, "softness"),
            _values.number(strength, "strength"),
        )

    def paint(
        self,
        layer: str | int,
        points: ArrayLike,
        radius: float = 2,
        *,
        softness: float = 0.5,
        strength: float = 1,
    ) -> None:
        """Paints a layer along a line through `points (N, 2)`, or in a disc round one place.

        `softness` is the outer share of the radius, over which the paint fades.
        """
        self._stroke(self._layer(layer), points, radius, softness, strength)

    def paint_map(
        self, layers: str | int | Iterable[str | int], weights: ArrayLike, area: ArrayLike
    ) -> None:
        """Sets the paint of one layer from `weights (H, W)`, or of up to four from `(H, W, N)`.

        This splat map holds floats from 0 to 1, or whole numbers from 0 to 255. It is stretched
        between the two opposite corners of `area`, as seen from above with +x to the right. So its
        top row is at the least z, or at the greatest y if z is up.
        """
        chosen = [layers] if isinstance(layers, str) or not isinstance(layers, Iterable) else layers
        numbers = [self._layer(layer) for layer in chosen]
        if not 1 <= len(numbers) <= 4:
            raise ValueError(f"a map paints from 1 to 4 layers, not {len(numbers)}")
        given = _values.numeric(weights, "weights")
        given = given[..., None] if given.ndim == 2 else given
        _values.check_shape(given, "weights", (-1, -1, len(numbers)))
        channels = np.pad(given, ((0, 0), (0, 0), (0, 4 - len(numbers))))
        pixels = _values.pixels_of(channels, "weights")
        corners = self._places(area, "area")
        _values.check_shape(corners, "area", (2, 2))
        self._handle.paint_map(
            numbers, pixels, _values.sides_of(pixels), *np.sort(corners, axis=0).tolist()
        )

    def unpaint(
        self,
        points: ArrayLike | None = None,
        radius: float = 2,
        *,
        softness: float = 0.5,
        strength: float = 1,
    ) -> None:
        """Takes paint off along a stroke, as for `paint`, or without `points` everywhere."""
        if points is None:
            self._handle.unpaint_all()
        else:
            self._stroke(None, points, radius, softness, strength)

    def erase(
        self,
        center: ArrayLike,
        radius: float,
        *,
        type: str | int | None = None,
        share: float = 1,
        seed: int = 0,
        meadows: bool = True,
    ) -> int:
        """Erases the plants in a disc, or those of one `type`, or a random `share` of them.

        Returns how many stored plants went. The plants of meadows are not stored, or counted.
        """
        place = self._places(center, "center")
        _values.check_shape(place, "center", (2,))
        return self._handle.erase(
            place.tolist(),
            _values.number(radius, "radius"),
            None if type is None else _number_of(type, "type", self.types),
            _values.number(share, "share"),
            _values.whole(seed, "seed"),
            bool(meadows),
        )
