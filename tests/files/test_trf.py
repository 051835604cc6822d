"""The report for the rating officer. benchmarks/fide.py puts many more events through the same checks."""

from pathlib import Path

import pytest

import tourney
from tests import fide
from tests.playing import NAMES, play_out, play_round


@pytest.fixture
def report(tmp_path):
    return tmp_path / "event.trf"


@pytest.mark.parametrize("seed", range(5))
def test_gacrux_accepts_a_swiss_and_it_reads_back_the_same(report, seed):
    event = fide.untidy_event(seed, most_players=24)
    event.export(report)
    assert fide.rounds_rejected(event, report) == []
    assert fide.tiebreaks_disputed(event, report) == []
    copy = tourney.import_event(None, report, "swiss")
    assert fide.as_read(copy) == fide.as_read(event)
    assert not [remark for remark in copy.import_remarks if "left out" in remark or "differ" in remark]


@pytest.mark.parametrize("seed", range(4))
def test_gacrux_agrees_on_a_round_robin(report, seed):
    event = fide.untidy_event(seed, "round-robin", most_players=8)
    event.export(report)
    assert fide.tiebreaks_disputed(event, report) == []


def test_the_checks_notice_a_wrong_pairing_and_a_wrong_value(report):
    event = tourney.create(None, "swiss", NAMES, rounds=2, seed=1, tiebreaks=fide.FIDE)
    play_round(event)
    first, *_, last = event.pair()
    event.swap(first.a, last.a)
    play_round(event)
    event.export(report)
    assert fide.rounds_rejected(event, report) == [2]
    event.record(first.id, "draw", correct=True)
    assert fide.tiebreaks_disputed(event, report)


@pytest.mark.parametrize("seed", range(3))
def test_an_imported_swiss_pairs_on_as_the_original_does(report, seed):
    event = tourney.create(None, "swiss", NAMES, rounds=4, seed=seed)
    event.skip("Ada", points=0.5)
    event.keep_apart("Bram", "Chen", "Dara")
    play_round(event)
    event.adjust("Eli", -1, "Phone")
    event.add("Late", "Later")
    event.export(report)
    copy = tourney.import_event(None, report, "swiss")
    assert copy.standings().notes[-1].startswith("Kept apart")
    while not event.finished:
        assert [(m.a, m.b) for m in copy.pair()] == [(m.a, m.b) for m in event.pair()]
        play_round(event), play_round(copy)
    assert copy.finished and copy.check() == []


def test_another_programs_report_plays_on_and_names_who_may_have_left(report):
    text = (Path(__file__).parent / "samples" / "club.trf").read_text("utf-8")
    report.write_text("\n".join(line[:109] for line in text.splitlines()), "utf-8")
    event = tourney.import_event(None, report, "swiss")
    assert "Tannwick, Jörg missed round 2" in event.import_remarks[-1]
    assert {p.name: p.seed for p in event.standings()}["Finch, Dara"] == 4
    assert len(event.pair()) == 3


def test_a_players_line_has_its_columns_and_the_export_names_what_does_not_fit(report):
    event = tourney.create(None, "swiss", ["Quill, Ada", "é" * 40], rounds=2, seed=1)
    event.set_player("Quill, Ada", rating=2230, federation="nor", federation_id="1503014", title="WIM")
    event.set_player("é" * 40, federation="Norway", federation_id="12A")
    play_round(event, lambda a, b: "void")
    told = str(event.export(report))
    ada, other = (line for line in report.read_bytes().splitlines() if line.startswith(b"001"))
    assert (ada[10:24], ada[48:68], ada[80:84]) == (b"WIM Quill, Ada", b"2230 NOR     1503014", b" 0.0")
    assert len(other) == len(ada) == 99 and other[14:68].decode().strip() == "e" * 33
    assert all(what in told for what in ("void game", "name is cut", "federation does not", "id does not"))


@pytest.mark.parametrize(
    ("headers", "cells", "written", "left_out"),
    [
        ("Gender,Date of birth", "Female,1990-07-21", "w1990/07/21", 0),
        ("Sex,DOB", "M,03.04.1961", "m1961/04/03", 0),
        ("Sex,Birth date", "F,21/11/2010", "w2010/11/21", 0),
        ("M/F,Birth year", "m,1985", "m1985/00/00", 0),
        ("Gender,Born", "other,03/04/1990", "", 2),
        ("Gender,Born", ",31.02.1990", "", 1),
    ],
)
def test_sex_and_birth_date_come_from_a_rosters_own_words(report, headers, cells, written, left_out):
    roster = report.with_suffix(".csv")
    roster.write_text(f"Name,{headers}\nAda,{cells}\nBram,,\n", "utf-8")
    event = tourney.create(None, "swiss", roster=roster, contacts=True, rounds=1, seed=1)
    play_round(event)
    told = str(event.export(report))
    ada = next(line for line in report.read_text("utf-8").splitlines() if "Ada" in line)
    assert (ada[9] + ada[69:79]).strip() == written and told.count("is left out") == left_out


def test_every_stage_is_in_it(report):
    event = tourney.create(None, "swiss", NAMES, rounds=2, seed=1)
    event.add_stage(3)
    play_out(event)
    event.export(report)
    copy = tourney.import_event(None, report, "race")
    assert {(m.round, m.a, m.b, m.result) for m in copy.matches(all=True)} == {
        (m.round, m.a, m.b, m.result) for m in event.matches(all=True) if m.b
    }


@pytest.mark.parametrize("settings", [{"schedule": "free"}, {"format": "peer"}])
def test_an_event_without_rounds_has_none(report, settings):
    with pytest.raises(tourney.TourneyError, match="another kind of file"):
        tourney.create(None, players=NAMES, **settings).export(report)
    assert not report.exists()
