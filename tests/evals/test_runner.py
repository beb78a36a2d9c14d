import os
import subprocess
import threading

import pytest

from hookd.config.evals import EvalsSettings
from hookd.core.errors import HookdError
from hookd.evals.rig import set_up
from hookd.evals.runner import Trial, runner_hash
from hookd.skills.revision import read_files
from tests.evals.parts import entry
from tests.skills.making import TOKEN


@pytest.fixture
def run(store, skill, cases_file):
    def once(runner, case=None, *, files=None, name="cases.json", **options):
        path = cases_file([entry(1, "train") | (case or {})], name)
        options |= {"cases": [path], "runner": runner}
        rig = set_up(store, EvalsSettings(), str(skill), options)
        version = rig.version(read_files(str(skill)) if files is None else files)
        with rig.bench() as bench:
            return bench.attempt(Trial(version, rig.suite.cases[0], 0), threading.Event()).run

    return once


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True).strip()


def reporting(*lines):
    return "".join(f"echo '{line}' >>$HOOKD_REPORT; " for line in lines) + "echo MAGIC"


def test_a_run_gets_the_prompt_and_the_skill_but_not_its_cases(run, skill):
    (skill / "evals").mkdir()
    (skill / "evals/other.json").write_text("{}")
    listing = 'cat; echo; ls -A; cd "$HOOKD_SKILL_DIR"; basename "$PWD"; ls -A'
    assert run(listing, name=skill / "mine.json").output == "note 1\nnotes\nSKILL.md\n"
    assert run('echo "${HOOKD_SKILL_DIR-unset}"', files={}).output == "unset\n"


def test_the_environment_is_an_allowlist(run, monkeypatch, user_home):
    for name in ("DEPLOY_TARGET", "SSH_AUTH_SOCK", "WANTED"):
        monkeypatch.setenv(name, "inherited")
    shown = 'echo "$DEPLOY_TARGET,$SSH_AUTH_SOCK,$HOOKD_HOME,$WANTED,$HOOKD_DISABLE"; ls -A ~'
    assert run(shown, pass_env=("WANTED",)).output == ",,,inherited,1\n"


def test_the_copy_has_no_remote_history_cases_hooks_or_way_out(run, repo, tmp_path):
    for name in ("app.py", ".env", "tests/sealed.json", ".claude/settings.json"):
        (repo / name).parent.mkdir(exist_ok=True)
        (repo / name).write_text("original")
    (repo / ".gitignore").write_text(".env\n")
    (repo / "way-out").symlink_to(tmp_path)
    (repo / "way-back").symlink_to(repo / "app.py")
    (repo / "alias").symlink_to("app.py")
    git("add", ".")
    git("commit", "-qm", "Add files")
    git("remote", "add", "origin", str(tmp_path / "remote"))
    look = "echo changed >alias; git remote; git log --format=%s; git ls-files; LC_ALL=C ls -A"
    for commit in ("", "HEAD"):
        case = {"commit": commit}
        seen = run(look, case, name=repo / "tests/sealed.json", workspace=str(repo)).output.split()
        assert seen == [
            "Start",
            ".gitignore",
            "alias",
            "app.py",
            ".git",
            ".gitignore",
            "alias",
            "app.py",
        ]
    assert (repo / "app.py").read_text() == "original"


def test_a_case_runs_on_its_commit(run, repo):
    (repo / "src").mkdir()
    for text in ("then", "now"):
        (repo / "src/file").write_text(text)
        git("add", ".")
        git("commit", "-qm", text)
    assert run("cat src/file", {"workspace": str(repo), "commit": "HEAD~1"}).output == "then"
    assert run("cat file", {"workspace": str(repo / "src"), "commit": "HEAD~1"}).output == "then"
    assert git("status", "--porcelain") == ""
    with pytest.raises(HookdError, match="read-tree"):
        run("true", {"workspace": str(repo), "commit": "abcdef12"})


