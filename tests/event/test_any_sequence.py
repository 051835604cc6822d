"""Random sequences of every action, under every rule. TOURNEY_SEQUENCES=20 makes it a long run."""

import math
import os
import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import Phase, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test

import tourney
from tests.event import invariants
from tests.playing import NAMES, by_ladder
from tests.variants import PUBLISHED, TIERED, VARIANTS, edit_by_hand, names_in, open_matches
from tourney import TourneyError
from tourney.domain.errors import EventFileError
from tourney.event.office import Office
from tourney.event.open_event import session_of
from tourney.evidence.published import PublishedTest
from tourney.formats import FORMATS
from tourney.runner import MatchFailedError

SEQUENCES = int(os.environ.get("TOURNEY_SEQUENCES", "2"))
STEPS = 12 if SEQUENCES < 5 else 30
MOST_UNDONE_AT_ONCE = 12  # a longer stretch of play is too slow to go back and forth over at every step
MOST_PLAYED_AT_THE_END = 60
RULES = (
    VARIANTS
    | TIERED
    | {f"{name}-free": {"format": name, "schedule": "free", "confidence": 0.6} for name in ("elimination", "borda")}
)
EVERYONE = [*NAMES, "Ivo", "Juno"]

picks = st.integers(0, 999)
results = st.sampled_from(["1-0", "0-1", "draw", "2-1", "0-2", "a-absent", "b-absent", "both-absent", "void"])
tables = st.sampled_from([None, 1, 2, 3])


