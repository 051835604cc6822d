"""What scripts are promised: the JSON, and which stream says what."""

import json
import os
import subprocess
import sys

import pytest
from rich.cells import cell_len

from tests.playing import AWKWARD_NAMES, in_order
from tests.systems import not_on_windows
from tests.variants import VARIANTS


def fields(record, names):
    return [record[name] for name in names.split()]


@pytest.mark.parametrize("settings", VARIANTS.values(), ids=VARIANTS)
def test_a_script_runs_an_event_to_its_end(terminal, settings):
    flags = (f"--{k.replace('_', '-')} {'' if v is True else v}" for k, v in (settings | {"rounds": 3}).items())
    terminal.run(f"new e.tourney --seed 2 {' '.join(flags)}")
    terminal.run("players add e.tourney Ada Bram Chen Dara")
    while not (standings := terminal.json("standings e.tourney"))["finished"]:
        for match in terminal.json("pair e.tourney"):
            if match["b"] is not None:
                terminal.run(f"result e.tourney {match['id']} {in_order(match['a'], match['b'])}")
    assert fields(standings, "format round ended_by winner certified") == [settings["format"], 3, "limit", "Ada", False]
    assert fields(standings, "confidence epsilon") == [settings.get("confidence"), None]
    first = standings["players"][0]
    assert fields(first, "id rank name status contender out_in_round tier") == [1, 1, "Ada", "active", True, None, None]
    assert fields(first, "points wins draws losses") == [3, 3, 0, 0]
    assert 0 <= first["low"] <= first["score"] <= first["high"] <= 1
    assert (first["evidence_against"] is None) == ("confidence" not in settings)
    assert sum(player["chance"] for player in standings["players"]) == pytest.approx(1)
    assert isinstance(standings["notes"], list)
    assert "finished" in terminal.refusal("pair e.tourney")


def test_matches_carry_their_state_result_and_games(club):
    club.run("result club.tourney 1 7-11")
    done, playing, bye = club.json("matches club.tourney")
    names = {player["id"]: player["name"] for player in club.json("players list club.tourney")}
    assert fields(done, "id round table state result games") == [1, 1, 1, "done", "0-1", [7, 11]]
    assert fields(done, "a b") == [names[done["a_id"]], names[done["b_id"]]]
    assert fields(playing, "table state result games") == [2, "playing", None, None]
    assert fields(bye, "table b b_id state result") == [None, None, None, "bye", None]
    assert club.json("pair club.tourney") == [playing, bye]


def test_a_postponed_match_is_recalled_by_its_id_in_later_rounds(club):
    club.run("postpone club.tourney 1")
    club.run("result club.tourney 2 =")
    assert "match 1 (" in club.run("pair club.tourney").stderr
    assert [match["round"] for match in club.json("matches club.tourney --all")] == [1, 1, 1, 2, 2, 2]
    assert club.json("matches club.tourney --round 1")[0]["state"] == "postponed"


def test_every_change_is_told_on_stderr_and_is_one_line_of_the_history(club):
    (club.folder / "late.txt").write_text("Gus\nAda\n")
    changes = [
        "players add {} Femi --rating 1850",
        "players seat {} Femi",
        "players import {} late.txt --absent",
        "players check-in {} Gus",
        "players remove {} Gus",
        "players rename {} Ada Ann",
        "players set {} Ann rating 1700",
        "players set {} Ann fixed-table 1",
        "players skip {} Bram --round 3",
        "players skip {} Bram --round 3 --cancel",
        "swap {} Ann Femi",
        "postpone {} 1",
        "result {} 1 ½-½",
        "result {} 1 b-absent --correct",
        "players withdraw {} Chen Dara --void",
        "players return {} Chen",
        "players check-out {} --all",
        "set {} round-minutes 20",
        "set {} points 3,1,0",
        "finish {}",
        "reopen {}",
        "undo {}",
        "redo {}",
    ]
    for change in changes:
        result = club.run(change.format("club.tourney"))
        assert (result.stdout, result.stderr[-2:]) == ("", ".\n")
    history = club.json("history club.tourney")
    assert [action["id"] for action in history] == [*range(1, len(changes) + 4)]
    assert history[-1]["who"].endswith("(command line)")
    assert club.run("history club.tourney --last 1").stdout.endswith("Redid: Reopened the event\n")
    players = club.json("players list club.tourney")
    assert fields(players[0], "id name rating status fixed_table") == [1, "Ann", 1700, "absent", 1]
    assert (players[3]["status"], players[5]["rating"]) == ("withdrawn", 1850)
    assert "is sound" in club.run("check club.tourney").stderr


@pytest.mark.parametrize(
    "line", ["result club.tourney 1 1-0", "players add club.tourney Zoe --seat", "players withdraw club.tourney Ada"]
)
def test_a_dry_run_says_what_would_happen_and_changes_nothing(club, line):
    foretold = club.refusal(f"{line} --dry-run", status=0)
    assert foretold.endswith(club.run(line).stderr)


def test_tables_go_to_stdout_and_line_up_whatever_the_names(terminal):
    terminal.run("new e.tourney")
    terminal.run(["players", "add", "e.tourney", "--", "-dash", *AWKWARD_NAMES])
    for line in ("players list e.tourney", "pair e.tourney --why", "standings e.tourney --why"):
        shown = terminal.run(line).stdout
        assert all(name in shown for name in ["-dash", *AWKWARD_NAMES])
    rows = terminal.run("players list e.tourney").stdout.splitlines()
    assert len(set(map(cell_len, rows))) == 1


@pytest.mark.parametrize(
    ("command", "advice"), [("players list", "players add"), ("matches", "tourney pair"), ("standings", "Add at least")]
)
def test_an_empty_event_says_what_to_do_next(terminal, command, advice):
    terminal.run("new e.tourney")
    result = terminal.run(f"{command} e.tourney")
    assert (result.stdout, advice in result.stderr) == ("", True)


def test_an_event_that_cannot_plausibly_finish_says_so_when_created(terminal):
    assert "unlikely in 7 rounds" in terminal.run("new e.tourney --rounds 7").stderr


@pytest.mark.parametrize(
    "name",
    ["a b.tourney", "a#x", "100%25", "[a].db", "陈伟", "-x"]
    + [
        pytest.param(name, marks=not_on_windows("Windows allows no ? or : in a file's name"))
        for name in ("what?mode=ro#x", ":memory:", "file:x")
    ],
)
def test_any_file_name_means_that_file(terminal, name):
    for line in ("new", "players add", "pair", "result", "restore", "check"):
        extra = {"players add": ["Ada", "Bram"], "result": ["1", "1-0"]}.get(line, [])
        terminal.run([*line.split(), "--", name, *extra])
    assert sorted(path.name for path in terminal.folder.iterdir()) == [name, f"{name}.backups"]


def test_the_real_program_keeps_its_streams_apart_on_a_console_that_cannot_spell(club):
    def run(*words):
        command = [sys.executable, "-m", "tourney", *words]
        return subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "latin-1"})

    renamed = run("players", "rename", "club.tourney", "Ada", "陈伟")
    assert (renamed.returncode, renamed.stdout, renamed.stderr.strip()) == (0, b"", b"Renamed Ada to ??.")
    assert json.loads(run("players", "list", "club.tourney", "--json").stdout)[0]["name"] == "陈伟"
    missing = run("undo", "clbu.tourney")
    assert (missing.returncode, missing.stdout, len(missing.stderr.splitlines())) == (1, b"", 1)
