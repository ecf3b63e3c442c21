"""The 3D models of a BOP data set, in millimetres."""

import re
import tempfile
from pathlib import Path
from weakref import WeakKeyDictionary

import numpy as np

from . import _native, _values
from ._frame import Annotation
from ._meshes import Instances
from ._node import Node
from ._scene import Scene
from ._values import Array

Signature = list[float]
"""The number of triangles, two corners of the box, and the vertices' mean and spread in it."""

_signatures: WeakKeyDictionary[object, dict[tuple[object, ...], Signature]] = WeakKeyDictionary()
_MOST_KEPT_OF_ONE = 1024


def model_name(label: int) -> str:
    return f"obj_{label:06d}.ply"


def _for_the_toolkit(ply: bytes) -> tuple[bytes, bool]:
    """It has other names for UVs, and misreads faces that choose among textures, so those go."""
    header, end, body = ply.partition(b"\nend_header\n")
    header = header.replace(b" s\nproperty float t\n", b" texture_u\nproperty float texture_v\n")
    found = re.search(rb"element face (\d+)\n.*(\nproperty int texnumber)$", header)
    if found is None:
        return header + end + body, True
    faces = np.frombuffer(body[-17 * int(found[1]) :], np.uint8).reshape(-1, 17)
    header = re.sub(rb"comment TextureFile .*\n", b"", header.removesuffix(found[2]))
    return header + end + body[: -faces.size] + faces[:, :13].tobytes(), False


def model_files(node: Node, label: int, scale: Array) -> dict[str, bytes]:
    """The PLY file of an object, and any texture, by their names."""
    if isinstance(content := node._added.content, Instances):
        node = Scene(None).add(content.mesh)
    with tempfile.TemporaryDirectory() as folder:
        path = _values.path_bytes(Path(folder, model_name(label)))
        node._stage.save_shape(node._entity, path, _values.triple(1000 * scale, "scale"))
        files = {file.name: file.read_bytes() for file in sorted(Path(folder).iterdir())}
    ply, keeps_texture = _for_the_toolkit(files[model_name(label)])
    return {**(files if keeps_texture else {}), model_name(label): ply}


def corners_of(ply: bytes) -> Array:
    """Three points for each triangle."""
    vertices, indices = _native.decode_model(ply, b"model.ply").triangles()
    return np.asarray(np.frombuffer(vertices).reshape(-1, 3)[np.frombuffer(indices, np.uint32)])


def signature_of_model(ply: bytes) -> Signature:
    corners = corners_of(ply)
    if len(corners) == 0:
        raise ValueError("an object of a BOP data set must have triangles")
    low, high = corners.min(axis=0), corners.max(axis=0)
    shares = (corners - low) / np.maximum(high - low, 0.01 * np.max(high - low) or 1)
    numbers = low, high, shares.mean(axis=0), shares.std(axis=0)
    return [len(corners) // 3, *np.concatenate(numbers).tolist()]


def signature_of(seen: Annotation, node: Node, scale: Array) -> Signature:
    """Remembered, since it costs as much as writing the model."""
    content = node._added.content
    known = _signatures.setdefault(node._scene if content is None else content, {})
    key = (node._stage.shape_hash(node._entity), seen.bounds.round(6).tobytes(), *scale)
    signature = known.get(key)
    if signature is None:
        if len(known) >= _MOST_KEPT_OF_ONE:
            known.clear()
        ply = model_files(node, seen.label, scale)[model_name(seen.label)]
        signature = known[key] = signature_of_model(ply)
    return signature


def are_alike(first: Signature, second: Signature) -> bool:
    """The size may be off as far as a rotation that was typed by hand makes it."""
    gaps = np.abs(np.subtract(first, second))
    size = np.linalg.norm(np.subtract(first[4:7], first[1:4]))
    return bool(gaps[0] == 0 and gaps[1:7].max() <= 1e-3 * size and gaps[7:].max() <= 5e-6)


def diameter_of(points: Array) -> float:
    """The greatest distance between two. Only cells that may hold such a pair are compared."""
    points = np.unique(points - points.mean(axis=0), axis=0)
    cells_a_side = max(1, int(np.sqrt(len(points)) / 24))
    side = float(np.ptp(points, axis=0).max()) / cells_a_side or 1
    keys = np.floor((points - points.min(axis=0)) / side) @ (cells_a_side + 1) ** np.arange(3)
    order = np.argsort(keys)
    cells = np.split(points[order], np.flatnonzero(np.diff(keys[order])) + 1)
    lows = np.array([cell.min(axis=0) for cell in cells])
    highs = np.array([cell.max(axis=0) for cell in cells])

    def farthest_squared(some: Array, others: Array) -> float:
        squares = np.sum(others**2, axis=1)
        return max(
            float((np.sum(part**2, axis=1)[:, None] + squares - 2 * part @ others.T).max())
            for part in np.array_split(some, 1 + len(some) * len(others) // 2**22)
        )

    best = farthest_squared(points[np.sum(points**2, axis=1).argmax()][None], points)
    for index, cell in enumerate(cells):
        reaches = np.sum(np.maximum(highs - lows[index], highs[index] - lows) ** 2, axis=1)
        for other in index + np.flatnonzero(reaches[index:] > best):
            best = max(best, farthest_squared(cell, cells[other]))
    return float(np.sqrt(best))


def model_info(ply: bytes) -> dict[str, float]:
    """An entry of models_info.json."""
    corners = corners_of(ply)
    info = {"diameter": diameter_of(corners)}
    for kind, values in (("min", corners.min(axis=0)), ("size", np.ptp(corners, axis=0))):
        info |= {f"{kind}_{axis}": float(value) for axis, value in zip("xyz", values, strict=True)}
    return info
