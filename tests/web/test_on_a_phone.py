"""What players, judges and graders meet on a phone that is 390 pixels wide."""

import re

import pytest

import tourney
from tests.judging import ENTRIES, a_fair, picture, vote
from tests.playing import NAMES, in_order, play_round
from tests.web.browsing import fits, phone_url, sees
from tourney.event.phones import Phones

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)

PHONE, LAPTOP = (390, 844), (1280, 720)
ESSAY = "The tide came in over the flats, and the birds rose before it in one grey sheet. " * 12
ARABIC = "كان البحر هادئا في الصباح، وعاد الصيادون إلى الميناء."


@pytest.fixture
def phones(visit, serve):
    def phones(event, *names, size=PHONE):
        server = serve(event)
        return [visit(server.url if name is None else phone_url(server, event, name), size) for name in names]

    return phones


def tap(page, label):
    page.get_by_role("button", name=label, exact=True).click()


def with_texts(event, folder, **texts):
    for name, text in texts.items():
        (folder / "text.txt").write_text(text, "utf-8")
        event.attach(name, folder / "text.txt")
    return event


def with_pictures(event, folder, size=(600, 900)):
    for level, entry in enumerate(event.players()):
        event.attach(entry.name, picture(folder / "photo.png", (30 * level, 90, 160), size))
    return event


def choices(event):
    return [each.choice for each in event.votes()]


def test_photos_and_essays_have_the_whole_width_and_run_in_their_own_direction(phones, tmp_path):
    event = with_pictures(a_fair(entries=ENTRIES[:2]), tmp_path)
    (page,) = phones(with_texts(event, tmp_path, Acorn=f"{ESSAY}\n{ARABIC}", Badger=f"{ARABIC}\nThe end."), "Ada")
    photos, texts = ([each.bounding_box() for each in page.locator(part).all()] for part in ("#pair img", ".text"))
    assert [box["width"] > 365 and box["height"] > 540 for box in photos] == [True, True] and fits(page)
    assert [box["width"] > 345 for box in texts] == [True, True]
    assert page.locator(".verdict").bounding_box()["y"] > texts[1]["y"] + texts[1]["height"]
    starts = page.evaluate("""() => [...document.querySelectorAll(".text")].flatMap(({ firstChild: text }) =>
        [0, text.data.indexOf("\\n") + 1].map((place) => {
            const letter = new Range();
            letter.setStart(text, place);
            letter.setEnd(text, place + 1);
            return [/[a-z]/i.test(text.data[place]), letter.getBoundingClientRect().left];
        }))""")
    assert len(starts) == 4 and all(left < 30 if latin else left > 345 for latin, left in starts)


def test_nobody_votes_on_a_picture_that_has_not_arrived(phones, tmp_path):
    event = with_pictures(a_fair(), tmp_path, (60, 40))
    (page,) = phones(event, "Ada")
    page.route(pictures := re.compile("/[0-9a-f]{64}$"), lambda route: route.abort())
    page.reload()
    page.wait_for_selector("#pair [value=skip]:enabled")
    assert page.locator("#pair [value=a]").is_disabled()
    page.unroute(pictures)
    page.clock.fast_forward(3000)
    tap(page, "A is better")
    sees(page, "1 vote")


@pytest.mark.parametrize("reloaded", [False, True])
def test_a_judge_is_told_of_a_withdrawal_before_another_pair_takes_a_vote(phones, reloaded):
    (page,) = phones(event := a_fair(), "Ada")
    page.wait_for_selector("#pair [value=a]:enabled")
    button = page.locator("#pair [value=a]").bounding_box()
    event.withdraw(event.next_pair("Ada").a)
    if reloaded:
        page.reload()
    sees(page, "The pair that you had was taken back")
    page.clock.fast_forward(60_000)
    page.keyboard.press("1")
    assert page.locator("#pair").is_hidden()
    page.mouse.click(button["x"] + 20, button["y"] + 20, click_count=2)
    if page.locator("#changed").is_visible():
        tap(page, "Go on")
    new = event.next_pair("Ada")
    assert new.a in page.inner_text("#side-a")
    tap(page, "B is better")
    sees(page, "1 vote")
    assert [(each.id, each.winner) for each in event.votes()] == [(new.id, new.b)]


