"""Files from other programs, through the public API."""

from pathlib import Path

import pytest

import tourney
from tests.files.test_chess_files import PGN, SAMPLES, TRF, edited
from tourney.event.office import Office


@pytest.fixture
def bring(tmp_path):
    def imported(text, format=None, **settings):
        (tmp_path / "brought").write_bytes(text.encode())
        return tourney.import_event(None, tmp_path / "brought", format, **settings)

    return imported


def sample(name):
    return (SAMPLES / name).read_text("utf-8")


def points(event):
    return {player.name: player.points for player in event.standings()}


def matches(event):
    return [match for number in range(1, event.round + 1) for match in event.matches(number) if match.b]


def told(event):
    return " ".join(event.import_remarks)


def test_a_retirement_and_a_manner_of_winning_are_detail(bring):
    assert points(bring(sample("retired-first-set.csv"))) == {"Ansa": 1, "Bodo": 0, "Ciro": 1, "Dena": 0}
    cricket = bring(sample("winner-and-manner.csv"))
    assert points(cricket) == {"Oakfield": 1, "Larkby": 0, "Penmoor": 1}
    assert "Column left out: “margin”." in cricket.import_remarks and "Rows 2 and 3: A detail" in told(cricket)


@pytest.mark.parametrize(
    ("columns", "cells", "outcome"),
    [
        ("winner,result", "Bram,tie", "0-1"),
        ("winner,score", "Bram,4-2 RET", "0-1"),
        ("winner,score a,score b", "Bram,150/8,151/3", "0-1"),
        ("result,score", "L,1-1", "0-1"),
        ("result,score", "0-1,walkover", "a-absent"),
        ("result,score", "draw,stalemate", "draw"),
        ("result", "Bram won by 3 wickets", "0-1"),
        ("winner,result", "NA,no result", "void"),
    ],
)
def test_the_column_that_says_who_won_decides(bring, columns, cells, outcome):
    assert [match.result for match in matches(bring(f"a,b,{columns}\nAda,Bram,{cells}"))] == [outcome]


@pytest.mark.parametrize("cells", ["Bram,Ada won by 12 runs", "Bram,1-0", "draw,2-1"])
def test_a_detail_that_names_the_other_side_is_refused(bring, cells):
    with pytest.raises(tourney.TourneyError, match="row 2: It says that"):
        bring(f"a,b,winner,result\nAda,Bram,{cells}")


@pytest.mark.parametrize("format", ["round-robin", "race", "elimination"])
def test_a_season_goes_on_from_its_first_unplayed_round(bring, format):
    event = bring(sample("season-under-way.csv"), format)
    assert [match.state for match in matches(event)] == ["done"] * 2 + ["playing"] * 2 + ["queued"] * 2
    assert (Office(event).current_round(), event.check()) == (2, [])
    for match in matches(event)[2:]:
        event.record(match.id, "1-0")
    assert (points(event)["Oakfield"], event.check()) == (2, [])


def test_a_match_that_play_has_passed_by_is_postponed_and_one_played_early_moves_nothing(bring):
    passed = edited(sample("season-under-way.csv"), {"Tarn,0-1": "Tarn,", "Penmoor,\n": "Penmoor,1-0\n"})
    assert [match.state for match in matches(bring(passed, "round-robin"))][:3] == ["done", "postponed", "done"]
    early = edited(sample("season-under-way.csv"), {"Oakfield,\n": "Oakfield,1-0\n"})
    assert Office(bring(early, "round-robin")).current_round() == 2


def test_fixtures_beyond_the_end_of_the_format_are_refused(bring):
    with pytest.raises(tourney.TourneyError, match="over after round 3"):
        bring(sample("season-under-way.csv") + "4,Larkby,Oakfield,\n", "round-robin")


CHART = {"Ansa": 1.5, "Bodo": 1.5, "Ciro": 1, "Dena": 0}


