"""The build backend (PEP 517) that pip calls. It needs nothing but Python's own library.

As a program, it packs a build that is already made: backend.py BUILD_FOLDER OUT_FOLDER.
"""

import base64
import hashlib
import io
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

import bundling

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
VERSION = re.findall(r"project\(spinney VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
NAME = f"spinney-{VERSION}"
PYTHON = f"cp{sysconfig.get_config_var('py_version_nodot')}"
SYSTEM_PYTHON = Path("/usr/bin/python3")
GLIBC = platform.libc_ver()[1].replace(".", "_")
TAG = f"{PYTHON}-{PYTHON}{sys.abiflags}-manylinux_{GLIBC}_{platform.machine()}"


def metadata() -> bytes:
    fields = (HERE / "METADATA.in").read_bytes().replace(b"@version@", VERSION.encode())
    return fields + (ROOT / "README.md").read_bytes()


def compile_for_this_python() -> Path:
    # The scripts build for the system's Python, and what they have compiled serves here too.
    python = Path(sys.executable)
    build = ROOT / "build" / f"release-{PYTHON}"
    if python.resolve() == SYSTEM_PYTHON.resolve():
        python, build = SYSTEM_PYTHON, ROOT / "build/release"
    if os.geteuid() == 0:  # Under pip, nobody would see sudo ask for a password.
        subprocess.run([ROOT / "scripts/install-packages", "python"], check=True)

    configure = ["cmake", "-S", str(ROOT), "-B", str(build), "-DSPINNEY_PYTHON=ON"]
    configure.append(f"-DPython_EXECUTABLE={python}")
    if not (build / "build.ninja").exists():
        configure += ["--preset", "release", "-DSPINNEY_TESTS=OFF"]
    has_tools = all(map(shutil.which, ("cmake", "patchelf")))
    if not has_tools or subprocess.run(configure, check=False).returncode != 0:
        sys.exit(
            "Building Spinney takes system packages. In a clone of its repository, run "
            '"scripts/install-packages python", and then try again.'
        )
    jobs = str(len(os.sched_getaffinity(0)))
    targets = ["spinney_cli", "spinney_python"]
    subprocess.run(["cmake", "--build", build, "-j", jobs, "--target", *targets], check=True)
    return build


def lay_out(build: Path, tree: Path) -> None:
    package = tree / "spinney"
    shutil.copytree(ROOT / "python/spinney", package, ignore=shutil.ignore_patterns("__pycache__"))
    (package / "bin").mkdir()
    module = f"_native{sysconfig.get_config_var('EXT_SUFFIX')}"
    natives = {
        package / module: build / "python/spinney" / module,
        package / "bin/spinney": build / "bin/spinney",
    }
    for copy, built in natives.items():
        subprocess.run(["strip", "-o", copy, built], check=True)

    opened = (build / "packaging/opened_libraries.txt").read_text().splitlines()
    libraries = bundling.libraries_of(natives, [Path(line) for line in opened])
    bundling.bundle(libraries, tree / "spinney.libs", list(natives))

    command = tree / f"{NAME}.data/scripts/spinney"
    command.parent.mkdir(parents=True)
    shutil.copyfile(HERE / "command.py", command)
    command.chmod(0o755)

    info = tree / prepare_metadata_for_build_wheel(str(tree))
    (info / "licenses").mkdir()
    shutil.copyfile(ROOT / "LICENSE", info / "licenses/spinney")
    bundling.copy_licenses(libraries, info / "licenses")


def pack(build: Path, folder: Path) -> str:
    wheel = folder / f"{NAME}-{TAG}.whl"
    record = f"{NAME}.dist-info/RECORD"
    with tempfile.TemporaryDirectory() as tree:
        lay_out(build, Path(tree))
        rows = []
        with zipfile.ZipFile(wheel, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for file in sorted(filter(Path.is_file, Path(tree).rglob("*"))):
                name = file.relative_to(tree)
                archive.write(file, name)
                digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
                rows.append(f"{name},sha256={digest.decode().rstrip('=')},{file.stat().st_size}\n")
            archive.writestr(record, "".join(rows) + f"{record},,\n")
    return wheel.name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: object = None
) -> str:
    info = Path(metadata_directory, f"{NAME}.dist-info")
    info.mkdir()
    (info / "METADATA").write_bytes(metadata())
    (info / "WHEEL").write_text(
        f"Wheel-Version: 1.0\nGenerator: spinney\nRoot-Is-Purelib: false\nTag: {TAG}\n"
    )
    return info.name


def build_wheel(
    wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None
) -> str:
    return pack(compile_for_this_python(), Path(wheel_directory))


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    archive_name = f"{NAME}.tar.gz"
    tracked = bundling.output_of("git", "-C", ROOT, "ls-files", "-z").split("\0")[:-1]
    with tarfile.open(Path(sdist_directory, archive_name), "w:gz") as archive:
        for name in tracked:
            archive.add(ROOT / name, f"{NAME}/{name}")
        fields = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        fields.size = len(metadata())
        archive.addfile(fields, io.BytesIO(metadata()))
    return archive_name


if __name__ == "__main__":
    print(pack(Path(sys.argv[1]), Path(sys.argv[2])))
