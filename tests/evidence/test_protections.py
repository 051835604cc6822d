"""Each protection of the guarantee, as an organizer sees it. benchmarks/protections.py takes them out one by one."""

import math

import pytest

import tourney
from tests import cheats
from tests.cheats import Cheat
from tests.playing import NAMES, by_ladder, in_order, play_out, play_round, play_until
from tests.variants import names_in, open_matches, standing, win_for
from tourney.evidence.parts.rivalries import rivalry_stakes

VERDICTS_ERROR = 0.98 * 0.05  # The rest is for the proved ranks.
TIERS = {"format": "tiers", "top": 1}
PUBLISHED = {"bounds": "published"}
FREE_BORDA = {"format": "borda", "schedule": "free", "confidence": 0.8}
each_betting_rule = pytest.mark.parametrize("rule", ["elimination", "borda"])
each_whole_field_rule = pytest.mark.parametrize("rule", [{"format": "borda"}, TIERS], ids=["borda", "tiers"])
each_rule_by_lot_alone = pytest.mark.parametrize(
    "rule", [{"format": "borda", **PUBLISHED}, {**TIERS, "budget": 5000, "batches": 1}], ids=["borda", "tiers"]
)


def started(players, rounds=0, play=in_order, **settings):
    event = tourney.create(None, players=NAMES[:players], **{"seed": 1} | settings)
    for _ in range(rounds):
        play_round(event, play)
    return event


def case_against(event, name):
    return standing(event, name).evidence_against


def pairs(matches):
    return {frozenset((match.a, match.b)) for match in matches}


def match_of(event, name):
    return next(match for match in event.matches() if name in (match.a, match.b))


def finish_round(event):
    for match in open_matches(event):
        event.record(match.id, in_order(match.a, match.b))


def absent(name):
    return lambda a, b: "a-absent" if a == name else "b-absent" if b == name else in_order(a, b)


@each_betting_rule
@pytest.mark.parametrize("disturbance", ["void", "postponed", "swapped"])
def test_a_disturbed_match_counts_as_won_by_the_player_under_test(rule, disturbance):
    event = started(4, 6, format=rule)
    before = case_against(event, "Dara")
    event.pair()
    match = match_of(event, "Dara")
    if disturbance == "void":
        event.record(match.id, "void")
    elif disturbance == "postponed":
        event.postpone(match.id)
    else:
        event.swap("Dara", next(name for name in NAMES if name not in (match.a, match.b)))
    finish_round(event)
    assert 0 < case_against(event, "Dara") < before


@each_betting_rule
def test_leaving_out_the_matches_that_someone_wins_does_not_put_them_out(rule):
    results = iter(["lose", "void"] * 40)
    event = started(2, 80, lambda a, b: in_order(a, b) if next(results) == "lose" else "void", format=rule)
    assert case_against(event, "Bram") == 0


def test_a_swap_with_the_bye_moves_nobody_into_or_out_of_the_bets():
    event = started(5, 7)
    bye = next(match.a for match in event.pair() if match.b is None)
    moved = next(name for name in ("Eli", "Dara") if name != bye)
    before = {name: case_against(event, name) for name in (bye, moved)}
    event.swap(moved, bye)
    finish_round(event)
    assert case_against(event, bye) == before[bye] > 0
    assert case_against(event, moved) < before[moved]


def test_a_latecomer_opposite_the_bye_proves_nothing():
    event = started(3, 4)
    bye = next(match.a for match in event.pair() if match.b is None)
    before = standing(event, bye)
    event.add("Aaron")
    event.seat("Aaron")
    finish_round(event)
    assert (standing(event, "Aaron").score, standing(event, bye).score) == (None, before.score)


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, TIERS, PUBLISHED], ids=str)
def test_imported_rounds_prove_nothing(rule, tmp_path):
    (tmp_path / "log.csv").write_text("a,b,result\n" + "Ada,Bram,1-0\n" * 30)
    event = tourney.import_event(None, tmp_path / "log.csv", **rule)
    assert (event.finished, standing(event, "Bram").low, standing(event, "Bram").high) == (False, 0, 1)


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, TIERS, {"format": "borda", **PUBLISHED}], ids=str)
def test_whoever_always_forfeits_goes_out_and_the_claim_says_so(rule):
    event = started(2, confidence=0.5, **rule)
    play_until(event, lambda event: event.finished, absent("Ada"), most_rounds=100)
    assert [player.name for player in event.standings().contenders] == ["Bram"]
    assert ", counting no-shows, certified at 50%" in event.standings().summary
    assert any("no-shows count as lost, and Bram has won" in note for note in event.standings().notes)


