-- What this member chose, and a copy of what the others published.

CREATE TABLE teams (
    name TEXT PRIMARY KEY,
    url TEXT NOT NULL,
    branch TEXT NOT NULL,
    member TEXT NOT NULL,
    device TEXT NOT NULL,                    -- names the one file that this machine writes
    project TEXT NOT NULL,                   -- where it was joined
    trusted INTEGER NOT NULL DEFAULT 0,
    head TEXT NOT NULL DEFAULT '',           -- the commit that team_files reflects
    sent TEXT NOT NULL DEFAULT '',           -- this machine's file in that commit
    synced_at REAL,
    failing_since REAL,
    problem TEXT
);

-- Forgetting or purging a norm withdraws it from the team.
CREATE TABLE team_shares (
    team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
    norm TEXT NOT NULL REFERENCES anchors ON DELETE CASCADE,
    scope TEXT NOT NULL,
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    PRIMARY KEY (team, norm)
);

CREATE TABLE team_votes (
    team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
    id TEXT NOT NULL,
    ballot TEXT NOT NULL,                    -- stands for a session, without naming it
    up INTEGER NOT NULL,
    PRIMARY KEY (team, id, ballot)
);

CREATE TABLE team_choices (
    team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
    id TEXT NOT NULL,
    accepted INTEGER NOT NULL,
    PRIMARY KEY (team, id)
);

CREATE TABLE team_files (
    team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
    path TEXT NOT NULL,
    document TEXT,                           -- validated JSON
    problem TEXT,                            -- why all or part of it was left out
    PRIMARY KEY (team, path)
);

CREATE TABLE team_norms (
    team TEXT NOT NULL REFERENCES teams ON DELETE CASCADE,
    id TEXT NOT NULL,                        -- a hash of the next three
    scope TEXT NOT NULL,
    trigger TEXT NOT NULL,
    action TEXT NOT NULL,
    confidence REAL NOT NULL,
    upvotes INTEGER NOT NULL,
    downvotes INTEGER NOT NULL,
    contributors INTEGER NOT NULL,
    first_seen REAL NOT NULL,                -- by this machine's clock
    norm TEXT,                               -- the local norm that it became, even if since erased
    PRIMARY KEY (team, id)
);

CREATE VIEW shared_ids AS SELECT DISTINCT id FROM team_norms;
