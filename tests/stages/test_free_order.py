"""An event in free order, through the public API."""

import csv
import random
import shutil
from itertools import count

import pytest

import tourney
from tests.event import invariants
from tests.playing import by_ladder
from tests.temptations import evenings
from tests.variants import edit_by_hand
from tourney import TourneyError
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.files.read.results import read_results
from tourney.views.fates import fate_in_words

NAMES = ["Ada", "Bram", "Chen", "Dara"]


@pytest.fixture
def office(tmp_path):
    with tourney.create(tmp_path / "office.tourney", players=NAMES, schedule="free", seed=1) as event:
        yield event
        assert event.check() == []


def standing(event, name):
    return next(player for player in event.standings() if player.name == name)


def beat_until_out(event, winner, loser):
    for games in range(1, 40):
        if loser in event.played(winner, loser, "1-0").went_out:
            return games
    raise AssertionError("still in")


def refused(event, match, action, *arguments, **options):
    before = Office(event).dump(), session_of(event).revision
    with pytest.raises(TourneyError, match=match):
        action(*arguments, **options)
    assert (Office(event).dump(), session_of(event).revision) == before


def log(folder, rows, name="games.csv"):
    (path := folder / name).write_text("a,b,result\n" + "".join(",".join(row) + "\n" for row in rows))
    return path


def season(games, seed=0):
    rng, play = random.Random(seed), by_ladder(NAMES, step=150, seed=seed)
    return [(a, b, play(a, b)) for a, b in (rng.sample(NAMES, 2) for _ in range(games))]


def test_any_two_play_and_nothing_is_called_a_round(office):
    said = [office.standings().summary, str(office.played("ada", "Bram", "11-7"))]
    said += [str(office.record(office.pair()[0].id, "draw")), str(office.postpone(office.matches()[0].id))]
    beat_until_out(office, "Ada", "Bram")
    said += [str(office.withdraw("Chen", "Dara", open_match="void")), *(a.summary for a in office.history())]
    table = office.standings()
    said += [table.summary, *(f"{fate_in_words(p, table)} {p.reason}" for p in table)]
    assert said[1] == "Ada beat Bram 11-7."
    assert [sentence for sentence in said if "round" in sentence.casefold()] == []


def test_bad_games_are_refused(office):
    office.withdraw("Dara")
    refused(office, "no player called “Bran”. Did you mean Bram", office.played, "Ada", "Bran", "1-0")
    refused(office, "Ada twice", office.played, "Ada", "ADA", "1-0")
    refused(office, "is not a result", office.played, "Ada", "Bram", "won")
    refused(office, "Dara has withdrawn", office.played, "Ada", "Dara", "1-0")
    refused(office, "has no rounds", office.skip, "Ada")
    refused(office, "has no rounds", office.pair, 2)
    refused(office, "rounds does not apply", office.set, rounds=3)
    refused(office, "count must be", office.suggest, 0)
    office.finish()
    refused(office, "is finished", office.played, "Ada", "Bram", "1-0")
    assert office.suggest() == []


@pytest.mark.parametrize("settings", [{"rounds": 5}, {"bounds": "published"}, {"format": "race", "rounds": 3}])
def test_settings_that_need_rounds_are_refused(settings):
    with pytest.raises(TourneyError, match=r"no setting|need rounds"):
        tourney.create(None, schedule="free", **settings)


def test_in_rounds_played_fills_the_earliest_open_match_from_either_side():
    with tourney.create(None, players=NAMES[:2], seed=1) as event:
        refused(event, "no open match", event.played, "Ada", "Bram", "1-0")
        first, second = event.pair(ahead=1)
        event.played(first.b, first.a, "3-1")
        event.played(second.b, second.a, "a-absent")
        assert [(m.result, m.games) for m in event.matches(all=True)] == [("0-1", (1, 3)), ("b-absent", None)]
        refused(event, "in rounds", event.suggest)


