"""Have Clang parse all that the build compiles, with libc++'s headers: the part of a Mac's build that Linux can try."""

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def parses(entry: dict[str, str], headers: Path) -> bool:
    words = shlex.split(entry["command"])
    flags = [word for word in words if re.match(r"-(D|I|std=|fPIC|W(?!shadow|no-subobject|invalid-pch))", word)]
    for flag, value in zip(words, words[1:]):
        if flag in ("-isystem", "-include"):
            flags += ["-Xclang", flag, "-Xclang", value]  # Clang's driver would take GCC's precompiled header.
    command = ["clang", "-xc++", "-fsyntax-only", "-nostdinc++", f"-isystem{headers}", *flags, entry["file"]]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    print(run.stderr, end="", flush=True)
    return run.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("headers", type=Path, help="libc++'s folder of headers")
    parser.add_argument("pattern", nargs="?", default="", help="parse only the units whose paths match this")
    given = parser.parse_args()
    entries = json.loads((ROOT / "build/compile_commands.json").read_text())
    units = [
        entry for entry in entries if re.search(r"\.(cpp|cxx)$", entry["file"]) and "cmake_pch" not in entry["file"]
    ]
    units = [unit for unit in units if re.search(given.pattern, unit["file"])]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = sum(pool.map(lambda unit: parses(unit, given.headers), units))
    print(f"libc++ takes {passed} of {len(units)} units")
    return 0 if units and passed == len(units) else 1


if __name__ == "__main__":
    sys.exit(main())
