"""Long names stay whole and readable on the printouts, the projector and the leaderboard, in a real browser."""

import random
import re

import pytest
from click.testing import CliRunner

import tourney
from tests.playing import play_out, play_round
from tourney import Entrant
from tourney.cli.main import tourney as command
from tourney.web import cards

pytestmark = pytest.mark.parametrize("browser", ["chromium"], indirect=True)  # Only it can print.

LONG = [
    f"{first} {last}"
    for first in ("MOHAMMED", "WOLFGANG", "MAXIMILIANA", "ALEXANDROS")
    for last in ("AL-MAKTOUM OMAR", "WOJCIECHOWSKA", "VAN DER MEULEN", "MWANGI-WAMBUA")
]
AWKWARD = ["W" * 24, "Щукина Жанна Юрьевна", "محمد بن راشد بن سعيد الفلاسي", "Ada", " ".join(["WOMBAT MEN"] * 18)]
MODELS = [
    f"org/Model-3.1-{size}-{kind}"
    for size in ("70B", "8B", "405B", "7B")
    for kind in ("Instruct-FP8", "Instruct-FP16", "Instruct", "Instruct-Turbo-Preview-2027-FP8", "Base")
]
A4 = {"width": 688, "height": 1016}  # inside the margins
PHONE, DESKTOP = {"width": 390, "height": 800}, {"width": 1280, "height": 720}
POINTS = 0.75  # in a pixel

# Text that is cut off, runs out of its card or its page, or prints over other text.
FAULTS = """(root, mayScroll) => {
  const lines = [], faults = [], walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const outside = (box, frame) => box.left < frame.left - 1 || box.right > frame.right + 1
    || box.top < frame.top - 1 || box.bottom > frame.bottom + 1;
  while (walker.nextNode()) {
    const node = walker.currentNode, text = node.data.trim(), range = new Range();
    if (!text || !node.parentElement.checkVisibility()) continue;
    range.setStart(node, node.data.search(/\\S/));
    range.setEnd(node, node.data.trimEnd().length);
    for (const {left, right, top, bottom, height} of range.getClientRects()) {
      const box = {left, right, top: top + height / 4, bottom: bottom - height / 4, node, text};  // less the leading
      const frames = [node.parentElement.closest(".who")?.closest(".tie")?.querySelector("rect")];
      frames.push(node.parentElement.closest("svg.bracket"));
      for (let up = node.parentElement; up !== document.body; up = up.parentElement) {
        if (getComputedStyle(up).overflowX === "hidden") frames.push(up);
      }
      if (frames.some(frame => frame && outside(box, frame.getBoundingClientRect()))) faults.push(`cut: ${text}`);
      if (right > innerWidth + 1 && !(mayScroll && node.parentElement.closest(".scroll"))) faults.push(`off: ${text}`);
      lines.push(box);
    }
  }
  lines.forEach((one, index) => lines.slice(0, index).forEach(other => {
    const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
    const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
    if (one.node !== other.node && across > 1 && down > 1) faults.push(`${one.text} over ${other.text}`);
  }));
  return faults;
}"""
NAME_SIZES = """names => names.map(name => parseFloat(getComputedStyle(name).fontSize) * name.getScreenCTM().a)"""
# For each cell in view: the texts on top at the start of its row, and at the head of its column.
HEADINGS = """frame => {
  const known = new Map(), seen = [], headings = frame.querySelector("thead tr").cells;
  const onTop = (element, spots = [.1, .3, .5, .7, .9]) => {
    const box = element.getBoundingClientRect();
    const at = (x, y) => document.elementFromPoint(box.left + x * box.width, box.top + y * box.height);
    if (!known.has(element)) known.set(element, spots.every(x => spots.every(y => element.contains(at(x, y)))));
    return known.get(element);
  };
  for (const cell of frame.querySelectorAll("tbody tr:nth-child(3n) td:not(.n):nth-child(odd)")) {
    const [rank, name] = cell.parentElement.cells;
    if (onTop(cell, [.1, .9])) seen.push([rank, name, headings[cell.cellIndex]].every(each => onTop(each)));
  }
  return seen;
}"""


def cup(names, **settings):
    entrants = [Entrant(name, 2400 - place) for place, name in enumerate(names)]
    event = tourney.create(None, "knockout", entrants, seed=1, **settings)
    play_out(event, lambda a, b: "11-10" if names.index(a) < names.index(b) else "10-11")
    return event


def printed(page, file):
    page.set_viewport_size(A4)
    page.emulate_media(media="print")
    page.set_content(file.read_text("utf-8"))


def faults(page, selector="body", may_scroll=False):
    return page.locator(selector).evaluate(FAULTS, may_scroll)


def sheets(page, paper):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format=paper)))


