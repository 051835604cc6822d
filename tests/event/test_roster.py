"""Joining, leaving, sitting out and coming back."""

import pytest

from tests.playing import AWKWARD_NAMES, play_out, play_round, play_until
from tests.variants import TIGHT, names_in, refused, standing, under
from tourney import Entrant


def test_only_those_checked_in_are_paired(start):
    event = start(4)
    event.check_out("Ada", "Bram", "Chen", "Dara")
    event.check_in("ada", "BRAM")
    assert sorted(names_in(event.pair())) == ["Ada", "Bram"]
    assert [player.status for player in event.players()] == ["active", "active", "absent", "absent"]


def test_a_skip_is_for_one_round(start):
    event = start(4)
    event.skip("Ada", 2)
    play_round(event, lambda a, b: "draw")
    assert event.players()[0].status == standing(event, "Ada").status == "absent"
    play_round(event, lambda a, b: "draw")
    assert event.players()[0].status == "active"
    assert [match.round for match in event.matches_of("Ada")] == [1]


def test_checking_in_says_that_it_cancels_a_skip(create):
    event = create(4)
    event.skip("Ada")
    event.skip("Ada", 3)
    assert "no longer skips round 1" in str(event.check_in("Ada"))
    assert event.players()[0].skips == (3,)


@pytest.mark.parametrize(
    ("round_", "saying"), [(1, "already drawn"), (4, "has 3 rounds"), (10**5000, "whole number")], ids=[1, 4, "huge"]
)
def test_a_skip_needs_a_round_that_is_still_to_be_drawn(create, round_, saying):
    event = create(4, rounds=3)
    event.pair()
    with refused(event, saying):
        event.skip("Ada", round_)


def test_checking_out_with_a_match_open_says_so(create):
    event = create(2)
    event.pair()
    assert "Still open: match 1" in str(event.check_out("Ada"))


def test_two_who_withdraw_from_one_match_both_forfeit(create):
    event = create(4)
    match = event.pair()[0]
    event.withdraw(match.a, match.b, open_match="forfeit")
    assert event.matches()[0].result == "both-absent"


def test_a_withdrawal_and_a_return_leave_the_standings_as_they_were(start):
    event = start(5)
    play_until(event, lambda event: event.round == 3)
    before = event.standings()
    event.withdraw("Ada")
    event.return_("Ada")
    assert event.standings() == before


def test_someone_who_has_withdrawn_is_never_announced_as_back(create):
    event = create(3, confidence=0.5)
    play_until(event, lambda event: not standing(event, "Chen").contender)
    event.withdraw("Chen")
    changes = [event.record(m.id, "draw", correct=True) for m in event.matches(all=True) if m.b is not None]
    assert standing(event, "Chen").out_in_round is None
    assert not any("Chen" in change.came_back for change in changes)


@under(TIGHT)
def test_reinstating_overrules_an_elimination_until_the_case_is_made_again(start):
    event = start(2)
    play_out(event)
    with refused(event, "not out"):
        event.reinstate("Ada")
    assert event.reinstate("Bram").came_back == ("Bram",)
    assert (event.finished, standing(event, "Bram").evidence_against) == (False, 0)
    play_out(event)
    assert event.winner == "Ada"


@pytest.mark.parametrize("keep", [False, True])
def test_a_late_entry_in_borda_costs_the_evidence_or_the_certificate(create, keep):
    event = create(3, format="borda", confidence=0.5)
    play_until(event, lambda event: event.round == 4)
    assert ("cannot be certified" if keep else "starts again") in str(event.add("Zoe", keep_evidence=keep))
    assert (standing(event, "Chen").evidence_against > 0) == keep
    with event.batch():
        play_out(event)
    assert (event.winner, event.certified) == ("Ada", not keep)


def test_only_someone_who_was_never_drawn_can_be_removed_and_no_id_is_reused(create):
    event = create(2)
    event.pair()
    event.add("Zoe")
    event.skip("Zoe")
    with refused(event, "Withdraw them instead"):
        event.remove("Zoe", "Ada")
    event.remove("Zoe")
    event.add("Yan")
    event.undo()
    event.add("Xia")
    assert [player.id for player in event.players()] == [1, 2, 5]


def test_a_rename_shows_everywhere_and_cannot_take_a_name(create):
    event = create(2, rounds=1)
    play_out(event)
    with refused(event, r"such as bram \(2\)"):
        event.rename("Ada", "bram")
    event.rename("Ada", "ADA")
    assert event.winner == event.standings()[0].name == "ADA"
    assert "ADA" in names_in(event.matches())


def test_awkward_names_are_stored_as_typed(create, reopen):
    create(0).add(AWKWARD_NAMES)
    assert sorted(names_in(reopen().pair())) == sorted(AWKWARD_NAMES)


@pytest.mark.parametrize(
    "bad", ["", " \x1b ", "x" * 201, 7, None, Entrant("Zoe", -1), Entrant("Zoe", 1.5)], ids=range(7)
)
def test_one_bad_entry_adds_nobody(create, bad):
    event = create(2)
    with refused(event, "name|rating"):
        event.add("Yan", bad)
    assert len(event.players()) == 2


def test_the_roster_has_a_limit(create, monkeypatch):
    monkeypatch.setattr("tourney.event.players.MAX_PLAYERS", 3)
    event = create(2)
    with refused(event, "at most 3 players"):
        event.add("Yan", "Zoe")


def test_points_can_be_changed_after_the_fact(start):
    event = start(3)
    match, bye = event.pair()
    event.record(match.id, "1-0")
    event.set(points="3,1,0.5,2")
    assert {player.name: player.points for player in event.standings()} == {match.a: 3, match.b: 0.5, bye.a: 2}
    assert event.settings.forfeit_points == 3
