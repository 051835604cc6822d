"""Who can meet again in a bracket, and how soon: players of one group, and those who have already played each other."""

import random
import zipfile
from collections import Counter
from functools import cache
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest

import tourney
from tests.playing import play_out, play_round
from tests.variants import open_matches
from tourney import Entrant, formats
from tourney.domain.rounds import Field
from tourney.event.office import Office


def seeded(players, **settings):
    entrants = [Entrant(f"{seed:03}", 3000 - seed) for seed in range(1, players + 1)]
    return tourney.create(None, "knockout", entrants, seed=1, **settings)


@cache
def meeting_rounds(players):
    """For each two seeds from 0, the round in which they meet if both keep winning."""
    below, rounds = {}, {}
    for tie in Office(seeded(players)).bracket():
        a, b = (below[side.source] if side.source else [side.seed - 1] for side in (tie.a, tie.b))
        below[tie.number] = a + b
        rounds |= {(min(pair), max(pair)): tie.column + 1 for pair in product(a, b)}
    return rounds


def early_meetings(groups):
    """Given each seed's group: how many pairs of groupmates can meet in round 1, in round 2, and so on."""
    rounds = meeting_rounds(len(groups))
    pairs = Counter(number for (one, other), number in rounds.items() if groups[one] == groups[other])
    return [pairs[number] for number in range(1, max(rounds.values()) + 1)]


def seeds_from(by_place):
    """Each seed's group. `by_place` has the groups of the winners, best first, then those of the seconds, and so on."""
    groups = np.array([group for place in by_place for group in place])
    bracket = formats.start(formats.settings_for("knockout", {}), Field.of(len(groups)))
    order = bracket.advancing(np.arange(len(groups)), groups)
    places = np.repeat(np.arange(len(by_place)), [*map(len, by_place)])
    assert sorted(order) == [*range(len(groups))] and (places[order] == places).all()
    return groups[order].tolist()


def qualifiers(sent, luck):
    by_place = [[group for group, many in enumerate(sent, 1) if many > place] for place in range(max(sent))]
    return [luck.sample(place, len(place)) for place in by_place]


def test_four_from_each_of_four_groups_never_share_a_quarter():
    for seed in range(6):
        luck = random.Random(seed)
        event = tourney.create(None, "round-robin", [f"P{number}" for number in range(20)], groups=4, seed=seed)
        event.add_stage(16)
        while not Office(event).between_stages:
            play_round(event, lambda a, b, luck=luck: luck.choice(["1-0", "0-1", "draw"]))
        group = {player.name: player.group for player in event.standings()}
        matches = event.pair()
        for one, other in zip(matches[::2], matches[1::2], strict=True):
            assert len({group[name] for name in (one.a, one.b, other.a, other.b)}) == 4


@pytest.mark.parametrize(("groups", "each"), [(4, 4), (8, 4), (4, 8), (8, 8), (6, 2), (5, 3), (7, 4), (12, 2)])
def test_no_part_of_the_bracket_has_two_more_of_one_group_than_of_another(groups, each):
    luck, rounds = random.Random(groups), meeting_rounds(groups * each)
    parts = {
        frozenset(
            other for other in range(groups * each) if rounds.get((min(seed, other), max(seed, other)), 0) <= last
        )
        for seed in range(groups * each)
        for last in range(1, max(rounds.values()))
    }
    for _ in range(300 if groups == each == 4 else 10):
        by_place = qualifiers([each] * groups, luck)
        drawn = seeds_from(by_place)
        assert drawn[:groups] == by_place[0]
        for part in parts:
            sizes = Counter(drawn[seed] for seed in part)
            assert max(sizes.values()) - min(sizes[group] for group in by_place[0]) <= 1


