"""Seeded random actions across stages. TOURNEY_SEQUENCES=20 makes it a long run."""

import os
import random

import pytest

import tourney
from tests.event import invariants
from tests.playing import NAMES
from tests.stages.test_stages import FIRSTS, SECONDS
from tests.variants import open_matches
from tourney.domain.errors import EventFileError
from tourney.event.office import Office

SEQUENCES = int(os.environ.get("TOURNEY_SEQUENCES", "2"))
RESULTS = ["1-0", "0-1", "1-0", "0-1", "2-1", "draw", "a-absent", "both-absent", "void"]


def actions(event, luck):
    def name():
        return luck.choice(event.players()).name

    def play(most):
        for match in [match for match in event.pair() if match.is_open][:most]:
            event.record(match.id, luck.choice(["1-0", "0-1"]))

    def any_of(matches):
        return luck.choice(matches).id if matches else 0

    return [
        *[lambda: play(9)] * 7,
        *[lambda: play(1), event.pair, event.redraw, event.undo, event.finish] * 2,
        *(event.redo, event.reopen, event.remove_stage, event.restart_clock),
        *[lambda: event.add_stage(luck.randint(2, 5), **luck.choice(FIRSTS[:3] + SECONDS))] * 2,
        *[lambda: event.record(any_of(event.matches(all=True)), luck.choice(RESULTS), correct=True)] * 3,
        lambda: event.pair(2),
        lambda: event.postpone(any_of(open_matches(event))),
        lambda: event.record(any_of(event.postponed()), "1-0"),
        lambda: event.withdraw(name(), open_match=luck.choice([None, "forfeit", "void"])),
        lambda: event.swap(name(), name()),
        lambda: event.add(f"New {luck.random()}"),
        lambda: event.skip(name(), points=luck.choice([None, 0.5])),
        lambda: event.adjust(name(), luck.choice([-2, 1]), "Conduct"),
        lambda: event.keep_apart(name(), name()),
        lambda: event.set_player(name(), rating=luck.randrange(2000)),
        lambda: event.set(tables=luck.choice([None, 1, 2])),
        lambda: getattr(event, luck.choice(["return_", "check_out", "check_in", "reinstate", "remove", "seat"]))(
            name()
        ),
    ]


@pytest.mark.parametrize("first", FIRSTS, ids=lambda first: first["format"])
@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_any_sequence_across_stages_keeps_the_event_sound(first, seed, tmp_path):
    luck = random.Random(f"{first} {seed}")
    event = tourney.create(None, players=NAMES[: luck.randint(5, 8)], seed=seed, **first)
    created = Office(event).dump()
    event.add_stage(4, **luck.choice(SECONDS))
    for step in range(50):
        before = Office(event).dump()
        try:
            with event.batch():
                luck.choice(actions(event, luck))()
        except tourney.TourneyError as refusal:
            assert not isinstance(refusal, EventFileError) and Office(event).dump() == before
        assert event.check() == []
        if not Office(event).between_stages:
            invariants.assert_tables_are_in_order(event)
        if step % 10 == 9:
            table = event.standings()
            assert sorted(player.id for player in table) == [player.id for player in event.players()]
            assert (table.finished, table.winner) == (event.finished, event.winner)
            event.export(tmp_path / "event.json")
            assert tourney.import_event(None, tmp_path / "event.json").standings() == table
    with pytest.raises(tourney.TourneyError, match="nothing to undo"):
        while True:
            event.undo()
    assert Office(event).dump() == created
