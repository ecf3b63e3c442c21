"""Handles to what is in a scene."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _values
from ._animation import Animation, clip_choice
from ._camera import Camera
from ._materials import Material
from ._meshes import Instances, Shape
from ._models import World
from ._values import Array, PathLike
from ._world import Ground, Wind

if TYPE_CHECKING:
    from ._scene import Scene


@dataclass
class Added:
    """What a scene remembers of a node that `Scene.add` made."""

    content: Any = None
    root: _native.Entity | None = None
    """Of a model, an effect or a world."""
    material: Material | None = None
    world: _native.World | None = None


class Node:
    """Something in a scene, from `Scene.add`, or a part of it from `find`.

    Arrays that it gives are read-only copies, so assign a whole one to change it.
    """

    __slots__ = ("_entity", "_scene", "_stage")

    def __init__(self, scene: "Scene", entity: _native.Entity) -> None:
        self._scene, self._stage, self._entity = scene, scene._stage, entity

    @property
    def id(self) -> int:
        """What the output `ids` shows for it. It stays the same while the node lives."""
        return self._stage.id(self._entity)

    @property
    def name(self) -> str:
        """From its file, or as given to `Scene.add`."""
        return self._stage.name(self._entity)

    @property
    def label(self) -> int:
        """Its class, which all under it inherit.

        A part that is given a label becomes an object of its own, and shows its own id. None makes
        it a part again.
        """
        return self._stage.label(self._entity)

    @label.setter
    def label(self, label: int | None) -> None:
        if label is None and self.parent is None:
            label = 0
        self._stage.set_label(
            self._entity, None if label is None else _values.whole(label, "label")
        )

    @property
    def visible(self) -> bool:
        """If not, neither it nor anything under it is drawn or hit by rays."""
        return self._stage.is_visible(self._entity)

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._stage.set_visible(self._entity, bool(visible))

    @property
    def matrix(self) -> Array:
        """From the node to its parent, or to the world if it has none, `(4, 4)`."""
        return _values.read_only(np.array(self._stage.matrix(self._entity)).reshape(4, 4))

    @matrix.setter
    def matrix(self, matrix: ArrayLike) -> None:
        self._stage.set_matrices([self._entity], _values.matrices(matrix, "matrix"))

    @property
    def position(self) -> Array:
        """The translation of `matrix`."""
        return self.matrix[:3, 3]

    @position.setter
    def position(self, position: ArrayLike) -> None:
        matrix = self.matrix.copy()
        matrix[:3, 3] = _values.triple(position, "position")
        self.matrix = matrix

    @property
    def world_matrix(self) -> Array:
        """From the node to the world, `(4, 4)`."""
        return _values.read_only(np.array(self._stage.world_matrix(self._entity)).reshape(4, 4))

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner in the world, `(2, 3)`. NaN if nothing shows."""
        return np.array(self._stage.bounds(self._entity))

    @property
    def parent(self) -> "Node | None":
        """None at the top of the scene."""
        entity = self._stage.parent(self._entity)
        return None if entity is None else Node(self._scene, entity)

    @property
    def children(self) -> list["Node"]:
        """The nodes right under it."""
        return [Node(self._scene, child) for child in self._stage.children(self._entity)]

    def descendants(self) -> list["Node"]:
        """All nodes under it, parents first."""
        nodes = self.children
        for node in nodes:
            nodes.extend(node.children)
        return nodes

    def find(self, name: str) -> "Node":
        """The node of this name under it, such as a robot's link."""
        entity = self._stage.find(self._entity, _values.name_bytes(name))
        if entity is None:
            raise ValueError(f"there is no node {name!r} under {self.name!r}")
        return Node(self._scene, entity)

    @property
    def _added(self) -> Added:
        if not self._stage.contains(self._entity):
            raise ValueError("the node has been removed")
        return self._scene._added.get(self._entity) or Added()

    @property
    def _root(self) -> _native.Entity:
        if (root := self._added.root) is None:
            raise ValueError(f"{self.name!r} is not a whole model or an effect")
        return root

    def pose(self, clip: str | int = 0, time: float = 0) -> None:
        """Puts a model at `time` seconds into a clip, or an effect or a world at that time."""
        if self._added.world is not None:
            self.time = time
        else:
            self._stage.pose(self._root, clip_choice(clip), _values.number(time, "time"))

    @property
    def animation(self) -> Animation:
        """Plays and blends a model's clips. `pose` replaces its tracks with one."""
        return Animation(_native.Animation(self._stage, self._root), self._entity, self._scene.up)

    @property
    def _world(self) -> _native.World:
        if (world := self._added.world) is None:
            raise ValueError(f"{self.name!r} is not a world")
        return world

    @property
    def time(self) -> float:
        """A world's time in seconds, from 0 when it is added.

        Its wind, sun, sky, fog and camera paths are functions of this, whatever it was before.
        """
        return self._world.time()

    @time.setter
    def time(self, time: float) -> None:
        self._world.set_time(_values.number(time, "time"))

    @property
    def hour(self) -> float | None:
        """A world's solar time, from 0 to 24, at its present `time`. None if it has no day.

        Assigning it sets the clock, which keeps its pace. A world without a day gets one that
        stands still, with a sun and an atmosphere.
        """
        return self._world.hour()

    @hour.setter
    def hour(self, hour: float) -> None:
        self._world.set_hour(_values.number(hour, "hour"))
        self._scene._offer_sky(self._world)

    @property
    def wind(self) -> Wind:
        """What sways a world's plants as its `time` passes."""
        direction, strength, gusts = self._world.wind()
        return Wind(round(direction, 10), strength, gusts)  # It has been through radians.

    @wind.setter
    def wind(self, wind: Wind) -> None:
        given = _values.instance(wind, "wind", Wind)
        self._world.set_wind(
            _values.number(given.direction, "direction"),
            _values.number(given.strength, "strength"),
            _values.number(given.gusts, "gusts"),
        )

    @property
    def ground(self) -> Ground:
        """Measures and paints a world's terrain, and erases its plants."""
        return Ground(self._world, self._scene.up)

    def save_world(self, folder: PathLike) -> World:
        """Writes a world with its edits, its wind and its day, in place of any in the folder.

        Its `time` and the node's matrix are not saved. Afterwards the node streams from there.
        """
        self._world.save(_values.path_bytes(folder))
        return World(folder)

    @property
    def joints(self) -> Mapping[str, float]:
        """A robot's joints by name, in radians or metres, without those that mimic others.

        Assign a mapping to move some, or a sequence to move all. Values are held to the limits.
        """
        joints = self._stage.joints(self._root)
        return MappingProxyType({name: value for name, value, _, _, mimics in joints if not mimics})

    @joints.setter
    def joints(self, values: Mapping[str, float] | ArrayLike) -> None:
        if not isinstance(values, Mapping):
            names = list(self.joints)
            values = dict(zip(names, _values.floats(values, "joints", (len(names),)), strict=True))
        pairs = [(_values.name_bytes(key), _values.number(values[key], key)) for key in values]
        self._stage.set_joints(self._root, pairs)

    @property
    def joint_limits(self) -> dict[str, tuple[float, float]]:
        """The least and the greatest value of each of `joints`. They may be infinite."""
        return {
            name: (-np.inf if lower is None else lower, np.inf if upper is None else upper)
            for name, _, lower, upper, mimics in self._stage.joints(self._root)
            if not mimics
        }

    @property
    def material(self) -> Material | None:
        """None if it has those of its file. Assigning one dresses all that is under it."""
        return self._added.material

    @material.setter
    def material(self, material: Material) -> None:
        handle = _values.instance(material, "material", Material)._handle
        self._stage.set_material(self._entity, handle)
        for node in (self, *self.descendants()):
            self._scene._added.setdefault(node._entity, Added()).material = material

    @property
    def _shape(self) -> Shape:
        if not isinstance(content := self._added.content, Shape):
            raise ValueError(f"{self.name!r} is not a Mesh, Lines or Points")
        return content

    @property
    def vertices(self) -> Array:
        """Those of a `Mesh`, `Lines` or `Points`. Assigning as many moves them in this node alone.

        Normals are then worked out anew, and optical flow follows the vertices.
        """
        return self._shape.vertices

    @vertices.setter
    def vertices(self, vertices: ArrayLike) -> None:
        shape = self._shape._moved_to(vertices)
        self._stage.set_geometry(self._entity, shape._handle)
        self._added.content = shape

    def set_instances(self, matrices: ArrayLike) -> None:
        """Moves all of its `Instances`, to `(N, 4, 4)`."""
        self._stage.set_instances(self._entity, _values.matrices(matrices, "matrices", (-1, 4, 4)))

    @property
    def instance_ids(self) -> Array:
        """The id of each of its `Instances`, or none."""
        if not isinstance(self._added.content, Instances):
            return np.zeros(0, np.uint32)
        return np.frombuffer(self._stage.instance_ids(self._entity), np.uint32)

    def cameras(self, size: Sequence[int] | None = None) -> list[Camera]:
        """The cameras of its file, where they now are."""
        sides = None if size is None else _values.size_of(size)
        return [Camera._of(camera) for camera in self._stage.cameras(self._entity, sides)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and (self._stage, self._entity) == (
            other._stage,
            other._entity,
        )

    def __hash__(self) -> int:
        return hash(self._entity)

    def __repr__(self) -> str:
        if not self._stage.contains(self._entity):
            return "<spinney.Node, removed>"
        return f"<spinney.Node {self.name!r}, id {self.id}, label {self.label}>"
