"""Reports that wait: when a player leaves, and when one is taken back."""

import json
import re

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import NAMES, in_order, play_round
from tests.web.hall import Phone
from tourney.cli.main import tourney as command
from tourney.event.office import Office

IDS = {name: number for number, name in enumerate(NAMES, 1)}


@pytest.fixture
def event(path):
    with tourney.create(path, players=NAMES[:4], schedule="free", seed=1) as event:
        yield event
        assert event.check() == []


@pytest.fixture
def phones(serve, event):
    port = serve(event).port
    return {name: Phone(port, link) for name, link in event.links().items()}


def report(phone, opponent, said="won"):
    stamp = re.search(r'name="game" value="(\d+)"', phone.look().page)[1]
    assert phone.send({"game": stamp, "opponent": IDS[opponent], "said": said}).status == 303


def button(phone, name):
    """The form behind "take_back" or "deny"."""
    found = re.search(
        rf'name="match" value="(-?\d+)"><input type="hidden" name="{name}" value="(.*?)"', phone.look().page
    )
    return {"match": found[1], name: found[2]}


def results(event):
    return [match.describe() for match in event.matches(all=True) if match.result]


@pytest.mark.parametrize("leaver", ["Ada", "Bram"])
@pytest.mark.parametrize("accepted", [True, False])
def test_a_report_outlasts_a_withdrawal_and_its_undo_for_the_organizer_to_decide(event, phones, leaver, accepted):
    report(phones["Ada"], "Bram")
    assert "still waits: Ada's (Ada beat Bram). Accept or dismiss it" in str(event.withdraw(leaver))
    event.undo()
    assert len(event.reports()) == 1
    event.redo()
    assert "still waits" not in str(event.withdraw("Chen"))
    (event.accept_report if accepted else event.dismiss_report)(*event.reports())
    assert results(event) == (["Ada beat Bram"] if accepted else []) and event.reports() == []


def test_a_report_that_a_forfeit_or_a_removal_sets_aside_is_named(event, phones):
    Office(event).book_pair("Ada", "Bram")
    report(phones["Bram"], "Ada")
    report(phones["Chen"], "Dara")
    assert "sets aside what a phone had reported: Bram's (Bram beat Ada)" in str(
        event.withdraw("Bram", open_match="forfeit")
    )
    assert "Chen's (Chen beat Dara)" in str(event.remove("Dara")) and event.reports() == []


def test_an_agreement_that_comes_after_the_taking_back_counts_for_nothing(event, phones):
    ada, bram = phones["Ada"], phones["Bram"]
    report(ada, "Bram")
    agreement, taking_back = bram.form(said="lost"), button(ada, "take_back")
    assert [ada.send(taking_back).status, ada.send(taking_back).status, bram.send(agreement).status] == [303, 303, 409]
    assert event.reports() == [] == results(event)


def test_only_its_two_players_take_a_report_back_and_only_the_one_that_they_saw(event, phones):
    ada, bram = phones["Ada"], phones["Bram"]
    Office(event).book_pair("Ada", "Bram")
    report(ada, "Bram")
    denial, taking_back = button(bram, "deny"), button(ada, "take_back")
    assert phones["Chen"].send(denial).status == 409
    ada.report("drew")
    assert bram.send(denial).status == ada.send(taking_back).status == 409 and len(event.reports()) == 1
    taking_back = button(ada, "take_back")
    bram.report("drew")
    assert "already has a result" in ada.send(taking_back).words and len(results(event)) == 1


def test_a_denial_is_told_even_after_the_denier_has_reported_another_game(event, phones):
    ada, bram = phones["Ada"], phones["Bram"]
    report(ada, "Bram")
    bram.send(button(bram, "deny"))
    report(bram, "Chen")
    assert "Bram says that you two have not played" in ada.look().words
    ada.send(button(ada, "take_back"))
    assert "Your game" not in ada.look().words and [each.by for each in event.reports()] == ["Bram"]


def test_commands_list_accept_and_dismiss(event, phones, path):
    def run(action, *words):
        return CliRunner().invoke(command, ["reports", action, str(path), *words], catch_exceptions=False)

    assert "No report is waiting" in run("list").stderr
    report(phones["Ada"], "Bram")
    report(phones["Ada"], "Chen", "drew")
    event.withdraw("Chen")
    assert "Chen (withdrawn)" in run("list").stdout
    listed = {
        (each["match"], each["by"], each["against"], each["said"]) for each in json.loads(run("list", "--json").stdout)
    }
    assert listed == {(None, "Ada", "Bram", "won"), (None, "Ada", "Chen", "drew")}
    assert "several reports waiting" in run("dismiss", "Ada").stderr
    assert "not a report of Ada's" in run("dismiss", "Ada", "Dara").stderr
    assert "No report of Bram's" in run("dismiss", "Bram", "Ada").stderr
    assert run("dismiss", "ada", "bram", "--dry-run").exit_code == 0 and len(event.reports()) == 2
    assert "Dismissed Ada's report that Ada beat Bram" in run("dismiss", "ada", "bram").stderr
    assert run("accept", "Ada").exit_code == 0 and results(event) == ["Ada and Chen drew"]


def test_a_postponed_match_is_reported_between_two_stages_and_after_a_finish(serve):
    event = tourney.create(None, "round-robin", NAMES[:4], seed=1)
    event.add_stage(2)
    play_round(event)
    late, other = event.pair()
    event.postpone(late.id)
    event.record(other.id, in_order(other.a, other.b))
    phone = Phone(serve(event).port, event.links()[late.a])
    assert phone.report("won").status == 303
    assert "Left out" not in str(event.finish())
    assert phone.report("drew").status == 303
    event.accept_report(*event.reports())
    assert event.postponed() == []
