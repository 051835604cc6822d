"""The Python API: an event's actions, together with the files that go in and out."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tourney.domain.attributes import Attribute
from tourney.domain.change import Change
from tourney.domain.errors import SettingError, TourneyError
from tourney.domain.limits import MAX_NAME_LENGTH
from tourney.domain.look_alikes import like_those_entered
from tourney.domain.names import name_key, printable
from tourney.domain.offers import Offer
from tourney.domain.player import Entrant
from tourney.domain.settings import spelled
from tourney.domain.wording import count, listing
from tourney.event import creation
from tourney.event import players as roster_actions
from tourney.event.actions import as_entrants
from tourney.event.jury import Jury
from tourney.event.ledger import Ledger
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent, session_of
from tourney.event.reports import minding_games
from tourney.event.session import Session
from tourney.formats import DEFAULT_FORMAT, FORMATS, judged
from tourney.formats.format import JudgingFormat
from tourney.stages import logs
from tourney.stages.judging import panel
from tourney.store import backups, phone_backup
from tourney.store.database import EventFile

if TYPE_CHECKING:
    from tourney.domain.season import Season
    from tourney.files.read.exhibits import Works
    from tourney.files.read.roster import RosterFile
    from tourney.files.read.totals import Logs, Where
    from tourney.ratings.leaderboard import Anchor, Leaderboard
    from tourney.runner import RunReport

PathLike = str | os.PathLike[str]
_LOST_ACTIONS_NAMED = 10


class Event(OpenEvent):
    """An open event. Get one from `create`, `open` or `import_event`."""

    import_remarks: tuple[str, ...] = ()  # what `import_event`, or `create` with a roster, left out or assumed

    def import_players(
        self,
        roster: PathLike,
        column: str | None = None,
        *,
        absent: bool = False,
        keep_evidence: bool = False,
        encoding: str | None = None,
        contacts: bool = False,
    ) -> Change:
        """Enter the players of a roster file. Those already entered are reported and left out.

        With judges, a folder will do: each picture or text goes to the entry of its name, or becomes one.
        """
        if Office(self).offers(Offer.VOTES) and Path(roster).is_dir():
            works = _read_works([roster], encoding)
            return Jury(self).enter_works(works.works).with_remarks(*works.remarks)
        found = _read_roster(roster, column, encoding, Office(self).format.attributes, contacts)
        change = Office(self).add_new(found.entrants, absent=absent, keep_evidence=keep_evidence)
        return change.with_remarks(*found.report())

    def attach(self, name: str, *files: PathLike, encoding: str | None = None) -> Change:
        """Give an entry a picture, a text or one of each, which the event file then keeps."""
        from tourney.files.read.exhibits import read_exhibit

        Office(self).require(Offer.VOTES)
        read = [read_exhibit(file, encoding) for file in files]
        change = Jury(self).give(name, [exhibit for exhibit, _ in read])
        return change.with_remarks(*(remark for _, remarks in read for remark in remarks))

    def import_rankings(self, source: PathLike, *, correct: bool = False, encoding: str | None = None) -> Change:
        """Enter peer grading's rankings from a CSV file or a workbook, all or none."""
        from tourney.files.read.rankings import import_rankings

        return import_rankings(self, Path(source), correct=correct, encoding=encoding)

    def import_results(
        self,
        source: PathLike,
        *,
        as_evidence: bool = False,
        grown: bool | None = None,
        add_players: bool = False,
        encoding: str | None = None,
        cluster: str | None = None,
    ) -> Change:
        """Enter a log's games, all or none. Of a log that was loaded before, only the new ones.

        `grown` says whether it is such a log, where its name and its rows leave doubt.
        `cluster` is as for `leaderboard`.
        """
        from tourney.files.read.results import read_results

        Office(self).require(Offer.MATCHES)
        archive = read_results(source, encoding, in_rounds=Office(self).offers(Offer.ROUNDS), cluster=cluster)

        def load(ledger: Ledger) -> str:
            stage = ledger.rounds(Offer.MATCHES)
            newcomers = [player for player in archive.players if name_key(player.name) not in ledger.roster.by_key]
            if add_players and newcomers:
                in_log = {name_key(player.name) for player in archive.players}
                others = [name for name in ledger.roster.names if name_key(name) not in in_log]
                ledger.remarks += like_those_entered([player.name for player in newcomers], others)
                added = roster_actions.add(ledger, newcomers, namesakes=False, absent=False, keep_evidence=False)
                ledger.remarks.append(f"{added}.")
            return minding_games(ledger, lambda: logs.load(stage, archive, Path(source).name, as_evidence, grown))

        return session_of(self).act(load).with_remarks(*archive.remarks_on_games)

    def export(self, out: PathLike, what: str | None = None, round: int | None = None) -> Change:
        """Write a .html, .csv, .xlsx or .json file. `round` chooses the pairings, slips or matches of one round."""
        from tourney.files.write import destination
        from tourney.files.write.export import writer_for  # with every view, which no action needs

        target = Path(out)
        destination.check_place(target, self.path)
        writer = writer_for(target, what)
        with self._frozen() as event:
            content, remarks = writer.content(event, round)
        # Checked again, because a large page takes long enough for an event to have been put there.
        replaced = destination.check_place(target, self.path)
        if replaced and writer.is_form:
            destination.check_not_filled_in(target, content)
        destination.write_whole(target, content)
        summary = f"Exported {writer.subject} to {printable(str(target))}"
        return Change.of(summary + ", replacing the file that was there" * replaced, *remarks)

    def run(self, play: Callable[..., object], *, jobs: int = 1, **options: Any) -> "RunReport":
        """Record `play(a, b)` for each match until the event ends. The options are those of `runner.run_callable`."""
        from tourney.runner import run_callable

        return run_callable(self, play, jobs=jobs, **options)

    @contextmanager
    def _frozen(self) -> Iterator[OpenEvent]:
        """The event at one instant. It is a copy, so that a slow export holds up nobody's result."""
        with self._session.lock:
            if self._session.file.is_writing:  # A batch cannot be copied, and nobody else can write in one.
                yield self
                return
            copy = EventFile.in_memory()
            try:
                with session_of(self).reading() as ledger:
                    ledger.read.last_round()  # Takes the read lock, or says in plain words why it cannot.
                    ledger.file.overwrite(copy)
            except BaseException:
                copy.close()
                raise
        copy.label = self._session.file.label
        with OpenEvent(Session(copy, "export")) as event:
            yield event


