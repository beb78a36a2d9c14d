-- Times are epoch seconds. Every text taken from a transcript is redacted.

CREATE TABLE transcripts (
    id INTEGER PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    session TEXT,
    is_subagent INTEGER NOT NULL DEFAULT 0,
    stamp TEXT NOT NULL DEFAULT '',          -- size and modification time when last read
    version TEXT NOT NULL DEFAULT '',        -- of the readers and detectors that read it
    cursor TEXT NOT NULL DEFAULT '',
    carried TEXT NOT NULL DEFAULT '',        -- a rejected command still awaiting its replacement
    skipped_lines INTEGER NOT NULL DEFAULT 0,
    problem TEXT,                            -- why it is set aside
    first_read_at REAL NOT NULL,
    announced INTEGER NOT NULL DEFAULT 0     -- first read for a hook event, not dug out of history
);
CREATE INDEX transcripts_by_session ON transcripts (session);
CREATE INDEX transcripts_set_aside ON transcripts (problem) WHERE problem IS NOT NULL;

CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    harness TEXT NOT NULL,
    project TEXT NOT NULL,
    cwd TEXT NOT NULL,
    mode TEXT NOT NULL,                      -- subagent until the parent's own file is read
    transcript TEXT NOT NULL,
    git_commit TEXT NOT NULL,
    started_at REAL NOT NULL,
    ended_at REAL NOT NULL,
    score REAL NOT NULL DEFAULT 0,
    high_friction INTEGER NOT NULL DEFAULT 0,
    human_prompts INTEGER NOT NULL DEFAULT 0,
    corrections INTEGER NOT NULL DEFAULT 0,
    interrupts INTEGER NOT NULL DEFAULT 0,
    rejections INTEGER NOT NULL DEFAULT 0,
    tool_errors INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX sessions_by_project ON sessions (project, mode, started_at);
CREATE INDEX sessions_with_friction ON sessions (project, ended_at) WHERE high_friction;
CREATE INDEX sessions_by_end ON sessions (ended_at);

-- The JSON that `hookd sessions` prints, worked out when the session last changed.
-- It is stored in the order that it is printed in, which makes a full listing much faster.
CREATE TABLE session_summaries (
    ended_at REAL NOT NULL,
    session TEXT NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
    document TEXT NOT NULL,
    PRIMARY KEY (ended_at, session)
) WITHOUT ROWID;

CREATE TABLE acts (
    transcript INTEGER NOT NULL REFERENCES transcripts ON DELETE CASCADE,
    id TEXT NOT NULL,
    -- prompt, feedback, correction, interrupt, rejection, policy_denial, tool_error, commit, skill
    kind TEXT NOT NULL,
    line INTEGER NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL,                      -- emptied when it expires, except for a skill's name
    call_kind TEXT,
    cues TEXT NOT NULL,
    is_copy INTEGER NOT NULL DEFAULT 0,      -- another transcript counts it, as after a fork
    PRIMARY KEY (transcript, id, kind)
) WITHOUT ROWID;
CREATE INDEX acts_by_id ON acts (id);

-- Corrections that the person marked as wrongly detected.
CREATE TABLE dismissals (act_id TEXT PRIMARY KEY, at REAL NOT NULL, actor TEXT NOT NULL);

-- What hooks said of a session. It outlasts a deleted worktree.
CREATE TABLE visits (
    session TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    at REAL NOT NULL,
    closed INTEGER NOT NULL
);

CREATE TABLE folders (path TEXT PRIMARY KEY, project TEXT NOT NULL);
CREATE INDEX folders_by_project ON folders (project);

-- Stretches of time that are never read: a pause (project '') or a purged project's past.
CREATE TABLE blackouts (project TEXT NOT NULL, since REAL NOT NULL, until REAL NOT NULL);

-- Projects whose norms and answers are yet to be worked out again.
CREATE TABLE stale_projects (project TEXT PRIMARY KEY);

CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL);
