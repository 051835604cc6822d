"""Who wins, and who holds each place: the cases that once went wrong."""

import shutil
import zipfile
from itertools import pairwise
from pathlib import Path

import pytest

import tourney
from tests.event import agreement
from tests.playing import NAMES, by_ladder, play_out, play_round
from tests.variants import open_matches, standing, win_for
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.event.office import Office

FORFEIT_TAKES_TITLE = ["Arlo Dilys 1-0, Bex Cato 1-0", "Cato Arlo 1-0, Bex Dilys 1-0", "Dilys Cato 1-0, Arlo Bex {}"]


@pytest.fixture
def imported(tmp_path, closer):
    """An event from rounds such as "A B 2-1, C D 1-0"."""

    def build(rounds, format_="round-robin", **settings):
        rows = [f"{n},{','.join(match.split())}" for n, matches in enumerate(rounds, 1) for match in matches.split(",")]
        (log := tmp_path / "log.csv").write_text("\n".join(["round,a,b,result", *rows]), "utf-8")
        return closer(tourney.import_event(None, log, format_, seed=1, **settings))

    return build


@pytest.fixture
def all_agree(tmp_path):
    """Every front end shows these winners, under this name."""

    def check(event, winners, honour):
        event.add_prize(agreement.GOLD)
        table = event.standings()
        assert (sorted(event.winners), table.honour) == (winners, honour)
        agreement.assert_places_are_sound(event, table)
        agreement.assert_prizes_agree(event, table)
        event.export(tmp_path / "event.json")
        with tourney.import_event(tmp_path / "copy.tourney", tmp_path / "event.json") as copy:
            agreement.assert_everyone_agrees(copy, table, tmp_path)
            agreement.assert_the_app_agrees(copy, table)

    return check


def places(event):
    return {player.name: player.place for player in event.standings()}


def test_a_knockout_finished_before_its_final_has_joint_winners(all_agree):
    event = tourney.create(None, "knockout", NAMES[:4], seed=1)
    play_round(event)
    (final,) = event.pair()
    assert "share first place" in str(event.finish())
    all_agree(event, sorted([final.a, final.b]), "joint first")


def test_groups_without_a_playoff_have_joint_winners(all_agree):
    event = tourney.create(None, "round-robin", NAMES[:6], groups=2, seed=1)
    for name, group in zip(NAMES, "AAABBB", strict=False):
        event.set_player(name, group=group)
    play_out(event)
    all_agree(event, ["Ada", "Dara"], "joint first")


@pytest.mark.parametrize("format_", ["knockout", "round-robin"])
def test_a_playoff_that_was_never_played_is_shared_by_all_who_reached_it(format_):
    event = tourney.create(None, "round-robin", NAMES[:4], seed=1)
    event.add_stage(2, format_)
    play_round(event), play_round(event), play_round(event)
    event.pair()
    event.finish()
    assert (sorted(event.winners), places(event)) == (["Ada", "Bram"], {"Ada": 1, "Bram": 1, "Chen": 3, "Dara": 4})


def test_a_winner_by_lot_is_announced_as_such(all_agree):
    event = tourney.create(None, "round-robin", NAMES[:2], seed=1)
    assert "first by lot" in str(play_round(event, lambda a, b: "draw"))
    all_agree(event, [event.winner], "winner by lot")
    assert event.prizes()[0].note == "By lot"


def test_so_is_one_among_judged_entries(all_agree):
    event = tourney.create(None, "judged", NAMES[:3], votes=3, seed=1)
    event.add_judges("Ines")
    changes = [event.vote(event.next_pair("Ines").id, "tie") for _ in range(3)]
    assert "first by lot" in str(changes[-1])
    all_agree(event, [event.winner], "winner by lot")


@pytest.mark.parametrize("bounds", ["tight", "published"])
def test_so_is_one_in_peer_grading(bounds):
    event = tourney.create(None, "peer", NAMES, bundle=2, bounds=bounds, seed=1)
    first, *others = event.bundles()
    names = [entry.name for entry in first.entries]
    second = next(bundle for bundle in others if not {entry.name for entry in bundle.entries} & {*names})
    event.rank(first.grader, names)
    event.rank(second.grader, [entry.name for entry in second.entries])
    assert "first by lot" in str(event.finish()) and "first by lot" in event.standings().summary
    assert event.standings().honour == "winner by lot"


def test_a_favourite_that_is_stopped_early_is_shared_by_the_unbeaten():
    event = tourney.create(None, "judged", NAMES[:4], goal="favourite", seed=1)
    event.add_judges("Ines")
    unbeaten = []
    for _ in range(2):
        pair = event.next_pair("Ines")
        event.vote(pair.id, pair.a)
        unbeaten.append(pair.a)
    assert "share first place" in str(event.finish())
    assert sorted(event.winners) == sorted(unbeaten)


def test_the_count_of_votes_is_not_the_winners_own():
    event = tourney.create(None, "judged", NAMES[:4], votes=6, seed=1)
    event.add_judges("Ines")
    while pair := event.next_pair("Ines"):
        event.vote(pair.id, min(pair.a, pair.b))
    summary = event.standings().summary
    assert summary.startswith("Ada finishes first. ") and "for all entries together: 6 of 6 votes" in summary


