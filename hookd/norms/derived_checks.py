"""The check that a norm's wording plainly implies. A wrong check is worse than none."""

import re
from functools import lru_cache

from hookd.core.checks import parse_check
from hookd.core.errors import HookdError
from hookd.safety.patterns import compiled


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Names that mean a program even without backticks.
_PROGRAMS = _words(
    "npm pnpm yarn bun npx pnpx bunx deno node tsx tsc uv uvx pip pip3 pipx poetry pipenv conda"
    " mamba python python3 pytest tox nox ruff mypy pyright flake8 pylint black isort eslint biome"
    " prettier jest vitest cargo rustfmt gofmt gofumpt golangci-lint git gh jj docker podman"
    " docker-compose kubectl helm terraform tofu rg grep fd sed awk curl wget sudo rm pkill"
    " killall brew apt apt-get mise gradle mvn rspec rubocop dotnet pre-commit make go"
)
_WORDS_TOO = frozenset(("make", "go", "black", "node"))  # these need a subcommand, or backticks
_QUOTED_PROGRAMS = _PROGRAMS | _words(
    "find cat cd ls cp mv kill chmod just task turbo nx bundle rake rails mix swift xcodebuild"
    " flutter bazel cmake composer php aws gcloud az psql prisma ssh bash sh"
)
_SUBCOMMANDS = _words(
    "add amend apply build check checkout ci clean clippy commit compose deploy destroy dev diff"
    " down fetch fmt format install lint merge mod pip pr publish pull push rebase reset restore rm"
    " run start stash status switch sync test tidy typecheck up update vet create . main master"
    " origin"
)
_FOLDERS = _words(
    "build coverage dist docs gen generated legacy migrations node_modules out public target"
    " third_party vendor .git .github"
)
_FILE = (
    r"[\w./*@\[\]-]*(?:/\**|Dockerfile|Makefile|\.(?:env|local|lock|lockb|json|ya?ml|toml|md|txt"
    r"|sum|mod|sql|snap|xml|css|html|[jt]sx?|py|go|rs|rb|java|kt|swift|sh|proto|tf|gitignore))"
)
_RENAMED = {"ripgrep": "rg"}
_DEEDS = {
    r"force[- ]push(?:ing)?": "git push --force",
    r"amend(?:ing)?(?: commits)?": "git commit --amend",
    r"(?:use|pass|commit with) `?--no-verify`?": "git commit --no-verify",
}
_OCCASIONS = {
    r"commit(?:s|ting)?": "git commit",
    r"push(?:es|ing)?": "git push",
    r"(?:open(?:ing)?|creat(?:e|ing)) (?:a |the )?(?:pr|pull request)s?": "gh pr create",
}

_NEVER = r"(?:never|do not|don['’]?t|must not|avoid|stop)(?: ever)?"
_ASIDE = (
    r"(?i)^(?:(?:please|always|only|we|you|should|must|just),? )+"
    r"|(?: (?:here|please|ever|always|everywhere|in this (?:repo|repository|project)))*[.!。]*$"
)
_REASON = (
    r"(?i),? (?:because|since|as) (?:it|they|that|we)\b(?!.*\b(?:unless|except|but|if|when)\b).*"
)
_PURPOSE = (
    r"(?: (?:for|to) (?:install\w*|manag\w+|packages?|dependenc\w+|search\w*|all"
    r"|every\w+)\b[\w ]*)?"
)
_USE = r"(?:use|run|using|running)"
# Each has the groups `use` and `over`, and follows a test for one of its words.
_PREFERENCES = (
    (
        ("not", "never", "instead", "rather", "over"),
        rf"(?:use|run|prefer) (?P<use>.+?)(?: here)?{_PURPOSE}(?:[,;]| [-–—])? \(?(?:and )?"
        r"(?:instead of|rather than|over|(?:not|never|do not)(?: use)?) "
        rf"(?P<over>.+?)\)?{_PURPOSE}",
    ),
    (
        ("use", "run"),
        rf"{_NEVER} {_USE} (?P<over>.+?)(?:[,;.]| [-–—]) (?:always )?{_USE} (?P<use>.+?)"
        r"(?: instead)?",
    ),
    (("don",), r"use (?P<use>.+?)[,;.] don['’]?t use (?P<over>.+)"),
    (("использ",), r"(?:всегда )?использу\w+ (?P<use>.+?),? (?:вместо|а не|не) (?P<over>.+)"),
    (
        ("nutz", "verwende"),
        r"(?:immer )?(?:benutze|nutze|verwende) (?:immer )?(?P<use>.+?),? (?:(?:an)?statt|nicht) "
        r"(?P<over>.+)",
    ),
    (
        ("usa", "use", "utili"),
        r"(?:siempre |sempre )?(?:usa|use|utiliza|utilise[sz]?) (?:siempre |sempre |toujours )?"
        r"(?P<use>.+?),?"
        r" (?:en (?:vez|lugar) de|em vez d[eo]|ao invés d[eo]|au lieu de|plutôt que|(?:y )?no|"
        r"(?:e )?não|(?:et )?pas) (?P<over>.+)",
    ),
    (
        ("用",),
        r"(?:请|总是|始终|一律)?使?用 ?(?P<use>.+?) ?[，,]? ?(?:而不是|而非|代替|"
        r"(?:不要|别|不)使?用) ?(?P<over>.+)",
    ),
    (("用",), r"(?:不要|别)使?用 ?(?P<over>.+?) ?[，,] ?(?:请|要|改)?使?用 ?(?P<use>.+)"),
    (
        ("を使",),
        r"(?P<over>.+?) ?(?:ではなく|じゃなくて?|の代わりに)、? ?(?P<use>.+?) ?を使"
        r"(?:う|って|用)\w{0,8}",
    ),
)
_BAN = (
    rf"(?:{_NEVER}(?: (?:{_USE}|call|do|execute))?|(?:никогда )?не (?:используй|запускай|делай)"
    r"|(?:nunca|no|não) (?:uses?|ejecutes|execute|rode)|n['’]utilise (?:jamais|pas)"
    r"|(?:benutze|nutze|verwende) (?:nie|niemals|kein)) (?P<command>.+?)"
    r"|(?:不要|禁止|别)(?:使用|用|运行|执行) ?(?P<chinese>.+)"
    r"|(?P<japanese>.+?) ?[はを](?:使わない|実行しない|禁止)\w{0,6}"
)
_NO_TOUCH = (
    rf"(?:{_NEVER} (?:(?:manually|directly) )?(?:touch|edit|modify|change|hand-edit|write to)"
    r"(?:ing)?"
    r"|(?:никогда )?не (?:трогай|редактируй|меняй)|(?:不要|禁止|别)(?:修改|编辑|改))"
    r" ?(?:(?:any |the )?(?:files?|anything) (?:in|under|inside) )?(?:the )?"
    r"(?P<path>`[^` ]+`|[^` ]+)(?P<noun> (?:folder|directory|dir|files?))?"
    r"(?: (?:by hand|manually|directly))?"
    r"(?:(?:[,;:]| [-–—]) (?:it|they)(?:['’]s|['’]re| is| are) (?:auto-?)?generated)?"
)
_ORDER = (
    r"run (?P<first>.+?) before (?P<then>.+)|before (?P<later>.+?),? (?:always )?run (?P<sooner>.+)"
)
_BAN_HINTS = (
    "never",
    "not",
    "don",
    "avoid",
    "stop",
    "no ",
    "nunca",
    "utilise",
    "nutze",
    "verwende",
)


