"""A refusal names the cause and the way out, prints no data and touches no file."""

import re

import pytest

from tests.systems import WINDOWS
from tests.variants import edit_by_hand

HUGE = "9" * 400
TOO_LONG = "There is no" if WINDOWS else "cannot be opened"  # Windows only says that it has no such file.
ON_A_FILE = [
    "standings {}",
    "pair {}",
    "matches {} --json",
    "result {} 1 1-0",
    "players add {} Zoe",
    "players list {}",
    "set {} tables 2",
    "undo {}",
    "history {}",
    "finish {}",
    "check {}",
    "export {} out.csv",
    "open {}",
]


def replace_with_another_database(path):
    path.unlink()
    edit_by_hand(path, "CREATE TABLE players (name)")


def replace_with_a_folder(path):
    path.unlink()
    path.mkdir()


def overwrite_a_page(path):
    with path.open("r+b") as file:
        file.seek(3 * 4096)
        file.write(b"\xff" * 4096)


SPOILED = {
    "missing": (lambda path: path.unlink(), "no file club.tourney.*tourney new"),
    "empty": (lambda path: path.write_bytes(b""), "not a tourney event.*restore"),
    "text": (lambda path: path.write_text("Ada\nBram\n" * 50), "not a tourney event.*import"),
    "foreign": (replace_with_another_database, "not a tourney event"),
    "folder": (replace_with_a_folder, "is a folder"),
    "overwritten": (overwrite_a_page, "damaged.*restore"),
    "truncated": (lambda path: path.write_bytes(path.read_bytes()[:9000]), "damaged.*restore"),
    "a few bytes short": (lambda path: path.write_bytes(path.read_bytes()[:-3]), "damaged.*restore"),
    "a table short": (lambda path: edit_by_hand(path, "DROP TABLE skips"), "skips table is missing"),
    "newer": (lambda path: edit_by_hand(path, "PRAGMA user_version = 99"), "newer tourney.*Upgrade"),
}


@pytest.mark.parametrize(("spoil", "saying"), SPOILED.values(), ids=SPOILED)
def test_a_file_that_is_no_sound_event(club, spoil, saying):
    spoil(club.folder / "club.tourney")
    for line in ON_A_FILE:
        assert re.search(saying, club.refusal(line.format("club.tourney")))


REQUESTS = {
    "new club.tourney": "already exists",
    "new ''": "already exists",
    "new nowhere/e.tourney": "cannot be created",
    f"new {HUGE}": "cannot be created",
    f"standings {HUGE}": TOO_LONG,
    "standings club.tourney/e": "no file",
    "new e --roster nothing.csv": "nothing.csv",
    "new e --format ladder": "Choose elimination",
    "new e --format race": "needs a number of rounds",
    "new e --format race --rounds 5 --confidence 0.9": "no setting confidence.*elimination",
    "new e --cut": "no setting cut.*race",
    "new e --confidence 95": "such as 0.95",
    "new e --confidence nan": "such as 0.95",
    "new e --epsilon inf": "below 1",
    "new e --bounds loose": "tight or published",
    "new e --rounds 0": "from 1 to",
    "new e --tables -1": "from 1 to",
    f"new e --seed {HUGE}": "from 0 to",
    "new e --name ' '": "cannot be empty",
    "set club.tourney confidence 0.5": "fixed when an event is created",
    "set club.tourney format race": "fixed when an event is created",
    "set club.tourney table 4": "Did you mean tables",
    "set club.tourney ledger 4": "no setting",
    "set club.tourney tables -4": "from 1 to",
    "set club.tourney tables many": "whole number",
    f"set club.tourney win-points {HUGE}": "from 0 to 1,000",
    "set club.tourney win-points none": "needs a value",
    "set club.tourney points 3": "such as 3,1,0",
    "set club.tourney points 0,1,3": "win must be worth more",
    "result club.tourney 99 1-0": "no match 99",
    f"result club.tourney {HUGE} 1-0": "no match",
    "result club.tourney 3 1-0": "bye",
    "result club.tourney 1 Ada": "not a result. Use 1-0",
    f"result club.tourney 1 {HUGE}-0": "not a result",
    "postpone club.tourney 0": "no match 0",
    "matches club.tourney --round 2": "has 1 round",
    f"matches club.tourney --round {HUGE}": "has 1 round",
    "pair club.tourney --ahead -1": "from 0 to",
    "players withdraw club.tourney Ada Brom": "Did you mean Bram",
    "players return club.tourney Ada": "has not withdrawn",
    "players reinstate club.tourney Ada": "not out",
    "players add club.tourney Zoe --keep-evidence": "choose borda",
    "players add club.tourney Yan Zoe --seat": "no free seat",
    f"players set club.tourney Ada rating {HUGE}": "from 0 to",
    "players rename club.tourney Ada BRAM": "Another player",
    "redo club.tourney": "nothing to redo",
    "reopen club.tourney": "not finished",
    "restore club.tourney": "no usable backup",
    "restore club.tourney --from nothing": "no file nothing",
    f"restore {HUGE}": TOO_LONG,
}
WRONG_USAGE = {
    "stadings club.tourney": "Did you mean 'standings'",
    "stadings": "Did you mean 'standings'",
    HUGE: "No such command",
    "players withdrew club.tourney Ada": "No such command",
    "result club.tourney one 1-0": "not a valid integer",
    "result club.tourney 1": "Missing argument",
    "standings club.tourney --json --csv": "not both",
    "matches club.tourney --all --round 1": "not both",
    "players withdraw club.tourney Ada --forfeit --void": "not both",
    "players check-out club.tourney": "--all",
    "new e --column 2": "--roster",
}


@pytest.mark.parametrize(("requests", "status"), [(REQUESTS, 1), (WRONG_USAGE, 2)], ids=["refused", "wrong usage"])
def test_a_request_that_cannot_be_met(club, requests, status):
    said = {line: club.refusal(line, status) for line in requests}
    assert {line: message for line, message in said.items() if not re.search(requests[line], message)} == {}


def test_check_fails_with_the_faults_and_the_way_out(club):
    edit_by_hand(club.folder / "club.tourney", "UPDATE matches SET table_number = 1 WHERE id = 2")
    assert re.search(r"Table 1 has more than one match.\n.*tourney restore", club.refusal("check club.tourney"))
