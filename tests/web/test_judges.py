"""The judges' pages: as plain requests, and in real browsers."""

import re
from collections import Counter
from urllib.request import urlopen

import pytest

import tourney
from tests.judging import ENTRIES, a_fair, opened, picture, vote_in_turn
from tests.web.hall import Phone, ask
from tourney.event.office import Office

SCRIPT = "<script>window.ran=1</script><img src=x onerror=window.ran=1>"


class Judge(Phone):
    def form(self, said, **more):
        fields = re.findall(r'type="hidden" name="(pair|stamp)" value="([^"]*)"', self.look().page)
        return dict(reversed(fields)) | {"said": said, **more}


def judges_of(event, server):
    return [Judge(server.port, link) for link in event.links().values()]


def test_a_link_votes_only_as_its_judge_and_only_once(serve):
    ada, bram, _ = judges_of(event := a_fair(), serve(event))
    form = ada.form("a")
    assert bram.send(form).status == 409 and event.votes() == []
    assert ada.send(form | {"stamp": "7-7"}).status == 409 and ada.send(form | {"said": "c"}).status == 400
    assert [ada.send(form).status, ada.send(form).status, ada.send(form | {"said": "b"}).status] == [303, 303, 409]
    assert bram.send(form | {"said": "b", "correct": "1"}).status == 409
    assert [(vote.judge, vote.choice) for vote in event.votes()] == [("Ada", "a")]
    assert event.history(1)[0].who == "Ada (phone)"
    event.revoke_link("Ada")
    assert ada.look().status == ada.send(form).status == 404


def test_a_judge_changes_their_last_vote_and_no_earlier_one(serve):
    ada, *_ = judges_of(event := a_fair(), serve(event))
    for _ in range(2):
        ada.send(form := ada.form("a"))
    first = event.votes()[0]
    assert ada.send(form | {"said": "tie", "correct": "1"}).status == 303
    assert ada.send({"pair": first.id, "stamp": first.stamp, "said": "b", "correct": "1"}).status == 409
    assert [vote.choice for vote in event.votes()] == ["a", "tie"]


def test_a_conflict_a_withdrawal_and_the_end_are_each_explained(serve):
    ada, bram, chen = judges_of(event := a_fair(votes=1), serve(event))
    own = event.next_pair("Ada").b
    ada.send(ada.form("not-b"))
    assert event.judges()[0].conflicts == (own,) and ada.look().words.count(own) == 1
    assert f"Kept from you, for a conflict of interest: {own}" in ada.look().words
    form = bram.form("a")
    event.withdraw(event.next_pair("Bram").a)
    assert "taken back, so your answer was not counted" in bram.send(form).words
    late = chen.form("a")
    bram.send(bram.form("b"))
    answer = chen.send(late).words
    assert "Voting had just ended" in answer and "Voting is over" in answer and len(event.votes()) == 1


def test_only_the_pictures_of_a_judge_s_own_pairs_are_served(serve, tmp_path):
    event = a_fair()
    for level, entry in enumerate(ENTRIES):
        (tmp_path / "words.txt").write_text(entry)
        event.attach(entry, picture(tmp_path / "private-name.png", (level, 0, 0)), tmp_path / "words.txt")
    ada, *_ = judges_of(event, server := serve(event))
    shown = re.findall(r'<img src="([^"]+)"', page := ada.look().page)
    with urlopen(server.url.rstrip("/") + shown[0]) as answer:
        assert (answer.headers["Content-Type"], answer.headers["X-Content-Type-Options"]) == ("image/webp", "nosniff")
        assert opened(answer.read()).getpixel((0, 0))[0] == ENTRIES.index(event.next_pair("Ada").a)
    others = {f"{ada.path}/{row['digest']}" for row in Office(event).dump()["exhibits"]} - {*shown}
    guesses = [f"{ada.path}/{name}" for name in ("private-name.png", "..%2F..%2Fwords.txt", "../words.txt", "1")]
    stranger = shown[0].replace(ada.path, "/p/" + "2" * 26)
    assert len(others) == 14 and {ask(server.port, path).status for path in (*others, *guesses, stranger)} == {404}
    event.withdraw(event.next_pair("Ada").a)
    assert ask(server.port, shown[0]).status == 404 and "private-name" not in page


