"""Typing a score: in its dialog, or straight onto a match, where its first digits have entered results."""

from functools import partial

from tourney.api import Event
from tourney.domain.change import Change
from tourney.domain.errors import EventFileError, TourneyError
from tourney.domain.match import Match
from tourney.domain.result import as_score, parse_result
from tourney.domain.wording import listing
from tourney.event.keyed import Keyed
from tourney.event.office import Office
from tourney.tui.desk import Desk, StaleError
from tourney.tui.dialogs.choice import Choice, Option
from tourney.tui.dialogs.dialog import Dialog
from tourney.tui.dialogs.form import Form, FormField, Values
from tourney.tui.flows import results
from tourney.tui.keystrokes import OTHER_DIGITS, SEPARATORS, KeyRun, Stroke


async def catch(desk: Desk, stroke: Stroke, selected: Match | None) -> bool:
    """Whether this key shows that the digits before it began a score, which is then opened."""
    digits = desk.keystrokes.digits
    if not digits or stroke.character not in SEPARATORS | OTHER_DIGITS or not KeyRun([*digits], stroke).first_reading():
        return False
    while isinstance(desk.app.screen, Dialog):  # Those digits brought it up.
        await desk.app.pop_screen()
    await score(desk, selected, stroke.character)
    return True


async def score(desk: Desk, selected: Match | None, key: str = "") -> None:
    """`key` is the one that was typed of it just now."""
    run = desk.keystrokes.begin_score()
    await _Typing(desk, run if key else KeyRun([], run.opener), selected).open(key)


class _Typing:
    def __init__(self, desk: Desk, run: KeyRun, selected: Match | None) -> None:
        self._desk, self._run, self._selected = desk, run, selected
        self._shown = run.first_reading()
        self._begun = ""

    async def open(self, key: str) -> None:
        match = self._match(self._shown)
        assert match is not None
        await self._keep_to(self._shown)
        self._begun = self._run.text(self._shown) + key
        order = f"{match.a}'s score comes first, and any drawn games last: 1-1-1. A share: 0.7."
        field = FormField("score", "Score", self._begun, "2-1", begun=True)
        await self._desk.ask(Form("Type a score", [field], self._save, text=f"{results.heading(match)}\n{order}"))

    async def _save(self, values: Values) -> None:
        typed, shown, match = values["score"], self._shown, self._match(self._shown)
        assert match is not None
        if typed.isdecimal() or not typed:
            raise TourneyError(f"A score is two numbers, such as 11 7: first {match.a}'s, then {match.b}'s.")
        rest, readings = typed[shown:], [shown]
        if self._run.digits and typed.startswith(self._begun):
            likely = self._run.readings(rest, self._desk.keystrokes.pauses, self._is_a_score)
            readings = [reading for reading in likely if self._match(reading)] or readings
        # Only a score in the hundreds is plain enough to be taken otherwise than it was shown.
        in_the_hundreds = readings[0] > shown and (self._run.text(readings[0]) + rest)[:3].isdecimal()
        if readings == [shown] or (len(readings) == 1 and in_the_hundreds):
            await self._enter(readings[0], rest)
        else:
            likeliest_first = sorted({shown, *readings}, key=lambda each: (each not in readings, each != shown))
            await self._ask_which(likeliest_first, rest)

    async def _ask_which(self, readings: list[int], rest: str) -> None:
        """Its keys are letters, so that the next result's key cannot answer it."""
        options = [
            Option(key, self._in_words(reading, rest, max(readings)), partial(self._enter, reading, rest))
            for key, reading in zip("abcd", readings, strict=False)
        ]
        text = f"The keys {self._run.text(max(readings))}{rest} could be one score, or a win by key and then a score."
        self._desk.app.bell()
        await self._desk.ask(Choice("Which did you mean?", options, text))

    def _in_words(self, reading: int, rest: str, longest: int) -> str:
        match, digits = self._match(reading), self._run.digits
        assert match is not None
        wins = [
            parse_result(stroke.result).describe(stroke.match.a, stroke.match.b or "")
            for stroke in digits[len(digits) - longest : len(digits) - reading]
            if stroke.match is not None
        ]
        return ", then ".join([*wins, f"{match.a} {self._run.text(reading)}{rest} {match.b}"])

    async def _enter(self, reading: int, rest: str) -> None:
        match = self._match(reading)
        assert match is not None
        await self._keep_to(reading)
        if reading != self._shown and not match.suggested:
            match = await self._desk.read(partial(_as_it_is_now, match))
        await results.record(self._desk, match, as_score(self._run.text(reading) + rest))

    async def _keep_to(self, reading: int) -> None:
        """Take back the results that the score's own digits entered, and let those before it stand."""
        desk, digits, taken = self._desk, self._run.digits, []
        for stroke in reversed(digits[len(digits) - reading :]):
            if (keyed := stroke.keyed) is not None and stroke.match is not None:
                try:
                    await desk.act(partial(_take_back, keyed))
                except EventFileError:
                    raise
                except TourneyError as refusal:
                    raise StaleError(str(refusal)) from refusal
                stroke.keyed, stroke.taken_back = None, True
                taken.append(stroke.match.describe())
        if taken:
            desk.tell(f"That is a score, so its first keys do not count. Open again: {listing(taken[::-1])}.")
        for stroke in digits[: len(digits) - reading]:
            if stroke.taken_back and stroke.match is not None:
                await results.key_in(desk, stroke.match, stroke.result, stroke)
                stroke.taken_back = False

    def _match(self, reading: int) -> Match | None:
        return self._run.digits[-reading].match if reading else self._selected

    def _is_a_score(self, text: str) -> bool:
        try:
            parse_result(as_score(text), self._desk.room.settings.best_of)
        except TourneyError:
            return False
        return True


def _as_it_is_now(match: Match, event: Event) -> Match:
    """One that a key's result had led to has a new id, once that was taken back and entered again."""
    if Office(event).match(match.id) is not None:
        return match
    return next((each for each in reversed(event.matches_of(match.a)) if each.b_id == match.b_id), match)


def _take_back(keyed: Keyed, event: Event) -> Change:
    return Office(event).take_back(keyed)
