"""Both players of a bracket match stay away: both go out there, and whoever was to meet the winner has a bye."""

import random
import re
from itertools import permutations

import pytest
from click.testing import CliRunner

import tourney
from tests.formats.test_knockout import live, rated, wins
from tests.playing import NAMES, play_out
from tests.variants import open_matches, standing, win_for
from tourney.cli.main import tourney as command
from tourney.event.office import Office

KINDS = [{}, {"third_place": True}, {"losses": 2}]


def drawn(players, path=None, **settings):
    event = tourney.create(path, "knockout", rated(players), seed=1, **settings)
    event.pair()
    return event


def neither_comes(event, name):
    match = next(match for match in open_matches(event) if name in (match.a, match.b))
    return match, event.record(match.id, "both-absent")


def places(event):
    return {player.name: player.place for player in event.standings()}


def byes(event):
    return [(match.label, match.a) for match in event.matches(all=True) if match.b is None and match.round > 1]


def test_both_go_out_there_and_the_next_opponent_has_a_bye():
    event = drawn(8)
    neither_comes(event, "Dara")
    assert standing(event, "Dara").reason == "Quarter-final: forfeited, and so did Eli."
    assert [(standing(event, name).out_in_round, standing(event, name).sent_home) for name in ("Dara", "Eli")] == [
        (1, True)
    ] * 2
    assert "Semi-final: Ada has a bye." in str(event.record(open_matches(event)[0].id, "1-0"))
    play_out(event)
    assert byes(event) == [("Semi-final", "Ada")]
    assert [*places(event).items()] == [
        *zip(["Ada", "Bram", "Chen", "Femi", "Gus", "Hana", "Dara", "Eli"], [1, 2, 3, 5, 5, 5, 5, 5], strict=True)
    ]
    assert (event.winner, standing(event, "Ada").record, event.check()) == ("Ada", "2-0-0", [])


@pytest.mark.parametrize(("third_place", "expected"), [(False, [1, 3, 3, 3]), (True, [1, 4, 4, 3])])
def test_a_semi_final_that_nobody_wins_leaves_second_place_vacant(third_place, expected):
    event = drawn(4, third_place=third_place)
    neither_comes(event, "Bram")
    wins(event, "Ada")
    assert (event.winner, places(event), event.check()) == ("Ada", dict(zip(NAMES, expected, strict=False)), [])


def test_a_match_for_third_place_that_nobody_wins_leaves_both_fourth():
    event = drawn(4, third_place=True)
    for name in ("Ada", "Bram", "Ada"):
        wins(event, name)
    neither_comes(event, "Chen")
    assert (event.winner, [*places(event).values()]) == ("Ada", [1, 2, 4, 4])


@pytest.mark.parametrize(
    ("losses", "winners"), [(1, ["Ada", "Bram"]), (2, ["Ada", "Bram", "Ada", "Chen", "Bram"])], ids=["final", "grand"]
)
def test_a_final_that_nobody_wins_crowns_nobody(losses, winners):
    event = drawn(4, losses=losses)
    for name in winners:
        wins(event, name)
    _, change = neither_comes(event, "Ada")
    table = event.standings()
    assert "The bracket ends with no winner." in str(change) and table.summary.startswith("Nobody wins the bracket")
    assert (table.finished, table.winner, table.winners, event.check()) == (True, None, [], [])
    assert [(player.name, player.place) for player in table[:3]] == [("Ada", 2), ("Bram", 2), ("Chen", 3)]


def test_in_double_elimination_neither_gets_a_second_life():
    event = drawn(8, losses=2)
    neither_comes(event, "Dara")
    play_out(event)
    assert [match.round for name in ("Dara", "Eli") for match in event.matches_of(name)] == [1, 1]
    assert (places(event)["Dara"], places(event)["Eli"], event.winner) == (7, 7, "Ada")
    assert {("Winners' semi-final", "Ada"), ("Losers' round 1", "Hana")} <= {*byes(event)}


def test_a_bye_in_the_grand_final_needs_no_reset():
    event = drawn(4, losses=2)
    for name in ("Ada", "Bram", "Chen"):
        wins(event, name)
    neither_comes(event, "Ada")
    assert (event.winner, places(event)) == ("Chen", {"Chen": 1, "Ada": 3, "Bram": 3, "Dara": 4})
    assert Office(event).bracket()[-1].label == "Grand final"


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_two_withdrawals_come_to_the_same_in_either_order_or_together(settings):
    reference = drawn(8, **settings)
    neither_comes(reference, "Dara")
    play_out(reference)
    for steps in ([["Dara", "Eli"]], *permutations([["Dara"], ["Eli"]])):
        event = drawn(8, **settings)
        wins(event, "Ada")
        for names in steps:
            event.withdraw(*names, open_match="forfeit")
        assert [match.result for match in event.matches_of("Dara")] == ["both-absent"]
        play_out(event)
        assert (places(event), event.check()) == (places(reference), [])


