import datetime
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_FILE_BYTES
from tourney.files.cells import guard, unguard
from tourney.files.read import workbook
from tourney.files.read.tables import FileTable, parse_table, read_table


def cells(table: FileTable) -> list[tuple[str, ...]]:
    return [row.cells for row in table.rows]


@given(st.text("=+-@' a"))
@settings(derandomize=True)
def test_unguard_undoes_guard_and_no_guarded_cell_is_a_formula(text: str) -> None:
    assert unguard(guard(text)) == text
    assert not guard(text).startswith(("=", "+", "-", "@"))


@pytest.mark.parametrize("text", ["Ada;=1+1", "a; @x;-1", 'a;"=1"', "a;'=1", "a;;+1", ";'", "#N/A", "'#N/A"])
def test_no_part_of_a_cell_that_is_split_at_semicolons_is_a_formula(text: str) -> None:
    assert unguard(guard(text)) == text
    assert not any(part.lstrip(' "').startswith(("=", "+", "-", "@", "#")) for part in guard(text).split(";"))


def test_an_apostrophe_that_guard_did_not_write_stays() -> None:
    assert unguard("'t Hart") == "'t Hart"


@pytest.mark.parametrize(
    "text",
    [
        "x,y\nAda,1\n",
        "x;y\r\nAda;1",
        "x\ty\rAda\t1\r",
        "sep=|\nx|y\nAda|1\n",
        '"x" , "y"\n"Ada" , "1"\n',
        'x,y\nAda,="1"\n',
        "```csv\nx,y\nAda,1\n```\n",
        "x,y\n---,---\n\x1b[32mAda\x1b[0m,1\n,\n\x1a",
    ],
)
def test_ways_to_write_one_table(text: str) -> None:
    assert cells(parse_table(text)) == [("x", "y"), ("Ada", "1")]


def test_rows_are_numbered_as_a_spreadsheet_shows_them() -> None:
    assert [row.number for row in parse_table('x,y\n\n"two\nlines",1\nAda,2').rows] == [1, 3, 4]


def test_commas_in_names_do_not_beat_semicolons() -> None:
    assert cells(parse_table("Quill, Ada;1\nOster, Bram;2")) == [("Quill, Ada", "1"), ("Oster, Bram", "2")]


def test_an_unclosed_quote_does_not_swallow_the_rows_below() -> None:
    with pytest.raises(InputFileError, match="row 2: A double quote"):
        parse_table('x,y\n"Ada,1\nBram,2\n')


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((name, "cp1252") for name in ("Jörg", "Määttä", "O’Brien", "½-½", "Þóra", "Søren Ås")),
        *(("Zoë\nSøren Ås", encoding) for encoding in ("utf-8-sig", "utf-16", "utf-16-be", "utf-32")),
        ("Иван Петров\nОльга Смирнова\nДмитрий Козлов", "cp1251"),
        ("Łukasz Wójcik\nMałgorzata Dąbrowska\nPaweł Woźniak", "cp1250"),
        ("Γιώργος Παπαδόπουλος\nΕλένη Νικολάου", "cp1253"),
        ("Ayşe Yılmaz\nÇağrı Doğan\nİbrahim Şahin", "cp1254"),
        ("山田太郎\n佐藤花子", "cp932"),
    ],
)
def test_encodings(tmp_path: Path, text: str, encoding: str) -> None:
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "t.csv")
    assert "\n".join(row.cells[0] for row in table.rows) == text
    assert bool(table.source.remarks) == (not encoding.startswith("utf"))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("José Peña", "cp1252"),
        ("Zoë £5", "cp1252"),
        ("Łukasz Wójcik\nPaweł Woźniak", "cp852"),
        ("Jörg Müller", "mac-roman"),
    ],
)
def test_where_the_guess_fails_it_is_reported_and_the_encoding_can_be_named(
    tmp_path: Path, text: str, encoding: str
) -> None:
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    assert "--encoding" in read_table(tmp_path / "t.csv").source.remarks[0]
    assert "\n".join(row.cells[0] for row in read_table(tmp_path / "t.csv", encoding=encoding).rows) == text


@pytest.mark.parametrize("first", ["BMW", "OTTO", "MZ", "\x1b[32mAda"])
def test_a_list_that_starts_like_a_picture_or_a_program_is_text(tmp_path: Path, first: str) -> None:
    (tmp_path / "t.csv").write_bytes(f"{first}\nZoë".encode())
    assert cells(read_table(tmp_path / "t.csv"))[1] == ("Zoë",)


def test_an_accent_far_into_a_file_counts(tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_bytes((("Ada" * 50 + "\n") * 2000 + "Zoë\n").encode())
    assert cells(read_table(tmp_path / "t.csv"))[-1] == ("Zoë",)


def test_a_stray_nul_does_not_change_the_encoding(tmp_path: Path) -> None:
    (tmp_path / "t.csv").write_bytes("Ada\0\n陈伟\n".encode())
    assert cells(read_table(tmp_path / "t.csv"))[1] == ("陈伟",)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "old .xls"),
        (b"%PDF-1.7", "PDF"),
        (b"SQLite format 3\0", "event file"),
        (b"PK\x03\x04 cut short", "damaged"),
        (bytes(range(256)) * 8, "not text"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01\0\0\0\x01\x08\x06", "not text"),
        pytest.param(b"a\n" * 1_000_001, "more than 1,000,000 lines", id="too many lines"),
        (b"<!DOCTYPE html><table>", "web page"),
        (b'{"players": ["Ada"]}', "JSON"),
    ],
)
def test_other_kinds_of_file_are_refused(tmp_path: Path, data: bytes, cause: str) -> None:
    (tmp_path / "t.csv").write_bytes(data)
    with pytest.raises(InputFileError, match=rf"t\.csv: .*{cause}"):
        read_table(tmp_path / "t.csv")


def test_a_missing_file_a_folder_and_a_huge_file_are_refused(tmp_path: Path) -> None:
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    for name, cause in (("none.csv", "no such file"), ("", "folder"), ("huge.csv", "larger than 50 MB")):
        with pytest.raises(InputFileError, match=cause):
            read_table(tmp_path / name)


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "t.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", b" " * (2 << 20))
    with pytest.raises(InputFileError, match="unpacks to more than 1 MB"):
        read_table(tmp_path / "t.xlsx")


def test_workbook_cells_read_as_they_are_shown(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    sheet = book.create_sheet()
    sheet.append([])
    sheet.append([7, 1850.0, 0.5, "007", datetime.datetime(2026, 2, 1), "=1+1"])
    sheet["A2"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    (row,) = read_table(tmp_path / "t.xlsx").rows
    assert (row.number, row.cells) == (2, ("007", "1850", "0.5", "007", "2026-02-01", "=1+1"))


def test_a_formula_gives_its_saved_value_and_a_wrong_size_loses_no_rows(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    for value in ("Ada", "=1+1", "Bram"):
        book.worksheets[0].append([value])
    book.save(tmp_path / "plain.xlsx")
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "t.xlsx", "w") as saved:
        for name in plain.namelist():
            part = plain.read(name).replace(b'ref="A1:A3"', b'ref="A1"')
            saved.writestr(name, part.replace(b"<v />", b"<v></v>").replace(b"<v></v>", b"<v>2</v>"))
    assert cells(read_table(tmp_path / "t.xlsx")) == [("Ada",), ("2",), ("Bram",)]
