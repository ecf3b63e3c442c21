"""Scenes: adding to them, drawing them and measuring them."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from . import _native, _options, _trimesh, _values
from ._camera import Camera
from ._environment import Environment, EnvironmentLike, environment_of
from ._frame import LAYOUTS, Annotation, Frame
from ._lights import Light
from ._meshes import Instances, Shape
from ._models import Effect, Model, World, load, warn_of
from ._native import Snapshot
from ._node import Added, Node
from ._options import Background
from ._progress import following
from ._values import Array, PathLike, Up

_THE_SCENES: Any = object()


@dataclass(frozen=True, eq=False)
class Hits:
    """What rays meet first. Where one meets nothing, its distance is infinite."""

    distance: Array
    points: Array
    """NaN for a miss."""
    normals: Array
    """This and the rest are as in a `Frame`, with zeros for a miss."""
    ids: Array
    labels: Array
    triangles: Array


@dataclass(frozen=True, eq=False)
class Keypoints:
    """Points as a camera sees them."""

    pixels: Array
    """NaN where the lens cannot project a point."""
    depth: Array
    visibility: Array
    """As in COCO: 0 is outside the picture, 1 hidden and 2 visible."""


class Scene:
    """Models, meshes and lights in one world, whose `up` axis is "y" or "z".

    Threads may share a scene, and then take turns. To draw in parallel, give each its own.
    """

    def __init__(self, environment: EnvironmentLike = "studio", *, up: Up = "y") -> None:
        has_z_up = _values.choice(up, "up", ("y", "z")) == 1
        self._up: Up = "z" if has_z_up else "y"
        self._stage = _native.Stage(has_z_up)
        self._added: dict[_native.Entity, Added] = {}
        self._environment = environment_of(environment)
        self._wants_a_sky = isinstance(environment, str) and environment == "studio"
        self._sky_source: _native.World | None = None
        self.camera: Camera | None = None
        """What `render` uses when it is given none."""
        self.background: Background | None = None
        """Likewise. Without one, pictures are transparent."""
        self.shadows = False
        """Likewise."""

    @property
    def up(self) -> Up:
        """The axis that points up."""
        return self._up

    @property
    def environment(self) -> Environment:
        """Its image-based light. Assign anything that `Environment` takes.

        Until one is chosen, it is the sky of the first world that has one, at that world's time.
        """
        return self._present_environment(threads=0)

    @environment.setter
    def environment(self, environment: EnvironmentLike) -> None:
        self._environment, self._wants_a_sky = environment_of(environment), False
        self._sky_source = None

    def _present_environment(self, threads: int) -> Environment:
        """A sky is made only when it is needed, so that a world's time costs little to set."""
        if (world := self._sky_source) is None:
            return self._environment
        return Environment(world.sky(threads))  # type: ignore[arg-type]

    @property
    def _worlds(self) -> list[_native.World]:
        return [added.world for added in list(self._added.values()) if added.world is not None]

    def _offer_sky(self, world: _native.World) -> None:
        if self._wants_a_sky and self._sky_source is None and world.has_sky():
            self._sky_source = world
            self.background = "environment" if self.background is None else self.background

    @property
    def nodes(self) -> list[Node]:
        """Those that have no parent."""
        return [Node(self, entity) for entity in self._stage.children(None)]

    @property
    def bounds(self) -> Array:
        """The least and the greatest corner of all that shows, `(2, 3)`. NaN if nothing does."""
        return np.array(self._stage.bounds(None))

    def _entity_of(self, node: Node) -> _native.Entity:
        if _values.instance(node, "a node", Node)._scene is not self:
            raise ValueError("the node is another scene's")
        return node._entity

    def add(
        self,
        content: Any,
        *,
        label: int | None = None,
        matrix: ArrayLike | None = None,
        parent: Node | None = None,
        name: str | None = None,
        **settings: Any,
    ) -> Node:
        """Adds a model, mesh, light, effect, world, trimesh object or path, or for None a group.

        `label` is its class. A node that has a parent and no label is a part of that parent, and
        shows its id. A model also takes `normalize`, `lights`, `lines` and `point_size`, as on the
        command line, and an effect takes `seed`. A world brings its sky, and turns shadows on.
        """
        if isinstance(content, str | os.PathLike):
            content = load(content)
        own_label = None if label is None else _values.whole(label, "label")
        if name is None:
            name = content.name if isinstance(content, Model | Effect | World) else ""
        entity = self._stage.add_group(
            _values.name_bytes(name),
            None if parent is None else self._entity_of(parent),
            0 if parent is None and label is None else own_label,
        )
        node = Node(self, entity)
        try:
            self._added[entity] = self._attach(node, content, settings)
            if matrix is not None:
                node.matrix = _values.matrices(matrix, "matrix") @ node.matrix
        except BaseException:
            self.remove(node)
            raise
        return node

    def _attach(self, node: Node, content: Any, settings: dict[str, Any]) -> Added:
        stage, entity = self._stage, node._entity
        if isinstance(content, Model):
            return Added(content, self._attach_model(entity, content, **settings))
        if isinstance(content, Effect):
            return Added(content, self._attach_effect(entity, content, **settings))
        if settings:
            raise TypeError(f"a {type(content).__name__} takes no {', '.join(settings)}")
        if _trimesh.is_trimesh(content) and hasattr(content, "graph"):
            for name, shape, matrix in _trimesh.parts_of(content):
                self.add(shape, name=name, matrix=matrix, parent=node)
            return Added()
        if _trimesh.is_trimesh(content):
            content = _trimesh.shape_of(content)
        if isinstance(content, Shape | Instances):
            shape = content if isinstance(content, Shape) else content.mesh
            copies = (
                (None, None) if isinstance(content, Shape) else (content._matrices, content._colors)
            )
            stage.attach_mesh(entity, shape._handle, shape.material._handle, *copies)
            return Added(content, material=shape.material)
        if isinstance(content, World):
            return self._attach_world(entity, content)
        if isinstance(content, Light):
            stage.attach_light(entity, *content._placed())
        elif content is not None:
            raise TypeError(f"a {type(content).__name__} cannot be added to a scene")
        return Added(content)

    def _attach_model(
        self,
        entity: _native.Entity,
        model: Model,
        *,
        normalize: bool = False,
        lights: bool = True,
        lines: bool = True,
        point_size: float | None = None,
    ) -> _native.Entity:
        return self._stage.attach_model(
            entity,
            model._handle,
            model._is_upright,
            bool(normalize),
            _values.flag(lights, "lights"),
            _values.flag(lines, "lines"),
            _values.optional_number(point_size, "point_size"),
        )

    def _attach_effect(
        self, entity: _native.Entity, effect: Effect, *, seed: int = 0
    ) -> _native.Entity:
        return self._stage.attach_effect(entity, effect._handle, _values.whole(seed, "seed"))

    def _attach_world(self, entity: _native.Entity, world: World) -> Added:
        handle = _native.World(self._stage, entity, _values.path_bytes(world.folder))
        self.shadows = True
        self._offer_sky(handle)
        return Added(world, handle.root(), world=handle)

    def _forget_world(self, world: _native.World) -> None:
        if world.leave_fog():
            self._stage.set_fog(None)
        if world is not self._sky_source:
            return
        self._sky_source = None
        if isinstance(self.background, str) and self.background == "environment":
            self.background = None
        for other in self._worlds:
            self._offer_sky(other)

    def remove(self, node: Node) -> None:
        """Takes out a node that `add` returned, with all that is under it.

        A world takes its sky and its fog with it.
        """
        entity = self._entity_of(node)
        gone = [node, *node.descendants()]
        self._stage.remove(entity)
        for added in [self._added.pop(each._entity, Added()) for each in gone]:
            if added.world is not None:
                self._forget_world(added.world)

    def set_matrices(self, nodes: Iterable[Node], matrices: ArrayLike) -> None:
        """Sets the `matrix` of many nodes in one call, from `(N, 4, 4)`."""
        entities = [self._entity_of(node) for node in nodes]
        shape = (len(entities), 4, 4)
        self._stage.set_matrices(entities, _values.matrices(matrices, "matrices", shape))

    def set_fog(self, color: ArrayLike | None, density: float = 0.02) -> None:
        """Fades what is far into `color`, or with None stops that. `density` is per metre."""
        thickness = _values.number(density, "density")
        self._stage.set_fog(
            None if color is None else (_values.color_of(color, "color"), thickness)
        )
        for world in self._worlds:
            world.leave_fog()

    def drop(
        self,
        nodes: Node | Iterable[Node],
        *,
        seed: int = 0,
        floor: float | None = 0,
        scatter: bool = True,
        center: ArrayLike = (0, 0, 0),
        spread: float | None = None,
        convex: bool = False,
        friction: float = 0.6,
        max_time: float = 10,
    ) -> bool:
        """Lets nodes fall until they rest, and returns whether they did within `max_time` seconds.

        They land on an unseen plane at the height `floor`, on each other, and on all else that
        shows. With `scatter`, they start at random poses above `center`, within the radius
        `spread`; otherwise where they are. Bodies keep their hollows unless they are `convex`.
        """
        options = _native.Drop(
            _values.seed_of(seed),
            _values.optional_number(floor, "floor"),
            bool(scatter),
            _values.triple(center, "center"),
            _values.optional_number(spread, "spread"),
            bool(convex),
            _values.number(friction, "friction"),
            _values.number(max_time, "max_time"),
        )
        given = [nodes] if isinstance(nodes, Node) else nodes
        return self._stage.drop([self._entity_of(node) for node in given], options)

    def orbit(
        self,
        azimuth: float = 30,
        elevation: float = 20,
        *,
        size: Sequence[int] = (1024, 1024),
        fov: float = 35,
        fill: float = 0.9,
        radius: float | None = None,
        target: ArrayLike | None = None,
        projection: Literal["perspective", "orthographic"] = "perspective",
    ) -> Camera:
        """A camera that frames the scene, so that it fills that share of the picture.

        At 0, 0 it looks at the front: from +z, or from -y if z is up. At 90, 0 it is at +x.
        """
        orbit = _native.Orbit(
            _values.number(azimuth, "azimuth"),
            _values.number(elevation, "elevation"),
            _values.number(fov, "fov"),
            _values.number(fill, "fill"),
            None if target is None else _values.triple(target, "target"),
            _values.optional_number(radius, "radius"),
            _values.choice(projection, "projection", ("perspective", "orthographic")) == 1,
        )
        return Camera._of(self._stage.orbit(orbit, _values.size_of(size)))

    def _camera_for(self, camera: Any, framing: dict[str, Any], has_ground: bool) -> Any:
        if camera is not None and not framing:
            return camera
        known = {"orbit", "size", "fov", "radius", "target", "projection", "eye"}
        if unknown := framing.keys() - known:
            raise TypeError(f"render has no keyword {', '.join(sorted(unknown))}")
        if camera is not None or self.camera is not None:
            if framing:
                raise TypeError(f"{', '.join(framing)} cannot be given with a camera")
            return self.camera if camera is None else camera
        if "eye" in framing:
            center = np.nan_to_num(self.bounds.mean(axis=0))
            return Camera.look_at(**{"target": center, "size": (1024, 1024), **framing}, up=self.up)
        angles = _values.floats(framing.pop("orbit", (30, 20)), "orbit", (2,))
        return self.orbit(*angles, fill=0.76 if has_ground else 0.9, **framing)

    def render(
        self,
        camera: Camera | Iterable[Camera] | None = None,
        outputs: str | Iterable[str] = ("color",),
        *,
        samples: int = 4,
        quality: Literal["fast", "good", "best"] = "fast",
        paths: int | None = None,
        bounces: int | None = None,
        trace_time: float | None = None,
        denoise: _options.Denoise = True,
        noise_seed: int = 0,
        progress: bool | None = None,
        background: Background | None = None,
        tone_map: Literal["neutral", "aces", "none"] = "neutral",
        exposure: float | None = None,
        environment: EnvironmentLike = _THE_SCENES,
        sun: ArrayLike | None = None,
        shadows: bool | None = None,
        ground: bool = False,
        ids_of: Literal["objects", "parts"] = "objects",
        flow_to: Snapshot | Sequence[Snapshot] | None = None,
        aperture: float | None = None,
        focus: float | None = None,
        motion_blur: Callable[[float], Camera | None] | None = None,
        blur_samples: int = 32,
        backend: Literal["cpu", "vulkan"] | None = None,
        device: str | int | None = None,
        threads: int = 0,
        **framing: Any,
    ) -> Frame:
        """Draws the `outputs`, which are named as the attributes of `Frame`.

        Cameras in a list must have one size, and are spread over the threads. With no camera, the
        scene is framed by `size`, `orbit`, `fov`, `radius`, `target`, `projection` or `eye`.

        The keywords are the command line's options. `background` is "transparent", "environment",
        a colour, or a photograph as a path or an array. `sun` is (azimuth, elevation, lux).
        `motion_blur` is called with moments from -0.5 to 0.5 to pose the scene, and last with 0. It
        may return the camera of that moment.

        `quality` "good" traces shadows and bounces, and "best" is a path tracer. `denoise` may be
        "oidn" for Open Image Denoise. A traced picture that takes long shows `progress`, by default
        on a terminal or in a notebook.
        """
        camera = self._camera_for(camera, framing, bool(ground))
        drawn = camera if isinstance(camera, Camera) else _cameras_of(camera)
        names = _options.outputs_of(outputs)
        if background is None:
            background = "transparent" if self.background is None else self.background
        backdrop, photograph = _options.background_of(background)
        threads = _values.whole(threads, "threads", 0, 1024)
        if environment is _THE_SCENES:
            environment = self._present_environment(threads)
        level = _values.choice(quality, "quality", _options.QUALITIES)
        tracing = _options.tracing_of(paths, bounces, trace_time, denoise, noise_seed)
        settings = _native.Settings(
            _values.whole(samples, "samples", 1, 4),
            environment_of(environment)._handle,
            backdrop,
            photograph,
            (1, 1) if photograph is None else _values.sides_of(photograph),
            _values.choice(tone_map, "tone_map", _options.TONE_MAPS),
            _values.optional_number(exposure, "exposure"),
            _values.flag(self.shadows if shadows is None else shadows, "shadows"),
            _values.choice(ids_of, "ids_of", ("objects", "parts")) == 1,
            _options.lens_of(aperture, focus),
            _values.whole(blur_samples, "blur_samples", 1, 4096),
            bool(ground),
            None if sun is None else _values.triple(sun, "sun"),
            threads,
            _options.device_of(backend, device),
            level,
            _options.native_tracing(*tracing.values()),
        )
        if level > 0 and progress is not False:
            with following(self._stage.share_drawn, progress):
                frame = self._draw(drawn, names, settings, flow_to, motion_blur)
        else:
            frame = self._draw(drawn, names, settings, flow_to, motion_blur)
        frame._shows_parts = ids_of.lower() == "parts"
        return frame

    def _draw(
        self,
        drawn: Camera | list[Camera],
        names: list[str],
        settings: _native.Settings,
        flow_to: Snapshot | Sequence[Snapshot] | None,
        motion_blur: Callable[[float], Camera | None] | None,
    ) -> Frame:
        is_one = isinstance(drawn, Camera)
        cameras = [drawn] if isinstance(drawn, Camera) else drawn
        size = cameras[0].size
        shape = size[::-1] if is_one else (len(cameras), *size[::-1])
        outputs: dict[str, Any] = {
            name: np.empty(shape + LAYOUTS[name][1], LAYOUTS[name][0])
            for name in names
            if name in LAYOUTS
        }
        seen = self._stage.render(
            [camera._handle for camera in cameras],
            outputs,
            settings,
            _snapshots_of(flow_to, len(cameras)),
            None if motion_blur is None else _shutter_of(motion_blur),
            "objects" in names,
        )
        if "objects" in names:
            annotations = [
                [Annotation._of(each, Node(self, each.node()), size) for each in objects]
                for objects in seen
            ]
            outputs["objects"] = annotations[0] if is_one else annotations
        frame = Frame(drawn, outputs)
        frame._native_objects = seen[0] if is_one and seen else seen
        return frame

    def snapshot(self, camera: Camera | None = None) -> Snapshot:
        """The poses of everything and a camera, as they are now, for `flow_to`."""
        own = self._camera_for(camera, {}, False)
        return self._stage.snapshot(_values.instance(own, "camera", Camera)._handle)

    def cast(self, origins: ArrayLike, directions: ArrayLike, *, far: float | None = None) -> Hits:
        """Casts rays, as far as `far` metres. The two arrays `(..., 3)` are broadcast together."""
        starts, ways = np.broadcast_arrays(
            _values.points(origins, "origins", 3), _values.direction_of(directions, "directions")
        )
        rays = np.ascontiguousarray(np.stack([starts, ways], axis=-2))
        distances, normals, numbers = self._stage.cast(rays, _values.optional_number(far, "far"))
        distance = np.frombuffer(distances).reshape(starts.shape[:-1])
        reach = np.where(np.isfinite(distance), distance, np.nan)
        return Hits(
            distance,
            starts + ways * reach[..., None],
            np.frombuffer(normals, np.float32).reshape(starts.shape),
            *np.moveaxis(np.frombuffer(numbers, np.uint32).reshape(starts.shape), -1, 0),
        )

    def keypoints(
        self, camera: Camera, points: ArrayLike, *, node: Node | None = None, radius: float = 0
    ) -> Keypoints:
        """Projects `points (..., 3)` of the world, or of a node's space, and tells which show.

        A surface within `radius` of a point does not hide it, as skin should not hide a joint.
        """
        given = _values.points(points, "points", 3)
        buffer = self._stage.keypoints(
            _values.instance(camera, "camera", Camera)._handle,
            None if node is None else self._entity_of(node),
            given,
            _values.number(radius, "radius"),
        )
        rows = np.frombuffer(buffer).reshape(*given.shape[:-1], 4)
        return Keypoints(rows[..., :2], rows[..., 2], rows[..., 3].astype(np.uint8))

    def save(self, path: PathLike) -> None:
        """Writes it as it is posed, as `.glb`, `.gltf`, `.obj`, `.ply`, `.stl`, `.json` or `.spny`.

        Labels and the environment are not saved.
        """
        states_up = os.path.splitext(path)[1].lower() not in (".obj", ".ply", ".stl")
        texts = self._stage.save(_values.path_bytes(path), states_up)
        warn_of(texts if states_up else (text.replace("+y up", f"+{self.up} up") for text in texts))

    def _repr_png_(self) -> bytes:
        framing: dict[str, Any] = {} if self.camera else {"size": (480, 360)}
        return self.render(**framing)._repr_png_()

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError(
            "a scene cannot be pickled; pass its models, and build it where it is drawn"
        )


def _cameras_of(camera: object) -> list[Camera]:
    given = camera if isinstance(camera, Iterable) else [camera]
    cameras = [_values.instance(each, "a camera", Camera) for each in given]
    if len({each.size for each in cameras}) != 1:
        raise ValueError("there must be at least one camera, and all must have one size")
    return cameras


def _snapshots_of(flow_to: object, count: int) -> list[Snapshot]:
    if flow_to is None:
        return []
    given = list(flow_to) if isinstance(flow_to, Iterable) else [flow_to] * count
    if len(given) != count:
        raise ValueError("flow_to must be one snapshot, or one for each camera")
    return [_values.instance(each, "flow_to", Snapshot) for each in given]


def _shutter_of(pose: Callable[[float], Camera | None]) -> Callable[[float], _native.Camera | None]:
    def shutter(moment: float) -> _native.Camera | None:
        camera = pose(moment)
        return camera._handle if isinstance(camera, Camera) else None

    return shutter
