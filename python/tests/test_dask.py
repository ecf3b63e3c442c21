"""On a real scheduler and real workers, each a program of its own on the loopback interface."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from distributed import Client
from helpers import files_in, random_scene, wait_until

import spinney as sp

# Its node holds itself, which overflows Assimp's stack.
CRASHES_ASSIMP = """<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <library_nodes><node id="a"><instance_node url="#a"/></node></library_nodes>
  <library_visual_scenes>
    <visual_scene id="s"><node><instance_node url="#a"/></node></visual_scene>
  </library_visual_scenes>
  <scene><instance_visual_scene url="#s"/></scene>
</COLLADA>"""


@pytest.fixture
def cluster(tmp_path):
    """The scheduler's address, and the two workers, each of which has a nanny."""
    paths = os.pathsep.join([str(Path(__file__).parent), str(Path(sp.__file__).parents[1])])
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    processes = []

    def start(*arguments):
        command = [sys.executable, "-B", "-m", "dask", *arguments, *shared]
        environment = {**os.environ, "PYTHONPATH": paths, "DASK_TEMPORARY_DIRECTORY": str(tmp_path)}
        processes.append(subprocess.Popen(command, env=environment, start_new_session=True))

    try:
        file = tmp_path / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1")
        with Client(address) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, processes[1:]
    finally:
        for process in processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()


def test_a_worker_that_is_killed_loses_and_doubles_nothing(cluster, tmp_path):
    address, workers = cluster
    victim = workers[0].pid

    def make_scene(index, seed):
        (tmp_path / f"group-{os.getpgrp()}").touch()
        if index >= 20 and os.getpgrp() == victim:
            os.killpg(victim, signal.SIGKILL)  # With its nanny, in the middle of a frame.
        time.sleep(0.02)
        return random_scene(index, seed)

    assert sp.generate(make_scene, 80, sp.BopWriter("dask"), client=address, progress=False) == {}
    assert workers[0].wait(60) == -signal.SIGKILL
    assert len(list(tmp_path.glob("group-*"))) == 2
    sp.generate(random_scene, 80, sp.BopWriter("here"), progress=False)
    assert files_in("dask") == files_in("here")


def test_a_model_that_crashes_its_reader_costs_only_itself(cluster, tmp_path):
    models = tmp_path / "models"
    models.mkdir()
    for index in range(5):
        random_scene(0, index).save(models / f"{index}.glb")
    (models / "crash.dae").write_text(CRASHES_ASSIMP)

    def make_scene(index, seed):
        if index == 4:
            os.abort()  # As a reader of the user's own might.
        return sp.load(models / "crash.dae") if index == 2 else random_scene(index, seed)

    with Client(cluster[0]) as client:
        options = {"size": (32, 32), "views": 2, "progress": False}
        result = sp.batch(models, "dask", client=client, shards=3, **options)
        with pytest.warns(UserWarning, match="is left out"):
            failures = sp.generate(make_scene, 8, "frames", client=client, progress=False)
    assert (result.drawn, result.skipped, len(result.failures)) == (5, 0, 1)
    assert "crashed" in result.failures[0]
    assert list(failures) == [2, 4]
    assert all("crashed" in cause for cause in failures.values())
    assert len(os.listdir("frames/color")) == 6

    sp.batch(models, "here", **options)
    dask, here = (
        {name: content for name, content in files_in(folder).items() if name.endswith(".png")}
        for folder in ("dask", "here")
    )
    assert (len(dask), dask) == (10, here)
