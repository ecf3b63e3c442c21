import io
import multiprocessing
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from helpers import EXAMPLES, random_scene, start_python
from numpy.testing import assert_array_equal

import spinney as sp
from spinney import _progress

ROBOT = EXAMPLES / "robot.json"


def traced(**options):
    return sp.render(ROBOT, size=(32, 32), ground=True, **{"quality": "best", **options}).color


def test_quality_changes_the_colour_and_no_label():
    scene = random_scene(0, 1)
    outputs = ["color", "depth", "ids"]
    fast = scene.render(outputs=outputs)
    for quality in ("good", "best"):
        frame = scene.render(outputs=outputs, quality=quality, paths=1)
        assert not np.array_equal(frame.color, fast.color)
        assert_array_equal(frame.depth, fast.depth)
        assert_array_equal(frame.ids, fast.ids)


@pytest.mark.parametrize(
    "other", [{"paths": 3}, {"bounces": 0}, {"denoise": False}, {"noise_seed": 7}]
)
def test_each_keyword_counts_alone_and_in_a_batch(other):
    options = {"paths": 2, **other}
    picture = traced(**options)
    assert not np.array_equal(picture, traced(paths=2))
    sp.batch(ROBOT, "all", size=(32, 32), ground=True, quality="best", progress=False, **options)
    assert_array_equal(sp.Texture("all/robot.json.png").pixels, picture)


@pytest.mark.parametrize(
    "wrong", [{"quality": "great"}, {"paths": 0}, {"trace_time": 0}, {"denoise": "yes"}]
)
def test_a_wrong_value_is_named(wrong):
    with pytest.raises(ValueError, match=next(iter(wrong)).removeprefix("trace_")):
        traced(**wrong)


def with_two_paths(_):
    return traced(paths=2)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_fork_traces_the_same_after_its_parent_has():
    expected = with_two_paths(0)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        for picture in pool.map_async(with_two_paths, range(4)).get(120):
            assert_array_equal(picture, expected)


def test_a_long_picture_shows_its_progress(monkeypatch):
    monkeypatch.setattr(_progress, "SECONDS_UNSHOWN", 0)
    monkeypatch.setattr(sys, "stderr", shown := io.StringIO())
    traced(trace_time=0.3, progress=False)
    assert shown.getvalue() == ""
    traced(trace_time=0.3, progress=True)
    assert "/100" in shown.getvalue()


def test_ctrl_c_stops_a_long_picture():
    code = f"""
        import signal
        import spinney as sp
        signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
        model = sp.load({str(ROBOT)!r})
        print("drawing", flush=True)
        sp.render(model, quality="best", paths=100_000)
    """
    with start_python(code, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            child.stdout.readline()
            time.sleep(0.5)
            child.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in str(child.communicate(timeout=120)[1])
        finally:
            child.kill()
