"""What is put right after a draw: a late bye, an earlier result, a stage too many."""

import pytest

import tourney
from tests.playing import NAMES, play_round
from tests.variants import refused
from tourney.event.phones import Phones
from tourney.event.reports import Claim

ON_POINTS = [{"format": "swiss"}, {"format": "swiss", "pairing": "groups"}, {"format": "race"}]


def points(event):
    return {player.name: player.points for player in event.standings()}


def comes_back_from_json(event, folder):
    event.export(folder / "event.json")
    with tourney.import_event(None, folder / "event.json") as again:
        return again.check() == [] and points(again) == points(event)


@pytest.mark.parametrize("settings", ON_POINTS)
@pytest.mark.parametrize("round_is_over", [False, True])
def test_a_latecomer_has_a_half_point_bye_in_a_round_that_is_drawn(create, tmp_path, settings, round_is_over):
    event = create(4, rounds=3, **settings)
    tables = event.pair()
    if round_is_over:
        play_round(event)
    event.add("Eli")
    event.skip("Eli", 1, points=0.5)
    if not round_is_over:
        assert event.matches()[:2] == tables
        assert "keeps the bye" in str(event.check_in("Eli"))
        play_round(event)
    assert points(event)["Eli"] == 0.5 and event.check() == []
    event.export(tmp_path / "event.trf")
    card = next(line for line in (tmp_path / "event.trf").read_text().splitlines() if " Eli " in line)
    assert card[91:99] == "0000 - H" and float(card[80:84]) == 0.5
    assert "Eli" in {name for match in event.pair() for name in (match.a, match.b)}
    assert comes_back_from_json(event, tmp_path)
    event.skip("Eli", 1, cancel=True)
    assert [match.round for match in event.matches_of("Eli")] == [2] and event.check() == []


def test_a_late_bye_is_only_for_those_whom_the_round_left_out(create):
    event = create(5, format="swiss", rounds=3)
    first, _, bye = event.pair()
    with refused(event, "has a match in it"):
        event.skip(first.a, 1, points=0.5)
    with refused(event, "its bye"):
        event.skip(bye.a, 1, points=0.5)
    event.add("Femi", "Gus")
    event.skip("Femi", 1, through=2, points=0.5)
    with refused(event, "asked for a bye"):
        event.seat("Femi")
    event.redraw()
    play_round(event)
    play_round(event)
    assert points(event)["Femi"] == 1 and event.check() == []


@pytest.mark.parametrize("settings", ON_POINTS)
def test_a_correction_offers_to_pair_an_untouched_round_again(create, settings):
    event = create(8, rounds=4, **settings)
    play_round(event, lambda a, b: "1-0")
    drawn = event.pair()
    assert "pair it again" not in str(event.record(1, "2-0", correct=True))
    assert "Round 2 was paired before this change" in str(event.record(1, "0-1", correct=True))
    assert event.matches() == drawn
    event.redraw()
    scored = points(event)
    assert all(scored[match.a] == scored[match.b] for match in event.matches())
    event.record(event.matches()[0].id, "1-0")
    assert "its pairings stand" in str(event.record(2, "0-1", correct=True))


@pytest.mark.parametrize("format_", ["elimination", "round-robin"])
def test_a_draw_that_no_result_steers_is_not_offered_again(create, format_):
    event = create(4, format=format_)
    play_round(event, lambda a, b: "1-0")
    event.pair()
    assert "redraw" not in str(event.record(1, "0-1", correct=True))


def test_a_correction_offers_to_seed_an_untouched_playoff_afresh(create):
    event = create(4, format="swiss", rounds=1)
    event.add_stage(2)
    play_round(event, lambda a, b: "1-0")
    event.pair()
    assert "you can seed it afresh" in str(event.record(1, "0-1", correct=True))


def test_a_round_with_a_report_waiting_is_not_paired_again(create):
    event = create(4, format="swiss", rounds=3)
    match = event.pair()[0]
    link = event.links(match.a)[match.a]
    Phones(event).report_by_link(link, match.id, Claim("won"), Phones(event).own_view(link).waiting[0].stamp)
    with refused(event, f"{match.a} has reported"):
        event.redraw()
    event.dismiss_report(event.reports()[0])
    event.redraw()


@pytest.mark.parametrize("format_", ["knockout", "elimination", "round-robin"])
def test_removing_a_drawn_stage_can_be_undone_and_redone(create, format_):
    event = create(6, format="race", rounds=1)
    event.add_stage(4, format_)
    play_round(event)
    drawn = event.pair()
    event.remove_stage()
    for _ in range(2):
        event.undo()
        assert event.matches() == drawn and event.check() == []
        event.redo()
        assert len(event.stages()) == 1 and event.finished and event.check() == []


@pytest.mark.parametrize("format_", ["knockout", "round-robin"])
def test_a_fixed_table_that_a_later_stage_lacks_is_set_aside(create, tmp_path, format_):
    event = create(4, format="race", rounds=1, tables=2)
    for name in NAMES[:4]:
        event.set_player(name, fixed_table=2)
    event.add_stage(2, format_, tables=1)
    play_round(event)
    assert [match.table for match in event.pair()] == [1]
    event.set(name="Finals")
    assert event.check() == [] and comes_back_from_json(event, tmp_path)


def test_a_fixed_table_goes_with_the_only_stage_that_had_it(create):
    event = create(4, format="race", rounds=1, tables=1)
    event.add_stage(4, tables=2)
    play_round(event)
    event.pair()
    event.set_player("Ada", fixed_table=2)
    assert "Ada plays at any" in str(event.remove_stage())
    assert event.check() == []
