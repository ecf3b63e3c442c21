"""Triangles, lines, points and instances from arrays."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._materials import Material
from ._values import Array, Up


def _optional(value: ArrayLike | None, name: str, shape: tuple[int, int]) -> Array | None:
    return None if value is None else _values.floats(value, name, shape, np.float32)


def _colors(value: ArrayLike | None, count: int) -> Array | None:
    if value is None:
        return None
    colors = _values.colors_of(value, "colors")
    if colors.ndim == 1:
        return np.tile(colors, (count, 1))
    _values.check_shape(colors, "colors", (count, 4))
    return colors


class Shape:
    """What meshes, lines and points share. It never changes, so any scenes may share one."""

    def __init__(
        self,
        corners: int,
        vertices: Array,
        indices: Array | None,
        material: Material,
        *,
        colors: Array | None = None,
        normals: Array | None = None,
        uvs: Array | None = None,
        is_flat: bool = False,
        sources: Array | None = None,
    ) -> None:
        self._corners = corners
        self._vertices = _values.read_only(vertices)
        self._indices = indices
        self._colors, self._normals, self._uvs, self._is_flat = colors, normals, uvs, is_flat
        self._material = _values.instance(material, "material", Material)
        self._sources = sources  # The given vertex of each, if they were split.
        self._prepare()

    def _prepare(self) -> None:
        vertices = self._vertices if self._sources is None else self._vertices[self._sources]
        if len(vertices) == 0 or (self._indices is not None and len(self._indices) == 0):
            raise ValueError("there is nothing to draw: the arrays are empty")
        self._handle = _native.Geometry(
            self._corners,
            vertices,
            self._indices,
            self._normals,
            self._uvs,
            self._colors,
            self._is_flat,
        )

    @property
    def vertices(self) -> Array:
        """`float32 (V, 3)`, read-only."""
        return self._vertices

    @property
    def material(self) -> Material:
        """What it is drawn with, unless its node is given another."""
        return self._material

    def _moved_to(self, vertices: ArrayLike) -> "Shape":
        moved = _values.floats(vertices, "vertices", self._vertices.shape, np.float32)
        other = object.__new__(type(self))
        other.__setstate__({**self.__dict__, "_vertices": moved, "_normals": None})
        return other

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in self.__dict__.items() if name != "_handle"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        _values.read_only(self._vertices)
        self._prepare()


def _material_for(colors: Array | None, **settings: Any) -> Material:
    is_transparent = colors is not None and colors[:, 3].min(initial=1) < 1
    return Material(
        (0.8, 0.8, 0.8) if colors is None else (1.0, 1.0, 1.0),
        alpha_mode="blend" if is_transparent else None,
        **settings,
    )


class Mesh(Shape):
    """Triangles: `vertices (V, 3)`, and `faces (F, 3)` that index them.

    `colors`, `normals` and `uvs` have a row for each vertex, and `face_colors` for each face.
    Without normals it is faceted, unless it is `smooth`.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        faces: ArrayLike,
        *,
        colors: ArrayLike | None = None,
        face_colors: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        uvs: ArrayLike | None = None,
        material: Material | None = None,
        smooth: bool = False,
    ) -> None:
        positions = _values.floats(vertices, "vertices", (-1, 3), np.float32)
        count = len(positions)
        self._faces = indices = _values.read_only(_values.indices(faces, "faces", 3, count))
        own_colors = _colors(colors, count)
        own_normals = _optional(normals, "normals", (count, 3))
        own_uvs = _optional(uvs, "uvs", (count, 2))
        sources = None
        if (by_face := _colors(face_colors, len(indices))) is not None:
            if colors is not None:
                raise ValueError("give colors or face_colors, not both")
            sources, indices = indices.ravel(), np.arange(indices.size, dtype=np.uint32)
            own_colors = np.repeat(by_face, 3, axis=0)
            own_normals = None if own_normals is None else own_normals[sources]
            own_uvs = None if own_uvs is None else own_uvs[sources]
        super().__init__(
            3,
            positions,
            indices,
            _material_for(own_colors) if material is None else material,
            colors=own_colors,
            normals=own_normals,
            uvs=own_uvs,
            is_flat=normals is None and not smooth,
            sources=sources,
        )

    @property
    def faces(self) -> Array:
        """`uint32 (F, 3)`, read-only."""
        return self._faces

    @staticmethod
    def box(size: ArrayLike = 1, *, material: Material | None = None) -> "Mesh":
        """Centred, with one length or three."""
        sides = _values.triple(np.broadcast_to(size, 3), "size")
        return _from_buffers(_native.box(*sides), material)

    @staticmethod
    def sphere(radius: float = 0.5, *, material: Material | None = None) -> "Mesh":
        """Centred."""
        return _from_buffers(_native.sphere(_values.number(radius, "radius")), material)

    @staticmethod
    def cylinder(
        radius: float = 0.5, height: float = 1, *, up: Up = "y", material: Material | None = None
    ) -> "Mesh":
        """Centred, with its axis along `up`."""
        sizes = _values.number(radius, "radius"), _values.number(height, "height")
        return _from_buffers(_native.cylinder(*sizes), material, up)

    @staticmethod
    def floor(size: ArrayLike = 1, *, up: Up = "y", material: Material | None = None) -> "Mesh":
        """A centred rectangle that faces `up`, with one length or two."""
        width, depth = _values.floats(np.broadcast_to(size, 2), "size", (2,))
        uvs = np.array([(0, 0), (0, 1), (1, 1), (1, 0)])
        corners = np.insert((uvs - 0.5) * (width, depth), 1, 0, axis=1)
        faces = [(0, 1, 2), (0, 2, 3)]
        return Mesh(_values.from_y_up(corners, up), faces, uvs=uvs, material=material)


