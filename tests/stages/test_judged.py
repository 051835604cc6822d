import json
import random
import sqlite3
from collections import Counter
from itertools import combinations, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tourney
from tests.judging import ENTRIES, JUDGES, a_fair, picture, vote, vote_in_turn
from tourney import TourneyError
from tourney.event.jury import Jury
from tourney.event.office import Office
from tourney.views.fates import fate_in_words


def names(pair):
    return frozenset((pair.a, pair.b))


def test_the_votes_end_the_event_with_a_winner_who_is_never_certified(path):
    with a_fair(path, votes=36) as event:
        vote_in_turn(event, 12)
        assert (event.finished, event.winner, event.certified) == (True, "Acorn", False)
        assert event.next_pair("Ada") is None
    with tourney.open(path) as event:
        standings = event.standings()
        assert (standings.votes, standings.guaranteed_bounds, standings.confidence) == (36, False, None)
        assert "36 of 36 votes from 3 judges" in standings.summary and "estimated" in standings.summary
        assert sum(entry.judged for entry in standings) == 72 and min(entry.judged for entry in standings) >= 3
        assert all(entry.proved_ranks is None and entry.rank_range for entry in standings)
        assert event.check() == []
        event.set(votes=40)
        assert not event.finished and event.next_pair("Ada")


@pytest.mark.parametrize("given", [{}, {"goal": "ranking"}, {"floor": True}, {"top": 2}])
def test_a_judge_sees_each_pair_once_and_then_has_nothing_to_do(given):
    event = a_fair(entries=ENTRIES[:5], judges=["Ada"], **given)
    seen = [names(pair) for pair in iter(lambda: vote(event, "Ada"), None)]
    assert Counter(seen) == Counter(map(frozenset, combinations(ENTRIES[:5], 2)))
    assert any("seen every pair" in note for note in event.standings().notes)
    assert any("taste of 1 judge" in note for note in event.standings().notes)


def test_asking_again_gives_the_same_pair_and_leaves_no_history(path):
    with a_fair(path) as event:
        pair, actions = event.next_pair("Ada"), len(event.history())
    with tourney.open(path) as event:
        assert event.next_pair("ada") == pair and len(event.history()) == actions
        assert not names(event.next_pair("Bram")) & names(pair)


def test_a_vote_counts_once_and_changes_only_as_a_correction():
    event = a_fair()
    pair = vote(event, "Ada")
    assert "already recorded" in str(event.vote(pair.id, min(pair.a, pair.b)))
    with pytest.raises(TourneyError, match="already voted"):
        event.vote(pair.id, max(pair.a, pair.b))
    assert "(was: " in str(event.vote(pair.id, None, correct=True))
    assert [(each.choice, each.winner) for each in event.votes()] == [("tie", None)]


@pytest.mark.parametrize("pair_id", [99, 0, -1, True, "1", None, 10**30])
def test_a_pair_that_was_not_handed_out_takes_no_vote(pair_id):
    event = a_fair()
    event.next_pair("Ada")
    with pytest.raises(TourneyError, match="no pair"):
        event.vote(pair_id, "tie")


def test_an_entry_called_tie_can_win():
    event = a_fair(entries=["Tie", "Skip"])
    event.vote(event.next_pair("Ada").id, "tie")
    assert event.votes()[0].winner == "Tie"


def test_undo_takes_back_a_vote_and_the_pair_is_theirs_again():
    event = a_fair()
    first = vote(event, "Ada")
    second = event.next_pair("Ada")
    event.undo()
    assert event.next_pair("Ada") == first and event.standings().votes == 0
    event.redo()
    assert event.next_pair("Ada") == second


def test_on_a_floor_each_pair_has_the_entry_just_seen_and_a_skip_keeps_it():
    event = a_fair(floor=True)
    pairs = [vote(event, "Ada") for _ in range(6)]
    assert all(after.a == before.b for before, after in pairwise(pairs))
    event.vote((skipped := event.next_pair("Ada")).id, "skip")
    assert event.next_pair("Ada").a == skipped.a == pairs[-1].b and event.next_pair("Ada").b != skipped.b
    event.withdraw(skipped.a)
    assert skipped.a not in names(event.next_pair("Ada"))


