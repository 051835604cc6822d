"""The entries' pictures and texts, kept in the event file."""

from collections.abc import Iterable, Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.judging import Exhibit, Work
from tourney.domain.limits import MAX_KEPT_BYTES
from tourney.domain.names import printable_lines
from tourney.domain.wording import listing
from tourney.stages.stage import Stage


def attach(stage: Stage, name: str, exhibits: Sequence[Exhibit]) -> str:
    attach_all(stage, [Work(name, [*exhibits])])
    return f"Gave {stage.roster.find(name).name} {listing([printable_lines(each.file_name) for each in exhibits])}"


def attach_all(stage: Stage, works: Iterable[Work]) -> None:
    """An entry has at most one picture and one text, and a new one takes the old one's place."""
    rows = stage.read.judging
    at_most = rows.kept_bytes()  # A file that is kept already adds nothing, so past the limit it is counted again.
    for work in works:
        entry, names = stage.roster.find(work.name), [printable_lines(each.file_name) for each in work.exhibits]
        if not 0 < len(names) == len({exhibit.kind for exhibit in work.exhibits}):
            raise TourneyError(f"An entry shows a picture, a text or one of each, not {listing(names) or 'nothing'}.")
        before = {row.kind: row for row in rows.exhibits(entry.id)}
        for exhibit, file_name in zip(work.exhibits, names, strict=True):
            values = {"file_name": file_name, "digest": rows.keep(exhibit.content)}
            at_most += len(exhibit.content)
            if at_most > MAX_KEPT_BYTES and (at_most := rows.kept_bytes()) > MAX_KEPT_BYTES:
                raise TourneyError(
                    f"{file_name}: An event keeps at most {MAX_KEPT_BYTES >> 20} MB of pictures and texts, those that "
                    "were replaced included, and this does not fit. Give the entry a link instead."
                )
            if (old := before.get(exhibit.kind)) is None:
                stage.write.insert("exhibits", entry_id=entry.id, kind=exhibit.kind, **values)
            elif old.digest != values["digest"]:
                stage.write.update("exhibits", old.id, **values)
                stage.remarks.append(f"{entry.name}'s {old.kind} is replaced. Any votes on the old one still count.")


def detach(stage: Stage, name: str) -> str:
    entry = stage.roster.find(name)
    if not (rows := stage.read.judging.exhibits(entry.id)):
        raise TourneyError(f"{entry.name} has no picture or text to remove.")
    for row in rows:
        stage.write.delete("exhibits", row.id)
    return f"Removed {entry.name}'s {listing([row.kind for row in rows])}"
