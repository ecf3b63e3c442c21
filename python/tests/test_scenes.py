import dataclasses
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from helpers import ARM, EXAMPLES, FRONT, SQUARE, box_of, placed, scene_of
from numpy.testing import assert_allclose, assert_array_equal

import spinney as sp

RED, GREEN = (255, 0, 0, 255), (0, 255, 0, 255)


def test_a_file_is_drawn_in_one_line():
    frame = sp.render(EXAMPLES / "robot.json", size=(64, 64))
    assert 56 <= max(box_of(frame.color[..., 3])[2:]) <= 60
    frame.save("a.png")
    assert_array_equal(sp.Texture("a.png").pixels, np.asarray(frame))
    assert frame._repr_png_() == Path("a.png").read_bytes()
    with pytest.raises(AttributeError, match="name it in `outputs`"):
        _ = frame.depth


def test_colours_are_linear_floats_or_srgb_bytes():
    for color in ("#bc0000", (188, 0, 0), np.uint8([188, 0, 0]), (0.503, 0, 0)):
        square = sp.Mesh(*SQUARE, material=sp.Material(color, unlit=True))
        assert tuple(sp.render(square, FRONT, tone_map="none").color[15, 20]) == (188, 0, 0, 255)
    with pytest.raises(ValueError, match="from 0 to 1"):
        sp.Material((188.0, 0, 0))


def test_textures_start_at_the_top_left_and_faces_take_colours():
    material = sp.Material(color_map=np.uint8([[RED] * 8] * 4 + [[GREEN] * 8] * 4), unlit=True)
    textured = sp.Mesh(*SQUARE, uvs=[(0, 1), (1, 1), (1, 0), (0, 0)], material=material)
    by_face = sp.Mesh(*SQUARE, face_colors=[GREEN, RED], material=sp.Material(unlit=True))
    for mesh in (textured, by_face):
        color = sp.render(mesh, FRONT, tone_map="none").color
        assert (tuple(color[12, 17]), tuple(color[17, 22])) == (RED, GREEN)


def test_points_lines_and_instances():
    def box_drawn(content):
        return box_of(sp.render(content, FRONT, samples=1).color[..., 3])

    assert box_drawn(sp.Points([(1, 0, 0)], size=4)) == (28, 13, 4, 4)
    assert box_drawn(sp.Lines([(-1, 0, 0), (0, 0, 0), (1, 0, 0)], width=2))[1::2] == (14, 2)

    scene = sp.Scene()
    node = scene.add(sp.Instances(sp.Mesh(*SQUARE), [placed(-1), placed(1)]), label=4)
    node.set_instances([placed(-1, 1), placed(1)])
    frame = scene.render(FRONT, ["ids", "labels"])
    assert [box_of(frame.ids == each)[:2] for each in node.instance_ids] == [(5, 0), (25, 10)]
    assert_array_equal(frame.mask(node), frame.labels == 4)
    assert scene.cast((1, 0, 1), (0, 0, -1)).ids == node.instance_ids[1]


def test_many_matrices_and_vertices_move_and_flow_follows():
    scene, square = sp.Scene(), sp.Mesh(*SQUARE)
    first, second = scene.add(square), scene.add(square)
    scene.set_matrices([first, second], [placed(-1), placed(1)])
    before = scene.snapshot(FRONT)
    second.vertices = square.vertices + np.array((0, 0.3, 0))
    flow = scene.render(FRONT, "flow", flow_to=before).flow
    assert_allclose([flow[15, 10], flow[12, 30]], [(0, 0), (0, 3)], atol=1e-4)
    with pytest.raises(ValueError, match="read-only"):
        first.matrix[0, 3] = 1


def test_a_matrix_may_have_shear_and_children_are_parts():
    scene = sp.Scene(up="z")
    sheared = np.array([[1, 0.5, 0, 1], [0, 2, 0, 2], [0, 0, -1, 3], [0, 0, 0, 1]])
    group = scene.add(None, label=2, matrix=sheared, name="group")
    part = scene.add(sp.Mesh.box(), parent=group, matrix=placed(0, 1), name="part")
    assert_allclose(part.world_matrix, sheared @ placed(0, 1), atol=1e-5)
    assert (scene.nodes, group.find("part"), part.parent, part.label) == ([group], part, group, 2)
    assert scene.render(outputs="ids", size=(9, 9)).ids[4, 4] == group.id
    scene.remove(group)
    assert (scene.nodes, scene._added) == ([], {})
    with pytest.raises(ValueError, match="removed"):
        _ = part.matrix


