"""Collects a file's results, match by match or from each player's card, and lays them out in rounds."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from tourney.domain import reported
from tourney.domain.archive import Archive, PastBye, PastMatch, PastSkip, packed_into
from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_NAME_LENGTH, MAX_ROUNDS, MAX_TABLE_ROWS
from tourney.domain.names import id_key, name_key, printable
from tourney.domain.player import Entrant
from tourney.domain.result import Outcome, Result
from tourney.domain.values import frozen
from tourney.files.cells import unguard
from tourney.files.read.source import Source, quoted
from tourney.files.read.values import check_room, read_name, told_apart

# "3", "R3", "Round 3", "3. Runde", and PGN's "3.2" for round 3, board 2.
_WORD = r"(?:r|rd|rnd|round|runde|ronde|ronda|week|day|match ?day|spieltag)"
_NUMBERED_ROUND = re.compile(
    rf"(?:{_WORD}\.? ?)?#?([0-9]{{1,9}})(?:[.,][0-9]+)*(?:st|nd|rd|th|\.)?(?: ?{_WORD}\.?)?:?", re.IGNORECASE
)
BYE_NAMES = frozenset({"bye", "(bye)", "[bye]", "-bye-", "*bye*", "spielfrei", "freilos", "exempt", "-", "–", "—"})

Round = int | str | None  # a number, a label such as "Final", or not given
REEXPORT = "Correct it, or export the file again."
# The marks are TRF's, and V for a void game.
_OPEN = " Z?*"
POINTS = dict.fromkeys("1W+UF", 1.0) | dict.fromkeys("=DH", 0.5) | dict.fromkeys("0L-V" + _OPEN, 0.0)
_RESULTS = {
    "10": Result(Outcome.A_WON),
    "01": Result(Outcome.B_WON),
    "==": Result(Outcome.DRAW),
    "VV": Result(Outcome.VOID),
    "+-": Result(Outcome.B_ABSENT),
    "-+": Result(Outcome.A_ABSENT),
    "--": Result(Outcome.BOTH_ABSENT),
}
_FIRST_SIDE = {"W": 0, " ": 1, "-": 1, "B": 2}  # by colour: a game is entered from White's card


@lru_cache(1024)
def read_round(text: str) -> Round:
    label = name_key(text)
    if numbered := _NUMBERED_ROUND.fullmatch(label):
        return int(numbered[1])
    return None if label in ("", "?", "-") else label


@dataclass(slots=True)
class _Entry:
    row: int
    players: tuple[int, ...]
    result: Result | None = None
    points: float | None = None
    skipped: bool = False
    requested: bool = False  # by the player, which may be long before the round is paired
    cluster: str | None = None
    reported_as: str | None = None


class ArchiveBuilder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self._players: list[Entrant] = []
        self._by_key: dict[str, dict[str, int]] = {}  # by name, then by ID, which may be empty
        self._by_spelling: dict[tuple[str, str], int] = {}
        self._rounds: dict[Round, list[_Entry]] = {}
        self._size = 0
        self.matches = 0

    @property
    def players(self) -> tuple[Entrant, ...]:
        return told_apart(self._players, self._by_key)

    def player(self, text: str, row: int, guarded: bool = False, id: str = "") -> int:
        """The position of the player so named, who is added on first sight. An `id` tells namesakes apart."""
        if (text, id) not in self._by_spelling:
            name = read_name(self.source, text, row, guarded)
            known = self._by_key.setdefault(name_key(name), {})
            plain = id_key(id) if id[:1].isalnum() else ""
            if plain not in known:
                self._identify(name, plain, known, row)
            self._by_spelling[text, id] = known[plain]
        return self._by_spelling[text, id]

    def player_in_cell(self, cell: str, row: int, id: str = "") -> int:
        """A table may have guarded the name against being taken for a formula."""
        return self.player(unguard(cell), row, cell.startswith("'"), id)

    def _identify(self, name: str, id: str, known: dict[str, int], row: int) -> None:
        if known and (not id or "" in known):
            if len(known) > 1:
                raise self.source.refusal(
                    f"Players with different IDs are called {quoted(name)}, and a match of theirs has no ID. "
                    "Add it, or change one of the names.",
                    row,
                )
            known[id] = next(iter(known.values()))
            return
        check_room(self.source, len(self._players), row)
        if known:
            self.source.remark("A namesake, kept with a number after the name.", row)
        known[id] = len(self._players)
        self._players.append(Entrant(name))

    def rate(self, player: int, rating: int | None) -> None:
        """The first rating given stands: it is the one that the player brought."""
        if rating is not None and self._players[player].rating is None:
            self._players[player] = replace(self._players[player], rating=rating)

    def describe(self, player: int, attributes: Mapping[str, str]) -> None:
        """Here too the first value stands."""
        known = self._players[player]
        if new := {key: value for key, value in attributes.items() if value and key not in known.attributes}:
            self._players[player] = replace(known, attributes={**known.attributes, **new})

    def match(
        self, round_: Round, a: int, b: int, result: Result | None, row: int, times: int = 1, cluster: str | None = None
    ) -> None:
        if a == b:
            raise self.source.refusal(
                f"{quoted(self._players[a].name)} is on both sides. Correct one of the names.", row
            )
        if result is None:
            self.source.remark("No result, so the match is still to be played.", row)
        self.matches += times
        self._add(round_, _Entry(row, (a, b), result, cluster=cluster), times)

    def apart(self, round_: Round, a: int, b: int, points: tuple[float, float], row: int) -> None:
        """An arbiter's ½-0 or 0-½."""
        self.as_reported(round_, a, b, "=0" if points[0] else "0=", row)

    def as_reported(self, round_: Round, a: int, b: int, codes: str, row: int) -> None:
        """A result that only a chess report's own codes tell exactly."""
        if score := reported.split_score(codes):
            score = "½-0" if score == "0-½" else score
            self.source.remark(f"Each side keeps its own result from {score}. Only rounds count such a game.", row)
        self.match(round_, a, b, Result(reported.OUTCOMES[codes]), row)
        self._rounds[round_][-1].reported_as = codes

    def bye(self, round_: Round, player: int, points: float | None, row: int) -> None:
        self._add(round_, _Entry(row, (player,), points=points, requested=points is not None))

    def skip(self, round_: Round, player: int, row: int) -> None:
        self._add(round_, _Entry(row, (player,), skipped=True, requested=True))

    def _add(self, round_: Round, entry: _Entry, times: int = 1) -> None:
        self._size += times
        if self._size > MAX_TABLE_ROWS:
            raise self.source.refusal(
                f"There are more than {MAX_TABLE_ROWS:,} matches and byes. Keep only this event's.", entry.row
            )
        self._rounds.setdefault(round_, []).extend([entry] * times)

    def archive(self, name: str | None = None, planned_rounds: int | None = None) -> Archive:
        rounds = [packed for label in self._labels() for packed in self._pack(label)]
        while rounds and all(entry.requested for entry in rounds[-1]):
            for entry in rounds.pop():
                self.source.remark(
                    "A bye or absence in a round not yet paired was left out. Enter it again for that round.", entry.row
                )
        matches: list[PastMatch] = []
        split_games: list[PastMatch] = []
        byes, skips = [], []
        in_rounds = [*self._rounds] != [None]
        for number, entries in enumerate(rounds, 1):
            for entry in entries:
                if len(entry.players) == 2:
                    a, b = entry.players
                    match = PastMatch(
                        number, a, b, entry.result, entry.row, in_rounds, entry.cluster, entry.reported_as
                    )
                    (split_games if reported.split_score(entry.reported_as) else matches).append(match)
                elif entry.skipped:
                    skips.append(PastSkip(number, entry.players[0]))
                else:
                    byes.append(PastBye(number, entry.players[0], entry.points))
        if planned_rounds is not None and not max(1, len(rounds)) <= planned_rounds <= MAX_ROUNDS:
            self.source.remark(f"The planned number of rounds, {planned_rounds:,}, does not fit and was ignored.")
            planned_rounds = None
        if None in self._rounds and len(self._rounds) == 1:
            self.source.remark(packed_into(len(rounds)))
        title = printable(name or "")[:MAX_NAME_LENGTH].strip() or None
        return Archive(
            title,
            self.players,
            tuple(matches),
            tuple(byes),
            tuple(skips),
            planned_rounds,
            self.source.remarks,
            split_games=tuple(split_games),
        )

    def _labels(self) -> list[Round]:
        """Numbered rounds by number. A label such as "Final" follows the highest number seen before it."""
        order: dict[Round, tuple[int, bool]] = {}
        highest = -1
        for label in self._rounds:
            if isinstance(label, int):
                highest = max(highest, label)
                order[label] = (label, False)
            else:
                order[label] = (highest, True)
        for label, entries in self._rounds.items():
            if highest >= 0 and not isinstance(label, int):
                self.source.remark("The round is not a number, so it became a round of its own.", entries[0].row)
        labels = sorted(order, key=order.__getitem__)
        paired = [label for label in labels if not all(entry.requested for entry in self._rounds[label])]
        if paired and labels != [None]:
            upto = labels[: labels.index(paired[-1]) + 1]
            if upto != list(range(1, len(upto) + 1)):
                self.source.remark("The rounds do not run 1, 2, 3, … and were numbered that way, in order.")
        return labels

    def _pack(self, label: Round) -> list[list[_Entry]]:
        """Each entry goes into the first round after the previous ones of its players."""
        rounds: list[list[_Entry]] = []
        free_from: dict[int, int] = {}
        for entry in self._rounds[label]:
            place = max(free_from.get(entry.players[0], 0), free_from.get(entry.players[-1], 0))
            if place == len(rounds):
                rounds.append([])
            rounds[place].append(entry)
            for player in entry.players:
                free_from[player] = place + 1
            if place and label is not None:
                self.source.remark(
                    "A player is already in that round, so an extra round was put in after it.", entry.row
                )
        return rounds


