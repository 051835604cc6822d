import gc
import os
import random
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

import tourney
from tests.playing import NAMES
from tests.variants import VARIANTS
from tourney.store.database import EventFile

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_configure():
    # Every core has a worker already, so numpy's own threads would only spin. Workers and their children inherit this.
    for limit in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(limit, "1")
    # With Python's own thresholds, collecting garbage takes a quarter of the time of the app's tests.
    gc.set_threshold(100_000, 10, 10)


@pytest.hookimpl(wrapper=True, optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than there are cores, since a worker often waits for a timer, a browser or a program."""
    return (yield) + 1


def pytest_collection_finish():
    gc.freeze()  # The modules and the tests last for the whole run.


@pytest.fixture
def path(tmp_path):
    return tmp_path / "club.tourney"


@pytest.fixture(autouse=True)
def _the_same_seeds_every_time(monkeypatch):
    """For events that are given none, as in the app."""
    monkeypatch.setattr("tourney.event.creation.secrets", SimpleNamespace(randbelow=random.Random(0).randrange))


@pytest.fixture(autouse=True)
def _no_waiting_for_the_disk(request, monkeypatch):
    """It is most of the time that an action takes, and only a power cut tells the difference. tests/store waits."""
    if request.path.parent.name == "store":
        return
    set_up = EventFile.__init__

    def set_up_without_syncing(file, connection, path):
        set_up(file, connection, path)
        connection.execute("PRAGMA synchronous = OFF")

    monkeypatch.setattr(EventFile, "__init__", set_up_without_syncing)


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
