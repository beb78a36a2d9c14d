-- No prompt is kept here, and no output of a held-out case.
-- `skill` is the skill's project and path, with a line break between them.

-- Finished runs, so that a command can resume and a verdict cannot be rolled again.
CREATE TABLE eval_runs (
    skill TEXT NOT NULL,
    batch TEXT NOT NULL,                     -- hash of the runner and of what is being compared
    version TEXT NOT NULL,                   -- hash of the skill's files; '' for no skill
    "case" TEXT NOT NULL,                    -- hash
    repeat INTEGER NOT NULL,
    score REAL NOT NULL,
    loaded INTEGER,                          -- NULL where the runner does not say
    is_trigger INTEGER NOT NULL,
    output TEXT NOT NULL,                    -- of a training case only, redacted and cut short
    failed TEXT NOT NULL,                    -- JSON: the places of the checks that failed
    at REAL NOT NULL,
    PRIMARY KEY (skill, batch, version, "case", repeat)
) WITHOUT ROWID;

-- Each verdict given on a sealed set.
CREATE TABLE eval_looks (
    skill TEXT NOT NULL,
    batch TEXT NOT NULL,
    cases TEXT NOT NULL,                     -- JSON: a hash of each case's task
    result TEXT NOT NULL,                    -- JSON: the verdict and its totals
    at REAL NOT NULL,
    PRIMARY KEY (skill, batch)
);

-- The cases and the runner that the owner trusts to accept a change.
CREATE TABLE eval_registrations (
    skill TEXT PRIMARY KEY,
    cases_hash TEXT NOT NULL,
    runner_hash TEXT NOT NULL,
    options TEXT NOT NULL,                   -- JSON: what `proposals check` then defaults to
    actor TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE TABLE rejected_edits (
    skill TEXT NOT NULL,
    fingerprint TEXT NOT NULL,
    edit TEXT NOT NULL,                      -- JSON
    at REAL NOT NULL,
    PRIMARY KEY (skill, fingerprint)
);

CREATE TABLE optimisations (
    id TEXT PRIMARY KEY,
    skill TEXT NOT NULL,
    inputs TEXT NOT NULL,                    -- hash; an unfinished run with the same ones resumes
    progress TEXT NOT NULL,                  -- JSON
    finished INTEGER NOT NULL,
    at REAL NOT NULL
);
