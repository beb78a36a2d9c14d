"""Behaviour that tests/real observed in the harnesses, kept in the default run."""

from pathlib import Path

from hookd.pipeline.refresh import maintain

RECORDED = Path(__file__).parent.parent / "recorded/gemini"


def test_gemini_gets_the_norms_again_once_after_each_compression(world, tmp_path):
    world.add("Use pnpm, not npm")
    transcript = tmp_path / "session.jsonl"

    def told_after(recording):
        with transcript.open("ab") as file:
            file.write((RECORDED / recording).read_bytes())
        return world.told("BeforeAgent", harness="gemini", transcript_path=transcript, prompt="Go")

    assert "pnpm" in world.told(harness="gemini")
    recordings = ["plain.jsonl", "compact.jsonl", "reject_plain.jsonl", "compact.jsonl"]
    assert ["pnpm" in told_after(name) for name in recordings] == [False, True, False, True]


def test_agents_md_covers_a_norm_for_claude_code_until_a_claude_md_appears(world):
    world.add("Use pnpm, not npm")
    (world.repo / "AGENTS.md").write_text("- Use pnpm, not npm\n")
    maintain(world.store, world.settings)
    assert world.told() == ""
    (world.repo / "CLAUDE.md").write_text("- Be brief\n")
    assert "pnpm" in world.told()
