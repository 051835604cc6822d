import os

import pytest
from PIL import Image

import tourney
from tests.judging import a_fair, opened, picture
from tourney import TourneyError
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.files.read.exhibits import read_exhibit, read_works

SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 20 10">{}</svg>'


def kept(path):
    return opened(read_exhibit(path)[0].content).convert("RGB")


@pytest.mark.parametrize("suffix", ["png", "JPG", "jpeg", "gif", "webp", "bmp", "tiff", "avif"])
def test_each_kind_of_picture_is_kept_as_webp(tmp_path, suffix):
    shown = kept(picture(tmp_path / f"moth.{suffix}", "blue"))
    assert shown.size == (60, 40) and shown.getpixel((30, 20)) == pytest.approx((0, 0, 255), abs=6)


def test_a_photo_is_turned_upright_made_small_and_loses_where_it_was_taken(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Invented Camera"
    content = read_exhibit(picture(tmp_path / "moth.jpg", size=(4000, 2000), exif=exif))[0].content
    assert opened(content).size == (800, 1600) and b"Invented" not in content


@pytest.mark.parametrize(("ink", "backdrop"), [((0, 0, 0, 255), 255), ((255, 255, 255, 255), 0x22)])
def test_a_logo_on_nothing_gets_a_backdrop_that_shows_it(tmp_path, ink, backdrop):
    logo = Image.new("RGBA", (20, 20))
    logo.paste(ink, (5, 5, 15, 15))
    logo.save(tmp_path / "logo.png")
    assert [kept(tmp_path / "logo.png").getpixel(at)[0] for at in ((0, 0), (10, 10))] == [backdrop, ink[0]]


def test_sixteen_bits_of_grey_stay_grey(tmp_path):
    Image.new("I;16", (8, 8), 0x8000).save(tmp_path / "scan.png")
    assert kept(tmp_path / "scan.png").getpixel((0, 0)) == (128, 128, 128)


def test_an_svg_is_drawn_and_nothing_of_its_script_is_kept(tmp_path):
    (path := tmp_path / "logo.svg").write_text(SVG.format('<script>alert(1)</script><rect width="9" height="10"/>'))
    assert b"alert" not in read_exhibit(path)[0].content
    assert [kept(path).getpixel(at) for at in ((100, 250), (900, 250))] == [(0, 0, 0), (255, 255, 255)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("page.html", b"<script>alert(1)</script>", "This kind of file cannot be shown"),
        ("photo.heic", b"....ftypheic", "This kind of file cannot be shown"),
        ("page.png", b"<html><script>alert(1)</script>", "is no picture"),
        ("cut.png", b"\x89PNG\r\n\x1a\n\0\0", "is no picture"),
        ("cut.svg", b"<svg", "is no picture"),
        ("other.svg", b"<html/>", "is no picture"),
        ("peek.svg", SVG.format('<image href="other.png"/>').encode(), "outside itself"),
        ("empty.txt", b" \n", "It is empty"),
        ("program.txt", bytes(range(32)) * 20, "not text"),
        ("long.md", b"a" * (100 * 1024 + 1), "larger than the 100 kB"),
        ("huge.jpg", None, "larger than the 20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_shown_is_refused_by_name_and_nothing_is_kept(tmp_path, name, content, cause):
    (path := tmp_path / name).write_bytes(content or b"")
    os.truncate(path, len(content) if content else 21 * 2**20)
    event = a_fair()
    before = Office(event).dump()
    with pytest.raises(TourneyError, match=f"{name}: .*{cause}"):
        event.attach("Acorn", picture(tmp_path / "good.gif"), path)
    assert Office(event).dump() == before


def test_a_small_file_of_too_many_pixels_is_refused(tmp_path):
    Image.new("1", (9000, 9000)).save(tmp_path / "bomb.png")
    with pytest.raises(TourneyError, match=r"bomb\.png: It has over 64 million pixels"):
        read_exhibit(tmp_path / "bomb.png")


def test_the_event_keeps_no_more_than_its_stated_size(tmp_path, monkeypatch):
    monkeypatch.setattr("tourney.stages.judging.exhibits.MAX_KEPT_BYTES", 1000)
    event = a_fair()
    for name in "ab":
        (tmp_path / f"{name}.txt").write_text(name * 600)
    event.attach("Acorn", tmp_path / "a.txt")
    with pytest.raises(TourneyError, match=r"b\.txt: An event keeps at most"):
        event.attach("Badger", tmp_path / "b.txt")
    assert session_of(event).look(lambda ledger: ledger.read.judging.kept_bytes()) == 600


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_text_reads_alike_however_it_was_saved(tmp_path, encoding):
    text = "Une soirée d’été à la fenêtre.\r\n\r\n\tLa lumière était très douce.\x1b[31m\r\n"
    (tmp_path / "essay.txt").write_bytes(text.encode(encoding))
    expected = "Une soirée d’été à la fenêtre.\n\n    La lumière était très douce."
    exhibit, remarks = read_exhibit(tmp_path / "essay.txt")
    assert exhibit.content.decode() == expected and ("accents may be wrong" in "".join(remarks)) == (
        encoding == "cp1252"
    )


def test_a_folder_fills_the_entries_that_are_there_adds_the_rest_and_names_what_it_leaves_out(path, tmp_path):
    folder = tmp_path / "works"
    for name in ("ACORN.png", "moth_light.jpg", "new.png", "new.gif", ".hidden.png"):
        picture(folder / name)
    for name in ("new.txt", "slides.pdf", "Thumbs.db"):
        (folder / name).write_text("Some words.")
    with a_fair(path, entries=["Acorn", tourney.Entrant("Bram", title="Moth Light")]) as event:
        said = str(event.import_players(folder))
        assert "slides.pdf: This kind" in said and "Thumbs" not in said and "hidden" not in said
        assert "become new entries: new and new.png." in said
        shows = {player.name: Jury(event).file_names()[player.id] for player in event.players()}
        assert shows == {
            "Acorn": ["ACORN.png"],
            "Bram": ["moth_light.jpg"],
            "new": ["new.gif", "new.txt"],
            "new.png": ["new.png"],
        }
        actions = len(event.history())
        event.import_players(folder)
        assert len(event.history()) == actions
        event.undo()
        event.redo()
    for file in folder.iterdir():
        file.unlink()
    with tourney.open(path) as event:
        assert (
            Jury(event).showing(3).text == "Some words."
            and opened(Jury(event).picture(Jury(event).showing(1).picture)).width == 60
        )


@pytest.mark.skipif(os.name == "nt", reason="making a link takes a privilege")
def test_a_link_in_a_folder_is_not_followed(tmp_path):
    picture(tmp_path / "works" / "moth.png")
    (tmp_path / "diary.txt").write_text("Private.")
    (tmp_path / "works" / "essay.txt").symlink_to(tmp_path / "diary.txt")
    found = read_works([tmp_path / "works"])
    assert [work.name for work in found.works] == ["moth"] and "essay.txt: It is a link" in found.remarks[0]
