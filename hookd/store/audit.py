"""The append-only record of what happened to skills and proposals."""

from typing import NamedTuple

from hookd.core.actor import actor
from hookd.safety.redaction import redact
from hookd.store.database import Store


class Event(NamedTuple):
    id: int
    at: float
    actor: str
    event: str
    skill: str
    proposal: str
    revision: str
    detail: str


def record(
    store: Store,
    event: str,
    *,
    skill: str = "",
    proposal: str = "",
    revision: str = "",
    detail: str = "",
    by: str = "",
) -> None:
    """`skill` is a folder. `detail` can never be erased, so it must not quote a transcript."""
    with store.decision():
        store.execute(
            "INSERT INTO audit VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(store.now(), by or actor(), event, skill, proposal, revision, redact(detail)),
        )


def events(store: Store, *, skill: str = "", proposal: str = "") -> list[Event]:
    """Oldest first."""
    rows = store.rows(
        "SELECT * FROM audit WHERE ?1 IN ('', skill) AND instr(proposal, ?2) = 1 ORDER BY id",
        *(skill, proposal),
    )
    return [Event._make(row) for row in rows]
