"""Stages, groups and cycles, and the organizer's rulings."""

from collections import Counter

import pytest

import tourney
from tests.playing import NAMES, in_order, play_out, play_round, play_until
from tests.variants import names_in, open_matches, refused, standing, win_for
from tourney import Entrant

FIRSTS = [
    {"format": "race", "rounds": 3},
    {"format": "round-robin", "groups": 2},
    {"format": "knockout"},
    {"format": "borda", "rounds": 3},
    {"format": "elimination", "schedule": "free", "confidence": 0.5},
]
SECONDS = [
    {"format": "knockout", "losses": 2},
    {"format": "race", "rounds": 3, "cut_to": 2},
    {"format": "round-robin", "cycles": 2},
    {"format": "elimination", "confidence": 0.5},
    {"format": "tiers", "top": 1, "confidence": 0.5},
]
SIXTEEN = [Entrant(f"P{number:02}", 2000 - number) for number in range(16)]


@pytest.fixture
def event(path, closer):
    entrants = [Entrant(name, 2000 - 10 * place) for place, name in enumerate(NAMES)]
    return closer(tourney.create(path, "round-robin", entrants, seed=1))


def to_the_cut(event, play=in_order):
    play_until(event, lambda event: event.stages()[0].state == "over", play)


def met(event):
    return Counter((match.a, match.b) for match in event.matches(all=True) if match.b)


@pytest.mark.parametrize(
    ("first", "second"), [*zip(FIRSTS, SECONDS, strict=True), *zip(FIRSTS, SECONDS[::-1], strict=True)], ids=str
)
def test_any_format_leads_into_any_other(first, second, tmp_path):
    event = tourney.create(None, players=NAMES, seed=1, **first)
    event.add_stage(4, **second)
    to_the_cut(event)
    before, best = event.standings(), [player.name for player in event.standings()[:4]]
    assert (event.finished, event.winner, before.finished) == (False, None, False) and "go on" in before.summary
    matches = event.pair()
    assert sorted(names_in(matches)) == sorted(best) and {(m.stage, m.round) for m in matches} == {
        (2, before.round + 1)
    }
    play_out(event)
    table = event.standings()
    assert [player.stage for player in table] == [2] * 4 + [1] * 4 and table[0].name == "Ada" and event.check() == []
    assert [p.name for p in event.standings(1)] == [p.name for p in before] and len(event.standings(2)) == 4
    assert sum(player.wins for player in table) == sum(
        1 for match in event.matches(all=True) if match.result in ("1-0", "0-1")
    )
    event.export(tmp_path / "event.json")
    assert tourney.import_event(None, tmp_path / "event.json").standings() == table
    with event.batch():
        steps = len(event.history()) - 1
        for _ in range(steps):
            event.undo()
        assert (event.round, len(event.stages()), event.check()) == (0, 1, [])
        for _ in range(steps):
            event.redo()
    assert event.standings() == table


def test_a_stage_can_be_added_to_a_finished_event_and_taken_away_again(event):
    play_out(event)
    before = event.standings()
    event.add_stage(4, third_place=True)
    assert [(match.a, match.b, match.label) for match in event.pair()] == [
        ("Ada", "Dara", "Semi-final"),
        ("Bram", "Chen", "Semi-final"),
    ]
    assert [(stage.first_round, stage.last_round) for stage in event.stages()] == [(1, 7), (8, 9)]
    event.remove_stage()
    assert (event.standings(), event.check()) == (before, [])


def test_an_impossible_stage_is_refused(event):
    with refused(event, "A top 9 needs at least 9 players, and there are 8"):
        event.add_stage(9)
    with refused(event, "needs a number of rounds"):
        event.add_stage(4, "race")
    with refused(event, "one group would have only one"):
        event.add_stage(5, "round-robin", groups=3)
    with refused(event, "has none"):
        event.add_stage(4, "peer")
    event.add_stage(8)
    event.remove("Hana")
    with refused(event, "A top 8 needs"):
        event.pair()


def test_before_a_cut_only_those_who_cannot_make_it_are_out(event):
    event.add_stage(4)
    to_the_cut(event)
    assert [player.contender for player in event.standings()] == [True] * 4 + [False] * 4


