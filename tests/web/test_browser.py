"""The pages in Chromium, at the sizes of a phone and of a projector."""

import re

import pytest

import tourney
from tests.playing import AWKWARD_NAMES, NAMES, play_round

PHONE, PROJECTOR = (360, 640), (1280, 720)
LONG_NAMES = [f"Maximiliana Featherstonehaugh-Smythe {number}" for number in range(70)]


@pytest.fixture
def visit(browser):
    """Fails the test if a page has a script error, breaks its content policy, or asks another site for anything."""
    context, faults = browser.new_context(), []
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("console", lambda message: "Content Security" in message.text and faults.append(message.text))
    context.on("request", lambda r: r.url.startswith(("http://127.0.0.1:", "file:")) or faults.append(r.url))
    context.clock.install()

    def visit(url, size):
        page = context.new_page()
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto(url)
        return page

    yield visit
    context.close()
    assert faults == []


def sees(page, text):
    """Wait for text that comes by itself, with the page's timers hurried along."""
    for _ in range(300):
        if text in page.inner_text("body"):
            return
        page.clock.fast_forward(2500)
        page.wait_for_timeout(30)
    raise AssertionError(f"{text!r} never showed:\n{page.inner_text('body')}")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_projector_turns_through_seventy_long_names_and_cuts_none(visit, serve):
    event = tourney.create(None, "race", LONG_NAMES, seed=1, rounds=7)
    play_round(event)
    tables = {name: str(match.table) for match in event.pair() for name in (match.a, match.b)}
    page = visit(serve(event).url + "?seconds=600", PROJECTOR)
    read = """() => [page.textContent, [...stage.querySelectorAll(".row:not(.head)")].map(row => {
        const name = row.querySelector(".name"), box = row.getBoundingClientRect();
        const whole = box.bottom <= stage.getBoundingClientRect().bottom && name.scrollWidth <= name.clientWidth;
        const size = parseFloat(getComputedStyle(name).fontSize);
        return [name.textContent, row.querySelector("b").textContent, whole, size];
    })]"""
    shown = {}
    while (seen := page.evaluate(read))[0] not in shown:
        shown[seen[0]] = seen[1]
        page.clock.fast_forward(600_000)
    pairings, standings = ([r for label in shown if label[0] == letter for r in shown[label]] for letter in "PS")
    assert [row[:2] for row in pairings] == [[name, tables[name]] for name in LONG_NAMES]
    assert [row[0] for row in standings] == [player.name for player in event.standings()]
    assert all(whole and size >= PROJECTOR[1] / 32 for _, _, whole, size in pairings + standings)
    assert sum(label[0] == "P" for label in shown) <= 7 and fits(page)
    assert "Score, estimated" in page.text_content("#standings")


def test_the_projector_follows_the_event_and_says_when_it_cannot(visit, serve, event):
    event.set(round_minutes=30)
    server = serve(event)
    page = visit(server.url + "?seconds=9000", PROJECTOR)
    assert re.fullmatch(r"(29:\d\d|30:00)", page.inner_text(".clock"))
    play_round(event)
    page.keyboard.press("Space")
    event.pair()
    sees(page, "Round 2")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#page") == "Standings · paused" and "guaranteed at 95%" in page.inner_text("#stage")
    server.stop()
    sees(page, "Not connected")
    page.clock.fast_forward("31:00")
    sees(page, "Time is up")


def test_tiers_have_lines(visit, serve):
    event = tourney.create(None, "tiers", NAMES, seed=1, tiers=[2, 6])
    play_round(event)
    page = visit(serve(event).url + "?show=standings", (1024, 768))
    rows = page.locator("#stage .row").all_inner_texts()
    assert [place for place, row in enumerate(rows) if row.startswith("Tier")] == [1, 4]


def test_two_phones_dispute_and_then_agree(visit, serve, event):
    url, links, match = serve(event).url, event.links(), event.matches()[1]
    first, second = (visit(f"{url}p/{links[name]}", PHONE) for name in (match.a, match.b))
    assert first.inner_text(".seat") == "Table 2" and match.b in first.inner_text(".match")
    second.get_by_label("I won").check()
    first.get_by_label("I won").check()
    first.get_by_label("Mine").fill("11")
    first.get_by_label("Theirs").fill("7")
    first.get_by_role("button", name="Send").click()
    sees(second, "Your opponent says you lost 7-11")
    second.get_by_role("button", name="Send").click()  # The news has not cleared the form.
    second.get_by_text("You reported that you won, but").wait_for()
    second.get_by_role("button", name="Agree: I lost 7-11").click()
    sees(first, f"{match.a} beat {match.b} 11-7")
    assert event.matches()[1].games == (11, 7) and fits(first)
    event.revoke_link(match.a)
    first.clock.fast_forward(5000)
    first.get_by_text("This link does not work").wait_for()


def test_a_grader_reorders_a_bundle(visit, serve):
    entrants = [tourney.Entrant(name, link=f"https://example.invalid/{name}") for name in NAMES]
    event = tourney.create(None, "peer", entrants, seed=1, bundle=4)
    a, b, c, d = event.bundles()[0].entries
    event.describe(a.name, title="<i>Maze</i>", link="javascript:alert(1)")
    url = serve(event).url
    page = visit(f"{url}p/{event.links()['Ada']}", PHONE)
    assert "<i>Maze</i>" in page.inner_text("#bundle") and page.locator("#bundle a[rel~=noreferrer]").count() == 3
    assert page.locator("#bundle a").count() == 3 and fits(page)
    page.get_by_label("Move up").nth(3).click()
    page.get_by_label("Move down").nth(0).click()
    page.get_by_label("I cannot judge it").nth(3).check()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Hand in").click()
    page.get_by_text("Your ranking is in").wait_for()
    bundle = event.bundles()[0]
    assert [entry.id for entry in bundle.ranking] == [b.id, a.id, d.id] and bundle.unjudged == (c,)
    board = visit(url, PROJECTOR).inner_text("#stage")
    assert "Plausible ranks, estimated" in board and event.standings()[0].shown_ranks in board and "Maze" not in board


def test_awkward_names_stay_text_on_every_page_and_card(visit, serve, tmp_path):
    names = [*AWKWARD_NAMES, "<img src=x onerror=alert(1)>", "</script><script>alert(1)</script>", "&amp;", "W" * 200]
    event = tourney.create(None, players=names, seed=1, name="</title><i>{{ 1 }}")
    play_round(event)
    match = next(match for match in event.pair() if "W" * 200 in (match.a, match.b))
    server = serve(event)
    page = visit(server.url, PHONE)
    assert set(page.locator("#pairings .name").all_inner_texts()) == set(names) and fits(page)
    assert page.title() == event.settings.name and page.locator("img, i, bdi *").count() == 0
    page.goto(f"{server.url}p/{event.links()[match.a]}")
    assert (page.inner_text("h1"), page.inner_text(".match bdi")) == (match.a, match.b) and fits(page)
    server.write_cards(out := tmp_path / "cards.html")
    page.goto(out.as_uri())
    assert set(page.locator("h2").all_inner_texts()) == set(names)
    assert page.evaluate("[...document.querySelectorAll('article')].every(c => c.scrollHeight <= c.clientHeight)")
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