@dataclass(slots=True)
class CardEntry:
    opponent: int = 0  # 0: none
    colour: str = " "
    mark: str = " "


NO_GAME = CardEntry()


@frozen(slots=True)
class PlayerCard:
    row: int
    name: str
    rating: int | None
    games: list[CardEntry]  # by round
    attributes: Mapping[str, str] = field(default_factory=dict)

    def game(self, round_: int) -> CardEntry:
        return self.games[round_ - 1] if round_ <= len(self.games) else NO_GAME


def from_cards(
    source: Source, cards: Mapping[int, PlayerCard], points: Mapping[str, float] = POINTS, has_rounds: bool = True
) -> ArchiveBuilder:
    """Each game stands on both its players' cards, which go by the numbers that their opponents know them by."""
    rounds = max(len(card.games) for card in cards.values())
    if rounds * len(cards) > 2 * MAX_TABLE_ROWS:
        raise source.refusal(f"There are more than {MAX_TABLE_ROWS:,} games and byes. Keep only this event's.")
    ledger = ArchiveBuilder(source)
    places = {}
    for player, card in cards.items():
        places[player] = ledger.player(card.name, card.row, guarded=True, id=str(player))
        ledger.rate(places[player], card.rating)
        ledger.describe(places[player], card.attributes)
    for round_ in range(1, rounds + 1):
        games = {player: card.game(round_) for player, card in cards.items()}
        is_paired = any(game.opponent for game in games.values())
        for (player, card), game in zip(cards.items(), games.values(), strict=True):
            if other := game.opponent:
                reply = games.get(other, NO_GAME)
                if reply.opponent != player or other == player:
                    raise _not_mutual(source, cards, player, round_)
                if (_FIRST_SIDE[game.colour], player) < (_FIRST_SIDE[reply.colour], other):
                    sides, rows = (places[player], places[other]), (card.row, cards[other].row)
                    _enter(ledger, round_ if has_rounds else None, sides, (game, reply), rows)
            elif POINTS[game.mark]:
                ledger.bye(round_, places[player], None if game.mark == "U" else points[game.mark], card.row)
            elif has_rounds and (is_paired or game.mark != " "):
                ledger.skip(round_, places[player], card.row)
    return ledger


