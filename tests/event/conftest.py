from contextlib import ExitStack

import pytest

import tourney
from tests.event.variants import VARIANTS
from tests.playing import NAMES


@pytest.fixture(params=VARIANTS)
def variant(request):
    return request.param


@pytest.fixture
def closer():
    with ExitStack() as stack:
        yield stack.enter_context


@pytest.fixture
def create(path, closer):
    """An event on disk with this many players."""
    return lambda players, **settings: closer(tourney.create(path, players=NAMES[:players], **{"seed": 1} | settings))


@pytest.fixture
def start(create, variant):
    """Like `create`, once under each rule."""
    return lambda players, **settings: create(players, **VARIANTS[variant] | settings)


@pytest.fixture
def reopen(path, closer):
    return lambda **options: closer(tourney.open(path, **options))
