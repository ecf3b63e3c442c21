"""Progress bars."""

import importlib.util
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

SECONDS_UNSHOWN = 2


class NoBar(AbstractContextManager["NoBar"]):
    n = 0

    def update(self, steps: int = 1) -> None:
        pass

    def __exit__(self, *exception: object) -> None:
        pass


def progress_bar(total: int | None, done: int, unit: str, shows: bool | None) -> Any:
    """It takes tqdm. With `shows` None, it shows only on a terminal or in a notebook."""
    if importlib.util.find_spec("tqdm") is None:
        return NoBar()
    from tqdm.auto import tqdm  # It takes as long to import as all of Spinney.

    return tqdm(total=total, initial=done, unit=unit, disable=None if shows is None else not shows)


@contextmanager
def following(share: Callable[[], float], shows: bool | None) -> Iterator[None]:
    """Shows a share from 0 to 1 while the caller waits for native work, if that takes long."""
    done = threading.Event()

    def follow() -> None:
        if done.wait(SECONDS_UNSHOWN):
            return
        with progress_bar(100, int(100 * share()), "%", shows) as bar:
            while not done.wait(0.25):
                bar.update(max(int(100 * share()) - bar.n, 0))
            bar.leave = False

    follower = threading.Thread(target=follow, daemon=True)
    follower.start()
    try:
        yield
    finally:
        done.set()
        follower.join()
