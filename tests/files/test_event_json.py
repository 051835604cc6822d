import json

import pytest

import tourney
from tests.playing import AWKWARD_NAMES, NAMES, play_out, play_round
from tourney.domain.errors import InputFileError
from tourney.domain.limits import MAX_FILE_BYTES
from tourney.event.office import Office
from tourney.formats.elimination import TightElimination
from tourney.store import schema


def disturbed(**settings):
    """An event in the middle of a round, after a bit of everything."""
    event = tourney.create(
        None, players=[*AWKWARD_NAMES, *NAMES[:2], tourney.Entrant("Émile 🎲", 1850)], seed=3, **settings
    )
    play_round(event, lambda a, b: "2-1")
    event.skip("007")
    event.set_player("[/]", fixed_table=2)
    event.withdraw("=1+1")
    first, second, third = [match for match in event.pair() if match.b][:3]
    event.swap(first.a, second.a)
    event.postpone(third.id)
    event.record(first.id, "b-absent")
    return event


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """The export of an event with a certified winner."""
    event = tourney.create(None, players=NAMES[:3], seed=1)
    play_out(event)
    assert (event.winner, event.certified) == ("Ada", True)
    event.export(out := tmp_path_factory.mktemp("json") / "event.json")
    return out.read_bytes()


def refusal_of(content, tmp_path):
    (source := tmp_path / "in.json").write_bytes(content)
    with pytest.raises(InputFileError) as refusal:
        tourney.import_event(tmp_path / "new.tourney", source)
    assert [*tmp_path.iterdir()] == [source]
    message = str(refusal.value).removeprefix(str(source))
    assert "restore" not in message and "backup" not in message
    return message


@pytest.mark.parametrize("called_off", [False, True])
@pytest.mark.parametrize(
    "settings",
    [
        {"tables": 2},
        {"bounds": "published"},
        {"format": "borda", "epsilon": 0.1},
        {"format": "race", "rounds": 6, "cut_to": 4},
        {"format": "round-robin", "win_points": 3},
    ],
    ids=str,
)
def test_an_event_comes_back_the_same(settings, called_off, tmp_path):
    event = disturbed(**settings)
    if called_off:
        event.finish()
    event.export(tmp_path / "first.json")
    with tourney.import_event(tmp_path / "copy.tourney", tmp_path / "first.json") as copy:
        copy.export(tmp_path / "second.json")
        assert (tmp_path / "second.json").read_bytes() == (tmp_path / "first.json").read_bytes()
        assert copy.standings() == event.standings()
        for each in (event, copy):
            if called_off:
                each.reopen()
            play_round(each)
        assert copy.pair() == event.pair()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_it_is_read_however_an_editor_saved_it_and_whatever_its_name(finished, encoding, tmp_path):
    text = json.dumps(json.loads(finished, parse_int=float), indent="\t", sort_keys=True).replace("\n", "\r\n")
    (tmp_path / "in.txt").write_bytes(text.encode(encoding))
    tourney.import_event(None, tmp_path / "in.txt").export(tmp_path / "out.json")
    assert (tmp_path / "out.json").read_bytes() == finished


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ("kind", "other", "not a whole event"),
        ("version", schema.VERSION + 1, "newer tourney"),
        ("version", "1", "version is missing"),
        ("journal", [], "no part called “journal”"),
        ("players", {}, "players is not a list of rows"),
        ("settings", [], "settings are missing"),
        ("settings.format", "ladder", "no format 'ladder'"),
        ("settings.seed", None, "seed is missing"),
        ("settings.confidence", float("nan"), "confidence must be"),
        ("settings.rounds", 2, "setting rounds is 2"),
        ("settings.name", "\ud800", "must be text"),
        ("players.1.name", "Ada", "Row 2 of players is wrong: an earlier row has the same name"),
        ("players.1.name", "ADA", "same name"),
        ("players.1.name", "x" * 201, "201 characters"),
        ("players.1.name", 7, "name must be text"),
        ("players.1.id", None, "id is missing"),
        ("players.1.rating", 10**30, "rating must be from 0 to 100,000"),
        ("players.1.rating", True, "must be a whole number"),
        ("players.1.status", "asleep", "breaks the rule status IN"),
        ("players.1.status", None, "status is missing"),
        ("players.1.email", "a@b.c", "no column 'email'"),
        ("rounds.0.present", "1-9", "names a player who is not in it"),
        ("rounds.0.clock_started", "noon", "'noon' is not a time"),
        ("rounds.0.decided_by", "me", "said to follow 'me'"),
        ("rounds.0.decided_by", "elimination/tight/999", "newer tourney"),
        ("matches", [], "Round 1 was drawn but has no matches"),
        ("matches.0.a_id", 99, "Row 1 of matches is wrong: it refers to a player or round that is not there"),
        ("matches.0.a_id", [1], "must be a whole number"),
        ("eliminations", [], "does not follow from the results"),
        ("ending.0.winner_id", 2, "does not follow from the results"),
        ("ending", [], "does not follow from the results"),
    ],
    ids=lambda value: ascii(value)[:24],
)
def test_an_edit_that_breaks_the_event_is_named(finished, place, value, cause, tmp_path):
    document = part = json.loads(finished)
    *way, last = (int(step) if step.isdigit() else step for step in place.split("."))
    for step in way:
        part = part[step]
    part[last] = value
    assert cause in refusal_of(json.dumps(document).encode(), tmp_path)


def test_results_changed_under_a_verdict_are_refused(finished, tmp_path):
    assert "does not follow" in refusal_of(finished.replace(b'"0-1"', b'"1-0"'), tmp_path)


def test_another_winner_for_an_event_that_was_called_off_is_refused(tmp_path):
    event = tourney.create(None, players=NAMES[:2], seed=1)
    play_round(event)
    event.finish()
    event.export(out := tmp_path / "in.json")
    assert "winner does not follow" in refusal_of(
        out.read_bytes().replace(b'"winner_id": 1', b'"winner_id": 2'), tmp_path
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "It is empty"),
        (b'[{"id": 1}]', "not a whole event"),
        (b'{\n"kind": 1,,\n"version": 1\n}', "line 2: This is not valid JSON"),
        (b'{"kind": 1, "kind": 2}', "“kind” is given twice"),
        (b'{"kind": "J\xf6rg"}', "not UTF-8"),
        (b"[" * 200_000, "nested"),
        (b"[" + b"1" * 5000 + b"]", "thousands of digits"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_what_is_not_our_json_is_named(content, cause, tmp_path):
    assert cause in refusal_of(content, tmp_path)


def test_a_file_cut_short_anywhere_says_so(tmp_path):
    disturbed().export(out := tmp_path / "in.json")
    whole = out.read_bytes().rstrip()
    for length in [*range(1, len(whole), 37), len(whole) - 1, whole.index("🎲".encode()) + 2]:
        assert "stops short" in refusal_of(whole[:length], tmp_path)


def test_an_oversized_file_is_refused(tmp_path):
    with (source := tmp_path / "in.json").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputFileError, match="larger than 50 MB"):
        tourney.import_event(None, source)


def test_an_export_from_before_a_table_and_a_rule_were_added_still_imports(finished, tmp_path, monkeypatch):
    document = json.loads(finished)
    del document["skips"]
    (source := tmp_path / "in.json").write_text(json.dumps(document))
    monkeypatch.setattr(schema, "VERSION", schema.VERSION + 1)
    monkeypatch.setattr(TightElimination, "rule", "elimination/tight/999")
    event = tourney.import_event(None, source)
    assert (event.winner, Office(event).skipped()) == ("Ada", [])
    assert "stand as announced" in event.import_remarks[0]
