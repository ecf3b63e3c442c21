"""The record of a data set's finished frames."""

import fcntl
import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO
from weakref import WeakSet

from ._native import Error

Record = dict[str, Any]


def replace_file(path: Path, pieces: Iterable[str | bytes]) -> None:
    """A run that is killed leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.part")
    with temporary.open("wb") as file:
        file.writelines(piece.encode() if isinstance(piece, str) else piece for piece in pieces)
    temporary.replace(path)


_open_files: WeakSet[BinaryIO] = WeakSet()


def _close_in_child() -> None:
    """A fork must not write to its parent's journals, or keep them locked."""
    for file in _open_files:
        file.close()


os.register_at_fork(after_in_child=_close_in_child)


class Journal:
    """A heading, and then a line of JSON for each frame. A frame counts once its line is whole."""

    def __init__(self, path: Path, heading: Record) -> None:
        self._path = path
        path.parent.mkdir(parents=True, exist_ok=True)
        self._file = path.open("a+b", buffering=0)
        _open_files.add(self._file)
        try:
            self._take_over(heading)
        except BaseException:
            self._file.close()
            raise

    def _take_over(self, heading: Record) -> None:
        try:
            fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Error(f"{self._path.parent}: another writer has it open") from None
        with self._path.open("rb") as file:
            self._file.truncate(sum(len(line) for line in file if line.endswith(b"\n")))
        found = next(self._lines(), None)
        if found is None:
            self.append(heading)
        elif found != heading:
            raise ValueError(f"{self._path.parent} was begun as {found}, not as {heading}")

    def _lines(self) -> Iterator[Record]:
        with self._path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    yield json.loads(line)
                except ValueError as error:
                    raise Error(f"{self._path}: line {number} is damaged: {error}") from None

    def __iter__(self) -> Iterator[Record]:
        lines = self._lines()
        next(lines)
        yield from lines

    def append(self, record: Record) -> None:
        line = json.dumps(record, separators=(",", ":")).encode() + b"\n"
        end = self._file.seek(0, os.SEEK_END)
        if self._file.write(line) != len(line):
            self._file.truncate(end)
            raise Error(f"{self._path}: the disk is full")

    @property
    def is_closed(self) -> bool:
        return self._file.closed

    def close(self) -> None:
        fcntl.flock(self._file, fcntl.LOCK_UN)  # A fork may not yet have let go of it.
        self._file.close()
