import json

import pytest

from tests.evals.parts import HEAD


@pytest.fixture
def skill(tmp_path):
    folder = tmp_path / "my skills" / "notes"
    folder.mkdir(parents=True)
    (folder / "SKILL.md").write_text(HEAD + "Be brief.\n")
    return folder


@pytest.fixture
def cases_file(tmp_path):
    def write(evals, name="cases.json", **more):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps({"evals": evals, **more}))
        return path

    return write
