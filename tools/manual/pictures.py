"""Make the manual's pictures anew, from the real program, its window and the engines. It needs a display."""

import argparse
import base64
import functools
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from pages import PROGRAM, ROOT, blocks_of, copy_examples, run

GUIDES = ROOT / "docs/guides"
WINDOW_SIZE = (1366, 800)

# A recipe works in an empty folder, and returns the file that it made there.
Recipe = Callable[[Path], Path]


def call(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=900, check=False)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def shell(folder: Path, command: str) -> None:
    if (done := run(command, folder)).returncode != 0:
        sys.exit(f"`{command}` failed:\n{done.stdout}")


def magick(folder: Path, *arguments: str | Path) -> None:
    call(folder, shutil.which("magick") or "convert", *arguments)


def from_guide(name: str, output: str) -> Recipe:
    """The command of a guide that writes `output`, so that the picture is what the reader gets."""

    def make(folder: Path) -> Path:
        copy_examples(GUIDES / name, folder)
        for command in (command for block in blocks_of(GUIDES / name) for command in block.commands):
            if command.words[-2:] == ["-o", output]:
                shell(folder, command.text)
                return folder / output
        sys.exit(f"no command of {name} ends with -o {output}")

    return make


def renders(common: str, *variants: str) -> Recipe:
    """`rigkiln render` with the common flags, once for each variant, side by side."""

    def make(folder: Path) -> Path:
        names = [f"{index}.png" for index in range(len(variants) or 1)]
        for name, variant in zip(names, variants or [""]):
            shell(folder, f"rigkiln render {variant} {common} -o {name}")
        magick(folder, *names, "+append", "row.png")
        return folder / "row.png"

    return make


def animation(flags: str) -> Recipe:
    def make(folder: Path) -> Path:
        shell(folder, f"rigkiln render {flags} -o made.gif")
        return folder / "made.gif"

    return make


def window(*steps: str, size: tuple[int, int] = WINDOW_SIZE, **project: object) -> Recipe:
    """The editor with a project of these keys open, after the steps, which screenshot.cpp carries out."""

    def make(folder: Path) -> Path:
        shutil.copy(GUIDES / "wave.bvh", folder)
        opening = []
        if project:
            file = folder / f"{str(project['source']).removeprefix('sample:')}.rigkiln"
            file.write_text(json.dumps({"format": "rigkiln-project", "version": 2} | project))
            # The first frame includes compiling shaders, so the view's caption is given another to time.
            opening = [f"open={file}", "key=Right", "key=Left"]
        call(folder, PROGRAM.with_name("rigkiln_screenshot"), "window.png", *map(str, size), *opening, *steps)
        magick(folder, "window.png", "+dither", "-colors", "256", "PNG8:small.png")  # This takes a third of the bytes.
        return folder / "small.png"

    return make


def camera(target: tuple[float, float, float], distance: float, yaw: float, pitch: float) -> dict[str, object]:
    """A project's camera, from angles in degrees."""
    return {"target": target, "distance": distance, "yaw": math.radians(yaw), "pitch": math.radians(pitch)}


def bake_demo(folder: Path, flags: str) -> None:
    """The sample with few triangles is taken, since a hundred of the other take minutes on a software driver."""
    shell(folder, f"rigkiln bake sample:crowd --demo -o . {flags}")