@pytest.mark.parametrize(("ending", "sides"), [("glb", (1, 3, 2)), ("stl", (1, 2, 3))])
@pytest.mark.filterwarnings("ignore:.*STL has no")
def test_only_files_that_say_which_way_is_up_are_stood_upright(ending, sides):
    scene_of(sp.Mesh.box((1, 2, 3))).save(f"box.{ending}")
    scene = scene_of(f"box.{ending}", up="z")
    assert_allclose(np.ptp(scene.bounds, axis=0), sides, atol=1e-6)
    scene.save(f"again.{ending}")
    assert_allclose(scene_of(f"again.{ending}", up="z").bounds, scene.bounds, atol=1e-6)


def test_a_rectangle_light_is_level_and_as_large_as_it_says():
    mirror = sp.Material(metallic=1, roughness=0)
    for up, ahead in (("y", (0, 0, -1)), ("y", (1, 0, 0)), ("z", (1, 0, 0))):
        behind = -np.array(ahead)
        panel = sp.RectangleLight(behind, ahead, 2, width=0.8, height=0.4)
        scene = scene_of(sp.Mesh.box(1, material=mirror), panel, environment=None, up=up)
        camera = sp.Camera.look_at(
            behind * 4, up=up, size=(40, 30), projection="orthographic", height=3
        )
        radiance = scene.render(camera, "radiance").radiance[..., 0]
        assert box_of(radiance > 1) == (16, 13, 8, 4)
        assert radiance.max() == pytest.approx(2, rel=0.01)


def test_sizes_and_layers_reach_a_file(tmp_path):
    picture = np.full((2, 2, 3), 200, np.uint8)
    material = sp.Material(
        transmission=0.5,
        thickness=2,
        dispersion=0.25,
        iridescence=1,
        iridescence_ior=2,
        iridescence_thickness_min=10,
        iridescence_thickness_max=20,
        iridescence_map=picture,
        iridescence_thickness_map=picture,
        anisotropy=0.5,
        anisotropy_rotation=90,
        anisotropy_map=picture,
        diffuse_transmission=0.75,
        diffuse_transmission_color=(1.0, 0.5, 0.0),
        diffuse_transmission_map=picture,
        diffuse_transmission_color_map=picture,
    )
    lights = sp.PointLight((0, 0, 1), radius=0.5), sp.Sun((0, -1, 0), angular_diameter=90)
    scene = scene_of(sp.Mesh.box(1, material=material), *lights)
    with pytest.warns(UserWarning, match="glTF has no"):
        scene.save(tmp_path / "a.gltf")
    file = json.loads((tmp_path / "a.gltf").read_text())
    layers = {k: v for each in file["materials"][0]["extensions"].values() for k, v in each.items()}
    numbers = {name: value for name, value in layers.items() if not name.endswith("Texture")}
    assert len(layers) - len(numbers) == 5
    assert numbers == {
        "transmissionFactor": 0.5,
        "thicknessFactor": 2,
        "dispersion": 0.25,
        "iridescenceFactor": 1,
        "iridescenceIor": 2,
        "iridescenceThicknessMinimum": 10,
        "iridescenceThicknessMaximum": 20,
        "anisotropyStrength": 0.5,
        "anisotropyRotation": pytest.approx(np.pi / 2),
        "diffuseTransmissionFactor": 0.75,
        "diffuseTransmissionColorFactor": [1, 0.5, 0],
    }
    own = (node.get("extras", {}).get("spinney", {}) for node in file["nodes"])
    bulb, sun = (keys["light"] for keys in own if "light" in keys)
    assert (bulb["radius"], sun["angular_diameter"]) == (0.5, pytest.approx(np.pi / 2))
    with pytest.raises(ValueError, match="width is 0"):
        scene.add(sp.RectangleLight((0, 0, 0), (0, 0, 1), width=0))


def test_lights_and_environments():
    def radiance(*lights, environment=None):
        square = sp.Mesh(*SQUARE, material=sp.Material(roughness=1, specular=0))
        scene = scene_of(square, *lights, environment=environment)
        return scene.render(FRONT, "radiance").radiance[15, 20, 0]

    assert radiance() == 0
    assert radiance(sp.Sun((0, 0, -1), np.pi)) == pytest.approx(1, rel=0.03)
    assert radiance(sp.PointLight((0, 0, 2), 4 * np.pi)) == pytest.approx(1, rel=0.03)
    assert radiance(sp.SpotLight((0, 0, 2), (0, 0, -1), 4 * np.pi)) == pytest.approx(1, rel=0.03)
    assert radiance(sp.SpotLight((0, 0, 2), (1, 0, 0), 4 * np.pi)) == 0
    half = np.zeros((16, 32, 3))
    half[:, 16:] = 1  # Toward +z.
    lit = radiance(environment=sp.Environment(half, intensity=0.5))
    assert lit == pytest.approx(0.5, rel=0.1)
    assert radiance(environment=sp.Environment(half, rotation=180)) < 0.1


