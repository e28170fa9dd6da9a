"""Check that every link, anchor and picture of the manual leads to something that the packages carry."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from pages import ROOT, links_of, pages, prose_of, shipped_files
from pictures import PICTURES

# Their readers have the source, so these pages may link into it.
FOR_DEVELOPERS = ("architecture.md", "development.md")


def anchors_of(page: Path) -> set[str]:
    """The anchors that GitHub gives to a page's headings. A heading that is repeated gets a number."""
    headings = re.findall(r"^#+ (.+)$", prose_of(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{anchor}-{index}" if index else anchor for anchor, count in counts.items() for index in range(count)}


def faults() -> Iterator[str]:
    shipped = set(shipped_files())
    linked = {ROOT / "README.md"}
    for page in pages():
        for link in links_of(page):
            if "://" in link:
                continue
            name, _, anchor = link.partition("#")
            target = (page.parent / name).resolve() if name else page
            where = f"{page.relative_to(ROOT)}: {link}"
            if target not in shipped and not (page.name in FOR_DEVELOPERS and target.exists()):
                yield f"{where}: " + ("installer/manual.txt leaves it out" if target.exists() else "no such file")
            elif anchor and anchor not in anchors_of(target):
                yield f"{where}: no such heading"
            if target != page:
                linked.add(target)
    for file in sorted(shipped):
        if file.is_relative_to(ROOT / "docs") and file not in linked:
            yield f"{file.relative_to(ROOT)}: no page links to it"
        if file.parent == ROOT / "docs/images" and file.name not in PICTURES:
            yield f"{file.relative_to(ROOT)}: tools/manual/pictures.py does not say how it is made"


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