def test_no_shows_count_in_the_ranking():
    results = iter(["win", *["absent"] * 3])
    event = started(2, 4, lambda a, b: in_order(a, b) if next(results) == "win" else absent("Ada")(a, b))
    assert [(player.name, player.score) for player in event.standings()] == [("Bram", 0.75), ("Ada", 0.25)]


@each_rule_by_lot_alone
@pytest.mark.parametrize("escape", ["skip", "check_out", "withdraw"])
def test_an_unwelcome_draw_comes_back_when_everyone_is_there_again(rule, escape):
    event = started(8, 2, **rule)
    unwelcome = pairs(event.pair())
    event.undo()
    getattr(event, escape)("Bram")
    play_round(event)
    if escape != "skip":
        (event.check_in if escape == "check_out" else event.return_)("Bram")
    assert pairs(event.pair()) == unwelcome
    finish_round(event)
    assert pairs(event.pair()) != unwelcome


@each_rule_by_lot_alone
def test_a_round_that_someone_misses_proves_nothing(rule):
    event = started(4, 5, **rule)
    before = [(p.score, p.low, p.high) for p in sorted(event.standings(), key=lambda p: p.id)]
    event.skip("Bram")
    play_round(event)
    assert [(p.score, p.low, p.high) for p in sorted(event.standings(), key=lambda p: p.id)] == before


def test_a_round_that_the_budget_cuts_short_proves_nothing():
    event = started(6, 4, budget=27, batches=1, **TIERS)
    before = {player.name: (player.score, player.low, player.high) for player in event.standings()}
    assert len(event.pair()) == 1
    finish_round(event)
    assert {player.name: (player.score, player.low, player.high) for player in event.standings()} == before


def test_the_published_elimination_counts_only_rounds_of_every_survivor():
    event = started(4, 5, **PUBLISHED)
    before = case_against(event, "Dara")
    event.skip("Bram")
    play_round(event)
    assert case_against(event, "Dara") == before > 0


@pytest.mark.parametrize("rule", [{}, PUBLISHED], ids=str)
def test_a_draw_that_was_undone_and_changed_counts_at_its_worst(rule, path, tmp_path):
    with tourney.create(path, players=NAMES[:6], seed=1, **rule) as event:
        for _ in range(6):
            play_round(event)
        before, first = case_against(event, "Femi"), pairs(event.pair())
        event.undo()
    with tourney.open(path) as event:
        event.skip("Bram")
        event.pair()
        event.undo()
        event.skip("Chen")
        assert pairs([match_of(event, "Femi") for _ in event.pair()]).isdisjoint(first)
        finish_round(event)
        assert case_against(event, "Femi") < before
        assert any("1 round was undone and drawn differently" in note for note in event.standings().notes)
        event.export(tmp_path / "event.json")
        assert tourney.import_event(None, tmp_path / "event.json").standings() == event.standings()


def test_undoing_a_draw_and_drawing_it_again_costs_nothing():
    event, undisturbed = started(5, 3), started(5, 4)
    event.pair()
    event.undo()
    play_round(event)
    assert event.standings() == undisturbed.standings()


def test_a_draw_that_was_undone_may_name_someone_who_is_then_removed():
    event = started(5)
    event.pair()
    event.undo()
    event.remove("Bram", "Chen")
    play_round(event)
    assert (names_in(event.matches()).count("Bram"), event.check()) == (0, [])


def test_nobody_stays_out_on_account_of_a_leaver():
    event = started(4)
    play_out(event, lambda a, b: in_order(a, b) if "Ada" in (a, b) else "draw")
    event.withdraw("Ada")
    assert (event.finished, len(event.standings().contenders)) == (False, 3)


