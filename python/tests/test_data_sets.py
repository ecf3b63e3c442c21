import json
import os
import shutil
import signal
from pathlib import Path

import numpy as np
import pytest
from helpers import ARM, FRONT, SQUARE, files_in, placed, random_scene, start_python, wait_until
from numpy.testing import assert_allclose
from PIL import Image

import spinney as sp
from spinney import _bop, _bop_models

WRITERS = ["CocoWriter", "BopWriter", "FrameWriter"]


def read(path):
    return json.loads(Path(path).read_text())


def test_coco_has_masks_boxes_and_names():
    scene = sp.Scene()
    scene.add(sp.Mesh(*SQUARE), label=5, matrix=placed(1, 0.5))
    scene.add(sp.Mesh(*SQUARE), matrix=placed(-1))
    with sp.CocoWriter("out", categories={5: "tile", 9: "unseen"}) as writer:
        assert writer.add(scene, FRONT) == 0
    sp.CocoWriter("out").close()
    document = read("out/annotations.json")
    assert [each["name"] for each in document["categories"]] == ["tile", "unseen"]
    (annotation,) = document["annotations"]
    assert (annotation["id"], annotation["bbox"], annotation["area"]) == (1, [25, 5, 10, 10], 100)
    assert Image.open("out/images/" + document["images"][0]["file_name"]).size == (40, 30)


def test_bop_has_scaled_models_and_splits_its_scenes(monkeypatch):
    monkeypatch.setattr(_bop, "FRAMES_A_SCENE", 2)
    scene, camera = sp.Scene(up="z"), sp.Camera.look_at((0, 0, 10), size=(65, 49))
    scene.add(sp.Mesh.box((1, 2, 2)), label=3, matrix=placed(z=1, scale=0.5))
    scene.add(sp.Instances(sp.Mesh.box(), [placed(2), placed(-2)]), label=4)
    for split in ("train", "test"):
        with sp.BopWriter("out", split=split) as writer:
            for _ in writer.remaining(3):
                writer.add(scene, camera)
    assert [list(read(f"out/test/00000{at}/scene_gt.json")) for at in (0, 1)] == [["0", "1"], ["0"]]
    infos = read("out/models/models_info.json")
    assert [infos[key]["diameter"] for key in "34"] == pytest.approx([1500, 1000 * 3**0.5])
    entries = read("out/train/000001/scene_gt.json")["0"]
    assert_allclose(
        [each["cam_t_m2c"] for each in entries],
        [(0, 0, 9e3), (2e3, 0, 1e4), (-2e3, 0, 1e4)],
        atol=1e-2,
    )
    scale = read("out/train/000001/scene_camera.json")["0"]["depth_scale"]
    assert np.asarray(Image.open("out/train/000001/depth/000000.png"))[24, 32] * scale == 8500
    assert Image.open("out/train/000001/rgb/000000.png").mode == "RGB"


def test_bop_models_have_what_its_toolkit_reads():
    scene, textured = sp.Scene(), sp.Mesh.box(material=sp.Material(color_map=[[0.5]]))
    scene.add(textured, label=1)
    scene.add(sp.Mesh.box(), parent=scene.add(textured, label=2), matrix=placed(1))
    with sp.BopWriter("out") as writer:
        writer.add(scene, size=(16, 16))
    one, two = (Path(f"out/models/obj_00000{label}.ply").read_bytes() for label in (1, 2))
    assert (b"TextureFile" in one, b"float texture_u" in one) == (True, True)
    assert (b"TextureFile" in two, b"texnumber" in two) == (False, False)
    assert len(os.listdir("out/models")) == 4
    assert sp.load("out/models/obj_000002.ply").to_mesh().faces.shape == (24, 3)


def test_bop_refuses_what_it_cannot_hold():
    camera = sp.Camera.look_at((0, 0, 9), size=(32, 32))
    with sp.BopWriter("out") as writer:
        scene = sp.Scene()
        node = scene.add(sp.Mesh.box(), label=1)
        writer.add(scene, camera)
        with pytest.raises(ValueError, match="pinhole"):
            writer.add(scene, sp.Camera(fisheye=(0, 0, 0, 0), size=(8, 8)))
        for scale, cause in ((2, "two shapes or sizes"), (-1, "mirrored")):
            node.matrix = placed(scale=scale)
            with pytest.raises(ValueError, match=cause):
                writer.add(scene, camera)
        scene.remove(node)
        scene.add(sp.Mesh.sphere(), label=1)
        with pytest.raises(ValueError, match="two shapes or sizes"):
            writer.add(scene, camera)
        assert writer.count == 1


def test_the_diameter_is_that_of_all_pairs():
    random = np.random.default_rng(1)
    ball = random.normal(size=(4000, 3))
    for points in (ball, ball / np.linalg.norm(ball, axis=1, keepdims=True), ball * (1, 0, 0)):
        expected = max(np.linalg.norm(points - point, axis=1).max() for point in points)
        assert _bop_models.diameter_of(points) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize("kind", WRITERS)