def create(
    path: PathLike | None,
    format: str = DEFAULT_FORMAT,
    players: Iterable[str | Entrant] = (),
    *,
    roster: PathLike | None = None,
    column: str | None = None,
    encoding: str | None = None,
    contacts: bool = False,
    via: str = "Python",
    **settings: object,
) -> Event:
    """Create an event, in memory if `path` is None. The settings are the flags of `tourney new`."""
    file = None if path is None else Path(path)
    chosen = creation.new_settings(format, _name_for(file), settings)
    format_, found, works = FORMATS[chosen.format], None, None
    if roster is not None and isinstance(format_, JudgingFormat) and Path(roster).is_dir():
        works = _read_works([roster], encoding)
    elif roster is not None:
        found = _read_roster(roster, column, encoding, format_.attributes, contacts)
    entrants = as_entrants([players or (), found.entrants if found else ()])
    event = Event(
        Session.create(file, lambda ledger: creation.begin(ledger, chosen, entrants, works.works if works else ()), via)
    )
    event.import_remarks = tuple(found.report() if found else works.remarks if works else ())
    return event


def import_event(
    path: PathLike | None,
    source: PathLike,
    format: str | None = None,
    *,
    encoding: str | None = None,
    as_evidence: bool = False,
    cluster: str | None = None,
    contacts: bool = False,
    via: str = "Python",
    **settings: object,
) -> Event:
    """Create an event from a file of results, or from our own JSON, which brings its settings with it.

    Without a `format`, a chess file that says it is a Swiss or a round robin becomes one.
    """
    from tourney.files.read.import_settings import choose_settings
    from tourney.files.read.results import read_results  # four readers that no other command needs
    from tourney.files.write.event_json import is_json

    file = None if path is None else Path(path)
    given = {name: value for name, value in {"format": format, **settings}.items() if value is not None}
    given |= {name: value for name, value in {"as_evidence": as_evidence, "cluster": cluster}.items() if value}
    if is_json(source):
        return _import_own(file, source, encoding, given, via)
    archive = read_results(source, encoding, contacts, in_rounds=settings.get("schedule") != "free", cluster=cluster)
    chosen, on_settings = choose_settings(archive, format, settings, _name_for(file))
    remarks: list[str] = []

    def fill(ledger: Ledger) -> str:
        summary = creation.from_archive(ledger, chosen, archive, Path(source).name, as_evidence)
        remarks.extend(ledger.remarks)
        return summary

    event = Event(Session.create(file, fill, via))
    in_rounds = Office(event).offers(Offer.ROUNDS)
    event.import_remarks = (*(archive.remarks if in_rounds else archive.remarks_on_games), *remarks, *on_settings)
    return event


def picking(places: Sequence[PathLike], save: Path | None, encoding: str | None, via: str) -> Event:
    """One person's choice among files, as an event with one judge."""
    if len(places) == 1 and save is None and Path(places[0]).suffix == ".tourney":
        event = open(places[0], via=via)
        if not Jury(event).is_one_persons:
            event.close()
            raise TourneyError(f"{places[0]} was not saved by pick. Open it with tourney open.")
        return event
    found = _read_works(places, encoding, each_alone=True)
    if len(found.works) < 2:
        raise TourneyError(" ".join([f"There is only {found.works[0].name} to pick from.", *found.remarks]))
    name = _name_for(Path(places[0]).resolve() if len(places) == 1 else save or Path("Pick"))
    chosen = creation.new_settings(judged.FORMAT.name, name, {judged.GOAL.name: judged.FAVOURITE})

    def fill(ledger: Ledger) -> str:
        summary = creation.begin(ledger, chosen, (), found.works)
        panel.add(ledger.judging(), ["You"])
        return summary

    event = Event(Session.create(save, fill, via))
    event.import_remarks = tuple(found.remarks)
    return event


