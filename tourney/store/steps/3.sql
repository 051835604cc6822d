-- Notes and costs of results, judges and their votes, and the files of entries.

ALTER TABLE matches ADD COLUMN share REAL CHECK (share > 0 AND share < 1 AND share <> 0.5);
ALTER TABLE matches ADD COLUMN note TEXT;
ALTER TABLE matches ADD COLUMN cost REAL CHECK (cost >= 0);
CREATE INDEX costs ON matches (cost) WHERE cost NOTNULL;
-- Half of a paired match, kept until the other half is in.
ALTER TABLE matches ADD COLUMN first_game TEXT;
ALTER TABLE matches ADD COLUMN replay INTEGER CHECK (replay > 0);

CREATE TABLE judges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    status TEXT NOT NULL CHECK (status IN ('active', 'left', 'discarded'))
) STRICT;
CREATE TABLE conflicts (
    id INTEGER PRIMARY KEY,
    judge_id INTEGER NOT NULL REFERENCES judges,
    entry_id INTEGER NOT NULL REFERENCES players,
    UNIQUE (judge_id, entry_id)
) STRICT;
CREATE TABLE votes (
    id INTEGER PRIMARY KEY,
    judge_id INTEGER NOT NULL REFERENCES judges,
    a_id INTEGER NOT NULL REFERENCES players,
    b_id INTEGER NOT NULL REFERENCES players CHECK (a_id <> b_id),
    choice TEXT NOT NULL CHECK (choice IN ('a', 'b', 'tie', 'skip'))
) STRICT;
CREATE UNIQUE INDEX one_vote_a_pair ON votes (judge_id, min(a_id, b_id), max(a_id, b_id));

-- The pairs that were handed out, each open until there is a vote of its id. Like the phones' tables it is outside the
-- journal, so that undo takes back a vote and never the asking.
CREATE TABLE pairs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    judge_id INTEGER NOT NULL,
    a_id INTEGER NOT NULL,
    b_id INTEGER NOT NULL
) STRICT;
CREATE INDEX pairs_of_judge ON pairs (judge_id);

CREATE TABLE exhibits (
    id INTEGER PRIMARY KEY,
    entry_id INTEGER NOT NULL REFERENCES players,
    kind TEXT NOT NULL CHECK (kind IN ('picture', 'text')),
    file_name TEXT NOT NULL,
    digest TEXT NOT NULL REFERENCES contents,
    UNIQUE (entry_id, kind)
) STRICT;
-- Only ever added to, so that the journal need hold no more than a digest.
CREATE TABLE contents (
    digest TEXT PRIMARY KEY,
    content BLOB NOT NULL
) STRICT;

-- The same trigger, which now costs next to nothing while no phone has reported a game, as in any import.
DROP TRIGGER drop_game_that_is_entered;
CREATE TRIGGER drop_game_that_is_entered AFTER INSERT ON matches
WHEN EXISTS (SELECT 1 FROM phone_games) AND new.result IN ('1-0', '0-1', 'draw')
BEGIN
    DELETE FROM phone_games WHERE a_id = min(new.a_id, new.b_id) AND b_id = max(new.a_id, new.b_id);
END;
