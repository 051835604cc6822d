"""Seeded random actions in every format, schedule and stage. TOURNEY_SEQUENCES=20 makes it a long run."""

import os
import random

import pytest

import tourney
from tests.event import agreement, invariants
from tests.playing import NAMES
from tests.stages.test_stages import FIRSTS, SECONDS
from tests.variants import TIERED, VARIANTS, open_matches
from tourney.domain.errors import EventFileError
from tourney.domain.offers import Offer
from tourney.event.office import Office

SEQUENCES = int(os.environ.get("TOURNEY_SEQUENCES", "2"))
THOROUGH = SEQUENCES >= 5
RESULTS = ["1-0", "0-1", "1-0", "0-1", "2-1", "draw", "a-absent", "both-absent", "void"]
# Few kinds of score, so that players are often level.
PLAYED = ["1-0", "0-1", "1-0", "0-1", "2-1", "0-3", "draw", "a-absent", "b-absent"]
JUDGES = ["Ines", "Joss"]
RULES = {name: rule | {"rounds": 4} for name, rule in (VARIANTS | TIERED).items() if "budget" not in rule} | {
    "tiers-budget": TIERED["tiers-budget"] | {"budget": 30},
    "elimination-free": {"format": "elimination", "schedule": "free", "confidence": 0.5},
    "borda-free": {"format": "borda", "schedule": "free", "confidence": 0.5},
    "race-strength": {"format": "race", "rounds": 3, "rank_by": "strength"},
    "race-scores": {"format": "race", "rounds": 3, "evidence": "scores"},
    "race-shared": {"format": "race", "rounds": 2, "top": 2, "tiebreaks": "wins"},
    "swiss-dutch": {"format": "swiss", "rounds": 3},
    "swiss-cards": {"format": "swiss", "rounds": 3, "pairing": "groups", "win_points": 3, "draw_points": 1},
    "swiss-lot": {"format": "swiss", "rounds": 2, "pairing": "groups", "tiebreaks": "direct,lot"},
    "round-robin": {"format": "round-robin"},
    "league": {"format": "round-robin", "tiebreaks": "difference,scored"},
    "groups": {"format": "round-robin", "groups": 2},
    "knockout": {"format": "knockout", "third_place": True},
    "knockout-double": {"format": "knockout", "losses": 2},
    "peer": {"format": "peer", "bundle": 2},
    "peer-published": {"format": "peer", "bundle": 2, "bounds": "published"},
    "judged": {"format": "judged", "votes": 12},
    "judged-top": {"format": "judged", "goal": "ranking", "top": 2},
    "favourite": {"format": "judged", "goal": "favourite"},
}
# Starting the app takes a second, so a short run does it once for each kind of screen.
IN_THE_APP = {"swiss-dutch", "elimination-free", "tiers", "knockout-double", "peer", "judged"}


