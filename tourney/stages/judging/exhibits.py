"""The entries' pictures and texts, kept in the event file."""

from collections.abc import Sequence

from tourney.domain.errors import TourneyError
from tourney.domain.judging import PICTURE, TEXT, Exhibit
from tourney.domain.limits import MAX_KEPT_BYTES
from tourney.domain.names import printable_lines
from tourney.domain.wording import listing
from tourney.stages.stage import Stage


def attach(stage: Stage, name: str, exhibits: Sequence[Exhibit]) -> str:
    """An entry has at most one picture and one text, and a new one takes the old one's place."""
    entry, rows = stage.roster.find(name), stage.read.judging
    names = [printable_lines(exhibit.file_name) for exhibit in exhibits]
    if not 0 < len(exhibits) == len({exhibit.kind for exhibit in exhibits}):
        raise TourneyError(f"An entry shows a picture, a text or one of each, not {listing(names) or 'nothing'}.")
    before = {row.kind: row for row in rows.exhibits(entry.id)}
    for exhibit, file_name in zip(exhibits, names, strict=True):
        values = {"file_name": file_name, "digest": rows.keep(exhibit.content)}
        if rows.kept_bytes() > MAX_KEPT_BYTES:
            raise TourneyError(
                f"{file_name}: An event keeps at most {MAX_KEPT_BYTES >> 20} MB of pictures and texts, those that "
                "were replaced included, and this does not fit. Give the entry a link instead."
            )
        if (old := before.get(exhibit.kind)) is None:
            stage.write.insert("exhibits", entry_id=entry.id, kind=exhibit.kind, **values)
        elif old.digest != values["digest"]:
            stage.write.update("exhibits", old.id, **values)
            stage.remarks.append(f"{entry.name}'s {exhibit.kind} is replaced. Any votes on the old one still count.")
    return f"Gave {entry.name} {listing(names)}"


def detach(stage: Stage, name: str) -> str:
    entry = stage.roster.find(name)
    if not (rows := stage.read.judging.exhibits(entry.id)):
        raise TourneyError(f"{entry.name} has no picture or text to remove.")
    for row in rows:
        stage.write.delete("exhibits", row.id)
    return f"Removed {entry.name}'s {listing([row.kind for row in rows])}"


def shown_by(stage: Stage, entry_id: int) -> tuple[str | None, str | None]:
    """Its text, and its picture's digest."""
    digests = {row.kind: row.digest for row in stage.read.judging.exhibits(entry_id)}
    text = stage.read.judging.content(digests[TEXT]).decode(errors="replace") if TEXT in digests else None
    return text and printable_lines(text), digests.get(PICTURE)