def _not_mutual(source: Source, cards: Mapping[int, PlayerCard], player: int, round_: int) -> InputFileError:
    card = cards[player]
    opponent = card.game(round_).opponent
    if opponent not in cards or opponent == player:
        cause = f"The opponent in round {round_} is {opponent}, who has no {source.unit}."
    else:
        other = cards[opponent]
        cause = f"{quoted(card.name)} meets {quoted(other.name)} in round {round_}, but {source.unit} {other.row} "
        cause += "does not say so."
    return source.refusal(f"{cause} {REEXPORT}", card.row)


def _enter(
    ledger: ArchiveBuilder,
    round_: int | None,
    sides: tuple[int, int],
    games: tuple[CardEntry, CardEntry],
    rows: tuple[int, int],
) -> None:
    source, marks = ledger.source, games[0].mark + games[1].mark
    if marks == "00" and games[0].colour != "W":  # Without colours, nothing says that it was played.
        source.remark("A game that both lost was read as a double forfeit.", rows[0])
        ledger.match(round_, *sides, Result(Outcome.BOTH_ABSENT), rows[0])
    elif marks in reported.OUTCOMES:
        ledger.as_reported(round_, *sides, marks, rows[0])
    elif marks in _RESULTS:
        ledger.match(round_, *sides, _RESULTS[marks], rows[0])
    elif not marks.strip(_OPEN) or "?" in marks:
        ledger.match(round_, *sides, None, rows[0])
    else:
        raise source.refusal(
            f"{f'Round {round_}' if round_ else 'A game'} has the result {quoted(marks[0])} here and "
            f"{quoted(marks[1])} on {source.unit} {rows[1]}, which do not fit together. {REEXPORT}",
            rows[0],
        )
