"""Everything that one command needs to measure one skill: its cases, its runner, its limits."""

import glob
import os
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from hookd.config.evals import EvalsSettings
from hookd.config.validation import validate
from hookd.core.actor import require_person
from hookd.core.errors import HookdError
from hookd.core.files import FileLock, LockBusyError
from hookd.evals.bench import Bench
from hookd.evals.cases import Suite, load_suite
from hookd.evals.hashing import digest
from hookd.evals.runner import Runner, runner_hash
from hookd.evals.versions import Version, skill_key, version_of
from hookd.evals.workspace import Workspaces
from hookd.harnesses.command import anchored
from hookd.safety.redaction import redact
from hookd.skills.places import place_of
from hookd.skills.revision import CASES_FOLDER, Files
from hookd.store import evals
from hookd.store.database import Store

# What is hashed, and so what a registration fixes.
_REGISTERED_SETTINGS = ("runner", "model", "judge", "judge_model", "pass_env")


@dataclass(frozen=True)
class Rig:
    store: Store
    settings: EvalsSettings
    folder: str
    suite: Suite
    metric: str
    workspace: str

    @property
    def skill(self) -> str:
        return skill_key(place_of(self.folder))

    def version(self, files: Files) -> Version:
        named = {os.path.relpath(path, self.folder) for path in self.suite.paths}
        others = {path: files[path] for path in files.keys() - named}
        return version_of(others, self.suite.contents)

    @contextmanager
    def bench(self) -> Iterator[Bench]:
        """One at a time for a skill, so that two commands cannot share out one last look."""
        with ExitStack() as stack:
            try:
                lock = f"{self.store.home.state}/evals/{digest(self.skill)}.lock"
                stack.enter_context(FileLock(lock, patience=0))
            except LockBusyError:
                raise HookdError(
                    f"Another command is measuring {self.folder}.", "Try again when it is done."
                ) from None
            evals.expire_runs(self.store)
            hidden = [*self.suite.paths, Path(self.folder), Path(self.store.home.state).resolve()]
            workspaces = stack.enter_context(closing(Workspaces(hidden, self.suite.contents)))
            runner = Runner(self.settings, self.metric, Path(self.folder).name, workspaces)
            identity = runner_hash(self.settings, self.metric)
            yield Bench(self.store, self.settings, self.skill, identity, runner, workspaces.hash)

    def provenance(self, bench: Bench) -> dict[str, Any]:
        """What a verdict was measured with, and whether the owner registered just that."""
        pair = (self.suite.hash, bench.runner_hash)
        registration = evals.registration_of(self.store, self.skill)
        registered = registration is not None and registration[:2] == pair
        return {"cases_hash": pair[0], "runner_hash": pair[1], "registered": registered}

    def register(self) -> evals.Registration:
        options = {name: getattr(self.settings, name) for name in _REGISTERED_SETTINGS}
        for agent in ("runner", "judge"):
            if redact(options[agent]) != options[agent]:
                raise HookdError(
                    f"The {agent}'s command holds a secret, which hookd will not store.",
                    "Put it in a variable, and name that with --pass-env.",
                )
            options[agent] = anchored(options[agent])
        options |= {"metric": self.metric, "workspace": self.workspace}
        options["cases"] = [str(path) for path in self.suite.paths]
        identity = runner_hash(self.settings, self.metric)
        registration = evals.Registration(self.suite.hash, identity, options)
        evals.register(self.store, self.skill, registration)
        return registration


def set_up(store: Store, settings: EvalsSettings, folder: str, options: Mapping[str, Any]) -> Rig:
    """An option that is not given comes from the skill's registration, and then the settings."""
    chosen = {name: value for name, value in options.items() if value not in (None, ())}
    if registration := evals.registration_of(store, skill_key(place_of(folder))):
        registered = dict(registration.options)
        # A model's name means nothing to another agent.
        for agent, model in (("runner", "model"), ("judge", "judge_model")):
            if anchored(chosen.get(agent, registered[agent])) != registered[agent]:
                del registered[model]
                if "cases" not in chosen:
                    require_person(f"give the registered, sealed cases to another {agent}")
        chosen = registered | chosen
    merged = {name: chosen.get(name, value) for name, value in asdict(settings).items()}
    settings = validate(EvalsSettings, merged, "The options")
    workspace = chosen.get("workspace") and str(Path(chosen["workspace"]).resolve())
    paths = map(Path, chosen.get("cases") or _own_case_files(folder))
    suite = load_suite(paths, has_judge=bool(settings.judge), workspace=workspace or "")
    return Rig(store, settings, folder, suite, chosen.get("metric", "pass"), workspace or "")


def _own_case_files(folder: str) -> list[str]:
    start = f"{glob.escape(folder)}/{CASES_FOLDER}"
    return sorted(glob.glob(f"{start}/evals.json") + glob.glob(f"{start}/*trigger*.json"))
