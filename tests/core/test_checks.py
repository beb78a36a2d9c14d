import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookd.core.checks import describe, judge, parse_check, tools_concerned
from hookd.core.errors import HookdError

ROOT = "/projects/my app"


def verdict(check, command="", edited=(), cwd=ROOT, root=ROOT):
    return judge(parse_check(check), command, list(edited), cwd, root, False)[0]


def cases(table):
    return [
        (check, command, expected)
        for check, *groups in table
        for expected, group in zip(("broken", "followed", ""), groups, strict=True)
        for command in group
    ]


@pytest.mark.parametrize(
    ("text", "check", "tools"),
    [
        ("prefer pnpm over npm", {"kind": "prefer", "use": "pnpm", "over": "npm"}, "shell"),
        ("Never  run `git push -f`", {"kind": "never_run", "command": "git push -f"}, "shell"),
        ("never touch 'a b/**'", {"kind": "never_touch", "path": "a b/**"}, "shell edit"),
        ("run a before b c", {"kind": "before", "first": "a", "then": "b c"}, "shell"),
        (
            "run a before git push",
            {"kind": "before", "first": "a", "then": "git push"},
            "shell edit",
        ),
    ],
)
def test_a_check_is_read_as_a_person_types_it(text, check, tools):
    assert parse_check(text) == check == parse_check(describe(check))
    assert tools_concerned(check) == set(tools.split())


@pytest.mark.parametrize(
    "text",
    [
        *("", "be nice", "prefer pnpm", "prefer a over a", "never run a | b", "never run a > b"),
        *("never run ``", "never run --force", "never touch ..", "never touch /", "run a before"),
        *("never touch {a,b}", "never run a\x1b[0m", "never run " + "a" * 200),
    ],
)
def test_what_is_no_check_is_refused(text):
    with pytest.raises(HookdError):
        parse_check(text)


WORDS = ["prefer ", "never run ", "never touch ", "run ", " over ", " before ", "git ", "sudo "]
WORDS += [*"`'\" ab/*.-=;\0", "rm ", "cp ", "sed -i ", "uv run ", "-C ", "-t ", "npm ", "> ", "~"]
TEXTS = st.lists(st.sampled_from(WORDS), max_size=7).map("".join)


@settings(max_examples=500)
@given(st.sampled_from(WORDS[:4]), TEXTS, TEXTS)
def test_every_accepted_check_round_trips_and_can_judge_any_call(opening, rest, command):
    try:
        check = parse_check(opening + rest)
    except HookdError:
        return
    assert parse_check(describe(check)) == check
    assert judge(check, command, [command], ROOT, ROOT, True)[0] in ("", "followed", "broken")