def in_godot(folder: Path) -> Path:
    """The demo scene of a bake, run by Godot."""
    godot = os.environ["RIGKILN_GODOT"]
    bake_demo(folder, "--preset godot")
    (folder / "project.godot").write_text("config_version=5\n")
    (folder / "jobs.json").write_text(json.dumps([{"demo": True, "folder": ".", "name": "crowd"}]))
    call(folder, godot, "--headless", "--import", "--quiet")
    call(folder, godot, "--audio-driver", "Dummy", "-s", ROOT / "tests/engines/godot/play.gd")
    picture = json.loads((folder / "results.json").read_text())["results"][0]["picture"]
    (folder / "godot.png").write_bytes(base64.b64decode(picture))
    return folder / "godot.png"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def in_browser(flags: str) -> Recipe:
    """The demo page of a bake, served on this machine's loopback and drawn by Chromium."""

    def make(folder: Path) -> Path:
        bake_demo(folder, flags)
        (folder / "node_modules").symlink_to(os.environ["RIGKILN_WEB_ENGINES"])
        # The page draws without end, which would keep the browser from ever taking its picture.
        page = folder / "crowd_demo.html"
        stop = "const ask = requestAnimationFrame; let left = 4; requestAnimationFrame = f => left-- > 0 && ask(f);"
        page.write_text(page.read_text().replace("<title>", f"<script>{stop}</script><title>"))
        with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder)) as server:
            threading.Thread(target=server.serve_forever, daemon=True).start()
            call(
                folder,
                "chromium",
                *"--headless --no-sandbox --no-first-run --no-proxy-server --disable-background-networking".split(),
                *"--disable-component-update --use-angle=swiftshader --enable-unsafe-swiftshader".split(),
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                f"--user-data-dir={folder / 'profile'}",
                "--window-size=960,480",
                "--virtual-time-budget=20000",
                "--screenshot=page.png",
                f"http://127.0.0.1:{server.server_port}/{page.name}",
            )
            server.shutdown()
        return folder / "page.png"

    return make


def library_report(folder: Path) -> Path:
    """The grid of a merged report, in which one clip has an injected fault."""
    compare = f"rigkiln compare {CHARACTER} --size 320x180 --label 3f2a9c1"
    shell(folder, f"{compare} --backend all --all-clips --report sound")
    run(f"{compare} --clip walk --time 0.3 --inject drop-influence --report faulty", folder)
    run("rigkiln report merge sound faulty -o qa", folder)
    flags = "--headless --no-sandbox --no-first-run --disable-background-networking --disable-component-update"
    page = ["--window-size=1280,440", "--hide-scrollbars", "--screenshot=page.png", "qa/index.html"]
    call(folder, "chromium", *flags.split(), "--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=profile", *page)
    return folder / "page.png"


def plain_vat(folder: Path) -> Path:
    """Three poses of a run, over the texture that holds all of its frames."""
    times = [f"--time {seconds}" for seconds in (0, 0.2, 0.4)]
    poses = renders(f"{CHARACTER} --clip run --size 300x260 --yaw 70", *times)(folder)
    shell(folder, f"rigkiln bake {CHARACTER} --clip run --mode vertex --fps 24 --format png8 --max-size 16384 -o vat")
    texture = ["(", "vat/character_position_0.png", "-alpha", "off", "-sample", "900x152!", ")"]
    magick(folder, poses, *texture, "-append", "vat.png")
    return folder / "vat.png"


CHARACTER = "sample:character"
OUTDOORS = "--sky day --background sky --floor plain --floor-colour '#a89f88'"
JUMPERS = "--colours white,white,tomato,gold,lightgreen,deepskyblue"
DAY = {"sky": "day", "background": "sky"}

