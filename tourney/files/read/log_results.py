"""The result that the cells of a log's row tell together."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache

from tourney.domain.limits import MAX_COUNT, MAX_GAMES
from tourney.domain.names import name_key, printable
from tourney.domain.result import Outcome, Result, score_too_large
from tourney.files.cells import unguard
from tourney.files.read.log_columns import A_WON, B_WON, DRAW, THINGS, LogColumns
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import Row, header_key
from tourney.files.read.values import (
    AS_TEXT,
    SIDE_THAT_WON,
    THREE_PARTS,
    as_forfeit,
    from_scores,
    grouped_number,
    is_unplayed,
    looks_like_date,
    number,
    says_forfeit,
    spelling,
    uneven_points,
    written_result,
)

ZERO_BESIDE_TWO = "Beside results of 2, a 0 could be a draw or a loss. Write 1-0, 0-1 or draw."
_TIES = re.compile(r"(tie|draw) .*|(both|equally) ?(bad|good)|both|neither|equal|same")
_VERDICT = re.compile(r"\[{0,2}([AB]) ?(>>?|=) ?(?!\1)[AB]\]{0,2}")  # as a model that judges writes it
_BRACKETED = re.compile(r"\[\[([ABC<>= ]{1,6})\]\]")
_BY_POSITION = re.compile(r"^([ab]|first|second|left|right)$|\[\[|>", re.IGNORECASE)
_LETTERS = {"A": A_WON, "B": B_WON, "C": DRAW}
_PLAIN_SIDES = ("1", "a", "left", "first"), ("2", "b", "right", "second")  # A log may mix their words.
_TRUTH = {"true": 1, "yes": 1, "false": 0, "no": 0, "": 0}
_NUMBERS = {1.0: A_WON, 0.5: DRAW, 0.0: B_WON, 2.0: B_WON}
# January 2000 is what 1-0 turns into, and no other score does. Any other date has two readings.
_ONE_NIL = re.compile(r"jan(uary)?[-. ]+(20)?00|2000-01-01|0?1[/.]0?1[/.]2000", re.IGNORECASE)
_name_key = lru_cache(4096)(name_key)
_WON_BY = re.compile(r" (?:won|wins|beat)\b.*", re.IGNORECASE)  # "Larkby won by 3 wickets"
_SETS = re.compile(r"\d+[-:–]\d+(\(\d+\))?([ ,;/]+\d+[-:–]\d+(\(\d+\))?)+( ret\.?)?", re.IGNORECASE)
_POINTS_OF_SETS = re.compile(r"[\[(]*-?\d+(?:[-–:,;|/ ()\[\]]+\d+)+[\])]*")  # however they are set out


class LogResults:
    def __init__(self, source: Source, columns: LogColumns, rows: Callable[[], Iterable[Row]]) -> None:
        self._source, self._columns = source, columns
        # Where 2 means that the second side won, 0 could be a draw or a loss.
        self._has_twos = cache(lambda place: any(row.cell(place) == "2" for row in rows()))

    def uneven(self, row: Row) -> tuple[float, float] | None:
        """The points of a ½-0, unless a winner is named."""
        columns = self._columns
        if columns.a_is_winner or row.cell(columns.winner):
            return None
        if columns.is_chess and columns.scores:
            return uneven_points("-".join(map(row.cell, columns.scores)))
        return uneven_points(row.cell(columns.results[0])) if columns.results else None

    def games(self, row: Row) -> list[tuple[Result | None, int]]:
        """Each result that the row stands for, and how often. None is a match still to be played, or `uneven`."""
        if self.uneven(row):
            return [(None, 1)]
        columns, state = self._columns, row.cell(self._columns.state)
        if columns.counts:
            counted = [(result, self._how_often(row, place)) for place, result in columns.counts]
            played: list[tuple[Result | None, int]] = [(result, times) for result, times in counted if times]
            if not played:
                return [(None, 1)]
            self._report_blanks(row, [place for place, _ in columns.counts], 0)
            return played
        result = self._read(row)
        if result and says_forfeit(state):
            result = as_forfeit(result)
        elif state and written_result(state) == Result(Outcome.VOID):
            result = Result(Outcome.VOID)
        if columns.times is None:
            return [(result, 1)]
        self._report_blanks(row, [columns.times], 1)
        return [(result, self._how_often(row, columns.times, blank=1))]

    def _report_blanks(self, row: Row, places: Iterable[int], read_as: int) -> None:
        for place in places:
            if not row.cell(place):
                self._source.remark(
                    f"{quoted(self._columns.header.cells[place])} is blank, and was read as {read_as}. "
                    "If a number is missing there, the standings are off.",
                    row.number,
                )

    def _how_often(self, row: Row, place: int, blank: int = 0) -> int:
        text = row.cell(place)
        times = _TRUTH.get(text.casefold(), grouped_number(text)) if text else blank
        if times is None or not 0 <= times <= MAX_COUNT or times % 1:
            raise self._source.refusal(
                f"{quoted(text)} is not a number of games. Write a whole number from 0 to {MAX_COUNT:,}.", row.number
            )
        return int(times)

    def _read(self, row: Row) -> Result | None:
        columns = self._columns
        if columns.a_is_winner and not (columns.results or columns.scores):
            return A_WON
        if columns.verdicts:
            return self._of_two_verdicts(row)
        told: list[Result] = []
        unread: list[str] = []
        for place in columns.results:
            if (text := row.cell(place)) and (result := self._result(row, place)):
                told.append(result)
            elif not is_unplayed(text) and not (place in columns.games and re.fullmatch(r"\d\d?", text)):
                unread.append(text)
        if len(told) == 1 and not (unread or columns.scores or columns.a_is_winner or row.cell(columns.winner)):
            return told[0]
        scores = [row.cell(place) for place in columns.scores or ()]
        doubt = _doubt_over_thousands(scores)
        scored = None if doubt else _from_two_cells(scores)
        if scored:
            told.append(scored)
        winner = self._winner(row, told)
        # A column that says outright who won decides, and the others are detail.
        outright = winner or next((result for result in told if result.games is None), None)
        if outright:
            told = self._without_winners_tally(row, told, outright)
        if not scored and not all(map(is_unplayed, scores)):
            if not outright:
                raise self._source.refusal(doubt or _not_two_scores(scores), row.number)
            unread += filter(None, scores)
        for text in unread:
            if outright and says_forfeit(text):
                winner = as_forfeit(outright)
            elif (outright or told) and _became_date(text):
                self._source.remark("A spreadsheet made a date of the score; only who won is kept.", row.number)
            elif (outright or told) and _SETS.fullmatch(text):
                self._source.remark("The score is given set by set; only who won is kept.", row.number)
            elif told and not outright and _POINTS_OF_SETS.fullmatch(text):
                self._source.remark("The points of each set were left out; the match's score is kept.", row.number)
            elif outright:
                self._source.remark("A detail of the result was left out; who won is kept.", row.number)
            else:
                raise self._source.refusal(_not_a_result(text), row.number)
        if outright and outright.outcome in SIDE_THAT_WON and (winner or len(told) > 1):
            # Beside a named winner, a tie or an abandoned match was settled in some other way.
            level = [r for r in told if r.outcome not in SIDE_THAT_WON and (winner or r.games)]
            if level and all(r.outcome.played for r in told if not winner):
                self._source.remark("The score is level but a winner is named; the win is kept.", row.number)
                told = [result for result in told if result not in level]
        return self._agreed(row, winner, told)

    def _without_winners_tally(self, row: Row, told: list[Result], outright: Result) -> list[Result]:
        """Card players give wins, losses and draws from the winner's side, so beside a winner 2-1-0 may be either's."""
        cells = map(row.cell, self._columns.results)
        tallies = [written_result(cell) for cell in cells if THREE_PARTS.fullmatch(cell)]
        side = SIDE_THAT_WON.get(outright.outcome)
        kept = [result for result in told if result not in tallies or SIDE_THAT_WON.get(result.outcome) == side]
        if kept != told:
            self._source.remark("A detail of the result was left out; who won is kept.", row.number)
        return kept

    def _of_two_verdicts(self, row: Row) -> Result | None:
        first, second = map(row.cell, self._columns.verdicts)
        if not self._by_name(row, second) and verdict_in(second, ("", "")) != DRAW and _BY_POSITION.search(second):
            raise self._source.refusal(
                f"The second verdict, {quoted(second)}, may be of the answers as they were swapped. "
                "Write the winner's name there, or tie.",
                row.number,
            )
        verdicts = {self._named_winner(row, text) if text else None for text in (first, second)}
        if len(verdicts) == 1:
            return verdicts.pop()
        if None in verdicts:
            raise self._source.refusal("It has only one of its two verdicts. Give both, or neither.", row.number)
        return DRAW

    def _result(self, row: Row, place: int) -> Result | None:
        text = row.cell(place)
        result = written_result(text)
        if result is None:
            return self._worded(row, place)
        if ("," in text or "." in text) and _doubt_over_thousands(spelling(text).split("-")):
            return None
        if result.games == (0, 0) and self._columns.is_chess:
            self._source.remark("0-0 between White and Black was read as a double forfeit.", row.number)
            return Result(Outcome.BOTH_ABSENT)
        if result == DRAW and text.isalpha() and (named := self._by_name(row, text)):
            return named  # a player called D
        if place in self._columns.games and result in (A_WON, B_WON):
            return Result.from_score(*((1, 0) if result == A_WON else (0, 1)))
        return result

    def _worded(self, row: Row, place: int) -> Result | None:
        text = row.cell(place)
        word, value = spelling(text), number(text)
        if _ONE_NIL.fullmatch(text):
            self._source.remark("January 2000 was read as 1-0, which a spreadsheet turns into it.", row.number)
            return A_WON
        if value is not None:
            if place in self._columns.games or (value == 0 and self._has_twos(place)):
                return None
            if self._has_twos(place):
                self._source.remark("The results 1 and 2 were read as the side that won.")
            return Result.from_share(value) if 0 < value < 1 else _NUMBERS.get(value)
        subject = _subject(text)
        if named := self._by_name(row, text) or self._by_name(row, subject) or _by_side(subject, self._columns.sides):
            return named
        if word in ("w", "win", "won"):
            return A_WON
        return B_WON if word in ("l", "loss", "lost", "lose") else DRAW if word == "x" else voted(text)

    def _by_name(self, row: Row, text: str) -> Result | None:
        names = [*map(unguard, self._columns.names_in(row))]
        wanted = unguard(text)
        if wanted not in names:
            names, wanted = [*map(_name_key, names)], _name_key(wanted)
        return (A_WON, B_WON)[names.index(wanted)] if wanted in names else None

    def _winner(self, row: Row, told: list[Result]) -> Result | None:
        if self._columns.a_is_winner:
            # With a draw, the two names have to go somewhere.
            return None if any(result.outcome not in SIDE_THAT_WON for result in told) else A_WON
        text = row.cell(self._columns.winner)
        if not text:
            return None
        if self._columns.is_vote and (value := number(text)) is not None:
            return self._by_name(row, text) or self._preferred(row, value)
        return self._named_winner(row, text)

    def _named_winner(self, row: Row, text: str) -> Result | None:
        winner = self._by_name(row, text) or verdict_in(text, self._columns.sides)
        if winner is None and not is_unplayed(text):
            names = " nor ".join(map(quoted, self._columns.names_in(row)))
            raise self._source.refusal(
                f"The winner {quoted(text)} is neither {names}. Write one of the two names, or draw.", row.number
            )
        return winner

    def _preferred(self, row: Row, value: float) -> Result:
        if value == 0 and self._columns.zero_is_tie:
            return DRAW
        if not 1 <= value <= 2:
            raise self._source.refusal(
                f"A preference of {value:g} could mean either side. Write 1 for the first, 2 for the second, "
                "or 1.5 for a tie.",
                row.number,
            )
        return Result.from_share(2 - value)

    def _agreed(self, row: Row, winner: Result | None, told: list[Result]) -> Result | None:
        results = [winner, *told] if winner else told
        if len(results) < 2:
            return results[0] if results else None
        unplayed = [result for result in results if not result.outcome.played]
        if unplayed and unplayed[0].outcome not in SIDE_THAT_WON and not winner:
            return unplayed[0]  # a void match may still show its score
        if len({SIDE_THAT_WON.get(result.outcome) for result in results}) > 1:
            a, b = map(quoted, self._columns.names_in(row))
            said = " but also that ".join(dict.fromkeys(result.describe(a, b) for result in results))
            raise self._source.refusal(f"It says that {said}. Correct one of them.", row.number)
        if unplayed:
            return unplayed[0]
        return next((result for result in results if result.games or result.share), results[0])


def winners_in(cell: str) -> set[str]:
    """The keys of the names by which this cell could tell a winner."""
    return {_name_key(unguard(text)) for text in (cell.strip(), _subject(cell.strip()))}


def _subject(text: str) -> str:
    return _WON_BY.sub("", text[:500])


def verdict_in(text: str, sides: tuple[str, str] = ("a", "b")) -> Result | None:
    """What a judge said, in any way but by a player's name. A run reads its referee's answers with this too."""
    return _by_side(text, sides) or written_result(text) or voted(text)


@lru_cache(256)
def _by_side(text: str, sides: tuple[str, str]) -> Result | None:
    """ "White", "H", "model_b", "Player 2 wins". A is the away side only where there is one."""
    words = [w for w in header_key(text).split() if w not in ("win", "wins", "won", "player", "team", "p", "model")]
    words = [word for word in words if word not in THINGS]
    for side, result, others in zip(sides, (A_WON, B_WON), _PLAIN_SIDES, strict=True):
        if side and (words in ([side], [side[0]]) or (side in others and " ".join(words) in others[1:])):
            return result
    return None


def voted(text: str) -> Result | None:
    """A verdict as judges write it: A>B, both bad, or [[A]], [[B]] and [[C]] for a tie, even at the end of reasons."""
    said = {_verdict(verdict) for verdict in _BRACKETED.findall(text)} - {None}
    if said:
        return said.pop() if len(said) == 1 else None
    if _VERDICT.fullmatch(text):
        return _verdict(text)
    return DRAW if _TIES.fullmatch(header_key(text)) else None


def _verdict(text: str) -> Result | None:
    if compared := _VERDICT.fullmatch(text):
        return DRAW if compared[2] == "=" else _LETTERS[compared[1]]
    return _LETTERS.get(text)


def _from_two_cells(texts: Sequence[str]) -> Result | None:
    if all(map(is_unplayed, texts)):
        return None
    if any(grouped_number(text) is not None for text in texts):
        return from_scores(*texts)
    return written_result("-".join(texts))  # + and -


def _doubt_over_thousands(scores: Sequence[str]) -> str | None:
    """1,200 beats 950 only if its comma is no decimal mark."""
    plain = [int(text) for text in scores if text.isdecimal() and len(text) < 7]
    marked = [text for text in scores if not text.isdecimal()]
    if len(plain) != 1 or len(marked) != 1:
        return None
    other, as_decimal, as_thousands = plain[0], number(marked[0]), grouped_number(marked[0])
    if as_decimal is None or as_thousands is None or not as_decimal < other <= as_thousands:
        return None
    # 7.125 against 8 is a mark out of ten, or at least a close game. Beside a plain 8, 7.100 would be 7.1.
    if "." in marked[0] and not marked[0].endswith("0") and other <= max(10, 3 * as_decimal):
        return None
    return (
        f"Who won {quoted(scores[0])} to {quoted(scores[1])} depends on whether a mark stands for thousands or "
        "for decimals. Write the scores without separators, or add a column called winner."
    )


def _too_large(scores: Iterable[str]) -> bool:
    return any(re.fullmatch(r"[1-9]\d{15,}", score) or (grouped_number(score) or 0) > MAX_GAMES for score in scores)


def _not_two_scores(scores: Sequence[str]) -> str:
    if _too_large(scores):
        return score_too_large(printable("-".join(scores)))
    return (
        f"{quoted(scores[0])} and {quoted(scores[1])} are not two scores. Give a number from 0 up on "
        "each side, or leave both empty for a match not yet played."
    )


def _became_date(text: str) -> bool:
    """In full, as day and month, or as the count of days that a spreadsheet keeps."""
    return looks_like_date(text) or bool(re.fullmatch(r"\d{1,4}[-/.]\d\d?\.?|[345]\d{4}", text))


def _not_a_result(text: str) -> str:
    parts = spelling(text).split("-")
    if len(parts) > 1 and _too_large(parts) and not _SETS.fullmatch(text):
        return score_too_large(printable(text))
    if doubt := _doubt_over_thousands(parts):
        return doubt
    if _became_date(text):
        as_score = f" If it is wins, losses and draws, write {'–'.join(parts)}." if THREE_PARTS.fullmatch(text) else ""
        return (
            f"The result {quoted(text)} looks like a date. A spreadsheet makes one of a score such as 2-1, "
            f"and which side won is then lost. {AS_TEXT}{as_score}"
        )
    if text == "0":
        return ZERO_BESIDE_TWO
    return (
        f"{quoted(text)} is not a result. Use 1-0, 0-1, draw, a score such as 2-1, a-absent, b-absent, "
        "both-absent or void, or leave it empty for a match not yet played."
    )