@lru_cache(maxsize=4096)
def _derived_text(action: str) -> str:
    lowered = action.lower()
    if len(action) > 200 or not ("`" in action or _has_subject(lowered)):
        return ""
    action = compiled(_REASON).sub("", action)
    action = compiled(_ASIDE).sub("", " ".join(action.split()))
    for hints, pattern in _PREFERENCES:
        if any(hint in lowered for hint in hints) and (match := _whole(pattern, action)):
            use, over = _command(match["use"]), _command(match["over"])
            if use and over:
                return f"prefer {use} over {over}"
    if "before" in lowered and (match := _whole(_ORDER, action)):
        first = _command(match["first"] or match["sooner"])
        then = _occasion(match["then"] or match["later"])
        return f"run {first} before {then}" if first and then else ""
    if not action.isascii() or any(hint in lowered for hint in _BAN_HINTS):
        return _prohibition(action)
    return ""


def derive_check(action: str) -> dict[str, str] | None:
    """None unless the whole of the action is one of the four kinds, with no condition attached."""
    try:
        return parse_check(text) if (text := _derived_text(action)) else None
    except HookdError:
        return None


def _has_subject(lowered: str) -> bool:
    words = compiled(r"[a-z0-9-]+").findall(lowered)
    return not _PROGRAMS.isdisjoint(words) or bool(
        compiled(r"/|\.[a-z]|folder|director|force|amend|--no-verify").search(lowered)
    )


def _whole(pattern: str, text: str) -> re.Match[str] | None:
    return compiled(f"(?i){pattern}").fullmatch(text)


def _prohibition(action: str) -> str:
    if match := _whole(_NO_TOUCH, action):
        path = match["path"].strip("`")
        is_folder = (match["noun"] or "").strip() in ("folder", "directory", "dir")
        is_file = _whole(_FILE, path)
        is_quoted_path = "/" in path and match["path"].startswith("`")
        if match["noun"] == " files" and _whole(r"\.(?!env)\w+", path):
            return f"never touch *{path}"
        if is_file or is_quoted_path or (is_folder and (path in _FOLDERS or match["path"] != path)):
            return f"never touch {path}"
    for deed, command in _DEEDS.items():
        if _whole(f"{_NEVER} {deed}", action):
            return f"never run {command}"
    if match := _whole(_BAN, action):
        command = _command(match["command"] or match["chinese"] or match["japanese"])
        return f"never run {command}" if command else ""
    return ""


def _occasion(words: str) -> str:
    words = compiled(r"(?i)^(?:you |we |each |every |any |a |running |run )+").sub("", words)
    for pattern, command in _OCCASIONS.items():
        if _whole(rf"{pattern}(?: (?:any |your |the )?(?:changes|code|anything))?", words):
            return command
    return _command(words)


def _command(words: str) -> str:
    """The command that these words name and nothing more, or an empty string."""
    words = words.removeprefix("plain ").removeprefix("bare ")
    quoted = _whole(r"[`\"']([^`\"'<>]+)[`\"']", words.strip())
    program, *rest = (quoted[1] if quoted else words).split() or [""]
    program = _RENAMED.get(program.lower(), program)
    if quoted and (program in _QUOTED_PROGRAMS or program.startswith("./")):
        return " ".join([program, *rest]) if "..." not in rest and "…" not in rest else ""
    program = program.lower()
    if program not in _PROGRAMS or (program in _WORDS_TOO and not rest):
        return ""
    is_plain = all(word in _SUBCOMMANDS or _whole(r"--?[a-z][\w=-]*", word) for word in rest)
    return " ".join([program, *rest]) if is_plain else ""