def test_nor_of_a_leaver_who_was_out_only_on_account_of_another():
    def play(a, b):
        return "draw" if {a, b} == {"Chen", "Dara"} else in_order(a, b)

    event = started(4)
    event.check_out("Ada")
    play_until(event, lambda event: len(event.standings().contenders) == 2, play)
    event.check_in("Ada")
    play_out(event)
    event.withdraw("Bram")
    assert event.winner == "Ada"
    event.withdraw("Ada")
    assert len(event.standings().contenders) == 2


def test_someone_reinstated_and_seated_after_the_draw_proves_nothing():
    event = started(4, filler=False)
    play_until(event, lambda event: len(event.standings().contenders) == 3)
    event.pair()
    before = standing(event, "Dara")
    event.reinstate("Dara")
    event.seat("Dara")
    for match in open_matches(event):
        event.record(match.id, win_for("Dara", match))
    assert standing(event, "Dara").score == before.score


@pytest.mark.parametrize("epsilon", [None, 0.05])
def test_choosing_who_stays_puts_nobody_out(epsilon):
    for seed in range(6):
        event = started(8, seed=seed, confidence=0.7, epsilon=epsilon)
        play = by_ladder(NAMES, 0, seed)
        for _ in range(12):
            play_round(event, play)
        table = event.standings()
        before = {player.name: player.evidence_against for player in table}
        last = table.contenders[-1].name
        event.withdraw(*(player.name for player in table[1:] if player.name != last))
        assert case_against(event, last) <= before[last]
        assert not event.certified


def test_a_later_withdrawal_does_not_make_an_earlier_nominee():
    """Ada was the nominee throughout, so whoever follows her has still to be tested."""
    event = started(4, epsilon=0.3)
    play_out(event, lambda a, b: "draw")
    assert (event.winner, event.standings().ended_by) == ("Ada", "epsilon")
    event.withdraw("Ada")
    assert not event.finished


def test_in_borda_a_change_of_field_does_not_wipe_out_good_form():
    def dara_wins(a, b):
        return in_order(b, a)

    for before, after in ((4, 3), (5, 4), (6, 4)):
        event = started(before, 12, dara_wins, format="borda")
        event.withdraw(*NAMES[: before - after])
        fresh = tourney.create(None, "borda", NAMES[before - after : before], seed=1)
        last = NAMES[before - 1]
        play_until(fresh, lambda event, last=last: not standing(event, last).contender)
        for _ in range(fresh.round):
            play_round(event)
        assert standing(event, last).contender


def test_being_the_last_to_stay_proves_nothing():
    event = started(2, 2)
    event.withdraw("Ada")
    assert not event.certified


def test_with_epsilon_eliminations_get_half_of_the_allowed_error():
    plain, halved = (case_against(started(4, 5, epsilon=epsilon), "Dara") for epsilon in (None, 0.01))
    assert halved / plain == pytest.approx(math.log(1 / VERDICTS_ERROR) / math.log(2 / VERDICTS_ERROR))


def test_a_nominee_must_clear_a_bar_that_rises_with_each_new_one():
    """Through draws a nominee's capital grows at a known rate, so the rounds tell the bar."""

    def rounds_to(bar):
        stakes, shares = rivalry_stakes("wins")
        capital = lambda t: sum(share * (1 + 2 * 0.2 * stake) ** t for stake, share in zip(stakes, shares, strict=True))  # noqa: E731
        return next(t for t in range(999) if capital(t) >= bar)

    first, waiting = started(2, epsilon=0.2), 8  # rounds before the first nomination
    play_out(first, lambda a, b: "draw")
    assert (first.winner, first.round - waiting) == ("Ada", rounds_to(2 * 1 * 2 / VERDICTS_ERROR))
    second = started(2, waiting, lambda a, b: "draw", epsilon=0.2)
    for _ in range(4):
        play_round(second, lambda a, b: in_order(b, a))
    play_out(second, lambda a, b: "draw")
    assert (second.winner, second.round - waiting - 4) == ("Bram", rounds_to(2 * 2 * 3 / VERDICTS_ERROR))


