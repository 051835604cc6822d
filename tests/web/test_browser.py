"""The pages in Chromium and in Firefox, at the sizes of a phone and of a projector."""

import re

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import AWKWARD_NAMES, NAMES, a_league, play_out, play_round
from tests.web.browsing import fits, phone_url, sees
from tourney.cli.main import tourney as command
from tourney.event.office import Office

PHONE, PROJECTOR = (360, 640), (1280, 720)
ARABIC = ["علي حسن", "مريم", "يوسف"]
LONG_NAMES = [f"Maximiliana Featherstonehaugh-Smythe {number}" for number in range(70)]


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
    assert "Strength in Elo, estimated" in page.text_content("#standings")


def test_the_projector_follows_the_event_and_says_when_it_cannot(visit, serve, event):
    event.set(round_minutes=30)
    server = serve(event)
    page = visit(server.url + "?seconds=9000", PROJECTOR)
    assert re.fullmatch(r"(29:\d\d|30:00)", page.inner_text(".clock"))
    event.pause_clock()
    sees(page, "paused")
    stopped = page.inner_text(".clock")
    page.clock.fast_forward("02:00")
    assert page.inner_text(".clock") == stopped
    play_round(event)
    page.keyboard.press("Space")
    event.pair()
    sees(page, "Round 2")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#page") == "Standings · paused" and "Guarantee at 95%" in page.inner_text("#stage")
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
    event.set_player(a.name, title="<i>Maze</i>", link="javascript:alert(1)")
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


def test_awkward_names_stay_text_on_every_page_and_card(browser, visit, serve, tmp_path):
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
    for paper in ("A4", "Letter") if browser.browser_type.name == "chromium" else ():  # Playwright prints no other.
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2


def test_awkward_names_stay_text_in_the_report(visit, tmp_path):
    names = [*AWKWARD_NAMES, "<img src=x onerror=alert(1)>", "</svg><script>alert(1)</script>", "&amp;", "W" * 200]
    event = tourney.create(None, players=names, seed=1, name="</title><script>alert(1)</script>")
    play_round(event)
    play_round(event)
    event.pair()
    event.export(out := tmp_path / "out.html")
    page = visit(out.as_uri(), PHONE)
    for part in ("#standings", "#crosstable", "#pairings", "#by-name", "#slips"):
        assert set(page.locator(f"{part} tbody bdi").all_inner_texts()) == set(names)
    assert page.title() == event.settings.name and page.locator("script, img, bdi *").count() == 0
    assert page.inner_text("#summary") == event.standings().summary and fits(page)


def hand_in(event, bundle):
    event.rank(bundle.grader, sorted(entry.name for entry in bundle.entries))


def every_page(visit, server, event, folder):
    """A phone, the public page on a phone and on the projector, and the printout."""
    page = visit(phone_url(server, event, event.standings()[1].name), PHONE)
    yield page
    page.goto(f"{server.url}?show=standings")
    yield page
    page.set_viewport_size({"width": PROJECTOR[0], "height": PROJECTOR[1]})
    page.locator("#stage .row").first.wait_for()
    yield page
    event.export(out := folder / "report.html")
    page.goto(out.as_uri())
    yield page


def test_anonymous_grading_shows_no_name_and_no_standings_until_it_ends(visit, serve, path):
    entrants = [tourney.Entrant(name, title=f"{name}'s maze", link=f"https://example.invalid/{name}") for name in NAMES]
    with tourney.create(path, "peer", entrants, seed=1, bundle=3) as event:
        own, *others = event.bundles()
        event.set_player(own.entries[0].name, title="Labyrinth")
        serve(event, anonymous=True).stop()
    with tourney.open(path) as event:
        server = serve(event)
        phone, projector = visit(phone_url(server, event, own.grader), PHONE), visit(server.url, PROJECTOR)
        for bundle in others:
            hand_in(event, bundle)
        sees(projector, "1 ranking is still to come")
        assert projector.locator("#standings").count() == 0 and "leads" not in projector.content()
        assert projector.locator("#players .name").all_text_contents() == NAMES
        phone.reload()
        assert "Labyrinth" in phone.inner_text("#bundle") and phone.locator("#standing").count() == 0
        assert all(entry.code in phone.content() and entry.name not in phone.content() for entry in own.entries)
        hand_in(event, own)
        sees(projector, "Plausible ranks")
        server.stop()