PICTURES: dict[str, Recipe] = {
    # The editor.
    "start.png": window("wait=60", size=(1220, 560)),
    "editor.png": window(source=CHARACTER, clip="walk", time=0.3, look=DAY),
    "inspect.png": window(
        "panel=Outliner",
        "key=S",
        "joint=forearm.L",
        "panel=Selection",
        source=CHARACTER,
        clip="walk",
        time=0.3,
        view="weights",
    ),
    "bake.png": window("wait=10", source=CHARACTER, clip="walk", time=0.75, view="bake-error"),
    "baked.png": window(
        "bake",
        "wait=5",
        source=CHARACTER,
        clip="run",
        time=0.2,
        bake={"preset": "godot", "demo": True, "folder": "projects/my-game/characters/crowd"},
        crowd={"count": 36},
    ),
    "bone-map.png": window("bone-map=wave.bvh", "wait=3", source=CHARACTER, clip="idle", time=0.1),
    "cloth.png": window(
        "panel=Cloth",
        "press=Show pins",
        "press=Show colliders",
        source="sample:cape",
        clip="run",
        time=0.45,
        cloth={"garments": [{"mesh": "cape", "pins": "top", "particles": 300}]},
        camera=camera((0, 0.9, -0.1), 3.8, 120, 10),
    ),
    "compare.png": window(
        "drop-influence",
        "key=C",
        "press=Scan",
        "press=Worst spot",
        source=CHARACTER,
        clip="run",
        time=0.2,
        picture={"width": 640, "height": 480},
    ),
    "library.png": library_report,
    "crowd-panel.png": window(
        "panel=Crowd",
        source="sample:crowd",
        clip="idle",
        time=0.5,
        crowd={"shown": True, "count": 400, "placement": "surface", "ground": "sample:stands", "spacing": 0.4},
        look=DAY,
        camera=camera((0, 3, 0), 18, 30, 6),
    ),
    # What the program draws.
    "crowd-running.gif": animation(
        f"sample:crowd --crowd 2500 --rate-spread 0 --spacing 0.9 {JUMPERS} {OUTDOORS} --fog 120 "
        "--target 0,0.9,36 --distance 9 --yaw 28 --pitch 10 --size 640x256 --frames all"
    ),
    "hero.jpg": renders(
        f"sample:crowd --crowd 200000 {JUMPERS} {OUTDOORS} --fog 600 "
        "--target 0,0.8,388 --distance 10 --yaw 20 --pitch 12 --size 1200x500"
    ),
    "crowd.jpg": renders("sample:crowd --target 0,0.5,14 --distance 20 --yaw 25 --pitch 18 --size 1000x480"),
    "tiers.jpg": renders(
        "sample:crowd --crowd 20000 --behaviour walk --clip walk --view tiers "
        "--target 0,0.8,115 --distance 14 --yaw 20 --pitch 12 --size 1000x480"
    ),
    "pointskin.jpg": renders("sample:pointskin --time 1 --size 1000x480"),
    "skin.png": renders("sample:skin --size 1000x480"),
    "skies.jpg": renders(
        f"{CHARACTER} --time 0.3 --background sky --floor shadows --size 300x400",
        *(f"--sky {sky}" for sky in ("studio", "day", "sunset", "overcast")),
    ),
    "simulations.jpg": renders(
        "--size 300x280",
        "sample:flag --time 0.5",
        "sample:shatter --time 0.6",
        "sample:fluid --time 0.5",
        "sample:particles --time 1.2",
    ),
    "damage.jpg": renders(
        f"{CHARACTER} --clip run --time 0.2 --mode vertex --fps 24 --format png8 --size 250x300 "
        "--target 0,0.9,0 --distance 3.3",
        "",
        *(f"--damage {damage}" for damage in ("srgb", "compression", "filtering")),
    ),
    "vat.png": plain_vat,
    # What the guides' own commands draw.
    "wave.gif": from_guide("downloaded-clip.md", "wave.gif"),
    "cape.gif": from_guide("cape.md", "cape.gif"),
    "shatter.gif": from_guide("simulation.md", "shatter.gif"),
    "stands.jpg": from_guide("crowd-shot.md", "stands.png"),
    "march.jpg": from_guide("crowd-shot.md", "march.png"),
    "runners.jpg": from_guide("crowd-shot.md", "runners.png"),
    # What the engines draw.
    "godot.jpg": in_godot,
    "threejs.jpg": in_browser("--preset threejs"),
    "babylon.jpg": in_browser("--preset babylon --fps 60"),
}


def store(made: Path, target: Path) -> None:
    """Write a picture in its target's format, and in few bytes."""
    if target.suffix == ".gif":
        shutil.copy(made, target)
    elif target.suffix == ".jpg":
        magick(made.parent, made, "-strip", "-quality", "82", target)
    else:
        magick(made.parent, made, "-strip", target)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev screenshots", description=__doc__)
    by_stem = {Path(name).stem: name for name in PICTURES}
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"all by default, or any of: {', '.join(by_stem)}")
    names = parser.parse_args().names or list(by_stem)
    if unknown := set(names) - set(by_stem):
        parser.error(f"no picture is called {', '.join(sorted(unknown))}")
    for name in names:
        target = ROOT / "docs/images" / by_stem[name]
        with tempfile.TemporaryDirectory(prefix="manual-") as scratch:
            store(PICTURES[target.name](Path(scratch)), target)
        print(f"{target.relative_to(ROOT)}: {target.stat().st_size // 1024} KiB", flush=True)


if __name__ == "__main__":
    main()