def test_a_crosstable(bring):
    event = bring(sample("crosstable.csv"))
    assert [(match.round, match.a, match.b, match.result) for match in matches(event)] == [
        (1, "Ansa", "Ciro", "1-0"),
        (1, "Dena", "Bodo", "0-1"),
        (2, "Bodo", "Ansa", "draw"),
        (2, "Ciro", "Dena", "1-0"),
    ]
    assert (points(event), event.players()[0].rating, event.import_remarks) == (CHART, 1900, ())


@pytest.mark.parametrize(
    "text",
    [
        "Open\nRk.;SNo;Name;1.Rd;2.Rd;Pts.\n1;2;Bodo;4b1;1w½;1,5\n2;1;Ansa;3w1;2s½;1,5\n3;3;Ciro;1b0;4w+;1\n"
        "4;4;Dena;2w0;3b-;0\nFrom a server",
        "R2,R1,Name,No\n1w½,4b1,Bodo,2\n2b½,3w1,Ansa,1\n4w1,1b0,Ciro,3\n3b0,2w0,Dena,4",
        "Name,R1,R2\nAnsa,W3,D2\nBodo,-1,D1\nCiro,L1,W4\nDena,-0,L3",
        "No,Name,1,2,3,4\n1,Ansa,*,½,1,\n2,Bodo,½,*,,1\n3,Ciro,0,,*,1\n4,Dena,,0,0,*",
    ],
)
def test_other_crosstables(bring, text):
    assert points(bring(text)) == CHART


def test_our_own_crosstable_reads_back(bring, tmp_path):
    event = tourney.import_event(None, Path(__file__).parents[2] / "data" / "sample_results.csv")
    event.export(tmp_path / "wall.csv", "crosstable")
    assert points(tourney.import_event(None, tmp_path / "wall.csv")) == points(event)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({"1b0": "1b1"}, "row 2: Round 1 .*row 4"), ({"3w1": "4w1"}, "row 5 does not say so"), ({"3w1": "won"}, "“won”")],
)
def test_a_crosstable_that_disagrees_with_itself_is_refused(bring, changes, cause):
    with pytest.raises(tourney.TourneyError, match=cause):
        bring(edited(sample("crosstable.csv"), changes))


def test_a_team_enters_its_project_and_every_other_column_is_kept(tmp_path):
    roster = tmp_path / "jam.csv"
    roster.write_text("Team,Project name,URL,Room\n" + "".join(f"T{n},P{n},https://e.org/{n},A\n" for n in range(4)))
    jam = tourney.create(None, "peer", roster=roster)
    assert (jam.players()[0].name, jam.players()[0].title, jam.players()[0].link) == ("T0", "P0", "https://e.org/0")
    assert jam.import_remarks == () and [*jam.players()[0].attributes] == ["room"]
    assert [*tourney.create(None, roster=roster).players()[0].attributes] == ["project_name", "room", "url"]


def test_a_column_fills_an_attribute_that_the_format_declares(tmp_path):
    roster = tmp_path / "club.csv"
    roster.write_text("Name,Fixed table,Table\nAda,2,1\nBram,,1\nChen,near the door,2\n")
    event = tourney.create(None, roster=roster)
    assert [player.fixed_table for player in event.players()] == [2, None, None]
    assert [*event.players()[0].attributes] == ["table"]
    assert event.import_remarks[0].startswith("Row 4: The fixed table was left out.")
    with pytest.raises(tourney.TourneyError, match="table"):
        tourney.create(None, roster=roster, tables=1)


@pytest.mark.parametrize("number", ["1  2", "1 2 ", " 1 2", "12 3", "1 23"])
def test_a_gap_inside_an_opponents_number_is_refused(bring, number):
    with pytest.raises(tourney.TourneyError, match="not in TRF-16's columns"):
        bring("001    1      Ada".ljust(91) + f"{number} w 1")


@pytest.mark.parametrize(
    "text",
    [
        '[White "Ada"] [Black "Bram"] [Result "1/2-0"] 1/2-0',
        "a,b,result\nAda,Bram,½-0",
        "white,black,white score,black score\nBram,Ada,0,0.5",
        "round,player,opponent,result\n1,Ada,Bram,½-0\n1,Bram,Ada,0-½",
        "Name,1.Rd\nAda,2w½\nBram,1b0",
        "001    1      Ada".ljust(91) + "   2 w =\n" + "001    2      Bram".ljust(91) + "   1 b 0",
    ],
)
def test_half_a_point_against_none_is_no_win(bring, text):
    event = bring(text)
    assert points(event) == {"Ada": 0.5, "Bram": 0} and "½-0" in told(event)