def test_a_tap_on_a_pair_that_has_gone_is_refused_and_the_refusal_does_not_stay(phones):
    (page,) = phones(event := a_fair(), "Ada")
    page.route("**/p/*", lambda route: route.continue_() if route.request.method == "POST" else route.abort())
    event.withdraw(event.next_pair("Ada").a)
    tap(page, "A is better")
    page.get_by_text("your answer was not counted").wait_for()
    assert event.votes() == [] and page.locator("#pair").is_hidden()
    tap(page, "Go on")
    assert page.locator("#refusal").count() == 0 and page.locator("#pair").is_visible()


def test_a_refusal_stays_until_there_is_news(phones, event):
    (page,) = phones(event, "Ada")
    page.get_by_label("I won").check()
    page.get_by_label("Mine").fill("7")
    tap(page, "Send")
    page.get_by_text("A score is two whole numbers").wait_for()
    with page.expect_response(lambda response: response.request.method == "GET") as asked:
        page.clock.fast_forward(5000)
    assert asked.value.status == 304 and page.locator("#refusal").is_visible()
    event.set(name="Saturday Blitz")
    sees(page, "SATURDAY BLITZ")
    assert page.locator("#refusal").count() == 0


def test_an_anonymous_judge_knows_the_last_pair_again_and_can_change_or_take_back_any_answer(phones, tmp_path):
    titles = {name: f"Study {number}" for number, name in enumerate(ENTRIES)}
    event = a_fair(entries=[tourney.Entrant(name, title=title) for name, title in titles.items()], anonymous=True)
    (page,) = phones(with_pictures(event, tmp_path, (60, 40)), "Ada")
    pair = event.next_pair("Ada")
    a, b, pictures = titles[pair.a], titles[pair.b], page.eval_on_selector_all("img", "all => all.map(i => i.src)")
    tap(page, "Skip this pair")
    page.get_by_text(f"You skipped {a} and {b}").click()
    assert page.eval_on_selector_all("#latest img", "all => all.map(i => i.src)") == pictures and fits(page)
    page.locator("#latest .side", has_text=b).get_by_role("button").click()
    page.get_by_text(f"Saved: {b} over {a}").click()
    assert choices(event) == ["b"]
    tap(page, "Take back my vote")
    sees(page, "0 votes")
    assert choices(event) == ["skip"] and page.locator("#changed").is_hidden()
    assert not re.search("|".join(ENTRIES), page.content())


def test_the_end_names_the_winner_on_a_judges_phone(phones):
    event = a_fair(entries=[tourney.Entrant(name, title=f"{name} at dusk") for name in ENTRIES[:3]], votes=3)
    vote(event, "Ada"), vote(event, "Ada")
    (page,) = phones(event, "Ada")
    pair = event.next_pair("Ada")
    tap(page, "A is better" if pair.a < pair.b else "B is better")
    sees(page, "Acorn at dusk")
    page.wait_for_selector(".winner")
    assert page.inner_text(".winner").split() == ["Winner", "Acorn"] and event.standings().winners == ["Acorn"]
    assert page.locator("#changed").is_hidden() and page.locator("#latest button").count() == 0


def test_the_arrow_keys_do_not_vote_while_there_is_something_to_read(phones, tmp_path):
    event = with_texts(a_fair(entries=ENTRIES[:2]), tmp_path, Acorn=ESSAY, Badger=ESSAY)
    (page,) = phones(event, "Ada", size=LAPTOP)
    page.wait_for_selector("#pair [value=a]:enabled")
    first, second = (page.locator(side).bounding_box() for side in ("#side-a", "#side-b"))
    assert first["y"] == second["y"] and first["x"] + first["width"] < second["x"]
    page.keyboard.press("ArrowLeft")
    page.click("#side-b .text")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("2")
    sees(page, "1 vote")
    assert choices(event) == ["b"]