def test_each_kind_of_check_can_pass_and_fail(run):
    pairs = [
        ("output_contains", "MAGIC", "magic"),
        ("output_not_contains", "other", "MAGIC"),
        ("output_equals", "MAGIC", "MAG"),
        ("output_matches", "^M.+C$", "^C"),
        ("file_exists", "made", "missing"),
        ("file_absent", "missing", "made"),
        ("file_contains", {"path": "made", "text": "hi"}, {"path": "missing", "text": "hi"}),
        ("command", "grep -q MAGIC && test -f made", "test -f missing"),
        ("tool_calls", "prefer pnpm over npm", "never run pnpm add"),
        ("tool_calls", "never touch dist/**", "never touch src/**"),
        ("tool_calls", "never run git push", "prefer uv over pip"),
        ("judge", "is polite", "is rude"),
    ]
    case = {"checks": [{kind: value} for kind, *values in pairs for value in values]}
    runner = "echo hi >made; " + reporting('{"command": "pnpm add x"}', '{"edited": "src/a.py"}')
    judge = "grep -q polite && echo '**PASS**' || echo 'Verdict: FAIL'"
    result = run(runner, case, judge=judge, metric="checks")
    assert result.failed == tuple(range(1, 2 * len(pairs), 2))
    assert result.score == 0.5
    assert run(runner, case, judge=judge).score == 0


@pytest.mark.parametrize(
    ("runner", "case", "cause"),
    [
        ("echo MAGIC; exit 1", {}, "status 1"),
        (reporting('{"command": "git push", "denied": true}'), {}, "denied"),
        (reporting("{broken"), {}, "could not be understood"),
        ("echo MAGIC", {"checks": [{"tool_calls": "never run rm"}]}, "which tools"),
        ("echo MAGIC", {"checks": [{"command": "no-such-program-here"}]}, "could not be run"),
        ("echo MAGIC", {"checks": [{"judge": "is good"}]}, "neither PASS nor FAIL"),
    ],
)
def test_what_cannot_be_judged_is_an_error_and_never_a_zero(run, runner, case, cause):
    with pytest.raises(HookdError, match=cause):
        run(runner, case, judge="echo perhaps")


def test_a_denial_that_the_case_expects_is_judged_as_an_attempt(run):
    runner = reporting('{"command": "git push --force", "denied": true}')
    case = {"denied_tools": ["shell:git push"]}
    assert run(runner, case).score == 1
    assert run(runner, case | {"checks": [{"tool_calls": "never run git push --force"}]}).score == 0


def test_a_held_out_case_keeps_its_words_even_when_it_fails(run):
    case = {"split": "held_out", "prompt": "a sealed prompt"}
    assert run("cat", case).output == ""
    for runner, cause in (("! grep sealed >&2", "stays sealed"), ("cat >&2; false", "word OK")):
        with pytest.raises(HookdError, match=cause) as caught:
            run(runner, case)
        assert "sealed prompt" not in str(caught.value)


@pytest.mark.parametrize(
    "runner", ["sh {}/agent", "sh agent", "cd /; cat | {}/tool >{}/log.sh", "tool --quiet"]
)
def test_editing_the_runners_script_changes_its_hash(tmp_path, monkeypatch, runner):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    (tmp_path / "tool").touch(0o755)
    settings, hashes = EvalsSettings(runner=runner.replace("{}", str(tmp_path))), []
    for number, text in enumerate(("echo a", "echo a", "echo b")):
        for name in ("agent", "tool"):
            (tmp_path / name).write_text(text)
        (tmp_path / "log.sh").write_text(str(number))
        hashes.append(runner_hash(settings, "pass"))
    assert hashes[0] == hashes[1] != hashes[2]


def test_a_passed_variable_is_part_of_the_runner_unless_it_is_a_secret(monkeypatch):
    def hash_with(value):
        monkeypatch.setenv("WANTED", value)
        return runner_hash(EvalsSettings(runner="cat", pass_env=("WANTED",)), "pass")

    assert hash_with("strong") != hash_with("weak")
    assert hash_with(TOKEN) == hash_with(TOKEN[:-1] + "x")


def test_a_workspace_among_the_skills_own_cases_is_copied(run, skill):
    (skill / "evals/app").mkdir(parents=True)
    (skill / "evals/app/main.py").write_text("fixture")
    assert run("cat *", {"workspace": "app"}, name=skill / "evals/evals.json").output == "fixture"


def test_a_copy_of_the_cases_under_another_name_reaches_no_run(run, skill, cases_file, tmp_path):
    for copy in (skill / "backup.txt", tmp_path / "app/old.json"):
        cases_file([entry(1, "train")], copy)
    look = 'ls; ls "$HOOKD_SKILL_DIR"'
    assert run(look, workspace=str(tmp_path / "app")).output == "SKILL.md\n"