def test_backgrounds_and_blur():
    scene = sp.Scene()
    node = scene.add(sp.Mesh(*SQUARE))
    assert tuple(scene.render(FRONT, background="#ff0000").color[0, 0]) == RED
    assert tuple(scene.render(FRONT, background=np.uint8([[GREEN]])).color[0, 0]) == GREEN

    def move(moment):
        node.position = (moment, 0, 0)

    frame = scene.render(FRONT, ["color", "ids"], motion_blur=move)
    assert (box_of(frame.color[..., 3])[2], box_of(frame.ids)[2]) == (20, 10)
    with pytest.raises(ZeroDivisionError):
        scene.render(FRONT, motion_blur=lambda moment: 1 / 0)


def test_objects_have_whole_masks_and_previews():
    scene = sp.Scene(up="z")
    camera = sp.Camera.look_at(
        (0, -4, 0), up="z", size=(40, 30), projection="orthographic", height=3
    )
    hidden = scene.add(sp.Mesh.box(), label=7, matrix=placed(0.5, 2))
    scene.add(sp.Mesh.box())
    frames = scene.render([camera, camera], ["color", "normals", "objects"])
    seen = frames[1].objects[0]
    assert (seen.node, seen.label, seen.visible_share) == (hidden, 7, 0.5)
    assert box_of(seen.whole_mask) == seen.whole_box == (20, 10, 10, 10)
    assert_allclose(seen.matrix, hidden.matrix, atol=1e-6)
    assert_allclose(frames.normals[0, 15, 20], (0, -1, 0), atol=1e-3)
    assert frames.preview().shape == (60, 120, 4)
    assert pickle.loads(pickle.dumps(frames)).objects[0][0].whole_box == seen.whole_box


def test_a_lidar_and_keypoints():
    scene = sp.Scene(up="z")
    wall = scene.add(sp.Mesh.box((1, 100, 100)), label=3, matrix=placed(2.5))
    angles = np.radians([0, 45, 180])
    hits = scene.cast((0, 0, 1), np.stack([np.cos(angles), np.sin(angles), 0 * angles], -1) * 9)
    assert_allclose(hits.distance, [2, 8**0.5, np.inf], rtol=1e-6)
    assert_allclose(hits.points, [(2, 0, 1), (2, 2, 1), [np.nan] * 3], atol=1e-5)
    assert_allclose(hits.normals[0], (-1, 0, 0), atol=1e-5)
    assert (list(hits.ids), list(hits.labels)) == ([wall.id, wall.id, 0], [3, 3, 0])

    camera = sp.Camera.look_at((0, 0, 0), (1, 0, 0), up="z", size=(41, 31))
    seen = scene.keypoints(camera, [(-1, 0, 0), (1, 0, 0), (-1, 40, 0)], node=wall)
    assert list(seen.visibility) == [2, 1, 0]
    assert_allclose([*seen.pixels[0], seen.depth[0]], [20, 15, 1.5], atol=1e-5)


def test_a_robot_has_joints_with_limits_and_mimics():
    scene = sp.Scene(up="z")
    robot = scene.add(pickle.loads(pickle.dumps(sp.load(ARM))))
    robot.joints = {"elbow": np.pi / 2, "grip": 9}
    assert robot.joints == pytest.approx({"waist": 0, "elbow": np.pi / 2, "grip": 0.02})
    assert robot.joint_limits["waist"] == (-np.inf, np.inf)
    assert_allclose(robot.find("right_finger").world_matrix[:3, 3], (0.3, -0.026, 0.48), atol=1e-6)
    finger = robot.find("left_finger")
    assert scene.render(outputs="ids", size=(99, 99), ids_of="parts").mask(finger).any()
    with pytest.raises(ValueError, match="label of its own"):
        scene.render(outputs="ids", size=(9, 9)).mask(finger)
    with pytest.raises(ValueError, match="knee"):
        robot.joints = {"knee": 1}
    with pytest.raises(TypeError):
        robot.joints["elbow"] = 0


