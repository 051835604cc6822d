"""A chess file comes in as the event that it says it is, and goes out again as it came."""

from datetime import date

import pytest
from click.testing import CliRunner

import tourney
from tests import fide
from tests.files.test_chess_files import PGN, SAMPLES, TRF, edited
from tests.playing import NAMES, play_out, play_round
from tourney.cli.main import tourney as cli

LEAVER = (SAMPLES / "swiss-with-leaver.trf").read_text("utf-8")
PENALTY = (SAMPLES / "shared-penalty.trf").read_text("utf-8")
PARTICULARS = {
    "place": "Tromsø",
    "federation": "NOR",
    "start_date": "2026-03-14",
    "end_date": "2026-03-21",
    "round_dates": ("2026-03-14", "2026-03-21"),
    "arbiter": "IA Ada Quill 1503014",
    "deputies": "Bram Oster; Dara Finch",
    "time_control": "90+30",
}


@pytest.fixture
def bring(tmp_path):
    def bring(text, *format_, **settings):
        (tmp_path / "brought").write_text(text, "utf-8")
        return tourney.import_event(None, tmp_path / "brought", *format_, **settings)

    return bring


@pytest.fixture
def report(tmp_path):
    return tmp_path / "event.trf"


def points(event):
    return {player.name: player.points for player in event.standings()}


def games(player):
    return player.wins + player.draws + player.losses


def told(event):
    return " ".join(event.import_remarks)


def without(text, *codes):
    return "".join(line for line in text.splitlines(keepends=True) if not line.startswith(codes))


def games_of(text):
    return [line[91:].rstrip() for line in text.splitlines() if line.startswith("001")]


@pytest.mark.parametrize(
    "says",
    [
        "192 FIDE_DUTCH_2026",
        "192 FIDE_DUBOV_BAKU",
        "192 CUSTOM_SWISS",
        "092 Individual: Swiss-System (Standard)",
        "092 Einzel: Schweizer System",
    ],
)
def test_a_trf_that_says_it_is_a_swiss_is_won_on_points(bring, says):
    event = bring(without(LEAVER, "092", "192") + says)
    assert (event.settings.format, event.finished, event.standings().winner) == ("swiss", True, "Goran")
    assert [player.points for player in event.standings()][:5] == [5, 4, 4, 4, 3] and event.check() == []
    assert "Taken from the file: format swiss" in told(event)


@pytest.mark.parametrize(
    "says", ["", "092 Team: Swiss System", "192 CUSTOM_KNOCKOUT", "092 Individual: swiss, then knockout"]
)
def test_any_other_trf_keeps_the_usual_format(bring, says):
    assert bring(without(LEAVER, "092", "192") + says).settings.format == "elimination"


def test_what_is_asked_for_comes_before_what_the_file_says(bring):
    assert bring(LEAVER, "race").settings.format == "race"
    assert (
        bring(LEAVER, schedule="free").settings.format == bring(LEAVER, confidence=0.9).settings.format == "elimination"
    )
    longer = bring(LEAVER, rounds=7, tiebreaks="wins")
    assert (longer.settings.format, longer.settings.tiebreaks, longer.finished) == ("swiss", ("wins",), False)


def test_a_swiss_that_plans_no_rounds_says_where_it_ends(bring):
    assert "the event ends with round 6" in told(bring(without(LEAVER, "142", "XXR")))


def test_tiebreaks_are_kept_up_to_the_first_that_we_lack(bring):
    event = bring(LEAVER.replace("PTS,BH/C1,BH,SB", "PTS,DE,ARO,BH"))
    assert event.settings.tiebreaks == ("direct",) and "from “ARO” on were left out" in told(event)
    level = bring(LEAVER.replace("PTS,BH/C1,BH,SB", "PTS,ARO"))
    assert [player.place for player in level.standings()][:4] == [1, 2, 2, 2]


