-- Stamps are moments on the waking clock of core/liveness.py. Other times are epoch seconds.

CREATE TABLE passes (
    name TEXT PRIMARY KEY,
    every REAL,                              -- seconds; NULL when only a person starts it
    time_limit REAL,
    expected_since TEXT,                     -- stamp; NULL until a daemon takes the pass on
    last_started REAL,
    last_finished REAL,
    last_outcome TEXT,
    last_error TEXT NOT NULL DEFAULT '',
    consecutive_failures INTEGER NOT NULL DEFAULT 0
);
-- Listed from the start, so that a daemon that never runs is missed.
INSERT INTO passes (name, every) VALUES ('ingest', 0), ('sweep', 0), ('maintain', 0), ('prune', 0);

CREATE TABLE pass_runs (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    token TEXT NOT NULL,                     -- names the file that is locked while it runs
    stamp TEXT NOT NULL,
    started_at REAL NOT NULL,
    finished_at REAL,
    outcome TEXT,                            -- NULL until it ends
    amount INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '',
    repeats INTEGER NOT NULL DEFAULT 1       -- successes that are alike and close share a row
);
CREATE INDEX pass_runs_by_name ON pass_runs (name, id);
CREATE INDEX open_pass_runs ON pass_runs (name) WHERE outcome IS NULL;

-- Tells a database from the empty one that appears when it is deleted or truncated.
CREATE TABLE identity (one INTEGER PRIMARY KEY CHECK (one = 1), id TEXT NOT NULL);
INSERT INTO identity VALUES (1, lower(hex(randomblob(8))));