@pytest.mark.parametrize("rule", [{}, TIERS], ids=str)
def test_bounds_allow_for_the_number_of_players(rule):
    few, many = (standing(started(players, 6, confidence=0.99, **rule), "Ada") for players in (2, 8))
    assert few.score == many.score == 1 and few.low > many.low + 0.01


@each_whole_field_rule
@pytest.mark.parametrize("cause", ["kept", "length"])
def test_the_word_guaranteed_goes_with_the_guarantee(rule, cause, tmp_path):
    event = started(3, 3, confidence=0.5, **rule)
    assert event.standings().guaranteed_bounds
    change = event.withdraw("Chen", keep_evidence=True) if cause == "kept" else event.set(best_of=3)
    assert "cannot be certified" in str(change) and not event.standings().guaranteed_bounds
    play_out(event)
    table = event.standings()
    assert not table.certified and not table.guaranteed_bounds and event.check() == []
    assert any("can be certified" in note for note in table.notes)
    assert not any(
        "luck" in (player.reason or "") or "50% of" in (player.reason or "") or "50% conf" in (player.reason or "")
        for player in table
    )
    for name in ("report.html", "standings.csv"):
        event.export(tmp_path / name)
        assert "guaranteed" not in (tmp_path / name).read_text("utf-8").rpartition("</style>")[2]


def test_a_match_length_that_was_never_used_costs_nothing():
    event = started(3, format="borda")
    event.pair()
    event.set(best_of=3)
    finish_round(event)
    event.set(best_of=5)
    event.set(best_of=3)
    play_out(event)
    assert event.certified


def test_in_elimination_the_strongest_is_the_same_at_any_length():
    event = started(3, 3)
    event.set(best_of=3)
    play_out(event)
    assert event.certified


@pytest.mark.parametrize("rule", [{}, {"format": "borda"}, TIERS], ids=str)
def test_a_verdict_names_whoever_left(rule):
    event = started(3, 4, confidence=0.8, **rule)
    record = standing(event, "Ada").record
    event.withdraw("Ada")
    play_out(event)
    summary = event.standings().summary
    assert "who stayed" in summary and f"It says nothing of Ada ({record}), who withdrew." in summary


@each_betting_rule
def test_a_verdict_says_what_it_means_and_warns_of_a_better_record_head_to_head(rule):
    def play(a, b):
        if {a, b} == {"Ada", "Hana"}:
            return in_order(b, a)
        return in_order(a, b) if "Ada" in (a, b) else "draw"

    event = started(8, format=rule)
    play_until(event, lambda event: event.finished or event.round == 200, play)
    table = event.standings()
    if rule == "borda":
        assert table.winner == "Ada" and "expected score against an opponent drawn by lot" in table.summary
        assert any(note.startswith("Head to head, Hana leads Ada") for note in table.notes)
    else:
        assert table.certified and "against the same opponents" in table.summary


@pytest.mark.parametrize(
    "cheat",
    [
        Cheat(cheats.abandons_lost_games, (0, -70), 60, {"confidence": 0.8}),
        Cheat(cheats.skips_hard_draws, (30, 0, -30, -500), 24, {"format": "borda", "confidence": 0.8}),
        Cheat(cheats.redraws_for_a_friend, (0, -2, -2, -500), 24, {"confidence": 0.8}),
        Cheat(cheats.reports_wins_first, (0, -2, -2, -2), 24, {"confidence": 0.8}),
        Cheat(cheats.rests_while_ahead, (0, -2, -2, -2), 24, {"format": "borda", "confidence": 0.8}),
        Cheat(cheats.dodges_the_strong, (0, -2, -2, -500), 60, FREE_BORDA),
        Cheat(cheats.copies_the_losses, (0, -2, -2, -2), 60, FREE_BORDA),
        Cheat(cheats.sorts_the_log, (0, -2, -2), 300, FREE_BORDA),
    ],
    ids=lambda cheat: cheat.plot.__name__,
)
def test_a_cheat_gains_no_more_than_the_allowed_error(cheat, monkeypatch):
    monkeypatch.setattr("tourney.stages.rounds.rounds.CHECKPOINT_EVERY", 4)  # An undo replays from the last one.
    assert sum(cheat(run)[0] for run in range(10)) <= 2