def game(white, id, black):
    return f'[White "{white}"] [WhiteFideId "{id}"] [Black "{black}"] [Result "1-0"] 1-0\n'


def test_namesakes_are_told_apart_by_their_ids(bring):
    expected = {"Ada": 2, "Bram": 0, "Ada (2)": 1}
    assert points(bring(game("Ada", 11, "Bram") + game("Ada", 12, "Bram") + game("Ada", 11, "Bram"))) == expected
    log = "winner,winner id,loser,loser id\nAda,11,Bram,2\nAda,12,Bram,2\nAda,11,Bram,"
    assert points(bring(log)) == expected
    assert points(bring(game("Ada", 0, "Bram") + game("Ada", 12, "Bram"))) == {"Ada": 2, "Bram": 0}
    with pytest.raises(tourney.TourneyError, match=r"line 3: .*different IDs are called “Ada”"):
        bring(game("Ada", 11, "Bram") + game("Ada", 12, "Bram") + game("Bram", 2, "Ada"))


@pytest.mark.parametrize(
    "changes",
    [{"[%clk": "[\n%clk"}, {'"Finch, Dara"': '"Finch,\nDara"'}, {'[White "Finch, Dara"]': '[White\n"Finch, Dara"\n]'}],
)
def test_a_pgn_whose_lines_were_wrapped(bring, changes):
    assert points(bring(edited(PGN, changes))) == points(bring(PGN))


@pytest.mark.parametrize("mark", "Z?")
def test_a_trf_game_in_progress(bring, mark):
    event = bring(edited(TRF, {"4 w +": f"4 w {mark}", "1 b -": f"1 b {mark}"}))
    assert [(match.a, match.b) for match in matches(event) if match.is_open] == [("Quill, Ada", "Finch, Dara")]


@pytest.mark.parametrize("record", ["162  W 3.0    D 1.0    L 0.0    A 0.0", "XXS W=3 D=1", "BBW  3.0\nBBD  1.0"])
def test_a_trf_brings_its_points_system(bring, record):
    event = bring(f"{TRF}\n{record}")
    assert (points(event)["Quill, Ada"], points(event)["Oster, Bram"]) == (7, 5)
    assert "win-points 3, draw-points 1, bye-points 3 and forfeit-points 3" in told(event)
    assert bring(f"{TRF}\n{record}", win_points=2).settings.win_points == 2


def test_a_trf_bye_in_a_record_of_its_own(bring):
    assert points(bring(edited(TRF, {"0000 - H": ""}) + "\n240 H 003    2")) == points(bring(TRF))


@pytest.mark.parametrize(
    ("record", "remark"),
    [
        ("240 H 005    2", "The bye of “Oster, Bram” in round 5"),
        ("XXZ 2", "Listed as absent: Oster, Bram"),
        ("013 Harbour    1    2", "Record 013 (teams) was left out"),
        ("XXS ZPB=0.5", "“ZPB” were left out"),
        ("XXS WW=1 BW=2", "differ by colour"),
        ("802 anything", "Record 802 was left out"),
    ],
)
def test_a_trf_record_that_is_not_used_is_reported(bring, record, remark):
    assert remark in told(bring(f"{TRF}\n{record}"))


def test_too_many_players_are_refused_without_reading_on(bring):
    log = "a,b,result\n" + "".join(f"A{number},B{number},1-0\n" for number in range(5001))
    with pytest.raises(tourney.TourneyError, match="row 5002: There are more than 10,000 players"):
        bring(log + '"never closed,\n')


def test_a_line_longer_than_any_roster_is_refused_unread(bring):
    with pytest.raises(tourney.TourneyError, match="row 1: It is far too long"):
        bring("Ada," * 600_000)
