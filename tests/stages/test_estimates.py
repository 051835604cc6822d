import csv
import io

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import NAMES
from tests.variants import TIERED, VARIANTS, edit_by_hand
from tourney.cli.main import tourney as command
from tourney.event.office import Office
from tourney.files.write.export import as_csv
from tourney.views.standings import standings_sheet


def play(event, rounds):
    """The earlier name always wins."""
    for _ in range(rounds):
        for match in [] if event.finished else event.pair():
            if match.b is not None:
                event.record(match.id, "1-0" if match.a < match.b else "0-1")


def test_before_any_result_everyone_is_shortlisted_alike(start):
    standings = start(8).standings()
    assert {(player.shortlisted, player.elo, player.rank_range) for player in standings} == {(True, 1500, (1, 8))}


def test_the_shortlist_is_the_fewest_whose_chances_add_up(create):
    event = create(12, format="race", rounds=7)
    play(event, 7)
    standings = event.standings()
    listed = sorted(player.chance for player in standings if player.shortlisted)
    assert sum(listed[1:]) < 0.95 <= sum(listed)
    assert listed[0] > max(player.chance for player in standings if not player.shortlisted)
    assert all(player.rank_range[0] <= player.rank <= player.rank_range[1] for player in standings)


def test_the_history_and_the_csv_have_the_same_shortlist(start):
    event = start(8)
    play(event, 4)
    standings = event.standings()
    listed = [player.name for player in standings if player.shortlisted]
    assert Office(event).progress().moments[-1].shortlisted == len(listed)
    rows = list(csv.DictReader(io.StringIO(as_csv(standings_sheet(standings)))))
    assert [row["name"] for row in rows if row["shortlisted"] == "true"] == listed
    assert [(float(row["elo"]), int(row["worst_rank"])) for row in rows] == [
        (p.elo, p.rank_range[1]) for p in standings
    ]


def rated(path, ratings, **settings):
    players = [tourney.Entrant(name, rating) for name, rating in zip(NAMES, ratings, strict=False)]
    return tourney.create(path, players=players, seed=1, **settings)


def test_ratings_inform_the_estimates_on_their_own_scale():
    with rated(None, [2400, 2200, 2000, 1800, None]) as event:
        players = {player.name: player for player in event.standings()}
        top, *_, bottom, unrated = (players[name] for name in NAMES[:5])
        assert top.chance > 0.4 > unrated.chance > bottom.chance
        assert top.elo > 2250 > unrated.elo == pytest.approx(2100)
        event.set(use_ratings=False)
        assert {player.elo for player in event.standings()} == {1500}


@pytest.mark.parametrize(
    "settings",
    [*VARIANTS.values(), *TIERED.values(), {"format": "race", "rounds": 7, "rank_by": "strength", "cut": True}],
    ids=[*VARIANTS, *TIERED, "by-strength"],
)
def test_ratings_decide_no_place_and_no_verdict(settings):
    seen, estimates = [], []
    for use_ratings in (True, False):
        with rated(None, range(1000, 2200, 150), use_ratings=use_ratings, **settings) as event:
            play(event, 7)
            standings = event.standings()
            seen.append(
                [(p.name, p.out_in_round, p.likely_tier, p.evidence_against, p.proved_ranks) for p in standings]
            )
            seen[-1] += [event.winner, event.matches(all=True)]
            estimates.append([player.chance for player in standings])
    assert seen[0] == seen[1]
    assert estimates[0] != estimates[1]


def test_a_file_from_before_the_setting_ignores_its_ratings(path):
    rated(path, [2400, 1800]).close()
    edit_by_hand(path, "DELETE FROM settings WHERE name = 'use_ratings'")
    with tourney.open(path) as event:
        assert (event.settings.use_ratings, {player.elo for player in event.standings()}) == (False, {1500})


@pytest.mark.parametrize(("flags", "used"), [([], True), (["--use-ratings"], True), (["--ignore-ratings"], False)])
def test_the_flags(path, flags, used):
    assert CliRunner().invoke(command, ["new", str(path), *flags]).exit_code == 0
    with tourney.open(path) as event:
        assert event.settings.use_ratings is used


def play_scores(event, rounds):
    """The first player edges everyone, and the second crushes everyone else. Some results have no score."""
    for _ in range(rounds):
        for match in event.pair():
            winner = min(match.a, match.b, key=NAMES.index)
            score = {NAMES[0]: (11, 9), NAMES[1]: (11, 0), NAMES[2]: (11, 8)}.get(winner, (1, 0))
            event.record(match.id, "{}-{}".format(*score[:: 1 if winner == match.a else -1]))


@pytest.mark.parametrize(
    ("settings", "winner", "strongest"),
    [
        ({"format": "round-robin"}, 0, 0),
        ({"format": "round-robin", "evidence": "scores"}, 0, 1),
        ({"format": "race", "rounds": 5, "max_meetings": 1, "rank_by": "strength"}, 0, 0),
        ({"format": "race", "rounds": 5, "max_meetings": 1, "rank_by": "strength", "evidence": "scores"}, 1, 1),
    ],
)
def test_scores_move_the_estimates_and_a_ranking_by_strength(create, settings, winner, strongest):
    event = create(6, **settings)
    play_scores(event, 5)
    standings = event.standings()
    assert (event.winner, max(standings, key=lambda player: player.elo).name) == (NAMES[winner], NAMES[strongest])
    assert [player.name for player in standings.contenders] == [event.winner]
    assert event.check() == []


def test_by_strength_nobody_is_out_of_reach_while_a_match_is_to_come(create):
    event = create(6, format="race", rounds=6, rank_by="strength", top=2)
    play(event, 5)
    assert {(player.contender, player.tier_range) for player in event.standings()} == {(True, (1, 2))}
    *others, late = event.pair()
    event.postpone(late.id)
    for match in others:
        event.record(match.id, "1-0")
    assert "that is not final" in event.standings().summary
    event.record(late.id, "1-0")
    standings = event.standings()
    assert [player.elo for player in standings] == sorted((player.elo for player in standings), reverse=True)
    assert (standings.contenders, standings.winner) == ([standings[0]], standings[0].name)