def test_a_correction_between_stages_says_who_now_goes_on(event):
    event.add_stage(4)
    to_the_cut(event)
    match = next(match for match in event.matches_of("Eli") if "Dara" in (match.a, match.b))
    assert "Eli now goes on in place of Dara" in str(event.record(match.id, win_for("Eli", match), correct=True))
    match = next(match for match in event.matches_of("Ada") if "Bram" in (match.a, match.b))
    assert "in place of" not in str(event.record(match.id, win_for("Bram", match), correct=True))


def test_points_that_the_ranking_evens_out_are_given():
    event = tourney.create(None, "round-robin", NAMES[:6], groups=2, seed=1)
    event.add("Late")
    play_round(event)
    larger = Counter(player.group for player in event.standings()).most_common(1)[0][0]
    event.withdraw([player.name for player in event.standings() if player.group == larger][-1])
    play_out(event)
    standings = event.standings()
    (note,) = (note for note in standings.notes if "same chances" in note)
    assert any(f"{player.points + 1:g} for {player.name}" in note for player in standings)


def test_the_one_named_across_groups_is_given_the_reason_that_ranked_them():
    event = tourney.create(None, "round-robin", NAMES[:7], groups=2, tiebreaks="difference,scored", seed=1)
    for name, group in zip(NAMES, "AAABBBB", strict=False):
        event.set_player(name, group=group)
    while not event.finished:
        for match in (match for match in event.pair() if match.b):
            upset = {match.a, match.b} == {NAMES[3], NAMES[6]}
            winner = sorted((match.a, match.b), key=NAMES.index)[upset]
            event.record(match.id, win_for(winner, match))
    standings = event.standings()
    assert standings[0].points == standings[1].points == 2 and "it is Ada, on points a match" in standings.summary


def test_a_rule_for_three_keeps_each_from_the_others():
    event = tourney.create(None, "swiss", NAMES, rounds=2, pairing="groups", seed=1)
    event.keep_apart("Ada", "Bram", "Chen")
    assert "Kept apart: Ada, Bram and Chen from each other." in event.standings().notes


def test_a_correction_before_the_cut_reseeds_nothing_unasked(event):
    event.add_stage(4)
    to_the_cut(event)
    drawn = event.pair()
    match = next(match for match in event.matches_of("Eli") if "Dara" in (match.a, match.b))
    change = event.record(match.id, win_for("Eli", match), correct=True)
    assert "Eli would now go on in place of Dara" in str(change) and event.pair() == drawn and event.check() == []
    event.redraw()
    assert sorted(names_in(event.pair())) == ["Ada", "Bram", "Chen", "Eli"]


def test_a_leaver_gives_up_their_place_and_a_postponed_match_holds_up_the_cut(event):
    event.add_stage(4)
    event.postpone((late := event.pair()[0]).id)
    to_the_cut(event)
    with refused(event, "postponed match could change"):
        event.pair()
    event.record(late.id, in_order(late.a, late.b))
    event.withdraw("Bram")
    assert sorted(names_in(event.pair())) == ["Ada", "Chen", "Dara", "Eli"]
    with refused(event, "only for those who qualified"):
        event.add("Ivo")
    with refused(event, "Hana did not reach this stage"):
        event.check_out("Hana")


def test_the_estimates_use_every_stage_and_a_guarantee_says_whom_it_covers(event):
    event.add_stage(2, "elimination", confidence=0.5)
    to_the_cut(event)
    before = standing(event, "Ada").elo
    event.pair()
    assert standing(event, "Ada").elo == before
    play_out(event)
    table = event.standings()
    assert table.certified and "in this stage" in table.summary and table[0].elo > before
    assert table[-1].low is None and sum(player.chance for player in table) == pytest.approx(1)


def test_settings_carry_over_and_then_change_for_the_stage_under_way(event):
    event.set(tables=1, best_of=3)
    event.add_stage(4, best_of=5)
    play_round(event)
    event.finish()
    event.pair()
    event.set(name="Cup", tables=2)
    assert [(s.settings.name, s.settings.tables, s.settings.best_of) for s in event.stages()] == [
        ("Cup", 1, 3),
        ("Cup", 2, 5),
    ]


