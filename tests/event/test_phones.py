"""Links, reports and rankings from phones, without a server."""

import pytest

import tourney
from tests.playing import NAMES, play_round
from tourney import TourneyError
from tourney.event.links import UnknownLinkError
from tourney.event.office import Office
from tourney.event.phones import Phones
from tourney.event.reports import Claim, OutOfDateError
from tourney.event.session import OthersWroteError


@pytest.fixture
def hall():
    with tourney.create(None, players=NAMES, seed=1, best_of=3) as event:
        event.pair()
        yield event


def form_of(event, name, said, score=None):
    """Filled in now, to be sent later or more than once."""
    link = event.links(name)[name]
    own = Phones(event).own_view(link).waiting[0]
    return lambda: Phones(event).report_by_link(link, own.match.id, Claim(said, score), own.stamp)


def report(event, name, said, score=None):
    return form_of(event, name, said, score)()


def state(event):
    return Office(event).dump(), event.history(), event.reports()


def test_a_result_counts_when_both_say_the_same_and_not_before(hall):
    match, before = (
        hall.matches()[0],
        (Office(hall).dump(), hall.history(), hall.standings(), Phones(hall).last_action()),
    )
    assert report(hall, match.b, "won", (2, 1)) is None
    assert (Office(hall).dump(), hall.history(), hall.standings(), Phones(hall).last_action()) == before
    assert Phones(hall).reports_in_brief() == "1 report"
    report(hall, match.a, "lost", (1, 2))
    assert (hall.matches()[0].result, hall.matches()[0].games, hall.reports()) == ("0-1", (1, 2), [])
    latest, *earlier = hall.history()
    assert earlier == before[1] and latest.who == f"{match.a} and {match.b} (phones)"


@pytest.mark.parametrize(
    ("first", "second", "shown"),
    [
        (("drew",), ("drew",), "draw"),
        (("won", (2, 0)), ("lost",), "1-0"),
        (("won", (1, 0)), ("lost", (0, 1)), "1-0"),
        (("won", (2, 0)), ("lost", (1, 2)), "playing"),
        (("won",), ("won",), "playing"),
        (("drew",), ("lost",), "playing"),
    ],
)
def test_only_what_both_said_is_recorded(hall, first, second, shown):
    match = hall.matches()[0]
    report(hall, match.a, *first)
    report(hall, match.b, *second)
    assert hall.matches()[0].shown_result == shown
    assert Phones(hall).reports_in_brief() == ("1 dispute" if shown == "playing" else "")


@pytest.mark.parametrize("claim", [("won", (0, 2)), ("drew", (2, 1)), ("won", (3, 0)), ("won", (0, -1)), ("void",)])
def test_an_impossible_report_is_refused(hall, claim):
    with pytest.raises(TourneyError):
        report(hall, "Ada", *claim)
    assert hall.reports() == []


def test_a_player_can_end_a_dispute_by_giving_way(hall):
    match = hall.matches()[0]
    report(hall, match.a, "won")
    report(hall, match.b, "won")
    report(hall, match.a, "lost")
    assert hall.matches()[0].result == "0-1"


def test_the_organizer_accepts_one_side_and_can_undo_that(hall):
    match = hall.matches()[0]
    report(hall, match.a, "won")
    report(hall, match.b, "won", (2, 0))
    change = hall.accept_report(next(each for each in hall.reports() if each.by == match.b))
    assert change.summary == f"Round 1: {match.b} beat {match.a} 2-0, as reported by {match.b}"
    hall.undo(own_only=True)
    assert hall.matches()[0] == match and hall.reports() == []


@pytest.mark.parametrize("side", ["a", "b"])
def test_a_report_that_was_changed_or_disputed_since_it_was_seen_is_not_accepted(hall, side):
    match = hall.matches()[0]
    report(hall, match.a, "won")
    (seen,) = hall.reports()
    report(hall, getattr(match, side), "drew")
    with pytest.raises(OutOfDateError):
        hall.accept_report(seen)
    assert hall.matches()[0] == match


def test_a_dismissed_report_stays_dismissed_when_it_is_sent_again(hall):
    match = hall.matches()[0]
    (send := form_of(hall, match.a, "won"))()
    hall.dismiss_report(*hall.reports())
    with pytest.raises(OutOfDateError):
        send()
    report(hall, match.b, "lost")
    assert hall.matches()[0] == match
    report(hall, match.a, "won")
    assert hall.matches()[0].result == "1-0"


def test_the_organizers_undo_does_not_take_a_phones_result_for_its_own(hall):
    first, second, *_ = hall.matches()
    hall.record(first.id, "draw")
    report(hall, second.a, "won")
    report(hall, second.b, "lost")
    with pytest.raises(OthersWroteError, match="phones"):
        hall.undo(own_only=True)


def test_old_reports_do_not_bring_back_an_undone_result(hall):
    match = hall.matches()[0]
    forms = [form_of(hall, match.a, "won"), form_of(hall, match.b, "lost")]
    for send in forms:
        send()
    hall.undo()
    for send in forms:
        with pytest.raises(OutOfDateError):
            send()
    report(hall, match.b, "lost")
    assert hall.matches()[0] == match


