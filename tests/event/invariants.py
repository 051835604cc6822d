"""What must be true of an event after any action."""

import csv
import io
import json
import math
from collections import Counter
from dataclasses import asdict

from click.testing import CliRunner

import tourney
from tests.variants import names_in
from tourney.cli.main import tourney as command


def view(event):
    return event.settings, event.players(), event.matches(all=True), event.standings()


def assert_tables_are_in_order(event):
    unfinished = [match for match in event.matches() if match.is_open]
    playing = [match for match in unfinished if match.state == "playing"]
    tables, limit = [match.table for match in playing], event.settings.tables or math.inf
    assert len(set(tables)) == len(tables)
    assert all(1 <= table <= limit for table in tables)
    assert max(Counter(names_in(playing)).values(), default=1) == 1
    if event.finished:
        return
    assert playing or not unfinished
    fixed = {player.name: player.fixed_table for player in event.players()}
    held_up = set(names_in(playing))
    for match in unfinished:
        if match.state == "queued":
            wanted = fixed[match.a] or fixed[match.b]
            assert held_up & {match.a, match.b} or (wanted in tables if wanted else len(tables) == limit)
        held_up |= {match.a, match.b}


def assert_totals_follow_from_matches(event, standings):
    settings, points, records = event.settings, Counter(), Counter()
    worth = {"wins": settings.win_points, "draws": settings.draw_points, "losses": settings.loss_points}
    worth |= {"forfeit": settings.forfeit_points, "bye": settings.bye_points}
    earned = {"1-0": ("wins", "losses"), "0-1": ("losses", "wins"), "draw": ("draws", "draws")}
    earned |= {"a-absent": (None, "forfeit"), "b-absent": ("forfeit", None), "bye": ("bye", None)}
    matches = event.matches(all=True)
    open_rounds = {match.round for match in matches if match.state in ("playing", "queued")}
    if event.finished:
        open_rounds -= {match.round for match in matches if match.result not in (None, "void")}
    for match in matches:
        if match.state == "bye" and match.round in open_rounds:
            continue  # A bye counts with the rest of its round.
        for name, kind in zip((match.a, match.b), earned.get(match.result or match.state, ()), strict=False):
            points[name] += worth.get(kind, 0)
            records[name, kind] += 1
    if standings.games is None:
        assert max(Counter((m.round, name) for m in matches for name in names_in([m])).values(), default=1) == 1
    for rank, player in enumerate(standings, 1):
        assert (player.rank, player.points) == (rank, points[player.name])
        assert [player.wins, player.draws, player.losses] == [records[player.name, kind] for kind in [*worth][:3]]
        figures = (player.score, player.low, player.high, player.chance, player.evidence_against)
        assert all(0 <= figure <= 1 for figure in figures if figure is not None)
        assert player.contender == (player.out_in_round is None and player.status != "withdrawn")
        assert player.elo_low < player.elo < player.elo_high
        assert (player.rank_range is None) == (player.status == "withdrawn")
        assert not player.shortlisted or (player.rank_range[0] == 1 and (player.contender or not standings.confidence))
    assert (standings.finished, standings.winner) == (event.finished, event.winner)
    assert standings.certified == event.certified == (event.certified and standings.ended_by in ("verdict", "epsilon"))
    if event.winner is not None:
        assert (standings[0].name, standings[0].contender) == (event.winner, True)


def run_command(*words):
    result = CliRunner().invoke(command, [str(word) for word in words], catch_exceptions=False)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def assert_commands_and_exports_agree(event, folder):
    def plain(value):
        return json.loads(json.dumps(asdict(value)))

    standings = event.standings()
    assert json.loads(run_command("standings", event.path, "--json")) == plain(standings) | {
        "winners": standings.winners
    }
    assert json.loads(run_command("matches", event.path, "--all", "--json")) == [*map(plain, event.matches(all=True))]
    assert json.loads(run_command("players", "list", event.path, "--json")) == [*map(plain, event.players())]
    rows = csv.DictReader(io.StringIO(run_command("standings", event.path, "--csv").lstrip("\ufeff")))
    assert [(int(row["rank"]), row["name"], float(row["points"]), int(row["wins"])) for row in rows] == [
        (player.rank, player.name, player.points, player.wins) for player in standings
    ]
    exported, copy = folder / "whole.json", folder / "copy.tourney"
    run_command("export", event.path, exported)
    run_command("import", copy, exported)
    with tourney.open(copy) as imported:
        assert view(imported) == view(event)
    exported.unlink()
    copy.unlink()
