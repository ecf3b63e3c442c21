"""The format of the BOP benchmark, for 6D poses. Its lengths are millimetres."""

import json
import math
from functools import partial
from typing import Any

import numpy as np

from . import _bop_models as models
from ._camera import Camera
from ._frame import Annotation, Frame, encode
from ._journal import Record, replace_file
from ._meshes import Instances
from ._scene import Scene
from ._values import Array, PathLike
from ._writer import Encoder, Sample, Writer, encode_photo, picture_ending, with_a_background

FRAMES_A_SCENE = 1000


def _pose_of(seen: Annotation, camera_from_world: Array) -> tuple[Record, Array]:
    """Its entry of scene_gt.json, and the scale that its model needs for that to be rigid."""
    matrix = camera_from_world @ seen.matrix
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    rotation = matrix[:3, :3] / np.maximum(scale, 1e-30)
    if np.abs(rotation.T @ rotation - np.eye(3)).max() > 1e-3 or np.linalg.det(rotation) < 0:
        raise ValueError(
            f"BOP has no pose for an object of label {seen.label}: it is mirrored or sheared"
        )
    entry = {
        "obj_id": seen.label,
        "cam_R_m2c": rotation.ravel().tolist(),
        "cam_t_m2c": (1000 * matrix[:3, 3]).tolist(),
    }
    return entry, np.array([float(f"{each:.6g}") for each in scale])


def _info_of(seen: Annotation, whole_mask: Array) -> Record:
    return {
        "bbox_obj": seen.whole_box if seen.whole_pixels else (-1, -1, -1, -1),
        "bbox_visib": seen.visible_box if seen.visible_pixels else (-1, -1, -1, -1),
        "px_count_all": seen.whole_pixels,
        "px_count_valid": int(np.count_nonzero(whole_mask)),
        "px_count_visib": seen.visible_pixels,
        "visib_fract": seen.visible_share,
    }


def _encode_mask(mask: Array) -> bytes:
    return encode("occlusion", mask.view(np.uint8) * np.uint8(255), ".png")


def _encode_view(frame: Frame, ending: str) -> Sample:
    camera = frame.camera
    if camera.projection != "perspective" or camera.distortion.any():
        raise ValueError("BOP has only pinhole cameras")
    # The finest power of ten, from a tenth of a millimetre up, at which 16 bits reach far enough.
    depth_scale = 10.0 ** math.ceil(math.log10(max(float(frame.depth.max()) / 65.535, 0.1)))
    steps = np.rint(frame.depth * (1000 / depth_scale)).clip(0, 65535).astype(np.uint32)
    files = {
        f"rgb/{{}}.{ending}": encode_photo(frame.color, ending),
        "depth/{}.png": encode("ids", steps, ".png"),
    }
    entry = {
        "cam_K": camera.K.ravel().tolist(),
        "cam_R_w2c": camera.R.ravel().tolist(),
        "cam_t_w2c": (1000 * camera.t).tolist(),
        "depth_scale": depth_scale,
    }
    return Sample(files, {"camera": entry, "size": camera.size, "gt": [], "gt_info": []})


def _encode(
    ending: str, known: set[int], scene: Scene, camera: Camera | None, options: dict[str, Any]
) -> Sample:
    if options.get("ids_of", "objects") != "objects":
        raise ValueError("BOP has poses of objects; give a part a label to make it one")
    outputs = ["color", "depth", "ids", "objects"]
    frame = scene.render(camera, outputs, **with_a_background(scene, options))
    sample, camera_from_world = _encode_view(frame, ending), frame.camera.extrinsics
    for index, seen in enumerate(each for each in frame.objects if each.label):
        node = seen.node
        if seen.instance is not None and not isinstance(node._added.content, Instances):
            raise ValueError(f"BOP has no model for the plants or instances of label {seen.label}")
        entry, scale = _pose_of(seen, camera_from_world)
        whole_mask = seen.whole_mask
        sample.record["gt"].append(entry)
        sample.record["gt_info"].append(_info_of(seen, whole_mask))
        sample.files[f"mask/{{}}_{index:06d}.png"] = _encode_mask(whole_mask)
        sample.files[f"mask_visib/{{}}_{index:06d}.png"] = _encode_mask(frame.ids == seen.id)
        sample.shapes.append((seen.label, models.signature_of(seen, node, scale)))
        if seen.label not in known and seen.label not in sample.models:
            sample.models[seen.label] = models.model_files(node, seen.label, scale)
    return sample


