"""The configuration file."""

from dataclasses import dataclass, field

from hookd.config.daemon import DaemonSettings
from hookd.config.evals import EvalsSettings
from hookd.config.friction import FrictionSettings
from hookd.config.health import HealthSettings
from hookd.config.norms import DeliverySettings, RetentionSettings
from hookd.config.section import Section
from hookd.config.skills import SkillsSettings
from hookd.config.team import TeamSettings
from hookd.core.errors import HookdError
from hookd.core.home import Home

_MAX_CHARACTERS = 1_000_000


@dataclass(frozen=True)
class Settings(Section):
    friction: FrictionSettings = field(default_factory=FrictionSettings)
    delivery: DeliverySettings = field(default_factory=DeliverySettings)
    retention: RetentionSettings = field(default_factory=RetentionSettings)
    daemon: DaemonSettings = field(default_factory=DaemonSettings)
    health: HealthSettings = field(default_factory=HealthSettings)
    team: TeamSettings = field(default_factory=TeamSettings)
    skills: SkillsSettings = field(default_factory=SkillsSettings)
    evals: EvalsSettings = field(default_factory=EvalsSettings)


def load_settings(home: Home) -> Settings:
    try:
        with open(home.config, encoding="utf-8-sig") as file:
            text = file.read(_MAX_CHARACTERS + 1)
    except FileNotFoundError:
        return Settings()
    except UnicodeDecodeError:
        raise HookdError(f"{home.config} is not UTF-8 text.", "Save it as UTF-8.") from None
    if len(text) > _MAX_CHARACTERS:
        raise HookdError(f"{home.config} is over the limit of {_MAX_CHARACTERS:,} characters.")
    return parse_settings(text, home.config)


def parse_settings(text: str, source: str) -> Settings:
    import tomllib

    try:
        tables = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise HookdError(f"{source} is not valid TOML: {error}.") from None
    if all(table == {} and name in Settings.__annotations__ for name, table in tables.items()):
        return Settings()

    from hookd.config.validation import validate

    return validate(Settings, tables, source)
