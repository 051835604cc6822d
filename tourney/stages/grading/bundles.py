"""Peer grading: assigning and listing the bundles, and taking in and correcting their rankings."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np

from tourney.domain.bundle import Bundle, Entry, HandIn, HandInError
from tourney.domain.errors import TourneyError
from tourney.domain.names import name_key, printable
from tourney.domain.wording import count, listing, quoted
from tourney.formats import peer
from tourney.stages.grading.standings import PeerSnapshot, gather_rankings
from tourney.stages.showing import entry_of
from tourney.stages.stage import Stage
from tourney.store.queries import BundleRow, GradingRow

# No vowels, so that no code is a word or a month; no 0 or 1, which pass for letters.
_LETTERS, _DIGITS = "BCDFGHJKLMNPQRSTVWXZ", "23456789"
_CODES = len(_LETTERS) ** 2 * len(_DIGITS) ** 2


def assign(stage: Stage) -> str:
    if stage.read.bundles.assigned():
        return "The bundles were already assigned"
    stage.refuse_if_finished("assign the bundles")
    stage.check_field()
    ids = stage.roster.ids[~stage.roster.field.withdrawn]
    drawn = ids[peer.draw_bundles(stage.settings, len(ids))].tolist()
    rng, names = np.random.default_rng([stage.settings.seed, 0]), stage.roster.by_key
    sheets = [_sheet(number, names) for number in rng.permutation(len(ids)) + 1]
    for grader_id, sheet, code, entry_ids in zip(ids.tolist(), sheets, _codes(rng, names), drawn, strict=False):
        stage.write.insert("bundles", grader_id=grader_id, sheet=sheet, code=code)
        for entry_id in entry_ids:
            stage.write.insert("gradings", grader_id=grader_id, entry_id=entry_id)
    return f"Assigned {count(len(ids), 'bundle')} of {len(drawn[0])} entries each"


def listed(stage: Stage) -> list[Bundle]:
    """Those handed in and those awaited, in the graders' order of entry."""
    rows, awaited = stage.read.bundles.all(), set(stage.read.bundles.awaited())
    entries = {
        row.grader_id: entry_of(stage, row.grader_id, printable(row.code))
        for row in rows
        if stage.roster.staying(row.grader_id)
    }
    gradings: dict[int, list[GradingRow]] = {row.grader_id: [] for row in rows}
    for grading in stage.read.bundles.gradings():
        if grading.entry_id in entries:
            gradings[grading.grader_id].append(grading)
    return [
        _bundle(stage, row, gradings[row.grader_id], entries) for row in rows if row.done or row.grader_id in awaited
    ]


def _bundle(stage: Stage, row: BundleRow, gradings: Sequence[GradingRow], entries: dict[int, Entry]) -> Bundle:
    placed = sorted((grading.place, grading.entry_id) for grading in gradings if grading.place is not None)
    return Bundle(
        grader=stage.roster.name_of(row.grader_id),
        grader_id=row.grader_id,
        sheet=printable(row.sheet),
        entries=tuple(entries[grading.entry_id] for grading in gradings),
        done=bool(row.done),
        ranking=tuple(entries[entry_id] for _, entry_id in placed) if row.done else None,
        unjudged=tuple(entries[grading.entry_id] for grading in gradings if row.done and grading.place is None),
    )


def _sheet(number: int, names: Container[str]) -> str:
    sheet = f"S{number}"
    while name_key(sheet) in names:
        sheet = f"S{sheet}"
    return sheet


def _codes(rng: np.random.Generator, names: Container[str]) -> Iterator[str]:
    """Such as KX47, in an order drawn by lot, and never somebody's name."""
    for number in rng.permutation(_CODES).tolist():
        letters, digits = divmod(number, len(_DIGITS) ** 2)
        code = "".join(
            symbols[place]
            for symbols, value in ((_LETTERS, letters), (_DIGITS, digits))
            for place in divmod(value, len(symbols))
        )
        if name_key(code) not in names:
            yield code