def test_suggestions_are_distinct_and_store_nothing(office):
    beat_until_out(office, "Ada", "Dara")
    office.check_out("Chen")
    revision = session_of(office).revision
    assert [{match.a, match.b} for match in office.suggest(9)] == [{"Ada", "Bram"}]
    assert sorted(sorted((m.a, m.b)) for m in office.suggest(9, "Dara")) == [["Ada", "Dara"], ["Bram", "Dara"]]
    assert (office.suggest(9), session_of(office).revision) == (office.suggest(9), revision)


def test_pair_books_the_idle_up_to_the_tables_and_blocks_nothing(office):
    office.set(tables=1)
    (booked,) = office.pair()
    assert office.pair() == [booked]
    assert {booked.a, booked.b} not in [{match.a, match.b} for match in office.suggest(9)]
    one, other = (name for name in NAMES if name not in (booked.a, booked.b))
    beat_until_out(office, one, other)
    office.played(booked.b, booked.a, "2-0")
    assert [m.games for m in office.matches(all=True) if m.id == booked.id] == [(0, 2)]


def test_the_order_in_which_booked_results_come_changes_no_evidence(office):
    for game in season(30):
        office.played(*game)
    booked, evidence = Office(office).book(8), []
    results = [(match.id, ("1-0", "0-1")[match.id % 3 == 0]) for match in booked]
    for order in (results, results[::-1]):
        with office.rehearsal():
            for result in order:
                office.record(*result)
            evidence.append({player.name: player.evidence_against for player in office.standings()})
    assert evidence[0] == pytest.approx(evidence[1]) and any(evidence[0].values())


def test_sorting_a_log_cannot_put_a_loss_on_the_larger_of_two_stakes(tmp_path):
    def evidence(results):
        with tourney.create(None, players=NAMES[:2], schedule="free", seed=1) as event:
            for _ in range(7):
                event.played("Ada", "Bram", "1-0")
            Office(event).book(2)
            event.played("Ada", "Bram", "1-0")
            assert len(Office(event).book(1)) == 2
            event.import_results(log(tmp_path, [("Ada", "Bram", result) for result in results]), as_evidence=True)
            return standing(event, "Bram").evidence_against

    assert evidence(["1-0", "0-1"]) == evidence(["0-1", "1-0"]) > 0


def test_a_correction_is_previewed_and_a_void_counts_as_a_win(office):
    for games in count(1):  # noqa: B007
        Office(office).book_pair("Ada", "Bram")
        if office.played("Ada", "Bram", "1-0").went_out:
            break
    assert (standing(office, "Bram").behind > 0, standing(office, "Chen").behind) == (True, 0)
    last, evidence = office.matches(all=True)[-1], []
    for result in ("1-0" if last.a == "Bram" else "0-1", "void"):
        with office.rehearsal():
            assert office.record(last.id, result, correct=True).came_back == ("Bram",)
            evidence.append(standing(office, "Bram").evidence_against)
    assert evidence[0] == evidence[1]
    assert (office.undo().came_back, office.standings().games) == (("Bram",), games - 1)


def test_nobody_is_out_on_account_of_a_leaver_and_a_pardon_starts_afresh(office):
    beat_until_out(office, "Ada", "Bram")
    assert office.withdraw("Ada").came_back == ("Bram",)
    assert office.return_("Ada").went_out == ("Bram",)
    office.reinstate("Bram")
    assert (standing(office, "Bram").evidence_against, standing(office, "Bram").behind) == (0, 0)
    assert beat_until_out(office, "Ada", "Bram") > 3


@pytest.mark.parametrize("jobs", [1, 4])
def test_a_run_certifies_the_best_and_leaves_no_more_open_than_it_has_jobs(office, jobs):
    report = office.run(by_ladder(NAMES, step=300, seed=2), jobs=jobs)
    assert (office.winner, office.certified, office.standings().games) == ("Ada", True, report.recorded)
    assert sum(match.is_open for match in office.matches(all=True)) < 2 * jobs


