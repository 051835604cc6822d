"""The right winner and a fair table, when the day or the file is uneven."""

import random
from collections import Counter, defaultdict
from pathlib import Path

import pytest

import tourney
from tests.playing import NAMES, by_ladder, play_out, play_round
from tests.variants import standing
from tourney.views.fates import fate_in_words

SAMPLES = Path(__file__).parent / "samples"
MANY = [f"P{number:02}" for number in range(24)]


@pytest.fixture
def create(closer):
    return lambda format, players, **settings: closer(tourney.create(None, format, players, **{"seed": 1} | settings))


def games(event):
    return [match for match in event.matches(all=True) if match.b]


@pytest.mark.parametrize(("players", "leavers", "after"), [(5, 1, 2), (5, 2, 2), (6, 1, 2), (7, 2, 3), (8, 3, 1)])
def test_after_withdrawals_a_round_robin_gives_all_the_same_chances(create, players, leavers, after):
    event, staying = create("round-robin", NAMES[:players]), NAMES[: players - leavers]
    for _ in range(after):
        play_round(event)
    event.withdraw(*NAMES[players - leavers : players])
    play_out(event)
    turns = Counter(name for match in event.matches(all=True) for name in (match.a, match.b))
    assert len({turns[name] for name in staying}) == 1
    table = [player for player in event.standings() if player.name in staying]
    assert [(player.name, table[0].points - player.points) for player in table] == [
        (name, behind) for behind, name in enumerate(staying)
    ]
    assert (event.standings().notes, event.check()) == ([], [])


def test_beating_the_leavers_is_no_advantage_when_a_bye_earns_nothing(create):
    event = create("round-robin", NAMES[:6], bye_points=0)
    play_round(event), play_round(event)
    met = defaultdict(set)
    for match in games(event):
        met[match.a].add(match.b), met[match.b].add(match.a)
    event.withdraw(*met["Bram"] - {"Ada"})
    play_out(event)
    assert event.winner == "Ada" and standing(event, "Ada").losses == 0
    assert "won by forfeit" in event.standings().notes[0] and event.check() == []


@pytest.mark.parametrize("format", ["round-robin", "race"])
def test_score_difference_comes_before_the_lot(closer, format):
    for seed in range(4):
        event = closer(tourney.import_event(None, SAMPLES / "tie-by-lot.csv", format, seed=seed))
        assert event.standings().summary.startswith("Ansa wins on a score difference of +22 after 3 rounds.")
        assert (standing(event, "Ansa").reason, event.check()) == (
            "Level on points with Ciro, and ahead by score difference, +22 against +2.",
            [],
        )


def test_a_winner_by_lot_is_announced_as_such(create):
    event = create("round-robin", NAMES[:2])
    change = play_round(event, lambda a, b: "draw")
    assert change.consequences[-1] == f"{event.winner} finishes first by lot."
    assert event.standings().summary.startswith(f"{event.winner} wins by lot after 1 round.")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"rounds": 16},
        {"bounds": "published"},
        {"format": "borda"},
        {"format": "round-robin"},
        {"format": "race"},
        {"format": "race", "rounds": 20},
        {"format": "race", "cut": True},
        {"format": "tiers", "top": 1},
    ],
    ids=str,
)
def test_playing_most_does_not_lead(closer, settings):
    event = closer(tourney.import_event(None, SAMPLES / "busiest-leads.csv", **settings))
    table = event.standings()
    assert (table[0].name, table[0].record, table[0].contender) == ("Elm", "4-0-0", True)
    if not table.tiers:
        assert table[-1].name == "Alder" and any("points do not rank them" in note for note in table.notes)
        if not event.finished:
            assert len(table.contenders) == 5
            event.finish()
        assert event.winner == "Elm"
    assert event.check() == []


def test_points_still_rank_an_imported_event_that_one_player_left_early(closer, tmp_path):
    rows = ["round,a,b,result", "1,Eli,Ada,1-0", "2,Eli,Bram,1-0"]
    rows += [f"{n},Ada,Bram,{'1-0' if n % 3 else '0-1'}\n{n},Chen,Dara,draw" for n in range(3, 9)]
    (tmp_path / "log.csv").write_text("\n".join(rows))
    assert closer(tourney.import_event(None, tmp_path / "log.csv", "race")).winner == "Ada"


