"""What a member chooses: joining and leaving, sharing, voting, accepting and trusting."""

import hashlib
import os
import re
import subprocess

from hookd.config.team import TeamSettings
from hookd.core.errors import HookdError
from hookd.safety.redaction import redact
from hookd.store.database import Store
from hookd.store.decisions import MAX_ACTION, MAX_TRIGGER, anchor, clean_wording
from hookd.store.norms import Norm
from hookd.store.team import SharedNorm, Team, all_teams, get_team, shared_norms, take_back
from hookd.team.adoption import project_for
from hookd.team.documents import EVERYWHERE, HOSTED_PROJECT, JOINED_PROJECT, MAX_NORMS, Share
from hookd.team.sync import sync_team

_NAME = r"\w[\w.-]{0,39}"


def join(
    store: Store,
    settings: TeamSettings,
    url: str,
    *,
    project: str,
    branch: str,
    name: str = "",
    member: str = "",
) -> Team:
    """Join the team on a repository's branch. Joining again changes nothing."""
    url = _checked_url(url)
    for team in all_teams(store):
        if (team.url, team.branch) == (url, branch):
            return team
    last_part = re.split(r"[/:]", url.removesuffix(".git").rstrip("/"))[-1]
    name = name or re.sub(r"[^\w.-]+", "-", last_part).strip(".-")[:40] or "team"
    if not re.fullmatch(_NAME, name) or not re.fullmatch(rf"{_NAME}(?:/{_NAME})*", branch):
        raise HookdError("A team's name and branch take up to 40 letters, digits, and `._-`.")
    if any(team.name == name for team in all_teams(store)):
        raise HookdError(f"You are already in a team named {name}.", "Give this one a --name.")
    device = os.urandom(8).hex()
    member = clean_wording(member or _git_email() or f"member-{device[:6]}", "member's name", 200)
    with store.decision():
        store.execute(
            "INSERT INTO teams (name, url, branch, member, device, project)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            *(name, url, branch, member, device, project),
        )
    if error := sync_team(store, name, settings)[1]:
        leave(store, get_team(store, name))
        raise error
    return get_team(store, name)


def _checked_url(url: str) -> str:
    if re.match(r"(?!file:)\w+://", url) and redact(url) != url:
        raise HookdError(
            "The address holds a password or a token, and hookd stores none.",
            "Leave it out, and use ssh or a git credential helper.",
        )
    if not url.strip() or not url.isprintable() or url.startswith("-"):
        raise HookdError("That is not the address of a git repository.")
    is_remote = ":" in url.partition("/")[0]
    return url if is_remote else os.path.abspath(os.path.expanduser(url))


def _git_email() -> str:
    command = ["git", "config", "user.email"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    return done.stdout.strip()


def leave(store: Store, team: Team) -> None:
    with store.decision():
        for shared in shared_norms(store, team):
            take_back(store, shared)
        store.execute("DELETE FROM teams WHERE name = ?", team.name)


def withdraw_all(store: Store, team: Team) -> None:
    with store.decision():
        for table in ("team_shares", "team_votes"):
            store.execute(f"DELETE FROM {table} WHERE team = ?", team.name)


def share(store: Store, team: Team, norm: Norm, everywhere: bool) -> Share:
    """Offer a norm as it is worded now. Sharing it again after an edit replaces the old text."""
    if not norm.live:
        raise HookdError(
            f"{norm.id} is not given to your own agents, so it cannot be shared.",
            f"If it is right, run `hookd norms confirm {norm.id}` first.",
        )
    shared = Share(
        scope=EVERYWHERE if everywhere or norm.scope == "global" else _scope_of(team, norm),
        trigger=clean_wording(norm.trigger, "trigger", MAX_TRIGGER),
        action=clean_wording(norm.action, "action", MAX_ACTION),
        confidence=norm.confidence,
    )
    with store.decision():
        others = "SELECT count(*) FROM team_shares WHERE team = ? AND norm != ?"
        if store.value(others, team.name, norm.id) >= MAX_NORMS:
            raise HookdError(f"A member can share at most {MAX_NORMS:,} norms with a team.")
        anchor(store, norm.id)
        wording = shared.model_dump(exclude={"confidence"})
        store.put("team_shares", {"team": team.name, "norm": norm.id, **wording})
    return shared


def _scope_of(team: Team, norm: Norm) -> str:
    if re.fullmatch(HOSTED_PROJECT, norm.project):
        return norm.project
    if norm.project != team.project:
        raise HookdError(
            f"{norm.project} has no remote, so other members could not tell which project it is.",
            "Give it a remote, or share the norm for every project with --global.",
        )
    return JOINED_PROJECT


def unshare(store: Store, team: Team, norm: Norm) -> None:
    with store.decision():
        withdrawal = "DELETE FROM team_shares WHERE team = ? AND norm = ?"
        if not store.execute(withdrawal, team.name, norm.id):
            raise HookdError(f"You have not shared {norm.id} with {team.name}.")


def vote(store: Store, team: Team, shared: SharedNorm, up: bool) -> bool:
    """Returns False if this vote was cast already. Voting the other way replaces earlier votes."""
    session = store.value(
        "SELECT id FROM sessions WHERE mode = 'interactive' AND ? IN ('', project)"
        " ORDER BY started_at DESC, id LIMIT 1",
        project_for(team, shared),
    )
    # The same wherever the member casts it, and different for every norm.
    seed = f"{shared.id}\n{session if up else None}"
    ballot = hashlib.sha256(seed.encode()).hexdigest()[:16]
    with store.decision():
        key = (team.name, shared.id)
        store.execute("DELETE FROM team_votes WHERE team = ? AND id = ? AND up != ?", *key, up)
        return bool(
            store.execute("INSERT OR IGNORE INTO team_votes VALUES (?, ?, ?, ?)", *key, ballot, up)
        )


def choose(store: Store, shared: SharedNorm, accepted: bool) -> None:
    """Accept or decline one exact text, whatever the trust in its team."""
    with store.decision():
        store.put("team_choices", {"team": shared.team, "id": shared.id, "accepted": accepted})
        if store.value("SELECT 1 FROM anchors WHERE id = ?", shared.norm) is None:
            take_back(store, shared)  # it was forgotten, and accepting brings it back


def trust(store: Store, team: Team, trusted: bool) -> None:
    with store.decision():
        store.execute("UPDATE teams SET trusted = ? WHERE name = ?", trusted, team.name)
