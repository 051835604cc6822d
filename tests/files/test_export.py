import csv
import json
import os
import stat

import pytest

import tourney
from tests.playing import AWKWARD_NAMES, NAMES, by_ladder, play_round
from tests.systems import WINDOWS, symlink_or_skip
from tourney.domain.offers import Offer
from tourney.event.office import Office
from tourney.files.cells import unguard
from tourney.files.write import export
from tourney.files.write.export import WRITERS, as_csv
from tourney.views.standings import standings_sheet

CHOICES = [
    writer for writer in WRITERS if writer.needs not in (Offer.BUNDLES, Offer.VOTES, Offer.BRACKET, Offer.FIXTURES)
]


@pytest.fixture
def event(path):
    with tourney.create(path, players=NAMES[:5], seed=1) as event:
        play_round(event)
        yield event


def rows_of(event, tmp_path, what, **more):
    event.export(tmp_path / "out.csv", what, **more)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("players", [0, 1, 2])
@pytest.mark.parametrize("choice", CHOICES, ids=lambda choice: choice.what + choice.extension)
def test_every_export_before_the_first_round_says_what_to_do(choice, players, tmp_path):
    out = tmp_path / f"out{choice.extension}"
    change = tourney.create(None, players=NAMES[:players]).export(out, choice.what)
    advice = "Pair round 1" if players == 2 else "Add at least two players"
    assert advice in str(change)
    assert advice in out.read_text("utf-8") if choice.extension == ".html" else out.read_bytes()


@pytest.mark.parametrize(("settings", "kind"), [({}, "guaranteed"), ({"format": "race", "rounds": 5}, "estimated")])
def test_the_standings_agree_in_csv_and_json(settings, kind, tmp_path):
    event = tourney.create(None, players=NAMES, seed=1, **settings)
    for _ in range(3):
        play_round(event)
    rows, standings = rows_of(event, tmp_path, None), event.standings()
    event.export(tmp_path / "out.json", "standings")
    records = json.loads((tmp_path / "out.json").read_bytes())["players"]
    assert list(rows[0])[:3] == ["rank", "name", "status"]
    for row, record, player in zip(rows, records, standings, strict=True):
        assert (row["name"], record["name"], row["bounds"]) == (player.name, player.name, kind)
        for field in ("rank", "points", "wins", "score", "low", "high", "chance"):
            assert float(row[field]) == record[field] == getattr(player, field)
    assert (tmp_path / "out.csv").read_bytes() == b"\xef\xbb\xbf" + as_csv(standings_sheet(standings)).encode()


@pytest.mark.parametrize("what", ["standings", "matches", "crosstable", "players"])
def test_no_cell_is_a_formula(what, tmp_path):
    names = [*AWKWARD_NAMES, "+31", "-2", "@SUM(A1)", "'=x", 'say "hi", =2']
    event = tourney.create(None, players=names, seed=1)
    play_round(event)
    cells = [cell for row in rows_of(event, tmp_path, what) for cell in row.values()]
    assert set(names) <= set(map(unguard, cells))
    assert [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))] == []


def test_byes_skips_and_forfeits_come_back_as_three_different_things(tmp_path):
    source = tmp_path / "log.csv"
    source.write_text("round,a,b,state,result,points\n1,Ada,Bram,done,1-0,\n1,=Bye,,bye,,0.5\n")
    event = tourney.import_event(None, source, seed=1)
    event.add(NAMES[2:], "Bye")
    event.skip("Chen")
    results = iter(["a-absent", "2-1", "void", "0-0", "b-absent", "both-absent", "draw", "0-1", "11-7"])
    for _ in range(2):
        play_round(event, lambda a, b: next(results))
    event.pair()
    rows = rows_of(event, tmp_path, "matches")
    assert ",".join(rows[0]) == "id,round,table,a,b,state,result,games,points"
    assert [(row["state"], row["points"]) for row in rows if not row["b"]] == [
        ("bye", "0.5"),
        ("bye", ""),
        ("skip", ""),
    ]
    assert [row["games"] for row in rows if row["games"]] == ["2–1", "0–0", "11–7"]

    def essence(event):
        names = {player.id: player.name for player in event.players()}
        return (
            [(m.round, m.a, m.b, m.state, m.result, m.games, m.bye_points) for m in event.matches(all=True)],
            [(number, names[player_id]) for number, player_id in Office(event).skipped()],
            {player.name: player.points for player in event.standings()},
        )

    assert essence(tourney.import_event(None, tmp_path / "out.csv")) == essence(event)


def test_one_round_of_matches(event, tmp_path):
    event.skip("Ada")
    event.pair()
    assert [(row["round"], row["state"] == "skip") for row in rows_of(event, tmp_path, "matches", round=1)] == [
        ("1", False)
    ] * 3


