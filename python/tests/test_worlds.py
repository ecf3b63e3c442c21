import dataclasses
from pathlib import Path

import numpy as np
import pytest
from helpers import placed
from numpy.testing import assert_allclose, assert_array_equal

import spinney as sp

LAND = """
[terrain]
size = 64
height = {height}
feature_size = 40
[[layer]]
color = "#20a020"
[[layer]]
name = "path"
color = "#c02020"
automatic = false
[[layer]]
name = "water"
color = "#2020c0"
automatic = false
"""
PLANTS = """
[[type]]
species = "bush"
[[type]]
species = "grass"
[[scatter]]
type = "bush"
density = 0.05
[[meadow]]
type = "grass"
density = 3
"""
DAY = """
[day]
hour = 12
until = 24
duration = 12
[fog]
density = 0.02
[[camera]]
eye = [0, 2, 20]
target = [0, 2, 0]
path = [{eye = [12, 2, 20]}]
"""
SIZE = (48, 32)
both_ways_up = pytest.mark.parametrize("up", ["y", "z"])


def grown(folder, recipe):
    (folder / "recipe.toml").write_text(recipe)
    return sp.grow(folder / "recipe.toml", folder / "world")


@pytest.fixture(scope="module")
def hills(tmp_path_factory):
    return grown(tmp_path_factory.mktemp("hills"), LAND.format(height=10))


@pytest.fixture(scope="module")
def day(tmp_path_factory):
    return grown(tmp_path_factory.mktemp("day"), LAND.format(height=0.01) + DAY)


@pytest.fixture(scope="module")
def heath(tmp_path_factory):
    return grown(tmp_path_factory.mktemp("heath"), LAND.format(height=0.01) + PLANTS)


def added(world, **options):
    scene = sp.Scene(**options)
    return scene, scene.add(world)


def point(place, height, up):
    return np.insert(np.array(place, float), "xyz".index(up), height, axis=-1)


def from_above(place, up, width, pixels):
    """It has +x to the right, and sees a square of that width."""
    matrix = placed(*point(place, 12, up))
    if up == "y":
        matrix[:3, :3] = [[1, 0, 0], [0, 0, 1], [0, -1, 0]]
    return sp.Camera(matrix, projection="orthographic", height=width, size=(pixels, pixels))


def layer_seen(scene, place):
    """0 for the green layer, 1 for the red path and 2 for the blue water."""
    color = scene.render(from_above(place, scene.up, 0.5, 1), "base_color").base_color
    return int(color[0, 0, [1, 0, 2]].argmax())


def plant_cover(scene, place):
    camera = from_above(place, scene.up, 8, 96)
    return np.mean(scene.render(camera, "depth", shadows=False).depth < 11.95)


def picture(scene, **options):
    camera = sp.Camera.look_at(point((0, 20), 2, scene.up), (0, 2, 2), size=SIZE, up=scene.up)
    return scene.render(camera, shadows=False, **options).color[..., :3].astype(float)


def test_time_moves_the_sun_the_sky_and_the_camera(day):
    scene, world = added(day)
    noon = picture(scene)
    world.time = 12
    night = picture(scene)
    assert night[0].mean() < noon[0].mean() * 0.75
    assert night[-1].mean() < noon[-1].mean() * 0.75
    world.time = 6
    assert (world.time, world.hour) == (6, 18)
    assert_allclose(world.cameras()[0].matrix[:3, 3], (6, 2, 20), atol=0.05)
    world.time = 0
    assert_array_equal(picture(scene), noon)


def test_the_hour_is_that_of_the_present_time_and_keeps_its_pace(day):
    _, world = added(day)
    world.time = 5
    world.hour = 2
    assert world.hour == pytest.approx(2)
    world.time = 0
    assert world.hour == pytest.approx(21)


@both_ways_up
def test_an_hour_gives_a_world_a_sun_and_a_sky(hills, up):
    scene, world = added(hills, up=up)
    assert world.hour is None
    world.hour = 8
    toward_sun = world.find("sun").world_matrix[:3, 2]
    assert toward_sun[0] > 0.5
    assert 0.3 < toward_sun["xyz".index(up)] < 0.7
    upward = sp.Camera.look_at(point((0, 0), 20, up), point((0, 9), 30, up), size=SIZE, up=up)
    morning = scene.render(upward).color
    world.hour = 0
    assert morning[..., 3].min() == 255
    assert scene.render(upward).color[..., :3].mean() < morning[..., :3].mean() * 0.75


