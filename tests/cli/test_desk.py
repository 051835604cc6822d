"""Marks and offers in the commands that enter results."""

import pytest


@pytest.mark.parametrize(("options", "mark"), [("--tiebreaks difference", "W-L"), ("--tiebreaks wins", "1-0")])
def test_a_result_without_a_score_is_marked_where_scores_count(terminal, options, mark):
    terminal.run(f"new cup.tourney --format round-robin --seed 1 {options}")
    terminal.run("players add cup.tourney Ada Bram Chen Dara")
    terminal.run("pair cup.tourney")
    assert ("no score" in terminal.run("result cup.tourney 1 1-0").stderr) == (mark == "W-L")
    terminal.run("result cup.tourney 2 1-0-0")
    listed = terminal.run("matches cup.tourney")
    _, by_key, scored = listed.stdout.splitlines()
    assert mark in by_key.split() and "1-0" in scored.split()
    assert ("no score was entered" in listed.stderr) == (mark == "W-L")
    for what in ("fixtures", "pairings"):
        terminal.run(f"export cup.tourney {what}.html --what {what}")
        page = (terminal.folder / f"{what}.html").read_text("utf-8")
        assert f">{mark}<" in page and ("no score was entered" in page) == (mark == "W-L")


def test_a_late_bye_and_a_correction_offer_to_pair_again(terminal):
    terminal.run("new club.tourney --format swiss --rounds 3 --seed 1")
    terminal.run("players add club.tourney Ada Bram Chen Dara")
    for line in ("pair {}", "result {} 1 1-0", "result {} 2 1-0", "players add {} Eli", "pair {}"):
        terminal.run(line.format("club.tourney"))
    assert "pair it again (redraw)" in terminal.run("players skip club.tourney Eli --round 1 --points 0.5").stderr
    assert "pair it again (redraw)" in terminal.run("result club.tourney 1 0-1 --correct").stderr
    assert "Drew round 2 again" in terminal.run("redraw club.tourney").stderr