def _import_own(file: Path | None, path: PathLike, encoding: str | None, given: dict[str, object], via: str) -> Event:
    from tourney.files.write import event_json

    source, tables = event_json.read_event(path, encoding)
    if given:
        raise SettingError(
            f"{source.name} is a whole event, with its own settings. Leave out {listing([*map(spelled, given)])}; "
            "the name, rounds and tables can be set after the import."
        )
    remarks: list[str] = []

    def fill(ledger: Ledger) -> str:
        try:
            summary = creation.from_tables(ledger, tables)
        except TourneyError as fault:
            raise event_json.altered(source, str(fault)) from fault
        remarks.extend(ledger.remarks)
        return summary

    event = Event(Session.create(file, fill, via))
    event.import_remarks = tuple(remarks)
    return event


def open(path: PathLike, *, via: str = "Python") -> Event:
    """Open an event file. `via` is how the history names this program."""
    return Event(Session(EventFile.open(Path(path)), via))


def season(
    files: Iterable[PathLike], best: int | None = None, place_points: str | Sequence[float] | None = None
) -> "Season":
    """One table over many events: each player's `best` few, by the points scored or by `place_points`."""
    from tourney.event.season import SeasonBuilder

    reckoning = SeasonBuilder(best, place_points)
    for given in map(Path, [files] if isinstance(files, str | os.PathLike) else files):
        for file in events_at(given) or [given]:  # Opening it says what is wrong.
            with open(file) as event:
                reckoning.take(event, file)
    return reckoning.season()


def leaderboard(
    source: "Logs",
    *,
    anchor: "Anchor | None" = None,
    where: "Where | None" = None,
    as_evidence: bool = False,
    encoding: str | None = None,
    cluster: str | None = None,
) -> "Leaderboard":
    """Standings from a log's path, a list of paths, or rows of `(a, b, result)`. Nothing is stored.

    Rows with the same value in the column `cluster` are one piece of evidence. By default that is a column such as
    prompt, and "none" makes every row count by itself.
    """
    from tourney.files.read.totals import read_totals
    from tourney.ratings.leaderboard import rank

    totals = read_totals(source, where or (), strict=as_evidence, encoding=encoding, cluster=cluster)
    return rank(totals, anchor, bool(as_evidence))


def is_log(path: Path) -> bool:
    """Where either may be named. Anything in doubt is taken for an event, which says what is wrong with it."""
    if path.suffix.lower() == ".tourney" or not os.path.exists(path) or os.path.isdir(path):  # noqa: PTH110, PTH112
        return False
    with suppress(OSError):
        if path.is_file():  # A pipe can be read only once.
            with path.open("rb") as file:
                return not b"SQLite format 3".startswith(file.read(15))
        return True
    return False


def events_at(place: Path) -> list[Path]:
    """The file, a folder's events, or those that fit a * in the name, which the shells of Windows leave as it is."""
    if os.path.isfile(place):  # noqa: PTH113 - never raises
        return [place]
    folder, pattern = (place, "*.tourney") if os.path.isdir(place) else (place.parent, place.name)  # noqa: PTH112
    try:
        return sorted(path for path in folder.iterdir() if fnmatch(path.name, pattern) and path.is_file())
    except (OSError, ValueError):
        return []


def restore(path: PathLike, backup: PathLike | None = None) -> Change:
    """Replace an event file with a backup, by default its latest. What was there is kept."""
    restored = backups.restore(Path(path), None if backup is None else Path(backup))
    kept = [f"The file that was there is kept as {restored.replaced}."] if restored.replaced else []
    last, lost = restored.last, restored.lost
    remarks = [f"Its last action, at {last.at.astimezone():%Y-%m-%d %H:%M}, was: {printable(last.summary)}."]
    if lost is None:
        remarks.append("Whatever came after that must be entered again.")
    elif lost:
        latest = "".join(f" {printable(entry.summary)}." for entry in reversed(lost[:_LOST_ACTIONS_NAMED]))
        remarks.append(f"That drops {count(len(lost), 'later action')}, ending with:{latest}")
    if restored.missing:
        names = listing([printable(name) for name in restored.missing])
        remarks.append(f"No sound copy was found of {names}. Attach each to its entry again.")
    remarks += [*kept, *phone_backup.mend_restored(Path(path))]
    return Change.of(f"Restored {path} from {restored.backup}", *remarks)


def _read_roster(
    path: PathLike, column: str | None, encoding: str | None, attributes: Sequence[Attribute], contacts: bool
) -> "RosterFile":
    from tourney.files.read.roster import read_roster  # most commands read no file

    return read_roster(Path(path), column, encoding, attributes, contacts)


def _read_works(places: Iterable[PathLike], encoding: str | None, each_alone: bool = False) -> "Works":
    from tourney.files.read.exhibits import read_works

    return read_works(places, encoding, each_alone)


def _name_for(path: Path | None) -> str:
    return printable(path.stem if path else "")[:MAX_NAME_LENGTH] or "Tournament"
