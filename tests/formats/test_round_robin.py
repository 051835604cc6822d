from copy import deepcopy

import numpy as np
import pytest

from tests.room import Room, by_luck, pairs
from tourney.domain.rounds import Code

WON = Code.A_WON


def met_once_each(draws, players):
    return len(pairs(draws)) == len(set(pairs(draws))) == players * (players - 1) // 2


@pytest.mark.parametrize("players", range(2, 15))
def test_everyone_meets_once_in_the_fewest_rounds(players):
    room, rounds = Room("round-robin", players), players - 1 + players % 2
    draws = []
    while room.contest.ending() is None:
        assert room.contest.last_round == rounds
        draws.append(room.play())
    assert met_once_each(draws, players)
    assert len(draws) == rounds
    assert (room.contest.tally.byes == players % 2).all()
    assert np.abs(room.contest.history.side_balance).max() <= 1
    for seat in range(players):
        sides = "".join("a" * (seat in draw.a) + "b" * (seat in draw.b) for draw in draws)
        assert "aaa" not in sides and "bbb" not in sides
    assert room.assess().order.tolist() == list(range(players))
    assert room.assess().notes == ()


def test_rounds_are_only_a_cap():
    short = Room("round-robin", 8, rounds=3)
    assert "takes 7 rounds" in short.contest.outlook()
    assert len(short.play_out()) == 3
    assert len(Room("round-robin", 4, rounds=9).play_out()) == 3


def test_rounds_drawn_ahead_are_those_drawn_one_by_one():
    room = Room("round-robin", 7)
    room.play()
    assert pairs(deepcopy(room).play_out(by_luck(0, [Code.UNPLAYED]))) == pairs(room.play_out())


def test_a_skipped_match_is_made_up_and_waiting_earns_nothing():
    room = Room("round-robin", 6)
    draws = [room.play(), room.play(away=[2]), *room.play_out()]
    assert met_once_each(draws, 6)
    assert len(draws) == 6
    assert room.points.tolist() == [5, 4, 3, 2, 1, 0]


@pytest.mark.parametrize("players", [5, 6, 9, 10])
def test_a_latecomer_meets_everyone(players):
    room = Room("round-robin", players)
    draws = [room.play(), room.play()]
    room.add_player()
    draws += room.play_out()
    assert met_once_each(draws, players + 1)
    assert len(draws) <= players + 3
    uneven = np.ptp(room.contest.tally.byes) > 0
    assert bool(room.assess().notes) == uneven


def test_after_a_withdrawal_the_schedule_stands_and_a_bye_replaces_the_match():
    room = Room("round-robin", 6)
    room.play(), room.play()
    room.withdraw(5)
    assert room.contest.last_round == 5
    assert len(room.play_out()) == 3
    assert room.points[:5].tolist() == [5, 4, 3, 2, 1]


def test_it_carries_on_from_imported_rounds():
    room = Room("round-robin", 4)
    room.bring_in((0, 1, WON), (2, 3, WON))
    room.bring_in((1, 0, WON), (3, 2, Code.VOID))
    assert sorted(map(sorted, pairs(room.play_out()))) == [[0, 2], [0, 3], [1, 2], [1, 3]]


def test_it_says_when_only_the_absent_are_left_to_play():
    room = Room("round-robin", 3)
    room.play(away=[2])
    assert not len(room.draw(away=[2]).a)
    assert "Check in or withdraw" in room.contest.obstacle(room.present)


def test_ties_go_by_the_direct_result_and_then_by_lot():
    room = Room("round-robin", 4)
    room.bring_in((1, 0, WON), (2, 3, WON))
    room.bring_in((0, 2, WON), (3, 1, WON))
    room.bring_in((0, 3, WON), (1, 2, WON))
    assert room.assess().order.tolist() == [1, 0, 2, 3]
    assert "results between the tied players" in room.assess().reasons[0]

    winners = set()
    for seed in range(20):
        level = Room("round-robin", 3, seed=seed)
        level.play_out(by_luck(0, [Code.DRAW]))
        winners.add(level.contest.ending().winner)
        assert "by lot" in level.assess().reasons[0]
    assert winners == {0, 1, 2}
