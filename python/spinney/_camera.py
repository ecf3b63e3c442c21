"""Cameras, and NeRF's files of them."""

import math
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._values import Array, PathLike, Up

Projection = Literal["perspective", "orthographic", "panorama"]

_OPENCV_FROM_OURS = np.diag([1.0, -1.0, -1.0, 1.0])


def _terms(distortion: ArrayLike | None, fisheye: ArrayLike | None) -> list[float]:
    if distortion is not None and fisheye is not None:
        raise ValueError("give distortion or fisheye, not both")
    given = distortion if fisheye is None else fisheye
    return [] if given is None else _values.floats(np.ravel(given), "a lens", (-1,)).tolist()


def _planes(near: float | None, far: float | None) -> tuple[float | None, float | None]:
    return _values.optional_number(near, "near"), _values.optional_number(far, "far")


def rotation_about(vector: Array) -> Array:
    """Rodrigues' formula. The vector's length is the angle in radians."""
    angle = float(np.linalg.norm(vector))
    cross = np.cross(np.eye(3), vector / (angle or 1))
    return np.asarray(np.eye(3) + math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross)


class Camera:
    """A lens, a picture's size and a pose. It never changes.

    `matrix` is from the camera to the world. The camera looks down its -z with +y up, as in glTF
    and pyrender. The lens is `fov` degrees high, or is OpenCV's `K`, and may have OpenCV's
    `distortion` or `fisheye` terms. An orthographic camera sees `height` metres. The near and far
    planes follow the scene unless they are given.
    """

    def __init__(
        self,
        matrix: ArrayLike | None = None,
        *,
        size: Sequence[int] = (640, 480),
        fov: float = 35,
        K: ArrayLike | None = None,
        distortion: ArrayLike | None = None,
        fisheye: ArrayLike | None = None,
        projection: Projection = "perspective",
        height: float | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> None:
        pose = np.eye(4) if matrix is None else _values.matrices(matrix, "matrix")
        sides = _values.size_of(size)
        terms = _terms(distortion, fisheye)
        kind = _values.choice(projection, "projection", ("perspective", "orthographic", "panorama"))
        if kind > 0 and (terms or K is not None):
            raise ValueError("only a perspective camera has K, distortion or fisheye")
        if (kind == 1) != (height is not None):
            raise ValueError("an orthographic camera needs a height, and no other takes one")
        if K is not None:
            lens = _native.lens_of(_values.floats(K, "K", (3, 3)))
        else:
            focal = _focal_length(sides[1], fov, height, fisheye is not None)
            lens = [focal, focal, (sides[0] - 1) / 2, (sides[1] - 1) / 2]
        name = projection.lower() if fisheye is None else "fisheye"
        self._handle = _native.Camera(pose.ravel(), name, lens + terms, sides, _planes(near, far))

    @staticmethod
    def _of(handle: _native.Camera) -> "Camera":
        camera = object.__new__(Camera)
        camera._handle = handle
        return camera

    @staticmethod
    def from_opencv(
        K: ArrayLike,
        R: ArrayLike,
        t: ArrayLike,
        *,
        size: Sequence[int],
        distortion: ArrayLike | None = None,
        fisheye: ArrayLike | None = None,
        near: float | None = None,
        far: float | None = None,
    ) -> "Camera":
        """The camera that sees the world point X at `K @ (R @ X + t)`. R may be an rvec."""
        rotation = _values.numeric(R, "R")
        if rotation.size == 3:
            rotation = rotation_about(np.array(_values.triple(rotation, "R")))
        handle = _native.Camera.from_opencv(
            _values.matrices(K, "K", (3, 3)),
            _values.matrices(rotation, "R", (3, 3)),
            _values.matrices(np.ravel(t), "t", (3,)),
            _terms(distortion, fisheye),
            fisheye is not None,
            _values.size_of(size),
            _planes(near, far),
        )
        return Camera._of(handle)

    @staticmethod
    def look_at(
        eye: ArrayLike, target: ArrayLike = (0, 0, 0), *, up: Up | ArrayLike = "y", **lens: Any
    ) -> "Camera":
        """One at `eye` that faces `target`. It takes the other keywords of `Camera`."""
        place = np.array(_values.triple(eye, "eye"))
        back = _values.direction_of(place - _values.triple(target, "target"), "target - eye")
        above = _values.from_y_up((0, 1, 0), up) if isinstance(up, str) else up  # type: ignore[arg-type]
        right = np.cross(_values.direction_of(above, "up"), back)
        if np.linalg.norm(right) < 1e-9:  # It looks straight up or down.
            right = np.cross(back, np.cross(np.eye(3)[int(abs(back[0]) > 0.9)], back))
        right /= np.linalg.norm(right)
        matrix = np.eye(4)
        matrix[:3] = np.stack([right, np.cross(back, right), back, place], axis=1)
        return Camera(matrix, **lens)

    def moved(self, matrix: ArrayLike) -> "Camera":
        """The same lens at another pose."""
        return _restore(_values.matrices(matrix, "matrix").ravel(), *self._handle.state()[1:])

    @property
    def size(self) -> tuple[int, int]:
        """Width and height."""
        return self._handle.size()

    @property
    def matrix(self) -> Array:
        """From the camera to the world, `(4, 4)`."""
        return np.array(self._handle.state()[0]).reshape(4, 4)

    @property
    def projection(self) -> str:
        """One of "perspective", "fisheye", "orthographic" and "panorama"."""
        return self._handle.state()[1]

    @property
    def K(self) -> Array:
        """OpenCV's camera matrix. An orthographic camera's is in pixels to the metre."""
        fx, fy, cx, cy = self._handle.state()[2][:4]
        return np.array([[fx, 0, cx], [0, fy, cy], [0, 0, 1]])

    @property
    def distortion(self) -> Array:
        """The lens's terms in OpenCV's order. A pinhole has none."""
        return np.array(self._handle.state()[2][4:])

    @property
    def extrinsics(self) -> Array:
        """From the world to OpenCV's camera, `(4, 4)`: it holds `R` and `t`."""
        return np.asarray(_OPENCV_FROM_OURS @ np.linalg.inv(self.matrix))

    @property
    def R(self) -> Array:
        """OpenCV's rotation from the world to the camera."""
        return self.extrinsics[:3, :3]

    @property
    def t(self) -> Array:
        """OpenCV's translation from the world to the camera."""
        return self.extrinsics[:3, 3]

    def project(self, points: ArrayLike) -> Array:
        """The pixels `(..., 2)` of world points `(..., 3)`, or NaN where the lens has none."""
        given = _values.points(points, "points", 3)
        return np.frombuffer(self._handle.project(given)).reshape(*given.shape[:-1], 2)

    def rays(self, pixels: ArrayLike | None = None) -> tuple[Array, Array]:
        """Origins and unit directions `(..., 3)` through `pixels (..., 2)`, or through all."""
        if pixels is None:
            pixels = np.stack(np.meshgrid(*map(np.arange, self.size)), axis=-1)
        given = _values.points(pixels, "pixels", 2)
        rays = np.frombuffer(self._handle.rays(given)).reshape(*given.shape[:-1], 2, 3)
        directions = rays[..., 1, :]
        return rays[..., 0, :], directions / np.linalg.norm(directions, axis=-1, keepdims=True)

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore, self._handle.state()

    def __repr__(self) -> str:
        width, height = self.size
        return f"<spinney.Camera {self.projection} {width}x{height} at {self.matrix[:3, 3]}>"


def _restore(*state: Any) -> Camera:
    return Camera._of(_native.Camera(*state))


def _focal_length(rows: int, fov: float, height: float | None, is_fisheye: bool) -> float:
    if height is not None:
        if not _values.number(height, "height") > 0:
            raise ValueError("height must be above 0")
        return rows / float(height)
    widest = 360 if is_fisheye else 179
    if not 0 < _values.number(fov, "fov") <= widest:
        raise ValueError(f"fov is {fov}, but must be above 0 and at most {widest} degrees")
    half = math.radians(fov) / 2
    return rows / 2 / (half if is_fisheye else math.tan(half))


def load_cameras(path: PathLike, *, size: Sequence[int] | None = None) -> list[Camera]:
    """Reads NeRF's `transforms.json`. With `size`, the lenses are scaled to it."""
    sides = None if size is None else _values.size_of(size)
    return [Camera._of(each) for each in _native.load_nerf_cameras(_values.path_bytes(path), sides)]


def save_cameras(path: PathLike, cameras: Iterable[Camera], pictures: Iterable[PathLike]) -> None:
    """Writes NeRF's `transforms.json`, with the path of each camera's picture."""
    frames = [
        (_values.instance(camera, "a camera", Camera)._handle, os.fsencode(picture))
        for camera, picture in zip(cameras, pictures, strict=True)
    ]
    Path(path).write_bytes(_native.encode_nerf_cameras(frames))
