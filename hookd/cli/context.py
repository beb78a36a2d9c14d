"""What commands start from: the store, the settings, this project, and shared options."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from hookd.core.home import Home
from hookd.core.project import project_of, root_of
from hookd.hook.switches import exclusions, is_excluded
from hookd.store.database import Store

if TYPE_CHECKING:
    from hookd.config.settings import Settings

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")


def open_store() -> Store:
    """The store, closed when the command ends."""
    return click.get_current_context().with_resource(Store(Home.from_environment()))


def current_settings() -> "Settings":
    from hookd.config.settings import load_settings

    return load_settings(Home.from_environment())


def current_project() -> str:
    return project_of(os.getcwd())


def is_excluded_here(store: Store, project: str) -> bool:
    return is_excluded(exclusions(store.home), project, os.getcwd())


def complete_ids(table: str) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    """Shell completion for an argument that takes an id from `table`."""

    def complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
        with Store(Home.from_environment()) as store:
            return store.column(f"SELECT id FROM {table} WHERE instr(id, ?) = 1 LIMIT 200", typed)

    return complete


def publish(store: Store, settings: "Settings") -> None:
    """Make what was just decided hold from the very next session, daemon or not."""
    from hookd.pipeline.refresh import refresh

    refresh(store, settings)


def project_here(store: Store) -> str:
    """This folder's project, with its checkout remembered and its norms up to date."""
    project, root = current_project(), root_of(os.getcwd())
    if store.value("SELECT project FROM folders WHERE path = ?", root) not in (None, project):
        from hookd.pipeline.placing import note_folder

        note_folder(store, root, project)
        publish(store, current_settings())
    return project
