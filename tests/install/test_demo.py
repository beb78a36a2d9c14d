import re


def test_the_demo_learns_delivers_sees_a_death_and_leaves_nothing(hookd, tmp_path, user_home):
    said = hookd("demo", env={"TMPDIR": str(tmp_path)}).stdout
    _, sessions, norms, delivery, alive, dead = re.split(r"^\d\. ", said, flags=re.MULTILINE)
    assert all(f"demo-{name}" in sessions for name in ("claude", "codex", "gemini"))
    assert re.search(r" high .*pnpm", norms)
    assert "Never edit files in src/generated" in delivery
    assert "Healthy" in alive
    assert "died" in dead
    assert list(tmp_path.iterdir()) == []
    assert [path.name for path in user_home.iterdir()] == [".gitconfig"]