@pytest.mark.parametrize("format_", ["peer", "judged"])
def test_entries_that_nobody_compared_have_no_places(format_, tmp_path):
    event = tourney.create(tmp_path / "jam.tourney", format_, NAMES[:7], seed=1)
    event.bundles() if format_ == "peer" else event.add_judges("Ines")
    event.finish()
    with event:
        assert (set(places(event).values()), event.winners) == ({None}, [])
        assert " 1  " not in agreement.run_command("standings", event.path)


def test_a_postponed_match_that_can_move_a_tie_break_leaves_first_place_open(all_agree):
    event = tourney.create(None, "swiss", NAMES[:8], rounds=2, seed=1)
    play_round(event)
    *played, last = event.pair()
    for match in played:
        event.record(match.id, "1-0")
    assert "a postponed match can still change that" in str(event.postpone(last.id))
    all_agree(event, sorted(event.standings().leaders), "first for now")


@pytest.mark.parametrize("loss", ["1-0", "b-absent"])
def test_staying_away_does_not_take_the_title(imported, loss):
    event = imported([each.format(loss) for each in FORFEIT_TAKES_TITLE])
    assert (event.winners, places(event)["Bex"]) == (["Arlo"], 2)


@pytest.mark.parametrize("format_", ["round-robin", "swiss", "race"])
@pytest.mark.parametrize("evidence", [None, "scores"])
def test_no_tie_break_rewards_a_forfeit(imported, format_, evidence):
    # Arlo, Bex and Cato beat each other in a ring, and Bex has by far the best scores.
    rounds = ["Arlo Dilys 2-1, Bex Cato 6-0", "Cato Arlo 2-1, Bex Dilys 6-0", "Cato Dilys 2-1, Arlo Bex 1-0"]
    event = imported(rounds, format_, evidence=evidence)
    last = event.matches(3)[-1]
    for name in [None, *TIE_BREAKS]:
        if format_ == "round-robin" and "buchholz" in str(name):
            continue
        event.set(tiebreaks=name)
        found = {}
        for result in ("1-0", "3-2", "30-0", "b-absent"):
            event.record(last.id, result, correct=True)
            found[result] = places(event)["Bex"]
        assert found["b-absent"] == max(found.values()), (name, found)


def test_a_lowered_score_difference_is_explained(imported):
    event = imported(["A B 9-0", "B A b-absent"], cycles=2, tiebreaks="difference")
    assert event.winners == ["B"] and "a forfeit counts as the heaviest" in standing(event, "A").reason


def test_a_forfeit_counts_against_a_player_ranked_by_strength(imported):
    rounds = [each.format("b-absent") for each in FORFEIT_TAKES_TITLE]
    assert imported(rounds, "race", rank_by="strength").winners == ["Arlo"]


def test_a_win_by_forfeit_is_worth_a_win_unless_it_is_set():
    event = tourney.create(None, "round-robin", NAMES[:4], win_points=3)
    assert event.settings.forfeit_points == 3
    event.set(win_points=2)
    assert event.settings.forfeit_points == 2
    event.set(forfeit_points=1)
    event.set(win_points=3)
    assert event.settings.forfeit_points == 1


def test_a_season_counts_a_win_by_forfeit_in_a_bracket(tmp_path):
    with tourney.create(tmp_path / "cup.tourney", "knockout", NAMES[:2], seed=1) as event:
        (final,) = event.pair()
        event.record(final.id, "b-absent")
    assert {player.name: player.points for player in tourney.season(tmp_path)} == {final.a: 1, final.b: 0}


@pytest.mark.parametrize(
    "settings", [{"format": "swiss"}, {"format": "swiss", "pairing": "groups"}, {"format": "race"}]
)
def test_a_bye_counts_with_the_rest_of_its_round(settings):
    event = tourney.create(None, players=[f"Player {n}" for n in range(23)], rounds=5, seed=1, **settings)
    play_round(event)
    before = event.standings()
    *matches, bye = event.pair()
    drawn = event.standings()
    assert [(p.name, p.place, p.points) for p in drawn] == [(p.name, p.place, p.points) for p in before]
    assert drawn.summary == before.summary
    for match in matches:
        assert standing(event, bye.a).points == 0 and bye.a not in event.standings().leaders
        event.record(match.id, "draw")
    assert standing(event, bye.a).points == 1


def test_rounds_drawn_ahead_give_nobody_a_point():
    event = tourney.create(None, "round-robin", NAMES[:5], seed=1)
    event.pair(ahead=3)
    assert {(player.points, player.place) for player in event.standings()} == {(0, None)}


