"""A peer-graded event from its bundles to its ending."""

import sqlite3
from contextlib import closing

import pytest

import tourney
from tests.grading import hand_in, jam, rankings, truly
from tests.playing import NAMES
from tourney import Entrant, TourneyError
from tourney.event.office import Office
from tourney.event.open_event import session_of


@pytest.fixture
def event():
    with jam() as event:
        event.bundles()
        yield event


def refused(event, action, message):
    before = Office(event).dump(), session_of(event).revision
    with pytest.raises(TourneyError, match=message):
        action()
    assert (Office(event).dump(), session_of(event).revision) == before


def test_bundles_are_assigned_once_and_cannot_be_rolled_again(path):
    with jam(path) as event:
        assert (event.assigned_bundles(), len(event.history())) == ([], 1)
        first = event.bundles()
        assert (event.bundles(), len(event.history())) == (first, 2)
        event.undo()
        assert event.assigned_bundles() == []
    with tourney.open(path) as event:
        assert event.bundles() == first != jam(seed=2).bundles()


@pytest.mark.parametrize(("bounds", "size"), [("tight", 6), ("published", 2)])
def test_the_last_ranking_ends_the_event_uncertified(bounds, size):
    event = hand_in(jam(bounds=bounds, bundle=size), but=["Hana"])
    assert (event.finished, event.standings().awaited) == (False, ["Hana"])
    standings = hand_in(event).standings()
    assert (standings.ended_by, standings.certified, standings.winner) == ("limit", False, standings[0].name)
    assert {entry.judged for entry in standings} == {size}
    assert (standings[0].wins, event.check()) == (None, [])
    if bounds == "tight":
        assert [entry.name for entry in standings] == NAMES
        assert all(entry.rank_range[0] <= entry.rank <= entry.rank_range[1] for entry in standings)
    else:
        for entry in standings:
            assert entry.points == sum(ranked[0] == entry.name for ranked, _ in rankings(event).values())
    event.undo()
    assert not event.finished


def test_a_wrong_ranking_is_refused_and_changes_nothing(event):
    names = truly(event.bundles()[0])
    outsider = next(name for name in NAMES[1:] if name not in names)
    for given, unjudged, message in [
        ([*names[:3], outsider], [], f"“{outsider}” is not in Ada's bundle"),
        ([*names, "Ada"], [], "“Ada” is not in Ada's bundle"),
        ([*names[:3], names[0].upper()], [], "twice"),
        (names, names[:1], "twice"),
        (names[:3], [], f"leaves out {names[3]}"),
        (None, [], "a list of names"),
    ]:
        refused(event, lambda: event.rank("Ada", given, unjudged=unjudged), message)  # noqa: B023
    refused(event, lambda: event.rank("Adda", names), "Did you mean Ada")


def test_a_correction_must_be_asked_for_and_can_change_the_winner():
    event = hand_in(jam(names=NAMES[:3], bundle=2))
    assert "already recorded" in str(event.rank("Chen", ["Ada", "Bram"]))
    refused(event, lambda: event.rank("Chen", ["Bram", "Ada"]), "correction")
    with event.rehearsal():
        assert "Bram from 2 to 1" in str(event.rank("Chen", ["Bram", "Ada"], correct=True))
    assert event.winner == "Ada"
    event.rank("Chen", ["Bram", "Ada"], correct=True)
    assert (event.winner, event.check()) == ("Bram", [])
    event.unrank("Chen")
    assert (event.finished, event.standings().awaited, event.check()) == (False, ["Chen"], [])


@pytest.mark.parametrize(("bounds", "size"), [("tight", 4), ("published", 2)])
def test_an_entry_that_nobody_can_judge_stands_in_the_middle(bounds, size):
    event = jam(names=[*NAMES, "Ivo"], bounds=bounds, bundle=size)
    for bundle in event.bundles():
        names = truly(bundle)
        event.rank(bundle.grader, [n for n in names if n != "Ivo"], unjudged=[n for n in names if n == "Ivo"])
    (ivo,) = (entry for entry in event.standings() if entry.name == "Ivo")
    assert (ivo.judged, ivo.score) == (0, None)
    assert 2 < ivo.rank < 8


def test_finishing_without_some_rankings_and_reopening(event):
    hand_in(event, but=["Ada", "Bram"]).finish()
    assert (event.standings().ended_by, event.check()) == ("organizer", [])
    assert "Not handed in: Ada and Bram." in event.standings().notes
    refused(event, lambda: hand_in(event), "reopen")
    event.reopen()
    assert hand_in(event).standings().ended_by == "limit"


