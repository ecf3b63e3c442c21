"""COCO's format for detection and instance segmentation."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import count
from typing import Any

import numpy as np

from . import _values
from ._camera import Camera
from ._journal import Record, replace_file
from ._scene import Scene
from ._values import Array, PathLike
from ._writer import Encoder, Sample, Writer, encode_photo, picture_ending, with_a_background


def compress_runs(runs: Array) -> str:
    """From the fourth on, a run is a step from the last but one. Each letter holds five bits."""
    steps = runs.astype(np.int64)
    steps[3:] -= runs[1:-2]
    shifted = steps[:, None] >> np.arange(0, 35, 5)
    digits = shifted & 31
    goes_on = (shifted >> 5) != np.where(digits & 16, -1, 0)
    is_used = np.arange(7) <= goes_on.argmin(axis=1)[:, None]
    return str((48 + digits + 32 * goes_on)[is_used].astype(np.uint8), "ascii")


def _annotation(label: int, starts: Array, ends: Array, height: int, width: int) -> Record:
    """Of the runs of one id, which go down the columns."""
    edges = np.concatenate([[0], np.stack([starts, ends], axis=1).ravel(), [height * width]])
    runs = np.trim_zeros(np.diff(edges), "b")
    (left, top), (right, bottom) = np.divmod(starts, height), np.divmod(ends - 1, height)
    y, last = (0, height - 1) if (right > left).any() else (int(top.min()), int(bottom.max()))
    return {
        "category_id": label,
        "bbox": [int(left[0]), y, int(right[-1] - left[0]) + 1, last - y + 1],
        "area": int((ends - starts).sum()),
        "iscrowd": 0,
        "segmentation": {"size": [height, width], "counts": compress_runs(runs)},
    }


def annotations_of(ids: Array, labels: Array) -> list[Record]:
    """One pass over the picture serves all objects."""
    height, width = ids.shape
    flat = ids.T.ravel()
    starts = np.flatnonzero(np.concatenate([[True], flat[1:] != flat[:-1]]))
    ends = np.append(starts[1:], flat.size)
    classes = labels[starts % height, starts // height]
    labelled = np.flatnonzero(classes)
    order = labelled[np.argsort(flat[starts[labelled]], kind="stable")]
    groups = np.split(order, np.flatnonzero(np.diff(flat[starts[order]])) + 1)
    return [
        _annotation(int(classes[runs[0]]), starts[runs], ends[runs], height, width)
        for runs in groups
        if len(runs) > 0
    ]


def _encode(ending: str, scene: Scene, camera: Camera | None, options: dict[str, Any]) -> Sample:
    frame = scene.render(camera, ["color", "ids", "labels"], **with_a_background(scene, options))
    return Sample(
        {f"images/{{}}.{ending}": encode_photo(frame.color, ending)},
        {"size": frame.camera.size, "annotations": annotations_of(frame.ids, frame.labels)},
    )


def _listed(key: str, items: Iterable[Record]) -> Iterator[str]:
    yield f',\n"{key}": ['
    for index, item in enumerate(items):
        yield ("," if index else "") + "\n" + json.dumps(item)
    yield "\n]"


class CocoWriter(Writer):
    """Writes `annotations.json` and `images/`, with a mask and a box for each object that shows.

    An object's label is its `category_id`, and label 0 is not annotated. `categories` names the
    labels. `format` is "png", "jpg" or "webp".
    """

    def __init__(
        self, folder: PathLike, *, categories: Mapping[int, str] | None = None, format: str = "png"
    ) -> None:
        self._ending = picture_ending(format)
        self._categories: dict[int, str] = {}
        names = {
            _values.whole(label, "a category's label", 1): str(name)
            for label, name in (categories or {}).items()
        }
        super().__init__(folder, ".journal", {"kind": "coco", "format": self._ending})
        kept = self.folder / ".categories"  # For a later run that is not given them.
        if kept.exists():
            names = dict(json.loads(kept.read_text())) | names
        replace_file(kept, [json.dumps(sorted(names.items()))])
        self._categories |= names

    def _encoder(self) -> Encoder:
        return partial(_encode, self._ending)

    def _take(self, record: Record) -> None:
        super()._take(record)
        for annotation in record.get("annotations", ()):
            self._categories.setdefault(annotation["category_id"], str(annotation["category_id"]))

    def _images(self) -> Iterator[Record]:
        for record in self._journal:
            if "error" not in record:
                index, (width, height) = record["index"], record["size"]
                name = f"{index:06d}.{self._ending}"
                yield {"id": index, "file_name": name, "width": width, "height": height}

    def _annotations(self) -> Iterator[Record]:
        ids = count(1)  # COCO's scoring takes 0 for no match.
        for record in self._journal:
            for annotation in record.get("annotations", ()):
                yield {"id": next(ids), "image_id": record["index"], **annotation}

    def _document(self) -> Iterator[str]:
        names = sorted(self._categories.items())
        yield '{"info": {"description": "Rendered by Spinney"}, "licenses": []'
        yield from _listed("categories", ({"id": label, "name": name} for label, name in names))
        yield from _listed("images", self._images())
        yield from _listed("annotations", self._annotations())
        yield "}\n"

    def _write_index(self) -> None:
        replace_file(self.folder / "annotations.json", self._document())
