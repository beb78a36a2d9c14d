from hookd.harnesses.locations import find_transcripts, subagent_transcripts, transcript_roots
from tests.harnesses.reading_rows import write


def test_roots_are_the_folders_that_exist_under_each_harnesss_home(
    user_home, tmp_path, monkeypatch
):
    roots = [tmp_path / "c/projects", user_home / ".codex/sessions", tmp_path / ".gemini/tmp"]
    for root in roots:
        root.mkdir(parents=True)
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "c"))
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    assert transcript_roots() == [str(root) for root in roots]


def test_each_candidate_is_found_once_despite_links_and_missing_paths(tmp_path):
    wanted = [write(tmp_path, name=name) for name in ("a.jsonl", "b/c.json", "named.txt")]
    for name in ("a.meta.json", "b/notes.txt", "b/tool-results/d.json"):
        write(tmp_path, name=name)
    (tmp_path / "b/loop").symlink_to(tmp_path)
    found = find_transcripts([tmp_path, tmp_path / "gone", wanted[0], wanted[2]])
    assert [path for path, _ in found] == wanted


def test_subagents_files_are_found_beside_their_parents(tmp_path):
    families = {
        "p/abc.jsonl": "p/abc/subagents/agent-1.jsonl",
        "chats/session-2026-03-01T09-00-cba6f60c.jsonl": "chats/cba6f60c-ac44/child.jsonl",
    }
    write(tmp_path, name="chats/0123abcd-ac44/stranger.jsonl")
    for parent, child in families.items():
        expected = [write(tmp_path, name=child)]
        assert subagent_transcripts(write(tmp_path, name=parent)) == expected
