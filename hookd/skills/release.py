"""Applying and rolling back.

A release is recorded as begun, the files are switched in one step, and the record is then settled
by looking at the files. So whoever comes next can settle a release whose process died.
"""

import os
from collections.abc import Sequence

from hookd.config.settings import Settings
from hookd.core.actor import actor
from hookd.core.errors import HookdError
from hookd.skills import switching
from hookd.skills.approval import require_releasable
from hookd.skills.coverage import notice_changes
from hookd.skills.ownership import NAMESPACE, require_writable
from hookd.skills.places import place_of
from hookd.skills.proposals import Proposal, changed, get_proposal, skills_lock
from hookd.skills.revision import check_path, last_change, read_files, revision_of
from hookd.store import audit, releases
from hookd.store.database import Store
from hookd.store.proposals import Change
from hookd.store.releases import Release


def apply(store: Store, settings: Settings, proposal_id: str) -> Proposal:
    with skills_lock(store):
        settle(store)
        return apply_locked(store, settings, get_proposal(store, proposal_id), actor())


def apply_locked(store: Store, settings: Settings, proposal: Proposal, by: str) -> Proposal:
    """For a caller that holds the skills lock, and has settled earlier releases under it."""
    require_releasable(store, settings, proposal)
    proposal.base_files()  # an outside scanner may have taken its time
    made = switching.missing_folders(proposal.folder, proposal.changes)
    _release(store, proposal, "apply", proposal.folder, made, by)
    return get_proposal(store, proposal.id)


def rollback(store: Store, folder: str) -> Release:
    """Undo the latest release that still stands. Files that it did not touch stay as they are."""
    with skills_lock(store):
        settle(store)
        applied = _latest_standing(store, folder)
        proposal = get_proposal(store, applied.proposal)
        if edited := switching.unlike(folder, proposal.changes):
            raise HookdError(
                f"{', '.join(edited)} in {folder} changed after proposal {proposal.id} was"
                " applied, and a rollback would destroy that.",
                f"Undo the edit first, or take the change out by hand: `hookd proposals show"
                f" {proposal.id}` has its diff.",
            )
        made = [each.replace(applied.folder, folder, 1) for each in applied.made_folders]
        return _release(store, proposal, "rollback", folder, made, actor())


def history(store: Store, folder: str) -> list[Release]:
    """The releases made in this folder, or for the same skill in a checkout that is gone."""
    place = place_of(folder)
    return [
        each
        for each in releases.releases_at(store, folder, *place)
        if each.folder == folder
        or not os.path.exists(each.folder.removesuffix(place.path) + ".git")
    ]


def _latest_standing(store: Store, folder: str) -> Release:
    undone = set(store.column("SELECT id FROM proposals WHERE state != 'applied'"))
    standing = [each for each in history(store, folder) if each.proposal not in undone]
    if not standing:
        raise HookdError(
            f"hookd has no release of {folder} to roll back.",
            "`hookd skills history` shows a skill's releases.",
        )
    return standing[-1]


def _changes(proposal: Proposal, kind: str) -> Sequence[Change]:
    return proposal.changes if kind == "apply" else [each.undone() for each in proposal.changes]


def _release(
    store: Store, proposal: Proposal, kind: str, folder: str, made: list[str], by: str
) -> Release:
    require_writable(folder)
    if os.path.realpath(folder) != folder:
        raise HookdError(f"{folder} has become a symbolic link.", "Propose the change again.")
    changes = _changes(proposal, kind)
    for change in changes:
        check_path(folder, change.path)
    files = read_files(folder)
    release = Release(
        proposal=proposal.id,
        kind=kind,
        folder=folder,
        old_revision=revision_of(files),
        old_since=last_change(folder),
        new_revision=revision_of(changed(files, changes)),
        made_folders=made,
        staging=switching.staging_for(folder),
        actor=by,
        at=store.now(),
    )
    releases.begin(store, release)
    with switching.keeping_place():
        try:
            switching.switch(folder, changes, release.staging)
        finally:
            _settle(store, release)
    return release


def recover(store: Store) -> int:
    """Finish or undo every release that was cut short. Returns how many there were."""
    count = 0
    if releases.unsettled(store):
        with skills_lock(store):
            count = settle(store)
    # A staging folder that could not be removed does not hold its release up.
    for staging in filter(os.path.isdir, store.column("SELECT staging FROM releases WHERE done")):
        switching.tidy(staging, [])
    notice_changes(store)
    return count


def settle(store: Store) -> int:
    """As `recover`, for a caller that holds the skills lock."""
    interrupted = releases.unsettled(store)
    for release in interrupted:
        _settle(store, release)
    return len(interrupted)


def _settle(store: Store, release: Release) -> None:
    proposal = get_proposal(store, release.proposal)
    is_apply = release.kind == "apply"
    happened = not switching.unlike(release.folder, _changes(proposal, release.kind))
    switching.tidy(release.staging, release.made_folders if happened != is_apply else [])
    about = {"skill": release.folder, "proposal": proposal.id, "revision": proposal.revision}
    with store.decision():
        releases.end(store, release, happened=happened)
        if not happened:
            detail = f"the {release.kind} was cut short, and its files are not in place"
            audit.record(store, "abandoned", detail=detail, by=release.actor, **about)
            return
        state = "applied" if is_apply else "rolled_back"
        store.execute("UPDATE proposals SET state = ? WHERE id = ?", state, proposal.id)
        _carry_ownership(store, release, proposal)
        detail = f"{release.old_revision or 'nothing'} to {release.new_revision or 'nothing'}"
        audit.record(store, state, detail=detail, by=release.actor, **about)
        notice_changes(store)


def _carry_ownership(store: Store, release: Release, proposal: Proposal) -> None:
    """A skill that was hookd's stays so, and one that hookd drafted whole becomes so."""
    store.execute(
        "UPDATE owned_skills SET revision = ? WHERE folder = ? AND revision = ?",
        *(release.new_revision, release.folder, release.old_revision),
    )
    is_drafted = proposal.origin == "evolve" and proposal.name.startswith(NAMESPACE)
    if is_drafted and not release.old_revision:
        store.put("owned_skills", {"folder": release.folder, "revision": release.new_revision})
