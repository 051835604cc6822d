"""An SVG as pixels. What the renderer would pass over in silence, or paint black, is refused by name."""

import re
from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from tourney.files.read.source import Source

_DRAWN_SIDE = 1000
_DEEPEST = 250  # Drawing programs nest a few dozen groups at most.
_FUNCTIONS = r"var|calc|oklch|oklab|lab|lch|hwb|color|color-mix|light-dark|icc-color"
_BEYOND_THE_RENDERER = re.compile(
    rf"(?<![\w-])(?:(?P<function>{_FUNCTIONS})\("
    r"|(?P<colour>(?:rgb|hsl)a?\((?:[^()]{0,40}(?:/|deg|turn|rad)|(?:[^(),]{1,20},){3}[^(),]{1,20}%)[^()]{0,40}\)"
    r"|rebeccapurple))",
    re.IGNORECASE,
)
_NOT_DRAWN = re.compile(r"/\*.*?(?:\*/|\Z)|url\([^)]*\)?|font-family\s*:[^;}]*", re.DOTALL)
_NOT_STYLE = re.compile(r"\{.*|id|class|href|content|font-family|(data-|aria-|on).*")  # among the attributes
_AS_PNG = "Save it as PNG."


def drawn(source: Source, data: bytes) -> bytes:
    """As PNG."""
    import resvg_py

    root = ElementTree.fromstring(data)
    _check_depth(source, root)
    for element in root.iter():
        links = (link for name, link in element.attrib.items() if name.endswith("href"))
        # It could otherwise show the judges any picture on this computer.
        if element.tag.lower().endswith("image") and not all(link.startswith(("data:", "#")) for link in links):
            raise source.refusal("It refers to a picture outside itself. Embed that, or save it as PNG.")
        for feature in _beyond_the_renderer(element):
            raise source.refusal(f"It uses {feature}, which cannot be drawn here as a browser would. {_AS_PNG}")
    text = ElementTree.tostring(root, "unicode")
    return resvg_py.svg_to_bytes(text, width=_DRAWN_SIDE, height=_DRAWN_SIDE, dpi=96)


def _check_depth(source: Source, root: Element) -> None:
    level = [root]
    for _ in range(_DEEPEST):
        level = [child for element in level for child in element]
    if level:
        raise source.refusal(f"Its parts are nested more than {_DEEPEST} deep. Ungroup them, or save it as PNG.")


def _beyond_the_renderer(element: Element) -> Iterator[str]:
    children = [_name(child) for child in element]
    # A switch offers something else to draw in its place.
    if "foreignObject" in (children[-1:] if _name(element) == "switch" else children):
        yield "foreignObject"
    styles = [value for name, value in element.attrib.items() if not _NOT_STYLE.fullmatch(name)]
    if _name(element) == "style":
        styles.append(element.text or "")
    for style in styles:
        if found := _BEYOND_THE_RENDERER.search(_NOT_DRAWN.sub("", style)):
            yield f"{found['function']}()" if found["function"] else f"the colour {' '.join(found['colour'].split())}"


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
