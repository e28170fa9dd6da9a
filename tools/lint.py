"""Check the formatting of all code, and run clang-tidy on the files whose content has not passed before."""

import argparse
import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FOLDERS = ("app", "core", "render", "ui", "tests")
PASSED = Path(os.environ.get("RIGKILN_CACHE", ROOT / "build")) / "lint"


def files(*suffixes: str) -> list[Path]:
    return sorted(path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.suffix in suffixes)


@cache
def own_includes(path: Path) -> frozenset[Path]:
    """The project's headers that `path` includes, however indirectly, and `path` itself."""
    named = [ROOT / name for name in re.findall(r'^#include "(.+)"', path.read_text(), re.MULTILINE)]
    return frozenset({path}).union(*(own_includes(header) for header in named if header.exists() and header != path))


def compiler_flags(entry: dict[str, str]) -> list[str]:
    """The flags that change how a file parses. The precompiled header is GCC's, which clang cannot read."""
    words = shlex.split(entry["command"])
    flags = [word for word in words if re.match(r"-(D|I|std=|fPIC)", word)]
    return flags + [f"-isystem{folder}" for flag, folder in zip(words, words[1:]) if flag == "-isystem"]


def tidy(source: Path, flags: list[str], setup: str) -> bool:
    digest = hashlib.sha256((setup + " ".join(flags).replace(str(ROOT), "")).encode())
    for path in sorted(own_includes(source)):
        digest.update(path.read_bytes())
    record = PASSED / digest.hexdigest()
    if record.exists():
        return True
    run = subprocess.run(["clang-tidy", "--quiet", source, "--", *flags], capture_output=True, text=True)
    if run.returncode == 0:
        record.touch()
    else:
        print(run.stdout or run.stderr, flush=True)
    return run.returncode == 0


def tidy_all() -> bool:
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    flags = {Path(entry["file"]).resolve(): compiler_flags(entry) for entry in entries}
    setup = subprocess.check_output(["clang-tidy", "--version"], text=True)
    setup += "".join((ROOT / name).read_text() for name in (".clang-tidy", "tests/.clang-tidy", "environment.yml"))
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return all(list(pool.map(lambda source: tidy(source, flags[source], setup), files(".cpp"))))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="rewrite the files instead, and skip clang-tidy")
    code = files(".cpp", ".h", ".glsl", ".vert", ".frag", ".comp")
    if parser.parse_args().format:
        return subprocess.call(["clang-format", "-i", *code])
    formatted = subprocess.call(["clang-format", "--dry-run", "--Werror", *code]) == 0
    return 0 if tidy_all() and formatted else 1


if __name__ == "__main__":
    sys.exit(main())