def _from_buffers(buffers: tuple[bytearray, ...], material: Material | None, up: Up = "y") -> Mesh:
    positions, faces, normals, uvs = buffers
    return Mesh(
        _values.from_y_up(np.frombuffer(positions, np.float32).reshape(-1, 3), up),
        np.frombuffer(faces, np.uint32).reshape(-1, 3),
        normals=_values.from_y_up(np.frombuffer(normals, np.float32).reshape(-1, 3), up),
        uvs=np.frombuffer(uvs, np.float32).reshape(-1, 2),
        material=material,
    )


class Points(Shape):
    """Unlit squares of `size` pixels at `vertices (V, 3)`, in one colour or one each."""

    def __init__(
        self, vertices: ArrayLike, *, colors: ArrayLike | None = None, size: float = 2
    ) -> None:
        positions = _values.floats(vertices, "vertices", (-1, 3), np.float32)
        own = _colors(colors, len(positions))
        material = _material_for(own, unlit=True, point_size=size)
        super().__init__(1, positions, None, material, colors=own)


class Lines(Shape):
    """Unlit lines of `width` pixels between the `vertices (V, 3)` that `segments (S, 2)` index.

    Without segments, they run through the vertices in order.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        segments: ArrayLike | None = None,
        *,
        colors: ArrayLike | None = None,
        width: float = 1,
    ) -> None:
        positions = _values.floats(vertices, "vertices", (-1, 3), np.float32)
        if segments is None:
            segments = np.arange(len(positions) - 1)[:, None] + (0, 1)
        pairs = _values.indices(segments, "segments", 2, len(positions))
        own = _colors(colors, len(positions))
        material = _material_for(own, unlit=True, line_width=width)
        super().__init__(2, positions, pairs, material, colors=own)


class Instances:
    """Many copies of one mesh, at `matrices (N, 4, 4)`. `colors (N, 3)` multiply its own.

    Each copy has an id of its own: see `Node.instance_ids`.
    """

    def __init__(
        self, mesh: Shape, matrices: ArrayLike, *, colors: ArrayLike | None = None
    ) -> None:
        self.mesh = _values.instance(mesh, "mesh", Shape)
        self._matrices = _values.matrices(matrices, "matrices", (-1, 4, 4))
        own = _colors(colors, len(self._matrices))
        self._colors = None if own is None else np.ascontiguousarray(own[:, :3])
