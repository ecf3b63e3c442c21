import base64
import json
from pathlib import Path

import numpy as np
import pytest
from helpers import FRONT
from numpy.testing import assert_allclose

import spinney as sp


@pytest.fixture
def model():
    """A triangle on "hip". It walks 1 m along z in 1 s, runs 2 m in 0.5 s, waves or ripens."""
    document = {"asset": {"version": "2.0"}, "buffers": [], "bufferViews": [], "accessors": []}

    def accessor(values):
        array = np.array(values, np.float32).reshape(len(values), -1)
        index, text = len(document["buffers"]), base64.b64encode(array.tobytes()).decode()
        uri = f"data:application/octet-stream;base64,{text}"
        document["buffers"].append({"uri": uri, "byteLength": array.nbytes})
        document["bufferViews"].append({"buffer": index, "byteLength": array.nbytes})
        kind = "SCALAR" if array.shape[1] == 1 else f"VEC{array.shape[1]}"
        document["accessors"].append(
            {"bufferView": index, "componentType": 5126, "count": len(array), "type": kind}
        )
        return index

    def clip(name, pointer, length, *values):
        target = {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}
        sampler = {"input": accessor([0, length]), "output": accessor(values)}
        return {"name": name, "samplers": [sampler], "channels": [{"sampler": 0, "target": target}]}

    corners = accessor([(-1, -1, 0), (1, -1, 0), (0, 1, 0)])
    color = "/materials/0/pbrMetallicRoughness/baseColorFactor"
    document["nodes"] = [{"name": "hip", "mesh": 0, "children": [1]}, {"name": "hand"}]
    document["meshes"] = [{"primitives": [{"attributes": {"POSITION": corners}, "material": 0}]}]
    document["materials"] = [{"extensions": {"KHR_materials_unlit": {}}}]
    document["animations"] = [
        clip("Walk", "/nodes/0/translation", 1, (0, 0, 0), (0, 0, 1)),
        clip("Run", "/nodes/0/translation", 0.5, (0, 0, 0), (0, 0, 2)),
        clip("Wave", "/nodes/1/translation", 1, (0, 0, 0), (0, 1, 0)),
        clip("Ripen", color, 1, (1, 0, 0, 1), (0, 1, 0, 1)),
    ]
    Path("walker.gltf").write_text(json.dumps(document))
    return sp.load("walker.gltf")


def test_tracks_have_weights_speeds_and_masks_of_their_own(model):
    node = sp.Scene().add(model)
    walk = node.animation.play("Walk", weight=0.75)
    node.animation.play("Run", weight=0.25, blend=True)
    wave = node.animation.play("Wave", layer=1, include="hand")
    node.animation.advance(0.25)
    assert node.find("hip").position[2] == pytest.approx(0.75 * 0.25 + 0.25 * 1)
    assert node.find("hand").position[1] == pytest.approx(0.25)
    walk.speed = 2
    node.animation.track("Run").remove()
    walk.weight = 1
    wave.set_mask(exclude=["hand"])
    node.animation.advance(0.25)
    assert (walk.time, node.find("hip").position[2]) == (0.75, 0.75)
    assert node.find("hand").position[1] == 0
    assert [(track.name, track.layer) for track in node.animation.tracks] == [
        ("Walk", 0),
        ("Wave", 1),
    ]


def test_both_clips_run_in_a_cross_fade(model):
    node = sp.Scene().add(model)
    node.animation.play("Walk")
    run = node.animation.play("Run", transition=0.5)
    node.animation.advance(0.25)
    assert run.weight == 0.5
    assert node.find("hip").position[2] == pytest.approx((0.25 + 1) / 2)


def test_events_come_in_order(model):
    animation = sp.Scene().add(model).animation
    animation.add_event("Run", 0.25, "step")
    animation.play("Run")
    assert animation.advance(0.75) == [
        sp.AnimationEvent("marker", "step", 1, 1, 0.25),
        sp.AnimationEvent("loop", "", 1, 1, 0.5),
        sp.AnimationEvent("marker", "step", 1, 1, 0.75),
    ]
    track = animation.play("Walk", mode="once")
    assert [event.kind for event in animation.advance(2)] == ["end"]
    assert track.has_ended


@pytest.mark.parametrize(("up", "ahead"), [("y", (0, 0, 1)), ("z", (0, -1, 0))])
def test_root_motion_moves_the_node_across_loops(model, up, ahead):
    node = sp.Scene(up=up).add(model)
    node.animation.set_root_motion()
    node.animation.play("Walk")
    node.animation.advance(2.5)
    assert_allclose(node.position, np.multiply(ahead, 2.5), atol=1e-6)
    assert_allclose(node.animation.root_motion[0], node.position, atol=1e-6)
    assert_allclose(node.find("hip").position, 0, atol=1e-6)
    node.animation.remove_root_motion()
    assert node.find("hip").position[2] == 0.5


def test_each_copy_has_its_own_animated_material(model):
    scene = sp.Scene()
    left, right = scene.add(model), scene.add(model)
    left.position, right.position = (-1, 0, 0), (1, 0, 0)
    left.pose("Ripen", 0)
    right.pose("Ripen", 1)
    picture = scene.render(FRONT).color
    assert (picture[15, 10, :3].argmax(), picture[15, 30, :3].argmax()) == (0, 1)


def test_mistakes_are_named(model):
    scene = sp.Scene()
    node = scene.add(model)
    animation = node.animation
    with pytest.raises(ValueError, match='no clip "Fly"'):
        animation.play("Fly")
    with pytest.raises(ValueError, match='the mask names "tail"'):
        animation.play("Walk", include="tail")
    with pytest.raises(ValueError, match="'Run' is not playing"):
        animation.track("Run")
    with pytest.raises(ValueError, match="not negative"):
        animation.advance(-1)
    scene.remove(node)
    with pytest.raises(ValueError, match="removed"):
        animation.advance(1)
