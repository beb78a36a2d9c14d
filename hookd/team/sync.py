"""Exchange with the team. Each machine writes one file of its own, so members never conflict."""

import random
import time

from hookd.config.team import TeamSettings
from hookd.core.errors import HookdError
from hookd.core.times import HOUR
from hookd.safety.redaction import excerpt
from hookd.store.database import Store
from hookd.store.team import Team, all_teams, get_team, shared_norms, take_back
from hookd.team.adoption import adopt
from hookd.team.documents import MemberFile, Share, Vote, read_member_file
from hookd.team.repository import FOLDER, MAX_FILE_BYTES, GitError, Repository, opened
from hookd.team.tally import tally

_ATTEMPTS = 8


def sync(store: Store, settings: TeamSettings) -> int:
    """Sync every team, and return how much changed. Being offline for a while is no failure."""
    changed, overdue = 0, []
    for team in all_teams(store):
        amount, error = sync_team(store, team.name, settings)
        changed += amount
        since = store.now() if team.failing_since is None else team.failing_since
        if error and store.now() - since >= settings.offline_hours * HOUR:
            overdue.append(error)
    if overdue:
        raise overdue[0]
    return changed


def sync_team(store: Store, name: str, settings: TeamSettings) -> tuple[int, GitError | None]:
    """How much changed, and why the team could not be reached. Local choices hold either way."""
    changed, failure = 0, None
    try:
        with opened(store.home, get_team(store, name), settings.timeout_seconds) as repository:
            changed = _exchange(store, get_team(store, name), repository)
    except GitError as error:
        failure = error
        store.execute(
            "UPDATE teams SET problem = ?, failing_since = coalesce(failing_since, ?)"
            " WHERE name = ?",
            *(str(error), store.now(), name),
        )
    return changed + settle_team(store, name, settings), failure


def own_file(store: Store, team: Team) -> MemberFile:
    # A norm that was since rejected or superseded is no longer offered.
    shares = store.rows(
        "SELECT s.scope, s.trigger, s.action, round(confidence, 2) AS confidence"
        " FROM team_shares AS s JOIN norms ON norms.id = s.norm"
        " WHERE team = ? AND own_status IN ('active', 'faded')"
        " ORDER BY s.action, s.trigger, s.scope",
        team.name,
    )
    votes = store.rows(
        "SELECT id AS norm, ballot, up FROM team_votes WHERE team = ? ORDER BY 1, 2", team.name
    )
    return MemberFile(
        format=1,
        member=team.member,
        norms=[Share(**row) for row in shares],
        votes=[Vote(**row) for row in votes],
    )


def _exchange(store: Store, team: Team, repository: Repository) -> int:
    own, path = own_file(store, team), f"{FOLDER}/{team.device}.json"
    text = own.text()
    head, pushed = repository.head(), False
    files = None
    for attempt in range(1, _ATTEMPTS + 1):
        if (head, text) == (team.head, team.sent):
            break
        head = head and repository.fetch()
        files = repository.files(head) if head else {}
        there = files.pop(path, "")
        # A member who only reads leaves no trace, and needs no right to push.
        if (there or "").strip() == text.strip() or (there == "" and not (own.norms or own.votes)):
            break
        try:
            head, pushed = repository.push(head, path, text), True
            break
        except GitError:
            time.sleep(random.uniform(0, 0.1 * attempt))
            tried, head = head, repository.head()
            if head == tried or attempt == _ATTEMPTS:
                _keep(store, team, files)
                raise
    with store.transaction():
        if files is not None:
            _keep(store, team, files)
        store.execute(
            "UPDATE teams SET head = ?, sent = ?, synced_at = ?, failing_since = NULL,"
            " problem = NULL WHERE name = ?",
            *(head, text, store.now(), team.name),
        )
    return int(pushed)


def _keep(store: Store, team: Team, files: dict[str, str | None]) -> None:
    rows = []
    for path, text in files.items():
        too_large = (None, f"past the limit of {MAX_FILE_BYTES:,} bytes, or the team's total")
        document, problem = too_large if text is None else read_member_file(text)
        rows.append((excerpt(path, 100), document and document.model_dump_json(), problem))
    with store.transaction():
        if store.value("SELECT device FROM teams WHERE name = ?", team.name) != team.device:
            raise HookdError(f"You left the team {team.name} while it was being synced.")
        store.execute("DELETE FROM team_files WHERE team = ?", team.name)
        store.execute_many(
            "INSERT OR IGNORE INTO team_files VALUES (?, ?, ?, ?)",
            [(team.name, *row) for row in rows],
        )


def settle_team(store: Store, name: str, settings: TeamSettings) -> int:
    """Count the votes at hand, then give or take back norms. It needs no network."""
    with store.transaction():
        team = get_team(store, name)
        documents = store.column(
            "SELECT document FROM team_files WHERE team = ? AND document IS NOT NULL", name
        )
        files = [own_file(store, team), *map(MemberFile.model_validate_json, documents)]
        known = {shared.id: shared for shared in shared_norms(store, team)}
        changed = 0
        for counted in tally(files):
            before, row = known.pop(counted.id, None), counted._asdict()
            if before is None or any(getattr(before, key) != row[key] for key in row):
                first_seen = before.first_seen if before else store.now()
                store.put("team_norms", {"team": name, **row, "first_seen": first_seen})
                changed += 1
        for withdrawn in known.values():
            take_back(store, withdrawn)
            store.execute("DELETE FROM team_norms WHERE team = ? AND id = ?", name, withdrawn.id)
        return changed + len(known) + adopt(store, team, settings)
