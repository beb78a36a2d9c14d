"""The gates that need no agent. No override reaches them."""

from collections.abc import Callable

from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.safety.redaction import excerpt
from hookd.skills import security, structure
from hookd.skills.ownership import owner_of
from hookd.skills.proposals import Proposal, changed, record_gate
from hookd.skills.revision import Files
from hookd.skills.upstream import drift, pin_of
from hookd.store.database import Store
from hookd.store.proposals import GateResult, waivers_of


def run_static_gates(store: Store, settings: Settings, proposal: Proposal) -> dict[str, GateResult]:
    """Run them and record their results. Refuses a closed or stale proposal."""
    base = proposal.base_files()
    files = changed(base, proposal.changes)
    gates: dict[str, Callable[[], GateResult]] = {
        "structure": lambda: _structure(store, proposal, base, files),
        "security": lambda: _security(store, settings, proposal, base),
    }
    if pin_of(files):
        gates["upstream"] = lambda: _verdict(drift(files, proposal.folder), "is as pinned")
    results = {}
    for name, gate in gates.items():
        try:
            results[name] = gate()
        except HookdError as error:
            results[name] = GateResult("error", {"summary": str(error)})
        record_gate(store, proposal, name, *results[name])
    return results


def _verdict(complaint: str, otherwise: str, **detail: object) -> GateResult:
    return GateResult(
        "fail" if complaint else "pass", {"summary": complaint or otherwise, **detail}
    )


def _structure(store: Store, proposal: Proposal, base: Files, files: Files) -> GateResult:
    is_generated = proposal.origin in ("evolve", "wrap") and not base
    strict = is_generated or owner_of(store, proposal.folder, proposal.base) == "hookd"
    problems = structure.problems(base, files, proposal.name, strict=strict)
    return _verdict(excerpt("; ".join(problems), 1000), "well formed", strict=strict)


def _security(store: Store, settings: Settings, proposal: Proposal, base: Files) -> GateResult:
    waivers = waivers_of(store, proposal.id, proposal.revision)
    found = security.findings(proposal, base, settings.skills.scanner_command, waivers)
    with store.decision():
        for each in {each.id: each for each in found if each.waiver}.values():
            key = (proposal.id, proposal.revision, each.id)
            # An empty reason notes an old finding, and excuses no new copy of it.
            if store.execute("INSERT OR IGNORE INTO waivers VALUES (?, ?, ?, '')", *key):
                proposal.log(store, "waived", f"{each.id} {each.rule}: {each.waiver}", by="hookd")
    blocking = sorted({each.rule for each in found if not each.waiver})
    return _verdict(
        f"found {', '.join(blocking)}" if blocking else "",
        "nothing new found" if found else "nothing found",
        findings=[each._asdict() for each in found],
    )