def test_a_leaver_is_ranked_by_points_and_never_wins(create):
    event = create("race", NAMES, rounds=4)
    for _ in range(3):
        play_round(event)
    event.withdraw("Ada")
    assert (standing(event, "Ada").rank, standing(event, "Ada").fate) == (2, "withdrawn")
    play_out(event)
    points = [player.points for player in event.standings()]
    assert points == sorted(points, reverse=True) and event.winner != "Ada" and standing(event, "Ada").points == 3


@pytest.mark.parametrize(("format", "settings"), [("race", {"rounds": 3}), ("round-robin", {})])
def test_a_format_that_never_certifies_does_not_mention_it(create, format, settings):
    event = create(format, NAMES[:4], **settings)
    changes = [play_round(event) for _ in range(3)]
    assert changes[-1].consequences[-1] == "Ada finishes first."
    assert "certified" not in event.standings().summary and "an estimated" in event.standings().summary


@pytest.mark.parametrize("cut", [{}, {"cut": True}, {"cut_to": 4}], ids=str)
def test_a_race_with_tiers_says_who_is_sure_of_theirs(create, cut):
    event, play, promised = create("race", NAMES, rounds=7, top=4, **cut), by_ladder(NAMES, 400), {}
    while not event.finished:
        table = event.standings()
        promised |= {p.name: p.likely_tier for p in table if fate_in_words(p, table).startswith("sure of")}
        assert not any(word in fate_in_words(p, table) for p in table for word in ("%", "cannot win", "likeliest"))
        play_round(event, play)
    table = event.standings()
    assert promised.items() <= {player.name: player.tier for player in table}.items()
    assert 1 in promised.values() or cut.get("cut")
    assert [fate_in_words(player, table) for player in table] == ["tier 1"] * 4 + ["tier 2"] * 4
    assert f"Tier 1: {table[0].name}, {table[1].name}, {table[2].name} and {table[3].name}." in table.summary


def test_on_a_budget_a_lucky_start_does_not_settle_a_tier(create):
    event, ladder = create("tiers", MANY, tiers=[8, 8, 8], budget=480), by_ladder(MANY, 25)

    def play(a, b):
        if "P23" not in (a, b):
            return ladder(a, b)
        return "1-0" if (a == "P23") == (event.round <= 4) else "0-1"

    with event.batch():
        play_out(event, play)
    table, lucky = event.standings(), standing(event, "P23")
    assert (lucky.wins, lucky.tier) == (4, 3)
    assert Counter(player.tier for player in table) == {1: 8, 2: 8, 3: 8}
    for player in table:
        likeliest = player.tier_chances[player.tier - 1] == max(player.tier_chances)
        assert ("likeliest" in fate_in_words(player, table)) == likeliest
    assert event.check() == []


@pytest.mark.parametrize(("players", "rounds"), [(23, 7), (8, 9), (6, 6)])
def test_a_race_never_gives_a_side_three_times_running_and_a_rematch_swaps(create, players, rounds):
    for seed in range(4):
        event, sides, had_a = create("race", MANY[:players], rounds=rounds, seed=seed), defaultdict(str), {}
        play_out(event, by_ladder(MANY, 30, seed))
        for match in games(event):
            sides[match.a] += "a"
            sides[match.b] += "b"
            pair = frozenset((match.a, match.b))
            assert had_a.get(pair) != match.a
            had_a[pair] = match.a
        assert not [run for run in sides.values() if "aaa" in run or "bbb" in run]


@pytest.mark.parametrize(("players", "rounds"), [(6, 4), (7, 7), (8, 7)])
def test_a_small_swiss_leaves_its_later_rounds_possible(create, players, rounds):
    for seed in range(8):
        event, luck = create("race", NAMES[:players], rounds=rounds, max_meetings=1, seed=seed), random.Random(seed)
        play_out(event, lambda a, b, luck=luck: luck.choice(["1-0", "0-1"]))
        assert len(games(event)) == players // 2 * rounds
