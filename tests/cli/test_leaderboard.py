"""leaderboard, and buying comparisons for a log."""

import csv
import io

import numpy as np
import openpyxl
import pytest

import tourney
from tests.arena import WINNERS, Arena

ARENA = Arena(np.array([1700.0, 1620, 1500, 1400, 1280]))
BEST = ARENA.names[0]


@pytest.fixture
def votes(terminal):
    rows = [
        ("model_a", "model_b", "winner"),
        *ARENA.rows(ARENA.log(np.random.default_rng(0), 300)),
        (BEST, BEST, "tie"),
    ]
    (terminal.folder / "votes.csv").write_text("\n".join(map(",".join, rows)))
    return terminal


def answer(terminal, asking, name, rng):
    form = [*csv.DictReader(io.StringIO(terminal.run(f"next {asking} --batch 100 --csv").stdout))]
    for row in form:
        a, b = (np.array([ARENA.names.index(row[side])]) for side in "ab")
        row["result"] = WINNERS[ARENA.votes(rng, a, b)[2, 0]]
    with (terminal.folder / name).open("w", newline="") as file:
        csv.writer(file).writerows([form[0], *(row.values() for row in form)])


def test_each_output_has_the_same_board_and_says_what_was_left_out(votes):
    board = votes.json("leaderboard votes.csv")
    assert (board["games"], board["rows_left_out"], len(board["head_to_head"])) == (300, 1, 10)
    leader = board["players"][0]
    runs = [votes.run(f"leaderboard votes.csv {how}") for how in ("", "--csv", "--out b.html", "--out b.xlsx")]
    assert all("Row 302: Left out, as both sides are the same" in run.stderr for run in runs)
    assert f"{leader['elo']:.0f} ±" in runs[0].stdout.splitlines()[1] and "Head to head" in runs[0].stdout
    assert float(next(csv.DictReader(io.StringIO(runs[1].stdout)))["elo"]) == leader["elo"]
    assert f"<b>{leader['elo']:.0f}</b>" in (votes.folder / "b.html").read_text("utf-8")
    assert openpyxl.load_workbook(votes.folder / "b.xlsx")["Leaderboard"]["C2"].value == leader["elo"]


def test_names_stay_text(terminal):
    (terminal.folder / "log.csv").write_text('a,b,result\n"<img src=x>""><script>",=1+1,0-1')
    terminal.run("leaderboard log.csv --as-evidence --out page.html")
    page = (terminal.folder / "page.html").read_text("utf-8")
    assert "&lt;img src=x&gt;" in page and "<img" not in page and "<script" not in page
    assert "1,'=1+1," in terminal.run("leaderboard log.csv --csv").stdout


def test_refusals(votes):
    assert "the log itself" in votes.refusal("leaderboard votes.csv --out votes.csv")
    assert ".html, .csv" in votes.refusal("leaderboard votes.csv --out board.pdf")
    assert "named twice" in votes.refusal("leaderboard votes.csv ./votes.csv")
    assert "COLUMN=VALUE" in votes.refusal("leaderboard votes.csv --where English")
    assert "only one of" in votes.refusal("leaderboard votes.csv --json --csv", 2)
    assert "never written to" in votes.refusal("played votes.csv --from votes.csv")
    assert "not both" in votes.refusal("next votes.csv --count 2 --batch 2", 2)


def test_buying_batches_for_a_log_ends_with_a_certified_best(votes):
    rng, logs = np.random.default_rng(0), "votes.csv"
    assert "--batch 50" in votes.run("next votes.csv --count 50").stderr
    while not (board := votes.json(f"leaderboard {logs} --as-evidence"))["certified"]:
        answer(votes, logs, name := f"{board['games']}.csv", rng)
        logs += f" {name}"
    assert board["winner"] == BEST and 300 < board["games"] <= 1500
    assert "No two are left who could be the best" in votes.run(f"next {logs}").stderr


def test_an_event_takes_each_batch_once_under_the_same_name(votes):
    rng = np.random.default_rng(0)
    assert "300 games as evidence" in votes.run("import e.tourney votes.csv --schedule free --as-evidence").stderr
    for _ in range(2):
        answer(votes, "e.tourney", "answers.csv", rng)
        assert "Loaded 100 games" in votes.run("played e.tourney --from answers.csv --as-evidence").stderr
        assert "no new games" in votes.run("played e.tourney --from answers.csv").stderr
    assert votes.json("standings e.tourney")["games"] == 500
    votes.run("check e.tourney")


def test_where_leaves_out_takes_lists_and_names_a_mistyped_value(terminal):
    (terminal.folder / "log.csv").write_text(
        "a,b,result,turn\n" + "Ada,Bram,1-0,1\n" * 3 + "Ada,Bram,0-1,2\nAda,Bram,draw,3\n"
    )
    assert terminal.json("leaderboard log.csv --where turn!=1")["games"] == 2
    assert tourney.leaderboard("log.csv", where={"turn": [1, 2]}).games == 4
    assert "COLUMN!=VALUE" in terminal.refusal("leaderboard log.csv --where turn>=1")
    assert (
        "No row has “9”. Some have “1”, “2” and “3”."
        in terminal.run("leaderboard log.csv --where turn=1 --where turn=9").stderr
    )
    answers = terminal.run("next log.csv --batch 4 --csv").stdout.replace(",,", ",tie,")
    (terminal.folder / "answers.csv").write_text(answers)
    assert terminal.json("leaderboard log.csv answers.csv --where turn=2")["games"] == 5


@pytest.mark.parametrize("out", ["board.csv", "board.xlsx", "board.json", "board.html"])
def test_a_copy_of_a_log_neither_counts_twice_nor_is_written_over(votes, out):
    (votes.folder / "copy.csv").write_bytes((votes.folder / "votes.csv").read_bytes())
    assert "copy.csv is a copy of votes.csv" in votes.refusal("leaderboard votes.csv copy.csv")
    assert "holds results" in votes.refusal("leaderboard votes.csv --out copy.csv")
    votes.run(f"leaderboard votes.csv --out {out}")
    assert "replacing the file" in votes.run(f"leaderboard votes.csv --out {out}").stderr


def test_in_a_perfect_circle_no_rank_is_proved():
    board = tourney.leaderboard(
        [("Ada", "Bram", "1-0"), ("Bram", "Chen", "1-0"), ("Chen", "Ada", "1-0")] * 60, as_evidence=True
    )
    assert [(each.contender, each.proved_ranks, each.shortlisted) for each in board] == [(False, None, True)] * 3
    assert "no single best" in board.summary and board.suggest() == []
