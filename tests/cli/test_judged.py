import csv
import io
import re
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.judging import picture
from tourney.cli.main import tourney


@pytest.fixture
def fair(terminal):
    terminal.run("new fair.tourney --format judged --goal ranking --votes 6 --seed 1")
    terminal.run("players add fair.tourney Acorn Badger Comet =Delta")
    terminal.run("judges add fair.tourney Ada Bram")
    return terminal


def test_an_event_from_the_command_line(fair):
    fair.run("judges conflict fair.tourney Bram Comet")
    assert "holds no pair" in fair.refusal("vote fair.tourney Ada --tie")
    first = fair.json("vote fair.tourney Ada")
    assert first["a"] in fair.run("vote fair.tourney Ada").stdout
    assert "is not in Ada's pair" in fair.refusal("vote fair.tourney Ada Nobody")
    assert "not Bram's" in fair.refusal(f"vote fair.tourney Bram --tie --pair {first['id']}")
    assert "only one" in fair.refusal("vote fair.tourney Ada Acorn --tie", 2)
    assert fair.json("vote fair.tourney Ada --skip")["id"] != first["id"]
    fair.run(f"vote fair.tourney Ada --tie --pair {first['id']} --correct")
    for judge in ("Ada", "Bram", "Ada", "Bram", "Ada"):
        pair = fair.json(f"vote fair.tourney {judge}")
        last = fair.run(f"vote fair.tourney {judge} {min(pair['a'], pair['b'])}")
    assert "finishes first" in last.stderr and "for all entries together: 6 of 6 votes from 2 judges" in last.stderr
    assert fair.json("vote fair.tourney Ada") is None
    judges = fair.json("judges list fair.tourney")
    assert [(j["name"], j["votes"], j["conflicts"]) for j in judges] == [("Ada", 4, []), ("Bram", 2, ["Comet"])]
    assert "6 votes in. Each entry has" in fair.run("judges list fair.tourney").stderr
    assert fair.json("judges votes fair.tourney Ada")[0]["choice"] == "tie"
    for out in ("report.html", "all.xlsx", "standings.csv", "votes.json --what votes", "votes.csv --what votes"):
        fair.run(f"export fair.tourney {out}")
    rows = [*csv.DictReader(io.StringIO((fair.folder / "votes.csv").read_text("utf-8-sig")))]
    assert len(rows) == 6 and "'=Delta" in {row[side] for row in rows for side in "ab"}
    assert "<h2>Judges</h2>" in (fair.folder / "report.html").read_text("utf-8")
    assert "Judging has votes, not matches" in fair.refusal("export fair.tourney m.csv --what matches")
    fair.run("check fair.tourney")


def test_a_folder_is_a_roster(terminal):
    picture(terminal.folder / "works" / "Moth.png")
    (terminal.folder / "works" / "Fern.md").write_text("Green.")
    assert "with 2 entries" in terminal.run("new fair.tourney --format judged --roster works").stderr
    terminal.run("players attach fair.tourney Fern works/Moth.png")
    assert "Fern.md, Moth.png" in terminal.run("players list fair.tourney").stdout
    terminal.run("players attach fair.tourney Fern --remove")
    assert "Fern.md" not in terminal.run("players list fair.tourney").stdout


def test_judging_can_be_simulated(terminal):
    figures = terminal.json("simulate --format judged --players 6 --judges 3 --votes 12 --runs 4 --jobs 1")
    assert figures["runs"] == 4 and 0 <= figures["wrong_pairs"] < 0.5 and figures["elo_lost"] >= 0
    assert "--votes N" in terminal.refusal("simulate --format judged --players 6")


class Person(io.BytesIO):
    """Reads the two texts that were last printed, and likes the higher number."""

    def __init__(self, *go_on):
        super().__init__()
        self.go_on, self.asked = [*go_on], 0

    def read1(self, size=-1):
        sys.stderr.flush()
        printed = sys.stderr.buffer.getvalue().decode()
        if "Go on?" in printed.splitlines()[-1]:
            return self.go_on.pop(0) if self.go_on else b""
        self.asked += 1
        first, second = map(int, re.findall(r"Worth (\d+)", printed)[-2:])
        return b"1\n" if first > second else b"2\n"


@pytest.fixture
def poems(terminal):
    (folder := terminal.folder / "poems").mkdir()
    for number in range(12):
        (folder / f"{'abcdefghijkl'[number]}.txt").write_text(f"Worth {number * 5 % 12}")
    return terminal


def test_pick_finds_the_favourite_of_twelve_in_eleven_questions_and_goes_on_from_a_saved_file(poems):
    result = CliRunner().invoke(tourney, "pick poems --save poems.tourney", input=(person := Person()))
    assert (result.exit_code, result.stdout.split()[0][-5:], person.asked) == (0, "h.txt", 11)
    result = CliRunner().invoke(tourney, "pick poems.tourney", input=(person := Person(b"y\n")))
    assert [*map(Path, result.stdout.split()[:2])] == [Path("poems/h.txt"), Path("poems/c.txt")] and person.asked <= 3


def test_pick_that_is_broken_off_names_nobody_and_leaves_no_file(poems):
    before = poems.files()
    result = CliRunner().invoke(tourney, "pick poems", input="1\nwhat\n2\nu\n")
    assert (result.exit_code, result.stdout, poems.files()) == (1, "", before)
    assert "There is no favourite yet: 11 of the 12 are unbeaten." in result.stderr
    assert "only a.txt to pick from" in poems.refusal("pick poems/a.txt")
    assert "no such file" in poems.refusal("pick poems/a.txt pomes")
