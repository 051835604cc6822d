"""Tiers through the API, on days that do and do not go as drawn."""

import random
from collections import Counter

import pytest

import tourney
from tests.playing import NAMES, by_ladder, in_order, play_out, play_round, play_until
from tests.variants import open_matches, standing, win_for
from tourney.event.office import Office
from tourney.event.open_event import session_of

RULES = {
    "tight": {},
    "tight-budget": {"budget": 70, "batches": 3},
    "srank": {"budget": 70, "batches": 3, "bounds": "published"},
    "brank": {"bounds": "published"},
}
every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
on_a_budget = pytest.mark.parametrize("rule", [RULES["tight-budget"], RULES["srank"]], ids=["tight", "srank"])


@pytest.fixture
def tiers(closer):
    def create(players, path=None, **settings):
        return closer(tourney.create(path, "tiers", NAMES[:players], **{"seed": 1, "confidence": 0.5} | settings))

    return create


def tier_of(event):
    return {player.name: player.tier for player in event.standings()}


def anyone_placed(event):
    return any(tier_of(event).values())


@pytest.mark.parametrize(
    ("players", "settings", "saying"),
    [
        (4, {}, "need their sizes"),
        (4, {"tiers": [2, 3]}, "hold 5 players, but the event has 4"),
        (4, {"tiers": [2, 2], "top": 2}, "not both"),
        (4, {"top": 4}, "needs more than that many players"),
        (1, {"top": 1}, "needs more than that many players"),
        (4, {"top": 2, "batches": 2}, "Set a budget"),
        (4, {"top": 2, "budget": 3}, "too small.* at least 4"),
        (4, {"top": 2, "budget": 11, "batches": 3, "bounds": "published"}, "at least 12, or choose fewer batches"),
    ],
)
def test_refusals(tiers, players, settings, saying):
    with pytest.raises(tourney.TourneyError, match=saying):
        tiers(players, **settings)


@every_rule
def test_an_empty_event_is_checked_at_the_first_draw(tiers, rule):
    event = tiers(0, tiers=[2, 2], **rule)
    for name in NAMES[:3]:
        assert event.standings().summary
        event.add(name)
    with pytest.raises(tourney.TourneyError, match="add up"):
        event.pair()
    event.finish()
    assert event.standings().summary == "The event ended with nobody to place."


def test_players_are_placed_one_by_one_until_certified(tiers):
    event = tiers(5, tiers=[1, 2, 2])
    play_until(event, anyone_placed)
    standings = event.standings()
    placed = [player for player in standings if player.tier]
    assert standings.summary.startswith(f"{len(placed)} of 5 players")
    assert all((player.name in standings.summary) == (player.tier is None) for player in standings)
    assert "luck" in placed[0].reason and standings.estimated_rounds_left > 0
    assert all({match.a, match.b} - {player.name for player in placed} - {None} for match in event.pair())
    play_out(event)
    assert tier_of(event) == {"Ada": 1, "Bram": 2, "Chen": 2, "Dara": 3, "Eli": 3}
    assert event.standings().summary.startswith("All 5 players are placed, certified at 50% confidence. That goes by")
    assert [player.name for player in event.standings().contenders] == ["Ada"]
    assert (event.certified, event.winner, event.check()) == (True, None, [])


@every_rule
def test_the_cap_gives_everyone_their_likeliest_tier(tiers, rule):
    event = tiers(6, tiers=[1, 2, 3], rounds=2, **rule)
    assert "likeliest tier" in Office(event).outlook()
    play_out(event)
    assert Counter(tier_of(event).values()) == {1: 1, 2: 2, 3: 3}
    assert not event.certified and "not certified" in event.standings().summary
    event.set(rounds=3)
    assert not event.finished and event.check() == []


def test_nothing_but_draws_ends_at_the_cap_and_says_why(tiers):
    event = tiers(4, top=2, rounds=15)
    play_out(event, lambda a, b: "draw")
    assert Counter(tier_of(event).values()) == {1: 2, 2: 2}
    assert "Every match has been drawn" in event.standings().notes[0]


@on_a_budget
@pytest.mark.parametrize("players", [6, 7])
def test_a_batch_drawn_ahead_and_entered_in_any_order_is_the_same_event(tiers, rule, players):
    by_round, by_batch, batches = tiers(players, top=2, **rule), tiers(players, top=2, **rule), 0
    play_out(by_round)
    while not by_batch.finished:
        matches = [match for match in by_batch.pair(ahead=1000) if match.b]
        random.Random(batches).shuffle(matches)
        for match in matches:
            by_batch.record(match.id, in_order(match.a, match.b))
        batches += 1
    assert batches == 3 < by_batch.round
    assert by_batch.standings() == by_round.standings()
    assert by_batch.check() == []


def test_brank_draws_ahead_to_the_end_of_its_batch(tiers):
    event = tiers(2, top=1, bounds="published")
    assert "before round 128" in Office(event).outlook()
    matches = event.pair(ahead=1000)
    assert len(matches) == 128  # 32 log2(4 × 2 / 0.5)
    for match in reversed(matches):
        assert not event.finished
        event.record(match.id, win_for("Bram", match))
    assert (tier_of(event), event.certified, event.check()) == ({"Bram": 1, "Ada": 2}, True, [])


