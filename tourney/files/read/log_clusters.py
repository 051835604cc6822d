"""The column of a log by which several rows are one piece of evidence, as the votes on one prompt are."""

import re
from collections.abc import Collection, Sequence
from hashlib import blake2b

import numpy as np

from tourney.domain.arrays import Ints
from tourney.domain.names import printable
from tourney.domain.rounds import NO_CLUSTER
from tourney.domain.wording import count, listing
from tourney.files.read.source import Source, quoted
from tourney.files.read.tables import MOST_COLUMNS, header_word

_OFF = "none"
_ID = "(id|uid|no|nr|number|idx|index)"
_QUESTION = "(instruction|query|problem|(test)?case|scenario)"
# Likeliest first. A task may be a whole subject, and a sample one of several tries at a prompt, so those come last.
_USUAL = [
    re.compile(pattern)
    for pattern in (
        f"prompt{_ID}",
        f"question{_ID}|qid",
        "prompt(text|name)?",
        "question(text|name)?",
        _QUESTION + _ID,
        f"{_QUESTION}(text|name)?",
        f"task{_ID}",
        "task(text|name)?",
        f"(example|sample){_ID}",
    )
]
_LONGEST_KEPT = 40  # characters. A longer value is kept as a digest, which is no longer.
_FEW = 9  # values, which are then named
_REMEMBERED = 1 << 16  # short cells, with their marks


def column_of_clusters(labels: Sequence[str], asked: str | None) -> int | None:
    """The place of the column that was `asked` for, or else of a usual one."""
    words = [*map(header_word, labels[:MOST_COLUMNS])]
    if not asked:
        return next((place for usual in _USUAL for place, word in enumerate(words) if usual.fullmatch(word)), None)
    wanted = header_word(str(asked))
    return words.index(wanted) if names_a_column(asked) and wanted and wanted in words else None


def names_a_column(asked: str | None) -> bool:
    return bool(asked) and str(asked).strip().casefold() != _OFF


class Clusters:
    """Reads that column's cells, and then says what it made of them."""

    def __init__(self, source: Source, place: int, label: str) -> None:
        self._source, self.place, self._label = source, place, quoted(label)
        self._examples: dict[str, str] = {}  # one more than a few, by their texts
        self._marks: dict[str, int] = {}
        self._blank = 0

    @classmethod
    def find(
        cls, source: Source, labels: Sequence[str], asked: str | None, telling: Collection[int] = ()
    ) -> "Clusters | None":
        """`telling` are the columns of the result."""
        place = column_of_clusters(labels, asked)
        if place is None and names_a_column(asked):
            known = listing([quoted(label) for label in labels if label], 20)
            has = f"It has {known}." if known else "A TRF or a crosstable has none, so leave that out."
            raise source.refusal(f"There is no column {quoted(str(asked))} to cluster the rows by. {has}")
        if place is None:
            return None
        if place in telling:
            raise source.refusal(
                f"The column {quoted(labels[place])} tells the result. Cluster the rows by what they shared before "
                "they were played, such as the prompt or the judge."
            )
        return cls(source, place, labels[place])

    def text(self, cell: str) -> str | None:
        """The same in every file and on every machine, so that it can be stored."""
        text = self._text(cell)
        self._blank += text is None
        return text

    def marks(self, cells: Sequence[str]) -> Ints:
        """For each text a number of its own above NO_CLUSTER, so that a long log's texts need not be kept."""
        if len(self._marks) > _REMEMBERED:
            self._marks.clear()
        known = self._marks
        marks = np.array([known.get(cell) or self._mark(cell) for cell in cells], np.int64)
        self._blank += int(np.count_nonzero(marks == NO_CLUSTER))
        return marks

    def _mark(self, cell: str) -> int:
        text = self._text(cell)
        if text is None:
            return NO_CLUSTER
        mark = int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "big") >> 1 | 1
        if len(cell) <= _LONGEST_KEPT:
            self._marks[cell] = mark
        return mark

    def _text(self, cell: str) -> str | None:
        text = printable(cell).lower()
        if not text:
            return None
        if text.endswith(".0") and text[:-2].isdecimal():  # as a data frame saves numbers among blanks
            text = text[:-2]
        if len(text) > _LONGEST_KEPT:
            text = "#" + blake2b(text.encode(), digest_size=10).hexdigest()
        if len(self._examples) <= _FEW:
            self._examples.setdefault(text, quoted(cell))
        return text

    def report(self) -> None:
        label, values = self._label, sorted(self._examples.values())
        if not values:
            if self._blank:
                self._source.remark(f"The column {label} is empty, so each row counts as evidence by itself.")
            return
        sentences = [f"Rows with the same {label} count as one piece of evidence."]
        if len(values) == 1:
            sentences.append(f"Its only value is {values[0]}, and one piece proves nothing.")
        elif len(values) <= _FEW:
            sentences.append(f"It has only {len(values)} values ({listing(values, 4)}), and so few prove little.")
        if self._blank:
            sentences.append(f"Where it is blank ({count(self._blank, 'row')}), a row counts by itself.")
        sentences.append(f"Name another column with --cluster, or if the rows are independent, say --cluster {_OFF}.")
        self._source.remark(" ".join(sentences))
