import re
import shlex
import tomllib
from dataclasses import asdict
from pathlib import Path

import click
import pytest

from hookd.config.settings import Settings, parse_settings
from tests.cli.manual import commands, manual

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
COMMANDS = {context.command_path: context.command for context in commands()}


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text() == manual(), "see tests/cli/manual.py"


def assert_exists(line):
    words = shlex.split(line, comments=True)
    path = "hookd"
    for word in words[1:]:
        if not isinstance(COMMANDS[path], click.Group) or not re.fullmatch(r"[a-z][a-z-]*", word):
            break
        path += f" {word}"
        assert path in COMMANDS, line
    known = {name for p in COMMANDS[path].params for name in (*p.opts, *p.secondary_opts)}
    assert {word for word in words if re.fullmatch(r"--[a-z-]+", word)} <= known | {"--help"}, line


@pytest.mark.parametrize("path", COMMANDS)
def test_every_command_has_an_example_that_exists(path):
    example = COMMANDS[path].help.partition("Example:")[2]
    assert "hookd" in example
    for line in re.findall(r"\bhookd [^&|\n)]*", example):
        assert_exists(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_docs_name_only_commands_and_pages_that_exist(page):
    text = page.read_text()
    for line in re.findall(r"`(hookd [a-z][^`|&\n]*)`", text):
        assert_exists(line)
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_the_default_configuration_shows_every_key_at_its_default():
    text = (ROOT / "config/default.toml").read_text()
    assert parse_settings(text, "default") == Settings()
    uncommented = re.sub(r"(?m)^# (\w+ = )", r"\1", text)
    assert parse_settings(uncommented, "default") == Settings()
    keys = {name: set(table) for name, table in tomllib.loads(uncommented).items()}
    assert keys == {name: set(table) for name, table in asdict(Settings()).items()}


@pytest.mark.parametrize("path", [p for p in COMMANDS if isinstance(COMMANDS[p], click.Group)])
def test_help_cuts_no_summary(hookd, path):
    shown = hookd(*path.split()[1:], "--help", env={"COLUMNS": "60"}).stdout
    assert "..." not in shown.partition("Commands:")[2]
