"""The hall goes on while a round is being paired, and while a write waits. No test here is timed."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from gacrux.pairingdutch import pairing_dutch

import tourney
from tests.playing import NAMES
from tests.web.hall import Phone, ask
from tourney import web
from tourney.event.phones import Phones

LONG = 60  # seconds, after which a test gives up


class Engine:
    """The real one, held at its start until it is let go."""

    def __init__(self, monkeypatch):
        self.started, self.go, self.runs = threading.Event(), threading.Event(), 0
        compute = pairing_dutch.compute_pairing

        def held(engine, *arguments):
            self.runs += 1
            self.started.set()
            assert self.go.wait(LONG)
            return compute(engine, *arguments)

        monkeypatch.setattr(pairing_dutch, "compute_pairing", held)


@pytest.fixture
def swiss(path):
    """Round 1 is over, but for the postponed match 1."""
    with tourney.create(path, "swiss", NAMES, rounds=4, seed=1) as event:
        first, *others = event.pair()
        event.postpone(first.id)
        for match in others:
            event.record(match.id, "1-0")
        yield event


@pytest.fixture
def engine(swiss, monkeypatch):
    engine = Engine(monkeypatch)
    yield engine
    engine.go.set()


@pytest.fixture(params=["by the same program", "by another"])
def port(request, swiss, path):
    with ExitStack() as stack:
        served = swiss if request.param == "by the same program" else stack.enter_context(tourney.open(path))
        yield stack.enter_context(web.start(served, 0)).port


def test_pages_answer_and_reports_count_while_a_round_is_paired(swiss, port, engine):
    (late,), links = swiss.postponed(), swiss.links()
    with ThreadPoolExecutor(1) as desk:
        pairing = desk.submit(swiss.pair)
        assert engine.started.wait(LONG)
        assert "Ada" in ask(port).words
        assert Phone(port, links[late.a]).report("won").status == 303
        assert Phone(port, links[late.b]).report("lost").status == 303
        assert swiss.round == 1 and not pairing.done()
        engine.go.set()
        drawn = pairing.result(LONG)
    # The first pairing took the postponed game for a draw, and must not be the one that is kept.
    points = {player.name: player.points for player in swiss.standings()}
    assert points[late.a] == 1 and all(points[match.a] == points[match.b] for match in drawn)
    assert engine.runs == 2 and swiss.check() == []


def test_a_change_that_does_not_bear_on_the_pairing_costs_no_second_one(swiss, engine, path):
    with ThreadPoolExecutor(1) as desk, tourney.open(path) as other:
        pairing = desk.submit(swiss.pair)
        assert engine.started.wait(LONG)
        other.rename("Ada", "Adaeze")
        engine.go.set()
        assert "Adaeze" in {name for match in pairing.result(LONG) for name in (match.a, match.b)}
    assert engine.runs == 1


def test_two_who_pair_at_once_draw_one_round(swiss, engine, path):
    with ThreadPoolExecutor(2) as desks, tourney.open(path) as other:
        pairings = [desks.submit(event.pair) for event in (swiss, other)]
        assert engine.started.wait(LONG)
        engine.go.set()
        assert pairings[0].result(LONG) == pairings[1].result(LONG)
    assert swiss.round == 2 and swiss.check() == []


def test_pages_are_read_while_a_report_waits_for_another_program(swiss, path, monkeypatch):
    (late,), links, waiting = swiss.postponed(), swiss.links(), threading.Event()
    report = Phones.report_by_link

    def announced(*arguments):
        waiting.set()
        return report(*arguments)

    monkeypatch.setattr(Phones, "report_by_link", announced)
    with web.start(swiss, 0) as server, tourney.open(path) as other, ThreadPoolExecutor(1) as phone:
        with other.batch():
            sent = phone.submit(Phone(server.port, links[late.a]).report, "won")
            assert waiting.wait(LONG)
            assert "Ada" in ask(server.port).words and Phone(server.port, links[late.b]).look().status == 200
            assert not sent.done()
        assert sent.result(LONG).status == 303
    assert [report.by for report in swiss.reports()] == [late.a]