def rank(stage: Stage, hand_in: HandIn, correct: bool) -> str:
    _need_assignment(stage)
    bundle = _bundle_of(stage, hand_in.grader)
    before = gather_rankings(stage) if correct and bundle.done else None
    summary, changed = _store(stage, bundle, hand_in, correct)
    if changed:
        _tell_moves(stage, before)
        stage.settle()
    else:
        stage.remarks.append("That was already recorded.")
    return summary


def rank_all(stage: Stage, hand_ins: Sequence[HandIn], correct: bool) -> str:
    _need_assignment(stage)
    before = gather_rankings(stage) if correct else None
    seen: set[int] = set()
    new: list[str] = []
    corrected: list[str] = []
    left_out = []
    for position, hand_in in enumerate(hand_ins):
        try:
            bundle = _bundle_of(stage, hand_in.grader)
            grader = stage.roster.name_of(bundle.grader_id)
            if bundle.grader_id in seen:
                raise HandInError(f"{grader}'s ranking is given twice. Keep one.")
            seen.add(bundle.grader_id)
            if not bundle.done and not stage.roster.staying(bundle.grader_id):
                left_out.append(grader)
            elif _store(stage, bundle, hand_in, correct)[1]:
                (corrected if bundle.done else new).append(grader)
        except HandInError as refusal:
            refusal.position = position
            raise
    if corrected:
        stage.remarks.append(f"Corrected: {listing(corrected)}.")
        _tell_moves(stage, before)
    if same := len(seen) - len(new) - len(corrected) - len(left_out):
        stage.remarks.append(f"{count(same, 'ranking was', 'rankings were')} already recorded.")
    if left_out:
        stage.remarks.append(f"Left out, as they have withdrawn: {listing(left_out)}.")
    if new or corrected:
        stage.settle()
    if awaited := stage.read.bundles.awaited():
        stage.remarks.append(f"Not handed in: {listing([*map(stage.roster.name_of, awaited)])}.")
    return f"Recorded {count(len(new) + len(corrected), 'ranking')}"


def take_back(stage: Stage, grader: str) -> str:
    _need_assignment(stage)
    bundle = _bundle_of(stage, grader)
    name = stage.roster.name_of(bundle.grader_id)
    if not bundle.done:
        raise TourneyError(f"{name} has not handed in a ranking, so there is none to remove.")
    before = gather_rankings(stage)
    for grading in stage.read.bundles.gradings_by(bundle.grader_id):
        stage.write.update("gradings", grading.id, place=None)
    stage.write.update("bundles", bundle.grader_id, done=0)
    _tell_moves(stage, before)
    stage.settle()
    return f"Removed {name}'s ranking"


def _tell_moves(stage: Stage, before: PeerSnapshot | None) -> None:
    """What a correction does to the standings, from the top down."""
    if before is None or not (after := gather_rankings(stage)).compared or not before.compared:
        return
    was, names = before.ranks(), stage.roster.names
    moves = [
        f"{names[seat]} from {was[seat]:,} to {rank:,}" for seat, rank in after.ranks().items() if rank != was[seat]
    ]
    stage.remarks.append(f"Ranks that change: {listing(moves, 5)}." if moves else "No rank changes.")


def _need_assignment(stage: Stage) -> None:
    if not stage.read.bundles.assigned():
        raise TourneyError("The bundles are not assigned yet. Assign them with bundles, then enter the rankings.")


def _bundle_of(stage: Stage, grader: str) -> BundleRow:
    """By the grader's name, or by their anonymous sheet."""
    key = name_key(str(grader))
    if key not in stage.roster.by_key and (bundle := stage.read.bundles.on_sheet(key.upper())):
        return bundle
    try:
        player = stage.roster.find(grader)
    except TourneyError as refusal:
        raise HandInError(str(refusal)) from None
    if (bundle := stage.read.bundles.of(player.id)) is None:
        raise HandInError(f"{player.name} withdrew before the bundles were assigned, and has none to rank.")
    return bundle


