"""FIDE's tournament report, TRF-16: one fixed-width line a player, each game on both lines."""

import re
from dataclasses import dataclass

from tourney.domain.archive import Archive
from tourney.domain.limits import MAX_TABLE_ROWS
from tourney.domain.result import Outcome, Result
from tourney.files.ledger import Ledger
from tourney.files.source import Source, quoted
from tourney.files.values import Namesakes, check_room, number, read_name, read_rating

_PLAYER_LINE = re.compile(r"^ *001 [ 0-9]{3}[0-9] ", re.MULTILINE)
_RECORD = re.compile(r"^[ \t]*((?:001|012|XXR|142)[ \t].*)", re.MULTILINE | re.IGNORECASE)
_ROUND = re.compile(r"([ 0-9]{4}) ([WB\- ]) ([^\t])  ")
_FIRST_ROUND, _ROUND_WIDTH = 91, 10
_POINTS = dict.fromkeys("1W+UF", 1.0) | dict.fromkeys("=DH", 0.5) | dict.fromkeys("0L-Z ", 0.0)
_OUTCOMES = {
    "10": Outcome.A_WON,
    "01": Outcome.B_WON,
    "==": Outcome.DRAW,
    **dict.fromkeys(("+-", "WL", "+0", "1-"), Outcome.B_ABSENT),
    **dict.fromkeys(("-+", "LW", "0+", "-1"), Outcome.A_ABSENT),
    **dict.fromkeys(("--", "LL", "00", "0-", "-0"), Outcome.BOTH_ABSENT),
}
_REEXPORT = "Correct the line, or export the report again."


@dataclass(frozen=True, slots=True)
class _Game:
    opponent: int  # 0: none
    colour: str
    result: str


_ABSENT = _Game(0, " ", " ")


@dataclass(frozen=True, slots=True)
class _Card:
    line: int
    name: str
    rating: int | None
    points: float | None
    games: tuple[_Game, ...]

    def game(self, round_: int) -> _Game:
        return self.games[round_ - 1] if round_ <= len(self.games) else _ABSENT


def looks_like_trf(text: str) -> bool:
    return _PLAYER_LINE.search(text, 0, 20_000) is not None


def read_trf(source: Source, text: str) -> Archive:
    source.unit = "line"
    title, planned = None, None
    cards: dict[int, _Card] = {}
    line, position = 1, 0
    for match in _RECORD.finditer(text):
        line, position = line + text.count("\n", position, match.start()), match.start()
        record, rest = match[1].rstrip(), match[1][4:].strip()
        if record.startswith("001"):
            check_room(source, len(cards), line)
            player, card = _card(source, record, line)
            if player in cards:
                raise source.refusal(f"Line {cards[player].line} is player {player} too. {_REEXPORT}", line)
            cards[player] = card
        elif record.startswith("012"):
            title = rest
        elif rest.isdecimal() and len(rest) < 10:
            planned = int(rest) or None
    if not cards:
        raise source.refusal("There are no players: no line starts with 001. Export the report as TRF-16.")
    return _ledger(source, dict(sorted(cards.items()))).archive(title, planned)


def _card(source: Source, record: str, line: int) -> tuple[int, _Card]:
    if len(record) > _ROUND_WIDTH * 10_000:
        raise source.refusal(f"The line is far too long. {_REEXPORT}", line)
    name = record[14:47]
    aligned = _fields(record)
    if aligned is None and not record.isascii():  # some programs pad a name by its bytes
        as_bytes = record.encode(errors="replace")
        name, aligned = as_bytes[14:47].decode(errors="ignore"), _fields(as_bytes.decode("latin-1"))
    if aligned is None:
        raise source.refusal(
            "The fields are not in TRF-16's columns: the name starts in column 15 and the first round in "
            f"column 92, with spaces and no tabs. {_REEXPORT}",
            line,
        )
    player, rating, points, games = aligned
    for round_, game in enumerate(games, 1):
        if game.result not in _POINTS:
            raise source.refusal(f"{quoted(game.result)} in round {round_} is not a result. {_REEXPORT}", line)
    name = read_name(source, name.strip(), line)
    return player, _Card(line, name, read_rating(source, rating, line), number(points), games)


