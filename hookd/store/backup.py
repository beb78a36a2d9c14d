"""Backups, and the copy of the person's decisions that is kept between them."""

import sqlite3

from hookd.core.home import Home


def mirror_decisions(connection: sqlite3.Connection, home: Home) -> None:
    """Called with the write lock held, after a decision is committed."""
