"""Telling the keys 1 and 2, which are results, from the first digits of a score.

A key cannot wait to see what follows it: its result is saved at once. So the digits that were last keyed are remembered
with the pauses between them, and a key that belongs only in a score shows what they were.
"""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median_low
from time import monotonic

from tourney.domain.match import Match
from tourney.domain.values import frozen
from tourney.event.keyed import Keyed

SEPARATORS = frozenset("-–−:. ")
OTHER_DIGITS = frozenset("03456789")
_MOST_DIGITS, _USUAL_DIGITS = 3, 2  # in one side's score
# Two digits are of one number if the pause between them is under the first, and are not if it is over the second.
# Both grow for a slow typist.
_TOGETHER_SECONDS, _APART_SECONDS = 0.45, 2.0
_SLOWEST_PACE_SECONDS, _FORGOTTEN_SECONDS = 5.0, 30.0
# Nobody scores in the hundreds against less than the first, and nobody in the tens against more than the second.
_LOW_SCORE, _HIGH_SCORE = 30, 60


@dataclass
class Stroke:
    character: str
    pause: float  # for which the app had been waiting for a key
    match: Match | None = None  # that it was taken to be the result of
    result: str = ""
    keyed: Keyed | None = None  # if that was saved
    taken_back: bool = False


class Keystrokes:
    def __init__(self) -> None:
        self.digits: deque[Stroke] = deque(maxlen=_MOST_DIGITS)  # the last of an unbroken run
        self.pauses: deque[float] = deque(maxlen=12)  # before each key since a score was begun
        self.current: Stroke | None = None  # while the app acts on it
        self._idle_since = monotonic()

    def begin(self, character: str | None) -> Stroke:
        self.current = Stroke(character or "", monotonic() - self._idle_since)
        self.pauses.append(self.current.pause)
        if self.current.pause > _FORGOTTEN_SECONDS:
            self.digits.clear()
        return self.current

    def end(self) -> None:
        stroke, self.current = self.current, None
        # A digit that fell on a dialog, such as the one for the event's end, may still be part of a score.
        if stroke and stroke.character.isdecimal() and (stroke.match or self.digits):
            self.digits.append(stroke)
        else:
            self.digits.clear()
        self._idle_since = monotonic()

    def begin_score(self) -> "KeyRun":
        """The digits so far belong to the score that the current key opens, or else to nothing more."""
        run = KeyRun([*self.digits], self.current or Stroke("", 0.0))
        self.digits.clear()
        self.pauses.clear()
        return run


@frozen
class KeyRun:
    """The digits that came before a key which opens a score. A reading is how many of them the score begins with."""

    digits: Sequence[Stroke]
    opener: Stroke

    def text(self, reading: int) -> str:
        return "".join(stroke.character for stroke in self.digits[len(self.digits) - reading :])

    def first_reading(self) -> int:
        """The likeliest, before the rest of the score is known."""
        pace = self.opener.pause if self._opened_by_separator else 0.0
        joined = self._joined(max(_APART_SECONDS, 2 * min(pace, _SLOWEST_PACE_SECONDS)))
        possible = [reading for reading in range(1, joined + 1) if self.digits[-reading].match]
        room = _USUAL_DIGITS if self._opened_by_separator else _USUAL_DIGITS - 1
        return max((each for each in possible if each <= room), default=min(possible, default=0))

    def readings(self, rest: str, pauses: Sequence[float], is_a_score: Callable[[str], bool]) -> list[int]:
        """Those that a typist could well have meant. `rest` is what they typed from the opening key on."""
        within_the_score = [*pauses, self.opener.pause] if self._opened_by_separator else pauses
        pace = min(median_low(within_the_score or [0.0]), _SLOWEST_PACE_SECONDS)
        surely, maybe = self._joined(max(_TOGETHER_SECONDS, 2 * pace)), self._joined(max(_APART_SECONDS, 3 * pace))
        scores = {}
        for reading in range(max(maybe, self.first_reading()) + 1):
            text = self.text(reading) + rest
            if (reading == 0 or self.digits[-reading].match) and is_a_score(text) and not re.match(r"0\d", text):
                first, second, *_ = map(int, re.findall(r"\d+", text) * 2)
                if reading == 0 or first < 10**_USUAL_DIGITS or second >= _LOW_SCORE:
                    scores[reading] = first, second

        def cuts_a_number(reading: int) -> bool:
            """Whether the digit before it followed without a pause, and makes a score that is at least as likely."""
            if reading >= surely or reading + 1 not in scores:
                return False
            (short, other), long = scores[reading], scores[reading + 1][0]
            if long >= 10**_USUAL_DIGITS:
                return other >= _HIGH_SCORE
            # Whoever came straight from another result makes no pauses, and only the score can tell.
            return surely == reading + 1 or abs(long - other) <= abs(short - other)

        return [reading for reading in scores if not cuts_a_number(reading)]

    @property
    def _opened_by_separator(self) -> bool:
        return self.opener.character in SEPARATORS

    def _joined(self, longest: float) -> int:
        """How many digits lead up to the opening key with no longer pause. A separator always follows a digit."""
        pauses = [stroke.pause for stroke in self.digits[1:]]
        pauses.append(0.0 if self._opened_by_separator else self.opener.pause)
        joined = next((count for count, pause in enumerate(reversed(pauses)) if pause > longest), len(pauses))
        return min(joined, len(self.digits))
