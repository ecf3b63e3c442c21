"""Progress bars."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

SECONDS_UNSHOWN = 2


def progress_bar(total: int | None, done: int, unit: str, shows: bool | None) -> Any:
    """With `shows` None, it shows only on a terminal or in a notebook."""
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
