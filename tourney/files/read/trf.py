"""FIDE's tournament report: TRF-16's lines, and the later records for points, tie-breaks and rulings."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import TypeVar

from tourney.domain import particulars
from tourney.domain.archive import Archive, PastAdjustment, PastBye, PastRule
from tourney.domain.contacts import is_contact
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import listing
from tourney.files.read.chess_event import particulars_of_trf, system_of_trf
from tourney.files.read.ledger import NO_GAME, POINTS, REEXPORT, CardEntry, PlayerCard, from_cards
from tourney.files.read.source import Source, by_line, quoted
from tourney.files.read.values import check_room, number, read_name, read_rating
from tourney.files.trf_names import FULL_NAME, plain_name

_RECORD = re.compile(r"^[ \t]*(([0-9]{3}|XX[A-Z]|BB[A-Z])[ \t].*)", re.MULTILINE | re.IGNORECASE)
_ROUND = re.compile(r"(?!\d  ?\d|.\d \d)([ 0-9]{4}) ([WB\- ]) (.)  ")  # with no gap inside the number
_FIRST_ROUND, _ROUND_WIDTH = 91, 10
_ABOUT = {"sex": slice(9, 10), "title": slice(10, 13), "federation": slice(53, 56), "federation_id": slice(57, 68)}
_ABOUT |= {"birth_date": slice(69, 79)}
_COUNTS = ("062", "072", "082")  # of the players, the rated ones and the teams
_BY_COLUMN = ("132", "299")  # Their fields may be blank, so the spaces that they start with count.
_LEFT_OUT = {"013": "teams", "310": "teams", "XXA": "acceleration", "250": "acceleration", "299": "extra points"}
_LEFT_OUT |= {"XXP": "forbidden pairs", "260": "forbidden pairs", "XXC": "first colour", "152": "first colour"}
_LEFT_OUT |= {"192": "pairing system", "202": "tie-breaks", "212": "tie-breaks"}
_BYES = re.compile(r"([FHZ]?) *([0-9]{1,3})((?: +[0-9]{1,4})+)")
_APART = re.compile(r"([0-9]{1,3}) +([0-9]{1,3})((?: +[0-9]{1,4}){2,})")
# Record 299 from its fifth column on: a kind of result, match points, game points, a round, and players.
_EXTRA = re.compile(r"([ WDLFHZ+-])  ([-+ 0-9.,]{4})  ([-+ 0-9.,]{4})  ([ 0-9]{3})((?: (?: *[0-9]+))*)", re.IGNORECASE)
_POINTS = r"[-+]?[0-9]{0,3}\.?[0-9]+"
# Out of its columns it has one reading only with a round and one player, and any match points written as 1.0.
_LOOSE_EXTRA = re.compile(rf"(?:{_POINTS} +(?=[-+0-9]*\.))?({_POINTS}) +([0-9]{{1,3}}) +([0-9]{{1,4}})")
_KINDS = {"W": "1W", "D": "=D", "L": "0L"}  # the marks of a kind of result, where there are several
_WAITS = "is kept for when that round is drawn."
_PLAYABLE = re.compile(r"FIDE_DUTCH(_202[56])?|CUSTOM_SWISS|(?!.*TEAM).*ROUNDROBIN(_G\d+)?")
_FIDE_CODES = {each.fide: name for name, each in TIE_BREAKS.items() if each.fide}
_WORTH = re.compile(r"([A-Z]+)[ =]*([-0-9.,]+)")
# The marks that each name in a points system stands for.
_SCORED = {"W": "1W+F", "WW": "1W", "BW": "1W", "FW": "+", "FPB": "F", "D": "=DH", "WD": "=D", "BD": "=D", "HPB": "H"}
_SCORED |= {"L": "0L", "WL": "0L", "BL": "0L", "P": "U", "PAB": "U", "U": "U"}
_SETTINGS = {"win_points": "1", "draw_points": "=", "loss_points": "0", "bye_points": "U", "forfeit_points": "+"}

Value = TypeVar("Value")
_Records = dict[str, list[tuple[int, str]]]  # by code: each line's number and its text after the code


def read_trf(source: Source, text: str, contacts: bool) -> Archive:
    """TRF-16 has one fixed-width line a player, and each game on both lines."""
    cards: dict[int, PlayerCard] = {}
    stated: dict[int, float | None] = {}
    records: _Records = {}
    for line, match in by_line(source, _RECORD, text):
        if match[2] == "001":
            check_room(source, len(cards), line)
            player, card, total = _card(source, match[1].rstrip(), line, contacts)
            if player in cards:
                raise source.refusal(f"Line {cards[player].row} is player {player} too. {REEXPORT}", line)
            cards[player], stated[player] = card, total
        elif (rest := match[1][4:].rstrip()) and match[2] not in _COUNTS:
            records.setdefault(match[2].upper(), []).append((line, rest if match[2] in _BY_COLUMN else rest.lstrip()))
    if not cards:
        raise source.refusal("There are no players: no line starts with 001. Export the report as TRF-16.")
    _restore_names(text, cards)
    titles, plans = _take(records, "012"), [rest for _, rest in _take(records, "XXR", "142")]
    planned = next((int(rest) or None for rest in reversed(plans) if rest.isdecimal() and len(rest) < 10), None)
    given = particulars_of_trf(source, {code: _take(records, code) for code in particulars.RECORDS})
    system = system_of_trf(_last(records.get("192", [])), _last(_take(records, "092")))
    points = _points_system(source, records)
    place = {player: position for position, player in enumerate(sorted(cards))}
    adjustments: list[PastAdjustment] = []
    if "310" not in records:  # Where there are teams, its numbers are theirs.
        for some in _take_each(records, "299", lambda text: _adjustments(text, cards, place, points)):
            adjustments += some
    apart = _take_each(records, "260", lambda text: _rule(text, place))
    order = _tiebreaks(source, _take(records, "202") + _take(records, "212"))
    records["192"] = [(line, rest) for line, rest in records.get("192", ()) if not _PLAYABLE.fullmatch(rest.upper())]
    if any(card.game(1).opponent for card in cards.values()):
        _take(records, "152")  # Round 1 shows the first colour.
    extra: dict[int, float] = defaultdict(float)
    for adjustment in adjustments:
        extra[adjustment.player] += adjustment.points
    for player, card in cards.items():
        _check_points(source, card, stated[player], points, extra[place[player]])
    asked = _take_absences(source, records, cards)
    ahead = tuple(PastBye(round_, place[player], points[mark]) for (round_, player), mark in asked.items())
    for code, lines in records.items():
        for line, _ in lines:
            source.remark(f"Record {code}{f' ({_LEFT_OUT[code]})' if code in _LEFT_OUT else ''} was left out.", line)
    ledger = from_cards(source, dict(sorted(cards.items())), points)
    scoring = {setting: points[mark] for setting, mark in _SETTINGS.items() if points[mark] != POINTS[mark]}
    return replace(
        ledger.archive(_last(titles), planned),
        scoring=scoring,
        seeded=True,
        tiebreaks=order,
        adjustments=tuple(adjustments),
        apart=apart,
        byes_ahead=ahead,
        system=system,
        particulars=given,
    )


def _restore_names(text: str, cards: dict[int, PlayerCard]) -> None:
    """Our own reports have a comment for each name that its columns could not hold. An edited name stands."""
    for player, name in FULL_NAME.findall(text):
        card = cards.get(int(player))
        if card is not None and card.name == plain_name(name):
            cards[int(player)] = replace(card, name=name)


def _last(lines: list[tuple[int, str]]) -> str:
    return lines[-1][1] if lines else ""


def _take(records: _Records, *codes: str) -> list[tuple[int, str]]:
    """Whatever is not taken is reported."""
    return sorted(line for code in codes for line in records.pop(code, ()))


def _take_each(records: _Records, code: str, read: Callable[[str], Value | None]) -> tuple[Value, ...]:
    """The lines that `read` makes nothing of stay, and so are reported."""
    found = [(line, read(line[1])) for line in records.get(code, ())]
    records[code] = [line for line, value in found if value is None]
    return tuple(value for _, value in found if value is not None)


def _adjustments(
    text: str, cards: dict[int, PlayerCard], place: dict[int, int], points: dict[str, float]
) -> list[PastAdjustment] | None:
    """Points apart from any game; or with a kind of result, what that is worth in place of the usual."""
    if found := _EXTRA.fullmatch(text.ljust(18)):
        kind, worth, when, who = found[1].upper(), found[3].strip() or found[2].strip(), found[4].strip(), found[5]
    elif len(text) < 60 and (found := _LOOSE_EXTRA.fullmatch(text.strip())):
        kind, (worth, when, who) = " ", found.groups()
    else:
        return None
    given, players = number(worth), [int(player) for player in who.split() if player.strip("0") and len(player) < 5]
    if given is None or abs(given) > 1000 or " " in when or not set(players) <= cards.keys():
        return None
    round_ = int(when or 0)
    if kind == " ":
        return [PastAdjustment(round_, place[player], given) for player in players] if given and players else None
    return [
        PastAdjustment(played_in, place[player], given - points[game.mark])
        for player in players or cards
        for played_in, game in enumerate(cards[player].games, 1)
        if round_ in (0, played_in) and game.mark in _KINDS.get(kind, kind) and given != points[game.mark]
    ]


def _rule(text: str, place: dict[int, int]) -> PastRule | None:
    if not (found := _APART.fullmatch(text)) or not (players := {*map(int, found[3].split())}) <= place.keys():
        return None
    first = max(int(found[1]), 1)
    return PastRule(first, max(first, int(found[2])), tuple(sorted(place[player] for player in players)))


def _tiebreaks(source: Source, lines: list[tuple[int, str]]) -> tuple[str, ...] | None:
    """Up to the first that we lack. Those after it could part players in another order than it would."""
    if not lines:
        return None
    line, text = lines[-1]
    words = text.upper().replace(",", " ").replace("-C", "/C").split()
    codes = [*dict.fromkeys(word.removesuffix("/P") for word in words if word != "PTS")]
    known = [*takewhile(_FIDE_CODES.__contains__, codes)]
    if len(known) < len(codes):
        source.remark(
            f"The tie-breaks from {quoted(codes[len(known)])} on were left out, as tourney lacks that one.", line
        )
    return tuple(_FIDE_CODES[code] for code in known) if codes else None


def _points_system(source: Source, records: _Records) -> dict[str, float]:
    lines = _take(records, "162", "XXS")
    lines += [(line, letter + rest) for letter in "WDLU" for line, rest in _take(records, "BB" + letter)]
    given: dict[str, float] = {}
    by_colour: dict[str, float] = {}
    for line, rest in lines:
        for name, text in _WORTH.findall(rest[:500].upper()) or [(rest, "")]:
            worth = number(text)
            if name in _SCORED and worth is not None and 0 <= worth <= 1000:
                given |= dict.fromkeys(_SCORED[name], worth)
                if name[1:] in ("W", "D", "L") and name[0] in "WB" and by_colour.setdefault(name[1], worth) != worth:
                    source.remark("The points differ by colour. The last that are given count for both.", line)
            elif worth != 0:
                source.remark(f"The points for {quoted(name)} were left out.", line)
    return POINTS | {"U": given.get("1", 1.0)} | given


def _take_absences(source: Source, records: _Records, cards: dict[int, PlayerCard]) -> dict[tuple[int, int], str]:
    """Those of rounds that are paired go onto the cards. Returns the marks of the others, by round and player."""
    paired = max(
        (n for card in cards.values() for n, game in enumerate(card.games, 1) if game.opponent or game.mark == "U"),
        default=0,
    )
    marked = Counter((n, game.mark) for card in cards.values() for n, game in enumerate(card.games, 1) if n > paired)
    ahead = {}
    for player, card in cards.items():
        for round_, game in enumerate(card.games[paired:], paired + 1):
            # Some programs mark everyone as absent from the rounds to come.
            if game.mark != " " and marked[round_, "Z"] < len(cards):
                ahead[round_, player] = game.mark
                source.remark(f"A bye or absence in a round not yet paired {_WAITS}", card.row)
        del card.games[paired:]
    for line, rest in _take(records, "XXZ"):
        players = [player for player in map(int, re.findall("[0-9]{1,4}", rest)) if player in cards]
        ahead = {(paired + 1, player): "Z" for player in players} | ahead
        who = listing([cards[player].name for player in players]) or quoted(rest)
        source.remark(f"Listed as absent: {who}. That holds for round {paired + 1} only.", line)
    for line, rest in _take(records, "240"):
        found = _BYES.fullmatch(rest.upper())
        if not found or not int(found[2]) or not all(int(player) in cards for player in found[3].split()):
            source.remark("Record 240 (byes) was left out, as it does not name a round and its players.", line)
            continue
        round_, bye = int(found[2]), CardEntry(mark=found[1] or "Z")
        for player in map(int, found[3].split()):
            card = cards[player]
            if round_ > paired:
                ahead.setdefault((round_, player), bye.mark)
                source.remark(f"The bye of {quoted(card.name)} in round {round_} {_WAITS}", line)
            elif card.game(round_).mark == " " and not card.game(round_).opponent:
                card.games.extend([NO_GAME] * (round_ - len(card.games)))
                card.games[round_ - 1] = bye
            elif card.game(round_).opponent or POINTS[card.game(round_).mark] != POINTS[bye.mark]:
                source.remark("A bye differs from the player's own line, which was used.", line)
    return ahead


def _card(source: Source, record: str, line: int, contacts: bool) -> tuple[int, PlayerCard, float | None]:
    """The player's number, their card and their stated points."""
    if len(record) > _ROUND_WIDTH * 10_000:
        raise source.refusal(f"The line is far too long. {REEXPORT}", line)
    name = record[14:47]
    aligned = _fields(record)
    if aligned is None and not record.isascii():  # some programs pad a name by its bytes
        as_bytes = record.encode(errors="replace")
        name, record = as_bytes[14:47].decode(errors="ignore"), as_bytes.decode("latin-1")
        aligned = _fields(record)
    if aligned is None:
        raise source.refusal(
            "The fields are not in TRF-16's columns: the name starts in column 15 and the first round in "
            f"column 92, with spaces and no tabs. {REEXPORT}",
            line,
        )
    player, rating, points, games = aligned
    for round_, game in enumerate(games, 1):
        if game.mark not in POINTS:
            raise source.refusal(f"{quoted(game.mark)} in round {round_} is not a result. {REEXPORT}", line)
    name = read_name(source, name.strip(), line)
    fields = {key: record[span].strip() for key, span in _ABOUT.items() if contacts or not is_contact(key)}
    about = {key: text for key, text in fields.items() if text.strip("0-/. ")}
    return player, PlayerCard(line, name, read_rating(source, rating, line), games, about), number(points)


