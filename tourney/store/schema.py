"""The tables, and the steps that bring an older file up to date. docs/reference/file-format.md describes them."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from sqlite_utils import Database

APPLICATION_ID = 0x54524E59  # "TRNY"

# A released step is never edited: a change to the tables is a new step, which only adds.
STEPS = sorted((Path(__file__).parent / "steps").glob("*.sql"), key=lambda step: int(step.stem))
VERSION = len(STEPS)

# Made when first needed, so that it can be dropped at any time.
CACHE = "CREATE TABLE cache (round INTEGER PRIMARY KEY, fingerprint TEXT, checksum INTEGER, state BLOB) STRICT"

# The tables that actions change, parents first, each with its key.
KEYS = {
    "settings": "name",
    "players": "id",
    "stages": "number",
    "entrants": "id",
    "adjustments": "id",
    "keep_apart": "id",
    "prizes": "id",
    "rounds": "number",
    "matches": "id",
    "loads": "id",
    "skips": "id",
    "eliminations": "player_id",
    "placements": "player_id",
    "bundles": "grader_id",
    "gradings": "id",
    "judges": "id",
    "conflicts": "id",
    "votes": "id",
    "exhibits": "id",
    "ending": "id",
}
CONTENTS = "contents"  # of the exhibits. No action changes a row, but an export holds them, in Base64.


def migrate(db: "Database", version: int) -> None:
    """Apply the steps after `version`, inside the caller's transaction."""
    for step in STEPS[version:]:
        db.executescript(step.read_text("utf-8"))
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")
