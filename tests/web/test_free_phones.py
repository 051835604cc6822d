"""Reports of games that nobody booked."""

import re

import pytest

import tourney
from tests.web.hall import Phone, ask
from tourney.event.office import Office
from tourney.event.phones import Phones

NAMES = ["Ada", "Bram", "Chen", "Dara"]
ADA, BRAM, CHEN = 1, 2, 3


@pytest.fixture
def event(path):
    with tourney.create(path, players=NAMES, schedule="free", seed=1) as event:
        yield event
        assert event.check() == []


@pytest.fixture
def phones(serve, event):
    port = serve(event).port
    return [Phone(port, link) for link in event.links().values()]


def game(phone, opponent, said, **score):
    stamp = re.search(r'name="game" value="(\d+)"', phone.look().page)[1]
    return {"game": stamp, "opponent": opponent, "said": said, **score}


def results(event):
    return [match.describe() for match in event.matches(all=True) if match.result]


def test_a_game_counts_once_when_the_opponent_agrees_however_often_they_tap(event, phones):
    ada, bram, *_ = phones
    history, form = event.history(), game(ada, BRAM, "won", own=11, other=7)
    assert [ada.send(form).status, ada.send(form).status] == [303, 303]
    assert (event.history(), event.matches(all=True)) == (history, [])
    assert "says you lost 7-11" in bram.look().words
    agreement = bram.form(said="lost", own=7, other=11)
    assert [bram.send(agreement).status, bram.send(agreement).status, ada.send(form).status] == [303, 303, 409]
    assert results(event) == ["Ada beat Bram 11-7"] and event.reports() == []
    assert event.history(1)[0].who == "Ada and Bram (phones)"
    event.undo()
    bram.send(agreement)
    assert results(event) == [] == event.reports()


def test_both_may_report_it_and_a_dispute_goes_to_the_organizer(event, phones):
    ada, bram, *_ = phones
    for said in ("lost", "won"):
        forms = game(ada, BRAM, "won"), game(bram, ADA, said)
        ada.send(forms[0]), bram.send(forms[1])
    assert Phones(event).reports_in_brief() == "1 dispute"
    event.accept_report(event.reports()[1])
    assert results(event) == ["Ada beat Bram", "Bram beat Ada"] and event.reports() == []


def test_a_report_goes_to_the_pairs_booking(event, phones):
    Office(event).book_pair("Bram", "Ada")
    phones[0].send(game(phones[0], BRAM, "won"))
    phones[1].report("lost")
    assert [match.describe() for match in event.matches(all=True)] == ["Ada beat Bram"]


@pytest.mark.parametrize("how", ["played", "booked", "log"])
def test_a_game_that_the_organizer_enters_too_counts_once(event, phones, how, tmp_path):
    ada, bram, *_ = phones
    ada.send(game(ada, BRAM, "won"))
    agreement, log = bram.form(said="lost"), tmp_path / "log.csv"
    log.write_text("winner,loser\nAda,Bram\n")
    if how == "booked":
        Office(event).book_pair("Ada", "Bram")
    change = event.import_results(log) if how == "log" else event.played("Bram", "Ada", "0-1")
    assert "settles what a phone had reported: Ada's (Ada beat Bram)" in str(change)
    assert bram.send(agreement).status == 409 and results(event) == ["Ada beat Bram"]


@pytest.mark.parametrize(
    ("opponent", "said", "refusal"),
    [
        (ADA, "won", "cannot play yourself"),
        (99, "won", "not in the event"),
        (4, "won", "not in the event"),
        ("", "won", "Choose your opponent"),
        ("Bram", "won", "could not be read"),
        (BRAM, "", "Say whether you won"),
        (CHEN, "won", "still waits for their word"),
    ],
)
def test_a_refused_report_changes_nothing(event, phones, opponent, said, refusal):
    event.withdraw("Dara")
    ada = phones[0]
    ada.send(game(ada, CHEN, "won"))
    before = Office(event).dump(), event.reports(), ada.look().page
    answer = ada.send(game(ada, opponent, said))
    assert answer.status in (400, 409) and refusal in answer.words
    assert (Office(event).dump(), event.reports(), ada.look().page) == before


def test_only_its_two_players_can_answer_a_report(event, phones):
    ada, bram, chen, _ = phones
    ada.send(game(ada, BRAM, "won"))
    assert chen.send(bram.form(said="lost")).status == 409 and results(event) == []


def test_a_report_goes_with_a_player_who_was_entered_by_mistake(event, phones):
    phones[0].send(game(phones[0], BRAM, "won"))
    event.remove("Bram")
    assert event.reports() == [] and "You reported" not in phones[0].look().words


def test_a_dismissed_report_is_told_until_the_next(event, phones):
    ada, bram, *_ = phones
    ada.send(game(ada, BRAM, "won"))
    event.dismiss_report(*event.reports())
    assert "dismissed" in ada.look().words and "Your game" not in bram.look().words
    ada.send(game(ada, CHEN, "drew"))
    assert "dismissed" not in ada.look().words and len(event.reports()) == 1


def test_an_event_in_rounds_takes_no_such_report(serve):
    event = tourney.create(None, players=NAMES)
    answer = Phone(serve(event).port, event.links()["Ada"]).send({"game": 0, "opponent": BRAM, "said": "won"})
    assert "only the matches that were drawn" in answer.words and event.reports() == []


def test_no_page_speaks_of_rounds(event, phones):
    for step in (lambda: None, lambda: event.played("Ada", "Bram", "1-0"), event.pair, event.finish):
        step()
        for answer in (ask(phones[0].port), phones[0].look()):
            assert answer.status == 200 and "round" not in answer.words.casefold()
