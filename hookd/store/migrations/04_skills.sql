-- A skill's revision is a hash of its files. Only the files that a proposal changes are kept.

CREATE TABLE proposals (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,                   -- '' for a skill outside any checkout
    path TEXT NOT NULL,                      -- relative to the checkout, or else absolute
    checkouts TEXT NOT NULL,                 -- JSON: where to look for it first
    origin TEXT NOT NULL,                    -- manual, evolve, wrap or optimize
    author TEXT NOT NULL,
    reason TEXT NOT NULL,
    created_at REAL NOT NULL,
    state TEXT NOT NULL,                     -- pending, approved, rejected, applied or rolled_back
    revision TEXT NOT NULL,                  -- of the proposal; never used twice
    base TEXT NOT NULL,                      -- the skill's revision before; '' for no files
    result TEXT NOT NULL,                    -- and after
    withheld TEXT NOT NULL,                  -- JSON: where a secret was cut out before storing
    approved_by TEXT,
    override TEXT
);

CREATE TABLE proposal_files (
    proposal TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
    path TEXT NOT NULL,
    old BLOB,                                -- NULL where the file is added
    new BLOB,                                -- NULL where it is deleted
    mode INTEGER NOT NULL,
    PRIMARY KEY (proposal, path)
);

-- Forgetting a norm deletes its anchor, and with it the quotes that are kept here.
CREATE TABLE proposal_norms (
    proposal TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
    norm TEXT NOT NULL REFERENCES anchors ON DELETE CASCADE,
    action TEXT NOT NULL,                    -- the norm's wording at the time
    wording TEXT NOT NULL,                   -- how the skill puts it
    evidence TEXT NOT NULL,                  -- JSON: project, session, line, quote, steps
    at REAL NOT NULL,
    PRIMARY KEY (proposal, norm)
);
CREATE INDEX proposal_norms_by_norm ON proposal_norms (norm);

CREATE TABLE gate_results (
    proposal TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
    revision TEXT NOT NULL,
    name TEXT NOT NULL,
    verdict TEXT NOT NULL,                   -- pass, fail, inconclusive, error or skipped
    detail TEXT NOT NULL,                    -- JSON
    at REAL NOT NULL,
    PRIMARY KEY (proposal, revision, name)
);

CREATE TABLE waivers (
    proposal TEXT NOT NULL REFERENCES proposals ON DELETE CASCADE,
    revision TEXT NOT NULL,
    finding TEXT NOT NULL,
    reason TEXT NOT NULL,
    PRIMARY KEY (proposal, revision, finding)
);

-- A row is written before any file is touched, so that a release cut short can be settled.
CREATE TABLE releases (
    id INTEGER PRIMARY KEY,
    proposal TEXT NOT NULL REFERENCES proposals,
    kind TEXT NOT NULL,                      -- apply or rollback
    folder TEXT NOT NULL,
    old_revision TEXT NOT NULL,
    old_since REAL NOT NULL,                 -- when the files last changed before this
    new_revision TEXT NOT NULL,
    made_folders TEXT NOT NULL,              -- JSON: those that the apply had to create
    staging TEXT NOT NULL,
    actor TEXT NOT NULL,
    at REAL NOT NULL,
    done INTEGER NOT NULL
);
CREATE INDEX releases_by_folder ON releases (folder, at);

-- A skill is hookd's only while it has the revision noted here: an edit takes it back.
CREATE TABLE owned_skills (folder TEXT PRIMARY KEY, revision TEXT NOT NULL);

CREATE TABLE skill_uses (
    session TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    act_id TEXT NOT NULL,
    name TEXT NOT NULL,
    folder TEXT NOT NULL,                    -- '' where it is not known
    project TEXT NOT NULL,                   -- with path, as in proposals
    path TEXT NOT NULL,
    revision TEXT,                           -- NULL where it cannot be known
    line INTEGER NOT NULL,
    at REAL NOT NULL,
    PRIMARY KEY (session, act_id)
) WITHOUT ROWID;
CREATE INDEX skill_uses_by_skill ON skill_uses (path, project);
CREATE INDEX skill_uses_by_folder ON skill_uses (folder);

-- It never holds a transcript's text, since nothing can be taken out of it.
CREATE TABLE audit (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    actor TEXT NOT NULL,
    event TEXT NOT NULL,
    skill TEXT NOT NULL,
    proposal TEXT NOT NULL,
    revision TEXT NOT NULL,
    detail TEXT NOT NULL
);
CREATE TRIGGER audit_is_never_changed BEFORE UPDATE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
CREATE TRIGGER audit_is_never_cut BEFORE DELETE ON audit
BEGIN SELECT RAISE(ABORT, 'the audit log is append-only'); END;
