"""The one way that a skill changes without a person: off by default, and narrow when on."""

from hookd.config.settings import Settings
from hookd.core.times import DAY
from hookd.skills.approval import record_approval, static_failures
from hookd.skills.ownership import owner_of
from hookd.skills.proposals import BEHAVIOURAL_GATES, Proposal, get_proposal, skills_lock
from hookd.skills.release import apply_locked, settle
from hookd.skills.static_gates import run_static_gates
from hookd.store.database import Store
from hookd.store.proposals import waivers_of

POLICY = "policy"


def auto_apply(store: Store, settings: Settings, proposal_id: str) -> str:
    """Release a proposal if the policy allows. Returns why not, or '' once it is applied."""
    if not settings.skills.auto_apply:
        return "skills.auto_apply is off"
    with skills_lock(store):
        settle(store)
        proposal = get_proposal(store, proposal_id)
        if obstacle := _obstacle(store, settings, proposal):
            return obstacle
        apply_locked(store, settings, record_approval(store, proposal, POLICY), POLICY)
    return ""


def _obstacle(store: Store, settings: Settings, proposal: Proposal) -> str:
    if proposal.status != "pending":
        return f"it is {proposal.status}"
    if owner_of(store, proposal.folder, proposal.base) != "hookd":
        return "the skill is not hookd's own"
    for name in BEHAVIOURAL_GATES:
        if name not in proposal.gates or proposal.gates[name].verdict != "pass":
            return f"the {name} gate has not passed"
    if proposal.gates["held_out"].detail.get("registered") is not True:
        return "its held-out cases and runner are not the registered ones"
    if any(waivers_of(store, proposal.id, proposal.revision).values()):
        return "a new finding was waived"
    if store.value(
        "SELECT 1 FROM proposals WHERE state = 'rolled_back' AND path = ? AND result = ?",
        *(proposal.place.path, proposal.result),
    ):
        return "the same change was rolled back before"
    released = store.value(
        "SELECT count(*) FROM releases WHERE actor = ? AND at > ?", POLICY, store.now() - 7 * DAY
    )
    if released >= settings.skills.auto_apply_per_week:
        return "this week's quota is used up"
    return "; ".join(static_failures(run_static_gates(store, settings, proposal)))