def test_skips_do_not_count_and_an_entry_that_nobody_finds_is_pointed_out():
    event, sent = a_fair(), 0
    for judge in JUDGES * 14:
        pair = event.next_pair(judge)
        sent += (missing := "Heron" in names(pair))
        event.vote(pair.id, "skip" if missing else min(pair.a, pair.b))
    assert event.standings().votes == 42 - sent and sent <= 12
    assert any(note.startswith("Skipped more often than judged: Heron") for note in event.standings().notes)
    assert "another 10" in event.standings().notes[-1]


def test_an_abandoned_pair_holds_up_nobody():
    event = a_fair(votes=30)
    left = event.next_pair("Chen")
    vote_in_turn(event, 15, JUDGES[:2])
    assert event.finished and min(entry.judged for entry in event.standings()) >= 3
    with pytest.raises(TourneyError, match="set it to more votes"):
        event.vote(left.id, left.a)


def test_a_conflict_lapses_the_pair_keeps_the_entry_away_and_sets_aside_earlier_votes():
    event = a_fair(entries=ENTRIES[:4])
    earlier = [vote(event, "Ada") for _ in range(3)]
    held = event.next_pair("Ada")
    on_it = sum(held.a in names(pair) for pair in earlier)
    assert on_it and "no longer" in str(event.conflict("Ada", held.a))
    assert event.standings().votes == 3 - on_it
    with pytest.raises(TourneyError, match="lapsed"):
        event.vote(held.id, held.a)
    later = [*iter(lambda: vote(event, "Ada"), None)]
    assert all(held.a not in names(pair) for pair in later) and event.standings().votes == 3
    event.conflict("Ada", held.a, cancel=True)
    assert event.standings().votes == 3 + on_it


def test_a_judge_is_never_shown_the_entry_of_their_own_name():
    event = a_fair(entries=["ada", "Badger", "Comet"])
    assert [names(pair) for pair in iter(lambda: vote(event, "Ada"), None)] == [{"Badger", "Comet"}]


def test_a_late_entry_catches_up_first_and_can_win():
    event = a_fair()
    vote_in_turn(event, 8)
    event.add("Aardvark")
    assert all("Aardvark" in names(pair) for pair in vote_in_turn(event, 1))
    vote_in_turn(event, 8)
    assert event.standings()[0].name == "Aardvark"


def test_an_entry_that_nobody_has_seen_never_wins():
    event = a_fair()
    event.vote((pair := event.next_pair("Ada")).id, "tie")
    event.finish()
    assert event.winner in names(pair)


def test_a_withdrawn_entry_leaves_the_pairs_and_the_ranking_and_returns_with_its_votes():
    event = a_fair()
    vote_in_turn(event, 8)
    event.withdraw("Acorn")
    assert all("Acorn" not in names(pair) for pair in vote_in_turn(event, 3))
    assert [event.standings()[place].name for place in (0, -1)] == ["Badger", "Acorn"]
    with pytest.raises(TourneyError, match="Withdraw it instead"):
        event.remove("Acorn")
    event.return_("Acorn")
    assert event.standings()[0].name == "Acorn"


def test_a_judge_who_leaves_keeps_their_votes_unless_they_are_discarded():
    event = a_fair(judges=[*JUDGES, "Dara"])
    vote_in_turn(event, 2)
    event.remove_judges("Ada", "Dara")
    assert [(judge.name, judge.status) for judge in event.judges()][::2] == [("Ada", "left"), ("Chen", "active")]
    assert len(event.judges()) == 3 and event.next_pair("Ada") is None and event.standings().votes == 6
    event.remove_judges("Ada", discard_votes=True)
    assert event.standings().votes == 4
    event.add_judges("ada")
    assert event.standings().votes == 6 and event.next_pair("Ada")


