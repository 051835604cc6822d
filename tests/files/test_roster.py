import csv
import io
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_PLAYERS
from tourney.files.cells import guard
from tourney.files.read.roster import RosterFile, WhichColumn, parse_roster, read_roster

SAMPLES = Path(__file__).parent / "samples"
DATA = Path(__file__).parents[2] / "data"


def names(roster: RosterFile) -> list[str]:
    return [entrant.name for entrant in roster.entrants]


def rated(roster: RosterFile) -> dict[str, int | None]:
    return {entrant.name: entrant.rating for entrant in roster.entrants}


@pytest.mark.parametrize(
    ("sample", "expected"),
    [
        ("excel_german.csv", {"Jörg Müller": 1850, "Renée Dubois": 1720, "Søren Ås": None, "José Peña": 1604}),
        ("signup_form.csv", dict.fromkeys(["Ada Quill", "Bram Oster", "陈伟"])),
        ("gamer_tags.csv", dict.fromkeys(["ZAP | Moth", "[/]", "[TSM] Bob", "=1+1", "007", "<b>NaN</b>"])),
        ("two_name_columns.tsv", {"Ingrid Halvorsen": 2510, "Chidi Okafor": 2402, "Mai Nguyễn": None}),
        ("pasted.txt", dict.fromkeys(["Ada Quill", "Bram Oster", "Halvorsen, Ingrid", "Dara Finch"])),
        ("club.pgn", {"Quill, Ada": 2230, "Tannwick, Jörg": 1655, "Finch, Dara": None, "Oster, Bram": None}),
        (
            "starting_list.csv",
            {
                "Halvorsen, Ingrid": 2510,
                "Okafor, Chidi": 2402,
                "Müller, Jörg": 2188,
                "Nguyễn, Thị Mai": 2105,
                "O'Brien, Seán": None,
            },
        ),
    ],
)
def test_files_that_organizers_bring(sample: str, expected: dict[str, int | None]) -> None:
    roster = read_roster(SAMPLES / sample)
    assert rated(roster) == expected
    for column in roster.columns:
        assert read_roster(SAMPLES / sample, column).column == column


def test_a_second_sign_up_is_reported() -> None:
    roster = read_roster(SAMPLES / "signup_form.csv")
    assert (roster.column, roster.duplicates) == ("Player Name", ("ada quill",))


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_the_sample_saved_again_with_a_title_and_a_total(tmp_path: Path, delimiter: str, encoding: str) -> None:
    rows = list(csv.reader((DATA / "sample_roster.csv").read_text("utf-8").splitlines()))
    with (tmp_path / "r.csv").open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows([["Club night, March"], [], *rows, ["Total", 11260]])
    roster = read_roster(tmp_path / "r.csv")
    assert rated(roster) == {name: int(rating) if rating else None for name, rating, _ in rows[1:]}
    assert "Row 11: Left out as a total or a note." in roster.remarks


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ada, Bram, Chen", ["Ada", "Bram", "Chen"]),
        ("Quill, Ada\nOster, Bram", ["Quill, Ada", "Oster, Bram"]),
        ("Name\nQuill, Ada\nOster, Bram", ["Quill, Ada", "Oster, Bram"]),
        ("Friday Blitz\n1) Ada\n2) Bram\n3)", ["Ada", "Bram"]),
        ("Players:\n- Ada\n- Bram", ["Ada", "Bram"]),
        ("•\tAda\n•\tBram", ["Ada", "Bram"]),
        ("1. FC Köln\nOld Mill\nHarbour", ["1. FC Köln", "Old Mill", "Harbour"]),
        ("Ada\nBot\nNo Name\nSum", ["Ada", "Bot", "No Name", "Sum"]),
        ('"Big" Al\n\'t Hart\nZAP | Moth', ['"Big" Al', "'t Hart", "ZAP | Moth"]),
        ('"Ada\nQuill"\nBram', ["Ada Quill", "Bram"]),
        ("Ada\ta@example.org\nBram\tb@example.org", ["Ada", "Bram"]),
        ("Name,Role,Vegan\nAda,Player,No\nBram,Member,No", ["Ada", "Bram"]),
        ("Name;Vorname\nQuill;Ada\nOster;Bram", ["Ada Quill", "Bram Oster"]),
        ("Name,First name\nAda Quill,Ada\nBram Oster,Bram", ["Ada Quill", "Bram Oster"]),
        ("Player,Name,Team\n1,Ada,Mill\n2,Bram,Mill", ["Ada", "Bram"]),
        ("Timestamp,What is your name?,Your club's name\n1,Ada,Mill", ["Ada"]),
        ("Zawodnik;Wiek\nAda;31\nBram;12", ["Ada", "Bram"]),
        ("| Name | Rating |\n|---|---|\n| Ada | 1850 |", ["Ada"]),
    ],
)
def test_pasted_text(text: str, expected: list[str]) -> None:
    assert names(parse_roster(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Ada\t1850\nBram\t",
        "Ada (1850)\nBram",
        "1. Ada, 1850\n2. Bram",
        "Club night\n\nAda\t1\xa0850\nBram",
        "1\tGM\tAda\t1850\n2\t\tBram\t0",
    ],
)
def test_ratings_without_a_header(text: str) -> None:
    assert rated(parse_roster(text)) == {"Ada": 1850, "Bram": None}