def test_a_chosen_environment_or_fog_does_not_follow_the_world(day):
    white = np.ones((4, 8, 3))
    chosen_first, first = added(day, environment=white)
    chosen_later, later = added(day)
    chosen_later.environment = white
    for scene, world in ((chosen_first, first), (chosen_later, later)):
        environment = scene.environment
        scene.set_fog((1.0, 0.0, 0.0), 10)
        world.time = 12
        assert scene.environment is environment
        assert_array_equal(picture(scene)[-1, 0], (255, 0, 0))


def test_an_environment_that_was_read_keeps_its_moment(day):
    scene, world = added(day)
    noon, sky = scene.environment, picture(scene)[0]
    for world.time in (11, 12):
        picture(scene)
    assert_array_equal(picture(scene, environment=noon)[0], sky)


def test_a_removed_world_leaves_the_sky_and_the_fog_to_the_next(day):
    scene, first = added(day)
    scene.remove(first)
    assert scene.render(size=(4, 4), eye=(1, 1, 1)).color.max() == 0
    alone, only = added(day)
    scene.add(day).time = only.time = 12
    assert_array_equal(picture(scene), picture(alone))


def test_render_takes_an_hour_and_a_time(day):
    scene, world = added(day)
    world.hour = 15
    world.time = 3
    assert_array_equal(
        sp.render(day, hour=15, time=3, size=SIZE).color, scene.render(world.cameras(SIZE)[0]).color
    )


@both_ways_up
def test_flow_sees_the_plants_bend_downwind(heath, up):
    scene, world = added(heath, up=up)
    camera = from_above((0, 0), up, 8, 96)
    assert world.wind.strength == 0
    for direction, rightward_and_down in ((270, (1, 0)), (0, (0, -1))):
        world.wind = sp.Wind(direction, strength=20, gusts=0)
        bent = scene.snapshot(camera)
        world.wind = dataclasses.replace(world.wind, strength=0)
        flow = scene.render(camera, "flow", flow_to=bent).flow.sum(axis=(0, 1))
        assert flow @ rightward_and_down > 0.9 * np.linalg.norm(flow) > 10


@pytest.mark.parametrize("strength", [0, 20])
def test_flow_and_motion_blur_see_time_pass_only_in_a_wind(heath, strength):
    scene, world = added(heath)
    world.wind = sp.Wind(strength=strength)
    scene.camera, scene.shadows = from_above((0, 0), "y", 8, 96), False
    world.time = 0.5
    later = scene.snapshot()
    world.time = 0
    flow = scene.render(outputs="flow", flow_to=later).flow

    def pose(moment):
        world.time = moment

    sharp, blurred = (
        scene.render(motion_blur=shutter, blur_samples=4).color.astype(float)
        for shutter in (lambda moment: None, pose)
    )
    assert (np.abs(flow).max() > 0.1) == (np.abs(sharp - blurred).max() > 8) == (strength > 0)
    assert world.time == 0


@both_ways_up
def test_heights_are_where_rays_meet_the_ground(hills, up):
    scene, world = added(hills, up=up)
    places = np.random.default_rng(1).uniform(-30, 30, (4, 5, 2))
    hits = scene.cast(point(places, 50, up), point((0, 0), -1, up))
    heights = world.ground.height_at(places)
    assert np.ptp(heights) > 1
    assert_allclose(heights, 50 - hits.distance, atol=1e-3)
    assert world.ground.height_at(places[1, 2].tolist()) == heights[1, 2]
    assert np.isnan(world.ground.height_at([(100, 0), (1e300, -1e300)])).all()


@both_ways_up
def test_a_stroke_shows_where_it_was_painted_until_it_is_taken_off(hills, up):
    scene, world = added(hills, up=up)
    ground = world.ground
    assert ground.layers == ["", "path", "water"]
    ground.paint("path", [(-20, 10), (0, 10), (0, 25)], radius=2)
    ground.paint(2, (15, -15), 4)
    places = [(-10, 10), (0, 20), (-10, -10), (15, -15), (15, 15)]
    assert [layer_seen(scene, place) for place in places] == [1, 1, 0, 2, 0]
    assert_array_equal(ground.paint_at("path", places), [1, 1, 0, 0, 0])
    ground.unpaint((-10, 10), 3)
    assert [layer_seen(scene, place) for place in places] == [0, 1, 0, 2, 0]
    ground.unpaint()
    assert [layer_seen(scene, place) for place in places] == [0] * 5


