from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from tests.room import Room, by_luck, pairs, seated
from tourney import formats
from tourney.domain.errors import SettingError
from tourney.domain.rounds import Code
from tourney.domain.standing import EndedBy

WON, DRAWN = Code.A_WON, Code.DRAW


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "needs a number of rounds"),
        ({"rounds": 5, "cut": True, "cut_to": 2}, "either cut"),
        ({"rounds": 1, "cut_to": 2}, "2 or more"),
    ],
)
def test_impossible_settings_are_refused(settings, message):
    with pytest.raises(SettingError, match=message):
        Room("race", 8, **settings)


def test_it_ends_at_its_limit_uncertified():
    room = Room("race", 16, rounds=7)
    assert [seated(draw) for draw in room.play_out()] == [list(range(16))] * 7
    ending = room.contest.ending()
    assert (ending.by, ending.winner, ending.certified) == (EndedBy.LIMIT, 0, False)


def test_front_runners_meet_again_late_and_the_others_rarely():
    repeats = 0
    for seed in range(10):
        draws = Room("race", 16, rounds=7, seed=seed).play_out()
        repeats += 40 - len(set(pairs(draws[:5])))
        assert pairs(draws[-1:])[0] in pairs(draws[:-1])
        lower_tables = [pair for draw in draws[5:] for pair in pairs([draw])[2:]]
        repeats += sum(pair in pairs(draws[:5]) for pair in lower_tables)
    assert repeats <= 20  # of 520 such matches


@pytest.mark.parametrize("players", [2, 5, 8, 16, 33])
def test_sides_stay_balanced(players):
    room = Room("race", players, rounds=20)
    draws = room.play_out(by_luck(players))
    as_a, as_b = (np.bincount(np.concatenate([getattr(d, side) for d in draws]), minlength=players) for side in "ab")
    assert np.abs(as_a - as_b).max() <= 2


def test_seven_players_get_a_bye_each_despite_a_correction():
    room = Room("race", 7, rounds=7)
    draws = [room.play() for _ in range(3)]
    room.flip(1, draws[0].a[0])
    assert sorted(int(draw.byes[0]) for draw in draws + room.play_out()) == list(range(7))


