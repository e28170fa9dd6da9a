"""List the conda packages that the libraries in a folder come from, in BUNDLED.txt, and copy their licence texts."""

import argparse
import json
import re
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

# These have only headers, or on Windows a static library, so no carried file leads to them.
COMPILED_IN = ("glm", "cli11", "xxhash", "draco")
# Its package has no text, and its licence asks only for the credit below.
CREDITED = "libfreetype6"
CLOSING = """
These are conda-forge's builds, unchanged but for their symbols and search paths, and may be replaced. The recipe in
each one's feedstock at github.com/conda-forge leads to its source.

Rigkiln is based in part on the work of the FreeType Team, under the FreeType License (freetype.org).
"""


@dataclass(frozen=True)
class Package:
    name: str
    version: str
    licence: str
    libraries: frozenset[str]
    texts: tuple[Path, ...]
    cached: Path  # The folder that it was unpacked into, which alone has most texts.

    @staticmethod
    def read(prefix: Path, file: Path) -> "Package":
        record = json.loads(file.read_text(encoding="utf-8"))
        names = [name.replace("\\", "/") for name in record["files"]]
        libraries = frozenset(Path(name).name for name in names if re.match(r"((lib|bin|Library/bin)/)?[^/]+$", name))
        cached = Path(record["link"]["source"])
        texts = [*(cached / "info/licenses").glob("*"), *(prefix / name for name in names if "share/licenses/" in name)]
        licence = record.get("license", "see its texts")
        return Package(record["name"], record["version"], licence, libraries, tuple(texts), cached)


def copy_texts(package: Package, folder: Path) -> None:
    if not package.cached.is_dir():
        sys.exit(f"the licence texts of {package.name} left with conda's package cache; make the environment anew")
    if not package.texts:
        sys.exit(f"the package {package.name} has no licence text; see what {package.licence} asks of us")
    folder.mkdir(parents=True, exist_ok=True)
    for text in package.texts:
        if text.is_dir():
            shutil.copytree(text, folder / text.name, dirs_exist_ok=True)
        else:
            shutil.copy(text, folder)


def find_gpl(packages: dict[str, Package]) -> Path:
    """The LGPL's text builds on the GPL's, which Qt's package leaves out. Any other's will do, such as ccache's."""
    for text in (text for package in packages.values() for text in package.texts if text.is_file()):
        if re.match(rb"\s*GNU GENERAL PUBLIC LICENSE\s+Version 3,", text.read_bytes()):
            return text
    sys.exit("no package of the environment has the text of the GPL, which the LGPL builds on")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the conda environment")
    parser.add_argument("carried", type=Path, help="the folder that has the libraries")
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    records = sorted((given.prefix / "conda-meta").glob("*.json"))
    packages = {package.name: package for package in (Package.read(given.prefix, file) for file in records)}
    names = {path.name for path in given.carried.rglob("*") if re.search(r"\.(so|dll|dylib)\b", path.name)}
    carried = [package for package in packages.values() if not names.isdisjoint(package.libraries)]
    if not carried:
        sys.exit(f"no library comes from {given.prefix}; package in the conda environment that built the program")
    lines = []
    for package in (package for package in packages.values() if package in carried or package.name in COMPILED_IN):
        where = "see below" if package.name == CREDITED else f"licences/{package.name}"
        if package.name != CREDITED:
            copy_texts(package, given.output / where)
        lines.append(f"{package.name} {package.version}: {package.licence} ({where})\n")
    shutil.copy(find_gpl(packages), given.output / "licences/GPL-3")
    (given.output / "BUNDLED.txt").write_text("".join(lines) + CLOSING, encoding="utf-8")


if __name__ == "__main__":
    main()
