"""Before a cut: the chance of making it, and who is safe."""

from itertools import product
from random import Random

import pytest

import tourney
from tests.playing import NAMES, play_round, play_until
from tourney.event.office import Office

FIRSTS = {
    "race": {"format": "race", "rounds": 4},
    "swiss": {"format": "swiss", "rounds": 3, "pairing": "groups"},
    "race by strength": {"format": "race", "rounds": 3, "rank_by": "strength"},
    "race with a cut": {"format": "race", "rounds": 4, "cut": True},
    "survival": {"format": "race", "rounds": 4, "cut_to": 2},
    "round robin": {"format": "round-robin"},
    "cut short": {"format": "round-robin", "rounds": 5},
    "two groups": {"format": "round-robin", "groups": 2, "cycles": 2},
    "three groups": {"format": "round-robin", "groups": 3},
    "knockout": {"format": "knockout"},
    "third place": {"format": "knockout", "third_place": True},
    "double": {"format": "knockout", "losses": 2},
    "elimination": {"format": "elimination", "confidence": 0.5, "rounds": 14},
    "borda": {"format": "borda", "rounds": 3},
}
POINTS = [
    {},
    {"win_points": 3, "draw_points": 1, "bye_points": 0, "forfeit_points": 3},
    {"win_points": 2, "draw_points": 2, "loss_points": 1, "bye_points": 3, "forfeit_points": 0.5},
    {"win_points": 1, "forfeit_points": 2},
]
SEEDS = 3
NEVER_EARLY = {"elimination", "race by strength", "race with a cut", "survival", "borda"}


def staged(players, take, **settings):
    event = tourney.create(None, players=[f"P{number}" for number in range(players)], **{"seed": 1} | settings)
    event.add_stage(take)
    return event


def through(event):
    return {player.name for player in event.standings() if player.safe}


def to_play(event, state):
    return [match for match in event.matches(all=True) if match.b and match.state in state]


@pytest.mark.parametrize("name", FIRSTS)
def test_whoever_was_ever_safe_goes_on_and_whoever_had_no_chance_does_not(name, monkeypatch):
    """Results are picked to hurt whoever is safe, among forfeits, voids, postponements, byes and absences."""
    monkeypatch.setattr("tourney.stats.playout._MOST_TRIALS", 8)
    early = 0
    for seed in range(SEEDS):
        luck, settings = Random(seed), FIRSTS[name]
        bracket, proving = settings["format"] == "knockout", "confidence" in settings
        players = luck.randint(6, 9 if bracket or "groups" in settings else 7)
        take = luck.randint(2, players - 2)
        event = staged(players, take, seed=seed, **settings, **({} if bracket else POINTS[seed % 4]))
        safe, lost, leaves = set(), set(), seed % 3 == 2
        while not Office(event).between_stages or to_play(event, ["postponed"]):
            waiting = [] if Office(event).between_stages else to_play(event, ["playing", "queued"])
            late = to_play(event, ["postponed"])
            if not waiting and not (late and (bracket or Office(event).between_stages or luck.random() < 0.3)):
                if "rounds" in settings and luck.random() < 0.3 and not proving:
                    asked = {"points": 0.5} if settings["format"] in ("race", "swiss") else {}
                    playing = [p.name for p in event.standings() if p.status == "active" and not p.sent_home]
                    event.skip(luck.choice(playing), **asked) if len(playing) > 4 else None
                event.pair(luck.choice([0, 0, 1]) if settings["format"] == "round-robin" else 0)
            elif waiting and luck.random() < 0.08 and not (proving and seed % 2):
                event.postpone(luck.choice(waiting).id)
            else:
                match = luck.choice(waiting or late)
                odd = ["a-absent", "b-absent"] + (["both-absent"] if bracket else ["draw", "void", "both-absent"])
                a_wins = match.a < match.b if proving else luck.random() < 0.5
                if (match.a in safe) != (match.b in safe) or (match.a in lost) != (match.b in lost):
                    a_wins = (match.a in lost) - (match.a in safe) > (match.b in lost) - (match.b in safe)
                usual = "1-0" if a_wins else "0-1"
                event.record(match.id, luck.choice(odd) if luck.random() < 0.25 / (1 + 9 * proving) else usual)
                if leaves and not Office(event).between_stages:
                    event.withdraw(f"P{players - 1}", open_match="forfeit")
                    safe, lost, leaves = set(), set(), False  # The promise is about results, not the roster.
            table = event.standings()
            assert sum(player.cut_chance for player in table) == pytest.approx(take, abs=0.01)
            assert all((player.cut_chance == 1) == player.safe for player in table)
            safe |= {player.name for player in table if player.safe}
            lost |= {player.name for player in table if player.cut_chance == 0}
            early += bool(safe) and not Office(event).between_stages
        event.pair()
        went = {player.name for player in event.standings(2)}
        assert safe == went and not lost & went, seed
        assert {(player.cut_chance, player.safe) for player in event.standings()} == {(None, None)}
    assert early or name in NEVER_EARLY