@pytest.mark.parametrize(("played", "points"), [(0, 0), (1, 1)])
def test_a_bye_in_a_round_that_is_called_off_counts_only_if_some_of_it_was_played(played, points):
    event = tourney.create(None, "swiss", NAMES[:5], rounds=3, seed=1)
    event.add_stage(2)
    play_round(event)
    *matches, bye = event.pair()
    for match in matches[:played]:
        event.record(match.id, "1-0")
    event.finish()
    assert standing(event, bye.a).points == points
    event.pair()
    assert next(player.points for player in event.standings(1) if player.name == bye.a) == points
    assert event.check() == []


def test_a_bye_does_not_lower_the_chance_of_the_cut():
    """Of 17 card players, round 1's winners and its bye each make the top 8 about 7 times in 10."""
    event = tourney.create(None, "swiss", [f"Player {n}" for n in range(17)], pairing="groups", rounds=4, seed=1)
    event.set(points="3,1,0")
    event.add_stage(8)
    play_round(event)
    (bye,) = (player for player in event.standings() if player.points and not player.wins)
    assert bye.cut_chance == pytest.approx(0.7, abs=0.05)
    assert [p.cut_chance for p in event.standings() if p.wins] == pytest.approx([0.7] * 8, abs=0.05)


@pytest.mark.parametrize("tiebreak", ["buchholz", "wins,buchholz-cut1"])
def test_buchholz_is_refused_for_a_round_robin(tiebreak):
    event = tourney.create(None, "round-robin", NAMES[:4])
    for choose in (
        lambda: tourney.create(None, "round-robin", tiebreaks=tiebreak),
        lambda: event.set(tiebreaks=tiebreak),
        lambda: event.add_stage(3, "round-robin", tiebreaks=tiebreak),
    ):
        with pytest.raises(tourney.TourneyError, match="forbid Buchholz in a round robin"):
            choose()
    assert (event.settings.tiebreaks, len(event.stages())) == (None, 1)


def test_a_stored_round_robin_keeps_its_buchholz_but_is_not_reported_as_fides(path, tmp_path):
    with zipfile.ZipFile(Path(__file__).parents[1] / "release" / "version-3.zip") as pins:
        shutil.move(pins.extract("round-robin-buchholz.part-played.tourney", tmp_path), path)
    with tourney.open(path) as event:
        event.set(name="Still here", tables=3)
        assert "buchholz" in event.standings()[0].tiebreaks
        event.export(tmp_path / "report.trf")
    assert "BH" not in (tmp_path / "report.trf").read_text("utf-8")


def a_group_of_four(scores, **settings):
    """Ada beats everyone, and the rest beat each other in a ring. Returns the event and what its last result said."""
    event = tourney.create(None, "round-robin", NAMES[:4], seed=1, **settings)
    event.add_stage(2)
    while not Office(event).between_stages:
        for match in event.pair():
            pair = "".join(sorted((match.a[0], match.b[0])))
            winner = "Dara" if pair == "BD" else min(match.a, match.b)
            score = scores.get(pair)
            change = event.record(
                match.id, score[:: 1 if winner == match.a else -1] if score else win_for(winner, match)
            )
    return event, change


@pytest.mark.parametrize("tiebreaks", ["difference,scored", None])
def test_a_cut_that_rests_on_scores_names_the_results_without_one(tiebreaks):
    event, last = a_group_of_four(
        {"AB": "2-0", "AC": "2-0", "AD": "2-0", "BC": "3-1", "BD": "2-1"}, tiebreaks=tiebreaks
    )
    (bare,) = (match for match in event.matches(all=True) if match.games is None)
    warning = f"there is no score for match {bare.id} ({bare.a} v {bare.b})."
    with event.rehearsal():
        assert warning in str(Office(event).draw())
    assert warning in str(last) and warning in " ".join(event.standings().notes)
    event.record(bare.id, "5-1" if bare.a == "Chen" else "1-5", correct=True)
    assert not event.standings().notes


def test_a_cut_that_points_decide_asks_for_no_score():
    event = tourney.create(None, "round-robin", NAMES[:4], tiebreaks="difference", seed=1)
    event.add_stage(2)
    changes = [play_round(event) for _ in range(3)]
    assert "no score" not in f"{changes[-1]} {event.standings().notes}" and not open_matches(event)


def test_going_home_from_a_race_costs_no_place_that_the_points_give():
    """Whoever was kept on to avoid a bye can end on fewer points than someone who was sent home."""
    overtaken = 0
    for seed in range(6):
        event = tourney.create(None, "race", NAMES, rounds=9, cut=True, seed=seed)
        play_out(event, by_ladder(NAMES, step=150, seed=seed))
        table = event.standings()
        assert [player.points for player in table] == sorted((player.points for player in table), reverse=True)
        overtaken += any(above.sent_home and not below.sent_home for above, below in pairwise(table))
    assert overtaken


def test_a_correction_that_shares_or_parts_first_place_says_so():
    event = tourney.create(None, "swiss", NAMES[:2], rounds=1, seed=1)
    (match,) = event.pair()
    assert "share first place" in str(event.record(match.id, "draw"))
    named = event.winner
    assert f"{named} finishes first." in str(event.record(match.id, win_for(named, match), correct=True))
    assert "share first place" in str(event.record(match.id, "draw", correct=True))