def test_crosstable_references_lead_to_the_right_row_both_ways(tmp_path):
    event, play = tourney.create(None, players=NAMES[:7], seed=2), by_ladder(NAMES[::-1], step=60)
    for _ in range(4):
        play_round(event, play)
    rows = rows_of(event, tmp_path, "crosstable")
    by_name = {row["name"]: row for row in rows}
    assert list(by_name) == [player.name for player in event.standings()] != NAMES[:7]
    for match in event.matches(all=True):
        column = f"round {match.round}"
        if match.b is None:
            assert by_name[match.a][column] == "bye"
            continue
        winner, loser = (by_name[name] for name in (match.a, match.b)[:: 1 if match.result == "1-0" else -1])
        assert (winner[column], loser[column]) == (f"W {loser['rank']}", f"L {winner['rank']}")


def test_a_crosstable_too_wide_for_a_spreadsheet_keeps_the_last_rounds(event, tmp_path, monkeypatch):
    monkeypatch.setattr(export, "_SPREADSHEET_COLUMNS", 2)
    play_round(event)
    play_round(event)
    assert "last 2 rounds" in str(event.export(tmp_path / "wide.csv", "crosstable"))
    assert (tmp_path / "wide.csv").read_text("utf-8-sig").startswith("rank,name,points,round 2,round 3\n")


@pytest.mark.parametrize("way", ["itself", "detour", "symlink", "hard link", "another event"])
def test_an_event_file_is_never_replaced(way, tmp_path):
    path, out = tmp_path / "club.json", tmp_path / "out.json"
    with tourney.create(path, players=NAMES) as event:
        if way == "symlink":
            symlink_or_skip(out, path)
        elif way == "hard link":
            out.hardlink_to(path)
        elif way == "another event":
            tourney.create(out).close()
        else:
            out = path if way == "itself" else tmp_path / ".." / tmp_path.name / path.name
        before = out.read_bytes()
        with pytest.raises(tourney.TourneyError, match="never replaces"):
            event.export(out)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("name", "more", "cause"),
    [
        ("out.pdf", {}, "End it in .html"),
        ("out", {}, "End it in .html"),
        ("club.tourney", {}, "the event file itself"),
        ("out.csv", {"what": "slips"}, "end the name in .html"),
        ("out.json", {"what": "winners"}, "Choose event, standings or matches."),
        ("out.csv", {"round": 1}, "covers every round"),
        ("out.html", {"round": 2}, "no round 2"),
        ("out.html", {"round": 0}, "no round 0"),
        ("missing/out.csv", {}, "no folder"),
        ("club.tourney/out.csv", {}, "no folder"),
        (".", {}, "is a folder"),
        ("x" * 300 + ".csv", {}, "cannot be written"),
        ("a\x00.csv", {}, "cannot be written"),
    ],
)
def test_a_refusal_names_the_cause_and_writes_nothing(event, tmp_path, name, more, cause):
    before = sorted(tmp_path.iterdir())
    with pytest.raises(tourney.TourneyError, match=cause):
        event.export(tmp_path / name, **more)
    assert sorted(tmp_path.iterdir()) == before


def test_an_earlier_export_is_replaced_through_its_link(event, tmp_path):
    real, link = tmp_path / "real.csv", tmp_path / "LINK.CSV"
    real.write_text("old")
    real.chmod(0o640)
    symlink_or_skip(link, real)
    assert "replacing" in event.export(link).summary
    assert link.is_symlink() and "Ada" in real.read_text("utf-8")
    assert stat.S_IMODE(real.stat().st_mode) == (0o666 if WINDOWS else 0o640)


def test_an_earlier_export_is_replaced_unless_read_only(event, tmp_path):
    (out := tmp_path / "out.csv").write_text("old")
    assert "replacing" in event.export(out).summary and "Ada" in out.read_text("utf-8")
    out.chmod(0o444)
    with pytest.raises(tourney.TourneyError, match="read-only"):
        event.export(out)


def test_a_full_disk_leaves_the_earlier_export_whole(event, tmp_path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    (out := tmp_path / "out.csv").write_text("old")
    before = sorted(tmp_path.iterdir())
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tourney.TourneyError, match="because the disk is full"):
        event.export(out)
    assert out.read_text() == "old" and sorted(tmp_path.iterdir()) == before


def test_an_export_is_one_view_and_holds_up_no_writer(event, path, tmp_path, monkeypatch):
    before, standings = rows_of(event, tmp_path, "crosstable"), export.OpenEvent.standings

    def standings_then_another_program_writes(self):
        found = standings(self)
        with tourney.open(path) as other:
            other.record(1, "void", correct=True)
        return found

    with monkeypatch.context() as patch:
        patch.setattr(export.OpenEvent, "standings", standings_then_another_program_writes)
        assert rows_of(event, tmp_path, "crosstable") == before
    assert rows_of(event, tmp_path, "crosstable") != before


def test_an_export_inside_a_batch_shows_the_batch(event, tmp_path):
    with event.batch():
        event.add("Zed")
        assert rows_of(event, tmp_path, "players")[-1]["name"] == "Zed"