@pytest.mark.parametrize(
    "there_and_back",
    [
        lambda event, match: (event.swap(match.b, event.matches()[1].a), event.undo()),
        lambda event, match: (event.swap(match.a, match.b), event.swap(match.a, match.b)),
        lambda event, match: (event.record(match.id, "draw"), event.undo()),
        lambda event, match: (event.postpone(match.id), event.undo()),
        lambda event, match: (event.withdraw(match.b, open_match="forfeit"), event.undo()),
        lambda event, match: (event.undo(), event.redo()),
        lambda event, match: (event.undo(), event.pair()),
    ],
)
def test_a_report_is_void_once_its_match_has_changed(hall, there_and_back):
    match = hall.matches()[0]
    report(hall, match.a, "won")
    there_and_back(hall, match)
    assert hall.reports() == []
    report(hall, match.b, "lost")
    assert hall.matches()[0].result is None and hall.check() == []


def test_a_form_from_before_a_swap_is_refused(hall):
    first, second, *_ = hall.matches()
    send = form_of(hall, first.a, "won")
    hall.swap(first.b, second.a)
    with pytest.raises(OutOfDateError):
        send()


def test_a_report_outlasts_a_rehearsal_and_a_call_to_a_table():
    event = tourney.create(None, players=NAMES, seed=1, tables=1)
    playing, queued, *_ = event.pair()
    report(event, queued.a, "won")
    with event.rehearsal():
        event.record(queued.id, "draw")
    event.record(playing.id, "draw")
    assert [each.match.table for each in event.reports()] == [1]


def test_a_postponed_match_can_be_reported_later(hall):
    match = hall.matches()[0]
    hall.postpone(match.id)
    play_round(hall)
    report(hall, match.a, "won")
    report(hall, match.b, "lost")
    assert hall.matches(1)[0].result == "1-0"


def test_a_finished_event_takes_no_reports(hall):
    report(hall, "Ada", "won")
    send = form_of(hall, "Bram", "won")
    hall.finish()
    with pytest.raises(OutOfDateError, match="finished"):
        send()
    assert (hall.reports(), Phones(hall).reports_in_brief()) == ([], "")


def test_links_are_stable_distinct_and_not_from_the_seed(hall):
    links = hall.links()
    twin = tourney.create(None, players=NAMES, seed=1, best_of=3).links()
    assert links == hall.links() and len({*links.values(), *twin.values()}) == 16
    hall.rename("Ada", "Ida")
    assert hall.links("ida") == {"Ida": links["Ada"]}


def test_revoking_drops_the_link_and_its_reports_and_is_not_undone(hall):
    old = hall.links()["Ada"]
    report(hall, "Ada", "won")
    hall.add("Ivy")
    hall.revoke_link("Ada")
    hall.undo()
    assert hall.reports() == [] and hall.links()["Ada"] != old
    with pytest.raises(UnknownLinkError):
        Phones(hall).own_view(old)


def test_a_link_does_not_hinder_undoing_its_player_nor_pass_to_the_next(hall):
    hall.add("Ivy")
    link = hall.links()["Ivy"]
    hall.undo()
    hall.redo()
    assert Phones(hall).own_view(link).name == "Ivy"
    hall.remove("Ivy")
    hall.add("Jo")
    with pytest.raises(UnknownLinkError):
        Phones(hall).own_view(link)
    assert hall.check() == []


def test_no_export_and_no_history_holds_a_link(hall, tmp_path):
    links, match = hall.links(), hall.matches()[0]
    report(hall, match.a, "won")
    report(hall, match.b, "lost")
    text = f"{hall.revoke_link('Ada')} {hall.history()} {Office(hall).dump()}"
    for name in ("out.json", "out.html", "out.csv"):
        hall.export(tmp_path / name)
        text += (tmp_path / name).read_text("utf-8")
    assert "Ada" in text and not any(link in text for link in links.values())


@pytest.fixture
def changed_since_backup(path):
    with tourney.create(path, players=NAMES, seed=1) as event:
        old = event.links()
        play_round(event)
        event.revoke_link("Ada")
        event.add("Ivy")
        return old, event.links()


@pytest.mark.parametrize("damaged", [False, True])
def test_a_restore_keeps_the_links_as_they_are_now(path, changed_since_backup, damaged):
    old, new = changed_since_backup
    if damaged:
        path.write_bytes(b"rubbish")
    tourney.restore(path)
    with tourney.open(path) as event:
        event.add("Jo")  # who gets the id that Ivy had
        assert Phones(event).working_links() == {new[name] for name in NAMES}
        assert old["Ada"] not in Phones(event).working_links()


def test_a_restore_says_when_it_cannot_know_what_was_revoked(path, changed_since_backup):
    (path.parent / "club.tourney.backups" / "links.json").write_text("[")
    assert "revoke again" in str(tourney.restore(path))


def test_a_ranking_from_a_phone_counts_once_and_not_again_after_an_undo():
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3)
    link = event.links()["Ada"]
    assert Phones(event).own_view(link).bundle is None
    entries = event.bundles()[0].entries
    stamp, (first, second, third) = Phones(event).own_view(link).bundle.stamp, [entry.code for entry in entries]
    for wrong in ([first, second], [first, second, second], [first, second, entries[2].name]):
        with pytest.raises(OutOfDateError):
            Phones(event).rank_by_link(link, wrong, [], stamp)
    Phones(event).rank_by_link(link, [third, first], [second], stamp)
    assert (event.bundles()[0].ranking, event.history(1)[0].who) == ((entries[2], entries[0]), "Ada (phone)")
    before = state(event)
    assert Phones(event).rank_by_link(link, [third, first], [second], stamp) is None
    with pytest.raises(OutOfDateError, match="already in"):
        Phones(event).rank_by_link(link, [first, second, third], [], Phones(event).own_view(link).bundle.stamp)
    assert state(event) == before
    event.undo()
    with pytest.raises(OutOfDateError):
        Phones(event).rank_by_link(link, [third, first], [second], stamp)
    assert not event.bundles()[0].done