@pytest.mark.parametrize("what", ["bracket", "report"])
def test_sixteen_long_names_fill_one_sheet_at_a_readable_size(page, tmp_path, what):
    cup(LONG, third_place=True).export(tmp_path / "out.html", what)
    printed(page, tmp_path / "out.html")
    assert faults(page) == []
    assert set(page.locator("text.who").all_text_contents()) == set(LONG)
    assert min(page.locator("text.who").evaluate_all(NAME_SIZES)) * POINTS >= 8
    drawing = page.locator("svg.bracket").bounding_box()
    assert drawing["width"] > 0.9 * A4["width"] and drawing["height"] > 0.6 * A4["height"]
    assert page.locator(".won:has(.crown) .who").text_content() == "MOHAMMED AL-MAKTOUM OMAR"
    assert what == "report" or sheets(page, "A4") == sheets(page, "Letter") == 1


def test_no_name_is_too_long_or_too_wide_for_a_printed_bracket(page, tmp_path):
    names = [*AWKWARD, *LONG[:7]]
    cup(names, losses=2).export(tmp_path / "out.html", "bracket")
    printed(page, tmp_path / "out.html")
    page.add_style_tag(content="body { font-family: DejaVu Sans, Verdana; }")  # the widest that a reader may have
    assert faults(page) == []
    assert set(page.locator("text.who").all_text_contents()) == set(names)
    assert min(page.locator("text.who").evaluate_all(NAME_SIZES)) * POINTS >= 8


def test_the_projector_shows_a_bracket_of_long_names_whole(page, serve):
    page.set_viewport_size(DESKTOP)
    page.goto(f"http://127.0.0.1:{serve(cup(LONG)).port}/#bracket")
    page.wait_for_selector("#stage svg")
    assert faults(page, "#stage") == []
    assert set(page.locator("#stage text.who").all_text_contents()) == set(LONG)
    assert min(page.locator("#stage text.who").evaluate_all(NAME_SIZES)) >= 10


def test_the_other_printouts_keep_long_names_whole(page, tmp_path):
    names, luck = [*AWKWARD, *LONG[:10], MODELS[3]], random.Random(1)
    event = tourney.create(None, "round-robin", names, seed=1, sides="White,Black")
    event.add_prize("BEST NEWCOMER UNDER EIGHTEEN", places=len(names))
    with event.batch():
        for _ in range(14):
            play_round(event, lambda a, b: luck.choice(["1-0", "0-1", "draw", "a-absent"]))
    event.pair()
    cards.write(event, tmp_path / "cards.html", "http://192.168.100.100:8000")
    event.set(name="The Spring Championship of the Western Wombats")
    for what in ("pairings", "slips", "fixtures", "prizes", "standings"):
        event.export(tmp_path / f"{what}.html", what)
    for file in sorted(tmp_path.glob("*.html")):
        printed(page, file)
        words = page.locator("body").text_content()
        assert (file.stem, faults(page), [name for name in names if name not in words]) == (file.stem, [], [])


@pytest.fixture
def leaderboard(tmp_path):
    luck = random.Random(1)
    games = [f"{a},{b},{luck.choice(['1-0', '0-1'])}\n" for a, b in (luck.sample(MODELS, 2) for _ in range(1500))]
    (tmp_path / "log.csv").write_text("".join(["a,b,result\n", *games]))
    words = ["leaderboard", str(tmp_path / "log.csv"), "--as-evidence", "--out", str(tmp_path / "out.html")]
    assert CliRunner().invoke(command, words).exit_code == 0
    return tmp_path / "out.html"


def assert_every_cell_in_view_has_its_headings(page):
    frame = page.locator(".scroll:has(.cross)")
    for distance in (250, 5000):
        frame.evaluate("(frame, by) => { frame.scrollIntoView(); frame.scrollTo(by, by); }", distance)
        seen = frame.evaluate(HEADINGS)
        assert seen and all(seen)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    assert all(frame.evaluate(HEADINGS))


@pytest.mark.parametrize("screen", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_every_row_and_cell_of_a_leaderboard_can_be_identified(page, leaderboard, screen):
    page.set_viewport_size(screen)
    page.set_content(leaderboard.read_text("utf-8"))
    assert sorted(page.locator(".forest bdi").all_text_contents()) == sorted(MODELS)
    for section in ("#elo", "#standings", "#guarantee", "#head-to-head"):
        assert faults(page, section, may_scroll=True) == []
    assert_every_cell_in_view_has_its_headings(page)


def test_a_printed_leaderboard_fits_its_sheets(page, leaderboard):
    printed(page, leaderboard)
    assert faults(page) == []


def test_a_crosstable_keeps_its_names_and_rounds_in_view_on_a_phone(page, tmp_path):
    event = tourney.create(None, "round-robin", MODELS, seed=1)
    for _ in range(8):
        play_round(event)
    event.export(tmp_path / "out.html", "standings")
    page.set_viewport_size(PHONE)
    page.set_content((tmp_path / "out.html").read_text("utf-8"))
    assert_every_cell_in_view_has_its_headings(page)