def test_whoever_has_played_since_a_walkover_keeps_it():
    event = drawn(8)
    event.withdraw("Dara", open_match="forfeit")
    wins(event, "Ada")
    wins(event, "Eli")
    event.withdraw("Eli")
    play_out(event)
    assert (event.matches_of("Dara")[0].result, places(event)["Eli"]) == ("a-absent", 2)


def test_two_who_withdrew_while_they_waited_both_forfeit():
    event = drawn(8, losses=2)
    wins(event, "Ada")
    event.withdraw("Hana")
    event.withdraw("Eli", open_match="forfeit")
    assert event.matches_of("Hana")[-1].result == "both-absent"


def test_no_bye_crowns_someone_who_has_withdrawn_and_a_champion_may_leave():
    event = drawn(4)
    wins(event, "Ada")
    event.withdraw("Ada")
    neither_comes(event, "Bram")
    assert (event.finished, event.winner, places(event)["Ada"]) == (True, None, 2)
    event.undo()
    event.undo()
    neither_comes(event, "Bram")
    event.withdraw("Ada")
    assert (event.winner, event.check()) == ("Ada", [])


def test_a_correction_takes_back_only_what_it_has_to():
    event = drawn(8)
    play_out(event)
    before, quarter = event.standings(), event.matches_of("Dara")[0]
    with pytest.raises(tourney.TourneyError, match=r"would undo 1 later match: semi-final \(Ada beat Dara\)\."):
        event.record(quarter.id, "both-absent")
    assert "That undoes 1 later match" in str(event.record(quarter.id, "both-absent", correct=True))
    assert (event.winner, places(event)["Dara"], byes(event)) == ("Ada", 5, [("Semi-final", "Ada")])
    assert "undoes 1 later match: final" in str(event.record(quarter.id, win_for("Eli", quarter), correct=True))
    assert (live(event), byes(event)) == ([("Semi-final", "Ada", "Eli")], [])
    event.undo()
    event.undo()
    assert (event.standings(), event.check()) == (before, [])


def test_whoever_turned_up_goes_on_to_the_next_stage_first():
    event = drawn(8)
    event.add_stage(4, "round-robin")
    neither_comes(event, "Dara")
    while not Office(event).between_stages:
        event.record(open_matches(event)[0].id, "1-0")
    event.pair()
    assert {player.name for player in event.standings(2)} == {"Ada", "Bram", "Chen", "Femi"}


def test_the_command_draws_the_double_forfeit_and_the_bye(path):
    with drawn(4, path) as event:
        wins(event, "Ada")
        (match,) = open_matches(event)
    assert CliRunner().invoke(command, ["result", str(path), str(match.id), "both-absent"]).exit_code == 0
    assert CliRunner().invoke(command, ["bracket", str(path)]).output.splitlines() == [
        "Semi-final        Final",
        "",
        "1 Ada        ✓ ┐",
        "4 Dara         ┴─ 1 Ada        ✓ ┐★",
        "               ┌─ bye            ┘",
        "2 Bram       F ┤",
        "3 Chen       F ┘",
    ]


def later_matches(words):
    return int(found[1]) if (found := re.search(r"(\d+) later match", words)) else 0


@pytest.mark.parametrize("settings", KINDS, ids=str)
def test_any_run_of_absences_ends_soundly_and_none_does_better_than_a_loss(settings, tmp_path):
    for seed, players in enumerate([2, 3, 5, 7, 8, 11]):
        luck, names = random.Random(seed), [f"P{number}" for number in range(players)]
        event = tourney.create(None, "knockout", names, seed=seed, **settings)
        event.pair()
        while not event.finished:
            match, turn = luck.choice(open_matches(event)), luck.random()
            done = [match for match in event.matches(all=True) if match.result]
            if turn < 0.15 and names:
                event.withdraw(names.pop(luck.randrange(len(names))), open_match="forfeit")
            elif turn < 0.3 and done:
                old = luck.choice(done)
                result = luck.choice([each for each in ("1-0", "0-1", "both-absent") if each != old.result])
                with pytest.raises(tourney.TourneyError, match="already has a result") as warning:
                    event.record(old.id, result)
                assert later_matches(str(event.record(old.id, result, True))) <= later_matches(str(warning.value))
            elif turn < 0.55:
                by_losing = {name: place_by_losing(event, name) for name in (match.a, match.b)}
                event.record(match.id, "both-absent")
                assert all(places(event)[name] >= place for name, place in by_losing.items())
            else:
                event.record(match.id, luck.choice(["1-0", "0-1", "a-absent"]))
            assert event.check() == []
        table = event.standings()
        assert [player.name for player in table if player.place == 1] == table.winners
        assert all(player.place > sum(other.place < player.place for other in table) for player in table)
        assert not any(tie.to_play for tie in Office(event).bracket())
        event.export(tmp_path / "cup.json")
        assert tourney.import_event(None, tmp_path / "cup.json").standings() == table


def place_by_losing(event, name):
    """If they lose every match from here on."""
    with event.rehearsal():
        while not event.finished:
            match = open_matches(event)[0]
            event.record(match.id, "0-1" if match.a == name else "1-0")
        return places(event)[name]
