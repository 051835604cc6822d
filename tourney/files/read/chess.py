"""The files of chess programs: games in PGN, and FIDE's tournament report, TRF-16."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import TypeVar

from tourney.domain.archive import Archive, PastAdjustment, PastRule
from tourney.domain.contacts import is_contact
from tourney.domain.result import Outcome, Result
from tourney.domain.tiebreaks import TIE_BREAKS
from tourney.domain.wording import listing
from tourney.files.read.ledger import (
    BYE_NAMES,
    NO_GAME,
    POINTS,
    REEXPORT,
    Card,
    Game,
    Ledger,
    Round,
    from_cards,
    read_round,
)
from tourney.files.read.source import Source, quoted
from tourney.files.read.values import (
    as_forfeit,
    check_room,
    is_unplayed,
    number,
    read_name,
    read_rating,
    says_forfeit,
    uneven_points,
    written_result,
)

_PLAYER_TAG = re.compile(r'\[\s*(?:White|Black)\s+["“]', re.IGNORECASE)
_TOKEN = re.compile(
    r'\[\s*(?P<tag>\w+)\s*["“](?P<value>[^\n]{0,2000}?(?:\n(?![ \t]*\[)[^\n]{0,2000}?)??)'
    r'(?<!\\)(?P<slashes>(?:\\\\){0,100})["”]\s*\]'
    r"|(?P<broken>\[[^\n]*)|(?P<comment>\{[^}]*\}?)|(?:;|(?<![^\n])%)[^\n]*|(?P<moves>[^\[{;\s][^\[{;%]*)"
)
_ONCE_A_GAME = ("event", "round", "white", "black", "result")
_ENDINGS = {"1-0", "0-1", "1/2-1/2"}
_PLAYER_LINE = re.compile(r"^ *001 [ 0-9]{3}[0-9] ", re.MULTILINE)
_RECORD = re.compile(r"^[ \t]*(([0-9]{3}|XX[A-Z]|BB[A-Z])[ \t].*)", re.MULTILINE | re.IGNORECASE)
_ROUND = re.compile(r"(?!\d  ?\d|.\d \d)([ 0-9]{4}) ([WB\- ]) (.)  ")  # with no gap inside the number
_FIRST_ROUND, _ROUND_WIDTH = 91, 10
_ABOUT = {"sex": slice(9, 10), "title": slice(10, 13), "federation": slice(53, 56), "federation_id": slice(57, 68)}
_ABOUT |= {"birth_date": slice(69, 79)}
_DESCRIPTION = re.compile(r"0[2-9]2|1[0-3]2")  # the place, the dates, the arbiters and the like
_LEFT_OUT = {"013": "teams", "310": "teams", "XXA": "acceleration", "250": "acceleration", "299": "extra points"}
_LEFT_OUT |= {"XXP": "forbidden pairs", "260": "forbidden pairs", "XXC": "first colour", "152": "first colour"}
_LEFT_OUT |= {"192": "pairing system", "202": "tie-breaks", "212": "tie-breaks"}
_BYES = re.compile(r"([FHZ]?) *([0-9]{1,3})((?: +[0-9]{1,4})+)")
_APART = re.compile(r"([0-9]{1,3}) +([0-9]{1,3})((?: +[0-9]{1,4}){2,})")
_EXTRA = re.compile(r"(?:[-+0-9.]+ +)?([-+]?[0-9]{0,3}\.?[0-9]+) +([0-9]{1,3}) +([0-9]{1,4})")
_PLAYABLE = re.compile("FIDE_DUTCH(_2026)?|CUSTOM_SWISS|.*ROUNDROBIN")
_FIDE_CODES = {each.fide: name for name, each in TIE_BREAKS.items() if each.fide}
_WORTH = re.compile(r"([A-Z]+)[ =]*([-0-9.,]+)")
# The marks that each name in a points system stands for.
_SCORED = {"W": "1W+F", "WW": "1W", "BW": "1W", "FW": "+", "FPB": "F", "D": "=DH", "WD": "=D", "BD": "=D", "HPB": "H"}
_SCORED |= {"L": "0L", "WL": "0L", "BL": "0L", "P": "U", "PAB": "U", "U": "U"}
_SETTINGS = {"win_points": "1", "draw_points": "=", "loss_points": "0", "bye_points": "U", "forfeit_points": "+"}

Value = TypeVar("Value")
_Records = dict[str, list[tuple[int, str]]]  # by code: each line's number and its text after the code


@dataclass(slots=True)
class _Game:
    line: int
    tags: dict[str, str] = field(default_factory=dict)
    last_token: str = ""


def read_chess(source: Source, found: str | bytes, extension: str = "", contacts: bool = False) -> Archive | None:
    """None if it is neither TRF nor PGN. The content decides where the extension does not."""
    if isinstance(found, bytes):
        return None
    if is_trf(found, extension):
        return _read_trf(source, found, contacts)
    return _read_pgn(source, found) if is_pgn(found, extension) else None


def is_trf(text: str, extension: str) -> bool:
    return extension in (".trf", ".trfx") or (extension != ".pgn" and bool(_PLAYER_LINE.search(text, 0, 20_000)))


def is_pgn(text: str, extension: str) -> bool:
    return extension == ".pgn" or bool(_PLAYER_TAG.search(text, 0, 20_000))


def pgn_records(source: Source, text: str, line: int) -> Iterator[tuple[int, dict[str, str]]]:
    """Each game's line and tags, with its result as we spell it. The text starts on that `line`."""
    for game in _games(source, text, line):
        result = None if uneven_points(game.tags.get("result", "")) else _result(source, game)
        unknown = {colour: "" for colour in ("white", "black") if game.tags.get(colour, "?") == "?"}
        yield game.line, game.tags | unknown | {"result": result.spelled if result else ""}


