"""The build backend that pip calls (PEP 517).

make builds the package's folder. This adds the metadata, the command and the licences, and
auditwheel then adds the shared libraries that not every Linux has. The settings, which pip takes as
--config-settings, are `build`, the folder to build in, and `compression`, a level from 0 to 9.
"""

import os
import re
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
VERSION = re.findall(r'GK_VERSION "(.*)"', (ROOT / "include/graphkiln/api.h").read_text())[0]
NAME = f"graphkiln-{VERSION}"
TAG = "cp311-abi3-" + sysconfig.get_platform().replace("-", "_")
PROGRAMS = ("_native.abi3.so", "graphkiln", "graphkiln-arrow")
# auditwheel leaves these to the system.
SYSTEM_LIBRARY = re.compile(r"/lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z)\.so")
SOURCES = "CHANGELOG.md LICENSE Makefile README.md pyproject.toml docs include src tools".split()

Settings = dict[str, str] | None


def metadata() -> str:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    fields = [
        ("Metadata-Version", "2.1"),
        ("Name", project["name"]),
        ("Version", VERSION),
        ("Summary", project["description"]),
        ("License", project["license"]["text"]),
        ("Requires-Python", project["requires-python"]),
        ("Description-Content-Type", "text/markdown"),
    ]
    head = "".join(f"{name}: {value}\n" for name, value in fields)
    return f"{head}\n{(ROOT / project['readme']).read_text()}"


def run(*command: str | Path, env: dict[str, str] | None = None) -> None:
    if subprocess.run(command, cwd=ROOT, env=env).returncode:
        sys.exit(
            f"graphkiln cannot be built, because {Path(command[0]).name} has failed; see above"
        )


def make(build: str) -> Path:
    """Returns the package's folder."""
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    run("sh", "tools/install-packages", "build", *([] if has_headers else ["python"]))
    # make may need pip to fetch Arrow, and pip's isolation of a build hides pip itself.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    find_pip = [sys.executable, "-c", "import pip"]
    has_pip = subprocess.run(find_pip, env=environment, capture_output=True).returncode == 0
    run(
        "make",
        f"-j{len(os.sched_getaffinity(0))}",
        f"BUILD={build}",
        f"PYTHON_INCLUDE={sysconfig.get_path('include')}",
        *([f"PYTHON={sys.executable}"] if has_pip else []),
        "python-package",
        env=environment,
    )
    return ROOT / build / "python/graphkiln"


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, capture_output=True, text=True).stdout


def debian_packages(package: Path) -> set[str]:
    """Returns those whose code the wheel has: the shared libraries, xxHash and D3."""
    linked = output_of("ldd", *(package / name for name in PROGRAMS))
    found = re.findall(r"=> (/\S+)", linked)
    shipped = {os.path.realpath(path) for path in found if not SYSTEM_LIBRARY.search(path)}
    # dpkg knows some of the files in /usr/lib by their names in /lib.
    paths = [*shipped, *(path.removeprefix("/usr") for path in shipped)]
    modules = re.findall(r"^D3_MODULES = (.*)", (ROOT / "Makefile").read_text(), re.M)[0].split()
    owners = re.findall(r"^([^: ]+):", output_of("dpkg-query", "-S", *paths), re.M)
    return {*owners, "libxxhash-dev", *(f"node-d3-{name}" for name in modules)}


def licences(package: Path) -> Iterator[tuple[str, Path]]:
    yield "LICENSE", ROOT / "LICENSE"
    for library in package.glob("libarrow.so.*"):
        for notice in (library.resolve().parents[1] / "licenses").iterdir():
            yield f"arrow/{notice.name}", notice
    if not shutil.which("dpkg-query"):
        print("This is not Debian, so add the libraries' licences before you pass the wheel on.")
        return
    for name in debian_packages(package):
        notice = Path("/usr/share/doc", name, "copyright")
        if notice.exists():
            yield f"{name}/copyright", notice
            for cited in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text()):
                if Path(cited).exists():
                    yield f"common-licenses/{Path(cited).name}", Path(cited)


def write_plain_wheel(package: Path, scratch: Path) -> Path:
    """Returns a wheel that still needs this system's libraries. auditwheel fills in its RECORD."""
    files = {f"graphkiln/{file.name}": file for file in package.iterdir() if file.is_file()}
    for name in PROGRAMS:
        if (package / name).exists():
            files[f"graphkiln/{name}"] = scratch / name
            run("strip", "--strip-unneeded", package / name, "-o", scratch / name)
    files[f"{NAME}.data/scripts/graphkiln"] = ROOT / "tools/python/launcher"
    files |= {f"{NAME}.dist-info/licenses/{name}": file for name, file in licences(package)}
    texts = {
        f"{NAME}.dist-info/METADATA": metadata(),
        f"{NAME}.dist-info/WHEEL": "Wheel-Version: 1.0\nGenerator: graphkiln\n"
        f"Root-Is-Purelib: false\nTag: {TAG}\n",
    }
    record = f"{NAME}.dist-info/RECORD"
    texts[record] = "".join(f"{name},,\n" for name in [*files, *texts, record])
    path = scratch / f"{NAME}-{TAG}.whl"
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as wheel:
        for name, file in sorted(files.items()):
            wheel.write(file, name)
        for name, text in texts.items():
            wheel.writestr(name, text)
    return path


def build_wheel(
    wheel_directory: str, config_settings: Settings = None, metadata_directory: str | None = None
) -> str:
    settings = config_settings or {}
    package = make(settings.get("build", "build"))
    with tempfile.TemporaryDirectory() as scratch:
        plain = write_plain_wheel(package, Path(scratch))
        repaired = Path(scratch, "repaired")
        level = settings.get("compression", "6")
        run(sys.executable, "-m", "auditwheel", "repair", "-z", level, "-w", repaired, plain)
        (wheel,) = repaired.iterdir()
        shutil.move(wheel, Path(wheel_directory, wheel.name))
    return wheel.name


def prepare_metadata_for_build_wheel(
    metadata_directory: str, config_settings: Settings = None
) -> str:
    folder = Path(metadata_directory, f"{NAME}.dist-info")
    folder.mkdir()
    (folder / "METADATA").write_text(metadata())
    return folder.name


def build_sdist(sdist_directory: str, config_settings: Settings = None) -> str:
    path = Path(sdist_directory, f"{NAME}.tar.gz")
    with tempfile.NamedTemporaryFile("w") as info, tarfile.open(path, "w:gz") as archive:
        print(metadata(), end="", file=info, flush=True)
        archive.add(info.name, f"{NAME}/PKG-INFO")
        for name in SOURCES:
            archive.add(
                ROOT / name,
                f"{NAME}/{name}",
                filter=lambda entry: None if "__pycache__" in entry.name else entry,
            )
    return path.name
