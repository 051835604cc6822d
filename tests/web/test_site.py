"""The server, over real connections on loopback."""

import logging
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

import tourney
from tests.playing import NAMES
from tests.web.hall import Phone, Rush, ask
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.web import board, guard


def phones(server, event):
    return {name: Phone(server.port, link) for name, link in event.links().items()}


def state(event):
    return Office(event).dump(), event.history(), event.reports()


def test_four_kinds_of_report_each_change_nothing(serve, event):
    phone = phones(serve(event), event)
    first, second, third, fourth = event.matches()
    repeated, revoked = phone[first.a].form(said="won"), phone[second.a].form(said="won")
    late, another = phone[third.a].form(said="won"), phone[fourth.a].form(said="won")
    assert phone[first.a].send(repeated).status == 303
    event.revoke_link(second.a)
    event.record(third.id, "draw")
    before = state(event)
    assert phone[first.a].send(repeated).status == 303
    assert phone[second.a].send(revoked).status == 404
    assert "already has a result" in phone[third.a].send(late).words
    assert "not one of your matches" in phone[first.b].send(another).words
    assert state(event) == before and len(event.reports()) == 1


def test_without_a_link_one_can_only_read(serve, event):
    server = serve(event)
    links, before = event.links(), state(event)
    home = ask(server.port)
    assert all(name in home.words for name in NAMES) and not any(link in home.page for link in links.values())
    own = Phone(server.port, links["Ada"]).look()
    assert not any(link in own.page for link in links.values())
    assert ask(server.port, "/", "POST", "said=won").status == 405
    for path in ("/p/", "/p/" + "a" * 26, "/p/%00%ff", f"/p/{links['Ada']}/", "/assets/base.css"):
        assert ask(server.port, path, "POST", "match=1&said=won").status == 404
    assert state(event) == before


@pytest.mark.parametrize(
    "filled", [{"match": "x"}, {"match": "9" * 30}, {"own": "2"}, {"own": "²", "other": "1"}, {"said": "\x00é"}]
)
def test_a_garbled_form_gets_a_sentence(serve, event, filled):
    phone = phones(serve(event), event)["Ada"]
    answer = phone.send(phone.form(said="won") | filled)
    assert answer.status == 400 and 'role="alert"' in answer.page and event.reports() == []


def test_a_refused_score_comes_back_in_the_form_for_a_phone_without_scripts(serve, event):
    page = phones(serve(event), event)["Ada"].report("won", own=7, other='"><i>').page
    assert 'value="won" required checked' in page and 'name="own" value="7"' in page and '"><i>' not in page


def test_the_hall_is_warned_of_missing_rankings_but_not_told_whose(serve):
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3)
    for bundle in event.bundles()[2:]:
        event.rank(bundle.grader, [entry.name for entry in bundle.entries])
    assert "Not handed in: 2 rankings." in ask(serve(event).port).words


def test_every_answer_keeps_a_link_from_caches_and_other_sites(serve, event):
    server = serve(event)
    phone = phones(server, event)["Ada"]
    for answer in (ask(server.port), ask(server.port, "/nothing"), phone.look(), phone.report("won")):
        assert (answer.headers["cache-control"], answer.headers["referrer-policy"]) == ("no-store", "no-referrer")
        policy = answer.headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy


def test_only_its_own_host_names_are_answered(serve, event):
    port = serve(event).port
    assert ask(port, Host=f"localhost:{port}").status == 200
    for host in ("elsewhere.invalid", f"127.0.0.1.elsewhere.invalid:{port}", ""):
        answer = ask(port, Host=host)
        assert answer.status == 421 and "Ada" not in answer.page


def test_large_requests_are_refused(serve, event):
    server = serve(event)
    path, body = phones(server, event)["Ada"].path, b"x" * (guard.MAX_BODY_BYTES + 1)
    assert ask(server.port, path, "POST", body).status == 413
    assert ask(server.port, Padding="x" * guard.MAX_HEAD_BYTES).status in (400, 431)
    with socket.create_connection(("127.0.0.1", server.port), 30) as unsized:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n{len(body):x}\r\n"
        unsized.sendall(head.encode() + body)
        assert b" 413 " in unsized.recv(100)


@pytest.mark.parametrize(("limit", "value"), [("CONNECTION_SECONDS", 0.05), ("MAX_CONNECTIONS_PER_ADDRESS", 0)])
def test_a_silent_or_surplus_connection_is_dropped(serve, event, monkeypatch, limit, value):
    monkeypatch.setattr(guard, limit, value)
    with socket.create_connection(("127.0.0.1", serve(event).port), 20) as silent:
        assert silent.recv(1) == b""


