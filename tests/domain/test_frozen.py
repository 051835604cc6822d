"""A `frozen` class behaves as a frozen dataclass does."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from tourney.domain.values import frozen


def seat_declared_by(decorator):
    @decorator
    class Seat:
        name: str
        table: int = 1
        notes: dict = field(default_factory=dict, hash=False)
        row: int = field(default=0, compare=False, repr=False)

    return Seat


@pytest.mark.parametrize("options", [{}, {"slots": True}, {"kw_only": True}])
def test_it_compares_hashes_and_reads_as_a_dataclass(options):
    ours = seat_declared_by(frozen(**options))(name="Ada")
    theirs = seat_declared_by(dataclass(frozen=True, **options))(name="Ada")
    assert (repr(ours), hash(ours)) == (repr(theirs), hash(theirs)) and ours != theirs
    for change in ({}, {"table": 2}, {"notes": {"club": "Oslo"}}, {"row": 7}):
        assert (replace(ours, **change) == ours) == (replace(theirs, **change) == theirs)
        assert hash(replace(ours, **change)) == hash(replace(theirs, **change))
    with pytest.raises(FrozenInstanceError):
        ours.name = "Bram"


def test_without_eq_each_is_only_itself():
    seat = seat_declared_by(frozen(eq=False))
    assert len({seat("Ada"), seat("Ada")}) == 2


def test_a_class_keeps_its_own_methods():
    @frozen
    class Name:
        text: str

        def __repr__(self):
            return self.text

    assert repr(Name("Ada")) == "Ada" and Name("Ada") == Name("Ada")