def test_a_graders_order_outlives_a_reload_an_edit_and_a_withdrawal(visit, serve):
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=4)
    a, b, c, d = (entry.name for entry in event.bundles()[0].entries)
    page = visit(phone_url(serve(event), event, "Ada"), PHONE)

    def shown():
        return [page.locator(f"form li{kind} b").all_inner_texts() for kind in ("", ".unjudged:has(:checked)")]

    page.get_by_label("Move up").nth(3).click()
    page.get_by_label("I cannot judge it").nth(1).check()
    page.get_by_label("Move down").nth(0).click()
    page.reload()
    assert shown() == [[b, a, d, c], [b]]
    event.set_player(c, title="Maze")
    sees(page, "Maze")
    assert shown() == [[b, a, d, "Maze"], [b]]
    event.withdraw(a)
    event.set_player(c, title="Hedge")
    sees(page, "Hedge")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Hand in").click()
    page.get_by_text("Your ranking is in").wait_for()
    assert [entry.name for entry in event.bundles()[0].ranking] == [d, c]


def test_a_refused_score_stays_to_be_corrected(visit, serve, event):
    match = event.matches()[0]
    page = visit(url := phone_url(serve(event), event, match.a), PHONE)

    def typed():
        return [
            page.get_by_label("I won").is_checked(),
            *(page.get_by_label(s).input_value() for s in ("Mine", "Theirs")),
        ]

    page.get_by_label("I won").check()
    page.get_by_label("Mine").fill("7")
    page.get_by_label("Theirs").fill("11")
    page.get_by_role("button", name="Send").click()
    page.get_by_text("does not fit").wait_for()
    event.set(name="Saturday Blitz")
    sees(page, "SATURDAY BLITZ")
    assert typed() == [True, "7", "11"]
    page.goto(url)
    assert typed() == [True, "7", "11"]
    page.get_by_label("Mine").fill("13")
    page.get_by_role("button", name="Send").click()
    page.get_by_text("You reported that you won 13-11").wait_for()


def test_a_bye_and_a_postponed_match_both_show(visit, serve, tmp_path):
    event = tourney.create(None, "round-robin", NAMES[:3], seed=1)
    event.postpone((late := next(match for match in event.pair() if match.b)).id)
    resting = next(match.a for match in event.pair() if match.b is None)
    assert resting in (late.a, late.b)
    server = serve(event)
    page = visit(phone_url(server, event, resting), PHONE)
    assert "You have the bye" in page.inner_text("#idle") and page.inner_text(".seat") == "Postponed"
    assert f"{late.a} against {late.b}" in visit(f"{server.url}?show=postponed", PROJECTOR).inner_text("#stage")
    event.export(out := tmp_path / "wall.html", "pairings")
    page.goto(out.as_uri())
    assert f"Postponed from round 1: {late.a} against {late.b}" in page.inner_text("#by-name")


def test_a_card_made_elsewhere_leads_to_the_running_server(visit, serve, path, tmp_path):
    with tourney.create(path, players=NAMES, seed=1) as event:
        server, out = serve(event), tmp_path / "card.html"
        event.add("Ivy")
        for option, name in (("--only", "Ivy"), ("--revoke", "Ada")):
            assert CliRunner().invoke(command, ["serve", str(path), option, name, "--cards", str(out)]).exit_code == 0
            page = visit(out.as_uri(), PHONE)
            page.goto(page.locator("article a").inner_text())
            assert page.inner_text("h1") == name
        server.stop()


def reads_left_to_right(page, selector, *words):
    """Whether these words of a sentence are drawn in this order, were it all on one line."""
    lefts = page.evaluate(
        """([selector, words]) => {
            const sentence = document.querySelector(selector), texts = [];
            sentence.style.whiteSpace = "nowrap";
            for (const walk = document.createTreeWalker(sentence, 4); walk.nextNode(); ) texts.push(walk.currentNode);
            return words.map((word) => {
                const text = texts.find((node) => node.data.includes(word)), range = new Range();
                range.setStart(text, text.data.indexOf(word));
                range.setEnd(text, text.data.indexOf(word) + word.length);
                return range.getBoundingClientRect().left;
            });
        }""",
        [selector, words],
    )
    return lefts == sorted(set(lefts))


