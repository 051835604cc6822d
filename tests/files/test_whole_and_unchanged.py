"""Names that survive their way in and out, and refusals that name their own cause."""

import errno
import os
import re
import warnings

import pytest

import tourney
from tests.files.test_chess_files import SAMPLES
from tests.files.test_workbooks import entered, saved
from tests.playing import NAMES, play_out


def test_the_remark_on_a_guessed_encoding_shows_each_name_that_rests_on_it(tmp_path):
    (tmp_path / "r.csv").write_bytes("Name,Rating\nJosé Muñoz,1800\nAda Quill,1700\nRenée Öst,1500\n".encode("cp1252"))
    event = tourney.create(None, roster=tmp_path / "r.csv")
    first, _, last = (player.name for player in event.players())
    assert f"which gives “{first}” and “{last}”." in event.import_remarks[0]


def test_of_many_such_names_it_shows_every_letter(tmp_path):
    names = [*(f"Renée {name}" for name in NAMES), *(f"André {name}" for name in NAMES), "José Muñoz"]
    (tmp_path / "r.txt").write_bytes("\n".join(names).encode("cp1252"))
    event = tourney.create(None, roster=tmp_path / "r.txt")
    assert f"“{event.players()[-1].name}”" in event.import_remarks[0] and "others" in event.import_remarks[0]


def test_names_come_back_from_our_workbook_as_they_were(tmp_path):
    names = ["'=2", "=2", "''x", "a;'=b", '="7"', "'t Hart"]
    play_out(event := tourney.create(None, "round-robin", names, seed=1))
    event.export(tmp_path / "all.xlsx")
    again = tourney.import_event(None, tmp_path / "all.xlsx")
    assert {p.name: p.record for p in again.standings()} == {p.name: p.record for p in event.standings()}
    assert {name for name, _ in entered(tmp_path / "all.xlsx")} == set(names)


def test_our_csv_that_a_spreadsheet_saved_as_a_workbook_still_loses_its_guards(tmp_path):
    assert entered(saved(tmp_path / "r.xlsx", [["name"], ["'=2"], ["''=2"]])) == [("=2", None), ("'=2", None)]


def test_workbooks_are_read_when_warnings_are_errors(tmp_path):
    books = [SAMPLES / "entries.xls", SAMPLES / "entries.ods", saved(tmp_path / "r.xlsx", [["Name"], ["Ada"]])]
    with warnings.catch_warnings(action="error"):
        assert [len(entered(book)) for book in books] == [3, 3, 1]


def test_an_export_to_a_full_disk_says_so_and_leaves_the_old_file(tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    (out := tmp_path / "out.csv").write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tourney.TourneyError, match="because the disk is full"):
        tourney.create(None, players=NAMES).export(out)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_a_second_sign_up_in_another_spelling_is_pointed_out(tmp_path):
    (tmp_path / "r.txt").write_text("Dara O'Finch\nAna\nAnna\nDara O’Finch\n", "utf-8")
    (remark,) = tourney.create(None, roster=tmp_path / "r.txt").import_remarks
    assert "possibly the same: “Dara O'Finch” / “Dara O’Finch”." in remark


def test_rankings_typed_on_a_phone_have_its_apostrophes(tmp_path):
    jam = tourney.create(None, "peer", ["Dara O'Finch", *NAMES[:5]], seed=1)
    rows = [",".join([bundle.grader, *(entry.name for entry in bundle.entries)]) for bundle in jam.bundles()]
    (tmp_path / "r.csv").write_text("\n".join(rows).replace("'", "’"), "utf-8")
    jam.import_rankings(tmp_path / "r.csv")
    assert jam.finished


def test_an_error_in_an_old_workbook_is_not_taken_for_an_empty_cell(tmp_path):
    # The record of the text in B4 becomes that of the error #NAME?.
    text_cell = re.compile(rb"\xfd\x00(\x0a\x00\x03\x00\x01\x00..)....", re.DOTALL)
    data = text_cell.sub(lambda cell: b"\x05\x02" + cell[1] + b"\x1d\x01\0\0", (SAMPLES / "entries.xls").read_bytes())
    (tmp_path / "r.xls").write_bytes(data)
    with pytest.raises(tourney.TourneyError, match="row 4: A spreadsheet has replaced the name with “#NAME"):
        entered(tmp_path / "r.xls")
