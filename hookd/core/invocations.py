"""Whether a command is the one that a check names, however it is spelt."""

from hookd.core.shell import Command
from hookd.core.wrappers import launched_by

_MAX_LAUNCHERS = 4
_MAX_CLUSTER = 6  # "-xzvf" is four options, and "-delete" is one
_ONE_DASH_PROGRAMS = frozenset(("find", "go", "terraform", "tofu", "java", "openssl", "xcodebuild"))
# Their operands are files in any order, where other programs' are subcommands.
_FILE_PROGRAMS = frozenset(("rm", "cat", "cp", "mv", "chmod", "chown", "kill", "pkill", "killall"))
_VERSIONED_PROGRAMS = frozenset(("python", "pip"))
_SCRIPT_RUNNERS = frozenset(("npm", "pnpm", "yarn"))
_NODE_SYNONYMS = (("install", "i", "add"), ("uninstall", "remove", "rm", "un"), ("test", "t"))
_GIT_VALUED = frozenset(("-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"))
_LONG_NAMES = {
    "git push": {"-f": "--force", "-d": "--delete", "-u": "--set-upstream", "-n": "--dry-run"},
    "git commit": {"-n": "--no-verify", "-a": "--all", "-m": "--message", "-s": "--signoff"},
    "git add": {"-A": "--all", "-f": "--force", "-u": "--update", "-p": "--patch"},
    "git rebase": {"-i": "--interactive"},
    "git branch": {"-d": "--delete", "-f": "--force"},
    "git": {"-f": "--force"},
    "rm": {"-r": "--recursive", "-R": "--recursive", "-f": "--force"},
    "npm": {"-g": "--global", "-f": "--force", "-D": "--save-dev"},
    "pnpm": {"-g": "--global", "-D": "--save-dev"},
    "pip": {"-U": "--upgrade", "-e": "--editable"},
    "docker": {"-v": "--volumes", "-a": "--all", "-d": "--detach"},
    "curl": {"-k": "--insecure"},
    "sed": {"-i": "--in-place"},
}


def distance(named: Command, command: Command) -> int | None:
    """How far `command` is from being written as `named`: 0 at best, None if it is another."""
    wrappers = [wrapper[0] for wrapper in command.wrappers]
    if any(wrapper[0] not in wrappers for wrapper in named.wrappers):
        return None
    given = command.assignments + [word for wrapper in command.wrappers for word in wrapper]
    if any(assignment not in given for assignment in named.assignments):
        return None
    if command.argv[-1:] in (["--help"], ["--version"]) and command.argv[-1] not in named.argv:
        return None
    for steps, argv in enumerate(command.wrappers + _spellings(command.argv)):
        if argv[0] == named.argv[0] and _includes(argv, named.argv):
            return steps
    return None


def milder_form(named: Command) -> Command:
    """The same program and subcommand, without what else is named: `git push` for `git push -f`."""
    milder = Command()
    milder.argv = named.argv[:1]
    operands = _split(named.argv)[1]
    if operands and named.argv[0] not in _FILE_PROGRAMS:
        milder.argv.append(operands[0][0])
    return milder


def git_subcommand(argv: list[str]) -> tuple[str, list[str]]:
    """The folder that `git -C` names, and the words from the subcommand on."""
    folder, at = "", 1
    while at < len(argv) and argv[at].startswith("-"):
        if argv[at] == "-C" and at + 1 < len(argv):
            folder = argv[at + 1]
        at += 2 if argv[at] in _GIT_VALUED else 1
    return folder, argv[at:]


def _spellings(argv: list[str]) -> list[list[str]]:
    """The command as written, then other ways to write it and whatever it launches."""
    found: list[list[str]] = []
    for _ in range(_MAX_LAUNCHERS):
        if not argv:
            break
        found.append(argv)
        program, rest = argv[0], argv[1:]
        if (family := program.rstrip("0123456789.")) in _VERSIONED_PROGRAMS:
            found += [[program.partition(".")[0], *rest], [family, *rest]]
        elif program in _SCRIPT_RUNNERS and rest:
            found += [[program, *words] for words in _node_spellings(rest)]
        elif program == "git":
            found.append(_git_spelling(argv))
        argv = launched_by(argv)
    return found


def _node_spellings(words: list[str]) -> list[list[str]]:
    for at, word in enumerate(words[:4]):
        before, after = words[:at], words[at + 1 :]
        if word in ("run", "run-script"):
            return [before + after]
        for synonyms in _NODE_SYNONYMS:
            if word in synonyms:
                names = [[name] for name in synonyms] + [["run", "test"]] * (word in ("test", "t"))
                return [before + name + after for name in names]
    return [["run", *words]]


def _git_spelling(argv: list[str]) -> list[str]:
    """`git push origin +HEAD:main` as `git push origin main --force`."""
    words = git_subcommand(argv)[1]
    if words[:1] != ["push"]:
        return argv
    branches = [word.rpartition(":")[2].lstrip("+").removeprefix("refs/heads/") for word in words]
    return ["git", *branches] + ["--force"] * any(word.startswith("+") for word in words)


def _includes(argv: list[str], named: list[str]) -> bool:
    options, operands = _split(argv)
    named_options, named_operands = _split(named)
    if not named_options <= options:
        return False
    remaining = iter(operands)
    for wanted, _ in named_operands:
        is_file = named[0] in _FILE_PROGRAMS or not wanted[:1].isalpha() or "." in wanted
        for word, may_be_value in remaining:
            if _tidy(word) == _tidy(wanted):
                break
            if not (is_file or may_be_value):
                return False
        else:
            return False
    return True


def _tidy(operand: str) -> str:
    return operand.removeprefix("./").rstrip("/") or operand[:1]


def _split(argv: list[str]) -> tuple[set[str], list[tuple[str, bool]]]:
    """The options by their long names, and each operand with whether an option may own it."""
    program, words = argv[0], argv[1:]
    if program == "git":
        words = git_subcommand(argv)[1] or words
    long_names = _LONG_NAMES.get(" ".join([program, *words[:1]])) or _LONG_NAMES.get(program, {})
    options: set[str] = set()
    operands: list[tuple[str, bool]] = []
    last_option, ended = "", False
    for word in words:
        if word.startswith("+") and not operands:
            continue  # cargo +nightly
        if word == "--" and program not in _SCRIPT_RUNNERS:
            last_option, ended = "", True
        elif ended or last_option == "--message" or not word.startswith("-") or word == "-":
            operands.append((word, bool(last_option)))
            last_option = ""
        else:
            name, has_value, value = word.partition("=")
            for option in _options_in(program, name):
                last_option = long_names.get(option, option)
                options.add(last_option)
            if has_value:
                operands.append((value, True))
                last_option = ""
    return options, operands


def _options_in(program: str, word: str) -> list[str]:
    if word.startswith("--") or program in _ONE_DASH_PROGRAMS:
        return [word]
    if program == "git" and "m" in word[:-1]:
        return [f"-{letter}" for letter in word[1 : word.index("m")]] + ["-m..."]  # -m"text"
    if len(word) > _MAX_CLUSTER or not word[1:].isalpha():
        return [word]
    return [f"-{letter}" for letter in word[1:]]