def test_a_log_counts_only_as_evidence_and_in_any_order(tmp_path):
    rows = season(150)

    def imported(rows, **options):
        with tourney.import_event(None, log(tmp_path, rows), schedule="free", **options) as event:
            assert (event.check(), event.import_remarks) == ([], ())
            return {p.name: (p.contender, p.evidence_against, p.behind) for p in event.standings()}

    assert set(imported(rows).values()) == {(True, 0, 0)}
    assert imported(rows, as_evidence=True) == imported(sorted(rows, key=lambda row: row[::-1]), as_evidence=True)
    assert not imported(rows, as_evidence=True)["Dara"][0]
    assert not read_results(log(tmp_path, rows)).has_rounds
    with pytest.raises(TourneyError, match="--schedule free"):
        tourney.import_event(None, log(tmp_path, rows), as_evidence=True)


@pytest.mark.parametrize(("name", "order"), [("games.csv", list), ("games.csv", sorted), ("longer.csv", list)])
def test_a_grown_log_adds_only_its_new_rows(office, tmp_path, name, order):
    rows = season(40)
    office.import_results(log(tmp_path, rows[:25]), as_evidence=True)
    assert (
        office.import_results(log(tmp_path, order(rows), name)).summary == f"Loaded 15 games from {name}, as evidence"
    )
    assert office.import_results(log(tmp_path, order(rows), name)).summary == "Loaded no new games"
    with tourney.import_event(None, log(tmp_path, rows), schedule="free", as_evidence=True) as whole:
        for player in whole.standings():
            ours = standing(office, player.name)
            assert ours.record == player.record
            assert not ours.contender or ours.evidence_against == player.evidence_against
    office.undo()
    assert office.standings().games == 25


def test_another_log_is_never_mistaken_for_a_grown_one(office, tmp_path):
    rows = season(12)
    office.import_results(log(tmp_path, rows))
    refused(office, "lacks 1 game that it had", office.import_results, log(tmp_path, rows[:-1]))
    refused(office, "lacks 1 game that games.csv had", office.import_results, log(tmp_path, rows[:-1], "old.csv"))
    refused(office, "in another order", office.import_results, shuffled := log(tmp_path, rows[::-1], "b.csv"))
    assert office.import_results(shuffled, grown=True).summary == "Loaded no new games"
    office.import_results(shuffled, grown=False)
    office.import_results(log(tmp_path, season(5, seed=1), "next week.csv"))
    assert office.standings().games == 29


def test_a_result_may_be_corrected_in_the_event_and_in_the_log(office, tmp_path):
    rows = [("Ada", "Bram", "1-0"), ("Chen", "Dara", "1-0")]
    office.import_results(log(tmp_path, rows))
    office.record(1, "draw", correct=True)
    for version in (rows, [("Bram", "Ada", "draw"), rows[1]]):
        assert office.import_results(log(tmp_path, version)).summary == "Loaded no new games"


def test_a_log_can_be_vouched_for_later_and_only_as_a_whole(office, tmp_path):
    losses, wins = [("Bram", "Ada", "1-0")] * 15, [("Ada", "Bram", "1-0")] * 45
    office.import_results(log(tmp_path, losses))
    assert "no evidence" in office.standings().notes[0]
    assert office.import_results(log(tmp_path, losses + wins), as_evidence=True).went_out == ("Bram",)
    assert office.undo().came_back == office.redo().went_out == ("Bram",)
    assert not any("no evidence" in note for note in office.standings().notes)


def test_loading_again_advises_undo_only_if_it_changed_something(office, tmp_path):
    rows = season(12)
    office.import_results(log(tmp_path, rows[:8]))
    actions = len(office.history())
    idle = " ".join(office.import_results(log(tmp_path, rows[:8])).consequences)
    assert len(office.history()) == actions and "--new" in idle and "undo" not in idle
    grown = " ".join(office.import_results(log(tmp_path, rows)).consequences)
    assert "undo this" in grown and "evidence" not in grown
    vouched = " ".join(office.import_results(log(tmp_path, rows), as_evidence=True).consequences)
    assert "undo this" in vouched and "The whole log now counts as evidence" in vouched


