import pytest

from tests.skills.making import make_skill


@pytest.fixture
def skill(repo):
    return make_skill(repo / ".claude/skills/deploy")
