"""Textures and materials."""

import os
from dataclasses import KW_ONLY, dataclass, field, fields
from functools import partial
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._values import Array, PathLike


def load_pixels(path: PathLike, *, is_photograph: bool = False) -> Array:
    buffer, (width, height) = _native.load_picture(_values.path_bytes(path), is_photograph)
    return np.frombuffer(buffer, np.uint8).reshape(height, width, 4)


class Texture:
    """A picture for a material, from a file, an array or a Pillow image.

    The UV (0, 0) is its top left corner, as in glTF. Use one texture in many materials to prepare
    it only once.
    """

    def __init__(self, picture: PathLike | ArrayLike) -> None:
        is_path = isinstance(picture, str | os.PathLike)
        pixels = load_pixels(picture) if is_path else _values.pixels_of(picture, "a texture")  # type: ignore[arg-type]
        self._pixels = _values.read_only(pixels)
        self._is_opaque = bool(pixels[..., 3].min() == 255)
        self._natives: dict[bool, _native.Texture] = {}

    @property
    def pixels(self) -> Array:
        """`uint8 (H, W, 4)`."""
        return self._pixels

    def _native_as(self, is_srgb: bool) -> _native.Texture:
        if is_srgb not in self._natives:
            sides = _values.sides_of(self._pixels)
            self._natives[is_srgb] = _native.Texture(self._pixels, sides, is_srgb)
        return self._natives[is_srgb]

    def __reduce__(self) -> tuple[Any, ...]:
        return Texture, (self._pixels,)


Map = Texture | PathLike | ArrayLike | None

_NUMBERS = (
    "metallic",
    "roughness",
    "emissive_strength",
    "alpha_cutoff",
    "ior",
    "specular",
    "clearcoat",
    "clearcoat_roughness",
    "sheen_roughness",
    "transmission",
    "thickness",
    "dispersion",
    "iridescence",
    "iridescence_ior",
    "iridescence_thickness_min",
    "iridescence_thickness_max",
    "anisotropy",
    "anisotropy_rotation",
    "diffuse_transmission",
    "line_width",
    "point_size",
)
_IS_SRGB_BY_MAP = {
    "color_map": True,
    "emissive_map": True,
    "metallic_roughness_map": False,
    "normal_map": False,
    "occlusion_map": False,
    "iridescence_map": False,
    "iridescence_thickness_map": False,
    "anisotropy_map": False,
    "diffuse_transmission_map": False,
    "diffuse_transmission_color_map": True,
}


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metallic-roughness material. Make a changed copy with `dataclasses.replace`.

    A colour is linear floats from 0 to 1, or in sRGB as `"#ff8800"` or `(255, 136, 0)`. Maps
    multiply their factors. `alpha_mode` is "blend" by default if anything is transparent.

    Glass with a `thickness` is solid, and bends light. A film's thicknesses are in nanometres, and
    `anisotropy_rotation` is in degrees. Anisotropy needs a mesh with `uvs`.
    """

    color: ArrayLike = (1.0, 1.0, 1.0)
    _: KW_ONLY
    metallic: float = 0
    roughness: float = 0.6
    opacity: float = 1
    emissive: ArrayLike = (0.0, 0.0, 0.0)
    emissive_strength: float = 1
    color_map: Map = None
    metallic_roughness_map: Map = None
    normal_map: Map = None
    occlusion_map: Map = None
    emissive_map: Map = None
    alpha_mode: Literal["opaque", "mask", "blend"] | None = None
    alpha_cutoff: float = 0.5
    ior: float = 1.5
    specular: float = 1
    clearcoat: float = 0
    clearcoat_roughness: float = 0
    sheen: ArrayLike = (0.0, 0.0, 0.0)
    sheen_roughness: float = 0
    transmission: float = 0
    thickness: float = 0
    dispersion: float = 0
    iridescence: float = 0
    iridescence_ior: float = 1.3
    iridescence_thickness_min: float = 100
    iridescence_thickness_max: float = 400
    iridescence_map: Map = None
    iridescence_thickness_map: Map = None
    anisotropy: float = 0
    anisotropy_rotation: float = 0
    anisotropy_map: Map = None
    diffuse_transmission: float = 0
    diffuse_transmission_color: ArrayLike = (1.0, 1.0, 1.0)
    diffuse_transmission_map: Map = None
    diffuse_transmission_color_map: Map = None
    unlit: bool = False
    double_sided: bool = True
    wireframe: bool = False
    line_width: float = 1
    point_size: float = 2
    _handle: _native.Material = field(init=False, repr=False)

    def __post_init__(self) -> None:
        maps = {}
        for name, is_srgb in _IS_SRGB_BY_MAP.items():
            if (given := getattr(self, name)) is not None:
                texture = given if isinstance(given, Texture) else Texture(given)
                object.__setattr__(self, name, texture)
                maps[name] = texture._native_as(is_srgb)
        colors = {
            name: _values.color_of(getattr(self, name), name)
            for name in ("color", "emissive", "sheen", "diffuse_transmission_color")
        }
        numbers = {name: _values.number(getattr(self, name), name) for name in _NUMBERS}
        alpha = _values.colors_of(self.color, "color").flat[3]
        numbers["opacity"] = _values.number(self.opacity, "opacity") * float(alpha)
        has_holes = isinstance(self.color_map, Texture) and not self.color_map._is_opaque
        mode = self.alpha_mode or ("blend" if numbers["opacity"] < 1 or has_holes else "opaque")
        native = _native.Material(
            numbers,
            colors,
            maps,
            _values.choice(mode, "alpha_mode", ("opaque", "mask", "blend")),
            bool(self.unlit),
            bool(self.double_sided),
            bool(self.wireframe),
        )
        object.__setattr__(self, "_handle", native)

    def __reduce__(self) -> tuple[Any, ...]:
        given = {each.name: getattr(self, each.name) for each in fields(self) if each.init}
        return partial(Material, **given), ()
