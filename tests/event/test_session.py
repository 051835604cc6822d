"""Undo, batches, and several writers."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import tourney
from tests.playing import play_round
from tests.variants import refused
from tourney import TourneyError
from tourney.event.open_event import session_of


def test_undo_and_redo_work_across_restarts_and_name_what_they_do(create, reopen):
    event = create(2)
    event.rename("Ada", "Ann")
    event.add("Zoe")
    assert reopen().undo().summary == "Undid: Added Zoe"
    assert reopen().undo().summary == "Undid: Renamed Ada to Ann"
    with refused(event, "nothing to undo"):
        event.undo()
    assert reopen().redo().summary == "Redid: Renamed Ada to Ann"
    event.add("Yan")
    with refused(event, "nothing to redo"):
        event.redo()
    assert [action.summary for action in event.history(2)] == ["Added Yan", "Redid: Renamed Ada to Ann"]


def test_the_same_result_twice_is_one_action(create):
    event = create(4)
    match = event.pair()[0]
    event.record(match.id, "1-0")
    assert "already recorded" in str(event.record(match.id, "1-0"))
    with refused(event, "--correct"):
        event.record(match.id, "0-1")
    assert len(event.history()) == 3


def test_a_match_of_an_undone_draw_cannot_be_recorded_by_its_old_id(create):
    event = create(2)
    (old,) = event.pair()
    event.undo()
    event.pair()
    with refused(event, "no match"):
        event.record(old.id, "1-0")


@pytest.mark.parametrize("meanwhile", ["result", "swap"])
def test_a_stale_screen_cannot_overwrite_what_it_has_not_seen(create, reopen, meanwhile):
    screen, other = create(4), reopen()
    seen, revision = screen.pair()[0], session_of(screen).revision
    other.record(seen.id, "0-1") if meanwhile == "result" else other.swap(seen.a, seen.b)
    assert session_of(screen).revision != revision
    with refused(screen, "Someone else"):
        screen.record(seen.id, "1-0", correct=True, seen=seen)
    with refused(screen, "Someone else"):
        screen.postpone(seen.id, seen=seen)


def test_being_called_to_a_table_or_renamed_does_not_make_a_match_stale(create, reopen):
    screen, other = create(4, tables=1), reopen()
    first, seen = screen.pair()
    other.record(first.id, "1-0")
    other.rename(seen.a, "Zoe")
    assert "Zoe beat" in screen.record(seen.id, "1-0", seen=seen).summary


def test_own_only_undoes_what_came_before_opening_but_nothing_written_since(create, reopen):
    other = create(2)
    other.add("Xia")
    screen = reopen(via="app")
    screen.add("Yan")
    screen.undo(own_only=True)
    assert screen.undo(own_only=True).summary == "Undid: Added Xia"
    other.add("Zoe")
    screen.add("Wim")
    screen.undo(own_only=True)
    with refused(screen, r"\(Python\) has changed the event meanwhile: Added Zoe"):
        screen.undo(own_only=True)
    other.undo()
    with refused(screen, "meanwhile"):
        screen.redo(own_only=True)


def test_own_only_is_not_fooled_by_a_batch_that_was_rolled_back(create, reopen):
    screen = create(2)
    with pytest.raises(TourneyError), screen.batch():
        screen.add("Yan")
        screen.withdraw("Nobody")
    reopen().add("Zoe")
    with refused(screen, "meanwhile: Added Zoe"):
        screen.undo(own_only=True)


def test_own_only_is_not_fooled_by_a_restore(create, reopen, path):
    other = create(2)
    play_round(other)
    other.add("Xia")
    screen = reopen()
    tourney.restore(path)
    other.add("Zoe")
    with refused(screen, "meanwhile: Added Zoe"):
        screen.undo(own_only=True)


def test_a_batch_is_saved_at_its_end_and_survives_a_refusal_caught_inside(create, reopen):
    event, other = create(2), reopen()
    with event.batch():
        event.add("Yan")
        with pytest.raises(TourneyError):
            event.add("Zoe", "")
        assert len(other.players()) == 2
    assert [player.name for player in other.players()] == ["Ada", "Bram", "Yan"]


def test_a_rehearsal_tells_the_consequences_and_changes_nothing(create, path):
    event = create(2, rounds=1)
    (match,) = event.pair()
    before = path.read_bytes()
    with event.rehearsal():
        assert f"{match.a} finishes first" in str(event.record(match.id, "1-0"))
    assert (path.read_bytes(), event.finished) == (before, False)
    event.add("Zoe")
    assert [*path.parent.iterdir()] == [path]


def test_a_closed_event_refuses_in_words(create):
    event = create(2)
    event.close()
    for action in (event.pair, event.standings, event.undo, lambda: event.add("Zoe")):
        with refused(event, "closed"):
            action()


WRITER = """
import sys, tourney
event = tourney.open(sys.argv[1])
print(flush=True)
input()
for match in event.matches(all=True)[int(sys.argv[2]) :: 2]:
    event.record(match.id, sys.argv[3])
"""


def test_two_processes_writing_at_once_lose_nothing(create, path):
    event = create(8)
    event.pair(ahead=19)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [
        subprocess.Popen([sys.executable, "-c", WRITER, path, *job], **pipes) for job in (("0", "="), ("1", "2-2"))
    ]
    for writer in writers:
        writer.stdout.readline()
    with ThreadPoolExecutor() as pool:
        pool.map(lambda writer: writer.communicate(b"\n"), writers)
    assert [writer.returncode for writer in writers] == [0, 0]
    assert [(match.result, match.games) for match in event.matches(all=True)] == [("draw", None), ("draw", (2, 2))] * 40
    assert (len(event.history()), event.check()) == (82, [])


def test_threads_can_share_an_event(create):
    event = create(8)
    with ThreadPoolExecutor(4) as pool:
        [*pool.map(lambda match: (event.record(match.id, "draw"), event.standings()), event.pair(ahead=4))]
    assert ({player.record for player in event.standings()}, event.check()) == ({"0-5-0"}, [])
