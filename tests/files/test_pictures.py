"""Pictures as printers, designers and phones make them, seen as a judge is shown them."""

import itertools
import struct

import numpy as np
import pytest
from PIL import Image

import tourney
from tests.files.test_exhibits import SVG
from tests.judging import a_fair, opened
from tourney import TourneyError
from tourney.event.jury import Jury


def shown(path):
    event = a_fair()
    event.attach("Acorn", path)
    return opened(Jury(event).picture(Jury(event).showing(1).picture)).convert("RGB")


def press_profile():
    """An invented ICC profile, in which cyan with yellow prints as a dull green and all else as paper."""
    green, paper = (153, 128 - 50, 128 + 25), (255, 128, 128)  # in Lab
    corners = [green if inks == (1, 0, 1, 0) else paper for inks in itertools.product((0, 1), repeat=4)]
    matrix, ramp = struct.pack(">9i", *(np.eye(3, dtype=int).ravel() << 16)), bytes(range(256))
    table = b"mft1" + bytes(4) + bytes([4, 3, 2, 0]) + matrix + ramp * 4 + bytes(sum(corners, ())) + ramp * 3
    header = struct.pack(">I4xI4s4s4s12x4s", 144 + len(table), 0x02100000, b"prtr", b"CMYK", b"Lab ", b"acsp")
    return header.ljust(128, b"\0") + struct.pack(">I4sII", 1, b"A2B0", 144, len(table)) + table


@pytest.mark.parametrize("suffix", ["jpg", "tiff"])
def test_inks_are_shown_as_their_profile_says(tmp_path, suffix):
    Image.new("CMYK", (16, 16), (255, 0, 255, 0)).save(
        path := tmp_path / f"poster.{suffix}", icc_profile=press_profile()
    )
    assert shown(path).getpixel((8, 8)) == pytest.approx((7, 166, 97), abs=8)


def test_a_profile_that_does_not_fit_is_reported(tmp_path):
    Image.new("RGB", (8, 8), "red").save(tmp_path / "odd.png", icc_profile=press_profile())
    assert "check its colours" in str(a_fair().attach("Acorn", tmp_path / "odd.png"))


@pytest.mark.parametrize("emblem", ["navy", "black", "red", "#888"])
def test_white_lettering_beside_a_large_emblem_stands_out_and_so_does_the_emblem(tmp_path, emblem):
    logo = Image.new("RGBA", (100, 100))
    logo.paste(emblem, (10, 5, 90, 75))
    logo.paste("white", (20, 85, 60, 88))
    logo.save(tmp_path / "logo.png")
    grey = shown(tmp_path / "logo.png").convert("L")
    ground, its_emblem, lettering = map(grey.getpixel, ((0, 0), (50, 50), (30, 86)))
    assert lettering - ground > 90 and abs(its_emblem - ground) > 40


@pytest.mark.parametrize(
    ("drawing", "cause"),
    [
        ('<style>:root{--ink:red} rect{fill:var(--ink)}</style><rect width="9" height="9"/>', r"uses var\(\)"),
        ('<rect width="9" height="9" fill="oklch(70% 0.2 150)"/>', r"uses oklch\(\)"),
        ('<rect width="9" height="9" style="fill: color(display-p3 1 0 0)"/>', r"uses color\(\)"),
        ('<rect width="9" height="9" fill="rgb(255 0 0 / 50%)"/>', r"uses the colour rgb\(255 0 0 / 50%\)"),
        ('<foreignObject width="9" height="9"><p>Owls</p></foreignObject>', "uses foreignObject"),
        ("<g>" * 1000 + "</g>" * 1000, "nested more than 250 deep"),
    ],
    ids=["var", "oklch", "color", "alpha", "foreign", "deep"],
)
def test_an_svg_that_would_be_drawn_wrongly_is_refused_by_its_cause(tmp_path, drawing, cause):
    (tmp_path / "logo.svg").write_text(SVG.format(drawing))
    with pytest.raises(TourneyError, match=f"logo.svg: .*{cause}"):
        shown(tmp_path / "logo.svg")


def test_an_svg_that_only_mentions_them_or_has_a_fallback_is_drawn(tmp_path):
    mention = "<title>var(x)</title><style>/* var(--old) */ text{font-family:var(--font)}</style>"
    switch = '<switch><foreignObject/><rect id="lab(1)" width="20" height="10" fill="rgba(255,0,0,1)"/></switch>'
    (tmp_path / "logo.svg").write_text(SVG.format(mention + switch))
    assert shown(tmp_path / "logo.svg").getpixel((500, 250)) == (255, 0, 0)


@pytest.mark.parametrize("size", [(9248, 6936), (12000, 9000)])
def test_a_phones_largest_photo_is_read(tmp_path, size):
    Image.new("L", size, 90).save(path := tmp_path / "phone.jpg")
    with path.open("ab") as file:  # A phone's is this long, and may end in a few seconds of video.
        file.write(bytes(25 << 20))
    photo = shown(path)
    assert photo.size == (1600, 1200) and photo.getpixel((5, 5)) == pytest.approx((90, 90, 90), abs=3)


def test_a_folder_that_is_too_large_is_refused_as_a_whole_after_a_few_of_its_pictures(tmp_path, monkeypatch):
    rng, opened_so_far = np.random.default_rng(1), []
    for number in range(60):
        Image.fromarray(rng.integers(0, 256, (100, 100, 3), np.uint8)).save(tmp_path / f"{number}.png")
    monkeypatch.setattr("tourney.files.read.exhibits.MAX_KEPT_BYTES", 1 << 20)
    monkeypatch.setattr(Image, "open", lambda *a, real=Image.open, **k: opened_so_far.append(a) or real(*a, **k))
    with pytest.raises(TourneyError, match=r"Together these are too large\. An event keeps 1 MB"):
        tourney.create(None, "judged", roster=tmp_path)
    assert len(opened_so_far) <= 10
    for number in range(1, 60):
        (tmp_path / f"{number}.png").write_bytes((tmp_path / "0.png").read_bytes())
    assert len(tourney.create(None, "judged", roster=tmp_path).players()) == 60  # Copies are kept once.


@pytest.mark.parametrize(
    ("name", "start", "cause"),
    [
        ("entries.zip", b"PK\x03\x04", "Unpack a zip of pictures"),
        ("entry.png", b"\x89PNG\r\n", "This is a picture"),
        ("fair.json", b'{\n  "kind": "tourney event",', "as with many pictures, is moved as its .tourney file"),
    ],
)
def test_pictures_in_one_large_file_are_refused_as_such(tmp_path, name, start, cause):
    with (tmp_path / name).open("wb") as file:
        file.write(start)
        file.truncate(200 << 20)
    with pytest.raises(TourneyError, match=cause):
        tourney.import_event(None, tmp_path / name)
