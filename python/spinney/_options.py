"""The keywords of `Scene.render`, as the native module takes them."""

import functools
import os
from collections.abc import Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._frame import OUTPUTS
from ._materials import Texture, load_pixels
from ._values import Array, PathLike, Triple

Background = Texture | PathLike | ArrayLike
TONE_MAPS = ("neutral", "aces", "none")
QUALITIES = ("fast", "good", "best")
Denoise = bool | Literal["oidn"]
TRACING_KEYWORDS = ("paths", "bounces", "trace_time", "denoise", "noise_seed")
DENOISERS = ("none", "built_in", "open_image_denoise")


def outputs_of(outputs: str | Iterable[str]) -> list[str]:
    given = [outputs] if isinstance(outputs, str) else outputs
    names = [OUTPUTS[_values.choice(name, "an output", OUTPUTS)] for name in given]
    if not names:
        raise ValueError("outputs must name at least one")
    return list(dict.fromkeys(names))


def background_of(value: Background) -> tuple[bool | Triple, Array | None]:
    """A colour, or else whether the environment shows; and any photograph."""
    if isinstance(value, str) and value in ("transparent", "environment"):
        return value == "environment", None
    if isinstance(value, Texture):
        return False, value.pixels
    if isinstance(value, str) and (value.startswith("#") or _values.is_hex_color(value)):
        return _values.color_of(value, "background"), None
    if isinstance(value, str | os.PathLike):
        return False, load_pixels(value, is_photograph=True)
    if np.ndim(value) == 1:
        return _values.color_of(value, "background"), None
    return False, _values.pixels_of(value, "background")


def lens_of(aperture: float | None, focus: float | None) -> tuple[float, float] | None:
    if aperture is None and focus is None:
        return None
    if aperture is None or focus is None:
        raise ValueError("depth of field needs both aperture and focus, in metres")
    return _values.number(aperture, "aperture"), _values.number(focus, "focus")


def tracing_of(
    paths: int | None = None,
    bounces: int | None = None,
    trace_time: float | None = None,
    denoise: Denoise = True,
    noise_seed: int = 0,
) -> dict[str, Any]:
    """With the keys of a job's JSON, in the order of the native module."""
    if isinstance(denoise, str):
        denoiser = DENOISERS[2 + _values.choice(denoise, "denoise", ("oidn",))]
    else:
        denoiser = DENOISERS[_values.flag(denoise, "denoise")]
    return {
        "paths": None if paths is None else _values.whole(paths, "paths", 1, 2**18),
        "bounces": None if bounces is None else _values.whole(bounces, "bounces", 0, 1024),
        "time": _values.optional_number(trace_time, "trace_time"),
        "denoiser": denoiser,
        "seed": _values.whole(noise_seed, "noise_seed", 0, 2**32 - 1),
    }


@functools.lru_cache(maxsize=16)
def native_tracing(
    paths: int | None, bounces: int | None, time: float | None, denoiser: str, seed: int
) -> _native.Tracing:
    """Of what `tracing_of` gives. Making one costs a fiftieth of a small picture."""
    return _native.Tracing(paths, bounces, time, DENOISERS.index(denoiser), seed)


def device_of(backend: str | None, device: str | int | None) -> str | None:
    """None for the CPU, or else a Vulkan device, which is the first if it is empty."""
    if backend is None:
        return None if device is None else str(device)
    if _values.choice(backend, "backend", ("cpu", "vulkan")) == 1:
        return "" if device is None else str(device)
    if device is not None:
        raise ValueError('a device needs backend="vulkan"')
    return None
