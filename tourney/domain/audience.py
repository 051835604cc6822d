"""Sentences of the standings that the hall is told differently from the organizer."""

from collections.abc import Sequence
from typing import Self


class ForOrganizer(str):
    """It gives an instruction, or names someone whom the hall must not be told of. It prints as the whole sentence."""

    public: str
    names: tuple[str, ...]  # of the judges or graders whom only the organizer is told of

    def __new__(cls, sentence: str, public: str = "", names: Sequence[str] = ()) -> Self:
        """`public` is what the projector and the phones say in its place: by default, nothing."""
        told = super().__new__(cls, sentence)
        told.public, told.names = public, tuple(names)
        return told


def with_advice(fact: str, advice: str) -> ForOrganizer:
    """Everyone is told what is so, and only the organizer what to do about it."""
    return ForOrganizer(f"{fact} {advice}", for_the_hall(fact))


def in_a_row(*sentences: str) -> ForOrganizer:
    """Joins sentences without losing what the hall is told of each, as `+` and f-strings do."""
    whole = " ".join(sentence.strip() for sentence in sentences if sentence)
    return ForOrganizer(whole, " ".join(filter(None, (for_the_hall(sentence).strip() for sentence in sentences))))


def for_the_hall(sentence: str) -> str:
    return sentence.public if isinstance(sentence, ForOrganizer) else sentence
