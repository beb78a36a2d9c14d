"""Run an agent once, in a fresh context: Claude Code, Codex, Gemini CLI or any command."""

import os
import shutil
import tempfile
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.harnesses import command
from hookd.harnesses.claude import headless as claude
from hookd.harnesses.codex import headless as codex
from hookd.harnesses.gemini import headless as gemini
from hookd.harnesses.job import Answer, Job, Launch
from hookd.harnesses.process import run_process
from hookd.safety.redaction import excerpt, redact

_Driver = tuple[Callable[[Job], Launch], Callable[[str, Job], Answer]]
_DRIVERS: dict[str, _Driver] = {
    "claude": (claude.launch, claude.read),
    "codex": (codex.launch, codex.read),
    "gemini": (gemini.launch, gemini.read),
}
_HARMLESS_VARIABLES = ("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "SHELL")
_REMEDY = "Check that it is installed and signed in, and that it answers when you run it yourself."
_COMMAND_REMEDY = "It runs in a scratch folder, so name the files that it needs by full path."
_GARBLED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


class AgentError(HookdError):
    """`cause` is in hookd's words. `said` is in the agent's, and so may quote the prompt."""

    def __init__(self, agent: str, cause: str, said: str = "", remedy: str = _REMEDY) -> None:
        self.without_quote = f"`{excerpt(agent, 80)}` failed: {cause}."
        quote = " ".join(redact(said[-4000:]).split())[-300:]
        self.has_quote = bool(quote)
        super().__init__(self.without_quote + (f' It said: "{quote}"' if quote else ""), remedy)


class Reply(NamedTuple):
    text: str
    cost: float | None
    """In US dollars, or None where the agent does not say."""


def ask(
    agent: str, prompt: str, *, timeout: float, model: str = "", stop: threading.Event | None = None
) -> Reply:
    """One answer from an agent with no tools and no hooks, which leaves no transcript.

    A command keeps the person's environment, where its own login is.
    """
    with scratch_folder() as scratch:
        inherited = {} if agent in _DRIVERS else os.environ
        job = Job(prompt, scratch, model)
        answer = run(agent, job, timeout=timeout, stop=stop, inherited=inherited)
    if not answer.text.strip() or "\0" in answer.text or "\ufffd" in answer.text.lstrip()[:1]:
        raise AgentError(agent, "its answer is empty or is not text")
    return Reply(answer.text.strip(), answer.cost)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="hookd-run-", ignore_cleanup_errors=True) as folder:
        scratch = Path(folder).resolve()
        for name in ("work", "home", "tmp"):
            (scratch / name).mkdir()
        yield scratch


def environment(job: Job) -> dict[str, str]:
    """All that a run inherits. With no home, it finds no key for git, ssh or a cloud."""
    own = {"HOME": str(job.home), "TMPDIR": str(job.scratch / "tmp"), "HOOKD_DISABLE": "1"}
    passed = (*_HARMLESS_VARIABLES, *job.pass_env)
    return own | {name: os.environ[name] for name in passed if name in os.environ}


def run(
    agent: str,
    job: Job,
    *,
    timeout: float,
    stop: threading.Event | None = None,
    inherited: Mapping[str, str] | None = None,
) -> Answer:
    """Raises AgentError unless the agent ran to its end and said so."""
    launch, read = _DRIVERS.get(agent) or (partial(command.launch, agent), command.read)
    try:
        if agent in _DRIVERS and not shutil.which(agent):
            raise HookdError("it is not on PATH")
        start = launch(job)
        env = {**environment(job), **(inherited or {}), **start.env, "HOOKD_DISABLE": "1"}
        done = run_process(
            start.command, stdin=job.prompt, cwd=job.workspace, env=env, timeout=timeout, stop=stop
        )
    except HookdError as error:
        raise AgentError(agent, str(error)) from None
    # A harness gives its reason for failing on stdout, so that is read before its status.
    try:
        answer = read(done.stdout, job)
    except HookdError as error:
        raise AgentError(agent, "it reported an error", str(error)) from None
    except _GARBLED:
        answer = None
    if done.status:
        remedy = _REMEDY if agent in _DRIVERS else _COMMAND_REMEDY
        raise AgentError(agent, f"it exited with status {done.status}", done.stderr, remedy)
    if answer is None:
        raise AgentError(agent, "its output could not be understood")
    return answer._replace(text=answer.text.encode(errors="replace").decode())