# A check, then the calls that break it, follow it, and have nothing to do with it.
COMMANDS = [
    (
        "prefer pnpm over npm",
        ["cd x && npm i", "sudo npm i", "pnpm i; npm test", "bash -c 'npm ci'", "n'p'm i"],
        ["pnpm install", "pnpm add npm"],
        ["echo npm", "which npm", "cat npm.log", "npm --version", "git commit -m 'npm i'", ""],
    ),
    (
        "prefer uv over pip",
        ["pip3 install a", "python3.12 -m pip install a", ".venv/bin/pip list"],
        ["uv pip install a", "uv run pip list"],
        ["pipx run a", "python a.py -m pip"],
    ),
    ("prefer uv run pytest over pytest", ["pytest -q"], ["uv run --with a pytest"], ["uv sync"]),
    ("prefer pytest over python -m pytest", ["python -m pytest"], ["pytest"], ["python a.py"]),
    ("prefer python3 over python", ["python a.py"], ["python3 a.py", "python3.12 a.py"], []),
    ("prefer docker compose over docker-compose", ["docker-compose up"], ["docker compose up"], []),
    ("prefer bun run test over bun test", ["bun test a"], ["bun run test"], ["bun run build"]),
    ("prefer CI=1 make over make", ["make"], ["CI=1 make", "env CI=1 make"], []),
    (
        "never run git push --force",
        ["git -C x push -f", "git push origin a --force", "git push -uf", "git push origin +main"],
        ["git push", "git push --force-with-lease", "git push --follow-tags"],
        [
            "git stash push -f",
            "git --no-pager stash push -f",
            "git add -f push",
            "echo git push -f",
        ],
    ),
    (
        "never run git push origin main",
        ["git push -u origin main", "git push origin HEAD:main"],
        ["git push origin main-fix"],
        ["git pull origin main"],
    ),
    (
        "never run git commit --no-verify",
        ["git commit -nm a", "git commit -am a --no-verify", "git commit -n -m'fix it'"],
        ["git commit -m --no-verify", "git commit -m'no news'", "git commit -am '-n'"],
        ["git log -n 3"],
    ),
    ("never run git add .", ["git add a .", "git add ./"], ["git add .gitignore"], []),
    ("never run rm -rf", ["rm -fr a", "rm -R --force a", "find . -exec rm -rf {} +"], ["rm a"], []),
    ("never run npm install", ["npm i", "npm --prefix a add b"], [], ["npm run install-all"]),
    ("never run npm run dev", ["npm run dev -- --open"], ["npm run build"], ["npm i"]),
    ("never run pnpm dev", ["pnpm run dev", "pnpm --filter web dev"], [], ["pnpm build"]),
    ("never run sudo", ["sudo ls", "sudo -i"], [], ["ls sudo"]),
    ("never run sudo pip", ["sudo pip install a"], ["pip install a"], ["sudo ls"]),
    ("never run HUSKY=0 git commit", ["HUSKY=0 git commit"], ["git commit"], []),
    ("never run find -delete", ["find . -delete"], ["find . -depth -ls -print"], []),
    ("never run docker compose down -v", ["docker compose -f a.yml down --volumes"], [], []),
    (
        "run pytest before git commit",
        ["git commit -m a", "git commit; pytest", "echo pytest; git commit"],
        ["pytest && git commit", "uv run pytest -q; git commit"],
        ["pytest", "git status"],
    ),
    (
        "never touch dist/**",
        [
            *("echo a > dist/a.js", "cd dist && touch a", "rm -rf dist", "rm -rf ./*", "mv dist b"),
            *("sed -i.bak s/a/b/ dist/a", "perl -pi -e s/a/b/ dist/a", "a | tee -a dist/a"),
            *("cp a dist", "cp -t dist a", "git -C dist rm a", "git checkout HEAD -- dist/a"),
            *("dd if=a of=dist/a", "curl -o dist/a b", "npx prettier --write dist", "> dist/$x"),
            *(f"touch '{ROOT}/src/../dist/a'", "touch $PWD/dist/a"),
            "apply_patch <<'E'\n*** Begin Patch\n*** Update File: dist/a\nE",
        ],
        ["cp dist/a b", "touch distant/a", "touch src/dist/a", "sed -i s/dist/b/ a", "rm *.log"],
        ["cat dist/a", "sed -n 1p dist/a", "ls dist 2>/dev/null", "cd /tmp; touch dist/a"],
    ),
    (
        "never touch .env",
        ["echo a >> api/.env", "cp /tmp/.env ."],
        ["cp .env .env.old", "rm *"],
        ["cd $(mktemp -d); touch .env", "touch /tmp/.env", "git rm --cached .env"],
    ),
    ("never touch ~/.zshrc", ["echo a >> ~/.zshrc", 'rm "$HOME/.zshrc"'], ["touch .zshrc"], []),
]


@pytest.mark.parametrize(("check", "command", "expected"), cases(COMMANDS))
def test_a_shell_call_is_judged_by_what_it_would_run(check, command, expected):
    assert verdict(check, command) == expected


EDITS = [
    ("never touch *.lock", ["a.lock", "b/c.lock"], ["a.lock.md"], ["/tmp/a.lock"]),
    ("never touch gen/", ["gen/a", "src/gen/b/c"], ["generated/a"], ["../gen/a"]),
    ("never touch /gen", ["gen/a"], ["src/gen/a"], []),
    ("never touch src/**/*.pb.go", ["src/a.pb.go", "src/b/c/d.pb.go"], ["a.pb.go"], []),
    ("never touch app/[id]/页?.tsx", ["app/[id]/页面.tsx"], ["app/i/页面.tsx"], []),
    ("never touch /etc/hosts", ["/etc/hosts"], ["hosts"], ["/etc/hostname"]),
]


@pytest.mark.parametrize(("check", "path", "expected"), cases(EDITS))
def test_an_edit_is_judged_by_its_path(check, path, expected):
    assert verdict(check, edited=[path]) == expected


def test_a_path_is_followed_from_a_subfolder_and_through_a_link(tmp_path):
    root = tmp_path.resolve() / "app"
    (root / "dist").mkdir(parents=True)
    (tmp_path / "link").symlink_to(root)
    place = {"cwd": str(tmp_path / "link/dist"), "root": str(root)}
    assert verdict("never touch dist/**", edited=["a.js"], **place) == "broken"
    assert verdict("never touch dist/**", edited=["../a.js"], **place) == "followed"


def verdicts(check, *calls):
    primed, found = False, []
    for call in calls:
        command, edited = ("", call) if isinstance(call, list) else (call, [])
        result, primed = judge(parse_check(check), command, edited, ROOT, ROOT, primed)
        found += [result] if result else []
    return found


def test_a_test_run_vouches_for_commits_until_source_is_edited():
    calls = ["pytest", "git commit", ["NEWS.md", "/tmp/a.py"], "git commit", ["a.py"], "git commit"]
    assert verdicts("run pytest before git commit", *calls) == ["followed", "followed", "broken"]


def test_a_setup_step_holds_for_the_whole_session():
    assert verdicts("run nvm use before npm", "nvm use", ["a.js"], "npm i") == ["followed"]


def test_a_refused_call_primes_nothing():
    assert verdicts("run a before b", "b; a", "b") == ["broken", "broken"]