@pytest.mark.parametrize(("players", "cycles"), [(5, 1), (4, 2)])
def test_a_round_robin_comes_back_as_one_and_plays_on(report, players, cycles):
    event = tourney.create(None, "round-robin", NAMES[:players], cycles=cycles, seed=1, tiebreaks="direct,wins")
    play_round(event)
    event.adjust("Ada", -1, "Phone")
    event.export(report)
    copy = tourney.import_event(None, report)
    assert (copy.settings.format, copy.settings.cycles, points(copy)) == ("round-robin", cycles, points(event))
    assert copy.settings.tiebreaks == ("direct", "wins") and "left out" not in told(copy)
    play_out(copy)
    assert {games(player) for player in copy.standings()} == {cycles * (players - 1)} and copy.check() == []


def all_play_all(says):
    """Dara and Eli win once each and leave."""
    cards = {
        "Ada": "   4 w 0     2 w 1     3 b 1  0000 - Z  0000 - Z",
        "Bram": "   5 b 0     1 b 0  0000 - Z     3 w 1     6 w 1",
        "Chen": "   6 w =  0000 - Z     1 w 0     2 b 0  0000 - Z",
        "Dara": "   1 b 1  0000 - Z  0000 - Z  0000 - Z  0000 - Z",
        "Eli": "   2 w 1  0000 - Z  0000 - Z  0000 - Z  0000 - Z",
        "Finn": "   3 b =  0000 - Z  0000 - Z  0000 - Z     2 b 0",
    }
    lines = [f"001 {number:4}      {name}".ljust(91) + games for number, (name, games) in enumerate(cards.items(), 1)]
    return "\n".join([says, *lines, ""])


@pytest.mark.parametrize("says", ["192 BERGER_ROUNDROBIN_G1", "092 Individual: Round Robin"])
def test_a_round_robin_that_some_left_is_over_and_has_no_buchholz(bring, says):
    event = bring(all_play_all(says) + "212 PTS,BH,DE,BH/C1")
    assert (event.settings.format, event.finished, event.standings().winner) == ("round-robin", True, "Ada")
    assert event.settings.tiebreaks == ("direct",) and "(buchholz,buchholz-cut1) were left out" in told(event)


@pytest.mark.parametrize(
    ("kind", "rounds", "format_"),
    [
        ("swiss (rapid)", 3, "swiss"),
        ("tourn", 3, "round-robin"),
        ("tourn", 7, "elimination"),
        ("k.o.", 3, "elimination"),
    ],
)
def test_a_pgn_says_it_in_its_tags(bring, kind, rounds, format_):
    event = bring(PGN.replace("[Date", f'[Site "Oslo"]\n[EventType "{kind}"]\n[EventRounds "{rounds}"]\n[Date'))
    assert (event.settings.format, event.finished, event.settings.place) == (format_, False, "Oslo")
    assert event.settings.round_dates == ("2026-03-14", "2026-03-14")


@pytest.mark.parametrize(
    ("record", "a", "b"),
    [
        ("299          -0.5  001    1    2", 1, 1),
        ("299          -0.5         1    2", 1, 1),
        ("299     0.0  -0.5  999 0002", 1.5, 1),
        ("299          -1.0         2", 1.5, 0.5),
        ("299 -1.0 2 1", 0.5, 1.5),
        ("299 D         0.0    2    1", 1, 1.5),
        ("299 W         2.0", 2.5, 2.5),
    ],
)
def test_extra_points_are_read_by_their_columns(bring, record, a, b):
    event = bring(without(PENALTY, "299") + record)
    assert (points(event)["A"], points(event)["B"]) == (a, b)
    assert "left out" not in told(event) and "differ" not in told(event)


@pytest.mark.parametrize("record", ["299 -0.5 001 1 2", "299          -0.5  001    1    9"])
def test_extra_points_in_doubt_are_reported_and_not_given(bring, record):
    event = bring(without(PENALTY, "299") + record)
    assert points(event)["A"] == points(event)["B"] == 1.5 and "Record 299 (extra points) was left out" in told(event)


def with_codes(codes):
    """Four rounds of six, in which the first game of rounds 2 and 3 has these codes."""
    lines = LEAVER.splitlines()
    cards = [line for line in lines if line.startswith("001")]
    for number, white, black in ((2, 6, 1), (3, 5, 2)):
        for player, code in zip((white, black), codes, strict=True):
            card, at = cards[player - 1], 98 + 10 * (number - 1)
            cards[player - 1] = card[:at] + code + card[at + 1 :]
    return "\n".join([*lines[:9], *(card[:80] + " " * 4 + card[84:129] for card in cards), ""])


