"""Runs calls of one function in other processes: this machine's, or a Dask cluster's."""

import math
import multiprocessing
import os
import pickle
import signal
import time
import traceback
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import closing, contextmanager, suppress
from functools import lru_cache
from itertools import islice, starmap
from typing import Any

from . import _native

Function = Callable[..., Any]


class Crash:
    """The result of a call that ended its process, even when it ran alone."""


class Workers(ABC):
    crash: type[BaseException]

    @abstractmethod
    def submit(self, arguments: tuple[Any, ...]) -> Any:
        """Returns a future."""

    @abstractmethod
    def window(self) -> int:
        """How many calls keep them busy."""

    @abstractmethod
    def restart(self) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    def results(self, calls: Iterable[tuple[Any, ...]]) -> Generator[Any, None, None]:
        """In order, with only a few calls under way, so that memory does not grow with them."""
        waiting = iter(calls)
        running: deque[tuple[tuple[Any, ...], Any]] = deque()
        try:
            while True:
                for arguments in islice(waiting, max(self.window() - len(running), 0)):
                    running.append((arguments, self.submit(arguments)))
                if not running:
                    return
                try:
                    result = running[0][1].result()
                except self.crash:
                    yield from self._one_by_one(running)
                else:
                    running.popleft()
                    yield result
        finally:
            for _, future in running:
                future.cancel()

    def _one_by_one(self, running: deque[tuple[tuple[Any, ...], Any]]) -> Iterator[Any]:
        """A crash takes innocent calls with it, and only running each alone tells which it was."""
        for _, future in running:
            future.cancel()
        self.restart()
        while running:
            try:
                yield self.submit(running.popleft()[0]).result()
            except self.crash:
                self.restart()
                yield Crash()


class _Child:
    """What a process of the pool knows."""

    function: Function
    is_calling = False
    is_interrupted = False


def _interrupt(*_: object) -> None:
    """Between calls, an exception would break the pool's pipes."""
    _Child.is_interrupted = True
    if _Child.is_calling:
        raise KeyboardInterrupt


def _start_process(function: Function) -> None:
    _Child.function = function
    _native.end_with_parent()
    signal.signal(signal.SIGINT, _interrupt)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])


def _survives_pickling(error: Exception) -> bool:
    """One that does not would break the pool, and pass for a crash."""
    try:
        pickle.loads(pickle.dumps(error))
    except Exception:
        return False
    return True


def _call_inherited(*arguments: Any) -> Any:
    try:
        _Child.is_calling = True
        if _Child.is_interrupted:
            raise KeyboardInterrupt
        return _Child.function(*arguments)
    except Exception as error:
        if _survives_pickling(error):
            raise
        story = traceback.format_exc()
    finally:
        _Child.is_calling = False
    raise RuntimeError(story)


class LocalWorkers(Workers):
    """They are forked, so the function may be a lambda or a notebook's, and needs no pickling."""

    crash = BrokenProcessPool

    def __init__(self, function: Function, count: int) -> None:
        self._function, self._count = function, count
        self._pool = self._start()

    def _start(self) -> ProcessPoolExecutor:
        context = multiprocessing.get_context("fork")
        return ProcessPoolExecutor(self._count, context, _start_process, (self._function,))

    def submit(self, arguments: tuple[Any, ...]) -> Any:
        # A new process inherits the mask, so that nothing interrupts it before it is ready.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return self._pool.submit(_call_inherited, *arguments)
        except BrokenProcessPool as error:
            failed: Future[Any] = Future()
            failed.set_exception(error)
            return failed
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def window(self) -> int:
        return 4 * self._count

    def restart(self) -> None:
        self.close()
        self._pool = self._start()

    def close(self) -> None:
        for process in list((self._pool._processes or {}).values()):
            if process.pid and process.is_alive():
                with suppress(ProcessLookupError):
                    os.kill(process.pid, signal.SIGINT)
        self._pool.shutdown(cancel_futures=True)


_LARGE_FUNCTION = 1 << 18  # Bytes.
_unpickled = lru_cache(maxsize=1)(pickle.loads)


def _call_pickled(function: bytes, arguments: bytes) -> Any:
    """Dask would search objects for tasks, and wait for ever for one that does not unpickle."""
    return _unpickled(function)(*pickle.loads(arguments))


class DaskWorkers(Workers):
    """Dask does the scheduling, and runs again what a lost worker had."""

    def __init__(self, function: Function, client: Any) -> None:
        import cloudpickle
        import distributed

        self.crash = distributed.KilledWorker
        self._owns_client = isinstance(client, str)
        self._client = (
            distributed.Client(client, set_as_default=False) if self._owns_client else client
        )
        # A small function goes with each call: if all workers die at once, Dask can queue a task
        # for ever behind the calls that wait for it. A large one is a task and not scattered data,
        # so that it outlives the worker that holds it.
        self._function: Any = cloudpickle.dumps(function)
        if len(self._function) > _LARGE_FUNCTION:
            self._function = self._client.submit(bytes, self._function, pure=False)
        self._threads, self._counted_at = 0, -math.inf

    def submit(self, arguments: tuple[Any, ...]) -> Any:
        return self._client.submit(
            _call_pickled, self._function, pickle.dumps(arguments), pure=False
        )

    def window(self) -> int:
        if time.monotonic() > self._counted_at + 1:  # Workers come and go.
            self._threads, self._counted_at = (
                sum(self._client.nthreads().values()),
                time.monotonic(),
            )
        return max(4 * self._threads, 16)

    def restart(self) -> None:
        """Dask's nannies restart their workers."""

    def close(self) -> None:
        if not isinstance(self._function, bytes):
            self._function.release()
        if self._owns_client:
            self._client.close()


@contextmanager
def results_of(
    function: Function, calls: Iterable[tuple[Any, ...]], processes: int, client: Any
) -> Iterator[Iterator[Any]]:
    """With neither a client nor processes, or where Python allows none, calls are made here."""
    if client is None and (processes == 0 or multiprocessing.current_process().daemon):
        yield starmap(function, calls)
        return
    workers = LocalWorkers(function, processes) if client is None else DaskWorkers(function, client)
    with closing(workers), closing(workers.results(calls)) as results:
        yield results
