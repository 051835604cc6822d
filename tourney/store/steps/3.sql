-- Notes and costs of results, judges and their votes, and the files of entries.

ALTER TABLE matches ADD COLUMN share REAL CHECK (share > 0 AND share < 1 AND share <> 0.5);
ALTER TABLE matches ADD COLUMN note TEXT;
ALTER TABLE matches ADD COLUMN cost REAL CHECK (cost >= 0);
CREATE INDEX costs ON matches (cost) WHERE cost NOTNULL;
-- Half of a paired match, kept until the other half is in.
ALTER TABLE matches ADD COLUMN first_game TEXT;
ALTER TABLE matches ADD COLUMN replay INTEGER CHECK (replay > 0);