def test_the_bytes_are_the_same_however_the_work_is_split_or_killed(kind):
    sp.generate(random_scene, 40, getattr(sp, kind)("here"), workers=0, progress=False)
    sp.generate(random_scene, 7, getattr(sp, kind)("split"), workers=3, progress=False)
    code = f"""
        def stuck_at_30(index, seed):
            time.sleep(600 if index == 30 else 0)
            return random_scene(index, seed)
        sp.generate(stuck_at_30, 40, sp.{kind}("split"), workers=2, progress=False)
        """
    journal = next(Path("split").rglob(".journal"))
    with start_python(code) as process:
        wait_until(lambda: journal.read_text().count("\n") > 20)
        process.kill()
    with journal.open("a") as file:
        file.write('{"index":')
    sp.generate(random_scene, 40, getattr(sp, kind)("split"), progress=False)
    assert len(files_in("here")) > 40
    assert files_in("here") == files_in("split")


def test_a_script_that_is_run_again_doubles_nothing():
    def run(seeds):
        with sp.CocoWriter("out") as writer:
            return [writer.add(random_scene(0, seed)) for seed in seeds]

    assert run([1, 2]) == [0, 1]
    with pytest.warns(UserWarning, match="repeats them"):
        assert run([1, 2, 3]) == [0, 1, 2]
        with pytest.raises(ValueError, match="differs at frame 1"):
            run([1, 5, 3])
    with pytest.warns(UserWarning, match="go after them"):
        assert run([4, 1]) == [3, 4]
    assert len(read("out/annotations.json")["images"]) == 5


class Unpicklable(Exception):
    def __init__(self, first, second):
        super().__init__(f"{first} {second}")


@pytest.mark.filterwarnings("ignore:frame")
def test_a_run_that_only_fails_stops_and_can_be_mended():
    def fail(index, seed):
        raise Unpicklable(1, 2)

    with pytest.raises(RuntimeError, match="Unpicklable: 1 2"):
        sp.generate(fail, 3, "out", progress=False)
    for count, cause in ((3, "every frame failed"), (99, "16 frames in a row")):
        with pytest.raises(sp.Error, match=cause):
            sp.generate(lambda index, seed: sp.load(__file__), count, "out", progress=False)
    assert sp.generate(random_scene, 3, "out", progress=False) == {}


def test_bop_sees_a_moved_finger_and_leaves_the_scene_and_other_files_alone():
    scene = sp.Scene(up="z")
    robot = scene.add(ARM, label=1)
    robot.find("left_finger").label = 2
    order = robot.descendants()
    os.makedirs("mine/models")
    Path("mine/models/obj_000001.ply").write_text("precious")
    with sp.BopWriter("mine") as writer, pytest.raises(FileExistsError):
        writer.add(scene, size=(32, 32))
    with sp.BopWriter("out") as writer:
        writer.add(scene, size=(32, 32))
        robot.joints = {"grip": 0.01}
        with pytest.raises(ValueError, match="label 1 has two shapes"):
            writer.add(scene, size=(32, 32))
    assert robot.descendants() == order


def test_a_folder_is_never_mixed_up_with_another():
    os.mkdir("mine")
    Path("mine/annotations.json").write_text("precious")
    with pytest.raises(FileExistsError):
        sp.CocoWriter("mine")
    with sp.CocoWriter("out"), pytest.raises(sp.Error, match="another writer"):
        sp.CocoWriter("out")
    with pytest.raises(ValueError, match="was begun as"):
        sp.FrameWriter("out")
    sp.generate(random_scene, 1, sp.CocoWriter("out"), progress=False)
    with pytest.raises(ValueError, match="seed 0, not 1"):
        sp.generate(random_scene, 2, sp.CocoWriter("out"), seed=1, progress=False)


def test_a_crash_or_a_bad_file_costs_one_frame_and_a_mistake_stops_the_run(capsys):
    Path("bad.glb").write_bytes(b"glTF")

    def make_scene(index, seed):
        if index == 3:
            os.kill(os.getpid(), signal.SIGKILL)
        return sp.load("bad.glb") if index == 5 else random_scene(index, seed // (index != 12))

    with pytest.warns(UserWarning, match="is left out"):
        failures = sp.generate(make_scene, 10, sp.CocoWriter("out"))
    assert (list(failures), failures[3]) == ([3, 5], "its process crashed")
    assert "10/10" in capsys.readouterr().err
    with pytest.raises(ZeroDivisionError):
        sp.generate(make_scene, 20, sp.CocoWriter("out"), progress=False)
    indices = [image["id"] for image in read("out/annotations.json")["images"]]
    assert indices == [0, 1, 2, 4, 6, 7, 8, 9, 10, 11]


def test_a_batch_draws_a_folder_once():
    os.mkdir("models")
    random_scene(0, 1).save("models/a.glb")
    shutil.copy("models/a.glb", "models/b \udce9.glb")
    Path("models/bad.glb").write_bytes(b"glTF")
    options = {"views": 2, "size": (16, 8), "background": "#ff0000", "progress": False}
    first = sp.batch("models", "out", outputs={"depth": "depth.npy"}, **options)
    assert (first.drawn, first.skipped, len(first.failures)) == (2, 0, 1)
    assert np.load("out/a.glb.1.depth.npy").shape == (8, 16)
    assert Image.open("out/a.glb.1.png").getpixel((0, 0))[:3] == (255, 0, 0)
    assert sp.batch("models", "out", outputs={"depth": "depth.npy"}, **options).skipped == 2
