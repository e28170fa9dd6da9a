"""Cross-build Rigkiln's libraries for Windows, from Debian's source packages. A stopped run goes on where it was."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

from recipes import LIBRARIES, Library, Source

HERE = Path(__file__).parent


def download(cache: Path, source: Source) -> Path:
    """Return the upstream archive of a source package, checked against the hash in Debian's signed index."""
    folder = cache / "downloads" / source.suite / source.package
    if kept := list(folder.glob("*.orig.tar.*")):
        return kept[0]
    apt = [str(HERE.parent / "debian_apt.sh"), str(cache / "apt" / source.suite), "deb-src", source.suite]
    listed = subprocess.check_output([*apt, "source", "--only-source", "--print-uris", source.package], text=True)
    address, name, _, digest = next(
        line.split() for line in listed.splitlines() if ".orig.tar." in line and ".asc " not in line
    )
    with urllib.request.urlopen(address.strip("'")) as response:
        archive = response.read()
    algorithm, expected = digest.split(":")
    if hashlib.new(algorithm.lower(), archive).hexdigest() != expected:
        sys.exit(f"{name} does not have the hash that Debian lists")
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "partial").write_bytes(archive)
    return (folder / "partial").rename(folder / name)


def unpack(cache: Path, source: Source, into: Path) -> None:
    if into.exists():
        return
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        subprocess.run(["tar", "--extract", "--file", download(cache, source), "--directory", scratch], check=True)
        into.parent.mkdir(parents=True, exist_ok=True)
        (next(Path(scratch).iterdir()) / source.folder).rename(into)


def copy_matches(folder: Path, pattern: str, into: Path) -> None:
    matches = list(folder.glob(pattern))
    if not matches:
        sys.exit(f"{folder} has no {pattern}")
    into.mkdir(parents=True, exist_ok=True)
    for path in matches:
        if path.is_dir():
            shutil.copytree(path, into / path.name, dirs_exist_ok=True)
        else:
            shutil.copy(path, into)


def compile_library(library: Library, work: Path, target: Path) -> None:
    variables = [
        "CMAKE_BUILD_TYPE=Release",
        "CMAKE_POLICY_VERSION_MINIMUM=3.5",
        "BUILD_TESTING=OFF",
        f"BUILD_SHARED_LIBS={library.is_shared}",
        f"CMAKE_INSTALL_PREFIX={target}",
        f"CMAKE_PREFIX_PATH={target}",
        f"CMAKE_TOOLCHAIN_FILE={HERE / 'mingw.cmake'}",
        *library.options.split(),
    ]
    folders: list[str | Path] = ["-S", work / "source", "-B", work / "build"]
    steps: list[list[str | Path]] = [
        ["cmake", "-G", "Ninja", *folders, *(f"-D{variable}" for variable in variables)],
        ["cmake", "--build", work / "build", "--parallel", str(os.cpu_count()), "--", "-k", "0"],
        ["cmake", "--install", work / "build", "--strip"],
    ]
    with (work / "log").open("w") as log:
        for step in steps:
            if subprocess.run(step, stdout=log, stderr=subprocess.STDOUT, check=False).returncode != 0:
                sys.exit(f"{library.name} did not build; see {log.name}")


def install(cache: Path, library: Library) -> None:
    work = cache / "work" / library.name
    source = work / "source"
    target = cache / "target"
    unpack(cache, library.source, source)
    for folder, bundled in library.bundles.items():
        unpack(cache, bundled, source / folder)
    if library.cmake_file:
        shutil.copy(HERE / library.cmake_file, source / "CMakeLists.txt")
    for name, line in library.appends.items():
        (source / name).parent.mkdir(exist_ok=True)
        if line not in (text := (source / name).read_text() if (source / name).exists() else ""):
            (source / name).write_text(f"{text}\n{line}\n")
    for pattern, folder in library.headers.items():
        copy_matches(source, pattern, target / "include" / folder)
    if not library.headers:
        compile_library(library, work, target)
    copy_matches(source, library.licences, target / "share/licences" / library.name)
    shutil.rmtree(work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the libraries to build; all of them if none is named")
    names = parser.parse_args().names
    cache = Path(os.environ["RIGKILN_WINDOWS"])
    (cache / "built").mkdir(parents=True, exist_ok=True)
    for library in LIBRARIES:
        record = cache / "built" / library.name
        if (not names or library.name in names) and (not record.exists() or record.read_text() != repr(library)):
            print(f"building {library.name} for Windows", file=sys.stderr)
            install(cache, library)
            record.write_text(repr(library))


if __name__ == "__main__":
    main()