def test_one_hasty_phone_or_guesser_locks_out_nobody_else_at_that_address(serve, event, monkeypatch):
    monkeypatch.setattr(guard, "VIEWS_PER_ADDRESS", guard.Rate(3, 0))
    monkeypatch.setattr(guard, "SUBMITS_PER_LINK", guard.Rate(2, 0))
    monkeypatch.setattr(guard, "LINK_LOOKUPS", guard.Rate(1, 0))
    server = serve(event)
    phone = phones(server, event)
    assert [ask(server.port, f"/p/{letter * 26}").status for letter in "abcde"] == [404, 404, 404, 429, 429]
    assert [phone["Ada"].report("won").status for _ in range(3)] == [303, 303, 429]
    assert phone["Bram"].report("won").status == 303


def test_an_allowance_fills_again_up_to_its_size():
    times = iter([0, 0, 0, 0.4, 0.5, 100, 100, 100])
    allowance = guard.Allowance(guard.Rate(2, 2), lambda: next(times))
    assert [allowance.take() for _ in range(8)] == [True, True, False, False, True, True, True, False]


def test_many_viewers_cost_one_computation_and_a_pending_report_none(serve, event, monkeypatch):
    monkeypatch.setattr(board, "_PATIENCE_SECONDS", 60)
    computed, standings = [], event.standings
    monkeypatch.setattr(event, "standings", lambda: computed.append(1) or standings())
    server = serve(event)
    phone = phones(server, event)
    with ThreadPoolExecutor(16) as viewers:
        answers = [*viewers.map(lambda path: ask(server.port, path), ["/", phone["Ada"].path] * 8)]
    phone["Ada"].report("won")
    assert ask(server.port, If_None_Match=answers[0].headers["etag"]).status == 304 and len(computed) == 1
    event.record(1, "draw")
    assert "drew" in ask(server.port, If_None_Match=answers[0].headers["etag"]).words and len(computed) == 2


def test_a_failure_shows_no_link_in_the_log_and_no_path_on_the_page(serve, path, monkeypatch, caplog, capfd):
    event = tourney.create(path, players=NAMES)
    server, link = serve(event), event.links()["Ada"]
    caplog.set_level(logging.DEBUG)
    assert Phone(server.port, link).look().status == 200
    monkeypatch.setattr(Phones, "own_view", lambda phones, link: {}[link])
    assert Phone(server.port, link).look().status == 500
    assert "KeyError" in caplog.text and link not in caplog.text + "".join(capfd.readouterr())
    path.write_bytes(b"rubbish" * 1000)
    answer = ask(server.port)
    assert answer.status == 503 and path.name not in answer.page


@pytest.mark.parametrize("settings", [{}, {"format": "peer"}, {"format": "tiers", "top": 1}])
def test_the_pages_say_what_is_next_before_there_is_a_round(serve, settings):
    event = tourney.create(None, **settings)
    server = serve(event)
    assert "Nobody has entered yet" in ask(server.port).words
    event.add("Ada")
    assert "will show here when" in phones(server, event)["Ada"].look().words


def test_anonymous_graders_see_no_names_even_in_a_refusal(serve):
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3)
    entries = event.bundles()[0].entries
    phone = phones(serve(event, anonymous=True), event)["Ada"]
    for answer in (phone.look(), phone.send(phone.form(entry=["nobody"]))):
        assert all(entry.code in answer.words and entry.name not in answer.page for entry in entries)


def test_a_rush_of_reports_against_the_organizer_loses_nothing_and_counts_nothing_twice(serve, path):
    with tourney.create(path, players=[f"Player {number}" for number in range(48)], seed=1) as served:
        matches = served.pair()
        rush = Rush(serve(served).port, served.links(), matches[4:])
        typed = set()
        with tourney.open(path) as organizer:
            rush.start()
            for match in matches[:10]:
                try:
                    organizer.record(match.id, "1-0", seen=match)
                    typed.add(match.id)
                except tourney.TourneyError as refusal:
                    assert "Someone else" in str(refusal)
        statuses = rush.statuses()
        assert [m.shown_result for m in served.matches()] == ["1-0" if m.id in typed else "1-2" for m in matches]
        for match, answers in zip(matches[4:] * 2, statuses, strict=True):
            assert answers == (303, 303, 200) or (match.id in typed and answers[1:] == (409, 200))
        assert len(served.history()) == 2 + len(matches) and served.reports() == [] and served.check() == []