def actions(event, luck):
    def name():
        return luck.choice(event.players()).name

    def play(most):
        for match in [match for match in event.pair() if match.is_open][:most]:
            result = luck.choice(PLAYED)
            event.record(match.id, "1-0" if match.label and result == "draw" else result)

    def any_of(matches):
        return luck.choice(matches).id if matches else 0

    return [
        *[lambda: play(9)] * 7,
        *[lambda: play(1), event.pair, event.redraw, event.undo, event.finish] * 2,
        *(event.redo, event.reopen, event.remove_stage, event.restart_clock),
        *[lambda: event.add_stage(luck.randint(2, 5), **luck.choice(FIRSTS[:3] + SECONDS))] * 2,
        *[lambda: event.record(any_of(event.matches(all=True)), luck.choice(RESULTS), correct=True)] * 3,
        lambda: event.pair(2),
        lambda: event.played(name(), name(), luck.choice(RESULTS)),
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


def actions_on_entries(event, luck):
    def name():
        return luck.choice(event.players()).name

    def grade():
        bundle = luck.choice(event.bundles())
        entries = [entry.name for entry in bundle.entries]
        event.rank(bundle.grader, luck.sample(entries, len(entries)), correct=bundle.done)

    def vote():
        if pair := event.next_pair(luck.choice(event.judges()).name):
            event.vote(pair.id, luck.choice([pair.a, pair.b, "tie", "tie", "skip"]))

    own = [vote] * 8 if event.settings.format == "judged" else [*[grade] * 7, lambda: event.unrank(name())]
    return [
        *own,
        *(event.finish, event.reopen, event.reopen, event.undo, event.redo),
        lambda: getattr(event, luck.choice(["withdraw", "return_", "remove"]))(name()),
        lambda: event.add(f"New {luck.random()}"),
    ]


def play_at_random(event, luck, steps, folder, in_the_app):
    """Whoever shows the places is asked each time that the outcome is a new one, and the app at the end."""
    outcomes = set()
    for step in range(steps + 1):
        before, change = Office(event).dump(), None
        choices = (actions if Office(event).offers(Offer.MATCHES) else actions_on_entries)(event, luck)
        try:
            with event.batch():
                change = (luck.choice(choices) if step < steps else event.finish)()
        except tourney.TourneyError as refusal:
            assert not isinstance(refusal, EventFileError) and Office(event).dump() == before
        if Office(event).dump() == before and step < steps:
            continue
        assert event.check() == []
        if Office(event).offers(Offer.MATCHES) and not Office(event).between_stages:
            invariants.assert_tables_are_in_order(event)
        table = event.standings()
        assert sorted(player.id for player in table) == [player.id for player in event.players()]
        agreement.assert_places_are_sound(event, table)
        agreement.assert_the_notice_agrees(change, table)
        if Office(event).offers(Offer.MATCHES):
            agreement.assert_a_forfeit_does_no_better(event, luck)

        outcome = (table.stage, table.finished, table.honour)
        look_around = step == steps or (table.finished and outcome not in outcomes) or (THOROUGH and step % 3 == 0)
        outcomes.add(outcome)
        path = folder / f"step {step}.tourney" if look_around else None
        event.export(folder / "event.json")
        with tourney.import_event(path, folder / "event.json") as copy:
            assert copy.standings() == table
            copy.add_prize(agreement.GOLD)  # here, where no undo can take them away
            copy.add_prize(agreement.THE_REST, places=20)
            agreement.assert_prizes_agree(copy, table)
            if look_around:
                agreement.assert_everyone_agrees(copy, table, folder)
            if step == steps and (in_the_app or THOROUGH):
                agreement.assert_the_app_agrees(copy, table)


@pytest.mark.parametrize("first", FIRSTS, ids=lambda first: first["format"])
@pytest.mark.parametrize("seed", range(SEQUENCES))
def test_any_sequence_across_stages_keeps_the_event_sound(first, seed, tmp_path):
    luck = random.Random(f"{first} {seed}")
    event = tourney.create(None, players=NAMES[: luck.randint(5, 8)], seed=seed, **first)
    created = Office(event).dump()
    event.add_stage(4, **luck.choice(SECONDS))
    play_at_random(event, luck, 50, tmp_path, in_the_app=(seed, first["format"]) == (0, "round-robin"))
    with pytest.raises(tourney.TourneyError, match="nothing to undo"):
        while True:
            event.undo()
    assert Office(event).dump() == created


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("seed", range(SEQUENCES // 2))
def test_everything_agrees_on_the_places_after_any_sequence(rule, seed, tmp_path):
    luck = random.Random(f"{rule} {seed}")
    event = tourney.create(None, players=NAMES[: luck.randint(4, 7)], seed=seed, **RULES[rule])
    if event.settings.format == "judged":
        event.add_judges(*JUDGES[: 1 if rule == "favourite" else 2])
    play_at_random(event, luck, luck.randint(4, 40) if THOROUGH else 10, tmp_path, rule in IN_THE_APP)
