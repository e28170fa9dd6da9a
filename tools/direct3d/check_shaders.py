"""Compile the HLSL of every built shader with Microsoft's FXC, under Wine. `./dev test-direct3d` sets it up."""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROFILES = {".vert": "vs_5_0", ".frag": "ps_5_0", ".comp": "cs_5_0"}
# Wine would load its own compiler in place of a library named d3dcompiler_47.dll.
COMPILER_NAME = "microsoft_fxc.dll"


def extract_hlsl(qsb: Path, folder: Path) -> list[tuple[str, str]]:
    """Write each shader's HLSL into `folder`, and return the profile and name of each file."""
    jobs = []
    for source in sorted((ROOT / "render/shaders").iterdir()):
        if source.suffix in PROFILES:
            baked = ROOT / "build/render/.qsb/shaders" / f"{source.name}.qsb"
            subprocess.check_output([qsb, "--silent", "--extract", "hlsl,50", "--output", folder / source.name, baked])
            jobs.append((PROFILES[source.suffix], source.name))
    return jobs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("qsb", type=Path, help="Qt's shader tool")
    parser.add_argument("fxc", type=Path, help="Microsoft's d3dcompiler_47.dll")
    parser.add_argument("wine_prefix", type=Path, help="the folder for Wine's own files")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(given.fxc, folder / COMPILER_NAME)
        driver = Path(__file__).with_name("compile.c")
        subprocess.check_call(["x86_64-w64-mingw32-gcc", "-Wall", "-Werror", driver, "-o", folder / "compile.exe"])
        jobs = extract_hlsl(given.qsb, folder)
        wine = {"WINEPREFIX": str(given.wine_prefix), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
        run = subprocess.run(
            ["wine", "compile.exe", COMPILER_NAME, *(word for job in jobs for word in job)],
            cwd=folder,
            env=os.environ | wine,
            capture_output=True,
            text=True,
            check=False,
        )
    passed = sum(line.startswith("ok ") for line in run.stdout.splitlines())
    if passed < len(jobs):
        print(*(line for line in run.stdout.splitlines() if not line.startswith("ok ")), run.stderr, sep="\n")
    print(f"FXC compiled {passed} of {len(jobs)} shaders")
    return 0 if jobs and passed == len(jobs) else 1


if __name__ == "__main__":
    sys.exit(main())
