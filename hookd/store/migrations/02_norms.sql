-- Findings, decisions and deliveries are the ledger. The norms table is a function of them.

CREATE TABLE findings (
    project TEXT NOT NULL,
    session TEXT NOT NULL,
    transcript TEXT NOT NULL,
    act_id TEXT NOT NULL,
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    at REAL NOT NULL,
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    quote TEXT NOT NULL,
    signature TEXT NOT NULL,
    sure INTEGER NOT NULL,
    promise REAL NOT NULL,
    doubt TEXT NOT NULL,
    everywhere INTEGER NOT NULL,
    found_at REAL NOT NULL,
    announced INTEGER NOT NULL,
    UNIQUE (transcript, act_id, kind, signature)
);
CREATE INDEX findings_by_project ON findings (project);

-- Lessons come from an agent, so reading a transcript again could not restore them.
CREATE TABLE lessons (
    project TEXT NOT NULL,
    session TEXT NOT NULL,
    transcript TEXT NOT NULL,
    act_id TEXT NOT NULL,
    line INTEGER NOT NULL,
    at REAL NOT NULL,
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    quote TEXT NOT NULL,
    signature TEXT NOT NULL,
    tool_check TEXT,
    actor TEXT NOT NULL,
    UNIQUE (act_id, signature)
);

-- Sessions whose lesson was asked for: offered, written or abstained.
CREATE TABLE reflections (session TEXT PRIMARY KEY, outcome TEXT NOT NULL, at REAL NOT NULL);

CREATE TABLE anchors (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,                   -- '' for a norm that was added as global
    origin TEXT NOT NULL,                    -- learned, added, imported or team
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    earlier_actions TEXT NOT NULL DEFAULT '[]'
);
CREATE INDEX anchors_by_project ON anchors (project);

CREATE TABLE decisions (
    norm TEXT NOT NULL REFERENCES anchors ON DELETE CASCADE,
    kind TEXT NOT NULL,
    detail TEXT NOT NULL,
    at REAL NOT NULL,
    actor TEXT NOT NULL
);
CREATE INDEX decisions_by_norm ON decisions (norm);

-- All that is left of a forgotten norm: enough to keep history from bringing it back.
CREATE TABLE tombstones (
    project TEXT NOT NULL,
    signatures TEXT NOT NULL,
    act_ids TEXT NOT NULL,
    at REAL NOT NULL
);

CREATE TABLE norms (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    origin TEXT NOT NULL,
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    signature TEXT NOT NULL,
    confidence REAL NOT NULL,
    level TEXT NOT NULL,
    own_status TEXT NOT NULL,                -- active, rejected, superseded or faded
    superseded_by TEXT,
    hold TEXT NOT NULL,                      -- why it waits for the person, or ''
    promise REAL NOT NULL,
    pinned INTEGER NOT NULL,
    enforced INTEGER NOT NULL,
    tool_check TEXT,                         -- JSON
    chosen_scope TEXT,                       -- where the person said that it holds
    first_at REAL NOT NULL,
    last_at REAL NOT NULL,
    evidence TEXT NOT NULL,                  -- JSON: kind, session, transcript, line, quote, at
    ledger TEXT NOT NULL,                    -- JSON: kind, at, count, confidence afterwards
    -- The rest depends on other projects' norms too.
    scope TEXT NOT NULL DEFAULT 'project',
    status TEXT NOT NULL DEFAULT 'active',   -- own_status, or merged into a global norm
    merged_into TEXT
);
CREATE INDEX norms_by_project ON norms (project);
CREATE INDEX global_norms ON norms (scope) WHERE scope = 'global';

CREATE TABLE deliveries (
    session TEXT NOT NULL,
    norm TEXT NOT NULL,
    project TEXT NOT NULL,
    at REAL NOT NULL,
    since REAL NOT NULL,                     -- calls before this were made without the norm
    to_subagents INTEGER NOT NULL DEFAULT 0,
    checked INTEGER NOT NULL DEFAULT 0,
    observed INTEGER NOT NULL DEFAULT 0,
    came_up INTEGER NOT NULL DEFAULT 0,
    followed INTEGER NOT NULL DEFAULT 0,
    broken INTEGER NOT NULL DEFAULT 0,
    primed INTEGER NOT NULL DEFAULT 0,
    result TEXT AS (CASE
        WHEN broken THEN 'broken'
        WHEN followed THEN 'followed'
        WHEN observed AND (checked OR NOT came_up) THEN 'not_applicable'
        ELSE 'unknown' END),
    PRIMARY KEY (session, norm)
) WITHOUT ROWID;
CREATE INDEX deliveries_by_norm ON deliveries (norm, at);
CREATE INDEX deliveries_that_mattered ON deliveries (norm) WHERE followed OR came_up;

-- Each time that a norm became global, or stopped being so.
CREATE TABLE scope_changes (
    norm TEXT NOT NULL,
    scope TEXT NOT NULL,
    reason TEXT NOT NULL,
    at REAL NOT NULL
);
CREATE INDEX scope_changes_by_norm ON scope_changes (norm);

-- The live norms that a session was not given at its start: JSON, from reason to ids.
CREATE TABLE omissions (session TEXT PRIMARY KEY, at REAL NOT NULL, norms TEXT NOT NULL);

-- The instruction files that already say what a norm says, or once did.
CREATE TABLE coverage (
    norm TEXT NOT NULL,
    project TEXT NOT NULL,
    path TEXT NOT NULL,
    removed_at REAL,
    PRIMARY KEY (norm, project, path)
);
