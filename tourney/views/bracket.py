"""A bracket laid out on a grid, in parts that each fit a screen. The terminal and the pages draw the same one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, product
from string import ascii_uppercase
from typing import NamedTuple

from tourney.domain.bracket import Half, Side, Tie
from tourney.domain.match import State
from tourney.domain.result import spelled_share
from tourney.domain.values import frozen
from tourney.views.lettering import width_of

ACROSS = 4  # columns, which is a bracket of 16
_DOWN = 8  # matches, one under another
_PITCH = 3  # lines: a caption and two players
CHAMPION = "★"


class Line(NamedTuple):
    """One side of a card."""

    seed: str
    text: str  # the name, or where they will come from
    score: str
    state: str  # won, lost, in, or unknown


class BracketBox(NamedTuple):
    tie: Tie
    column: int
    top: int  # the first player's line. The caption is above it.
    caption: str
    lines: tuple[Line, Line]
    leads_to: tuple[int, int] | None = None  # the column and the line that its winner moves to
    crowns: bool = False

    @property
    def is_open(self) -> bool:
        return self.tie.match is not None and self.tie.to_play


@frozen
class Part:
    title: str
    headings: list[str]
    cards: list[BracketBox]

    @cached_property
    def height(self) -> int:
        return max(card.top for card in self.cards) + 2

    @property
    def is_open(self) -> bool:
        return any(card.is_open for card in self.cards)

    def widest(self, field: str) -> int:
        """Of the lines' seeds, texts or scores."""
        return max(width_of(getattr(line, field)) for card in self.cards for line in card.lines)


def lay_out(ties: Sequence[Tie], across: int = ACROSS, down: int = _DOWN) -> list[Part]:
    """Earlier rounds first. A match whose player goes on in another part gets a letter, by which that part names it."""
    halves = {half: [tie for tie in ties if tie.half is half] for half in Half}
    double = any(tie.half is Half.AFTER and not (tie.a.as_loser and tie.b.as_loser) for tie in ties)
    titles = (
        {Half.MAIN: "Winners' bracket", Half.LOSERS: "Losers' bracket", Half.AFTER: "Grand final"} if double else {}
    )
    parts = []
    for half in Half if double else [Half.MAIN]:
        pieces = [*_pieces(halves[half], max(across, 2), down)]
        for number, piece in enumerate(pieces, 1):
            which = f"part {number} of {len(pieces)}" if len(pieces) > 1 else ""
            parts.append(_placed(", ".join(filter(None, (titles.get(half), which))), piece))
    for tie in [] if double else halves[Half.AFTER]:
        final = max(parts[-1].cards, key=lambda card: card.column)
        third = BracketBox(tie, final.column, max(final.top + _PITCH + 1, parts[-1].height - 2), tie.label, final.lines)
        parts[-1] = replace(parts[-1], cards=[*parts[-1].cards, third])
    return _worded(parts, ties)


def waiting_words(ties: Sequence[Tie]) -> dict[str, str]:
    """By name, for each player who has no match to play just now: what they wait for, or how it ended."""
    by_number, words = {tie.number: tie for tie in ties}, {}
    for tie in ties:
        for own, other in ((tie.a, tie.b), (tie.b, tie.a)):
            if own.name is None:
                continue
            if other.vacant:
                words[own.name] = f"{tie.label}: you had {'a bye' if own.won else 'withdrawn'}."
            elif other.name is None:
                words[own.name] = f"Next: {tie.label.lower()}. You wait for {_awaited(other, by_number)}."
            elif own.won or other.won:
                words[own.name] = f"{tie.label}: you {'beat' if own.won else 'lost to'} {other.name}."
            elif not tie.to_play:
                words[own.name] = f"{tie.label}: you and {other.name} both forfeited."
            else:
                words.pop(own.name, None)
    return words


def _awaited(side: Side, by_number: dict[int, Tie]) -> str:
    feeder, who = by_number[side.source or 0], "loser" if side.as_loser else "winner"
    if (feeder.a.vacant or feeder.b.vacant) and not side.as_loser:  # Whoever comes to it passes through.
        return _awaited(feeder.b if feeder.a.vacant else feeder.a, by_number)
    if feeder.a.name and feeder.b.name:
        return f"the {who} of {feeder.a.name} against {feeder.b.name}"
    return f"the {who} of a match that is not known yet ({feeder.label.lower()})"


def _feeders(tie: Tie, among: dict[int, Tie]) -> list[Tie | None]:
    return [None if side.as_loser else among.get(side.source or 0) for side in (tie.a, tie.b)]