def test_an_anonymous_entry_loses_its_name_in_every_field_and_nothing_else(phones, tmp_path):
    owls = {"description": "An app for the night shift.", "location": "Night Owls stand"}
    entries = [
        tourney.Entrant("The Night Owls", attributes=owls),
        tourney.Entrant("Ana", title="Banana Republic", attributes={"location": "ana's table"}),
    ]
    event = with_texts(a_fair(entries=entries, anonymous=True), tmp_path, Ana="A poem by Ana\nOn bananas")
    (page,) = phones(event, "Ada")
    words = page.inner_text("#pair")
    for kept in ("An app for the night shift.", "[name] stand", "Banana Republic", "[name]'s table", "On bananas"):
        assert kept in words
    assert not re.search(r"\bana\b|owls", page.content(), re.IGNORECASE)


def test_a_finalists_phone_is_about_them_while_third_place_is_played_for(phones):
    event = tourney.create(None, "knockout", NAMES[:4], seed=1, third_place=True)
    play_round(event)
    third, final = sorted(event.pair(), key=lambda match: match.label == "Final")
    event.record(final.id, "0-1")
    loser, champion, playing = phones(event, final.a, final.b, third.a)
    assert "takes first place" in champion.inner_text("#standing dl")
    assert loser.inner_text("#idle").split("\n\n") == ["YOUR LAST MATCH", f"Final: you lost to {final.b}."]
    assert "third place" not in loser.inner_text("#idle").lower()
    assert playing.inner_text(".match h2") == "THIRD PLACE"


def test_after_a_cut_nobody_is_still_in_who_missed_it_and_no_page_gives_orders(phones):
    event = tourney.create(None, "swiss", NAMES, seed=1, rounds=2)
    event.add_stage(4)
    play_round(event), play_round(event)
    names = [player.name for player in event.standings()]
    assert "Pair to start" in event.standings().summary
    through, missed, hall = phones(event, names[3], names[4], None)
    assert "goes on" in through.inner_text("#standing") and "missed the cut" in missed.inner_text("#standing")
    for page in (through, missed, hall):
        words = page.inner_text("body")
        assert "The top 4 go on" in words and "still in" not in words and "Pair to" not in words


def test_a_match_postponed_in_the_last_round_is_listed_and_reported(phones):
    event = tourney.create(None, "round-robin", NAMES[:4], seed=1)
    play_round(event), play_round(event)
    late, other = sorted(event.pair(), key=lambda match: "Ada" not in (match.a, match.b))
    event.postpone(late.id)
    event.record(other.id, in_order(other.a, other.b))
    first, second = phones(event, late.a, late.b)
    words = first.inner_text("body")
    assert event.finished and first.inner_text(".seat") == "Postponed" and first.locator("form").is_visible()
    assert "event is over" not in words.lower() and "void it" not in words
    first.get_by_label("I drew").check()
    tap(first, "Send")
    sees(second, "Your opponent says you drew")
    assert Phones(event).reports_in_brief() == "1 report"
    tap(second, "Agree: I drew")
    sees(second, "THE EVENT IS OVER")
    assert event.postponed() == [] and second.locator("form").count() == 0


def test_a_page_outlives_a_dropped_network_and_sends_again(phones, event):
    match = event.matches()[0]
    (page,) = phones(event, match.a)
    page.get_by_label("I won").check()
    page.get_by_label("Mine").fill("11")
    page.get_by_label("Theirs").fill("7")
    page.context.set_offline(True)
    tap(page, "Send")
    page.get_by_text("then send it again").wait_for()
    assert page.get_by_label("Mine").input_value() == "11" and event.reports() == []
    page.context.set_offline(False)
    tap(page, "Send")
    page.get_by_text("You reported that you won 11-7").wait_for()
    assert page.locator("#unsent").is_hidden() and len(event.reports()) == 1


