"""Standings among some of the players, and the prizes that follow from them."""

import pytest

import tourney
from tests.playing import NAMES, in_order, play_out, play_round
from tourney import Entrant, TourneyError
from tourney.event.office import Office

ABOUT = {
    "Ada": (2100, {"club": "Oslo SK", "category": "U18, Women"}),
    "Bram": (1900, {"club": "Bergen"}),
    "Chen": (1599, {"club": "oslo  sk", "category": "U18"}),
    "Dara": (1600, {"category": "Women"}),
    "Eli": (None, {"club": "Bergen", "category": "U18"}),
    "Femi": (1200, {"club": "Oslo SK"}),
}


def club(format_="round-robin", **settings):
    entrants = [Entrant(name, rating, attributes=about) for name, (rating, about) in ABOUT.items()]
    return tourney.create(None, format_, entrants, seed=1, **settings)


@pytest.fixture
def played():
    play_out(event := club())
    return event


def given(event):
    return [(award.title, award.place, award.name) for award in event.prizes()]


@pytest.mark.parametrize(
    ("only", "names"),
    [
        ("club=OSLO SK", "Ada Chen Femi"),
        ({"category": "women"}, "Ada Dara"),
        (["category=U18", "Club=Bergen"], "Eli"),
        ("rating<1600", "Chen Femi"),
        ({"rating": "<=1600"}, "Chen Dara Femi"),
        ({"rating": 1900}, "Bram"),
        ({"club": None}, "Dara"),
    ],
)
def test_places_count_among_those_chosen_and_ranks_in_the_whole_field(played, only, names):
    expected = [(place, NAMES.index(name) + 1, name) for place, name in enumerate(names.split(), 1)]
    assert [(each.place, each.rank, each.name) for each in played.standings(only=only)] == expected


def test_a_value_that_nobody_has_names_those_that_they_do(played):
    table = played.standings(only="club=Olso")
    assert (len(table), table.notes[0]) == (0, "Nobody has club=Olso. The players have Bergen and Oslo SK.")


@pytest.mark.parametrize(
    ("only", "cause"),
    [
        ("Oslo", "as KEY=VALUE"),
        (7, "as KEY=VALUE"),
        ("clubb=x", "Nobody has a clubb"),
        ("rating<high", "with a number"),
    ],
)
def test_a_condition_that_means_nothing_is_refused(played, only, cause):
    with pytest.raises(TourneyError, match=cause):
        played.standings(only=only)


def test_a_group_is_the_one_that_was_drawn():
    play_out(event := club(groups=2))
    in_b = [each.name for each in event.standings() if each.group == "B"]
    assert len(in_b) == 3 and [each.name for each in event.standings(only="group=b")] == in_b


def test_prizes_go_in_order_and_one_a_person(played):
    played.add_prize("Open", places=2)
    played.add_prize("Women", {"category": "Women"}, places=2)
    played.add_prize("Junior", "category=U18")
    expected = [
        ("Open", 1, "Ada"),
        ("Open", 2, "Bram"),
        ("Women", 1, "Dara"),
        ("Women", 2, None),
        ("Junior", 1, "Chen"),
    ]
    assert given(played) == expected and all(award.final and not award.shared for award in played.prizes())
    played.remove_prize("open")
    assert given(played) == [("Women", 1, "Ada"), ("Women", 2, "Dara"), ("Junior", 1, "Chen")]
    played.undo()
    assert given(played) == expected
    played.withdraw("Chen")
    assert given(played)[-1] == ("Junior", 1, "Eli")


def test_beaten_semi_finalists_share_third_and_use_up_fourth():
    play_out(event := tourney.create(None, "knockout", [Entrant(n, 2000 - i) for i, n in enumerate(NAMES[:5])]))
    for title in ("Gold", "Silver", "Bronze", "Fourth", "Fifth"):
        event.add_prize(title)
    assert [(award.title, award.name, award.shared) for award in event.prizes()] == [
        *(("Gold", "Ada", False), ("Silver", "Bram", False), ("Bronze", "Chen", True), ("Bronze", "Dara", True)),
        *(("Fourth", None, True), ("Fifth", "Eli", False)),
    ]
    assert event.prizes()[4].note == "Shared by Chen and Dara, level for Bronze"


def test_nothing_is_final_while_a_result_is_to_come():
    event = club("race", rounds=2)
    event.add_prize("Champion")
    assert [(award.name, award.note) for award in event.prizes()] == [(None, "No results yet")]
    play_round(event)
    assert event.prizes()[0].name and not event.prizes()[0].final
    late, *others = event.pair()
    event.postpone(late.id)
    for match in others:
        event.record(match.id, in_order(match.a, match.b))
    assert event.finished and not event.prizes()[0].final
    event.record(late.id, "1-0")
    assert event.prizes()[0].final and event.prizes()[0].name == event.winner


def test_prizes_travel_with_the_event_and_show_in_its_report(played, tmp_path):
    played.add_prize("<b>Junior</b>", "category=U18")
    played.export(tmp_path / "event.json")
    assert tourney.import_event(None, tmp_path / "event.json").prizes() == played.prizes()
    for what in ("report", "prizes"):
        played.export(tmp_path / "page.html", what)
        prizes = (tmp_path / "page.html").read_text("utf-8").partition('id="prizes"')[2].partition("</section>")[0]
        assert "&lt;b&gt;Junior" in prizes and "Ada" in prizes and "U18" not in prizes


def test_a_prize_that_cannot_be_is_refused(played):
    played.add_prize("Open")
    for action, cause in (
        (lambda: played.add_prize("OPEN"), "already a prize"),
        (lambda: played.add_prize(" "), "Give the prize a title"),
        (lambda: played.add_prize("X", places=0), "from 1 to"),
        (lambda: played.remove_prize("Opne"), "The prizes are Open"),
    ):
        with pytest.raises(TourneyError, match=cause):
            action()
    assert given(played) == [("Open", 1, "Ada")]
    assert "Nobody has a school yet." in played.add_prize("School", "school=Riverside").consequences


def test_a_penalty_can_be_cancelled_long_after(played):
    played.adjust("Ada", -2, "late")
    played.rename("Femi", "Fem")
    assert played.winner == "Bram"
    Office(played).drop_ruling(*Office(played).rulings())
    assert (played.winner, Office(played).rulings(), played.check()) == ("Ada", [], [])


def test_someone_who_never_played_wins_nothing():
    event = club("elimination", schedule="free")
    event.add_prize("Junior", "category=U18")
    event.played("Bram", "Dara", "1-0")
    assert given(event) == [("Junior", 1, None)]
    event.played("Bram", "Eli", "1-0")
    assert given(event) == [("Junior", 1, "Eli")]