@both_ways_up
def test_a_splat_map_lies_as_it_is_seen_from_above(hills, up):
    scene, world = added(hills, up=up)
    weights = np.zeros((8, 8, 2))
    weights[:4, :4, 0] = weights[4:, :4, 1] = 1
    world.ground.paint_map(["path", "water"], weights, [(0, 20), (16, 4)])
    color = scene.render(from_above((8, 12), up, 16, 4), "base_color").base_color
    assert_array_equal(color[::3, ::3, :3].argmax(axis=-1), [[0, 1], [2, 1]])
    world.ground.paint_map("path", np.uint8([[51]]), [(-9, -9), (-1, -1)])
    assert world.ground.paint_at("path", (-5, -5)) == pytest.approx(0.2)


@both_ways_up
def test_erasing_takes_the_plants_and_the_meadows_of_a_disc(heath, up):
    scene, world = added(heath, up=up)
    ground = world.ground
    assert ground.types == ["bush", "grass"]
    before, elsewhere = plant_cover(scene, (5, 15)), plant_cover(scene, (5, -15))
    assert ground.erase((5, 15), 9, type="grass", meadows=False) == 0
    assert plant_cover(scene, (5, 15)) == before
    assert ground.erase((5, 15), 9, meadows=False) > 0
    assert 0 < plant_cover(scene, (5, 15)) < before
    assert ground.erase((5, 15), 9) == 0
    assert (plant_cover(scene, (5, 15)), plant_cover(scene, (5, -15))) == (0, elsewhere)
    assert ground.erase((0, 0), 99, share=0.5) == pytest.approx(ground.erase((0, 0), 99), rel=0.4)


@both_ways_up
def test_a_saved_world_has_its_edits_and_the_original_has_not(heath, up):
    scene, world = added(heath, up=up)
    world.ground.paint("path", (5, 15), 3)
    world.ground.erase((5, 15), 4)
    world.wind, world.hour = sp.Wind(30, 7, 0.25), 9
    again, saved = added(world.save_world("edited"), up=up)
    assert (saved.wind, saved.hour) == (sp.Wind(30, 7, 0.25), 9)
    camera = from_above((5, 15), up, 12, 48)
    assert_array_equal(again.render(camera).color, scene.render(camera).color)
    assert added(heath, up=up)[1].ground.paint_at("path", (5, 15)) == 0
    saved.ground.unpaint()
    assert added(saved.save_world("edited"), up=up)[1].ground.paint_at("path", (5, 15)) == 0


def test_mistakes_are_named_and_change_nothing(day):
    scene, world = added(day)
    ground, area = world.ground, [(0, 0), (8, 8)]
    for message, mistake in (
        ("time must be finite", lambda: setattr(world, "time", np.nan)),
        ("from 0 to 24", lambda: setattr(world, "hour", 25)),
        ("from 0 to 40", lambda: setattr(world, "wind", sp.Wind(strength=50))),
        ("no layer 'road': the world has 0, 'path', 'water'", lambda: ground.paint("road", (0, 0))),
        ("from 0 to 2", lambda: ground.paint(3, (0, 0))),
        ("points must have the shape", lambda: ground.paint(1, [(0, 0, 0)])),
        ("no points", lambda: ground.paint(1, np.zeros((0, 2)))),
        ("radius", lambda: ground.paint(1, (0, 0), -1)),
        ("weights must have the shape", lambda: ground.paint_map([1, 2], np.ones((2, 2)), area)),
        ("from 0 to 1", lambda: ground.paint_map(1, [[2.0]], area)),
        ("a width and a depth", lambda: ground.paint_map(1, [[1.0]], [(0, 0), (0, 8)])),
        ("no type 'oak'", lambda: ground.erase((0, 0), 1, type="oak")),
        ("not a world", lambda: scene.add(None).time),
    ):
        with pytest.raises(ValueError, match=message):
            mistake()
    with pytest.raises(TypeError, match="must be a Wind"):
        world.wind = 5
    Path("file").write_text("")
    with pytest.raises(sp.Error, match="file"):
        world.save_world("file")
    assert (world.time, world.hour, world.wind.strength) == (0, 12, 0)
    assert ground.paint_at(1, (0, 0)) == 0
    scene.remove(world)
    for mistake in (lambda: world.time, lambda: ground.height_at((0, 0))):
        with pytest.raises(ValueError, match="removed"):
            mistake()