@pytest.mark.parametrize("cell", ["1850.0", "1,850", "1.850", "1\xa0850", "1850,2", "1.85E+03", "1850P12", "１８５０"])
def test_ways_to_write_a_rating(cell: str) -> None:
    assert rated(parse_roster(f"Name;Elo\nAda;{cell}")) == {"Ada": 1850}


@pytest.mark.parametrize(("cell", "said"), [("strong", "Row 2: The rating"), ("-5", "Row 2"), ("3.5", "left out")])
def test_a_rating_that_cannot_be_used_is_told(cell: str, said: str) -> None:
    roster = parse_roster(f"Name;Elo\nAda;{cell}")
    assert rated(roster) == {"Ada": None}
    assert said in roster.remarks[0]


@pytest.mark.parametrize(
    ("text", "kept", "duplicates"),
    [
        ("Zoë\nZOE\u0308\n zoë ", ["Zoë"], 2),
        ("Name,Rating\nAda,1800\nAda,1200\nAda,1200\nAda,", ["Ada", "Ada (2)"], 2),
        ("Name,ID\nAda,1\nAda,2\nAda (2),3", ["Ada", "Ada (3)", "Ada (2)"], 0),
        ("Name,ID,Rating\nAda,1,1800\nAda,1,1810", ["Ada"], 1),
        ("No.,Name\n1,Ada\n2,Ada", ["Ada"], 1),
        ("ID,Start time,Name\n1,9:00,Ada\n2,9:05,Ada", ["Ada"], 1),
    ],
)
def test_repeats_and_namesakes(text: str, kept: list[str], duplicates: int) -> None:
    roster = parse_roster(text)
    assert (names(roster), len(roster.duplicates)) == (kept, duplicates)


def test_numbers_under_an_unknown_header_are_not_taken_for_ratings() -> None:
    roster = parse_roster("Name,Born\nAda,1990")
    assert (rated(roster), roster.remarks) == ({"Ada": None}, ("If “Born” holds ratings, give it the header Rating.",))


def test_two_likely_columns_are_a_question_with_answers() -> None:
    text = "Name,GamerTag\nAda,Moth\nBram,Wasp"
    with pytest.raises(WhichColumn, match="row 1") as question:
        parse_roster(text)
    assert question.value.columns == ("Name", "GamerTag")
    assert names(parse_roster(text, "gamertag")) == names(parse_roster(text, "2")) == ["Moth", "Wasp"]
    assert names(parse_roster(text, "2+1")) == ["Moth Ada", "Wasp Bram"]


