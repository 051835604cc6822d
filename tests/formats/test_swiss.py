"""Both Swiss pairings on an untidy day, and keep-apart rules in a Swiss and a race."""

import random
import subprocess
import sys
from collections import Counter

import pytest

import tourney
from tests.playing import play_out, play_round
from tourney.event.office import Office
from tourney.formats.swiss.contest import MOST_FOR_DUTCH

PAIRINGS = pytest.mark.parametrize("pairing", ["dutch", "groups"])
WAYS = pytest.mark.parametrize(
    "way", [{"format": "swiss"}, {"format": "swiss", "pairing": "groups"}, {"format": "race"}]
)


def field(players, **settings):
    return tourney.create(
        None, players=[f"P{n:03}" for n in range(players)], **{"format": "swiss", "seed": 1} | settings
    )


def by_luck(seed=0):
    luck = random.Random(seed)
    return lambda a, b: luck.choice(["1-0", "1-0", "0-1", "draw"])


def pairs(matches):
    return [frozenset((match.a, match.b)) for match in matches if match.b]


@PAIRINGS
def test_nobody_meets_twice_or_has_a_second_bye(pairing):
    event = field(13, rounds=6, pairing=pairing)
    play_out(event, by_luck())
    matches = event.matches(all=True)
    assert len(set(pairs(matches))) == 36
    assert len({match.a for match in matches if match.b is None}) == 6
    assert event.check() == []


def test_dutch_starts_with_the_top_half_against_the_bottom_and_alternating_colours():
    event = field(6, rounds=3)
    for number in range(6):
        event.set_player(f"P00{number}", rating=2000 - number)
    tables = [(match.a[-1] + match.b[-1]) for match in event.pair()]
    assert tables in (["03", "41", "25"], ["30", "14", "52"])


@pytest.mark.parametrize("seed", range(4))
def test_groups_pairs_down_only_where_a_group_is_odd(seed):
    event, luck = field(65, rounds=4, pairing="groups", seed=seed), random.Random(seed)
    while not event.finished:
        points = {player.name: player.points for player in event.standings()}
        matches = event.pair()
        assert points[matches[-1].a] == min(points.values()) and matches[-1].b is None
        for line in set(points.values()):
            above = sum(each > line for each in points.values())
            assert sum((points[m.a] > line) != (points[m.b] > line) for m in matches[:-1]) == above % 2
        play_round(event, lambda a, b: luck.choice(["2-0", "1-2"]))


@PAIRINGS
def test_byes_late_entries_and_withdrawals(pairing):
    event = field(8, rounds=3, pairing=pairing)
    event.skip("P000", points=0.5)
    play_round(event)
    event.add("Late")
    event.withdraw("P001")
    drawn = event.pair()
    seated = {name for pair in pairs(drawn) for name in pair}
    assert {"Late", "P000"} <= seated and "P001" not in seated
    assert {p.name: p.points for p in event.standings()}["P000"] == 0.5
    event.undo()
    assert pairs(event.pair()) == pairs(drawn)
    play_out(event)
    assert event.check() == []


def test_dutch_pairs_a_postponed_game_as_a_draw():
    def second_round(settle):
        event = field(10, rounds=4)
        first, *rest = event.pair()
        settle(event, first.id)
        for match in rest:
            event.record(match.id, ["1-0", "draw"][match.id % 2])
        return [(match.a, match.b) for match in event.pair() if match.round == 2]

    assert second_round(tourney.Event.postpone) == second_round(lambda event, match: event.record(match, "draw"))


@PAIRINGS
@pytest.mark.parametrize("penalty", [-1, -2.5])
def test_a_penalty_below_nothing_is_the_lowest_score(pairing, penalty):
    event = field(5, rounds=2, pairing=pairing)
    event.adjust("P002", penalty, "Late")
    assert [match.a for match in event.pair() if match.b is None] == ["P002"]


