"""The bracket's layout, and its drawing in a terminal."""

import random
from collections import Counter

import pytest
from click.testing import CliRunner
from rich.cells import cell_len

import tourney
from tests.playing import NAMES, play_round
from tourney.cli.main import tourney as command
from tourney.domain.player import Entrant
from tourney.event.office import Office
from tourney.tui.widgets.bracket import draw
from tourney.views.bracket import lay_out, waiting_words
from tourney.views.sheet import plain

SEEDED = [Entrant(name, 2400 - place) for place, name in enumerate(NAMES)]


@pytest.mark.parametrize("settings", [{}, {"third_place": True}, {"losses": 2}])
def test_every_match_is_drawn_once_clear_of_the_others_and_linked_or_named(settings):
    event = tourney.create(None, "knockout", ["陈伟"], **settings)
    for number in range(2, 71):
        event.add(f"Maximiliana Featherstonehaugh {number}" if number == 40 else f"P{number}")
        ties = Office(event).bracket()
        for across in (2, 4):
            parts = lay_out(ties, across)
            cards = [card for part in parts for card in part.cards]
            assert sorted(card.tie.number for card in cards) == [tie.number for tie in ties]
            captions = Counter(card.caption.rpartition("match ")[2] for card in cards)
            for part in parts:
                lines = [(card.column, card.top + line) for card in part.cards for line in (-1, 0, 1)]
                assert len(set(lines)) == len(lines) and len(part.headings) <= across and part.height <= 25
                leads = {card.tie.number: card.leads_to for card in part.cards}
                for card in part.cards:
                    for y, side, line in zip((0, 1), (card.tie.a, card.tie.b), card.lines, strict=True):
                        linked = not side.as_loser and leads.get(side.source) == (card.column, card.top + y)
                        named = line.text and captions[line.text.split()[-1]] == 1
                        assert side.name or linked or named or card.caption == "only if needed"
        assert max(cell_len(plain(line)) for line in draw(ties, 74).lines) <= 74


def test_the_command_draws_byes_scores_and_what_is_still_to_come(path):
    with tourney.create(path, "knockout", SEEDED[:6], third_place=True) as event:
        first = next(match for match in event.pair() if match.b)
        event.record(first.id, "1-2")
    assert CliRunner().invoke(command, ["bracket", str(path)]).output.splitlines() == [
        "Quarter-final        Semi-final           Final",
        "                     match A · table 1",
        "4 Dara          1 ┐  1 Ada             ┐",
        "5 Eli           2 ┴─ 5 Eli             ┴─ ················· ┐",
        "table 2              match B           ┌─ ················· ┘",
        "3 Chen            ┐  2 Bram            ┤",
        "6 Femi            ┴─ ················· ┘  Third place",
        "                                          loser of A        ┐",
        "                                          loser of B        ┘",
    ]


@pytest.mark.parametrize("seed", range(6))
def test_the_star_goes_to_the_winner_with_or_without_a_reset(seed):
    event, luck = tourney.create(None, "knockout", SEEDED[:3], losses=2), random.Random(seed)
    while not event.finished:
        assert "★" not in "".join(map(plain, draw(Office(event).bracket(), 80).lines))
        play_round(event, lambda a, b: luck.choice(["1-0", "0-1"]))
    (line,) = (text for text in map(plain, draw(Office(event).bracket(), 80).lines) if "★" in text)
    assert line.split()[-3] == event.winner


def test_each_player_is_told_what_they_wait_for():
    event = tourney.create(None, "knockout", SEEDED[:6])
    event.record(next(match.id for match in event.pair() if match.a == "Dara"), "1-0")
    assert waiting_words(Office(event).bracket()) == {
        "Bram": "Next: semi-final. You wait for the winner of Chen against Femi.",
        "Eli": "Quarter-final: you lost to Dara.",
    }