def _store(stage: Stage, bundle: BundleRow, hand_in: HandIn, correct: bool) -> tuple[str, bool]:
    """What was handed in, in words, and whether it is news."""
    grader, gradings = stage.roster.name_of(bundle.grader_id), stage.read.bundles.gradings_by(bundle.grader_id)
    if not bundle.done and not stage.roster.staying(bundle.grader_id):
        raise HandInError(f"{grader} has withdrawn. To count their ranking, first bring them back with return.")
    order = _checked_order(stage, grader, gradings, hand_in)
    before = [grading.entry_id for grading in sorted((g for g in gradings if g.place), key=lambda g: g.place or 0)]
    summary = f"{grader} ranked {_in_words(stage, gradings, order)}"
    if bundle.done:
        if _staying(stage, before) == _staying(stage, order):
            return summary, False
        if not correct:
            raise HandInError(
                f"{grader} has already ranked {_in_words(stage, gradings, before)}. To change that, enter it as "
                "a correction (--correct)."
            )
        summary += f" (was: {_in_words(stage, gradings, before)})"
    else:
        stage.refuse_if_finished("record this ranking")
    places = {entry_id: place for place, entry_id in enumerate(order, 1)}
    for grading in gradings:
        stage.write.update("gradings", grading.id, place=places.get(grading.entry_id))
    stage.write.update("bundles", bundle.grader_id, done=1)
    return summary, True


def _checked_order(stage: Stage, grader: str, gradings: Sequence[GradingRow], hand_in: HandIn) -> list[int]:
    """The ids of the ranked entries. One that has withdrawn may be named, as on a sheet printed earlier."""
    held = [grading.entry_id for grading in gradings]
    ranked = _as_names(hand_in.names)
    given: dict[int, str] = {}
    for name in (*ranked, *_as_names(hand_in.unjudged)):
        if (entry_id := _entry_called(stage, held, name)) is None:
            names = listing([*map(stage.roster.name_of, _staying(stage, held))], 12)
            raise HandInError(f"“{printable(name)[:60]}” is not in {grader}'s bundle, which holds {names}.", name)
        if entry_id in given:
            raise HandInError(f"{printable(name)} is in {grader}'s ranking twice. Give each entry one place.", name)
        given[entry_id] = name
    if missing := [stage.roster.name_of(entry_id) for entry_id in _staying(stage, held) if entry_id not in given]:
        raise HandInError(
            f"{grader}'s ranking leaves out {listing(missing)}. Give every entry a place, or mark it as "
            "impossible to judge (--unjudged, or x in a sheet)."
        )
    return [*given][: len(ranked)]


def _entry_called(stage: Stage, held: Sequence[int], name: str) -> int | None:
    key = name_key(name)
    if (player := stage.roster.by_key.get(key)) is not None and player.id in held:
        return player.id
    coded = stage.read.bundles.with_code(key.upper())
    return coded.grader_id if coded is not None and coded.grader_id in held else None


def _as_names(given: object) -> list[str]:
    if isinstance(given, str):
        return [given]
    names = [*given] if isinstance(given, Iterable) else None
    if names is None or not all(isinstance(name, str) for name in names):
        raise HandInError(f"A ranking is a list of names or codes, not {quoted(given)}.")
    return names


def _staying(stage: Stage, entry_ids: Sequence[int]) -> list[int]:
    return [entry_id for entry_id in entry_ids if stage.roster.staying(entry_id)]


def _in_words(stage: Stage, gradings: Sequence[GradingRow], order: Sequence[int]) -> str:
    names = [stage.roster.name_of(entry_id) for entry_id in order]
    words = " > ".join(names if len(names) <= 12 else [*names[:10], "…", names[-1]]) or "nothing"
    unjudged = _staying(stage, [grading.entry_id for grading in gradings if grading.entry_id not in order])
    return words + (f", and could not judge {listing([*map(stage.roster.name_of, unjudged)])}" if unjudged else "")
