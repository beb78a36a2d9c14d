import subprocess

import pytest

from hookd.config.settings import Settings
from hookd.core.home import Home
from hookd.pipeline.refresh import refresh
from hookd.store.database import Store
from hookd.store.decisions import add_norm
from hookd.store.norms import get_norm, norms_for
from hookd.store.team import get_team, shared_norms
from hookd.team import membership
from hookd.team.overview import overview
from hookd.team.sync import settle_team, sync

PROJECT = "example.com/acme/app"


class Member:
    """One person's machine."""

    def __init__(self, store, url, name):
        self.store = store
        self.settings = Settings()
        membership.join(
            store, self.settings.team, str(url), project=PROJECT, branch="hookd-team", member=name
        )

    @property
    def team(self):
        return get_team(self.store, None)

    @property
    def shared(self):
        return {each.action: each for each in shared_norms(self.store, self.team)}

    def add(self, action, project=PROJECT):
        norm_id = add_norm(self.store, project, action)
        refresh(self.store, self.settings)
        return get_norm(self.store, norm_id)

    def share(self, action):
        norm = self.add(action)
        membership.share(self.store, self.team, norm, everywhere=False)
        return norm

    def work(self):
        """Have one more agent session."""
        number = self.store.value("SELECT count(*) FROM sessions")
        session = {"id": f"session-{number}", "project": PROJECT, "mode": "interactive"}
        blank = dict.fromkeys(("harness", "cwd", "transcript", "git_commit"), "")
        times = dict.fromkeys(("started_at", "ended_at"), self.store.now() + number)
        self.store.put("sessions", session | blank | times)

    def vote(self, action, up=True):
        return membership.vote(self.store, self.team, self.shared[action], up)

    def choose(self, action, accepted=True):
        membership.choose(self.store, self.shared[action], accepted)

    def trust(self, trusted=True):
        membership.trust(self.store, self.team, trusted)

    def sync(self):
        return sync(self.store, self.settings.team)

    def given(self, project=PROJECT):
        refresh(self.store, self.settings)
        if self.store.value("SELECT 1 FROM teams"):
            settle_team(self.store, self.team.name, self.settings.team)
            refresh(self.store, self.settings)
        return sorted(norm.action for norm in norms_for(self.store, project) if norm.live)

    def status(self, action):
        self.given()
        listed = overview(self.store, self.team, self.settings.team)
        return next(each for each in listed if each["action"] == action)


@pytest.fixture
def remote(tmp_path):
    folder = tmp_path / "our norms.git"
    subprocess.run(["git", "init", "-q", "--bare", folder], check=True)
    return folder


@pytest.fixture
def member(tmp_path, remote, clock):
    stores = []

    def join(name):
        folder = str(tmp_path / f"machine-{len(stores)}")
        stores.append(Store(Home(folder, folder), clock))
        return Member(stores[-1], remote, name)

    yield join
    for store in stores:
        store.connection.close()