def test_clips_and_worlds():
    model = sp.load(EXAMPLES / "robot.json")
    (clip, length), *_ = model.clips.items()
    first, later = (
        sp.render(model, FRONT, animation=clip, time=at).color for at in (0, length / 3)
    )
    assert (first != later).any()

    Path("flat.toml").write_text(TINY_WORLD)
    scene = sp.Scene(up="z")
    world = scene.add(sp.grow("flat.toml", "world"))
    world.label = 5
    frame = scene.render(outputs=["color", "ids", "labels"], size=(16, 16))
    assert scene.cast((1, 1, 500), (0, 0, -1)).ids == frame.ids.max() == world.id
    assert (frame.labels.max(), frame.color[..., 3].min()) == (5, 255)


TINY_WORLD = """
[terrain]
size = 64
[sky]
"""


@pytest.mark.parametrize("up", ["y", "z"])
def test_dropped_objects_rest_on_the_floor_as_their_seed_says(up):
    def dropped(seed):
        scene = sp.Scene(up=up)
        nodes = [scene.add(sp.Mesh.box((0.3, 0.2, 0.1))) for _ in range(4)]
        assert scene.drop(nodes, seed=seed, floor=1)
        assert scene.bounds[0, "xyz".index(up)] == pytest.approx(1, abs=0.002)
        return np.array([node.matrix for node in nodes])

    assert_array_equal(dropped(1), dropped(1))
    assert (dropped(1) != dropped(2)).any()


def test_models_meshes_materials_and_cameras_pickle():
    material = sp.Material("#336699", color_map=np.uint8([[RED, GREEN]]), metallic=1)
    mesh = sp.Mesh.sphere(material=dataclasses.replace(material, roughness=0.3))
    camera = sp.Camera.look_at((1, 2, 3), size=(32, 24), distortion=(-0.2, 0.1, 0, 0))
    environment = sp.Environment(rotation=40)
    for content in (mesh, sp.load(EXAMPLES / "robot.json"), sp.Instances(mesh, [placed()])):
        first, second = (
            sp.render(own, own_camera, environment=light).color
            for own, own_camera, light in (
                (content, camera, environment),
                pickle.loads(pickle.dumps((content, camera, environment))),
            )
        )
        assert first.any()
        assert_array_equal(first, second)


@pytest.mark.parametrize(
    ("call", "kind"),
    [
        (lambda: sp.Mesh(SQUARE[0], [(0, 1, 4)]), ValueError),
        (lambda: sp.Mesh(SQUARE[0], [(0, 1, 1.5)]), ValueError),
        (lambda: sp.Mesh(SQUARE[0] * 1e60, SQUARE[1]), ValueError),
        (lambda: sp.Mesh(np.zeros((0, 3)), np.zeros((0, 3))), ValueError),
        (lambda: sp.Mesh("text", SQUARE[1]), TypeError),
        (lambda: sp.Material(roughness=np.nan), ValueError),
        (lambda: sp.Scene().add(None, label=-1), ValueError),
        (lambda: sp.Scene().add(None, matrix=placed(1).T), ValueError),
        (lambda: sp.Scene().add(42), TypeError),
        (lambda: sp.Scene().remove(sp.Scene().add(None)), ValueError),
        (lambda: sp.Scene().render(FRONT, sampels=1), TypeError),
        (lambda: sp.Scene().render(FRONT, "flow", flow_to=sp.Scene().snapshot(FRONT)), ValueError),
        (lambda: sp.Camera(placed(scale=2)), ValueError),
        (lambda: sp.load("missing.glb"), FileNotFoundError),
        (lambda: sp.load("a\0.glb"), ValueError),
        (lambda: sp.load(__file__), sp.Error),
        (lambda: sp.batch(".", "out", sampels=1), ValueError),
    ],
)
def test_wrong_arguments_raise(call, kind):
    with pytest.raises(kind):
        call()


def test_a_load_obeys_the_limits_that_it_is_given():
    scene_of(sp.Mesh.sphere()).save("ball.glb")
    with pytest.raises(sp.Error, match=r"ball\.glb.*limits\.vertices"):
        sp.render("ball.glb", limits={"vertices": 10})
    with pytest.raises(sp.Error, match=r"limits\.file_bytes"):
        sp.load("ball.glb", limits={"file_bytes": 100})
    with pytest.raises(ValueError, match="vertexes"):
        sp.load("ball.glb", limits={"vertexes": 10})
    generous = {"vertices": 1e6, "time": 60, "memory_bytes": 2**30}
    assert sp.render("ball.glb", size=(8, 8), limits=generous).color[4, 4, 3] == 255