@pytest.mark.parametrize(
    "sent",
    [
        *([take // 2 + take % 2, take // 2] for take in range(3, 13)),
        *([(take + turn) // 3 for turn in range(3)] for take in range(4, 13)),
        *([(take + turn) // 4 for turn in range(4)] for take in range(5, 10)),
        [2, 1, 1, 1, 1],
        [5, 2],
        [4, 4, 1],
        [4, 1, 1, 1],
    ],
    ids=str,
)
def test_no_fair_draw_keeps_groupmates_apart_for_longer(sent):
    luck, byes = random.Random(1), (1 << (sum(sent) - 1).bit_length()) - sum(sent)
    for _ in range(3):
        winners, *others = by_place = qualifiers(sent, luck)
        fair = product(*map(permutations, [winners[:byes], winners[byes:], *others]))
        draws = [[group for place in draw for group in place] for draw in fair]
        best, drawn = min(map(early_meetings, draws)), seeds_from(by_place)
        assert drawn in draws and early_meetings(drawn) == best
        if any(draw[: len(winners)] == winners and early_meetings(draw) == best for draw in draws):
            assert drawn[: len(winners)] == winners


def rematches(event):
    met, again = set(), []
    for match in event.matches(all=True):
        if match.b and frozenset((match.a, match.b)) in met:
            again.append((match.label, *sorted((int(match.a), int(match.b)))))
        met.add(frozenset((match.a, match.b)))
    return again


@pytest.mark.parametrize("players", [6, 8, 12, 16, 23, 32])
def test_if_the_favourites_win_nobody_meets_twice_before_the_losers_final(players):
    event = seeded(players, losses=2)
    play_out(event)
    assert rematches(event) == [("Losers' final", 2, 3), ("Grand final", 1, 2)]


def first_chance_of_a_rematch(ties, drops):
    """The first column of the losers' bracket in which two can meet again. `drops` exchanges the ties dropped from."""
    onward = {side.source: tie.number for tie in ties for side in (tie.a, tie.b) if not side.as_loser}
    later = {}  # by tie of the winners' bracket: those that its winner may go on to
    for tie in ties[::-1]:
        if tie.half == "main":
            later[tie.number] = {onward[tie.number], *later.get(onward[tie.number], ())}
    losers_of, losers_bracket = {}, [tie for tie in ties if tie.half == "losers"]
    for tie in losers_bracket:
        a, b = ({drops.get(s.source, s.source)} if s.as_loser else losers_of[s.source] for s in (tie.a, tie.b))
        losers_of[tie.number] = a | b
        if any(one in later[other] or other in later[one] for one, other in product(a, b)):
            return tie.column
    return None


@pytest.mark.parametrize("players", [4, 7, 8, 12, 15, 16])
def test_no_other_crossing_puts_the_first_possible_rematch_later(players):
    ties = Office(seeded(players, losses=2)).bracket()
    rounds = [[tie.number for tie in ties if tie.half == "main" and tie.column == column] for column in (1, 2)]
    crossings = (
        dict(zip(rounds[0] + rounds[1], one + other, strict=True)) for one, other in product(*map(permutations, rounds))
    )
    assert first_chance_of_a_rematch(ties, {}) == max(first_chance_of_a_rematch(ties, each) for each in crossings)


@pytest.mark.parametrize("rounds", range(2, 10))
def test_in_any_size_a_rematch_waits_until_there_is_no_room_to_avoid_it(rounds):
    """The losers of one path through the winners' bracket need a branch of the losers' bracket each."""
    ties = Office(seeded(2**rounds, losses=2)).bracket()
    matches = Counter(tie.column for tie in ties if tie.half == "losers")
    no_room = next(column for column in sorted(matches) if 1 + (column + 1) // 2 > matches[column])
    assert first_chance_of_a_rematch(ties, {}) == no_room


def layout(event):
    return [(tie.label, tie.a.source, tie.b.source) for tie in Office(event).bracket()]


def test_a_bracket_goes_on_as_it_was_laid_out_and_a_new_draw_is_laid_out_anew(path, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "release/version-3.zip") as pins:
        path.write_bytes(pins.read("knockout-double.sixteen.tourney"))
    with tourney.open(path) as event:
        then, now = layout(event), layout(seeded(16, losses=2))
        assert (then[16], now[16]) == (("Losers' round 2", 12, 13), ("Losers' round 2", 11, 13))
        first = event.matches(1)[0]
        event.record(first.id, "0-1" if first.result == "1-0" else "1-0", correct=True)
        assert (layout(event), event.check()) == (then, [])
        while any(match.result for match in event.matches(1)):
            event.undo()
        event.export(tmp_path / "drawn.json")  # It has no verdict yet that could name a rule.
        copy = tourney.import_event(None, tmp_path / "drawn.json")
        for _ in range(20):
            copy.record(open_matches(copy)[0].id, "1-0")
        assert (layout(event), layout(copy), copy.check()) == (then, then, [])
        event.redraw()
        event.export(tmp_path / "drawn.json")
        assert layout(event) == layout(tourney.import_event(None, tmp_path / "drawn.json")) == now
        event.undo()
        assert layout(event) == then
