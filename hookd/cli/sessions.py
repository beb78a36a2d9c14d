"""`hookd sessions` and `hookd score`: sessions, and their scores signal by signal."""

import json
import os
from typing import Any

import click

from hookd.cli.context import (
    complete_ids,
    current_settings,
    json_option,
    open_store,
    project_here,
    publish,
)
from hookd.cli.output import (
    Piece,
    Styled,
    about_file,
    print_json,
    print_json_array,
    print_table,
    say,
    warn,
)
from hookd.core.errors import HookdError
from hookd.core.times import local

_session_argument = click.argument(
    "session_id", metavar="ID", shell_complete=complete_ids("sessions")
)
_ROWS_SHOWN = 30
_ID_SHOWN = 13  # Codex's ids begin with the time, so eight characters are often shared.
_COUNTS = ("human_prompts", "corrections", "interrupts", "rejections", "tool_errors")


@click.group(invoke_without_command=True)
@click.option("--all", "everything", is_flag=True, help="The sessions of every project.")
@click.option(
    "--limit",
    type=click.IntRange(1, 10**9),
    help=f"The latest so many.  [default: {_ROWS_SHOWN}, or all with --json]",
)
@json_option
@click.pass_context
def sessions(context: click.Context, everything: bool, limit: int | None, as_json: bool) -> None:
    """List this project's stored sessions, latest first.

    Example: hookd sessions --all --limit 10
    """
    if context.invoked_subcommand:
        return
    store = open_store()
    where, values = ("", []) if everything else ("WHERE project = ?", [project_here(store)])
    latest = f"ORDER BY ended_at DESC LIMIT {limit or (-1 if as_json else _ROWS_SHOWN)}"
    if as_json:
        chosen = where and f"WHERE session IN (SELECT id FROM sessions {where})"
        query = f"SELECT CAST(document AS BLOB) FROM session_summaries {chosen} {latest}"
        print_json_array(store.stream(query, *values))
        return
    rows = store.rows(f"SELECT * FROM sessions {where} {latest}", *values)
    if not rows:
        say(f"No sessions{'' if everything else ' here'} yet. `hookd scan` reads your history.")
        return
    print_table(
        ["ID", "ENDED", "SCORE", "PROMPTS", "CORR", "INTR", "REJ", "ERR", "WHERE"],
        (
            [
                row["id"][:_ID_SHOWN],
                local(row["ended_at"]),
                _score(row["score"], row["high_friction"]),
                *(str(row[name]) for name in _COUNTS),
                row["harness"] + f", {row['project'].rpartition('/')[2]}" * everything,
            ]
            for row in rows
        ),
    )
    total = store.value(f"SELECT count(*) FROM sessions {where}", *values)
    if total > len(rows):
        say(Styled(f"The latest {len(rows):,} of {total:,}. --limit shows more.", "dim"))


def _score(score: float, is_high: bool) -> Piece:
    return Styled(f"{score:.1f} high", "red") if is_high else f"{score:.1f}"


@sessions.command()
@_session_argument
@json_option
def show(session_id: str, as_json: bool) -> None:
    """Explain a session's score signal by signal, and say which norms it was given.

    Example: hookd sessions show 5af71393
    """
    store = open_store()
    session = store.resolve("sessions", session_id, "session")
    summary = json.loads(
        store.value("SELECT document FROM session_summaries WHERE session = ?", session)
    )
    given = store.rows(
        "SELECT norm AS id, result, action FROM deliveries JOIN norms ON norms.id = norm"
        " WHERE session = ? ORDER BY at, norm",
        session,
    )
    omitted = json.loads(
        store.value("SELECT norms FROM omissions WHERE session = ?", session) or "{}"
    )
    if as_json:
        print_json(summary | {"given": list(map(dict, given)), "omitted": omitted})
        return
    _explain(summary)
    if given:
        say(Styled("\nNorms given", "bold"))
        print_table([], map(list, given))
    for reason, norm_ids in omitted.items():
        if norm_ids:
            say(f"Left out at the start ({reason}): {', '.join(norm_ids)}")


@sessions.command()
@_session_argument
@click.argument("line", type=int)
@click.option("--undo", is_flag=True, help="Count it again.")
def dismiss(session_id: str, line: int, undo: bool) -> None:
    """Mark a detected correction as wrong. The score and the norms' ledgers follow.

    Example: hookd sessions dismiss 5af71393 42
    """
    from hookd.core.actor import require_person
    from hookd.pipeline.summary import dismiss_correction

    require_person("dismiss a correction")
    store, settings = open_store(), current_settings()
    session = store.resolve("sessions", session_id, "session")
    dismiss_correction(store, session, line, settings.friction, undo=undo)
    publish(store, settings)
    score = store.value("SELECT score FROM sessions WHERE id = ?", session)
    say(f"Line {line} {'counts again' if undo else 'no longer counts'}. The score is {score:.1f}.")


@click.command()
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path())
@json_option
def score(files: tuple[str, ...], as_json: bool) -> None:
    """Score transcripts, each on its own, and store nothing.

    Example: hookd score ~/.claude/projects/*/*.jsonl
    """
    from hookd.pipeline.summary import summarise_file

    settings = current_settings().friction
    summaries = []
    for file in files:
        try:
            summaries.append(summarise_file(os.path.abspath(file), settings))
        except HookdError as error:
            warn(f"hookd: {about_file(file, str(error))}")
    if as_json:
        print_json(summaries)
    for number, summary in enumerate([] if as_json else summaries):
        if number:
            say()
        _explain(summary)
    if len(summaries) < len(files):
        raise SystemExit(1)


def _explain(summary: dict[str, Any]) -> None:
    say(Styled(summary["transcript"], "bold"))
    say(f"{summary['harness']} session {summary['session_id']}, {summary['mode']}")
    counts = summary["counts"] | {"skipped_lines": summary["skipped_lines"]}
    seen = [f"{name.replace('_', ' ')} {count}" for name, count in counts.items() if count]
    say("Score ", _score(summary["score"], summary["high_friction"]), ". ", ", ".join(seen))
    if summary["skills"]:
        say(f"Skills: {', '.join(summary['skills'])}")
    if summary["signals"]:
        print_table(["LINE", "SIGNAL", "POINTS", "QUOTE"], map(_signal, summary["signals"]))


def _signal(signal: dict[str, Any]) -> list[Piece]:
    cues = ["cues: " + ", ".join(signal["cues"])] if "cues" in signal else []
    notes = [signal.get("note"), "in another file" * ("transcript" in signal), *cues]
    note = "; ".join(filter(None, notes))
    quote = signal["quote"] + (f" [{note}]" if note else "")
    return [str(signal["line"]), signal["kind"], f"{signal['points']:.2f}", quote]