class BopWriter(Writer):
    """Writes `SPLIT/NNNNNN/`, with 1000 frames in each, and the objects' meshes in `models/`.

    An object's label is its `obj_id`, and label 0 is not annotated. All objects of one label must
    have one shape and size. `format` is "png" or "jpg".
    """

    def __init__(self, folder: PathLike, *, split: str = "train", format: str = "png") -> None:
        if not split or "/" in split or split in (".", "..", "models"):
            raise ValueError(f"{split!r} cannot be the name of a split")
        self._split, self._ending = split, picture_ending(format)
        self._shapes: dict[int, models.Signature] = {}
        self._scene: list[Record] = []
        super().__init__(folder, ".journal", {"kind": "bop", "format": self._ending}, owns=split)

    def _encoder(self) -> Encoder:
        return partial(_encode, self._ending, set(self._shapes))

    def _name_of(self, name: str, index: int) -> str:
        scene, image = divmod(index, FRAMES_A_SCENE)
        return f"{self._split}/{scene:06d}/" + name.format(f"{image:06d}")

    def _admit(self, sample: Sample) -> None:
        new = {
            label: self._stored_model(label) or files[models.model_name(label)]
            for label, files in sample.models.items()
            if label not in self._shapes
        }
        shapes = self._shapes | {label: models.signature_of_model(new[label]) for label in new}
        for label, signature in sample.shapes:
            if not models.are_alike(shapes[label], signature):
                raise ValueError(
                    f"BOP has one model for each label, but label {label} has two shapes or sizes"
                )
        for label in new:
            if self._stored_model(label) is None:
                self._store_model(label, sample.models[label])
        self._shapes = shapes

    def _models_info(self) -> dict[str, Any]:
        path = self.folder / "models/models_info.json"
        return dict(json.loads(path.read_text())) if path.exists() else {}

    def _stored_model(self, label: int) -> bytes | None:
        """Of an earlier run, or of another split."""
        path = self.folder / "models" / models.model_name(label)
        if not path.exists():
            return None
        if str(label) not in self._models_info():
            raise FileExistsError(f"{path} is not this data set's; choose an empty folder")
        return path.read_bytes()

    def _store_model(self, label: int, files: dict[str, bytes]) -> None:
        """The PLY file comes last, since it stands for all."""
        folder, name = self.folder / "models", models.model_name(label)
        infos = self._models_info() | {str(label): models.model_info(files[name])}
        listed = _by_lines({key: infos[key] for key in sorted(infos, key=int)})
        replace_file(folder / "models_info.json", [listed])
        for each in sorted(files, key=lambda each: each == name):
            replace_file(folder / each, [files[each]])

    def _take(self, record: Record) -> None:
        super()._take(record)
        if "error" not in record:
            self._scene.append(record)
        if self.count % FRAMES_A_SCENE == 0:
            self._write_index()
            self._scene.clear()

    def _write_index(self) -> None:
        if not self._scene:
            return
        first = self._scene[0]
        for key in ("camera", "gt", "gt_info"):
            entries = {str(each["index"] % FRAMES_A_SCENE): each[key] for each in self._scene}
            name = self._name_of(f"scene_{key}.json", first["index"])
            replace_file(self.folder / name, [_by_lines(entries)])
        if not (self.folder / "camera.json").exists():
            (fx, _, cx, _, fy, cy, *_), (width, height) = first["camera"]["cam_K"], first["size"]
            camera = {"fx": fx, "fy": fy, "cx": cx, "cy": cy, "width": width, "height": height}
            camera["depth_scale"] = first["camera"]["depth_scale"]
            replace_file(self.folder / "camera.json", [_by_lines(camera)])


def _by_lines(entries: dict[str, Any]) -> str:
    lines = (f'  "{key}": {json.dumps(value)}' for key, value in entries.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"
