"""The pictures and texts that entries show, from files and folders."""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import pairwise
from pathlib import Path

from tourney.domain.errors import InputFileError
from tourney.domain.judging import PICTURE, TEXT, Exhibit, Work
from tourney.domain.limits import (
    MAX_KEPT_BYTES,
    MAX_NAME_LENGTH,
    MAX_PHOTO_BYTES,
    MAX_PICTURE_BYTES,
    MAX_PLAYERS,
    MAX_TEXT_BYTES,
)
from tourney.domain.names import free_name, name_key, printable, printable_lines
from tourney.domain.waiting import Report, watched
from tourney.domain.wording import count, listing
from tourney.files.read.source import JPEG_START, PathLike, Source, bytes_of, decode, quoted

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".avif", ".bmp", ".tif", ".tiff")
_PHOTOS = (".jpg", ".jpeg")
_TEXTS = (".txt", ".md", ".markdown", ".rst")
_KINDS = "Save it as a picture (PNG, JPEG, GIF, WebP, AVIF, SVG, BMP or TIFF) or as text (.txt, .md or .rst)."
_LITTER = ("thumbs.db", "desktop.ini")
_SAMPLES = 5
_FORESEEN_FROM = 50  # files. Fewer cannot fill an event.
_NAMED = 10  # of the files that are left out


@dataclass
class Works:
    works: list[Work] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def read_exhibit(path: PathLike, encoding: str | None = None) -> tuple[Exhibit, tuple[str, ...]]:
    """And what to tell the organizer."""
    source, file = Source(os.fspath(path)), Path(path)
    if (suffix := file.suffix.lower()) not in (*_PICTURES, *_TEXTS):
        bytes_of(source, path, 0)  # A folder, or a name that is mistyped, has its own refusal.
        raise source.refusal(f"This kind of file cannot be shown. {_KINDS}")
    most, kind = (MAX_TEXT_BYTES, TEXT) if suffix in _TEXTS else (MAX_PICTURE_BYTES, PICTURE)
    data = bytes_of(source, path, MAX_PHOTO_BYTES if suffix in _PHOTOS else most)
    if suffix in _PHOTOS and (data is None or data.startswith(JPEG_START)):
        most = MAX_PHOTO_BYTES
    if data is None or len(data) > most:
        size = f"{most >> 20} MB" if most >> 20 else f"{most >> 10} kB"
        raise source.refusal(f"It is larger than the {size} that such a {kind} may have. Save it smaller.")
    if kind == PICTURE:
        from tourney.files.read.pictures import as_webp  # Pillow is slow to import

        return Exhibit(kind, file.name, as_webp(source, data, suffix == ".svg")), source.remarks
    # The advice that comes with decoding is for tables.
    try:
        text = printable_lines(decode(source, data, encoding)) if data else ""
    except InputFileError:
        read_as = f" in {quoted(encoding)}" if encoding else ""
        raise source.refusal(f"It is not text{read_as}. Save it as plain text in UTF-8.") from None
    if not text.strip():
        raise source.refusal("It is empty.")
    guessed = (
        f"{source.name} is not UTF-8, so its accents may be wrong. Save it as UTF-8, or attach it with --encoding."
    )
    return Exhibit(kind, file.name, text.encode()), (guessed,) * bool(source.remarks)


