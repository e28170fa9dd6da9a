"""Run the commands of the manual, and hold the output that it shows against the real output."""

import argparse
import math
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, Block, Command, blocks_of, copy_examples, pages, run

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
# Another processor rounds differently, and so places a bake's frames a little differently.
NUMBER_TOLERANCE = 0.1
SMALL_PICTURE = "128x72"


def line_matches(shown: str, real: str) -> bool:
    """Whether the words are the same and the numbers are close. An ellipsis stands for any text."""
    shown = re.sub(rf"; {NUMBER} s$", "; …", shown)  # This is how long the command took.
    parts = re.split(f"({NUMBER})", shown)
    pattern = f"({NUMBER})".join(re.escape(words).replace("…", ".*?") for words in parts[::2])
    match = re.fullmatch(pattern, real)
    if match is None:
        return False
    values = [[float(number.replace(",", "")) for number in side] for side in (parts[1::2], match.groups())]
    return all(math.isclose(a, b, rel_tol=NUMBER_TOLERANCE, abs_tol=0.01) for a, b in zip(*values))


def lines_match(shown: list[str], real: list[str]) -> bool:
    """A line that is only an ellipsis stands for any number of lines."""
    if not shown:
        return not real
    if shown[0] == "…":
        return any(lines_match(shown[1:], real[skipped:]) for skipped in range(len(real) + 1))
    return bool(real) and line_matches(shown[0], real[0]) and lines_match(shown[1:], real[1:])


def output_matches(shown: str, real: str) -> bool:
    """Blank lines and the widths of columns do not count."""
    return lines_match(*([" ".join(row.split()) for row in text.splitlines() if row.strip()] for text in (shown, real)))


def check_the_matching() -> None:
    assert output_matches("a 1.70 mm; 1.2 s\n…\nend …", "a  1.68 mm; 30.1 s\nb\nc\nend of it")
    for wrong in ("a 2.70 mm\nend", "a 1.70 cm\nend", "a 1.70 mm", "a 1.70 mm\nmore\nend"):
        assert not output_matches("a 1.70 mm\nend", wrong), wrong


def with_small_picture(command: Command) -> str:
    """Software drivers take most of the time, so a picture that nothing looks at is drawn small."""
    if command.words[:2] not in (["rigkiln", "render"], ["rigkiln", "compare"]) or "baseline" in command.text:
        return command.text
    return re.sub(r"^rigkiln \w+", rf"\g<0> --size {SMALL_PICTURE}", re.sub(r" --size \S+", "", command.text))


def check_block(block: Block, folder: Path, is_guide: bool) -> str | None:
    """Run a block, and return what is wrong with it."""
    printed = ""
    for command in block.commands:
        if not is_guide and (command.words[0] != "rigkiln" or command.words[1:2] == ["bench"]):
            continue
        done = run(command.text if block.output else with_small_picture(command), folder)
        printed += done.stdout
        # The reader's own file is not here. The program has read every flag by the time that it says so.
        missing = re.search(r"([^\s/]+)/?: no such (file|folder)", done.stdout)
        if missing and missing[1] in command.text and (not is_guide or missing[1].startswith("your-")):
            continue
        if done.returncode != command.exit_code:
            return f"`{command.text}` exited with {done.returncode}:\n{done.stdout}"
    if block.output and not output_matches(block.output, printed):
        return f"the page shows\n{block.output}\nbut the commands print\n{printed}"
    return None


def check_page(page: Path) -> Iterator[str]:
    is_guide = page == ROOT / "README.md" or page.parent == ROOT / "docs/guides"
    with tempfile.TemporaryDirectory() as scratch:
        copy_examples(page, Path(scratch))
        for block in blocks_of(page):
            if fault := check_block(block, Path(scratch), is_guide):
                yield f"{page.relative_to(ROOT)}:{block.line}: {fault}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", type=Path, help="all by default")
    check_the_matching()
    chosen = [page.resolve() for page in parser.parse_args().pages] or pages()
    sys.exit("\n".join(fault for page in chosen for fault in check_page(page)) or 0)


if __name__ == "__main__":
    main()
