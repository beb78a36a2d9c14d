"""What a person decides about a proposal, and what must hold before it is released."""

from collections.abc import Mapping

from hookd.config.settings import Settings
from hookd.core.actor import actor, require_person
from hookd.core.errors import HookdError
from hookd.skills.proposals import (
    BEHAVIOURAL_GATES,
    Proposal,
    clean_reason,
    get_proposal,
    skills_lock,
)
from hookd.skills.security import WITHHELD
from hookd.skills.static_gates import run_static_gates
from hookd.store.database import Store
from hookd.store.proposals import GateResult


def unproven(proposal: Proposal) -> list[str]:
    """The behavioural gates that stand in the way, each with its verdict."""
    required = {"held_out"}
    if proposal.changes_description:
        required |= {"regression", "trigger"}
    verdicts = {name: result.verdict for name, result in proposal.gates.items()}
    return [
        f"{name} ({verdict})"
        for name in BEHAVIOURAL_GATES
        if (verdict := verdicts.get(name, "not run")) != "pass"
        and (name in required or verdict not in ("skipped", "not run"))
    ]


def approve(
    store: Store, settings: Settings, proposal_id: str, revision: str, override: str | None = None
) -> Proposal:
    require_person("approve a proposal")
    with skills_lock(store):
        proposal = get_proposal(store, proposal_id)
        proposal.require_open()
        _require_revision(proposal, revision)
        _require_static_gates(store, settings, proposal)
        reason = None if override is None else clean_reason(override)
        lacking = unproven(proposal)
        if lacking and reason is None:
            raise HookdError(
                f"These gates have not passed: {', '.join(lacking)}.",
                f"Run `hookd proposals check {proposal.id} --cases FILE`,"
                " or take it on yourself with `--override REASON`.",
            )
        # An override with nothing to override must not excuse a gate that fails later.
        reason = reason if lacking else None
        detail = f"overrides {', '.join(lacking)}: {reason}" if lacking else ""
        return record_approval(store, proposal, actor(), reason, detail)


def record_approval(
    store: Store, proposal: Proposal, by: str, override: str | None = None, detail: str = ""
) -> Proposal:
    with store.decision():
        store.execute(
            "UPDATE proposals SET state = 'approved', approved_by = ?, override = ? WHERE id = ?",
            *(by, override, proposal.id),
        )
        proposal.log(store, "approved", detail, by)
    return get_proposal(store, proposal.id)


def reject(store: Store, proposal_id: str, reason: str = "") -> Proposal:
    with skills_lock(store), store.decision():
        proposal = get_proposal(store, proposal_id)
        proposal.require_open()
        store.execute("UPDATE proposals SET state = 'rejected' WHERE id = ?", proposal.id)
        proposal.log(store, "rejected", reason and clean_reason(reason))
    return get_proposal(store, proposal.id)


def waive(
    store: Store, settings: Settings, proposal_id: str, revision: str, finding_id: str, reason: str
) -> Proposal:
    """Let one finding of the security gate stand, in this revision alone."""
    require_person("waive a finding")
    with skills_lock(store):
        proposal = get_proposal(store, proposal_id)
        _require_revision(proposal, revision)
        found = run_static_gates(store, settings, proposal)["security"].detail.get("findings", [])
        rule = next((each["rule"] for each in found if each["id"] == finding_id), None)
        if rule is None:
            raise HookdError(
                f"Proposal {proposal.id} has no finding {finding_id}.",
                f"`hookd proposals show {proposal.id}` lists them.",
            )
        if rule == WITHHELD:
            raise HookdError("A secret cannot be waived.", "Revise the proposal without it.")
        reason = clean_reason(reason)
        with store.decision():
            key = {"proposal": proposal.id, "revision": proposal.revision, "finding": finding_id}
            store.put("waivers", key | {"reason": reason})
            proposal.log(store, "waived", f"{finding_id} {rule}: {reason}")
        run_static_gates(store, settings, proposal)
    return get_proposal(store, proposal.id)


def require_releasable(store: Store, settings: Settings, proposal: Proposal) -> None:
    proposal.base_files()
    if proposal.state != "approved":
        raise HookdError(
            f"Revision {proposal.revision} of proposal {proposal.id} is not approved.",
            f"Read it with `hookd proposals show {proposal.id}`, which ends with the next step.",
        )
    _require_static_gates(store, settings, proposal)
    if proposal.override is None and (lacking := unproven(proposal)):
        raise HookdError(
            f"Since the approval, these gates no longer pass: {', '.join(lacking)}.",
            "Check it again, or approve it again with `--override REASON`.",
        )


def _require_revision(proposal: Proposal, revision: str) -> None:
    if revision != proposal.revision:
        raise HookdError(
            f"'{revision}' is not the present revision of proposal {proposal.id}.",
            f"It may have been revised. Read it again with `hookd proposals show {proposal.id}`.",
        )


def static_failures(gates: Mapping[str, GateResult]) -> list[str]:
    return [
        f"{name}: {result.detail.get('summary', result.verdict)}"
        for name, result in gates.items()
        if name not in BEHAVIOURAL_GATES and result.verdict != "pass"
    ]


def _require_static_gates(store: Store, settings: Settings, proposal: Proposal) -> None:
    if failures := static_failures(run_static_gates(store, settings, proposal)):
        proposal.log(store, "refused", "a static gate did not pass")
        raise HookdError(
            f"A static gate did not pass, and no override reaches those. {'. '.join(failures)}.",
            f"See `hookd proposals show {proposal.id}`, and mend it with `hookd proposals revise`.",
        )
