"""A picture as it is kept: drawn afresh, so that nothing but its pixels remains, and small enough for a phone."""

import io
import warnings
from xml.etree import ElementTree

from PIL import Image, ImageOps, ImageStat

from tourney.domain.limits import MAX_PICTURE_PIXELS
from tourney.files.read.source import Source

LONGEST_SIDE = 1600
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
_EXACT_UP_TO = 300 * 1024  # Line art that packs so small loses nothing.
_DRAWN_SIDE = 1000
_PALE = 215  # A logo this bright would vanish on white.


def as_webp(source: Source, data: bytes, is_svg: bool) -> bytes:
    try:
        with warnings.catch_warnings(action="ignore"):  # on size, which has its own limit here, and on odd metadata
            picture = Image.open(io.BytesIO(_drawn(source, data) if is_svg else data), formats=_FORMATS)
            if picture.width * picture.height > MAX_PICTURE_PIXELS:
                raise Image.DecompressionBombError
            is_photo, profile = picture.format in ("JPEG", "MPO", "AVIF"), picture.info.get("icc_profile")
            if getattr(picture, "is_animated", False) and not is_photo:
                source.remark(f"{source.name} is shown by its first frame.")
            picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            shown = _flattened(ImageOps.exif_transpose(picture))
    except Image.DecompressionBombError:
        raise source.refusal(f"It has over {MAX_PICTURE_PIXELS // 10**6} million pixels. Save it smaller.") from None
    except (OSError, ValueError, SyntaxError, LookupError, EOFError):
        raise source.refusal("It is damaged, or is no picture. Save it again as PNG or JPEG.") from None
    profile = profile if picture.mode in ("RGB", "RGBA", "P") else None
    if not is_photo and len(exact := _encoded(shown, lossless=True, icc_profile=profile)) <= _EXACT_UP_TO:
        return exact
    return _encoded(shown, quality=82, icc_profile=profile)


def _encoded(picture: Image.Image, **how: object) -> bytes:
    picture.save(out := io.BytesIO(), "WEBP", method=1, **how)
    return out.getvalue()


def _flattened(picture: Image.Image) -> Image.Image:
    if picture.mode.startswith("I;16"):  # Converting would clip it to white.
        picture = picture.convert("I").point(lambda level: level / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    drawn = ImageStat.Stat(picture.convert("L"), picture.getchannel("A"))
    backdrop = Image.new("RGB", picture.size, "#222" if drawn.count[0] and drawn.mean[0] > _PALE else "white")
    backdrop.paste(picture, mask=picture)
    return backdrop


def _drawn(source: Source, data: bytes) -> bytes:
    import resvg_py

    root = ElementTree.fromstring(data)
    for element in root.iter():
        links = (link for name, link in element.attrib.items() if name.endswith("href"))
        # It could otherwise show the judges any picture on this computer.
        if element.tag.lower().endswith("image") and not all(link.startswith(("data:", "#")) for link in links):
            raise source.refusal("It refers to a picture outside itself. Embed that, or save it as PNG.")
    text = ElementTree.tostring(root, "unicode")
    return resvg_py.svg_to_bytes(text, width=_DRAWN_SIDE, height=_DRAWN_SIDE, dpi=96)
