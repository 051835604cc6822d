"""What each release stored, announced and drew. The pins are never made again."""

import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

import tourney
from tests.release.events import exports, play_on, records, undisturbed, verdicts

PINS = {pin.stem: zipfile.ZipFile(io.BytesIO(pin.read_bytes())) for pin in sorted(Path(__file__).parent.glob("*.zip"))}
EVENTS = [
    f"{release}/{name.removesuffix('.tourney')}"
    for release, pins in PINS.items()
    for name in pins.namelist()
    if name.endswith(".tourney")
]
LATEST = max(PINS)
DRAWS = json.loads(PINS[LATEST].read("draws.json"))


def stored(name, suffix):
    release, _, event = name.partition("/")
    return PINS[release].read(event + suffix)


@pytest.fixture(params=EVENTS)
def name(request):
    return request.param


@pytest.fixture
def pinned(name):
    return json.loads(stored(name, ".json"))


@pytest.fixture
def event(name, path):
    path.write_bytes(stored(name, ".tourney"))
    with tourney.open(path) as event:
        yield event


def differences(then, now, where=""):
    """Where a value of the release is lost or changed. Later releases may add fields."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "(missing)"), f"{where}/{key}")
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for place, (one, other) in enumerate(zip(then, now, strict=True)):
            yield from differences(one, other, f"{where}/{place}")
    elif now != then:
        yield where, then, now


def parsed(file_name, text):
    if file_name == "event.json":
        return json.loads(text) | {"version": None}  # An export is always of the current version.
    if file_name.endswith(".json"):
        return json.loads(text)
    # By position, so that a column can be added only at the end.
    return [dict(enumerate(row)) for row in csv.reader(io.StringIO(text))]


def test_it_opens_whole_with_its_verdicts(event, pinned, tmp_path):
    assert event.check() == []
    assert verdicts(event) == pinned["verdicts"]
    assert event.links() == pinned["links"]
    assert [action.summary for action in event.history()] == pinned["history"]
    then = pinned.get("records") or {
        player["name"]: [player[field] for field in ("status", "wins", "draws", "losses")]
        for player in json.loads(pinned["exports"]["standings.json"])["players"]
    }
    assert records(event) == then
    for file_name, text in exports(event, tmp_path).items():
        assert [*differences(parsed(file_name, pinned["exports"][file_name]), parsed(file_name, text))] == []


def test_it_undoes_to_its_creation_and_back(name, event, monkeypatch):
    # Each step replays the rounds since a checkpoint. One rule keeps the real distance between them.
    if "/elimination." not in name:
        monkeypatch.setattr("tourney.stages.rounds.rounds.CHECKPOINT_EVERY", 2)
    before, steps = event.standings(), 0
    with event.batch():
        while True:
            try:
                event.undo()
            except tourney.TourneyError as refusal:
                assert str(refusal) == "There is nothing to undo."
                break
            steps += 1
        assert steps > 3
        assert (event.round, event.assigned_bundles(), event.check()) == (0, [], [])
        assert not event.standings().has_results
        for _ in range(steps):
            event.redo()
    assert (event.standings(), event.check()) == (before, [])


def test_it_plays_on_and_its_verdicts_stand(name, event, pinned):
    guaranteed = event.settings.confidence is not None and not event.stages()[1:]
    drawn = play_on(event, 3)
    assert bool(drawn) == bool(pinned["next"])
    if name.startswith(LATEST):
        assert drawn == pinned["next"]
    if guaranteed:
        announced = {player: then[0] for player, then in pinned["verdicts"]["players"].items() if then[0]}
        now = verdicts(event)["players"]
        assert {player: now[player][0] for player in announced} == announced
    assert event.check() == []


def test_its_json_imports(pinned, tmp_path):
    (tmp_path / "event.json").write_text(pinned["exports"]["event.json"], "utf-8")
    with tourney.import_event(None, tmp_path / "event.json") as event:
        assert (verdicts(event), event.check()) == (pinned["verdicts"], [])
        play_on(event, 1)
        assert event.check() == []


@pytest.mark.parametrize("case", [case for case in DRAWS if "buchholz" not in case])  # which a new event refuses
def test_a_seed_gives_the_same_event(case):
    rule, players = case.split(".")
    assert undisturbed(tourney, rule, int(players)) == DRAWS[case]


def test_a_lost_or_changed_value_would_be_seen():
    found = differences({"a": [1, {"b": 0.5}], "c": 1}, {"a": [1, {"b": 0.6, "new": 1}]})
    assert [where for where, _, _ in found] == ["/a/1/b", "/c"]