def _tokens(source: Source, pattern: re.Pattern[str], text: str, line: int = 1) -> Iterator[tuple[int, re.Match[str]]]:
    """Each with its line, by which refusals and remarks then go."""
    source.unit, position = "line", 0
    for token in pattern.finditer(text):
        line, position = line + text.count("\n", position, token.start()), token.start()
        yield line, token


def _read_pgn(source: Source, text: str) -> Archive:
    """Only the tags and each game's last token are read, never the moves."""
    ledger = Ledger(source)
    events: dict[str, None] = {}
    round_: Round = None
    for game in _games(source, text):
        if (event := game.tags.get("event", "?")) not in ("", "?"):
            events[event] = None
        given = read_round(game.tags.get("round", ""))
        if given is None and round_ is not None:
            source.remark("No round is given, so the game follows the one before it.", game.line)
        round_ = round_ if given is None else given
        _enter(ledger, game, round_)
    if not ledger.matches:
        raise source.refusal('There are no games. Each needs the tags [White "…"], [Black "…"] and [Result "…"].')
    if len(events) > 1:
        source.remark(f"Games of several events were read as one: {listing([quoted(e) for e in events], 4)}.")
    return ledger.archive(next(iter(events)) if len(events) == 1 else None)


def _games(source: Source, text: str, first_line: int = 1) -> Iterator[_Game]:
    game: _Game | None = None
    for line, token in _tokens(source, _TOKEN, text, first_line):
        if tag := token["tag"]:
            tag = tag.lower()
            # Games without moves follow each other with nothing but a repeated tag to part them.
            if game is None or game.last_token or (tag in game.tags and tag in _ONCE_A_GAME):
                if game:
                    yield game
                game = _Game(line)
            value = (token["value"] + token["slashes"]).replace("\n", " ").strip()
            game.tags[tag] = re.sub(r'\\(["\\])', r"\1", value) if "\\" in value else value
        elif token["moves"] and game:
            game.last_token = token["moves"].rsplit(None, 1)[-1]
        elif token["broken"] and re.match(r'\[\s*\w+\s*["“]|\[\s*(White|Black|Result|Round)\b', token["broken"]):
            raise source.refusal(f'The tag {quoted(token["broken"])} is broken. Write it as [Name "value"].', line)
        elif (comment := token["comment"]) and (not comment.endswith("}") or '\n[White "' in comment):
            raise source.refusal("A comment opens with { and hides the games after it. Close it with }.", line)
    if game:
        yield game