def test_choosing_a_header_in_unknown_words_skips_its_row() -> None:
    assert names(parse_roster("Kto\tSkąd\nAda\tMill", "Kto")) == ["Ada"]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Ada\tMill\nBram\tHarbour", None),
        ("Ada\tNo\nBram\tYes", None),
        ("Name,Comment\n,Hello\n,Hi", None),
        ("Rating,Club\n1850,Mill", None),
        ("Name,Club\nAda,Mill", "Nmae"),
        ("Name,Club\nAda,Mill", "0"),
    ],
)
def test_no_other_column_is_taken_for_the_names(text: str, column: str | None) -> None:
    with pytest.raises(WhichColumn):
        parse_roster(text, column)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no players"),
        ("Name,Rating\n", "no players"),
        ("Name,Rating\nQuill, Ada,1850", "row 2: It has 3 cells"),
        ("Name\nAda\n#NAME?", "row 3: A spreadsheet has replaced"),
        ("Ada\n" + "x" * 201, "row 2: .*201 characters"),
    ],
)
def test_refusals_name_the_row(text: str, message: str) -> None:
    with pytest.raises(InputFileError, match=message):
        parse_roster(text)


def test_one_player_past_the_limit() -> None:
    with pytest.raises(InputFileError, match=f"row {MAX_PLAYERS + 1}: .*10,000 players"):
        parse_roster("\n".join(f"P{number}" for number in range(MAX_PLAYERS + 1)))


def test_names_that_a_spreadsheet_may_have_changed_are_pointed_out() -> None:
    (remark,) = parse_roster("Name,Club\n7,Mill\n007,Mill\n04-Mar,Mill\nMay,Mill").remarks
    assert remark.startswith("Rows 2 and 4: The name looks like a number or a date")


def test_the_sheet_with_the_players_is_found(tmp_path: Path) -> None:
    book = openpyxl.Workbook()
    book.worksheets[0].append(["Doors open at seven"])
    sheet = book.create_sheet("Entries")
    for row in ([None, "Name", "Rating"], [None, "Ada", 1850], [None, "007", None]):
        sheet.append(row)
    book.save(tmp_path / "r.xlsx")
    roster = read_roster(tmp_path / "r.xlsx")
    assert rated(roster) == {"Ada": 1850, "007": None}
    assert "Entries" in roster.remarks[0]


def test_exported_standings_are_a_roster() -> None:
    awkward = ["=1+1", "'=x", "-", "@a", "007", 'a,"b";c', "Name", "1. Ada", "Ada (1850)", '="x"', "Total"]
    text = io.StringIO()
    rows = [[rank, guard(name), "active", 1.5] for rank, name in enumerate(awkward, 1)]
    csv.writer(text).writerows([["rank", "name", "status", "points"], *rows])
    assert names(parse_roster("\ufeff" + text.getvalue())) == awkward


PIECES = ["Name", "Rating", "First name", "Ada", "1850", "1. ", "- ", ",", ";", "\t", "|", '"', "\n", "\n", " ", ":"]


def test_any_text_gives_distinct_names_or_a_refusal() -> None:
    rosters = []

    @given(st.lists(st.sampled_from(PIECES), max_size=14), st.sampled_from([None, "1", "2", "Name"]))
    @settings(derandomize=True, max_examples=300, deadline=None)
    def attempt(pieces: list[str], column: str | None) -> None:
        try:
            rosters.append(names(parse_roster("".join(pieces), column)))
        except InputFileError as refusal:
            assert str(refusal).startswith("The pasted text")

    attempt()
    assert len(rosters) >= 50
    for found in rosters:
        assert len({name.casefold() for name in found}) == len(found) > 0


@given(st.lists(st.sampled_from(["Ada", "ADA", "Bram", "bram", "Quill, Chen"]), min_size=1, max_size=8))
@settings(derandomize=True, max_examples=60, deadline=None)
def test_every_list_gives_each_name_once_as_first_written(lines: list[str]) -> None:
    roster = parse_roster("\n".join(["Name", *lines]))
    first = {line.casefold(): line for line in reversed(lines)}
    assert names(roster) == [first[key] for key in dict.fromkeys(map(str.casefold, lines))]
    assert len(roster.duplicates) == len(lines) - len(first)
