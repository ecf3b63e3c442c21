"""Checks what users pass, and gives it the type that the native module reads."""

import math
import os
import re
from collections.abc import Sequence
from numbers import Real
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

Array = NDArray[Any]
PathLike = str | os.PathLike[str]
Up = Literal["y", "z"]
Triple = tuple[float, float, float]
Kind = TypeVar("Kind")

MOST_PIXELS_A_SIDE = 16384


def numeric(value: object, name: str) -> Array:
    array = np.asarray(value)
    if array.dtype.kind not in "fiub":
        raise TypeError(f"{name} must be numbers, not {type(value).__name__}")
    return array


def check_shape(array: Array, name: str, shape: tuple[int, ...]) -> None:
    """A side of -1 may have any length."""
    if array.shape == shape:
        return
    if array.ndim != len(shape) or any(
        wanted not in (side, -1) for side, wanted in zip(array.shape, shape, strict=True)
    ):
        wanted = str(shape).replace("-1", "N")
        raise ValueError(f"{name} must have the shape {wanted}, not {array.shape}")


def floats(
    value: object, name: str, shape: tuple[int, ...], dtype: DTypeLike = np.float64
) -> Array:
    """A finite, contiguous copy."""
    given = numeric(value, name)
    check_shape(given, name, shape)
    with np.errstate(over="ignore"):
        array = given.astype(dtype, order="C")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def matrices(value: object, name: str, shape: tuple[int, ...] = (4, 4)) -> Array:
    """Like `floats`, but quicker, for the native module checks their numbers."""
    given = numeric(value, name)
    if given.shape != shape:
        check_shape(given, name, shape)
    return given.astype(np.float64, order="C")


def points(value: object, name: str, width: int) -> Array:
    """An array of any shape whose last axis is `width` long."""
    given = numeric(value, name)
    return floats(given, name, (*given.shape[:-1], width))


def indices(value: object, name: str, width: int, count: int) -> Array:
    array = floats(value, name, (-1, width))
    if array.size > 0 and not (array.min() >= 0 and array.max() < count):
        raise ValueError(f"{name} must be from 0 to {count - 1}")
    whole = array.astype(np.uint32)
    if (whole != array).any():
        raise ValueError(f"{name} must be whole numbers")
    return whole


def number(value: object, name: str) -> float:
    result = float(value) if isinstance(value, Real) else float(floats(value, name, ()))
    if not math.isfinite(result):
        raise ValueError(f"{name} must be finite")
    return result


def optional_number(value: object, name: str) -> float | None:
    return None if value is None else number(value, name)


def whole(value: object, name: str, low: int = 0, high: int = 2**32 - 1) -> int:
    if type(value) is int and low <= value <= high:
        return value
    result = int(value) if isinstance(value, int | np.integer) else number(value, name)
    if not low <= result <= high or result != int(result):
        raise ValueError(f"{name} is {result}, but must be a whole number from {low} to {high}")
    return int(result)


def seed_of(value: object) -> int:
    return whole(value, "seed", high=2**64 - 1)


def flag(value: object, name: str) -> bool:
    """It may be spelled as on the command line."""
    if isinstance(value, bool):
        return value
    if isinstance(value, str):
        return bool(choice(value, name, ("off", "on")))
    return bool(whole(value, name, high=1))


def triple(value: object, name: str) -> Triple:
    x, y, z = floats(numeric(value, name).ravel(), name, (3,)).tolist()
    return x, y, z


def direction_of(value: object, name: str) -> Array:
    vectors = points(value, name, 3)
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    if not (lengths > 0).all():
        raise ValueError(f"{name} must not be zero")
    return np.asarray(vectors / lengths)


def size_of(value: Sequence[int]) -> tuple[int, int]:
    if isinstance(value, str) or len(value) != 2:
        raise ValueError("size must be (width, height)")
    width, height = value
    name = "a side of the size"
    return whole(width, name, 1, MOST_PIXELS_A_SIDE), whole(height, name, 1, MOST_PIXELS_A_SIDE)


def choice(value: object, name: str, choices: Sequence[str]) -> int:
    if not isinstance(value, str) or (lower := value.lower()) not in choices:
        raise ValueError(f"{name} is {value!r}, but must be one of {', '.join(choices)}")
    return choices.index(lower)


def instance(value: object, name: str, kind: type[Kind]) -> Kind:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")
    return value


def path_bytes(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a path cannot hold a NUL")
    return encoded


def name_bytes(name: str) -> bytes:
    """Names from files may hold bytes that are not UTF-8."""
    return instance(name, "a name", str).encode(errors="surrogateescape")


def from_y_up(vectors: ArrayLike, up: Up) -> Array:
    """Turns vectors of a world with +y up into those of a world with `up`."""
    array = np.asarray(vectors)
    if choice(up, "up", ("y", "z")) == 0:
        return array
    return np.stack([array[..., 0], -array[..., 2], array[..., 1]], axis=-1)


def is_hex_color(text: str) -> bool:
    return re.fullmatch("#?[0-9a-fA-F]{6}", text) is not None


def colors_of(value: object, name: str) -> Array:
    """Linear RGBA. Floats are linear. Text, bytes and whole numbers past 1 are sRGB."""
    if isinstance(value, str):
        if not is_hex_color(value):
            raise ValueError(f"{name} is {value!r}, but must be like '#ff8800'")
        value = np.frombuffer(bytes.fromhex(value[-6:]), np.uint8)
    given = numeric(value, name)
    if given.shape[-1:] not in ((3,), (4,)):
        raise ValueError(f"{name} must have 3 or 4 channels, not the shape {given.shape}")
    array = floats(given, name, given.shape, np.float32)
    top = array.max(initial=0)
    if array.min(initial=0) < 0 or top > (1 if given.dtype.kind == "f" else 255):
        raise ValueError(f"{name} must be floats from 0 to 1, or whole numbers from 0 to 255")
    if given.dtype == np.uint8 or top > 1:
        array /= 255
        rgb = array[..., :3]
        array[..., :3] = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    if array.shape[-1] == 3:
        array = np.concatenate([array, np.ones_like(array[..., :1])], axis=-1)
    return array


def color_of(value: object, name: str) -> Triple:
    return triple(colors_of(value, name)[..., :3], name)


def pixels_of(value: object, name: str) -> Array:
    """RGBA bytes, from a picture of 1, 3 or 4 channels. Floats run from 0 to 1."""
    if hasattr(value, "convert"):  # Pillow's, which may have a palette.
        value = value.convert("RGBA")
    given = numeric(value, name)
    given = given[..., None] if given.ndim == 2 else given
    if given.ndim != 3 or given.shape[2] not in (1, 3, 4):
        raise ValueError(f"{name} must be (H, W), (H, W, 3) or (H, W, 4), not {given.shape}")
    if given.dtype != np.uint8:
        top = 1 if given.dtype.kind in "fb" else 65535 if given.dtype == np.uint16 else 255
        if not (given.min() >= 0 and given.max() <= top):
            raise ValueError(f"{name} must be from 0 to {top}")
        given = np.rint(given * (255 / top))
    width, height = size_of(given.shape[1::-1])
    pixels = np.full((height, width, 4), 255, np.uint8)
    pixels[..., : max(given.shape[2], 3)] = given
    return pixels


def sides_of(picture: Array) -> tuple[int, int]:
    return picture.shape[1], picture.shape[0]


def read_only(array: Array) -> Array:
    array.flags.writeable = False
    return array
