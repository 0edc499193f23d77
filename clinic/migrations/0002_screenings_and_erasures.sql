-- How often the risk screen may still be started for a session that waits for its first review.
-- A session without a row has had no screen.
CREATE TABLE screenings (
    session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    tries_left INTEGER NOT NULL
);

-- A hash of each erased session's id and content, by which the watched folder knows its files.
CREATE TABLE erasures (fingerprint TEXT PRIMARY KEY);
