"""Runs one case with one version of a skill, in a fresh context, and scores it."""

import os
import threading
from dataclasses import dataclass
from typing import NamedTuple

from hookd.config.evals import EvalsSettings
from hookd.core.errors import HookdError
from hookd.evals import judging
from hookd.evals.casefile import Check
from hookd.evals.cases import Case
from hookd.evals.checking import calls_obey, holds, is_among
from hookd.evals.hashing import digest, script_hashes
from hookd.evals.versions import Version
from hookd.evals.workspace import Workspaces
from hookd.harnesses import headless
from hookd.harnesses.command import anchored
from hookd.harnesses.headless import AgentError
from hookd.harnesses.job import Answer, Job
from hookd.harnesses.locations import HARNESSES
from hookd.harnesses.process import run_process
from hookd.safety.redaction import redact
from hookd.skills.revision import write_files
from hookd.store.evals import Run

_OUTPUT_KEPT = 1500
_NOT_RUNNABLE = (126, 127)
_REPORT_REMEDY = "A command can report what it did in the file $HOOKD_REPORT; see docs/evals.md."


class Trial(NamedTuple):
    version: Version
    case: Case
    repeat: int


class Attempt(NamedTuple):
    run: Run
    costs: tuple[float | None, ...] = ()


def runner_hash(settings: EvalsSettings, metric: str) -> str:
    """Covers all that steers the agents. A harness's update and a renewed key do not count."""
    agents = [
        agent if agent in HARNESSES else (command := anchored(agent), script_hashes(command))
        for agent in (settings.runner, settings.judge)
    ]
    variables = sorted(redact(f"{name}={os.environ.get(name)}") for name in settings.pass_env)
    return digest(agents, settings.model, settings.judge_model, variables, metric)


def scored(case: Case, results: list[bool], answer: Answer, metric: str) -> Run:
    """Only a training case's output is kept, since only the optimiser needs it."""
    score = float(all(results)) if metric == "pass" else sum(results) / len(results)
    if case.split != "train":
        return Run(score, answer.loaded_skill)
    failed = tuple(place for place, result in enumerate(results) if not result)
    output = redact(answer.text[: 2 * _OUTPUT_KEPT])[:_OUTPUT_KEPT]
    return Run(score, answer.loaded_skill, output, failed)


@dataclass(frozen=True)
class Runner:
    settings: EvalsSettings
    metric: str
    skill_name: str
    workspaces: Workspaces

    def __call__(self, trial: Trial, stop: threading.Event) -> Attempt:
        try:
            return self._attempt(trial, stop)
        except AgentError as error:
            if trial.case.split != "held_out" or not error.has_quote:
                raise HookdError(f"Case {trial.case.id}: {error}", error.remedy) from None
            if not stop.is_set():
                # What it said may quote the sealed case. A broken runner says it again to this.
                self._attempt(trial._replace(case=_PROBE), stop)
            message = f"Case {trial.case.id}: {error.without_quote} What it said stays sealed."
            raise HookdError(message, error.remedy) from None

    def _attempt(self, trial: Trial, stop: threading.Event) -> Attempt:
        settings, case = self.settings, trial.case
        with headless.scratch_folder() as scratch:
            skill = scratch / "skill" / self.skill_name if trial.version.files else None
            if skill:
                write_files(str(skill), trial.version.files)
            job = Job(
                *(case.prompt, scratch, settings.model, skill),
                *(case.allowed, case.denied, settings.pass_env),
            )
            self.workspaces.fill(job.workspace, case)
            answer = headless.run(settings.runner, job, timeout=settings.timeout_seconds, stop=stop)
            if case.should_trigger is not None:
                if answer.loaded_skill is None:
                    raise self._silent("whether it loaded the skill")
                right = answer.loaded_skill == case.should_trigger
                return Attempt(Run(float(right), answer.loaded_skill), (answer.cost,))
            self._refuse_denials(case, answer)
            costs = [answer.cost]
            results = [self._check(check, job, answer, stop, costs) for check in case.checks]
        return Attempt(scored(case, results or [True], answer, self.metric), tuple(costs))

    def _silent(self, about: str) -> AgentError:
        return AgentError(self.settings.runner, f"it does not say {about}", "", _REPORT_REMEDY)

    def _refuse_denials(self, case: Case, answer: Answer) -> None:
        for call in answer.calls or ():
            if call.outcome == "denied" and not is_among(call, case.denied):
                raise AgentError(
                    self.settings.runner,
                    f"it was denied a {call.kind} call that the case does not expect",
                    call.command or " ".join(call.paths) or call.name,
                    "Add the tool to the case's `allowed_tools`, or to its `denied_tools`.",
                )

    def _check(
        self,
        check: Check,
        job: Job,
        answer: Answer,
        stop: threading.Event,
        costs: list[float | None],
    ) -> bool:
        settings = self.settings
        if check.judge:
            reply = headless.ask(
                settings.judge,
                judging.question(job.prompt, answer.text, check.judge),
                timeout=settings.timeout_seconds,
                model=settings.judge_model,
                stop=stop,
            )
            costs.append(reply.cost)
            return judging.passed(settings.judge, reply.text)
        if check.tool_calls:
            if answer.calls is None:
                raise self._silent("which tools it called")
            return calls_obey(check.tool_calls, answer.calls, job.workspace)
        if check.command:
            return self._succeeds(check.command, job, answer, stop)
        return holds(check, answer.text, job.workspace)

    def _succeeds(self, command: str, job: Job, answer: Answer, stop: threading.Event) -> bool:
        try:
            done = run_process(
                ["/bin/sh", "-c", command],
                stdin=answer.text,
                cwd=job.workspace,
                env=headless.environment(job),
                timeout=self.settings.timeout_seconds,
                stop=stop,
            )
        except HookdError as error:
            raise AgentError("command", str(error), command, "Mend the check.") from None
        # `./script` may be the agent's to write. A program missing from PATH is not its fault.
        if done.status in _NOT_RUNNABLE and not command.startswith("./"):
            raise AgentError("command", "it could not be run", done.stderr, "Mend the check.")
        return not done.status


_PROBE = Case("probe", "Reply with the word OK.", allowed=())
