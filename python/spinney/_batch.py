"""Draws many model files, as `spinney batch` does."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from . import _native, _options, _values
from ._progress import progress_bar
from ._values import PathLike
from ._workers import results_of


@dataclass(frozen=True)
class BatchResult:
    """How many models were drawn, how many an earlier run had drawn, and why the others failed."""

    drawn: int
    skipped: int
    failures: list[str]


def _path(path: PathLike, prefix: str = "") -> dict[str, str]:
    """Workers have other working folders."""
    return {"percent_encoded": prefix + quote(_values.path_bytes(os.path.abspath(path)))}


def _input(path: PathLike) -> dict[str, str]:
    is_list = isinstance(path, str) and path.startswith("@")
    return _path(str(path)[1:], "@") if is_list else _path(path)


def _views(views: int | Iterable[Sequence[float]], first: Sequence[float]) -> list[dict[str, Any]]:
    if not isinstance(views, Iterable):
        count = _values.whole(views, "views", 1, 10_000)
        views = [(first[0] + 360 * index / count, first[1]) for index in range(count)]
    angles = _values.floats(list(views), "views", (-1, 2)).tolist()
    digits = len(str(len(angles) - 1))
    return [
        {"name": f"{index:0{digits}d}", "azimuth": azimuth, "elevation": elevation}
        for index, (azimuth, elevation) in enumerate(angles)
    ]


def _each(options: dict[str, Any], orbit: Sequence[float] | None) -> dict[str, Any]:
    """The job's JSON has other spellings for a few keywords."""
    each = dict(options)
    camera = dict(each.pop("camera", {}))
    for key in ("fov", "radius", "projection"):
        if key in each:
            camera[key] = each.pop(key)
    if orbit is not None:
        camera["orbit"] = {"azimuth": orbit[0], "elevation": orbit[1]}
    if "size" in each:
        each["size"] = dict(zip(("width", "height"), _values.size_of(each["size"]), strict=True))
    if tracing := {key: each.pop(key) for key in _options.TRACING_KEYWORDS if key in each}:
        given = _options.tracing_of(**tracing)
        each["tracing"] = {key: value for key, value in given.items() if value is not None}
    if "sun" in each:
        angles = _values.triple(each["sun"], "sun")
        each["sun"] = dict(zip(("azimuth", "elevation", "lux"), angles, strict=True))
    if (environment := each.get("environment", "studio")) != "studio":
        each["environment"] = "none" if environment in (None, "none") else _path(environment)
    if "background" in each:
        background = each.pop("background")
        backdrop, photograph = _options.background_of(background)
        if photograph is not None:
            each["backplate"] = _path(background)
        else:
            each["background"] = background if isinstance(backdrop, bool) else backdrop
    return {**each, "camera": camera}


def _text_of(job: dict[str, Any]) -> str:
    return json.dumps({"spinney_job": 1, "batch": job})


def _run(job: dict[str, Any], on_step: Any = None) -> BatchResult:
    return BatchResult(*_native.run_batch(_text_of(job), on_step))


def _run_on_dask(job: dict[str, Any], client: Any, shards: int, progress: bool) -> BatchResult:
    """Each shard is one task. A last run gathers their reports, and tries their failures again."""
    own = {**job, "workers": job["workers"] or 1, "shard_count": shards}
    own["each"] = {"loading": {"threads": 1}, **job["each"]}  # Dask runs a task on each core.
    skipped = 0
    calls = [({**own, "shard": shard},) for shard in range(shards)]
    with (
        results_of(_run, calls, 0, client) as results,
        progress_bar(shards, 0, "shard", progress) as bar,
    ):
        for result in results:
            skipped += result.skipped if isinstance(result, BatchResult) else 0
            bar.update()
    with results_of(_run, [({**job, "redo": False},)], 0, client) as results:
        last = next(results)
    if not isinstance(last, BatchResult):
        raise _native.Error("the workers were killed while they gathered the batch's report")
    return BatchResult(last.drawn + last.skipped - skipped, skipped, last.failures)


def batch(
    inputs: PathLike | Iterable[PathLike],
    folder: PathLike,
    *,
    views: int | Iterable[Sequence[float]] | None = None,
    orbit: Sequence[float] | None = None,
    outputs: Mapping[str, str] | None = None,
    format: str = "png",
    redo: bool = False,
    workers: int = 0,
    client: Any = None,
    shards: int = 64,
    progress: bool = True,
    **options: Any,
) -> BatchResult:
    """Draws files, folders of them and "@" lists into `folder`, each in a process of its own.

    `views` is a number of orbits, or a list of (azimuth, elevation). `outputs` maps an output to
    the end of its files' names, as in `{"depth": "depth.npy", "transforms": "transforms.json"}`.
    Other keywords are those of `render`, such as `size` and `normalize`, or the keys of a render
    job's JSON. What an earlier run has drawn is skipped, unless `redo`.

    Given a Dask `client` or a scheduler's address, it runs there as `shards` tasks. The workers
    must see the inputs and the folder at the same paths.
    """
    given = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    job = {
        "inputs": [_input(path) for path in given],
        "folder": _path(folder),
        "each": {**_each(options, orbit), "outputs": dict(outputs or {})},
        "format": format,
        "views": [] if views is None else _views(views, orbit or (30, 20)),
        "workers": _values.whole(workers, "workers"),
        "redo": bool(redo),
    }
    _native.check_batch(_text_of(job))
    if client is not None:
        return _run_on_dask(job, client, _values.whole(shards, "shards", 1), progress)
    with progress_bar(None, 0, "model", progress) as bar:

        def on_step(done: int, count: int) -> None:
            bar.total = count
            bar.update(done - bar.n)

        return _run(job, on_step)
