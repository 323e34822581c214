"""Shorthand for Word's XML."""

import re

from lxml import etree

NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
W = f"{{{NAMESPACE}}}"
type Element = etree._Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def find(element: Element | None, path: str) -> Element | None:
    """The first element down a path such as "pPr/numPr"."""
    for name in path.split("/"):
        if element is not None:
            element = next(element.iterchildren(W + name), None)
    return element


def value(element: Element | None, path: str) -> str | None:
    """A setting's value. A switch that has none is on."""
    found = find(element, path)
    return None if found is None else found.get(W + "val", "true")


def is_on(setting: str | None) -> bool:
    return setting in ("1", "true", "on")


def integer(setting: str | None, default: int) -> int:
    return int(setting) if setting and re.fullmatch(r"-?[0-9]{1,10}", setting) else default


def make(name: str, *children: Element, **attributes: str) -> Element:
    element = etree.Element(W + name, {W + key: text for key, text in attributes.items()}, {"w": NAMESPACE})
    element.extend(children)
    return element


def set_text(element: Element, text: str) -> Element:
    element.text = storable(text)
    element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")
    return element


def storable(text: str) -> str:
    """The text, at the same length, without the characters that XML cannot hold."""
    return _NOT_XML.sub("\ufffd", text)