def test_a_vote_whose_answer_is_lost_counts_once_and_on_its_own_pair(phones):
    (page,) = phones(event := a_fair(), "Ada")

    def lose_the_answer(route):
        if route.request.method == "POST":
            route.fetch()
        route.abort()

    page.route("**/p/*", lose_the_answer)
    for _ in range(2):
        with page.expect_event("requestfailed", lambda request: request.method == "POST"):
            tap(page, "A is better")
        page.get_by_text("then send it again").wait_for()
    page.unroute("**/p/*")
    sees(page, "Your answer on the pair that you had is saved")
    assert choices(event) == ["a"] and page.locator("#unsent").is_hidden()


def test_a_grader_reads_the_descriptions_and_without_rankings_nobody_has_a_place(phones):
    entrants = [tourney.Entrant(name, attributes={"description": f"A maze, in {len(name)} rooms."}) for name in NAMES]
    event = tourney.create(None, "peer", entrants, seed=1, bundle=3)
    entries = event.bundles()[0].entries
    phone, hall = phones(event, "Ada", None)
    assert phone.locator(".bundle p").all_inner_texts() == [f"A maze, in {len(e.name)} rooms." for e in entries]
    event.finish()
    sees(hall, "Finished")
    assert hall.locator("#players .name").all_inner_texts() == NAMES and hall.locator(".rank, .winner").count() == 0
    sees(phone, "THE EVENT IS OVER")
    assert phone.locator("#standing").count() == 0


def test_either_phone_takes_back_a_report_against_the_wrong_opponent(phones):
    event = tourney.create(None, players=NAMES, schedule="free", seed=1)
    ada, bram = phones(event, "Ada", "Bram")

    def report(opponent):
        ada.get_by_label("Opponent").select_option(label=opponent)
        ada.locator("#new-game").get_by_label("I won").check()
        ada.locator("#new-game").get_by_role("button", name="Send").click()
        ada.get_by_text("You reported that you won").wait_for()

    report("Bram")
    tap(ada, "Take back my report")
    ada.wait_for_selector(".match", state="detached")
    assert event.reports() == []
    report("Bram")
    bram.reload()
    tap(bram, "We have not played")
    sees(ada, "Bram says that you two have not played")
    assert event.reports() == [] and fits(ada)
    report("Chen")
    assert [each.describe() for each in event.reports()] == ["Ada beat Chen"] and ada.locator(".match").count() == 1


def test_a_ladder_with_a_certified_winner_keeps_its_form(phones):
    event = tourney.create(None, players=NAMES[:2], schedule="free", seed=1)
    while not event.certified:
        event.played("Ada", "Bram", "1-0")
        event.played("Bram", "Ada", "0-1")
    bram, hall = phones(event, "Bram", None)
    assert bram.inner_text(".winner").split() == ["Winner", "Ada"] and "is over" not in bram.inner_text("body").lower()
    assert "Ada beat Bram" in hall.inner_text("#results")
    bram.get_by_label("Opponent").select_option(label="Ada")
    bram.get_by_label("I won").check()
    tap(bram, "Send")
    bram.get_by_text("You reported that you won").wait_for()
    assert "Bram beat Ada" in str(event.accept_report(*event.reports()))


def test_a_knockout_that_is_stopped_before_its_final_has_joint_winners_on_every_page(phones):
    event = tourney.create(None, "knockout", NAMES[:4], seed=1)
    play_round(event)
    event.finish()
    winners = event.standings().winners
    for page in phones(event, winners[1], None):
        assert page.inner_text(".winner span") == "Joint first"
        assert page.locator(".winner bdi").all_inner_texts() == winners and len(winners) == 2
