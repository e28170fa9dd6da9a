"""Write a portable archive and a .deb into dist/: the built program with the libraries and Qt plugins that it needs.

Everything that comes from the conda environment is carried. The C library and the graphics drivers are the system's.
"""

import argparse
import gzip
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import file_types
import shell_help

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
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


def add_desktop_files(share: Path, version: str) -> None:
    """What a system looks for under its own share/."""
    help = shell_help.read_help(PROGRAM)
    shutil.copytree(HERE / "share", share, dirs_exist_ok=True)
    kinds = file_types.read(ROOT / "resources/formats.json")
    desktop = "applications/org.rigkiln.Rigkiln.desktop"
    for name, content in {
        desktop: ((HERE / "share" / desktop).read_text() + file_types.desktop_line(kinds)).encode(),
        "mime/packages/org.rigkiln.Rigkiln.xml": file_types.mime_package(kinds),
        "icons/hicolor/scalable/apps/org.rigkiln.Rigkiln.svg": (ROOT / "resources/icons/rigkiln.svg").read_bytes(),
        "man/man1/rigkiln.1.gz": gzip.compress(shell_help.manual_page(help, version).encode(), mtime=0),
        "bash-completion/completions/rigkiln": shell_help.bash_completion(help).encode(),
        "zsh/vendor-completions/_rigkiln": shell_help.zsh_completion(help).encode(),
    }.items():
        (share / name).parent.mkdir(parents=True, exist_ok=True)
        (share / name).write_bytes(content)


def add_manual(folder: Path) -> None:
    """The manual's files keep their places, so that the links between them hold."""
    for pattern in (HERE.parent / "manual.txt").read_text().split():
        for file in ROOT.glob(pattern):
            target = folder / file.relative_to(ROOT)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, target)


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
    subprocess.check_call([sys.executable, HERE.parent / "licences.py", prefix, folder, folder])
    (folder / "share/rigkiln").mkdir(parents=True)
    shutil.copy(ROOT / "resources/fonts.conf", folder / "share/rigkiln")
    add_manual(folder)


def write_deb(root: Path, version: str) -> Path:
    """`root` has the program in opt/rigkiln."""
    add_desktop_files(root / "usr/share", version)
    links = {"usr/bin/rigkiln": "bin/rigkiln", "usr/share/doc/rigkiln/copyright": "BUNDLED.txt"}
    links |= {f"usr/share/doc/rigkiln/{name}": name for name in ("README.md", "CHANGELOG.md", "docs", "resources")}
    for link, target in links.items():
        (root / link).parent.mkdir(parents=True, exist_ok=True)
        (root / link).symlink_to(f"/opt/rigkiln/{target}")
    architecture = {"x86_64": "amd64", "aarch64": "arm64"}[platform.machine()]
    size = sum(path.lstat().st_size for path in root.rglob("*"))
    control = (HERE / "control").read_text().format(version=version, architecture=architecture, kibibytes=size // 1024)
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(control)
    subprocess.check_call(["chmod", "-R", "u+w,go-w,a+rX", root])  # Whatever the umask was.
    deb = ROOT / "dist" / f"rigkiln_{version}_{architecture}.deb"
    build = ["dpkg-deb", "--root-owner-group", "-Zxz", "-z2", "--build"]
    subprocess.check_call([*build, root, deb], stdout=subprocess.DEVNULL)
    return deb


def write_archive(folder: Path, version: str) -> Path:
    name = f"rigkiln-{version}-linux-{platform.machine()}"
    add_desktop_files(folder / "share", version)
    archive = ROOT / "dist" / f"{name}.tar.xz"
    command = ["tar", "--sort=name", "--owner=0", "--group=0", f"--transform=s/^{folder.name}/{name}/"]
    environment = os.environ | {"XZ_OPT": os.environ.get("XZ_OPT", "-T0")}
    subprocess.check_call([*command, "-C", folder.parent, "-cJf", archive, folder.name], env=environment)
    return archive


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the conda environment that the program was built in")
    prefix = parser.parse_args().prefix.resolve()
    version = subprocess.check_output([PROGRAM, "--version"], text=True).split()[-1]
    (ROOT / "dist").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch) / "opt/rigkiln"
        assemble(folder, prefix)
        written = [write_deb(Path(scratch), version)] if shutil.which("dpkg-deb") else []
        if not written:
            print("no .deb is written, since dpkg-deb is not installed")
        for file in (*written, write_archive(folder, version)):
            print(f"{file} ({file.stat().st_size / 2**20:.1f} MiB)")


if __name__ == "__main__":
    main()