@pytest.mark.parametrize(("players", "limit"), [(2, 3), (6, 1), (7, 1), (8, 2), (20, 1)])
def test_max_meetings_holds_until_no_pair_is_left(players, limit):
    room = Room("race", players, rounds=60, max_meetings=limit)
    assert "run out of opponents" in room.contest.outlook()
    met = Counter(pairs(room.play_out(by_luck(1))))
    assert (set(met.values()), len(met)) == ({limit}, players * (players - 1) // 2)
    assert np.ptp(room.contest.history.byes) <= 1
    assert "ends early" in room.assess().notes[0]


def test_max_meetings_is_named_when_it_blocks_a_round():
    room = Room("race", 4, rounds=3, max_meetings=1)
    room.bring_in((0, 1, WON), (2, 3, WON))
    assert seated(room.draw(away=[2, 3])) == []
    assert "max-meetings" in room.contest.obstacle(room.present)


def test_ratings_seed_the_first_round_and_never_the_ranking():
    room = Room("race", 4, rounds=1)
    unrated = room.field
    room.field = replace(unrated, ratings=np.array([1200, 2000, np.nan, 1800]))
    room.replay()
    assert set(pairs(room.play_out(by_luck(0, [DRAWN])))) == {frozenset({1, 0}), frozenset({3, 2})}
    order = room.assess().order.tolist()
    room.field = unrated
    room.replay()
    assert room.assess().order.tolist() == order


def test_a_tie_on_points_goes_to_the_harder_schedule_and_says_so():
    room = Room("race", 6, rounds=2)
    room.bring_in((0, 2, WON), (1, 3, WON), (4, 5, DRAWN))
    room.bring_in((0, 4, WON), (1, 5, WON), (3, 2, WON))
    assessment = room.assess()
    assert assessment.order[:2].tolist() == [1, 0]
    assert assessment.reasons[0].startswith("Level on points with P1, and behind by the model")


def test_out_of_reach_is_no_contender_but_plays_on_and_returns_with_more_rounds():
    room = Room("race", 2, rounds=5)
    for _ in range(3):
        assert room.contest.contenders.all()
        room.play()
    assert room.contest.out_in.tolist() == [0, 3]
    assert "out of reach" in room.assess().reasons[1]
    assert seated(room.draw()) == [0, 1]
    room.replay(rounds=6)
    assert room.contest.contenders.all()


def test_a_postponed_match_keeps_the_lead_within_reach():
    room = Room("race", 2, rounds=2)
    room.bring_in((0, 1, WON))
    room.bring_in((0, 1, Code.UNPLAYED))
    assert room.contest.contenders.all()


def test_a_leader_who_withdraws_cannot_win():
    room = Room("race", 8, rounds=5)
    room.play_out()
    room.withdraw(0)
    assert room.contest.ending().winner == room.assess().order[0] != 0
    assert room.contest.contenders[room.contest.ending().winner]


def test_another_round_is_worth_something_only_in_a_close_race():
    close, decided = Room("race", 4, rounds=2), Room("race", 2, rounds=5)
    close.bring_in((0, 2, WON), (1, 3, WON))
    close.bring_in((0, 3, WON), (1, 2, WON))
    decided.play_out()
    assert "would raise the estimated chance" in close.contest.one_more_round(close.results)
    assert "P0 is too far ahead" in decided.contest.one_more_round(decided.results)


def test_a_cut_sends_the_hopeless_home_and_leaves_no_bye():
    room = Room("race", 16, rounds=7, cut=True)
    draws = room.play_out()
    sizes = [len(seated(draw)) for draw in draws]
    assert sizes[:2] == [16, 16]
    assert sizes == sorted(sizes, reverse=True)
    assert 2 <= sizes[-1] <= 8
    assert not any(len(draw.byes) for draw in draws)
    assert room.assess().reasons[15].startswith("Cut after round")


def test_the_survival_league_keeps_the_schedule_it_announced():
    room = Room("race", 16, rounds=7, cut_to=2)
    assert room.assess().notes == (
        "The field shrinks to 12 after round 2, 8 after round 3, 6 after round 4, 4 after round 5, 2 after round 6.",
    )
    assert [len(seated(draw)) for draw in room.play_out(by_luck(1))] == [16, 16, 12, 8, 6, 4, 2]


@pytest.mark.parametrize("cut", [{"cut": True}, {"cut_to": 2}, {"cut_to": 5}])
@pytest.mark.parametrize("seed", range(4))
def test_no_cut_moves_when_rounds_are_added_or_the_cut_withdraw(cut, seed):
    room = Room("race", 15 + seed, rounds=7, seed=seed, **cut)
    room.play_out(by_luck(seed, [Code.A_WON, Code.B_WON]))
    home = room.contest.home_in.copy()
    assert home.any()
    room.replay(rounds=8 + seed)
    assert (room.contest.home_in == home).all()
    room.withdraw(*np.flatnonzero(home)[::2])
    assert (room.contest.home_in == home).all()
    assert seated(room.draw()) == np.flatnonzero(home == 0).tolist()


@pytest.mark.parametrize("cut", [{"cut": True}, {"cut_to": 2}])
def test_a_correction_brings_back_the_wrongly_cut(cut):
    room = Room("race", 16, rounds=9, **cut)
    for _ in range(4):
        room.play()
    cut_after = room.contest.home_in[15]
    assert 0 < cut_after < 4
    for number in range(1, cut_after + 1):
        room.flip(number, 15)
    assert 15 in seated(room.draw())
    # Nobody is at home since before a round that they played.
    home_in = room.contest.home_in
    assert all(not 0 < home_in[seat] < r.number for r in room.rounds for seat in [*r.a, *r.b])


@pytest.mark.parametrize("cut", [{"cut": True}, {"cut_to": 2}])
def test_a_latecomer_is_not_cut_before_arriving(cut):
    room = Room("race", 16, rounds=9, **cut)
    for _ in range(3):
        room.play()
    playing = seated(room.draw())
    room.add_player()
    assert seated(room.draw()) == [*playing, 16]


def test_a_reinstated_player_plays_the_next_round():
    room = Room("race", 16, rounds=7, cut_to=2)
    for _ in range(4):
        room.play()
    playing = seated(room.draw())
    room.field = replace(room.field, reinstated_after=4 * (np.arange(16) == 15))
    room.replay()
    assert seated(room.draw()) == [*playing, 15]


def test_a_finalist_who_withdraws_is_replaced():
    room = Room("race", 8, rounds=5, cut_to=2)
    for _ in range(4):
        room.play()
    room.withdraw(0)
    assert len(room.play().a) == 1


@pytest.mark.parametrize(
    ("format", "own"),
    [
        ("race", {}),
        ("race", {"cut": True}),
        ("race", {"cut_to": 2}),
        ("race", {"max_meetings": 1}),
        ("round-robin", {}),
    ],
)
def test_a_disturbed_event_stays_consistent_and_can_be_restored(format, own):
    for seed in range(12):
        rng = np.random.default_rng(seed)
        room = Room(format, 4 + seed, rounds=8, seed=seed, win_points=1 + seed % 3, **own)
        results = by_luck(seed, [*Code, *[Code.A_WON, Code.B_WON] * 4])
        while room.contest.ending() is None:
            away = np.flatnonzero(rng.random(len(room.field)) < 0.15)
            if not len(room.draw(away).a):
                if not len(room.draw().a):
                    break
                away = []
            had = room.contest.history.byes.copy()
            draw = room.play(results, away)
            assert len(set(seated(draw))) == len(seated(draw))
            assert room.present[seated(draw)].all()
            # In a round robin, each leaver can cost a match that a bye replaces.
            allowed = had[seated(draw)].min() if format == "race" else np.count_nonzero(room.field.withdrawn)
            assert (had[draw.byes] <= allowed).all()
            if rng.random() < 0.15:
                room.withdraw(
                    rng.integers(len(room.field))
                ) if room.field.withdrawn.any() or seed % 2 else room.add_player()

            reopened = formats.start(room.settings, room.field)
            reopened.restore(room.contest.arrays())
            live, before = room.contest, room.draw()
            room.contest = reopened
            assert pairs([room.draw()]) == pairs([before])
            room.replay()
            assert (room.contest.out_in == live.out_in).all()
        else:
            winner, playing = room.contest.ending().winner, room.contest.playing
            assert winner == room.assess().order[0]
            assert room.contest.contenders[winner]
            assert room.points[winner] == room.points[playing].max()
