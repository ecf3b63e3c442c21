"""Puts the shared libraries that native files need beside them, as auditwheel does.

Each library gets a name of its own, so that it cannot be taken for another package's copy. The
names also occur in calls of dlopen and in the programs that Spinney embeds, where neither
auditwheel nor patchelf looks. So they keep their length, and are replaced wherever they occur.
"""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Every system of a manylinux tag has these.
OF_THE_SYSTEM = re.compile(r"lib(c|dl|gcc_s|m|pthread|rt|stdc\+\+|z)\.so\.\d+")
# Their code is compiled in, so no linker's list names them.
COMPILED_IN = ("libcli11-dev", "libglm-dev", "libhwy-dev", "libxxhash-dev", "pybind11-dev")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def libraries_of(linked: Iterable[Path], opened: list[Path]) -> dict[str, Path]:
    """By soname: those that are opened on first use, and all that they and the files link."""
    found = {output_of("patchelf", "--print-soname", path).strip(): path for path in opened}
    for name, path in re.findall(r"(\S+) => (.+) \(0x", output_of("ldd", *linked, *opened)):
        if not OF_THE_SYSTEM.fullmatch(name):
            found[name] = Path(path).resolve()
    return found


def private_name(soname: bytes) -> bytes:
    return b"spn" + soname[3:]


def bundle(libraries: dict[str, Path], folder: Path, users: list[Path]) -> None:
    """Copies the libraries into the folder, and changes them and their users to look there."""
    folder.mkdir()
    copies = [
        Path(shutil.copyfile(path, folder / private_name(name.encode()).decode()))
        for name, path in libraries.items()
    ]
    names = re.compile(b"|".join(re.escape(name.encode() + b"\0") for name in libraries))
    for file in users + copies:
        file.write_bytes(names.sub(lambda match: private_name(match[0]), file.read_bytes()))
        search_path = os.path.join("$ORIGIN", os.path.relpath(folder, file.parent))
        output_of("patchelf", "--set-rpath", search_path, file)


def copy_licenses(libraries: dict[str, Path], folder: Path) -> None:
    """Those of the libraries that came from Debian's packages."""
    if shutil.which("dpkg-query") is None:
        return
    search = ["dpkg-query", "--search", *map(str, libraries.values())]
    owners = subprocess.run(search, check=False, capture_output=True, text=True).stdout
    for package in {line.split(":")[0] for line in owners.splitlines()}.union(COMPILED_IN):
        text = Path("/usr/share/doc", package, "copyright")
        if text.exists():
            shutil.copyfile(text, folder / package)