def _enter(ledger: Ledger, game: _Game, round_: Round) -> None:
    source = ledger.source
    players = {}
    for colour in ("white", "black"):
        name = game.tags.get(colour, "")
        if name.casefold() in BYE_NAMES:
            continue
        if name in ("", "?"):
            raise source.refusal(
                f"The game does not say who had {colour.title()}. Fill in that tag, or delete the game.", game.line
            )
        players[colour] = ledger.player(name, game.line, id=game.tags.get(f"{colour}fideid", ""))
        if (fide_id := game.tags.get(f"{colour}fideid", "")).isdecimal() and len(fide_id) < 12 and int(fide_id):
            ledger.describe(players[colour], {"federation_id": fide_id})
        if rating := game.tags.get(f"{colour}elo"):
            ledger.rate(players[colour], read_rating(source, rating, game.line))
    if len(players) == 2 and (points := uneven_points(game.tags.get("result", ""))):
        ledger.apart(round_, players["white"], players["black"], points, game.line)
        return
    result = _result(source, game)
    if len(players) == 2:
        ledger.match(round_, players["white"], players["black"], result, game.line)
    elif players:
        ((colour, player),) = players.items()
        lost = (Outcome.B_WON, Outcome.A_ABSENT) if colour == "white" else (Outcome.A_WON, Outcome.B_ABSENT)
        worth = dict.fromkeys((*lost, Outcome.BOTH_ABSENT), 0.0) | {Outcome.DRAW: 0.5}
        ledger.bye(round_, player, worth.get(result.outcome) if result else None, game.line)


def _result(source: Source, game: _Game) -> Result | None:
    ending = written_result(game.last_token) if game.last_token in _ENDINGS else None
    text = game.tags.get("result", "")
    result = ending if is_unplayed(text) else written_result(text)
    if result is None:
        if is_unplayed(text):
            return None
        raise source.refusal(f"{quoted(text)} is not a result. Use 1-0, 0-1, 1/2-1/2 or *.", game.line)
    if result.games == (0, 0):
        return Result(Outcome.BOTH_ABSENT)
    if ending and result.outcome.played and ending.outcome is not result.outcome:
        raise source.refusal(
            f"The Result tag says {quoted(text)} but the moves end in {game.last_token}. Correct one.", game.line
        )
    return as_forfeit(result) if says_forfeit(game.tags.get("termination", "")) else result


def _read_trf(source: Source, text: str, contacts: bool) -> Archive:
    """TRF-16 has one fixed-width line a player, and each game on both lines."""
    cards: dict[int, Card] = {}
    stated: dict[int, float | None] = {}
    records: _Records = {}
    for line, match in _tokens(source, _RECORD, text):
        if match[2] == "001":
            check_room(source, len(cards), line)
            player, card, total = _card(source, match[1].rstrip(), line, contacts)
            if player in cards:
                raise source.refusal(f"Line {cards[player].row} is player {player} too. {REEXPORT}", line)
            cards[player], stated[player] = card, total
        elif (rest := match[1][4:].strip()) and not _DESCRIPTION.fullmatch(match[2]):
            records.setdefault(match[2].upper(), []).append((line, rest))
    if not cards:
        raise source.refusal("There are no players: no line starts with 001. Export the report as TRF-16.")
    titles, plans = _take(records, "012"), [rest for _, rest in _take(records, "XXR", "142")]
    planned = next((int(rest) or None for rest in reversed(plans) if rest.isdecimal() and len(rest) < 10), None)
    points = _points_system(source, records)
    place = {player: position for position, player in enumerate(sorted(cards))}
    adjustments, apart = _take_each(records, "299", _adjustment, place), _take_each(records, "260", _rule, place)
    orders = _take_each(records, "202", _tiebreaks, place) + _take_each(records, "212", _tiebreaks, place)
    records["192"] = [(line, rest) for line, rest in records.get("192", ()) if not _PLAYABLE.fullmatch(rest.upper())]
    if any(card.game(1).opponent for card in cards.values()):
        _take(records, "152")  # Round 1 shows the first colour.
    extra: dict[int, float] = defaultdict(float)
    for adjustment in adjustments:
        extra[adjustment.player] += adjustment.points
    for player, card in cards.items():
        _check_points(source, card, stated[player], points, extra[place[player]])
    _take_absences(source, records, cards)
    for code, lines in records.items():
        for line, _ in lines:
            source.remark(f"Record {code}{f' ({_LEFT_OUT[code]})' if code in _LEFT_OUT else ''} was left out.", line)
    ledger = from_cards(source, dict(sorted(cards.items())), points)
    scoring = {setting: points[mark] for setting, mark in _SETTINGS.items() if points[mark] != POINTS[mark]}
    return replace(
        ledger.archive(titles[-1][1] if titles else None, planned),
        scoring=scoring,
        seeded=True,
        tiebreaks=orders[-1] if orders else None,
        adjustments=adjustments,
        apart=apart,
    )