@pytest.mark.parametrize("settings", [FIRSTS["race"], {"format": "round-robin", "groups": 2}], ids=str)
def test_in_the_last_round_safe_holds_under_every_result(settings):
    event = staged(7, 4, **settings)
    while not event.round or event.round < event.stages()[0].last_round - 1:
        play_round(event)
    matches = [match for match in event.pair() if match.b]
    safe, always = through(event), {player.name for player in event.players()}
    for results in product(["1-0", "draw", "0-1", "both-absent"], repeat=len(matches)):
        for match, result in zip(matches, results, strict=True):
            event.record(match.id, result, correct=True)
        always &= through(event)
    assert safe and safe <= always


def test_a_settled_tier_within_the_cut_is_safe():
    event = staged(6, 4, format="tiers", tiers="2,2,2", confidence=0.5)
    play_until(event, lambda event: through(event))
    safe = through(event)
    assert not Office(event).between_stages and safe == {p.name for p in event.standings() if p.tier in (1, 2)}
    play_until(
        event, lambda event: event.round > 80 or Office(event).between_stages, lambda a, b: "0-1" if a < b else "1-0"
    )
    assert safe <= {player.name for player in event.standings()[:4]}


def test_rivals_who_meet_cannot_both_catch_up():
    event = staged(4, 3, format="race", rounds=2)
    play_round(event)
    winners = {player.name for player in event.standings()[:2]}
    assert through(event) == set()
    event.pair()
    assert through(event) == winners


def test_the_best_third_of_the_groups_is_safe_once_no_other_third_can_match_them():
    event = staged(8, 5, format="round-robin", groups=2)
    matches = [match for match in event.pair(2) if match.b]
    for match in matches:
        if match.group == "A":
            last = max(player.name for player in event.standings() if player.group == "A")
            event.record(match.id, "1-0" if match.b == last else "0-1" if match.a == last else "draw")
    level = {player.name for player in event.standings() if player.group == "A" and player.points == 2}
    assert len(level) == 3 and through(event) == set()
    for match in [match for match in matches if match.group == "B"][:-1]:
        event.record(match.id, "1-0" if match.a < match.b else "0-1")
    assert level <= through(event)


def test_before_any_result_equals_have_equal_chances_and_ratings_tell():
    assert {player.cut_chance for player in staged(16, 4, format="race", rounds=5).standings()} == {0.25}
    rated = tourney.create(None, "race", [tourney.Entrant(n, 2000 - 90 * i) for i, n in enumerate(NAMES)], rounds=5)
    assert {(player.cut_chance, player.safe) for player in rated.standings()} == {(None, None)}
    rated.add_stage(4)
    chances = {player.name: player.cut_chance for player in rated.standings()}
    assert chances[NAMES[0]] > 0.7 > 0.3 > chances[NAMES[-1]] > 0


def test_missing_rounds_costs_chances():
    event = staged(8, 4, format="race", rounds=4)
    event.skip("P0", through=3)
    assert min(event.standings(), key=lambda player: player.cut_chance).name == "P0"


@pytest.mark.parametrize(
    ("players", "settings"),
    [(140, FIRSTS["race"]), (140, FIRSTS["round robin"]), (6, {"format": "race", "rounds": 90})],
    ids=str,
)
def test_large_fields_and_long_events_get_chances_too(players, settings):
    event = staged(players, 3, **settings)
    for _ in range(3):
        with event.batch():
            play_round(event, lambda a, b: "1-0" if int(a[1:]) < int(b[1:]) else "0-1")
    event.pair()
    table = event.standings()
    assert sum(player.cut_chance for player in table) == pytest.approx(3, abs=0.02)
    assert table[0].cut_chance > 2 * table[-1].cut_chance and not through(event)


def test_ties_in_a_group_never_go_by_the_rounding_of_the_model():
    luck, event = Random(0), staged(15, 6, format="round-robin", groups=3)
    play_until(event, lambda event: Office(event).between_stages, lambda a, b: luck.choice(["1-0", "0-1", "draw"]))
    reasons = [player.reason for player in event.standings() if player.reason]
    assert len(reasons) > 3 and not any("model" in reason for reason in reasons)
