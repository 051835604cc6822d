"""The Python API: an event's actions, together with the files that go in and out.

Most commands read and write no other file, so whatever does is imported only where it is used.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Unpack

from tourney.domain.attributes import Attribute
from tourney.domain.change import Change
from tourney.domain.errors import TourneyError
from tourney.domain.judging import Work
from tourney.domain.names import printable
from tourney.domain.offers import Offer
from tourney.domain.player import Entrant
from tourney.domain.wording import count, listing
from tourney.event import creation
from tourney.event.actions import as_entrants
from tourney.event.jury import Jury
from tourney.event.keywords import NewSettings
from tourney.event.ledger import Ledger
from tourney.event.office import Office
from tourney.event.open_event import OpenEvent
from tourney.event.session import Session
from tourney.formats import DEFAULT_FORMAT, FORMATS, judged
from tourney.formats.format import JudgingFormat
from tourney.stages.judging import exhibits, panel
from tourney.store import backups, phone_backup
from tourney.store.database import EventFile

if TYPE_CHECKING:
    from tourney.domain.season import Season
    from tourney.files.read.exhibits import Works
    from tourney.files.read.log_choice import Where
    from tourney.files.read.roster import RosterFile
    from tourney.files.read.totals import Logs
    from tourney.ratings.leaderboard import Anchor, Leaderboard
    from tourney.runner import RunReport
    from tourney.runner.games import RunMatch

PathLike = str | os.PathLike[str]
_LOST_ACTIONS_NAMED = 10


class PlayWithMatch(Protocol):
    """A `play` for `run` that is also told the match, with its seed."""

    def __call__(self, a: str, b: str, /, *, match: "RunMatch") -> object: ...


class Event(OpenEvent):
    """An open event: an `OpenEvent` that also reads and writes files. `create`, `open` and `import_event` give one."""

    def __init__(self, session: Session, import_remarks: Iterable[str] = ()) -> None:
        super().__init__(session)
        self._import_remarks = tuple(import_remarks)

    @property
    def import_remarks(self) -> tuple[str, ...]:
        """What `import_event`, or `create` with a roster, left out or assumed."""
        return self._import_remarks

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
        from tourney.files.importing import load_games
        from tourney.files.read.results import read_results

        office = Office(self)
        office.require(Offer.MATCHES)
        archive = read_results(source, encoding, in_rounds=office.offers(Offer.ROUNDS), cluster=cluster)
        name = Path(source).name
        return load_games(self._session, archive, name, as_evidence=as_evidence, grown=grown, add_players=add_players)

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
        office = Office(self)
        if office.offers(Offer.VOTES) and Path(roster).is_dir():
            works = _read_works([roster], encoding)
            return Jury(self).enter_works(works.works).with_remarks(*works.remarks)
        found = _read_roster(roster, column, encoding, office.format.attributes, contacts)
        change = office.add_new(found.entrants, absent=absent, keep_evidence=keep_evidence)
        return change.with_remarks(*found.report())

    def run(
        self,
        play: "Callable[[str, str], object] | PlayWithMatch",
        *,
        jobs: int = 1,
        timeout: float | str | None = None,
        retries: int | None = None,
        duration: float | str | None = None,
        stop: Callable[[], bool] | None = None,
        max_matches: int | None = None,
        max_cost: float | None = None,
        cases: int | None = None,
        paired: bool | None = None,
    ) -> "RunReport":
        """Record `play(a, b)` for each match until the event ends, a cap is reached or `stop()` is true.

        `timeout` is for one try at a match, and `duration` for the whole run. Each is seconds, or text such as "8h".
        """
        from tourney.runner import run_callable

        return run_callable(
            self,
            play,
            jobs=jobs,
            timeout=timeout,
            retries=retries,
            duration=duration,
            stop=stop or (lambda: False),
            max_matches=max_matches,
            max_cost=max_cost,
            cases=cases,
            paired=paired,
        )

    def import_rankings(self, source: PathLike, *, correct: bool = False, encoding: str | None = None) -> Change:
        """Enter peer grading's rankings from a CSV file or a workbook, all or none."""
        from tourney.files.read.rankings import import_rankings

        return import_rankings(self, Path(source), correct=correct, encoding=encoding)

    def attach(self, name: str, *files: PathLike, encoding: str | None = None) -> Change:
        """Give an entry a picture, a text or one of each, which the event file then keeps."""
        from tourney.files.read.exhibits import read_exhibit

        Office(self).require(Offer.VOTES)
        read = [read_exhibit(file, encoding) for file in files]
        given = [exhibit for exhibit, _ in read]
        change = self._session.act(lambda ledger: exhibits.attach(ledger.judging(), name, given))
        return change.with_remarks(*(remark for _, remarks in read for remark in remarks))

    def export(self, out: PathLike, what: str | None = None, round: int | None = None) -> Change:
        """Write a .html, .csv, .xlsx or .json file. `round` chooses the pairings, slips or matches of one round."""
        from tourney.files.write import destination
        from tourney.files.write.export import writer_for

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
        if replaced:
            summary += ", replacing the file that was there"
        return Change.of(summary, *remarks)

    @contextmanager
    def _frozen(self) -> Iterator[OpenEvent]:
        """The event at one instant. It is a copy, so that a slow export holds up nobody's result."""
        with self._session.lock:
            if self._session.file.is_writing:  # A batch cannot be copied, and nobody else can write in one.
                yield self
                return
            copy = EventFile.in_memory()
            try:
                with self._session.reading() as ledger:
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
    **settings: Unpack[NewSettings],
) -> Event:
    """Create an event, in memory if `path` is None. The settings are the flags of `tourney new`."""
    file = None if path is None else Path(path)
    chosen = creation.new_settings(format, creation.name_for(file), settings)
    format_ = FORMATS[chosen.format]
    listed: Sequence[Entrant] = ()
    works: Sequence[Work] = ()
    remarks: Sequence[str] = ()
    if roster is not None and isinstance(format_, JudgingFormat) and Path(roster).is_dir():
        folder = _read_works([roster], encoding)
        works, remarks = folder.works, folder.remarks
    elif roster is not None:
        found = _read_roster(roster, column, encoding, format_.attributes, contacts)
        listed, remarks = found.entrants, found.report()
    entrants = as_entrants([players or (), listed])
    return Event(Session.create(file, lambda ledger: creation.begin(ledger, chosen, entrants, works), via), remarks)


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
    **settings: Unpack[NewSettings],
) -> Event:
    """Create an event from a file of results, or from our own JSON, which brings its settings with it.

    Without a `format`, a chess file that says it is a Swiss or a round robin becomes one.
    """
    from tourney.files import importing
    from tourney.files.read.results import read_results
    from tourney.files.write.event_json import is_json

    file = None if path is None else Path(path)
    if is_json(source):
        options = {"format": format, **settings, "as_evidence": as_evidence or None, "cluster": cluster or None}
        given = [name for name, value in options.items() if value is not None]
        return Event(*importing.from_json(file, source, encoding, given, via))
    archive = read_results(source, encoding, contacts, in_rounds=settings.get("schedule") != "free", cluster=cluster)
    name = Path(source).name
    return Event(*importing.from_results(file, archive, name, format, settings, as_evidence=as_evidence, via=via))


