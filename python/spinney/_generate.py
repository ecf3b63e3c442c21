"""Makes a data set on many cores or machines."""

import hashlib
import os
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from . import _native, _values
from ._camera import Camera
from ._progress import progress_bar
from ._scene import Scene
from ._values import PathLike
from ._workers import Crash, results_of
from ._writer import Encoder, FrameWriter, Sample, Writer, sample_of

MakeScene = Callable[[int, int], Scene | tuple[Scene, Camera]]
MOST_FAILURES_IN_A_ROW = 16


def seed_of_frame(seed: int, index: int) -> int:
    """It has 32 bits, which every generator takes, and no two frames of a run share one."""
    key = hashlib.sha256(str(seed).encode()).digest()
    start, step = int.from_bytes(key[:4], "big"), int.from_bytes(key[4:8], "big") | 1
    return (start + step * index) % 2**32


def _draw(
    make_scene: MakeScene, options: dict[str, Any], encoder: Encoder, index: int, seed: int
) -> Sample | str:
    try:
        made = make_scene(index, seed)
        scene, camera = made if isinstance(made, tuple) else (made, None)
        return sample_of(encoder, scene, camera, options)
    except _native.Error as error:
        return str(error)


def generate(
    make_scene: MakeScene,
    count: int,
    writer: Writer | PathLike,
    *,
    seed: int = 0,
    workers: int | None = None,
    client: Any = None,
    progress: bool = True,
    **options: Any,
) -> dict[int, str]:
    """Fills a writer, or a folder of pictures, up to `count` frames, and closes it.

    `make_scene(index, seed)` returns a scene, or a scene and a camera. It must depend on nothing
    but those two numbers; the files are then the same however the work is split or interrupted.
    The other keywords go to `Scene.render`.

    It runs in `workers` processes, by default one for each core, or with 0 in this one. Given a
    Dask `client` or a scheduler's address, it runs there. Only this process writes files.

    A frame that meets a bad file, or crashes its process, is left out with a warning. The result
    has the reason for each by its index. 16 in a row, or any other exception, stop the run.
    """
    with FrameWriter(writer) if isinstance(writer, str | os.PathLike) else writer as own:
        if workers is not None and client is not None:
            raise ValueError("give workers or client, not both")
        processes = _native.usable_cpus() if workers is None else _values.whole(workers, "workers")
        if client is not None or processes > 1:
            options = {"threads": 1, **options}
        seed, indices = _values.seed_of(seed), own.remaining(count)
        if own._last_seed not in (None, seed):
            raise ValueError(f"{own.folder} was begun with the seed {own._last_seed}, not {seed}")
        draw = partial(_draw, make_scene, options)
        calls = ((own._encoder(), index, seed_of_frame(seed, index)) for index in indices)
        with (
            results_of(draw, calls, min(processes, len(indices)), client) as results,
            progress_bar(count, min(own.count, count), "frame", progress) as bar,
        ):
            return _commit_all(zip(indices, results, strict=True), own, seed, bar)


def _commit_all(
    results: Iterable[tuple[int, Any]], writer: Writer, seed: int, bar: Any
) -> dict[int, str]:
    """Failures are journalled only once a later frame has worked, so that a rerun can mend them."""
    failures: dict[int, str] = {}
    for index, result in results:
        if isinstance(result, Sample):
            for error in failures.values():
                writer._commit(Sample(), seed=seed, error=error)
            failures.clear()
            writer._commit(result, seed=seed)
        else:
            failures[index] = "its process crashed" if isinstance(result, Crash) else result
            if len(failures) == MOST_FAILURES_IN_A_ROW:
                raise _native.Error(f"{len(failures)} frames in a row failed: {failures[index]}")
            warnings.warn(f"frame {index} is left out: {failures[index]}", stacklevel=3)
        bar.update()
    if failures and writer.count == 0:
        raise _native.Error(f"every frame failed: {failures[0]}")
    return writer.failures | failures
