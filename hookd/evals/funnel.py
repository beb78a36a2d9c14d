"""Where a skill's improvement is lost: in its text, in its routing, or in the model."""

import json
from typing import Any, NamedTuple

from hookd.evals.versions import skill_key, version_of
from hookd.skills.places import Place, is_user_level, place_of
from hookd.skills.revision import read_files
from hookd.store.database import Store

# Below this many observations a rate says nothing, and below this rate a stage is the weak one.
_ENOUGH = 5
_HEALTHY = 0.7


class Rate(NamedTuple):
    of: str
    """What the denominator counts."""
    passed: int
    total: int

    @property
    def rate(self) -> float | None:
        return self.passed / self.total if self.total else None


class Funnel(NamedTuple):
    valid_candidates: list[Rate]
    activation: list[Rate]
    adherence: list[Rate]
    held_out: list[Rate]
    latest_look: dict[str, Any] | None
    revision: str | None
    """The version of the skill whose runs are counted."""
    mend: str
    """`text`, `routing`, `model`, `nothing` or `unknown`."""
    advice: str


def _rate(store: Store, of: str, sql: str, *values: object) -> Rate:
    """`sql` selects one column, `ok`."""
    passed, total = store.rows(f"SELECT total(ok), count(ok) FROM ({sql})", *values)[0]
    return Rate(of, int(passed), total)


def funnel_of(store: Store, folder: str) -> Funnel:
    place = place_of(folder)
    skill = skill_key(place)
    results = store.column("SELECT result FROM eval_looks WHERE skill = ? ORDER BY rowid", skill)
    looks = [json.loads(result) for result in results]
    latest = looks[-1] if looks else None
    # The best version known: one that was just confirmed, or else the one in the folder.
    is_confirmed = latest and latest["verdict"] == "pass"
    best = latest["version"] if latest and is_confirmed else version_of(read_files(folder)).hash
    revision = store.value(
        "SELECT version FROM eval_runs WHERE skill = ? AND version != ''"
        " ORDER BY version = ? DESC, at DESC LIMIT 1",
        *(skill, best),
    )

    def runs(of: str, ok: str, where: str) -> Rate:
        sql = f"SELECT {ok} AS ok FROM eval_runs WHERE skill = ? AND version = ? AND {where}"
        return _rate(store, of, sql, skill, revision)

    # A trigger run scores 1 when it did right, which tells what it should have done.
    loaded = runs("gate runs that should load it", "loaded", "(NOT is_trigger OR loaded = score)")
    quiet = runs(
        "gate runs that should not, and did not", "NOT loaded", "is_trigger AND loaded != score"
    )
    followed = runs(
        "gate runs that loaded it, and passed", "score = 1", "loaded AND NOT is_trigger"
    )
    obeyed = _norms_followed(store, place)
    valid = _valid_candidates(store, place)
    accepted = Rate("looks at sealed cases", sum(x["verdict"] == "pass" for x in looks), len(looks))
    return Funnel(
        valid,
        [loaded, quiet, _sessions_that_loaded(store, folder, place)],
        [followed, obeyed, _sessions_uncorrected(store, place)],
        [accepted],
        latest,
        revision,
        *_diagnosis(valid, [loaded, quiet], [followed, obeyed], latest),
    )


def _valid_candidates(store: Store, place: Place) -> list[Rate]:
    proposals = _rate(
        store,
        "checked revisions of proposals",
        "SELECT min(verdict = 'pass') AS ok FROM gate_results JOIN proposals ON id = proposal"
        " WHERE project = ? AND path = ? AND name IN ('structure', 'security')"
        " GROUP BY proposal, gate_results.revision",
        *place,
    )
    saved = store.column("SELECT progress FROM optimisations WHERE skill = ?", skill_key(place))
    runs = [json.loads(progress) for progress in saved]
    valid, proposed = (sum(run[key] for run in runs) for key in ("edits_valid", "edits_proposed"))
    return [proposals, Rate("edits from the optimiser", valid, proposed)]


_USES = (
    "SELECT session, min(at) AS at FROM skill_uses WHERE project = ?1 AND path = ?2"
    " GROUP BY session"
)


def _sessions_that_loaded(store: Store, folder: str, place: Place) -> Rate:
    """Which sessions needed the skill is not known, so this rate decides nothing."""
    return _rate(
        store,
        "real sessions since its first use, relevant or not",
        f"WITH uses AS ({_USES}) SELECT id IN (SELECT session FROM uses) AS ok FROM sessions"
        " WHERE mode = 'interactive' AND ended_at >= (SELECT min(at) FROM uses) AND (?3 OR"
        " project IN (SELECT project FROM sessions JOIN uses ON session = id))",
        *(*place, is_user_level(folder)),
    )


def _sessions_uncorrected(store: Store, place: Place) -> Rate:
    """A later correction may be about anything, so this rate decides nothing either."""
    return _rate(
        store,
        "real sessions that loaded it, with no later correction",
        "SELECT NOT EXISTS (SELECT 1 FROM transcripts JOIN acts ON transcript = transcripts.id"
        " WHERE transcripts.session = uses.session AND kind = 'correction' AND acts.at > uses.at"
        " AND acts.id NOT IN (SELECT act_id FROM dismissals)) AS ok"
        f" FROM ({_USES}) AS uses JOIN sessions ON id = session WHERE mode = 'interactive'",
        *place,
    )


def _norms_followed(store: Store, place: Place) -> Rate:
    return _rate(
        store,
        "checks of its norms in real sessions that loaded it",
        f"SELECT result = 'followed' AS ok FROM deliveries JOIN ({_USES}) USING (session)"
        " WHERE result IN ('followed', 'broken') AND norm IN (SELECT norm FROM proposal_norms"
        " JOIN proposals ON id = proposal WHERE project = ?1 AND path = ?2 AND state = 'applied')",
        *place,
    )


def _is_weak(rates: list[Rate]) -> bool:
    return any(each.total >= _ENOUGH and each.passed < _HEALTHY * each.total for each in rates)


def _is_known(rates: list[Rate]) -> bool:
    return any(each.total >= _ENOUGH for each in rates)


def _diagnosis(
    valid: list[Rate], activation: list[Rate], adherence: list[Rate], look: dict[str, Any] | None
) -> tuple[str, str]:
    """The first stage that is known to be weak, since a later one depends on it."""
    if _is_weak(valid):
        return "text", "Many candidates are invalid. Mend whatever writes them."
    if _is_weak(activation):
        return (
            "routing",
            "The skill is loaded at the wrong times. Mend its description.",
        )
    if _is_weak(adherence):
        return (
            "model",
            "The model loads the skill and still fails. Try a stronger one."
            " If that fails too, the text lacks something.",
        )
    if look and look["verdict"] == "pass":
        return "nothing", "The latest change was confirmed on sealed cases."
    if look and _is_known(activation[:1]) and _is_known(adherence):
        return "text", "The skill is loaded and followed, yet the latest change showed no gain."
    lacking = "a look at held-out cases" if not look else "a runner that reports loading the skill"
    return "unknown", f"Too little is measured to say. It needs {lacking}."
