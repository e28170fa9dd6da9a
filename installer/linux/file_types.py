"""The kinds of file that a desktop opens with Rigkiln: projects, and the formats that have a media type."""

import json
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

PROJECT = {
    "extension": "rigkiln",
    "title": "Rigkiln project",
    "mime": "application/x-rigkiln",
    "mimeParent": "application/json",
}


def read(formats: Path) -> list[dict[str, Any]]:
    return [PROJECT, *(kind for kind in json.loads(formats.read_text()) if "mime" in kind)]


def desktop_line(kinds: list[dict[str, Any]]) -> str:
    return "MimeType=" + "".join(f"{kind['mime']};" for kind in kinds) + "\n"


def mime_package(kinds: list[dict[str, Any]]) -> bytes:
    """Describe the kinds that shared-mime-info lacks."""
    root = ElementTree.Element("mime-info", xmlns="http://www.freedesktop.org/standards/shared-mime-info")
    for kind in kinds:
        if kind.get("mimeIsStandard"):
            continue
        element = ElementTree.SubElement(root, "mime-type", type=kind["mime"])
        ElementTree.SubElement(element, "comment").text = kind["title"]
        if "mimeParent" in kind:
            ElementTree.SubElement(element, "sub-class-of", type=kind["mimeParent"])
        if kind is PROJECT:
            ElementTree.SubElement(element, "icon", name="org.rigkiln.Rigkiln")
        ElementTree.SubElement(element, "glob", pattern=f"*.{kind['extension']}")
    ElementTree.indent(root)
    return bytes(ElementTree.tostring(root, encoding="UTF-8", xml_declaration=True)) + b"\n"
