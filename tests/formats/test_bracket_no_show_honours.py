"""Staying away from a bracket's match gives no prize and no season's point that losing it would not have given."""

import pytest

import tourney
from tests.formats.test_bracket_no_shows import drawn, neither_comes, places
from tests.formats.test_knockout import wins
from tests.playing import play_out


def medals(event):
    for title in ("Gold", "Silver", "Bronze"):
        event.add_prize(title)
    return [(award.title, award.name) for award in event.prizes()]


def test_a_final_that_nobody_wins_gives_no_gold():
    event = drawn(4, third_place=True)
    for name in ("Ada", "Bram", "Chen"):
        wins(event, name)
    neither_comes(event, "Ada")
    assert medals(event) == [("Gold", None), ("Silver", "Ada"), ("Silver", "Bram"), ("Bronze", "Chen")]


def test_a_semi_final_that_nobody_wins_gives_no_silver():
    event = drawn(4, third_place=True)
    neither_comes(event, "Bram")
    wins(event, "Ada")
    assert medals(event) == [("Gold", "Ada"), ("Silver", None), ("Bronze", "Dara")]


def test_two_juniors_cannot_share_their_prize_by_staying_away():
    event = drawn(8)
    for name in ("Dara", "Eli", "Hana"):
        event.set_player(name, section="junior")
    event.add_prize("Best junior", only="section=junior")
    neither_comes(event, "Dara")
    play_out(event)
    assert [award.name for award in event.prizes()] == ["Hana"]


def test_a_double_forfeit_gives_places_though_nothing_was_played():
    event = drawn(2)
    neither_comes(event, "Ada")
    assert (places(event), event.winner) == ({"Ada": 2, "Bram": 2}, None)


@pytest.mark.parametrize(("worth", "expected"), [(None, [2, 0, 0, 0]), ("10,7,3,3", [10, 2, 2, 2])])
def test_the_season_counts_the_bye_as_a_win_and_leaves_second_place_vacant(path, worth, expected):
    with drawn(4, path) as event:
        neither_comes(event, "Bram")
        wins(event, "Ada")
    assert [player.points for player in tourney.season([path], place_points=worth)] == expected
