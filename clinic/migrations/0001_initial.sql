-- A released migration is never edited: a change to the schema is the next numbered file.
-- Columns that end in _at hold seconds since 1970.

CREATE TABLE people (
    name TEXT PRIMARY KEY COLLATE NOCASE,  -- a trainee's is the therapist_id of their sessions
    role TEXT NOT NULL,
    email TEXT,
    supervisor TEXT COLLATE NOCASE REFERENCES people,
    on_duty INTEGER NOT NULL DEFAULT 0,
    active INTEGER NOT NULL DEFAULT 1,
    password_hash TEXT,
    temporary_password INTEGER NOT NULL DEFAULT 1,
    failures INTEGER NOT NULL DEFAULT 0,
    tried_at REAL NOT NULL DEFAULT 0
);

CREATE TABLE sign_ins (
    token_hash TEXT PRIMARY KEY,
    person TEXT NOT NULL COLLATE NOCASE REFERENCES people,
    started_at REAL NOT NULL,
    seen_at REAL NOT NULL
);

CREATE TABLE sessions (
    number INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused: links and the audit log hold it
    session_id TEXT NOT NULL,
    digest TEXT NOT NULL,
    info TEXT NOT NULL,
    therapist_id TEXT COLLATE NOCASE,
    client_id TEXT COLLATE NOCASE,
    held_on TEXT NOT NULL,
    received_at REAL NOT NULL,

    due TEXT,  -- the lane in which it waits for review
    attempts INTEGER NOT NULL DEFAULT 0,
    swapped INTEGER NOT NULL DEFAULT 0,
    written INTEGER NOT NULL DEFAULT 0,
    revision INTEGER NOT NULL DEFAULT 0,

    -- From the report, so that the queue and the charts open none.
    status TEXT,
    priority TEXT NOT NULL DEFAULT '9',
    reason TEXT,
    alerts INTEGER NOT NULL DEFAULT 0,
    model_alerted INTEGER NOT NULL DEFAULT 0,
    measures TEXT NOT NULL DEFAULT '{}',

    alerted_at REAL,
    escalated_at REAL,
    acknowledged_at REAL,
    acknowledged_by TEXT,

    override_tier TEXT,
    override_reason TEXT,
    edited_sections TEXT NOT NULL DEFAULT '[]',
    alliance_rating INTEGER,
    ratings TEXT NOT NULL DEFAULT '{}',
    signed_at REAL,
    signed_by TEXT,
    released INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_in_queue
    ON sessions (therapist_id, signed_at, status, priority, acknowledged_at, escalated_at);
CREATE INDEX sessions_by_client ON sessions (client_id, held_on);
CREATE INDEX sessions_by_id ON sessions (session_id);
CREATE INDEX sessions_due ON sessions (due) WHERE due IS NOT NULL;
CREATE INDEX sessions_escalated ON sessions (escalated_at) WHERE escalated_at IS NOT NULL;
CREATE INDEX sessions_unanswered ON sessions (alerted_at)
    WHERE alerted_at IS NOT NULL AND acknowledged_at IS NULL;

CREATE TABLE documents (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    kind TEXT NOT NULL,  -- original or report
    zipped_json BLOB NOT NULL,
    PRIMARY KEY (session, kind)
);

CREATE TABLE files (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    part TEXT NOT NULL,  -- main, speaker or companion
    place TEXT NOT NULL,
    content BLOB NOT NULL
);
CREATE INDEX files_by_session ON files (session);

CREATE TABLE corrections (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    task TEXT NOT NULL,
    label TEXT NOT NULL,
    PRIMARY KEY (session, turn, task)
);

CREATE TABLE comments (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    turn INTEGER NOT NULL,
    author TEXT NOT NULL,
    text TEXT NOT NULL,
    written_at REAL NOT NULL
);
CREATE INDEX comments_by_session ON comments (session);

CREATE TABLE messages (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    escalation INTEGER NOT NULL,
    recipient TEXT NOT NULL,  -- a person's name, or '' for the webhook
    attempts_made INTEGER NOT NULL DEFAULT 0,
    retry_at REAL NOT NULL DEFAULT 0,
    sent_at REAL,
    fault TEXT,
    PRIMARY KEY (session, escalation, recipient)
);

CREATE TABLE exports (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    path TEXT NOT NULL,
    PRIMARY KEY (session, path)
);

CREATE TABLE refusals (fingerprint TEXT PRIMARY KEY);

CREATE TABLE withdrawals (client_id TEXT PRIMARY KEY COLLATE NOCASE);

CREATE TABLE audit (
    number INTEGER PRIMARY KEY,
    time TEXT NOT NULL,
    actor TEXT NOT NULL,
    action TEXT NOT NULL,
    session INTEGER,
    detail TEXT NOT NULL,
    hash TEXT NOT NULL
);