def _fields(record: str) -> tuple[int, str, str, tuple[_Game, ...]] | None:
    """None unless the gaps between fields are where they belong: a shifted line would misread."""
    padded = record.ljust(_FIRST_ROUND)
    player, rating, points = padded[4:8].strip(), padded[48:52].strip(), padded[80:84].strip()
    if not player.isdecimal() or not int(player) or "\t" in record:
        return None
    if any(padded[gap] != " " for gap in (8, 47, 52, 79, 84, 89, 90)) or (points and number(points) is None):
        return None
    games = []
    for start in range(_FIRST_ROUND, len(record), _ROUND_WIDTH):
        match = _ROUND.fullmatch(record[start : start + _ROUND_WIDTH].upper().ljust(_ROUND_WIDTH))
        if match is None or " " in match[1].strip():
            return None
        games.append(_Game(int(match[1].strip() or 0), match[2], match[3]))
    return int(player), rating, points, tuple(games)


def _ledger(source: Source, cards: dict[int, _Card]) -> Ledger:
    rounds = max(len(card.games) for card in cards.values())
    if rounds * len(cards) > 2 * MAX_TABLE_ROWS:
        raise source.refusal(f"There are more than {MAX_TABLE_ROWS:,} games and byes. Keep only this event's.")
    ledger = Ledger(source)
    namesakes = Namesakes([card.name for card in cards.values()])
    places = {}
    for player, card in cards.items():
        name = namesakes.distinct(card.name)
        if name != card.name:
            source.remark("A namesake, kept with a number after the name.", card.line)
        places[player] = ledger.player(name, card.line)
        ledger.rate(places[player], card.rating)
        _check_points(source, card)
    for round_ in range(1, rounds + 1):
        is_paired = any(card.game(round_).opponent for card in cards.values())
        for player, card in cards.items():
            game = card.game(round_)
            if game.opponent:
                _enter_game(ledger, cards, places, round_, player)
            elif _POINTS[game.result]:
                points = None if game.result == "U" else _POINTS[game.result]
                ledger.bye(round_, places[player], points, card.line)
            elif is_paired or game.result != " ":
                ledger.skip(round_, places[player], card.line)
    return ledger


def _enter_game(ledger: Ledger, cards: dict[int, _Card], places: dict[int, int], round_: int, player: int) -> None:
    source, card = ledger.source, cards[player]
    game = card.game(round_)
    if game.opponent not in cards or game.opponent == player:
        raise source.refusal(
            f"The opponent in round {round_} is {game.opponent}, who has no line. {_REEXPORT}",
            card.line,
        )
    other = cards[game.opponent]
    reply = other.game(round_)
    if reply.opponent != player:
        raise source.refusal(
            f"{quoted(card.name)} meets {quoted(other.name)} in round {round_}, but line {other.line} "
            f"does not say so. {_REEXPORT}",
            card.line,
        )
    if (game.colour != "W", game.colour == "B", player) > (
        reply.colour != "W",
        reply.colour == "B",
        game.opponent,
    ):
        return  # entered from White's line
    a, b, results = places[player], places[game.opponent], game.result + reply.result
    if results == "DD":
        source.remark("A draw without a move counts as half a point each, and not as a played game.", card.line)
        ledger.bye(round_, a, 0.5, card.line)
        ledger.bye(round_, b, 0.5, other.line)
    elif results in _OUTCOMES or results == "  ":
        if results == "00":
            source.remark("A game that both lost was read as a double forfeit.", card.line)
        ledger.match(round_, a, b, Result(_OUTCOMES[results]) if results in _OUTCOMES else None, card.line)
    else:
        raise source.refusal(
            f"Round {round_} has the result {quoted(game.result)} here and {quoted(reply.result)} on line "
            f"{other.line}, which do not fit together. {_REEXPORT}",
            card.line,
        )


def _check_points(source: Source, card: _Card) -> None:
    total = sum(_POINTS[game.result] for game in card.games)
    ahead = _POINTS[card.games[-1].result] if card.games and not card.games[-1].opponent else 0
    if card.points is not None and card.points not in (total, total - ahead):
        source.remark("The stated points differ from the games at 1, ½ and 0. The games were used.", card.line)