def test_nobody_in_the_hall_sees_standings_before_the_end_or_who_was_at_odds_after_it(serve):
    event = a_fair(judges=["Ada", "Bram", "Chen", "Dara"], goal="ranking")
    for _ in range(14):
        vote_in_turn(event, 1)
        event.vote((pair := event.next_pair("Dara")).id, max(pair.a, pair.b))
    words = ask(serve(event).port).words
    assert "56 votes are in" in words and "leads" not in words and "%" not in words
    event.finish()
    words = ask(serve(event).port).words
    assert "Acorn finishes first" in words and "count for little: 1 judge" in words and "Dara" not in words


def test_anonymous_judges_see_no_names(serve):
    entries = [
        tourney.Entrant("Ivy", title="Ivy's moth", attributes={"description": "By Ivy."}),
        tourney.Entrant("Jon", title="Fern"),
    ]
    ada, *_ = judges_of(event := a_fair(entries=entries, anonymous=True), serve(event))
    before = ada.look().words
    ada.send(ada.form("a"))
    assert "Fern" in before and not re.search("Ivy|Jon", before + ada.look().words)


@pytest.fixture
def context(browser):
    with browser.new_context(viewport={"width": 360, "height": 640}) as context:
        yield context


def test_a_phone_shows_both_and_no_entry_runs_a_script(context, serve, tmp_path):
    about = {
        "title": SCRIPT,
        "link": "javascript:window.ran=1",
        "attributes": {"description": SCRIPT, "location": SCRIPT},
    }
    event = a_fair(entries=[tourney.Entrant(f"{SCRIPT}{number}", **about) for number in (1, 2)], judges=[SCRIPT])
    (svg := tmp_path / "a.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="window.ran=1"/>'
    )
    (text := tmp_path / "a.txt").write_text(SCRIPT)
    (png := picture(tmp_path / "b.png")).write_bytes(png.read_bytes() + SCRIPT.encode())
    event.attach(f"{SCRIPT}1", svg, text)
    event.attach(f"{SCRIPT}2", png, text)
    page = context.new_page()
    page.goto(f"{serve(event).url.rstrip('/')}/p/{event.links()[SCRIPT]}")
    left, right = page.evaluate("[...document.images].map(i => [i.naturalWidth, i.getBoundingClientRect().toJSON()])")
    assert left[0] and right[0] and left[1]["bottom"] <= right[1]["top"] and left[1]["right"] == right[1]["right"] < 360
    assert page.inner_text("#side-a .text") == SCRIPT and page.locator("a[href^=javascript]").count() == 0
    assert page.evaluate("[window.ran ?? 0, document.documentElement.scrollWidth <= innerWidth]") == [0, True]
    page.wait_for_selector("button[value=b]:enabled")
    page.keyboard.press("ArrowRight")
    page.wait_for_selector("#idle")
    assert event.votes()[0].choice == "b" and page.evaluate("window.ran ?? 0") == 0


@pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Firefox takes half a minute over so many tabs.
def test_twenty_judges_vote_at_once_and_nothing_is_lost_or_counted_twice(context, serve, path):
    """At one instant each page sends its vote twice, as after a double tap: once unseen, and once by its button."""
    tap = """([at, said]) => {
        const form = document.getElementById("pair"), body = new URLSearchParams(new FormData(form));
        body.set("said", said);
        setTimeout(() => {
            fetch(location.href, { method: "POST", body, keepalive: true }).catch(() => {});
            form.querySelector(`[value=${said}]`).click();
        }, at - Date.now());
        return Number(form.dataset.pair);
    }"""
    with a_fair(path, judges=[f"Judge {number}" for number in range(20)]) as event:
        url, pages, sent = serve(event).url.rstrip("/"), {}, Counter()
        for judge, link in event.links().items():
            pages[judge] = context.new_page()
            pages[judge].goto(f"{url}/p/{link}")
        for turn, said in enumerate(("a", "tie"), 1):
            for page in pages.values():
                page.wait_for_selector("button[value=a]:enabled")
            at = page.evaluate("Date.now() + 1500")
            sent.update((judge, page.evaluate(tap, [at, said]), said) for judge, page in pages.items())
            for page in pages.values():
                page.wait_for_selector(f"#tally:has-text('{turn} vote')", timeout=120_000)
        assert Counter((vote.judge, vote.id, vote.choice) for vote in event.votes()) == sent and len(sent) == 40
        assert event.check() == []
