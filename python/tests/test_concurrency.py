import multiprocessing
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import EXAMPLES, FRONT, random_scene, run_python, start_python
from numpy.testing import assert_array_equal

import spinney as sp


def color_of(model):
    return sp.render(model, FRONT).color


def test_threads_may_share_a_scene_while_others_change_it():
    scene = random_scene(0, 1)
    expected = scene.render().color

    def work(index):
        node = scene.add(None if index % 2 else sp.Sun((0, -1, 0), 0))
        color = scene.render().color
        scene.remove(node)
        return color

    with ThreadPoolExecutor(6) as pool:
        for color in pool.map(work, range(120)):
            assert_array_equal(color, expected)


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_draw_the_same_while_a_thread_is_drawing(method):
    model = sp.load(EXAMPLES / "robot.json")
    expected, stop = color_of(model), threading.Event()

    def keep_drawing():
        while not stop.is_set():
            color_of(model)

    thread = threading.Thread(target=keep_drawing)
    thread.start()
    try:
        for _ in range(8 if method == "fork" else 1):
            with multiprocessing.get_context(method).Pool(2) as pool:
                for color in pool.map_async(color_of, [model] * 4).get(120):
                    assert_array_equal(color, expected)
    finally:
        stop.set()
        thread.join()


# None would end in good time. The other thread can only speak if the GIL is released.
LONG_CALLS = {
    "drawing": "sp.render(sp.Mesh.sphere(), size=(4000, 4000), aperture=0.1, focus=2, "
    "blur_samples=4096)",
    "generating": "sp.generate(lambda index, seed: time.sleep(600), 9, 'out', progress=False)",
    "loading": "sp.load('slow.dae')",
}

# Each node holds the next twice, and Assimp makes every copy.
DOUBLING = '<node id="n{0}"><instance_node url="#n{1}"/><instance_node url="#n{1}"/></node>'
SLOW = f"""<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <library_nodes>{"".join(DOUBLING.format(at, at + 1) for at in range(40))}<node id="n40"/>
  </library_nodes><library_visual_scenes>
    <visual_scene id="s"><node><instance_node url="#n0"/></node></visual_scene>
  </library_visual_scenes><scene><instance_visual_scene url="#s"/></scene>
</COLLADA>"""


@pytest.mark.parametrize("name", LONG_CALLS)
def test_ctrl_c_stops_long_calls_and_leaves_the_package_usable(name, tmp_path):
    (tmp_path / "slow.dae").write_text(SLOW)
    code = f"""
        import signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, print, ["busy"], {{"flush": True}}).start()
        try:
            {LONG_CALLS[name]}
        except KeyboardInterrupt:
            print(sp.render(sp.Mesh.box(), FRONT).color[15, 20, 3])
        """
    with start_python(code, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout.readline() == "busy\n"
            process.send_signal(signal.SIGINT)
            assert process.communicate(timeout=60)[0] == "255\n"
        finally:
            process.kill()


def test_the_interpreter_may_fork_and_end_while_threads_queue_for_a_scene():
    code = """
        import os, threading
        scene = random_scene(0, 1)
        def draw():
            while True:
                scene.render()
                scene.nodes[0].position = (0, 0, 0)
        def fork(moment=None):
            if os.fork() == 0:
                os._exit(0)
            os.wait()
        for _ in range(3):
            threading.Thread(target=draw, daemon=True).start()
        for _ in range(10):
            time.sleep(0.02)
            fork()
        scene.render(motion_blur=fork, blur_samples=1)
        print("done")
        """
    assert run_python(code) == "done\n"


def test_memory_is_flat_over_many_frames_and_scenes():
    code = """
        def resident():
            return int(Path("/proc/self/statm").read_text().split()[1]) * 4096

        def growth(count, step):
            for index in range(count):
                if index == count // 10:
                    before = resident()
                step(index)
            return resident() - before

        def make_a_scene(index):
            scene = random_scene(index, index)
            scene.add(model).pose(0, 0.1)
            scene.render(outputs=["color", "objects"], ground=index % 5 == 0, threads=1)

        def draw_a_frame(index):
            node = scene.add(square, label=1, matrix=placed(index % 3))
            scene.render(camera, ["color", "depth", "ids"], samples=1, threads=1)
            scene.remove(node)

        model, square = sp.load(EXAMPLES / "robot.json"), sp.Mesh(*SQUARE)
        scene, camera = scene_of(square), sp.Camera.look_at((0, 0, 9), size=(8, 8))
        print(growth(1000, make_a_scene), growth(100_000, draw_a_frame))
        """
    assert np.max([int(word) for word in run_python(code).split()]) < 2**21
