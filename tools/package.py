"""Write dist/rigkiln-VERSION-linux-ARCH.tar.xz: the built program with the libraries and Qt plugins that it needs.

Everything that comes from the conda environment is carried. The C library and the graphics drivers are the system's.
"""

import argparse
import json
import os
import platform
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build/bin/rigkiln"
PLUGINS = (
    "platforms/libqxcb.so",
    "platforms/libqwayland.so",
    "platforms/libqoffscreen.so",
    "platforms/libqvkkhrdisplay.so",  # Vulkan with no display.
    "platforms/libqeglfs.so",  # OpenGL with no display.
    "xcbglintegrations/*.so",
    "wayland-shell-integration/libxdg-shell.so",
    "wayland-graphics-integration-client/libqt-plugin-wayland-egl.so",
    "wayland-decoration-client/libbradient.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
    "iconengines/libqsvgicon.so",
    *(f"imageformats/libq{name}.so" for name in ("jpeg", "svg", "tga", "tiff", "webp")),
)
# Qt opens it by name, so no file links to it.
VULKAN_LOADER = "libvulkan.so.1"


def needed_libraries(binary: Path, prefix: Path) -> dict[str, Path]:
    """The environment's libraries that `binary` loads, by the names that it asks for."""
    listing = subprocess.check_output(["ldd", binary], text=True)
    found = {name: Path(path).resolve() for name, path in re.findall(r"(\S+) => (/.+) \(0x", listing)}
    return {name: path for name, path in found.items() if path.is_relative_to(prefix)}


def carry(source: Path, target: Path, libraries: Path) -> None:
    """Copy a binary, and have it look for its libraries relative to itself."""
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    subprocess.check_call(["strip", "--strip-unneeded", target])
    search = f"$ORIGIN/{os.path.relpath(libraries, target.parent)}"
    subprocess.check_call(["patchelf", "--force-rpath", "--set-rpath", search, target])


def bundled_packages(prefix: Path, carried: set[Path]) -> str:
    """A line for each conda package that a carried file comes from."""
    names = {path.relative_to(prefix).as_posix() for path in carried}
    records = [json.loads(path.read_text()) for path in sorted((prefix / "conda-meta").glob("*.json"))]
    used = [record for record in records if names.intersection(record["files"])]
    return "".join(f"{record['name']} {record['version']}: {record.get('license', 'see its source')}\n" for record in used)


def assemble(folder: Path, prefix: Path) -> None:
    plugin_root = prefix / "lib/qt6/plugins"
    plugins = [plugin for pattern in PLUGINS for plugin in sorted(plugin_root.glob(pattern))]
    libraries = {VULKAN_LOADER: (prefix / "lib" / VULKAN_LOADER).resolve()}
    for binary in (PROGRAM, *plugins):
        libraries |= needed_libraries(binary, prefix)
    carry(PROGRAM, folder / "bin/rigkiln", folder / "lib")
    for name, library in libraries.items():
        carry(library, folder / "lib" / name, folder / "lib")
    for plugin in plugins:
        carry(plugin, folder / "plugins" / plugin.relative_to(plugin_root), folder / "lib")
    (folder / "bin/qt.conf").write_text("[Paths]\nPrefix = ..\nPlugins = plugins\n")
    (folder / "BUNDLED.txt").write_text(bundled_packages(prefix, set(libraries.values())))
    (folder / "share/rigkiln").mkdir(parents=True)
    shutil.copy(ROOT / "resources/fonts.conf", folder / "share/rigkiln")
    shutil.copy(ROOT / "README.md", folder)
    shutil.copytree(ROOT / "docs", folder / "docs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the conda environment that the program was built in")
    prefix = parser.parse_args().prefix.resolve()
    version = subprocess.check_output([PROGRAM, "--version"], text=True).split()[-1]
    name = f"rigkiln-{version}-linux-{platform.machine()}"
    archive = ROOT / "dist" / f"{name}.tar.xz"
    archive.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        assemble(Path(scratch) / name, prefix)
        command = ["tar", "--sort=name", "--owner=0", "--group=0", "-C", scratch, "-cJf", archive, name]
        subprocess.check_call(command, env=os.environ | {"XZ_OPT": os.environ.get("XZ_OPT", "-T0")})
    print(f"{archive} ({archive.stat().st_size / 2**20:.1f} MiB)")


if __name__ == "__main__":
    main()
