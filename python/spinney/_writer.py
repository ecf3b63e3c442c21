"""What all data sets share, and the plainest of them."""

import hashlib
import json
import threading
import warnings
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from . import _native, _values
from ._camera import Camera
from ._frame import LAYOUTS, encode
from ._journal import Journal, Record
from ._scene import Scene
from ._values import Array, PathLike

Same = TypeVar("Same", bound="Writer")


@dataclass
class Sample:
    """One frame, encoded where it was drawn. It does not know its place in the data set."""

    files: dict[str, bytes] = field(default_factory=dict)
    record: Record = field(default_factory=dict)
    shapes: list[tuple[int, list[float]]] = field(default_factory=list)
    """For BOP: each object's label, and the signature of its shape."""
    models: dict[int, dict[str, bytes]] = field(default_factory=dict)
    """Likewise: the files of the labels that the writer had not yet seen."""

    def digest(self) -> str:
        digest = hashlib.sha1(json.dumps(self.record).encode(), usedforsecurity=False)
        for content in self.files.values():
            digest.update(content)
        return digest.hexdigest()


Encoder = Callable[[Scene, Camera | None, dict[str, Any]], Sample]


def sample_of(
    encoder: Encoder, scene: Scene, camera: Camera | None, options: dict[str, Any]
) -> Sample:
    if camera is not None:
        _values.instance(camera, "the camera", Camera)
    options = {"progress": False, **options}  # The data set has a bar of its own.
    return encoder(_values.instance(scene, "the scene", Scene), camera, options)


def picture_ending(format: str) -> str:
    formats = ("png", "jpg", "webp")
    return formats[_values.choice(format, "format", formats)]


def encode_photo(color: Array, ending: str) -> bytes:
    """With three channels if it is opaque, as the loaders of data sets expect."""
    if ending == "png" and color[..., 3].min() == 255:
        return _native.encode_rgb_png(color, _values.sides_of(color))
    return encode("color", color, f".{ending}")


def with_a_background(scene: Scene, options: dict[str, Any]) -> dict[str, Any]:
    """Programs that train on pictures drop their alpha."""
    return {"background": "environment", **options} if scene.background is None else options


class Writer(ABC):
    """A data set in a folder, which takes one frame after another at a constant cost.

    Use it in a `with` statement, since closing it writes its index. If the folder has frames
    already, it goes on after them.
    """

    def __init__(self, folder: PathLike, journal: str, heading: Record, *, owns: str = "") -> None:
        self.folder = Path(folder).absolute()
        self.failures: dict[int, str] = {}
        """The frames that `generate` had to leave out, and why."""
        self._count = 0
        self._last_seed: int | None = None
        self._lock = threading.Lock()
        path = self.folder / owns / journal
        if not path.exists() and path.parent.exists() and any(path.parent.iterdir()):
            raise FileExistsError(f"{path.parent} holds other files; choose an empty folder")
        self._journal = Journal(path, {"version": 1, **heading})
        try:
            for record in self._journal:
                self._take(record)
        except BaseException:
            self._journal.close()
            raise
        self._repeated: Iterator[Record] | None = iter(self._journal) if self._count else None

    @property
    def count(self) -> int:
        """How many frames it has, with those of earlier runs."""
        return self._count

    def remaining(self, count: int) -> range:
        """The indices of the frames that it lacks of so many."""
        self._repeated = None
        return range(self._count, _values.whole(count, "count"))

    def add(self, scene: Scene, camera: Camera | None = None, **options: Any) -> int:
        """Renders and writes a frame, and returns its index. It takes `Scene.render`'s keywords.

        A script that is run again does not double its frames: those that repeat the folder's, from
        the first on, are passed over. Loop over `remaining` to skip drawing them, or to add others.
        """
        sample = sample_of(self._encoder(), scene, camera, options)
        with self._lock:
            old = next(self._repeated, None) if self._repeated else None
            if old is not None:
                index, is_same = int(old["index"]), old["digest"] == sample.digest()
                if index == 0:
                    fate = "this run repeats them" if is_same else "this run's go after them"
                    warnings.warn(f"{self.folder} has {self._count} frames; {fate}", stacklevel=2)
                if is_same:
                    return index
                if index > 0:
                    raise ValueError(
                        f"{self.folder}: this run repeats an earlier one, but differs at frame "
                        f"{index}; choose another folder, or add frames in a loop over `remaining`"
                    )
            self._repeated = None
            return self._commit(sample)

    def _commit(self, sample: Sample, **notes: Any) -> int:
        """Writes the files first, so that the journal never names a frame that is not whole."""
        if self._journal.is_closed:
            raise ValueError("the writer is closed, or is another process's")
        index = self._count
        self._admit(sample)
        for name, content in sample.files.items():
            path = self.folder / self._name_of(name, index)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        record = {"index": index, "digest": sample.digest(), **sample.record, **notes}
        self._journal.append(record)
        self._take(record)
        return index

    def _take(self, record: Record) -> None:
        """Learns of a frame, of this run or an earlier one."""
        self._count = record["index"] + 1
        self._last_seed = record.get("seed")
        if "error" in record:
            self.failures[record["index"]] = record["error"]

    @abstractmethod
    def _encoder(self) -> Encoder:
        """A function that pickles, and needs nothing of this machine."""

    def _name_of(self, name: str, index: int) -> str:
        return name.format(f"{index:06d}")

    def _admit(self, sample: Sample) -> None:  # noqa: B027
        """May refuse a sample, or write what it shares with others."""

    def _write_index(self) -> None:  # noqa: B027
        """Writes what lists all frames."""

    def close(self) -> None:
        """Writes the index, and lets other writers have the folder."""
        with self._lock:
            if self._journal.is_closed:
                return
            self._repeated = None
            try:
                self._write_index()
            finally:
                self._journal.close()

    def __enter__(self: Same) -> Same:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class FrameWriter(Writer):
    """Writes each output as `OUTPUT/NNNNNN.ENDING`, and the camera as `camera/NNNNNN.json`.

    `outputs` maps an output to its ending, as in `{"color": "jpg", "depth": "exr"}`.
    """

    def __init__(self, folder: PathLike, outputs: Mapping[str, str] | None = None) -> None:
        self._endings = {
            name: ending.removeprefix(".") for name, ending in (outputs or {"color": "png"}).items()
        }
        for name in self._endings:
            _values.choice(name, "an output", tuple(LAYOUTS))
        super().__init__(folder, ".journal", {"kind": "frames", "outputs": self._endings})

    def _encoder(self) -> Encoder:
        return partial(_encode_outputs, self._endings)


def _encode_outputs(
    endings: dict[str, str], scene: Scene, camera: Camera | None, options: dict[str, Any]
) -> Sample:
    frame = scene.render(camera, list(endings), **options)
    files = {
        f"{name}/{{}}.{ending}": encode(name, getattr(frame, name), f".{ending}")
        for name, ending in endings.items()
    }
    lens = {key: getattr(frame.camera, key).tolist() for key in ("K", "R", "t", "distortion")}
    lens |= {"size": frame.camera.size, "projection": frame.camera.projection}
    return Sample({**files, "camera/{}.json": json.dumps(lens).encode()})