def _pieces(ties: Sequence[Tie], across: int, down: int) -> Iterator[list[Tie]]:
    """Bands of columns that are as even as can be, each cut between its trees."""
    columns = max((tie.column + 1 for tie in ties), default=0)
    bands = -(-columns // across)
    for band in range(bands):
        among = {tie.number: tie for tie in ties if tie.column * bands // columns == band}
        piece: list[Tie] = []
        lines = 0
        for root in _roots(among):
            tree = _tree(root, among)
            needed = _PITCH * sum(not any(_feeders(tie, among)) for tie in tree)
            if piece and lines + needed > down * _PITCH:
                yield piece
                piece, lines = [], 0
            piece, lines = piece + tree, lines + needed
        yield piece


def _roots(among: dict[int, Tie]) -> list[Tie]:
    feeding = {feeder.number for tie in among.values() for feeder in _feeders(tie, among) if feeder}
    return [tie for tie in among.values() if tie.number not in feeding]


def _tree(root: Tie, among: dict[int, Tie]) -> list[Tie]:
    """From the top down, each after those that feed it."""
    return [*(tie for feeder in _feeders(root, among) if feeder for tie in _tree(feeder, among)), root]


def _placed(title: str, ties: list[Tie]) -> Part:
    among, labels = {tie.number: tie for tie in ties}, {tie.column: tie.label for tie in ties}
    columns, blank, free_lines = sorted(labels), Line("", "", "", ""), count(1, _PITCH)
    cards: dict[int, BracketBox] = {}
    for tie in ties:
        feeders, column = _feeders(tie, among), columns.index(tie.column)
        tops = [cards[feeder.number].top for feeder in feeders if feeder]
        top = sum(tops) // len(tops) if tops else next(free_lines)
        cards[tie.number] = BracketBox(tie, column, top, "", (blank, blank))
        for line, feeder in enumerate(feeders, top):
            if feeder:
                cards[feeder.number] = cards[feeder.number]._replace(leads_to=(column, line))
    return Part(title, [labels[column] for column in columns], [*cards.values()])


def _worded(parts: list[Part], ties: Sequence[Tie]) -> list[Part]:
    linked = {card.tie.number for part in parts for card in part.cards if card.leads_to}

    def named(tie: Tie, side: Side) -> bool:
        unknown = side.name is None and not side.vacant and side.source is not None and tie.a.source != tie.b.source
        return unknown and (side.as_loser or side.source not in linked)

    # Every match that could ever be named has its letter, so that no letter changes as the results come in.
    sources = {s.source for t in ties for s in (t.a, t.b) if named(t, replace(s, name=None, vacant=False)) and s.source}
    words = ("".join(word) for length in count(1) for word in product(ascii_uppercase, repeat=length))
    letters = dict(zip(sorted(sources), words, strict=False))
    wanted = {side.source for tie in ties for side in (tie.a, tie.b) if named(tie, side)}
    decided = not any(tie.to_play for tie in ties)

    def worded(card: BracketBox) -> BracketBox:
        tie, match = card.tie, card.tie.match
        where = ""
        if match and match.state == State.POSTPONED:
            where = "postponed"
        elif match and tie.to_play:
            where = f"table {match.table}" if match.table else "to play"
        letter = f"match {letters[tie.number]}" if tie.number in wanted else ""
        reset = "only if needed" if tie.a.source == tie.b.source is not None and match is None else ""
        a, b = (
            _line(tie, side, f"{'loser' if side.as_loser else 'winner'} of {letters[side.source or 0]}")
            if named(tie, side)
            else _line(tie, side, "")
            for side in (tie.a, tie.b)
        )
        caption = " · ".join(filter(None, (card.caption, letter, where, reset)))
        return card._replace(caption=caption, lines=(a, b), crowns=decided and tie is ties[-1])

    return [replace(part, cards=[*map(worded, part.cards)]) for part in parts]


def _line(tie: Tie, side: Side, source: str) -> Line:
    if side.vacant:
        return Line("", "nobody" if tie.a.vacant and tie.b.vacant else "bye", "", "unknown")
    if side.name is None:
        return Line("", source, "", "unknown")
    seed, match = str(side.seed or ""), tie.match
    if match is None or tie.to_play:
        return Line(seed, side.name, "", "in")
    forfeit = "" if match.result and match.result.played else "F"
    score = str(match.games[side is tie.b]) if match.games else "✓" if side.won else forfeit
    if match.share:
        score = spelled_share(match.share, 2).split("-")[side is tie.b]
    return Line(seed, side.name, score, "won" if side.won else "lost")