def _fields(record: str) -> tuple[int, str, str, list[CardEntry]] | None:
    """None unless the gaps between fields are where they belong: a shifted line would misread."""
    padded = record.ljust(_FIRST_ROUND)
    player, rating, points = padded[4:8].strip(), padded[48:52].strip(), padded[80:84].strip()
    if not player.isdecimal() or not int(player) or "\t" in record:
        return None
    if any(padded[gap] != " " for gap in (8, 47, 52, 79, 84, 89, 90)) or (points and number(points) is None):
        return None
    rounds = record[_FIRST_ROUND:].upper()
    found = _ROUND.findall(rounds + " " * (-len(rounds) % _ROUND_WIDTH))
    if len(found) * _ROUND_WIDTH < len(rounds):
        return None
    return (
        int(player),
        rating,
        points,
        [CardEntry(int(other.strip() or 0), colour, mark) for other, colour, mark in found],
    )


def _check_points(
    source: Source, card: PlayerCard, stated: float | None, points: dict[str, float], extra: float
) -> None:
    total = sum(points[game.mark] for game in card.games)
    ahead = points[card.games[-1].mark] if card.games and not card.games[-1].opponent else 0
    # Programs differ on whether the line counts extra points, and a bye that is entered ahead.
    if stated is not None and stated not in (round(total + more, 2) for more in (0, extra, -ahead, extra - ahead)):
        scale = "1, ½ and 0" if points == POINTS else "the file's points"
        source.remark(f"The stated points differ from the games at {scale}. The games were used.", card.row)
