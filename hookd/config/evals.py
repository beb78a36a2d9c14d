"""Settings for the behavioural gates and the optimiser."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class EvalsSettings(Section):
    runner: str = ""
    model: str = ""
    judge: str = ""
    judge_model: str = ""
    teacher: str = ""
    teacher_model: str = ""
    pass_env: tuple[str, ...] = ()
    repeats: int = field(default=3, metadata={"ge": 1, "le": 20})
    max_looks: int = field(default=5, metadata={"ge": 1})
    jobs: int = field(default=4, metadata={"ge": 1, "le": 64})
    timeout_seconds: float = field(default=300, metadata={"gt": 0})
    max_runs: int = field(default=2000, metadata={"ge": 1})
    max_minutes: float = field(default=120, metadata={"gt": 0, "le": 100_000})
    max_cost: float = field(default=20, metadata={"gt": 0})
