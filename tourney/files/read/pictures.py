"""A picture as it is kept: drawn afresh, so that nothing but its pixels remains, and small enough for a phone."""

import io
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms, ImageFilter, ImageOps, ImageStat

from tourney.domain.limits import MAX_PHOTO_PIXELS, MAX_PICTURE_PIXELS
from tourney.files.read.drawings import drawn
from tourney.files.read.source import JPEG_START, Source

LONGEST_SIDE = 1600
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "AVIF", "BMP", "TIFF")
_EXACT_UP_TO = 300 * 1024  # Line art that packs so small loses nothing.
_PALE = 215  # A logo this bright looks best on a dark ground.
_WHITE, _DARK = 0xFF, 0x22
_GREYS = (_WHITE, _DARK, 0x55, 0x77, 0x99, 0xBB)
_LEAST_CONTRAST = 1.35  # as the web's guidelines measure it. Below that, a shape melts into its ground.
_SPARED = 0.01  # the share of an outline that may melt


def as_webp(source: Source, data: bytes, is_svg: bool) -> bytes:
    most = MAX_PHOTO_PIXELS if data.startswith(JPEG_START) else MAX_PICTURE_PIXELS
    try:
        with warnings.catch_warnings(action="ignore"):  # on size, which has its own limit here, and on odd metadata
            picture = Image.open(io.BytesIO(drawn(source, data) if is_svg else data), formats=_FORMATS)
            if picture.width * picture.height > most:
                raise Image.DecompressionBombError
            is_photo, profile = picture.format in ("JPEG", "MPO", "AVIF"), picture.info.get("icc_profile")
            if getattr(picture, "is_animated", False) and not is_photo:
                source.remark(f"{source.name} is shown by its first frame.")
            picture.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            shown = _flattened(_small_in_srgb(source, ImageOps.exif_transpose(picture), profile))
    except Image.DecompressionBombError:
        raise source.refusal(f"It has over {most // 10**6} million pixels. Save it smaller.") from None
    except (OSError, ValueError, SyntaxError, LookupError, EOFError):
        raise source.refusal("It is damaged, or is no picture. Save it again as PNG or JPEG.") from None
    if not is_photo and len(exact := _encoded(shown, lossless=True)) <= _EXACT_UP_TO:
        return exact
    return _encoded(shown, quality=82)


def _encoded(picture: Image.Image, **how: object) -> bytes:
    picture.save(out := io.BytesIO(), "WEBP", method=1, **how)
    return out.getvalue()


def _small_in_srgb(source: Source, picture: Image.Image, profile: bytes | None) -> Image.Image:
    """As RGBA. A terminal knows no other colours, and printer's inks are nothing like their plain RGB."""
    if picture.mode.startswith("I;16"):  # Converting would clip it to white.
        picture = picture.convert("I").point(lambda level: level / 256).convert("L")
    own_mode = "CMYK" if picture.mode == "CMYK" else "L" if picture.mode in ("1", "L", "LA") else "RGB"
    picture = picture if own_mode == "CMYK" else picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    plain = picture.convert("RGBA")
    if not profile:
        return plain
    try:
        own = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        if ImageCms.getProfileDescription(own).startswith("sRGB"):
            return plain
        transform = ImageCms.buildTransform(own, ImageCms.createProfile("sRGB"), own_mode, "RGB")
    except (OSError, ImageCms.PyCMSError):
        source.remark(f"{source.name} has a colour profile that does not fit it, so check its colours.")
        return plain
    converted = transform.apply(picture.convert(own_mode))
    converted.putalpha(plain.getchannel("A"))
    return converted


def _flattened(picture: Image.Image) -> Image.Image:
    backdrop = Image.new("RGB", picture.size, (_ground_for(picture),) * 3)
    backdrop.paste(picture, mask=picture)
    return backdrop


def _ground_for(picture: Image.Image) -> int:
    """The grey to put behind it. Every shape has to stand out from it, as white lettering beside a dark emblem."""
    alpha = picture.getchannel("A")
    opacity = np.asarray(alpha)
    if opacity.min() == opacity.max() and opacity.min() in (0, 255):
        return _WHITE
    usual = _DARK if ImageStat.Stat(picture.convert("L"), alpha).mean[0] > _PALE else _WHITE
    least_around = np.asarray(alpha.filter(ImageFilter.MinFilter(3)))
    # The fainter level finds hairlines, and the other finds the letters inside a soft shadow.
    faint, solid = ((opacity >= level) & (least_around < level) for level in (opacity.max() / 5, opacity.max() / 2))
    outline = np.asarray(picture)[faint | solid, :3]
    if not len(outline):
        return usual
    light = _luminance(outline)
    contrasts = {grey: np.exp(np.abs(np.log(light / _luminance(np.full((1, 3), grey))))) for grey in _GREYS}
    melted = {grey: max(float((each < _LEAST_CONTRAST).mean()), _SPARED) for grey, each in contrasts.items()}
    if melted[usual] == _SPARED:
        return usual
    return min(_GREYS, key=lambda grey: (melted[grey], -np.quantile(contrasts[grey], _SPARED)))


def _luminance(colours: NDArray[Any]) -> NDArray[np.float64]:
    """With the glare that a ratio of contrast allows for."""
    luminance: NDArray[np.float64] = (colours / 255) ** 2.2 @ np.array([0.2126, 0.7152, 0.0722]) + 0.05
    return luminance