def open(path: PathLike, *, via: str = "Python") -> Event:
    """Open an event file. `via` is how the history names this program."""
    return Event(Session(EventFile.open(Path(path)), via))


def season(
    files: Iterable[PathLike], best: int | None = None, place_points: str | Sequence[float] | None = None
) -> "Season":
    """One table over many events: each player's `best` few, by the points scored or by `place_points`."""
    from tourney.event.season import SeasonBuilder
    from tourney.files.paths import events_at

    builder = SeasonBuilder(best, place_points)
    for given in map(Path, [files] if isinstance(files, str | os.PathLike) else files):
        for file in events_at(given) or [given]:  # Opening it says what is wrong.
            with open(file) as event:
                builder.take(event, file)
    return builder.season()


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


def restore(path: PathLike, backup: PathLike | None = None) -> Change:
    """Replace an event file with a backup, by default its latest. What was there is kept."""
    restored = backups.restore(Path(path), None if backup is None else Path(backup))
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
    if restored.replaced:
        remarks.append(f"The file that was there is kept as {restored.replaced}.")
    remarks += phone_backup.mend_restored(Path(path))
    return Change.of(f"Restored {path} from {restored.backup}", *remarks)


def picking(places: Sequence[PathLike], save: Path | None, encoding: str | None, via: str) -> Event:
    """For the front ends: one person's choice among files, as an event with one judge."""
    if len(places) == 1 and save is None and Path(places[0]).suffix == ".tourney":
        event = open(places[0], via=via)
        if not Jury(event).is_one_persons:
            event.close()
            raise TourneyError(f"{places[0]} was not saved by pick. Open it with tourney open.")
        return event
    found = _read_works(places, encoding, each_alone=True)
    if len(found.works) < 2:
        raise TourneyError(" ".join([f"There is only {found.works[0].name} to pick from.", *found.remarks]))
    name = creation.name_for(Path(places[0]).resolve() if len(places) == 1 else save or Path("Pick"))
    chosen = creation.new_settings(judged.FORMAT.name, name, {judged.GOAL.name: judged.FAVOURITE})

    def fill(ledger: Ledger) -> str:
        summary = creation.begin(ledger, chosen, (), found.works)
        panel.add(ledger.judging(), ["You"])
        return summary

    return Event(Session.create(save, fill, via), found.remarks)


def _read_roster(
    path: PathLike, column: str | None, encoding: str | None, attributes: Sequence[Attribute], contacts: bool
) -> "RosterFile":
    from tourney.files.read.roster import read_roster

    return read_roster(Path(path), column, encoding, attributes, contacts)


def _read_works(places: Iterable[PathLike], encoding: str | None, each_alone: bool = False) -> "Works":
    from tourney.files.read.exhibits import read_works

    return read_works(places, encoding, each_alone)
