"""Reads the manual: its files, and the commands on its pages. docs/development.md has the conventions."""

import os
import re
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent
PROGRAM = Path(os.environ.get("RIGKILN_PROGRAM", ROOT / "build/bin/rigkiln"))
FENCE = re.compile(r"^(?P<indent> *)```(?P<language>\w*)\n(?P<body>.*?)^ *```\n", re.MULTILINE | re.DOTALL)


def shipped_files() -> list[Path]:
    """The files of the manual, which every package carries."""
    patterns = (ROOT / "installer/manual.txt").read_text().split()
    return sorted(file for pattern in patterns for file in ROOT.glob(pattern))


def pages() -> list[Path]:
    return [file for file in shipped_files() if file.suffix == ".md"]


def prose_of(page: Path) -> str:
    """The text of a page without its blocks of code."""
    return FENCE.sub("", page.read_text())


def links_of(page: Path) -> list[str]:
    """The targets of a page's links and pictures, as they are written."""
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose_of(page)))


@dataclass(frozen=True)
class Command:
    text: str
    exit_code: int

    @property
    def words(self) -> list[str]:
        return shlex.split(self.text, comments=True)


@dataclass(frozen=True)
class Block:
    """A block of shell commands, and the output that the page shows for it, if any."""

    line: int
    commands: list[Command]
    output: str | None


def blocks_of(page: Path) -> Iterator[Block]:
    """The `sh` blocks of a page, but for those that are marked as not run."""
    text = page.read_text()
    fences = list(FENCE.finditer(text))
    for fence, following in zip(fences, [*fences[1:], None]):
        before = text[: fence.start()]
        if fence["language"] != "sh" or re.search(r"<!-- not run: [^\n]+ -->\s*\Z", before):
            continue
        commands = []
        for line in re.sub(r"\\\n", "", fence["body"]).splitlines():
            if line.strip() and not line.lstrip().startswith("#"):
                code = re.search(r"# exits with (\d+)", line)
                commands.append(Command(line.strip(), int(code[1]) if code else 0))
        output = None
        if following and following["language"] == "text" and not text[fence.end() : following.start()].strip():
            output = following["body"]
        yield Block(before.count("\n") + 1, commands, output)


def copy_examples(page: Path, folder: Path) -> None:
    """Copy the example files that a page links to, as its reader is told to."""
    for link in links_of(page):
        file = page.parent / link.partition("#")[0]
        if file.is_file() and file.suffix != ".md" and file.parent == ROOT / "docs/guides":
            shutil.copy(file, folder)


def run(command: str, folder: Path) -> subprocess.CompletedProcess[str]:
    """Run a line of shell with the built program on the path. Its errors are in `stdout` too, as in a terminal."""
    environment = os.environ | {"PATH": f"{PROGRAM.parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=folder,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
