"""List the conda packages that the libraries in a folder come from, in BUNDLED.txt, and copy their licence texts."""

import argparse
import json
import re
import shutil
from pathlib import Path

# These have only headers, so no library leads to them.
COMPILED_IN = ("glm", "cli11", "xxhash")
# The LGPL's text builds on it, and the packages leave it out.
GPL = Path("/usr/share/common-licenses/GPL-3")
CLOSING = """
These are conda-forge's builds, unchanged but for their symbols and search paths, and may be replaced. The recipe in
each one's feedstock at github.com/conda-forge leads to its source.

Rigkiln is based in part on the work of the FreeType Team, under the FreeType License (freetype.org).
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prefix", type=Path, help="the conda environment")
    parser.add_argument("carried", type=Path, help="the folder that has the libraries")
    parser.add_argument("output", type=Path)
    given = parser.parse_args()
    names = {path.name for path in given.carried.rglob("*") if re.search(r"\.(so|dll|dylib)\b", path.name)}
    lines = []
    for record in (json.loads(path.read_text()) for path in sorted((given.prefix / "conda-meta").glob("*.json"))):
        libraries = (Path(name).name for name in record["files"] if re.match(r"(lib|bin|Library/bin)/[^/]+$", name))
        if record["name"] not in COMPILED_IN and names.isdisjoint(libraries):
            continue
        own = given.output / "licences" / record["name"]
        cached = Path(record["link"]["source"]) / "info/licenses"
        if cached.is_dir():
            shutil.copytree(cached, own, dirs_exist_ok=True)
        for name in (name for name in record["files"] if name.startswith("share/licenses/")):
            own.mkdir(parents=True, exist_ok=True)
            shutil.copy(given.prefix / name, own)
        where = f"licences/{own.name}" if own.is_dir() else "its package has no text"
        lines.append(f"{own.name} {record['version']}: {record.get('license', 'see its source')} ({where})\n")
    if GPL.exists():
        shutil.copy(GPL, given.output / "licences")
    (given.output / "BUNDLED.txt").write_text("".join(lines) + CLOSING)


if __name__ == "__main__":
    main()
