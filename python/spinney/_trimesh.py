"""Reads the objects of the trimesh package, without importing it."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from ._materials import Material
from ._meshes import Lines, Mesh, Points, Shape
from ._values import Array


def is_trimesh(value: object) -> bool:
    return any(kind.__module__.startswith("trimesh.") for kind in type(value).__mro__)


def _material(given: Any) -> Material:
    if not hasattr(given, "baseColorFactor"):
        if given.image is not None:  # Its default colour is a dark grey, which is not meant.
            return Material(color_map=given.image)
        return Material(given.diffuse)

    def or_else(value: Any, default: Any) -> Any:
        return default if value is None else value

    return Material(
        np.divide(or_else(given.baseColorFactor, (255, 255, 255)), 255),  # Bytes, but linear.
        metallic=or_else(given.metallicFactor, 1),
        roughness=or_else(given.roughnessFactor, 1),
        emissive=np.asarray(or_else(given.emissiveFactor, (0, 0, 0)), float),
        color_map=given.baseColorTexture,
        metallic_roughness_map=given.metallicRoughnessTexture,
        normal_map=given.normalTexture,
        occlusion_map=given.occlusionTexture,
        emissive_map=given.emissiveTexture,
        alpha_mode=or_else(given.alphaMode, "opaque"),
        alpha_cutoff=or_else(given.alphaCutoff, 0.5),
    )


def _linear(colors: Any) -> Array | None:
    """glTF's vertex colours are linear, whatever their type."""
    if colors is None:
        return None
    return np.asarray(colors / (np.iinfo(colors.dtype).max if colors.dtype.kind == "u" else 1))


def shape_of(given: Any) -> Shape:
    if hasattr(given, "vertex_nodes"):  # A path.
        return Lines(given.vertices, given.vertex_nodes)
    if not hasattr(given, "vertices"):
        raise TypeError(f"a {type(given).__name__} cannot be added to a scene")
    if not hasattr(given, "faces"):
        return Points(given.vertices, colors=given.colors if len(given.colors) > 0 else None)
    visual = given.visual
    looks: dict[str, Any] = {}
    if visual.kind == "texture":
        looks["material"] = _material(visual.material)
        looks["colors"] = _linear(visual.vertex_attributes.get("color"))
        if visual.uv is not None:
            looks["uvs"] = np.asarray(visual.uv) * (1, -1) + (0, 1)
    elif visual.kind == "vertex":
        looks["colors"] = visual.vertex_colors
    elif visual.kind == "face":
        looks["face_colors"] = visual.face_colors
    if "vertex_normals" in given._cache:  # Asking for them would make up smooth ones.
        looks["normals"] = given.vertex_normals
    return Mesh(given.vertices, given.faces, **looks)


def parts_of(given: Any) -> Iterator[tuple[str, Shape, Array]]:
    """The name, shape and matrix of each part of a trimesh.Scene."""
    shapes = {
        name: shape_of(geometry)
        for name, geometry in given.geometry.items()
        if not geometry.is_empty
    }
    for name in given.graph.nodes_geometry:
        matrix, geometry = given.graph[name]
        if geometry in shapes:
            yield str(name), shapes[geometry], matrix