def test_a_judge_who_votes_backwards_is_pointed_out_and_does_not_decide():
    event = a_fair(judges=[*JUDGES, "Dara"], goal="ranking")
    for _ in range(20):
        vote_in_turn(event, 1)
        vote(event, "Dara", max)
    assert [judge.name for judge in event.judges() if judge.disagrees] == ["Dara"]
    assert event.judges()[3].agreement < 0.2 < 0.8 < event.judges()[0].agreement
    assert [entry.name for entry in event.standings()][:3] == ENTRIES[:3]
    assert any(note.endswith("count for little: Dara.") for note in event.standings().notes)


def test_one_judge_who_sees_everything_gives_less_certainty_than_as_many_votes_from_many():
    def chance(judges):
        event = a_fair(judges=judges)
        vote_in_turn(event, 28 // len(judges), judges)
        return event.standings()[0].chance

    assert chance(["Ada"]) < chance([f"Judge {number}" for number in range(14)]) - 0.1


def test_the_organizer_is_told_when_more_votes_would_change_little():
    event, rng = a_fair(judges=(judges := [*JUDGES, "Dara", "Eli"])), random.Random(3)
    for judge in judges * 3:
        vote(event, judge, lambda *pair: rng.choice(pair))
    assert event.standings().notes[-1].startswith("More votes still matter: another 10 have an estimated")
    vote_in_turn(event, 10, judges)
    assert event.standings().notes[-1].startswith("More votes would change little")


@pytest.mark.parametrize(("given", "sizes"), [({"top": 3}, [3, 5]), ({"tiers": [2, 2, 4]}, [2, 2, 4])])
@pytest.mark.parametrize("format_", ["judged", "peer"])
def test_top_and_tiers_cut_the_ranking_and_are_estimates(format_, given, sizes):
    if format_ == "judged":
        vote_in_turn(event := a_fair(votes=60, **given), 20)
    else:
        event = tourney.create(None, "peer", ENTRIES, seed=1, bundle=6, **given)
        for bundle in event.bundles():
            assert all(entry.tier is None for entry in event.standings())
            event.rank(bundle.grader, sorted(entry.name for entry in bundle.entries))
    standings = event.standings()
    assert standings.tiers == sizes and not standings.certified and "An estimated" in standings.summary
    expected = [tier for tier, size in enumerate(sizes, 1) for _ in range(size)]
    assert [entry.tier for entry in sorted(standings, key=lambda entry: entry.name)] == expected
    assert all(sum(entry.tier_chances) == pytest.approx(1) for entry in standings)
    assert all(fate_in_words(entry, standings).startswith("judged") for entry in standings)
    event.set(tiers=None, top=1)
    assert event.standings().tiers == [1, 7] and event.check() == []


@pytest.mark.parametrize("format_", ["judged", "peer"])
def test_tiers_that_do_not_fit_are_refused_before_anyone_judges(format_):
    event = tourney.create(None, format_, seed=1, top=9)
    event.add(ENTRIES)
    with pytest.raises(TourneyError, match="A top 9 needs more"):
        event.bundles() if format_ == "peer" else (event.add_judges("Ada"), event.next_pair("Ada"))


def test_other_formats_and_judging_refuse_each_other_s_actions():
    event = a_fair()
    for action in (
        event.pair,
        event.bundles,
        lambda: event.add_stage(2),
        lambda: event.played("Acorn", "Comet", "1-0"),
    ):
        with pytest.raises(TourneyError, match=r"votes, not matches|no matches"):
            action()
    for format_ in ("peer", "elimination"):
        with pytest.raises(TourneyError, match="--format judged"):
            tourney.create(None, format_).add_judges("Ada")
    with pytest.raises(TourneyError, match="one judge's"):
        event.set(goal="favourite")


def test_the_whole_event_goes_through_json_with_its_files_and_plays_on(tmp_path):
    event = a_fair()
    event.attach("Acorn", picture(tmp_path / "acorn.png"))
    vote_in_turn(event, 3)
    event.conflict("Ada", "Comet")
    event.export(out := tmp_path / "fair.json")
    with tourney.import_event(None, out) as again:
        assert again.standings() == event.standings() and Office(again).dump() == Office(event).dump()
        assert vote(again, "Ada").id == 10
    document = json.loads(out.read_text("utf-8"))
    document["contents"][0]["content"] = "AAAA"
    out.write_text(json.dumps(document))
    with pytest.raises(TourneyError, match="does not match its digest"):
        tourney.import_event(None, out)


def test_check_finds_a_winner_or_a_picture_that_was_tampered_with(path, tmp_path):
    with a_fair(path, votes=24) as event:
        event.attach("Acorn", picture(tmp_path / "acorn.png"))
        vote_in_turn(event, 8)
    for sql, fault in (
        ("UPDATE ending SET winner_id = 8", "stored winner"),
        ("UPDATE contents SET content = x'00'", "kept"),
    ):
        with sqlite3.connect(path) as db:
            db.execute(sql)
        db.close()
        with tourney.open(path) as event:
            assert fault in event.check()[0]


def test_a_restore_brings_back_the_votes_and_the_judges_links(path):
    with a_fair(path) as event:
        vote_in_turn(event, 4)
        links = event.links()
    tourney.restore(path)
    with tourney.open(path) as event:
        assert event.standings().votes == 10 and event.links() == links and [*links] == JUDGES


@settings(max_examples=25)
@given(
    st.lists(
        st.tuples(st.integers(0, 15), st.sampled_from(JUDGES), st.sampled_from(ENTRIES[:5])), min_size=15, max_size=40
    )
)
def test_any_untidy_event_stays_sound(steps):
    event = a_fair(entries=ENTRIES[:4], votes=12, floor=len(steps) % 2 == 0)
    for step, judge, entry in steps:
        actions = [
            *(event.undo, event.redo, event.finish, event.reopen),
            *(
                lambda e=entry, act=act: act(e)
                for act in (event.withdraw, event.return_, Office(event).add_new, event.remove)
            ),
            lambda j=judge, e=entry: event.conflict(j, e),
            lambda j=judge: event.remove_judges(j, discard_votes=True),
            lambda j=judge: event.next_pair(j),
            lambda j=judge: vote(event, j, lambda *_: "skip"),
        ]
        try:
            actions[step]() if step < len(actions) else vote(event, judge)
        except TourneyError as refusal:
            assert "damaged" not in str(refusal)
    votes = event.votes()
    assert len({(each.judge, names(each)) for each in votes}) == len(votes)
    assert event.check() == [] and event.standings().votes == sum(judge.votes for judge in event.judges())


def test_a_judge_who_skips_their_way_to_a_friend_is_named_and_the_entries_are_not_blamed():
    event = a_fair()
    vote_in_turn(event, 8, JUDGES[:2])
    while vote(event, "Chen", lambda *pair: "Heron" if "Heron" in pair else "skip"):
        pass
    notes = event.standings().notes
    assert "Skipping most pairs, and so choosing what they vote on: Chen." in notes
    assert not any(note.startswith("Skipped") for note in notes) and event.standings()[0].name == "Acorn"


def test_an_entry_s_table_is_its_location():
    event = a_fair()
    event.set_player("Acorn", table=16)
    assert Jury(event).showing(1).entry.location == "16"
    assert event.players()[0].attributes == {"location": "16"}


@pytest.mark.parametrize("own_tastes", [True, False])
def test_judges_who_each_have_their_own_order_bring_a_warning(own_tastes):
    event, rng = a_fair(entries=(entries := [f"Entry {number:02}" for number in range(14)])), random.Random(1)
    orders = {judge: rng.sample(entries, 14) if own_tastes else entries for judge in JUDGES}
    for judge in JUDGES * 30:
        vote(event, judge, lambda *pair, judge=judge: min(pair, key=orders[judge].index))
    assert any("tastes differ widely" in note for note in event.standings().notes) == own_tastes


def test_renaming_an_entry_after_a_judge_sets_their_votes_on_it_aside_and_reopens_the_event():
    vote_in_turn(event := a_fair(votes=30), 10)
    assert "open again" in str(event.rename("Acorn", "Ada"))
    assert event.standings().votes < 30 and event.check() == []
