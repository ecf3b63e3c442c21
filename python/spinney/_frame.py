"""What a render gives."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _values
from ._camera import Camera
from ._values import Array, PathLike

if TYPE_CHECKING:
    from ._node import Node

LAYOUTS: dict[str, tuple[type, tuple[int, ...]]] = {
    "color": (np.uint8, (4,)),
    "radiance": (np.float32, (4,)),
    "depth": (np.float32, ()),
    "normals": (np.float32, (3,)),
    "ids": (np.uint32, ()),
    "labels": (np.uint32, ()),
    "triangles": (np.uint32, ()),
    "barycentrics": (np.float32, (3,)),
    "coordinates": (np.float32, (3,)),
    "base_color": (np.float32, (3,)),
    "flow": (np.float32, (2,)),
    "occlusion": (np.uint8, ()),
}
OUTPUTS = (*LAYOUTS, "objects")

Box = tuple[int, int, int, int]


def encode(output: str, array: Array, ending: str) -> bytes:
    return _native.encode_output({output: array}, _values.sides_of(array), output, ending)


@dataclass(frozen=True, eq=False)
class Annotation:
    """An object that is in a picture, or would be if nothing hid it.

    Boxes are `(x, y, width, height)`. The `whole_` ones are of the object alone, and reach up to
    one picture's size past each edge.
    """

    id: int
    label: int
    node: "Node | None"
    """It is None in a frame that has been pickled."""
    instance: int | None
    visible_pixels: int
    visible_box: Box
    whole_pixels: int
    whole_box: Box
    matrix: Array = field(repr=False)
    """From the object to the world, with its scale."""
    bounds: Array = field(repr=False)
    """The least and the greatest corner of its box, in its own space."""
    _size: tuple[int, int] = field(repr=False)
    _mask_box: Box = field(repr=False)
    _mask: bytearray = field(repr=False)

    @staticmethod
    def _of(given: _native.Annotation, node: "Node", size: tuple[int, int]) -> "Annotation":
        return Annotation(
            given.id,
            given.label,
            node,
            given.instance,
            given.visible_pixels,
            given.visible_box(),
            given.whole_pixels,
            given.whole_box(),
            np.array(given.matrix()).reshape(4, 4),
            np.array(given.box()),
            size,
            given.mask_box(),
            given.mask(),
        )

    @property
    def visible_share(self) -> float:
        """From 0 to 1."""
        return self.visible_pixels / max(self.whole_pixels, 1)

    @property
    def whole_mask(self) -> NDArray[np.bool_]:
        """Its amodal mask, `(H, W)`."""
        x, y, width, height = self._mask_box
        mask = np.zeros(self._size[::-1], bool)
        mask[y : y + height, x : x + width] = np.reshape(self._mask, (height, width))
        return mask

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "node": None}


class Frame:
    """The outputs of one render, each an attribute. They belong to you, and nothing reuses them.

    From a list of cameras, each array has one more axis in front, and `frames[i]` is one camera's
    frame. `np.asarray(frame)` is its colour. Jupyter shows it.
    """

    color: NDArray[np.uint8]
    """`(H, W, 4)`: sRGB, with straight alpha."""
    radiance: NDArray[np.float32]
    """`(H, W, 4)`: linear and premultiplied, before exposure and tone mapping."""
    depth: NDArray[np.float32]
    """`(H, W)`: metres along the view axis."""
    normals: NDArray[np.float32]
    """`(H, W, 3)`: in world space."""
    ids: NDArray[np.uint32]
    """`(H, W)`: `Node.id`."""
    labels: NDArray[np.uint32]
    """`(H, W)`: `Node.label`."""
    triangles: NDArray[np.uint32]
    """`(H, W)`: 1 + the triangle's row in its faces."""
    barycentrics: NDArray[np.float32]
    """`(H, W, 3)`: the weights of that triangle's corners."""
    coordinates: NDArray[np.float32]
    """`(H, W, 3)`: the point in its object's space."""
    base_color: NDArray[np.float32]
    """`(H, W, 3)`: linear albedo."""
    flow: NDArray[np.float32]
    """`(H, W, 2)`: pixels, right and down, to where the point is in `flow_to`."""
    occlusion: NDArray[np.uint8]
    """`(H, W)`: 255 where the point is hidden or out of the picture there."""
    objects: list[Any]
    """An `Annotation` for each object, or a list of them for each camera."""
    camera: Any
    """The `Camera`, or the list of them."""

    def __init__(self, camera: Camera | list[Camera], outputs: dict[str, Any]) -> None:
        self.__dict__.update(outputs)
        self.camera = camera
        self.outputs = tuple(outputs)
        self._native_objects: list[Any] = []
        self._shows_parts = False

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            if name in OUTPUTS:
                raise AttributeError(f"{name} was not drawn: name it in `outputs`")
            raise AttributeError(f"a frame has no {name}")

    def __getitem__(self, index: int) -> "Frame":
        if isinstance(self.camera, Camera):
            raise TypeError("this frame is of one camera; index an output, such as frame.color")
        frame = Frame(self.camera[index], {name: vars(self)[name][index] for name in self.outputs})
        frame._native_objects = self._native_objects and self._native_objects[index]
        frame._shows_parts = self._shows_parts
        return frame

    def __iter__(self) -> Iterator["Frame"]:
        if isinstance(self.camera, Camera):
            return iter([self])
        return (self[index] for index in range(len(self.camera)))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        return self.color.astype(dtype or np.uint8, copy=bool(copy))

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_native_objects": []}

    def mask(self, node: "Node") -> NDArray[np.bool_]:
        """Where an object, or any of its instances, shows. It needs the output `ids`.

        With `ids_of="parts"`, it may be any node, and stands for all that is under it.
        """
        if not self._shows_parts:
            if not node._stage.is_object(node._entity):
                raise ValueError(f"{node.name!r} shows its object's id; give it a label of its own")
            return np.isin(self.ids, [node.id, *node.instance_ids])
        parts = [node, *node.descendants()]
        return np.isin(self.ids, [each for part in parts for each in (part.id, *part.instance_ids)])

    def preview(self, outputs: Sequence[str] | None = None) -> NDArray[np.uint8]:
        """The outputs side by side in false colours, for people to look at."""
        if not isinstance(self.camera, Camera):
            return np.concatenate([frame.preview(outputs) for frame in self])
        arrays = {name: vars(self)[name] for name in self.outputs if name in LAYOUTS}
        names = [outputs] if isinstance(outputs, str) else list(outputs or self.outputs)
        buffer, (width, height) = _native.preview(
            arrays, self.camera.size, self._native_objects, names
        )
        return np.frombuffer(buffer, np.uint8).reshape(height, width, 4)

    def save(self, path: PathLike, output: str | None = None) -> None:
        """Writes an output, by default the first, in the format that the path's ending names.

        Colour may be `.png`, `.jpg` or `.webp`, and all may be `.npy`. Most others may be `.exr`;
        depth, in millimetres, and whole numbers a 16-bit `.png`; flow `.flo`. The output "preview"
        is a picture of all.
        """
        name, ending = output or self.outputs[0], os.path.splitext(path)[1]
        if name == "preview":
            Path(path).write_bytes(encode("color", self.preview(), ending))
            return
        _values.choice(name, "output", tuple(LAYOUTS))
        if not isinstance(self.camera, Camera):
            raise ValueError("this frame is of many cameras; save each of its frames")
        Path(path).write_bytes(encode(name, getattr(self, name), ending))

    def _repr_png_(self) -> bytes:
        most_shown = 8
        frames = [frame for _, frame in zip(range(most_shown), self, strict=False)]
        if self.outputs == ("color",):
            return encode("color", np.concatenate([each.color for each in frames], axis=1), ".png")
        return encode("color", np.concatenate([each.preview() for each in frames]), ".png")

    def __repr__(self) -> str:
        return f"<spinney.Frame of {', '.join(self.outputs)}>"