def test_a_right_to_left_name_does_not_turn_a_score_round(visit, serve):
    event = tourney.create(None, players=["Team 2", ARABIC[0]], seed=1)
    (match,) = event.pair()
    page = visit(phone_url(serve(event), event, "Team 2"), PHONE)
    event.record(match.id, "2-1" if match.a == "Team 2" else "1-2")
    sees(page, "beat")
    assert reads_left_to_right(page, "#latest", "beat", ARABIC[0], "2-", "-1")


def test_right_to_left_names_keep_their_order_in_every_verdict(visit, serve, tmp_path):
    event = tourney.create(None, players=[*ARABIC, "سارة"], seed=1)
    play_round(event)
    event.finish()
    standings = event.standings()
    names = sorted((player.name for player in standings), key=standings.summary.index)
    for page in every_page(visit, serve(event), event, tmp_path):
        assert reads_left_to_right(page, "p.summary, p#summary", *names)


@pytest.mark.parametrize("format_", ["race", "peer"])
def test_the_winner_comes_first_and_no_certificate_is_missed(visit, serve, format_):
    event = tourney.create(None, format_, NAMES, seed=1, **({"rounds": 3} if format_ == "race" else {}))
    for bundle in event.bundles() if format_ == "peer" else ():
        hand_in(event, bundle)
    play_out(event)
    server = serve(event)
    for page in (visit(phone_url(server, event, event.winner), PHONE), visit(server.url, PROJECTOR)):
        largest = page.evaluate("""() => {
            const size = (each) => parseFloat(getComputedStyle(each).fontSize);
            const shown = [...document.querySelectorAll("body *")].filter((each) => each.checkVisibility());
            const first = shown.sort((one, other) => size(other) - size(one))[0];
            return [first.innerText.split(/\\s+/), first.getBoundingClientRect().bottom < innerHeight / 3];
        }""")
        assert largest == [["Winner", event.winner], True]
        # All but the summary of a race, which has tests of its own.
        words = page.inner_text("body").replace(event.standings().summary if format_ == "race" else "\0", "")
        assert "certif" not in words


def never_varying(finished):
    event = tourney.create(None, "borda", NAMES[:4], seed=1)
    while not (event.finished if finished else any("varied" in note for note in event.standings().notes)):
        play_round(event)
    assert event.certified == finished
    return event, "No pair's result has ever varied"


def unjudged():
    event = tourney.create(None, "peer", NAMES, seed=1, bundle=3)
    for bundle in event.bundles():
        names = sorted(entry.name for entry in bundle.entries)
        event.rank(bundle.grader, [name for name in names if name != "Gus"], unjudged={"Gus"} & {*names})
    return event, "Judged by nobody, and so placed in the middle: Gus."


@pytest.mark.parametrize("case", [lambda: never_varying(False), lambda: never_varying(True), unjudged])
def test_no_page_gives_a_verdict_without_its_warnings(visit, serve, tmp_path, case):
    event, warning = case()
    for page in every_page(visit, serve(event), event, tmp_path):
        words = page.inner_text("body")
        assert event.standings().summary in words and warning in words
        assert page.evaluate(
            "[...document.querySelectorAll('.paged .warning')].every(w => w.offsetTop + w.offsetHeight <= innerHeight)"
        )


def test_no_page_says_guaranteed_once_the_guarantee_has_gone(visit, serve, tmp_path):
    event = tourney.create(None, "borda", NAMES[:4], seed=1)
    for _ in range(3):
        play_round(event)
    event.add("Ivy", keep_evidence=True)
    assert not event.standings().guaranteed_bounds
    for page in every_page(visit, serve(event), event, tmp_path):
        words = page.inner_text("body").lower()
        assert "estimated" in words and "guaranteed" not in words and page.locator(".guaranteed").count() == 0