@pytest.mark.parametrize(("groups", "take"), [(2, 4), (4, 8), (3, 8), (2, 8)])
def test_groups_cross_over_into_a_playoff(groups, take):
    event = tourney.create(None, "round-robin", SIXTEEN, groups=groups)
    event.add_stage(take)
    to_the_cut(event)
    group = {player.name: player.group for player in event.standings()}
    assert [group[f"P{seed:02}"] for seed in range(2 * groups)] == [*"ABCD"[:groups], *"ABCD"[:groups][::-1]]
    assert all(group[match.a] == group[match.b] == match.group for match in event.matches(all=True))
    assert sum(met(event).values()) == sum(size * (size - 1) // 2 for size in Counter(group.values()).values())
    playoff = event.pair()
    sent = Counter(group[name] for name in names_in(playoff)).values()
    assert max(sent) - min(sent) <= 1 and all(group[match.a] != group[match.b] for match in playoff)
    play_out(event)
    assert (event.winner, event.check()) == ("P00", [])


def test_groups_heed_the_organizer_and_take_a_latecomer_where_there_is_room():
    event = tourney.create(None, "round-robin", SIXTEEN[:7], groups=2)
    event.set_player("P00", group="North")
    event.keep_apart("P00", "P03")
    with pytest.raises(tourney.TourneyError, match="3 players are all to be kept apart"):
        event.keep_apart("P01", "P02", "P04")
    play_round(event)
    event.set_player("P06", rating=3000)
    event.add("Q")
    play_out(event)
    group = {player.name: player.group for player in event.standings()}
    assert (group["P00"], group["P03"], Counter(group.values())) == ("North", "A", {"North": 4, "A": 4})
    assert sum(met(event).values()) == 12 and [player.place for player in event.standings()] == [1, 1, 2, 2, 3, 3, 4, 4]


@pytest.mark.parametrize("players", [2, 4, 5])
def test_in_two_cycles_each_pair_meets_home_and_away_and_all_can_be_drawn_at_once(players):
    event = tourney.create(None, "round-robin", NAMES[:players], cycles=2)
    event.pair(ahead=100)
    assert met(event) == {(a, b): 1 for a in NAMES[:players] for b in NAMES[:players] if a != b}
    play_out(event)
    assert event.round == 2 * (players - 1 + players % 2)


def test_matches_missed_in_two_cycles_are_made_up():
    event = tourney.create(None, "round-robin", NAMES[:5], cycles=2, seed=1)
    event.skip("Chen", 2, through=4)
    play_out(event)
    assert set(Counter(map(frozenset, met(event).elements())).values()) == {2}
    assert [player.name for player in event.standings()] == NAMES[:5]


def test_a_requested_bye_gives_its_points_and_no_seat(create):
    event = create(5, format="race", rounds=3)
    with refused(event, "from 0 to a win's 1"):
        event.skip("Ada", points=2)
    event.skip("Ada", points=0.5)
    assert [(match.a, match.bye_points) for match in event.pair() if match.b is None] == [("Ada", 0.5)]
    play_round(event)
    assert (standing(event, "Ada").points, event.check()) == (0.5, [])


def test_a_penalty_moves_the_table_and_is_on_show(event):
    play_out(event)
    assert "Bram finishes first" in str(event.adjust("Ada", -1.5, "Late twice"))
    assert standing(event, "Ada").points == 5.5 and "Adjusted: Ada -1.5 (Late twice)." in event.standings().notes
    with refused(event, "Give a reason"):
        event.adjust("Ada", 1, " ")


def test_a_round_is_drawn_again_only_before_its_results_and_never_under_a_guarantee(create):
    event = create(4, format="race", rounds=3)
    event.pair()
    event.add("Eli", "Femi")
    event.redraw()
    assert len(open_matches(event)) == 3
    event.record(open_matches(event)[0].id, "1-0")
    with refused(event, "already has a result"):
        event.redraw()
    certified = tourney.create(None, players=NAMES)
    certified.pair()
    with pytest.raises(tourney.TourneyError, match="rests on the lot"):
        certified.redraw()