def _take(records: _Records, *codes: str) -> list[tuple[int, str]]:
    """Whatever is not taken is reported."""
    return sorted(line for code in codes for line in records.pop(code, ()))


def _take_each(
    records: _Records, code: str, read: Callable[[str, dict[int, int]], Value | None], place: dict[int, int]
) -> tuple[Value, ...]:
    """The lines that `read` makes nothing of stay, and so are reported."""
    found = [(line, read(line[1], place)) for line in records.get(code, ())]
    records[code] = [line for line, value in found if value is None]
    return tuple(value for _, value in found if value is not None)


def _adjustment(text: str, place: dict[int, int]) -> PastAdjustment | None:
    """Points for one player, apart from any game."""
    if len(text) > 40 or not (found := _EXTRA.fullmatch(text)) or int(found[3]) not in place:
        return None
    points = float(found[1])
    return PastAdjustment(int(found[2]), place[int(found[3])], points) if 0 < abs(points) <= 1000 else None


def _rule(text: str, place: dict[int, int]) -> PastRule | None:
    if not (found := _APART.fullmatch(text)) or not (players := {*map(int, found[3].split())}) <= place.keys():
        return None
    first = max(int(found[1]), 1)
    return PastRule(first, max(first, int(found[2])), tuple(sorted(place[player] for player in players)))


def _tiebreaks(text: str, _: dict[int, int]) -> tuple[str, ...] | None:
    codes = dict.fromkeys(code.removesuffix("/P") for code in text.upper().replace(",", " ").split() if code != "PTS")
    return tuple(_FIDE_CODES[code] for code in codes) if codes and codes.keys() <= _FIDE_CODES.keys() else None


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


def _take_absences(source: Source, records: _Records, cards: dict[int, Card]) -> None:
    for line, rest in _take(records, "XXZ"):
        names = [cards[int(player)].name for player in re.findall("[0-9]{1,4}", rest) if int(player) in cards]
        source.remark(f"Listed as absent: {listing(names) if names else quoted(rest)}. Check them out.", line)
    played = max(len(card.games) for card in cards.values())
    for line, rest in _take(records, "240"):
        found = _BYES.fullmatch(rest.upper())
        if not found or not int(found[2]) or not all(int(player) in cards for player in found[3].split()):
            source.remark("Record 240 (byes) was left out, as it does not name a round and its players.", line)
            continue
        round_, bye = int(found[2]), Game(mark=found[1] or "Z")
        for card in (cards[int(player)] for player in found[3].split()):
            if round_ > played:
                source.remark(f"The bye of {quoted(card.name)} in round {round_} was left out. Enter it then.", line)
            elif card.game(round_).mark == " " and not card.game(round_).opponent:
                card.games.extend([NO_GAME] * (round_ - len(card.games)))
                card.games[round_ - 1] = bye
            elif card.game(round_).opponent or POINTS[card.game(round_).mark] != POINTS[bye.mark]:
                source.remark("A bye differs from the player's own line, which was used.", line)


def _card(source: Source, record: str, line: int, contacts: bool) -> tuple[int, Card, float | None]:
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
    return player, Card(line, name, read_rating(source, rating, line), games, about), number(points)


def _fields(record: str) -> tuple[int, str, str, list[Game]] | None:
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
    return int(player), rating, points, [Game(int(other.strip() or 0), colour, mark) for other, colour, mark in found]


def _check_points(source: Source, card: Card, stated: float | None, points: dict[str, float], extra: float) -> None:
    total = sum(points[game.mark] for game in card.games) + extra
    ahead = points[card.games[-1].mark] if card.games and not card.games[-1].opponent else 0
    if stated is not None and stated not in (round(total, 2), round(total - ahead, 2)):
        scale = "1, ½ and 0" if points == POINTS else "the file's points"
        source.remark(f"The stated points differ from the games at {scale}. The games were used.", card.row)