@pytest.mark.parametrize("days", [False, True])
def test_newcomers_and_leavers_leave_what_a_replay_from_the_start_would(path, days):
    with evenings() as next_day, tourney.create(path, players=NAMES, schedule="free", seed=1) as event:
        for game in season(70):
            event.played(*game)
            if days:
                next_day()
        changes = [lambda: event.add("Eli"), lambda: event.played("Eli", "Ada", "0-1"), event.undo, event.undo]
        for change in [*changes, lambda: event.withdraw("Dara"), lambda: event.withdraw("Bram")]:
            change()
            kept = event.standings(), event.suggest(3)
            copy = path.with_name("copy.tourney")
            shutil.copy(path, copy)
            edit_by_hand(copy, "DROP TABLE cache")
            with tourney.open(copy) as afresh:
                assert (afresh.standings(), afresh.suggest(3), afresh.check()) == (*kept, [])


def test_a_bad_row_loads_nothing(office, tmp_path):
    good = ("Ada", "Bram", "1-0")
    for row, cause in [
        (("Ada", "Eli", "1-0"), "row 3: There is no player called “Eli”.*--add-players"),
        (("Ada", "ada", "1-0"), "row 3: .* both sides"),
        (("Ada", "Chen", "banana"), "row 3"),
    ]:
        refused(office, cause, office.import_results, log(tmp_path, [good, row]))
    office.import_results(log(tmp_path, [good, ("Ada", "Eli", "1-0")]), add_players=True)
    assert standing(office, "Eli").losses == 1


@pytest.mark.parametrize("schedule", ["free", "rounds"])
def test_a_log_fills_open_matches_once(tmp_path, schedule):
    with tourney.create(None, players=NAMES, schedule=schedule, seed=1) as event:
        rows = [(match.b, match.a, "2-0") for match in event.pair()]
        event.import_results(log(tmp_path, rows[:1]))
        event.import_results(log(tmp_path, rows))
        assert [match.games for match in event.matches(all=True)] == [(0, 2)] * 2
        if schedule == "rounds":
            refused(event, "row 4: .* no open match", event.import_results, log(tmp_path, [*rows, rows[0]]))
        assert event.check() == []


def test_exports_show_no_rounds_and_come_back(office, tmp_path):
    office.import_results(log(tmp_path, season(20)), as_evidence=True)
    office.played("Ada", "Bram", "3-1")
    office.record(office.pair()[0].id, "draw")
    invariants.assert_commands_and_exports_agree(office, tmp_path)
    office.export(page := tmp_path / "report.html")
    words = page.read_text("utf-8").partition("</style>")[2].casefold()
    assert "22 games" in words and " round" not in words and ">round" not in words
    office.export(matches := tmp_path / "matches.csv", "matches")
    assert {row["round"] for row in csv.DictReader(matches.read_text("utf-8-sig").splitlines())} == {""}
    with tourney.import_event(None, matches, schedule="free") as copy:
        assert {p.name: p.record for p in copy.standings()} == {p.name: p.record for p in office.standings()}
    refused(office, "no rounds", office.export, page, "pairings")


@pytest.mark.parametrize(("rank_by", "first"), [(None, "Ada"), ("points", "Chen")])
def test_playing_more_does_not_top_the_table_unless_points_rank(rank_by, first):
    with tourney.create(None, players=NAMES, schedule="free", rank_by=rank_by) as event:
        for game in [("Ada", "Chen", "1-0")] * 3 + [("Chen", "Dara", "1-0"), ("Dara", "Chen", "draw")] * 3:
            event.played(*game)
        assert event.standings()[0].name == first


def test_those_who_are_out_are_booked_only_if_everyone_plays_on(office):
    beat_until_out(office, "Ada", "Dara")
    assert len(office.pair()) == 1
    office.set(keep_playing=True)
    assert (len(office.pair()), len(office.suggest(99))) == (2, 4)


def test_borda_never_has_a_pair_booked_twice_and_notices_a_new_length():
    with tourney.create(None, "borda", NAMES[:3], schedule="free", seed=1) as event:
        assert len(Office(event).book(8)) == len(Office(event).book(8)) == 3
        event.played("Ada", "Bram", "1-0")
        with event.rehearsal():
            assert "cannot be certified" in str(event.set(best_of=3))
        event.run(by_ladder(NAMES, step=400, seed=2), jobs=8)
        assert (event.winner, event.certified, event.check()) == ("Ada", True, [])