class AnEvent(RuleBasedStateMachine):
    def __init__(self, chosen, seen):
        super().__init__()
        self.chosen, self.seen = chosen, seen
        self.folder = Path(tempfile.mkdtemp())
        self.event, self.log = None, []
        self.undoable, self.redoable = [], []  # the tables as each undo or redo must leave them

    # The simplest example, which Hypothesis tries first, goes far enough to put someone out.
    @initialize(
        players=st.sampled_from([4, 2, 3, 5, 6, 7]),
        rounds=st.sampled_from([30, 0, 3, 10, 20]),
        seed=picks,
        tables=tables,
        lenient=st.booleans(),
        opening=st.sampled_from([3, 0, 2]),
    )
    def create(self, players, seed, tables, lenient, rounds, opening):
        chosen = self.chosen | (
            {"epsilon": 0.3} if lenient and "epsilon" in FORMATS[self.chosen["format"]].settings else {}
        )
        path = self.folder / "club.tourney"
        if opening and chosen["format"] == "round-robin":
            players = max(players, 6)  # so that the next round has a pair who are free while a match is still on
        self.event = tourney.create(path, players=NAMES[:players], seed=seed, tables=tables, **chosen)
        self.play = by_ladder(EVERYONE, step=500, seed=seed)
        if opening:
            self.attempt(self.event.set, tables=1)
            self.play_at_tables(pick=0, matches=1, ahead=0)
            self.attempt(self.event.set, tables=None)
            self.play_at_tables(pick=0, matches=max(players // 2 - 2, 0), ahead=1)
            self.attempt(self.event.set, tables=tables)
            self.run_bots(jobs=opening, matches=2)
            if "schedule" in chosen:
                self.played(0, 1, "2-1")
                self.load_a_log([(0, 1, "1-0")], as_evidence=True, afresh=False)
        self.play_rounds(rounds if "confidence" in chosen else rounds % 8)

    def teardown(self):
        try:
            if self.event is not None and sys.exception() is None:
                self.run_bots(jobs=3, matches=MOST_PLAYED_AT_THE_END)
                self.all_is_well()
                self.undo_everything_and_redo_it()
                self.all_is_well()
        finally:
            if self.event is not None:
                self.event.close()
            shutil.rmtree(self.folder)

    def attempt(self, action, *arguments, **options):
        """Returns None for a refusal."""
        before, on_disk, entries = (
            Office(self.event).dump(),
            self.event.path.read_bytes(),
            session_of(self.event).revision[0],
        )
        try:
            change = action(*arguments, **options)
        except TourneyError as refusal:
            assert not isinstance(refusal, EventFileError)
            assert (Office(self.event).dump(), self.event.path.read_bytes()) == (before, on_disk)
            return None
        after = Office(self.event).dump()
        if session_of(self.event).revision[0] == entries:
            assert after == before
        else:
            self.undoable.append((before, session_of(self.event).revision[0] - entries))
            self.redoable.clear()
        comeback = bool(getattr(change, "came_back", ())) or "In doubt again" in str(change)
        self.seen.update(comeback=comeback, ending=self.event.finished)
        self.seen.update(elimination=bool(after["eliminations"]), certified=self.event.certified)
        self.seen.update(called="Next on table" in str(change))
        return change

    def player(self, pick, status=None):
        players = self.event.players()
        names = [p.name for p in players if p.status == status] or [p.name for p in players] or ["Nobody"]
        return names[pick % len(names)]

    def checked_pair(self, ahead=0):
        drawn = self.event.round
        matches = self.event.pair(ahead)
        players = {player.name: player for player in self.event.players()}
        checked_in = {row["name"] for row in Office(self.event).dump()["players"] if row["status"] == "active"}
        for match in matches:
            for name in names_in([match] * (match.round > drawn)):
                assert name in checked_in
                assert match.round not in players[name].skips
        later = max(drawn, Office(self.event).current_round())
        self.seen.update(ahead=self.event.round > later)
        self.seen.update(called_as_drawn=any(match.round > later and match.state == "playing" for match in matches))
        return matches

    @rule(rounds=st.sampled_from([1, 1, 2, 6, 15]))
    def play_rounds(self, rounds):
        def play(rounds):
            with self.event.batch():
                for _ in range(rounds):
                    if self.event.finished:
                        return
                    current = self.checked_pair()
                    for match in current:
                        if match.is_open and match.round == current[0].round and not self.event.finished:
                            self.event.record(match.id, self.play(EVERYONE[match.a_id % 10], EVERYONE[match.b_id % 10]))

        self.attempt(play, max(rounds - 1, 0))
        self.attempt(play, min(rounds, 1))

    @rule(ahead=st.sampled_from([0, 0, 0, 2]))
    def pair(self, ahead):
        self.attempt(self.checked_pair, ahead)

    @rule(pick=picks, matches=st.integers(1, 4), ahead=st.sampled_from([1, 0, 3]))
    def play_at_tables(self, pick, matches, ahead):
        """Drawing ahead in mid-round can call a match in the very action that draws it."""
        self.pair(0)
        for _ in range(matches):
            if playing := [match for match in self.event.matches() if match.state == "playing"]:
                self.attempt(self.event.record, playing[pick % len(playing)].id, "draw")
                invariants.assert_tables_are_in_order(self.event)
        self.pair(ahead)

    @rule(jobs=st.sampled_from([3, 2, 8]), matches=st.sampled_from([2, 5, 12]))
    def run_bots(self, jobs, matches):
        ids, started = {player.name: player.id for player in self.event.players()}, []

        def play(a, b):
            started.append(a)
            return "1-0" if ids[a] < ids[b] else "0-1"

        def stop():
            return len(started) >= matches

        def run():
            # What was played before a round that cannot be drawn stays saved.
            try:
                report = self.event.run(play, jobs=jobs, stop=stop)
            except TourneyError as refusal:
                assert not isinstance(refusal, EventFileError | MatchFailedError)
                assert "tourney check" not in str(refusal)
            else:
                self.seen.update(bots=report.recorded > 1 and self.event.settings.tables != 1)

        self.attempt(run)

    @rule(pick=picks, result=st.none() | results)
    def record_or_postpone(self, pick, result):
        self.pair(0)
        if waiting := open_matches(self.event):
            match = waiting[pick % len(waiting)]
            arguments = (self.event.postpone, match.id) if result is None else (self.event.record, match.id, result)
            self.attempt(*arguments, seen=match)

    @rule(pick=picks, result=results, postponed=st.booleans())
    def correct(self, pick, result, postponed):
        if matches := (postponed and self.event.postponed()) or self.event.matches(all=True):
            match, before = matches[pick % len(matches)], invariants.view(self.event)
            try:
                with self.event.rehearsal():
                    foretold = self.event.record(match.id, result, correct=True)
            except TourneyError:
                foretold = None
            assert invariants.view(self.event) == before
            assert self.attempt(self.event.record, match.id, result, correct=True) == foretold
            assert [(m.id, m.a, m.b) for m in self.event.matches(all=True)] == [(m.id, m.a, m.b) for m in before[2]]

    @rule(one=picks, other=picks, result=results)
    def played(self, one, other, result):
        self.seen.update(played=bool(self.attempt(self.event.played, self.player(one), self.player(other), result)))

    @rule(games=st.lists(st.tuples(picks, picks, results), max_size=4), as_evidence=st.booleans(), afresh=st.booleans())
    def load_a_log(self, games, as_evidence, afresh):
        pairs = [(self.player(one), self.player(other), result) for one, other, result in games]
        pairs += [(match.a, match.b, "0-1") for match in open_matches(self.event)[:1]]
        self.log = self.log * (not afresh) + [",".join(game) for game in pairs if game[0] != game[1]]
        (path := self.folder / "log.csv").write_text("\n".join(["a,b,result", *self.log]))
        change = self.attempt(self.event.import_results, path, as_evidence=as_evidence, grown=False if afresh else None)
        self.seen.update(loaded=bool(change))

    @rule(one=picks, other=picks)
    def swap(self, one, other):
        self.pair(0)
        self.attempt(self.event.swap, self.player(one), self.player(other))

    @rule(name=st.sampled_from(EVERYONE), absent=st.booleans(), keep=st.booleans())
    def add(self, name, absent, keep):
        if len(self.event.players()) < 9 and self.attempt(self.event.add, name, absent=absent, keep_evidence=keep):
            self.attempt(self.event.seat, self.event.players()[-1].name)

    @rule(pick=picks, leader=st.booleans(), open_match=st.sampled_from([None, "forfeit", "void"]))
    def withdraw(self, pick, leader, open_match):
        name = self.event.standings()[0].name if leader and self.event.players() else self.player(pick)
        self.attempt(self.event.withdraw, name, open_match=open_match)

    @rule(pick=picks)
    def come_back(self, pick):
        self.attempt(self.event.return_, self.player(pick, "withdrawn"))
        self.attempt(self.event.check_in, self.player(pick, "absent"))

    @rule(pick=picks, action=st.sampled_from(["check_out", "reinstate", "reinstate", "remove", "seat", "skip"]))
    def move_a_player(self, pick, action):
        self.attempt(getattr(self.event, action), self.player(pick))

    @rule(pick=picks, number=tables, action=st.sampled_from(["fixed_table", "rating", "rename", "skip", "cancel"]))
    def amend_a_player(self, pick, number, action):
        later = self.event.round + (number or 0)
        if action in ("skip", "cancel"):
            self.attempt(self.event.skip, self.player(pick), later, cancel=action == "cancel")
        elif action == "rename":
            self.attempt(self.event.rename, self.player(pick), f"Zed {number}")
        else:
            self.attempt(self.event.set_player, self.player(pick), **{action: number})

    @rule(setting=st.sampled_from(["tables", "rounds", "rounds", "best_of", "bye_points", "points"]), number=tables)
    def change_a_setting(self, setting, number):
        special = {"rounds": number and self.event.round + number - 1, "points": (number, 1, 0)}
        self.attempt(self.event.set, **{setting: special.get(setting, number)})

    @rule(action=st.sampled_from(["finish", "reopen", "reopen", "restart_clock"]))
    def end_or_go_on(self, action):
        self.attempt(getattr(self.event, action))

    @rule(times=st.integers(1, 3), forward=st.booleans())
    def undo_or_redo(self, times, forward, most=MOST_UNDONE_AT_ONCE):
        source, target = (self.redoable, self.undoable) if forward else (self.undoable, self.redoable)
        step = self.event.redo if forward else self.event.undo
        for _ in range(times):
            if not source:
                with pytest.raises(TourneyError, match="nothing to"):
                    step()
                return
            if source[-1][1] > most:
                return
            expected, actions = source.pop()
            target.append((Office(self.event).dump(), actions))
            with self.event.batch():
                for _ in range(actions):
                    step(own_only=True)
            assert Office(self.event).dump() == expected

    @rule()
    def undo_and_redo_the_last_action(self):
        self.undo_or_redo(1, forward=False)
        self.all_is_well()
        self.undo_or_redo(1, forward=True)

    def undo_everything_and_redo_it(self):
        before, steps = (Office(self.event).dump(), invariants.view(self.event)), len(self.undoable)
        self.undo_or_redo(steps + 1, forward=False, most=math.inf)
        assert self.event.round == 0
        self.undo_or_redo(steps, forward=True, most=math.inf)
        assert (Office(self.event).dump(), invariants.view(self.event)) == before
        self.seen.update(round_trip=steps > 0)

    @rule(drop_cache=st.booleans())
    def reopen_the_file(self, drop_cache):
        live = invariants.view(self.event)
        invariants.assert_commands_and_exports_agree(self.event, self.folder)
        self.event.close()
        if drop_cache:
            edit_by_hand(self.event.path, "DROP TABLE IF EXISTS cache")
        self.event = tourney.open(self.event.path)
        assert invariants.view(self.event) == live

    @invariant()
    def all_is_well(self):
        invariants.assert_tables_are_in_order(self.event)
        standings = self.event.standings()
        invariants.assert_totals_follow_from_matches(self.event, standings)
        with tourney.open(self.event.path) as reopened:
            assert reopened.check() == []
            assert reopened.standings() == standings


@pytest.mark.parametrize("rule_name", RULES)
def test_any_sequence_of_actions_keeps_the_event_sound(rule_name, monkeypatch):
    monkeypatch.setattr("tourney.stages.rounds.rounds.CHECKPOINT_EVERY", 3)
    if rule_name in PUBLISHED:
        # The paper's radius would put nobody out for hundreds of rounds.
        radius = PublishedTest.radius
        monkeypatch.setattr(PublishedTest, "radius", lambda contest, t: radius(contest, t) / 5)
    seen = Counter()
    run_state_machine_as_test(
        seed(rule_name)(lambda: AnEvent(RULES[rule_name], seen)),
        # Shrinking would take many minutes; a failure prints its steps as they are.
        settings=settings(max_examples=SEQUENCES, stateful_step_count=STEPS, phases=[Phase.generate]),
    )
    chosen = RULES[rule_name]
    expected = {"elimination", "called", "bots", "ending", "round_trip"}
    if "schedule" in chosen:
        expected = expected - {"called"} | {"played", "loaded"}
    elif chosen["format"] != "race":
        expected |= {"ahead"}
    expected |= {"certified"} if "confidence" in chosen and "budget" not in chosen else set()
    expected |= {"called_as_drawn"} if chosen["format"] == "round-robin" else set()
    assert expected - set(+seen) == set()
    if SEQUENCES >= 20:
        assert seen["comeback"]
