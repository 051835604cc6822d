-- What a certificate must know of a game besides its result.
ALTER TABLE matches ADD COLUMN cluster TEXT;
ALTER TABLE matches ADD COLUMN no_sides INTEGER CHECK (no_sides = 1);
ALTER TABLE matches ADD COLUMN case_number INTEGER CHECK (case_number >= 0);
ALTER TABLE matches ADD COLUMN earlier_cases TEXT;
ALTER TABLE matches ADD COLUMN failed_calls INTEGER CHECK (failed_calls > 0);
CREATE INDEX retried ON matches (round) WHERE failed_calls NOTNULL;
ALTER TABLE rounds ADD COLUMN typed_at TEXT;

-- The rule that laid a bracket out. A verdict's rule cannot tell, since a bracket just drawn has no verdict.
ALTER TABLE rounds ADD COLUMN drawn_by TEXT;

-- A chess report's own codes for a result, where ours cannot tell them apart.
ALTER TABLE matches ADD COLUMN reported_as TEXT;

-- A report that waits when its opponent withdraws is now the organizer's to decide.
DROP TRIGGER drop_games_of_withdrawn_player;
-- A report that was dismissed by the opponent, who says that the two have not played, and not by the organizer.
ALTER TABLE phone_reports ADD COLUMN denied INTEGER CHECK (denied = 1);