@pytest.mark.parametrize("codes", ["WL", "LW", "DD", "=0", "0=", "DL", "00", "LL", "+0", "-1"])
def test_each_result_goes_out_as_it_came_in(bring, report, codes):
    event = bring(with_codes(codes))
    event.export(report)
    assert games_of(report.read_text("utf-8")) == games_of(with_codes(codes))
    event.export(report.with_suffix(".json"))
    assert points(tourney.import_event(None, report.with_suffix(".json"))) == points(event) and event.check() == []


@pytest.mark.parametrize("codes", ["WL", "DD", "=0", "00"])
def test_such_games_were_played_and_their_colours_count_for_the_next_round(bring, report, codes):
    event = bring(with_codes(codes), tiebreaks=fide.FIDE)
    assert games(next(player for player in event.standings() if player.name == "Corin")) == 4
    play_round(event)
    event.export(report)
    assert 5 not in fide.rounds_rejected(event, report) and fide.tiebreaks_disputed(event, report) == []


@pytest.mark.parametrize("what", ["matches", "crosstable"])
@pytest.mark.parametrize(("codes", "shown", "corin"), [("=0", "½-0", 1.5), ("00", "0-0", 1)])
def test_an_arbiters_own_score_is_shown_and_keeps_its_points_in_a_spreadsheet(
    bring, tmp_path, what, codes, shown, corin
):
    event = bring(with_codes(codes))
    match = next(match for match in event.matches(2) if match.a == "Corin")
    assert (match.b, match.shown_result, points(event)["Corin"], points(event)["Wren"]) == ("Wren", shown, corin, 1)
    event.export(tmp_path / "out.csv", what)
    assert points(tourney.import_event(None, tmp_path / "out.csv", "swiss")) == points(event)


@pytest.mark.parametrize(("codes", "typed", "written"), [("=0", "draw", "="), ("WL", "1-0", "1"), ("WL", "0-1", "0")])
def test_a_correction_replaces_the_files_codes_and_undo_brings_them_back(bring, report, codes, typed, written):
    def corins_mark():
        event.export(report)
        return games_of(report.read_text("utf-8"))[5][17]

    event = bring(with_codes(codes))
    event.record(next(match.id for match in event.matches(2) if match.a == "Corin"), typed, correct=True)
    assert corins_mark() == written and points(event)["Wren"] == {"=": 1.5, "1": 1, "0": 2}[written]
    event.undo()
    assert corins_mark() == codes[0]


def test_the_particulars_are_written_and_an_import_keeps_them(report):
    event = tourney.create(None, "swiss", NAMES, rounds=2, seed=1, place="Tromsø", start_date=date(2026, 3, 14))
    play_out(event)
    assert "also needs federation, end-date, round-dates, arbiter and time-control." in str(event.export(report))
    event.set(**PARTICULARS | {"federation": "nor", "round_dates": "14.03.2026, 2026/03/21"})
    assert "also needs" not in str(event.export(report))
    lines = report.read_text("utf-8").splitlines()
    assert lines[1:5] == ["022 Tromsø", "032 NOR", "042 2026/03/14", "052 2026/03/21"]
    assert {"102 IA Ada Quill 1503014", "112 Dara Finch", "122 90+30", "132".ljust(91) + "26/03/14  26/03/21"} < {
        *lines
    }
    assert fide.rounds_rejected(event, report) == []
    copy = tourney.import_event(None, report)
    assert {name: getattr(copy.settings, name) for name in PARTICULARS} == PARTICULARS


def test_the_rounds_of_a_one_day_event_need_no_dates_and_a_playoff_keeps_them(report):
    event = tourney.create(None, "swiss", NAMES, rounds=2, seed=1, start_date="2026-03-14")
    event.add_stage(2)
    play_out(event)
    event.set(end_date="2026-03-14")
    event.export(report)
    assert "132".ljust(91) + "26/03/14  26/03/14  26/03/14" in report.read_text("utf-8").splitlines()
    event.set(round_dates="2026-03-14,2026-03-13")
    assert all(words in str(event.export(report)) for words in ("no day for round 3", "not in order"))