def test_a_withdrawal_leaves_every_bundle_and_is_not_waited_for(event):
    printed = {bundle.grader: truly(bundle) for bundle in event.bundles()}
    event.withdraw("Ada")
    assert not any("Ada" in (bundle.grader, *truly(bundle)) for bundle in event.bundles())
    refused(event, lambda: event.rank("Ada", printed["Ada"]), "has withdrawn")
    for grader in NAMES[1:]:
        event.rank(grader, printed[grader])
    assert (event.winner, event.standings()[-1].name, event.check()) == ("Bram", "Ada", [])
    event.return_("Ada")
    assert (event.finished, event.standings()[0].judged, event.standings()[0].name) == (False, 4, "Ada")


def test_everyone_can_withdraw(event):
    hand_in(event, but=NAMES[2:])
    for name in NAMES:
        event.withdraw(name)
        assert event.standings().summary
        assert event.check() == []
    assert (event.finished, event.winner) == (True, None)


def test_the_field_is_closed_once_the_bundles_are_assigned():
    event = jam()
    event.withdraw("Hana")
    event.set(bundle=3)
    assert [len(bundle.entries) for bundle in event.bundles()] == [3] * 7
    refused(event, lambda: event.add("Ivo"), "already assigned")
    refused(event, lambda: event.return_("Hana"), "already assigned")
    refused(event, lambda: event.remove("Ada"), "Withdraw them")
    refused(event, lambda: event.set(bundle=4), "already assigned")
    event.remove("Hana")
    assert event.check() == []


@pytest.mark.parametrize("entries", [0, 1, 2])
def test_too_few_entries_are_told_what_to_do(entries):
    event = jam(names=NAMES[:entries], bundle=None)
    assert event.standings().summary == "Add at least three entries to begin."
    refused(event, event.bundles, "at least 3 entries")


def test_what_belongs_to_matches_is_refused_and_the_other_way_round(event):
    for action in [
        event.pair,
        lambda: event.record(1, "1-0"),
        lambda: event.postpone(1),
        lambda: event.swap("Ada", "Bram"),
        lambda: event.seat("Ada"),
        lambda: event.skip("Ada"),
        lambda: event.check_out("Ada"),
        lambda: event.reinstate("Ada"),
        lambda: event.set_player("Ada", rating=1500),
        lambda: event.set_player("Ada", fixed_table=1),
        lambda: event.set(rounds=3),
        lambda: event.set(points=(3, 1, 0)),
    ]:
        refused(event, action, "[Pp]eer")
    club = tourney.create(None, players=NAMES)
    for action in (club.bundles, lambda: club.rank("Ada", ["Bram"])):
        refused(club, action, "--format peer")
    club.set_player("Ada", title="WGM")  # Without entries, a title is a word like any other.
    assert (club.players()[0].title, club.players()[0].attributes) == (None, {"title": "WGM"})


@pytest.mark.parametrize(
    ("link", "clickable"),
    [
        ("https://example.org/a?b", True),
        ("HTTP://example.org", True),
        ("http://[", False),
        ("//example.org", False),
        ("javascript:alert(1)//https://example.org", False),
        ("file:///notes.txt", False),
        ("room 4", False),
    ],
)
def test_only_a_web_address_is_clickable(link, clickable):
    event = jam(names=[Entrant("Ada", title=" Moth\x1b Light ", link=link), "Bram", "Chen"], bundle=2)
    (entry,) = (entry for entry in event.bundles()[1].entries if entry.name == "Ada")
    assert (entry.title, entry.link, entry.url) == ("Moth Light", link, link if clickable else None)
    event.set_player("Ada", link="")
    assert (event.players()[0].title, event.players()[0].link) == ("Moth Light", None)


@pytest.mark.parametrize(
    ("edit", "fault"),
    [
        ("DELETE FROM gradings WHERE id = 1", "get graded 4 times"),
        ("UPDATE gradings SET place = 1 WHERE grader_id = 1", "gap or a tie"),
        ("UPDATE bundles SET done = 0 WHERE grader_id = 1", "not marked as handed in"),
        ("UPDATE ending SET winner_id = 8", "winner does not follow"),
        ("UPDATE ending SET certified = 1", "ending does not follow"),
        ("DELETE FROM ending", "never ended"),
    ],
)
def test_check_finds_an_edit_and_a_backup_mends_it(path, edit, fault):
    with jam(path) as event, event.batch():
        handed_in = rankings(hand_in(event))
    with closing(sqlite3.connect(path)) as other, other:
        other.execute(edit)
    with tourney.open(path) as event:
        assert fault in event.check()[0]
    tourney.restore(path)
    with tourney.open(path) as event:
        assert (rankings(event), event.check()) == (handed_in, [])
