"""Untidy chess events, and what gacrux's own commands and our import make of their reports."""

import json
import random
import re
import sys
from unittest.mock import patch

from gacrux.pairingchecker import pairingchecker
from gacrux.tiebreakchecker import tiebreakchecker

import tourney
from tourney.domain.tiebreaks import TIE_BREAKS

FIDE = ["direct", "wins", "buchholz", "buchholz-cut1", "sonneborn-berger"]
_NAMES = ["Quill, Ada", "Tannwick, Jörg", "陈伟", "O'Brien", "Åsa"]


def starters(seed, most_players=40):
    return random.Random(f"size {seed}").randint(min(10, most_players - 3), most_players)


def untidy_event(seed, format_="swiss", most_players=40):
    """With byes, forfeits, late entries and withdrawals; and in some, other points, a penalty or clubs kept apart."""
    luck = random.Random(seed)
    size, is_swiss = starters(seed, most_players), format_ == "swiss"
    rounds = luck.randint(4, min(9, size // 2)) if is_swiss else None
    tiebreaks = [name for name in luck.sample(FIDE, len(FIDE)) if is_swiss or "buchholz" not in name]
    event = tourney.create(None, format_, seed=seed, rounds=rounds, tiebreaks=tiebreaks)

    def enter():
        number = len(event.players())
        event.add(name := f"{luck.choice(_NAMES)} {number}")
        rating = luck.randrange(1200, 2400, 25) if luck.random() < 0.85 else None
        event.set_player(name, rating=rating, federation="NOR", federation_id=str(1500 + number), club=str(number % 5))

    for _ in range(size):
        enter()
    if luck.random() < 0.2:
        event.set(points="3,1,0")
    win, draw = event.settings.win_points, event.settings.draw_points
    while not event.finished:
        active = [player.name for player in event.players() if player.status == "active"]
        if is_swiss:
            for name in luck.sample(active, luck.randint(0, 2)):
                event.skip(name, points=luck.choice([draw, draw, win, None]))
            if event.round and luck.random() < 0.3:
                enter()
            if luck.random() < 0.06:
                ruled = luck.choice(event.standings())
                event.adjust(ruled.name, -1 if ruled.points >= 1 else 0.5, "Ruling")  # The checker fails at -1.
            if size > 20 and luck.random() < 0.06:
                event.keep_apart(*luck.sample(active, 3)) if event.round else event.keep_apart(by="club", through=2)
            if event.round and luck.random() < 0.3:
                event.withdraw(luck.choice(active))
        try:
            matches = event.pair()
        except tourney.TourneyError as refusal:
            assert "no legal pairing" in str(refusal)
            event.finish()
            break
        with event.batch():
            for match in matches:
                if match.b is not None:
                    results = ["1-0", "0-1", "draw", "a-absent", "b-absent", "both-absent"]
                    event.record(match.id, luck.choices(results, [36, 32, 22, 4, 4, 2])[0])
    return event


def _run(command, report, *options):
    out = report.with_suffix(".json")
    with patch.object(sys, "argv", ["gacrux", "-i", str(report), "-o", str(out), *options]):
        command().common_main()
    return json.loads(out.read_text("utf-8"))


def rounds_rejected(event, report):
    checked = _run(pairingchecker, report, "-c")["pairingResult"]["roundpairing"]
    accepted = {each["round"] for each in checked if each["check"]}
    return [number for number in range(1, event.round + 1) if number not in accepted]


def tiebreaks_disputed(event, report):
    """Each of our values that is not gacrux's, under the list that the report itself gives."""
    lines = report.read_text("utf-8").splitlines()
    codes = next(line[4:].split(",") for line in lines if line.startswith("212"))
    names = event.settings.tiebreaks
    assert [code.removesuffix("/P") for code in codes] == ["PTS", *(TIE_BREAKS[name].fide for name in names)]
    kind = "-p" if event.settings.format == "round-robin" else "-s"
    found = _run(tiebreakchecker, report, kind, "-n", str(event.round), "-t", *codes)["tiebreakResult"]["competitors"]
    cards = [line[14:47].strip() for line in lines if line.startswith("001")]
    for number, name in re.findall(r"### Player (\d+) in full: (.*)", "\n".join(lines)):
        cards[int(number) - 1] = name
    theirs = {cards[each["cid"] - 1]: [*map(float, each["tiebreakScore"])] for each in found}
    ranks = {cards[each["cid"] - 1]: each["rank"] for each in found}
    standings, direct, disputed = event.standings(), 1 + names.index("direct"), []
    # Whoever withdrew is never first with us, which moves the places at the top.
    comparable = all(ranks[player.name] > 1 for player in standings if player.status == "withdrawn")
    for player in standings:
        own = theirs[player.name]
        # gacrux gives the place among the tied, and we give how many of them come later.
        later = sum(other[:direct] == own[:direct] and other[direct] > own[direct] for other in theirs.values())
        expected = [*own[:direct], later, *own[direct + 1 :], ranks[player.name] if comparable else player.place]
        if (ours := [player.points, *player.tiebreaks.values(), player.place]) != expected:
            disputed.append((player.name, ours, expected))
    return disputed


def as_read(event):
    """All that a report should carry."""
    games = {(m.round, m.a, m.b, m.result, m.bye_points) for m in event.matches(all=True)}
    about = {p.name: (p.rating, p.attributes["federation"], p.attributes["federation_id"]) for p in event.players()}
    table = {p.name: (p.points, p.record, p.tiebreaks, p.seed) for p in event.standings()}
    return games, about, table, event.settings.rounds, event.settings.win_points