@pytest.mark.parametrize(
    ("setting", "value"), [("start_date", "03/04/2026"), ("end_date", "2026-02-30"), ("federation", "Norway")]
)
def test_a_particular_in_doubt_is_refused(setting, value):
    with pytest.raises(tourney.TourneyError, match=f"{setting.replace('_', '-')} must be"):
        tourney.create(None, "swiss", rounds=1, **{setting: value})


@pytest.mark.parametrize(
    ("start", "rounds"),
    [("2026/04/03", "26/04/03"), ("03. 04. 2026", "03.04.26"), ("Apr 03, 2026", ""), ("03/04/2026", "26/04/03")],
)
def test_other_programs_dates(bring, start, rounds):
    event = bring(f"{TRF}042 {start}\n{'132':91}{rounds}\n")
    assert (event.settings.place, event.settings.start_date) == ("Northgate", "2026-04-03")
    assert event.settings.round_dates == (("2026-04-03",) if rounds else None)


def test_a_date_with_two_readings_is_reported(bring):
    event = bring(f"{TRF}042 03/04/2026\n")
    assert event.settings.start_date is None and "“03/04/2026” was left out. Set start-date" in told(event)


def test_the_export_names_missing_ids_and_dropped_birth_dates(bring, report):
    text = edited(PENALTY, {"1002": "    "})
    said = str(bring(text).export(report))
    assert "games are not rated: B." in said and "(--contacts): A, B, C, D, E and F." in said
    assert "birth date" not in str(bring(text, contacts=True).export(report))


def test_the_columns_are_the_same_in_bytes_and_in_characters_and_the_names_come_back(report):
    names = ["Müller, Jörg", "陈伟", "Жук, Иван", "Ada " + "Quill-" * 8 + "Oster"]
    event = tourney.create(None, "swiss", names, rounds=1, seed=1)
    play_round(event)
    assert "Müller, Jörg as Muller, Jorg" in str(event.export(report))
    cards = [line for line in report.read_bytes().splitlines() if line.startswith(b"001")]
    assert all(card.isascii() and len(card) == 99 for card in cards)
    assert points(tourney.import_event(None, report)) == points(event)
    report.write_text(report.read_text("utf-8").replace("Muller, Jorg", "Miller, Joan"), "utf-8")
    assert "Miller, Joan" in points(tourney.import_event(None, report))


def test_the_commands_import_a_swiss_as_one_and_take_its_particulars(tmp_path, report):
    def run(*words):
        done = CliRunner().invoke(cli, [*map(str, words)], catch_exceptions=False)
        assert done.exit_code == 0
        return done.output

    file = tmp_path / "a.tourney"
    assert "Goran wins" in run("import", file, SAMPLES / "swiss-with-leaver.trf", "--arbiter", "Ada Quill")
    run("set", file, "round-dates", ",".join(f"2026-03-0{day}" for day in range(1, 7)))
    run("set", file, "time-control", "90")
    assert "also needs place and federation." in run("export", file, report)
    run("set", file, "arbiter", "none")
    assert "also needs place, federation and arbiter." in run("export", file, report)


@pytest.mark.parametrize(
    ("changes", "worth"),
    [
        ({"2 b =\n": "2 b =  0000 - H\n"}, 0.5),
        ({"142 4": "142 4\n240 H 003    1"}, 0.5),
        ({"142 4": "142 4\nXXZ 1"}, 0),
    ],
)
def test_a_bye_that_was_asked_for_ahead_is_given_when_its_round_is_drawn(bring, changes, worth):
    event = bring(edited(PENALTY, changes))
    assert (event.round, points(event)["A"]) == (2, 1)
    play_round(event)
    assert not [match for match in event.matches(3) if match.b and "A" in (match.a, match.b)]
    assert points(event)["A"] == 1 + worth and event.check() == []


def test_a_round_to_come_in_which_everyone_is_marked_absent_is_paired(bring):
    lines = [line + "  0000 - Z" if line.startswith("001") else line for line in PENALTY.splitlines()]
    assert len(bring("\n".join(lines)).pair()) == 3