def read_works(places: Iterable[PathLike], encoding: str | None = None, each_alone: bool = False) -> Works:
    """A picture and a text of one name make one work, unless `each_alone`, which also keeps each file's path.

    A file that is named must be readable. One that is only in a folder is left out, and the remarks say why.
    """
    given = [*dict.fromkeys(map(Path, places))]
    folders = {place: _inside(place) for place in given if os.path.isdir(place)}  # noqa: PTH112 - never raises
    files = [*dict.fromkeys(file for place in given for file in folders.get(place, [place]))]
    if len(files) > 2 * MAX_PLAYERS:
        raise InputFileError(f"These are {len(files):,} files, and an event holds at most {MAX_PLAYERS:,} entries.")

    where = listing([printable(str(place)) for place in given])

    def read(report: Report) -> Works:
        read_once = cache(partial(read_exhibit, encoding=encoding))
        if (foreseen := _least_kept(files, read_once)) > MAX_KEPT_BYTES:
            raise _too_much(where, f"about {foreseen >> 20:,} MB or more")
        found, left_out, size = Works(), [], 0
        contents: set[bytes] = set()  # A copy is kept once.
        by_key: dict[str, Work] = {}
        for number, file in enumerate(files, 1):
            report(f"Reading file {number:,} of {len(files):,}")
            try:
                if file not in given and file.is_symlink():  # An unpacked archive could point at anything.
                    raise Source(str(file)).refusal("It is a link to another file. Put the file itself there.")
                exhibit, remarks = read_once(file)
            except InputFileError as refusal:
                if file in given:
                    raise
                left_out.append(f"Left out {refusal}")
                continue
            if exhibit.content not in contents:
                contents.add(exhibit.content)
                size += len(exhibit.content)
            if size > MAX_KEPT_BYTES:
                raise _too_much(where, f"{size >> 20:,} MB for the first {number:,} of {len(files):,} files")
            name = printable(file.name if each_alone else file.stem)[:MAX_NAME_LENGTH] or printable(file.name)
            same = by_key.get(name_key(name))
            if same and not each_alone and all(other.kind != exhibit.kind for other in same.exhibits):
                same.exhibits.append(exhibit)
            else:
                name = (
                    free_name(printable(str(file) if each_alone else file.name)[-MAX_NAME_LENGTH:], by_key)
                    if same
                    else name
                )
                by_key[name_key(name)] = Work(name, [replace(exhibit, file_name=str(file)) if each_alone else exhibit])
            found.remarks += remarks
        found.works = [*by_key.values()]
        if len(left_out) > _NAMED:
            left_out[_NAMED:] = [f"And {count(len(left_out) - _NAMED, 'more file')}."]
        found.remarks[:0] = left_out
        return found

    if not (found := watched(read)).works:
        raise InputFileError(" ".join([f"There is no picture or text to show in {where}.", *found.remarks]))
    return found


def _too_much(where: str, size: str) -> InputFileError:
    return InputFileError(
        f"{where}: Together these are too large. An event keeps {MAX_KEPT_BYTES >> 20} MB of pictures and texts, and "
        f"even made smaller for phones they take {size}. Save them with fewer pixels, or split them over two events."
    )


def _least_kept(files: Sequence[Path], read: Callable[[Path], tuple[Exhibit, tuple[str, ...]]]) -> int:
    """A low estimate of the bytes that they will take, from a few of them, since to convert them all takes minutes.

    In order of size, each is taken to keep as little as the least of the samples from the one before it on.
    """
    sizes = {file: file.stat().st_size for file in files if os.path.isfile(file) and not file.is_symlink()}  # noqa: PTH113
    if len(sizes) < _FORESEEN_FROM:
        return 0

    def kept(file: Path) -> int:
        try:
            return len(read(file)[0].content)
        except InputFileError:
            return 0

    def estimate(by_size: list[Path]) -> int:
        starts = [len(by_size) * part // _SAMPLES for part in range(_SAMPLES)]
        samples = [kept(by_size[start]) for start in starts]
        shares = (end - start for start, end in pairwise([*starts, len(by_size)]))
        return sum(share * min(samples[part:]) for part, share in enumerate(shares))

    by_size = sorted(sizes, key=sizes.__getitem__)
    if estimate(by_size) <= MAX_KEPT_BYTES:
        return 0
    return estimate([*{_fingerprint(file): file for file in by_size}.values()])


def _fingerprint(file: Path) -> bytes:
    """The same for copies of one file."""
    try:
        with file.open("rb") as opened:
            return hashlib.file_digest(opened, "sha256").digest()
    except OSError:
        return b""


def _inside(folder: Path) -> list[Path]:
    try:
        names = sorted(entry.name for entry in folder.iterdir())
    except OSError as error:
        raise Source(str(folder)).refusal(f"It cannot be opened ({error.strerror}).") from None
    files = (folder / name for name in names if not name.startswith(".") and name.lower() not in _LITTER)
    return [file for file in files if file.is_file() or file.is_dir()]