def test_two_phones_report_a_game_that_nobody_booked(visit, serve):
    event = tourney.create(None, players=AWKWARD_NAMES, schedule="free", seed=1)
    url, links, (a, b, c, d) = serve(event).url, event.links(), AWKWARD_NAMES[3:7]
    first, second = (visit(f"{url}p/{links[name]}", PHONE) for name in (a, b))
    (suggestion,) = event.suggest(1, a)
    assert ({suggestion.a, suggestion.b} - {a}).pop() in first.inner_text("#suggested")
    first.get_by_label("Opponent").select_option(label=b)
    first.get_by_label("I won").check()
    event.add("A latecomer")
    event.played(a, c, "draw")
    sees(first, f"{a} and {c} drew")
    first.get_by_role("button", name="Send").click()  # The new list of opponents has not cleared the form.
    sees(second, "Your opponent says you lost")
    second.get_by_role("button", name="Agree: I lost").click()
    sees(first, f"{a} beat {b}")
    assert fits(first) and first.get_by_label("Opponent").input_value() == ""
    Office(event).book_pair(c, d)
    projector = visit(url + "?seconds=9000", PROJECTOR)
    assert projector.locator("#stage .row").nth(1).inner_text().split() == [*c.split(), "1", d]
    projector.keyboard.press("ArrowRight")
    assert f"{a} beat {b}" in projector.inner_text("#stage")


def test_a_phone_lists_the_fixtures_of_rounds_drawn_ahead_and_reports_any(visit, serve, event):
    event.pair(ahead=2)
    fixtures, url, links = event.matches_of("Ada"), serve(event).url, event.links()
    page = visit(f"{url}p/{links['Ada']}", PHONE)
    assert page.locator(".match h2").all_text_contents() == ["Round 1", "Round 2", "Round 3"]
    card = page.locator(".match").last
    card.get_by_text("Report the result").click()
    card.get_by_label("I drew").check()
    card.get_by_role("button", name="Send").click()
    page.get_by_text("You reported that you drew").wait_for()
    assert [report.match for report in event.reports()] == fixtures[2:]


def test_the_hall_and_the_report_lead_with_the_shortlist_and_keep_the_guarantee_apart(visit, serve, tmp_path):
    event = a_league(30)
    standings, url = event.standings(), serve(event).url
    listed, last = [player.name for player in standings if player.shortlisted], standings[-1]
    ruled_out = f"{8 - len(standings.contenders)} of 8 are ruled out"
    projector = visit(url + "?show=standings", PROJECTOR)
    assert "Estimate The strongest is very likely" in projector.inner_text("#stage .said.estimated")
    assert ruled_out in projector.inner_text("#stage .said.guaranteed")
    assert projector.locator("#stage .row:not(.head):has-text('◆') .name").all_inner_texts() == listed
    assert [projector.locator(f"#stage .bar.{basis}").count() for basis in ("estimated", "guaranteed")] == [8, 0]
    proofs = visit(url + "?show=guarantee", PROJECTOR)
    assert [proofs.locator(f"#stage .bar.{basis}").count() for basis in ("estimated", "guaranteed")] == [0, 8]
    assert f"{last.proved_ranks[0]}–8" in proofs.inner_text("#stage .row:last-child")
    event.export(tmp_path / "report.html")
    for address in (url, f"{url}p/{event.links()[last.name]}", (tmp_path / "report.html").as_uri()):
        page = visit(address, PHONE)
        words = page.inner_text("body")
        assert "The strongest is very likely" in words and ruled_out in words and fits(page)
        assert last.shown_ranks in words and last.shown_bounds in words and f"{last.elo:.0f} ±" in words


def test_a_bracket_fills_the_projector_and_no_name_leaves_its_box(visit, serve):
    event = tourney.create(None, "knockout", [*LONG_NAMES[:5], *AWKWARD_NAMES, *ARABIC], seed=1, losses=2)
    play_round(event)
    url = serve(event).url
    page = visit(url + "?show=bracket&seconds=600", PROJECTOR)
    read = """() => [...stage.querySelectorAll(".tie .who")].map(name => {
        const own = name.getBoundingClientRect(), room = stage.getBoundingClientRect();
        const box = name.closest(".tie").querySelector("rect").getBoundingClientRect();
        return [name.textContent, own.left >= box.left && own.right <= box.right && box.bottom <= room.bottom];
    })"""
    shown = page.evaluate(read)
    assert {name for name, _ in shown} >= {player.name for player in event.players()}
    assert all(within for _, within in shown) and fits(page)
    page.keyboard.press("ArrowRight")
    assert "The bracket 2 of" in page.inner_text("#page") and "Losers' bracket" in page.text_content("#stage")
    assert fits(visit(url, PHONE))