@PAIRINGS
def test_as_a_later_stage(pairing):
    event = field(12, format="race", rounds=2)
    event.add_stage(8, "swiss", rounds=3, pairing=pairing)
    event.add_stage(2)
    play_out(event, by_luck())
    assert len(set(pairs(match for match in event.matches(all=True) if match.stage == 2))) == 12
    assert len(event.standings(stage=2)[0].tiebreaks) == 3
    assert event.round == 6 and event.check() == []


@PAIRINGS
def test_with_no_legal_round_the_ways_out_work(pairing):
    event = field(4, rounds=5, pairing=pairing)
    assert "run out of opponents after 3 rounds" in Office(event).outlook()
    for _ in range(3):
        play_round(event)
    before = Office(event).dump()
    with pytest.raises(
        tourney.TourneyError, match=r"Round 4 has no legal pairing.*rematch.*add a player.*finish"
    ) as no:
        event.pair()
    assert Office(event).dump() == before and "groups" not in str(no.value)
    event.add("Late", "Later", "Latest")
    assert len(event.pair()) == 4


def test_dutch_offers_groups_where_only_its_own_rules_are_in_the_way():
    event = field(3, rounds=3)
    (resting,) = (match.a for match in event.pair() if match.b is None)
    play_round(event)
    play_round(event, lambda a, b: "a-absent" if a == resting else "b-absent")  # Now all have had a free point.
    with pytest.raises(tourney.TourneyError, match="set pairing to groups"):
        event.pair()
    event.set(pairing="groups")
    assert len(event.pair()) == 2


def test_too_many_for_dutch_are_refused_before_the_engine_loads():
    script = f"""
import sys, tourney
from tourney.event.office import Office
event = tourney.create(None, "swiss", map(str, range({MOST_FOR_DUTCH + 1})), rounds=9)
try:
    event.pair()
except tourney.TourneyError as refusal:
    print(refusal, Office(event).outlook() == str(refusal), event.round)
event.set(pairing="groups")
print(len(event.pair()), "gacrux" in sys.modules)
"""
    told = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "--pairing groups" in told and told.endswith("True 0\n251 False\n")


@WAYS
@pytest.mark.parametrize("rated", [False, True])
def test_clubmates_are_kept_apart(way, rated):
    event = field(15, rounds=4, **way)
    for number in range(15):
        event.set_player(f"P{number:03}", club=str(number % 7 % 3), rating=(2000 - number) * rated)
    event.keep_apart(by="club")
    play_out(event, by_luck())
    club = {player.name: player.attributes["club"] for player in event.players()}
    matches = event.matches(all=True)
    assert Counter(match.round for match in matches) == dict.fromkeys(range(1, 5), 8)
    assert all(club[match.a] != club[match.b] for match in matches if match.b)


@WAYS
def test_rules_that_cannot_all_hold_are_refused_with_their_cause(way):
    event = field(6, rounds=1, **way)
    with pytest.raises(tourney.TourneyError, match="4 of 6 players are all to be kept apart"):
        event.keep_apart("P000", "P001", "P002", "P003")
    event.keep_apart("P000", "P001", "P002")
    event.keep_apart("P000", "P003", "P004")
    before = Office(event).dump()
    with pytest.raises(tourney.TourneyError, match="round 1 could have only 2 of its 3 matches"):
        event.keep_apart("P000", "P005")
    assert Office(event).dump() == before
    event.skip("P005"), event.skip("P004")
    with pytest.raises(tourney.TourneyError, match=r"3 of 4 players.*lift a keep-apart rule"):
        event.pair()
    event.keep_apart("P000", "P001", "P002", cancel=True)
    assert len(event.pair()) == 2


def test_a_rule_must_leave_enough_opponents_for_its_rounds():
    event = field(6, rounds=4)
    with pytest.raises(tourney.TourneyError, match="only 3 possible matches for 4 rounds"):
        event.keep_apart("P000", "P001", "P002")
    event.keep_apart("P000", "P001", "P002", through=2)