def test_a_void_match_widens_the_bounds(tiers):
    event = tiers(2, top=1)
    for _ in range(15):
        play_round(event, lambda a, b: "void")
    for _ in range(12):
        play_round(event)
    assert not anyone_placed(event)
    undisturbed = tiers(2, top=1)
    play_out(undisturbed)
    assert undisturbed.round < 12


def test_a_correction_or_an_undo_takes_a_placement_back(tiers):
    event = tiers(2, top=1)
    play_out(event)
    certified, first = event.standings(), event.matches(1)[0]
    event.record(first.id, win_for("Bram", first), correct=True)
    assert not event.finished and not anyone_placed(event) and event.check() == []
    event.undo()
    assert event.standings() == certified
    event.undo()
    assert not event.finished and not anyone_placed(event) and event.check() == []


@pytest.mark.parametrize("change", [lambda event: event.withdraw("Chen"), lambda event: event.add("Zoe")])
def test_a_new_field_starts_the_evidence_again(tiers, change):
    event = tiers(3, tiers=[1, 2])
    play_until(event, anyone_placed)
    change(event)
    assert not anyone_placed(event) and standing(event, "Ada").low == 0
    assert any("fill from the top" in note for note in event.standings().notes)
    play_out(event)
    assert event.certified and event.check() == []
    assert [player.tier for player in event.standings()][:2] == [1, 2]


def test_kept_evidence_is_never_certified(tiers):
    event = tiers(4, tiers=[1, 1, 2])
    play_until(event, anyone_placed)
    event.withdraw("Chen", keep_evidence=True)
    assert standing(event, "Ada").low > 0
    play_out(event)
    assert not event.certified and "confidence" not in event.standings().summary
    assert "not certified" in standing(event, "Ada").reason


@every_rule
def test_a_field_that_fits_in_the_first_tier_proves_nothing(tiers, rule):
    event = tiers(3, top=2, **rule)
    play_round(event)
    event.withdraw("Ada")
    play_round(event)
    assert not anyone_placed(event) and any("nothing to decide" in note for note in event.standings().notes)
    event.withdraw("Bram", "Chen")
    assert event.standings().summary and event.check() == []


def test_a_reinstated_player_plays_as_many_matches_again(tiers):
    event = tiers(2, top=1)
    play_out(event)
    rounds = event.round
    event.reinstate("Bram")
    assert tier_of(event) == {"Ada": 1, "Bram": None}
    play_out(event)
    assert (event.round, event.certified, event.check()) == (2 * rounds, True, [])


@every_rule
def test_reopening_changes_nothing(tiers, closer, path, rule):
    settings = rule | {"tiers": [1, 2, 2], "rounds": 36} | ({"budget": 250} if "budget" in rule else {})
    event = tiers(5, path, **settings)
    with event.batch():
        play_until(event, lambda event: event.round == 35)
    with tourney.open(path) as reopened:
        assert reopened.standings() == event.standings()
        assert reopened.check() == []


def meddle(event, luck):
    matches, name = open_matches(event), luck.choice(event.players()).name
    done = [match for match in event.matches(all=True) if match.result]
    keep = luck.random() < 0.15
    actions = [
        lambda: event.pair(ahead=luck.choice([0, 2, 5])),
        lambda: event.skip(name),
        lambda: event.withdraw(name, open_match=luck.choice(["void", "forfeit"]), keep_evidence=keep),
        lambda: event.return_(name),
        lambda: event.add(f"Late {len(event.players())}", keep_evidence=keep),
        lambda: event.reinstate(name),
        lambda: event.seat(name),
        lambda: event.swap(name, luck.choice(event.players()).name),
        lambda: matches and event.postpone(matches[0].id),
        lambda: matches and event.record(matches[0].id, luck.choice(["void", "b-absent", "draw"])),
        lambda: done and event.record(luck.choice(done).id, luck.choice(["1-0", "0-1"]), correct=True),
        event.undo,
    ]
    luck.choice(actions)()


@every_rule
def test_any_day_ends_with_exact_sizes_and_within_budget(tiers, rule):
    seed = [*RULES.values()].index(rule)
    luck, play = random.Random(seed), by_ladder([*NAMES, *(f"Late {number}" for number in range(40))], 300, seed)
    event = tiers(5 + seed % 3, tiers=[1, 2, 2 + seed % 3], rounds=16, **rule)
    for _ in range(36):
        try:
            if luck.random() < 0.5:
                meddle(event, luck)
            else:
                for match in [match for match in event.pair() if match.b][: luck.choice([1, 3, 9])]:
                    event.record(match.id, play(match.a, match.b))
        except tourney.TourneyError:
            continue
        assert event.check() == []
    if not event.finished:
        event.finish()
    standings = event.standings()
    given = Counter(tier_of(event).values())
    assert [given[1], given[2], given[3]] == standings.tiers
    if "budget" in rule:
        assert 0 < session_of(event).look(lambda ledger: ledger.stage.contest.test.spent) <= rule["budget"]
    assert event.check() == []
