import os
import shutil
import subprocess
import time

import pytest
import skills_ref

from hookd.core.errors import HookdError
from hookd.pipeline.scan import scan
from hookd.skills import wrapping
from hookd.skills.inventory import find_skill, installed_skills
from hookd.skills.revision import MAX_FILES, current_revision, read_files
from hookd.skills.upstream import drift
from hookd.skills.usage import uses_of
from hookd.store.database import Store
from tests.skills.making import DEFAULTS, approved, extended, loads, make_skill, released, text
from tests.transcripts import write_session

PLUGIN = ".claude/plugins/cache/market/tools"


def test_each_harnesss_skills_are_found_once_from_a_subfolder(skill, repo, user_home):
    shared = make_skill(user_home / ".agents/skills/notes")
    (user_home / ".claude/skills").mkdir(parents=True)
    (user_home / ".claude/skills/notes").symlink_to(shared)
    make_skill(user_home / PLUGIN / "2.0/skills/pdf")
    make_skill(user_home / PLUGIN / "1.0/skills/pdf")
    (user_home / PLUGIN / "1.0/.orphaned_at").touch()
    make_skill(user_home / ".codex/skills/.system/plan")
    make_skill(repo / ".gemini/skills/draw")
    (repo / "src").mkdir()
    assert {each.name: each.harnesses for each in installed_skills("src")} == {
        "deploy": ("claude",),
        "draw": ("gemini",),
        "notes": ("claude", "codex", "gemini"),
        "tools:pdf": ("claude",),
        "plan": ("codex",),
    }
    assert "/2.0/" in find_skill("pdf").folder


def test_a_name_that_fits_two_skills_is_refused(skill, user_home):
    assert find_skill("deploy") == find_skill(".claude/skills/deploy/SKILL.md")
    make_skill(user_home / ".claude/skills/deploy")
    with pytest.raises(HookdError, match="More than one"):
        find_skill("deploy")


def test_litter_pipes_and_links_are_no_part_of_a_revision(skill, user_home):
    before = current_revision(str(skill))
    (skill / "__pycache__").mkdir()
    (skill / "__pycache__/a.pyc").touch()
    (skill / "config").symlink_to(user_home / ".gitconfig")
    os.mkfifo(skill / "pipe")
    assert current_revision(str(skill)) == before


def test_a_folder_too_large_to_be_a_skill_is_refused(skill):
    for number in range(MAX_FILES):
        (skill / str(number)).touch()
    with pytest.raises(HookdError, match="limit"):
        read_files(str(skill))


@pytest.fixture
def store(home):
    """With the real clock, since a file's change time cannot be set."""
    with Store(home) as opened:
        yield opened


def session_loading(folder, name, cwd, row, at=None):
    write_session(folder, name, cwd, row, "Deploy it", at=at or time.time())
    time.sleep(0.02)  # the file system's clock is coarser than the process's


def test_each_session_keeps_the_revision_that_it_loaded(store, skill, repo, tmp_path):
    logs, old = tmp_path / "logs", current_revision(str(skill))
    session_loading(logs, "before the file", repo, loads(skill), at=time.time() - 60)
    session_loading(logs, "read at once", repo, loads(skill))
    scan(store, DEFAULTS, [str(logs)])
    session_loading(logs, "read after the release", repo, loads(skill))
    new = released(store, extended(store, skill)).result
    session_loading(logs, "after", repo, loads(skill))
    for _ in range(2):
        scan(store, DEFAULTS, [str(logs)])
        assert uses_of(store, str(skill)) == {None: 1, old: 2, new: 1}


def test_a_revision_is_unknown_after_an_edit_that_hides_its_date(store, skill, repo, tmp_path):
    session_loading(tmp_path / "logs", "one", repo, loads(skill))
    make_skill(skill, text("Edited."))
    os.utime(skill / "SKILL.md", (0, 0))
    scan(store, DEFAULTS, [str(tmp_path / "logs")])
    assert uses_of(store, str(skill)) == {None: 1}


@pytest.fixture
def upstream(repo, user_home):
    content = text("A secret recipe.", "pdf", "Makes portable documents.")
    return make_skill(user_home / PLUGIN / "1.0/skills/pdf", content)


def wrap(store, name="pdf"):
    return wrapping.wrap(store, find_skill(name), "Run `qpdf --check`", "No errors")


def test_a_wrapper_pins_its_upstream_and_copies_none_of_it(store, upstream, user_home):
    folder = user_home / ".claude/skills/pdf-checked"
    assert released(store, wrap(store)).gates["upstream"].verdict == "pass"
    written = (folder / "SKILL.md").read_text()
    assert current_revision(str(upstream)) in written and "`tools:pdf`" in written
    assert "recipe" not in written and "portable" not in written
    assert skills_ref.validate(folder) == []


def test_drift_is_flagged_until_the_wrapper_is_pinned_again(store, upstream, user_home):
    folder = released(store, wrap(store)).folder
    shutil.rmtree(upstream.parents[1])
    assert "no longer installed" in drift(read_files(folder), folder)
    make_skill(user_home / PLUGIN / "2.0/skills/pdf")
    assert "has changed" in drift(read_files(folder), folder)
    released(store, wrap(store))
    assert drift(read_files(folder), folder) == ""


def test_drift_before_approval_fails_a_static_gate(store, upstream):
    proposal = wrap(store)
    make_skill(upstream)
    with pytest.raises(HookdError, match="upstream"):
        approved(store, proposal)


def test_a_skill_that_no_agent_may_call_gets_a_patch_for_its_owner(store, upstream):
    content = text(name="pdf", extra="disable-model-invocation: true\n").replace(b"\n", b"\r\n")
    make_skill(upstream, content)
    why, diff = wrap(store)
    assert why == "only a person may start it"
    assert (upstream / "SKILL.md").read_bytes() == content
    subprocess.run(["git", "apply"], input=diff.encode(), cwd=upstream, check=True)
    assert (upstream / "SKILL.md").read_bytes().endswith(b"Expected result: No errors.\r\n")


def test_a_skill_that_no_harness_loads_gets_a_patch_too(store, repo, tmp_path):
    assert "no harness" in wrap(store, str(make_skill(tmp_path / "loose"))).why
