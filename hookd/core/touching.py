"""Which files a shell command changes, and whether a path pattern covers them."""

import os

from hookd.core.invocations import git_subcommand
from hookd.core.patches import patched_paths
from hookd.core.shell import Command
from hookd.core.wrappers import launched_by

_MAX_PATH = 4096
_REMOVERS = frozenset(("rm", "rmdir", "unlink", "shred", "trash"))
_WRITERS = frozenset(("tee", "touch", "truncate", "mkdir", "sponge", "patch"))
_COPIERS = frozenset(("cp", "mv", "ln", "install", "rsync"))
_OUTPUT_OPTIONS = {
    "curl": ("-o", "--output"),
    "wget": ("-O", "--output-document"),
    "sort": ("-o", "--output"),
    "unzip": ("-d",),
}
_REWRITING_OPTIONS = frozenset(("--write", "--fix", "--in-place"))


def changed_by(command: Command, text: str, cwd: str) -> list[tuple[str, bool]]:
    """Each absolute path that the command changes, and whether all below it goes too.

    `text` is the whole shell text, in which `apply_patch` has its patch.
    """
    argv = launched_by(command.argv) or command.argv
    written, removed = _targets(argv, text) if argv else ([], [])
    found = []
    for paths, whole in ((command.writes + written, False), (removed, True)):
        for path in paths:
            path = _expanded(path, cwd)
            if not os.path.isabs(path):
                path = os.path.join(cwd, _expanded(command.folder, cwd), path)
            if not path.startswith("/dev/") and not _leaves_cwd_unknown(path, cwd):
                found.append((path, whole))
    return found


def _expanded(path: str, cwd: str) -> str:
    head, slash, rest = path.partition("/")
    if head in ("~", "$HOME", "${HOME}"):
        return os.path.expanduser("~") + slash + rest
    return cwd + slash + rest if head in ("$PWD", "${PWD}") else path


def _leaves_cwd_unknown(path: str, cwd: str) -> bool:
    return path.removeprefix(cwd).lstrip("/").startswith("$")


def _targets(argv: list[str], text: str) -> tuple[list[str], list[str]]:
    """What a program writes, and what it removes."""
    program, words = argv[0], argv[1:]
    operands = [word for word in words if word and not word.startswith("-")]
    if program == "git":
        return _git_targets(argv)
    if program in _REMOVERS:
        return [], operands
    if program in _COPIERS and len(operands) > 1:
        place = words[words.index("-t") + 1] if "-t" in words[:-1] else operands[-1]
        sources = [operand for operand in operands if operand != place]
        inside = [os.path.join(place, os.path.basename(source)) for source in sources]
        is_file = "." in os.path.basename(place)[1:].strip(".")
        return [place] if is_file else [place, *inside], sources if program == "mv" else []
    if program in ("sed", "gsed", "perl"):
        return _edited_in_place(words), []
    if program in ("chmod", "chown"):
        return operands[1:], []
    if program in _WRITERS or _REWRITING_OPTIONS.intersection(words):
        return operands, []
    if program == "apply_patch":
        return patched_paths(text), []
    if program == "dd":
        return [word[3:] for word in words if word.startswith("of=")], []
    options = _OUTPUT_OPTIONS.get(program, ())
    return [words[at + 1] for at in range(len(words) - 1) if words[at] in options], []


def _git_targets(argv: list[str]) -> tuple[list[str], list[str]]:
    folder, words = git_subcommand(argv)
    if not words or "--cached" in words or ("--staged" in words and "--worktree" not in words):
        return [], []
    if words[0] == "checkout" and "--" in words:
        words = ["restore", *words[words.index("--") :]]
    paths = [os.path.join(folder, word) for word in words[1:] if not word.startswith("-")]
    if words[0] == "mv":
        return paths[-1:], paths[:-1]
    return (paths if words[0] == "restore" else []), (paths if words[0] == "rm" else [])


def _edited_in_place(words: list[str]) -> list[str]:
    in_place = has_script = False
    files = []
    remaining = iter(words)
    for word in remaining:
        letters = word.partition(".")[0] if word[:2] != "--" else ""
        if not word.startswith("-"):
            files += [word] if word else []
            continue
        in_place |= word.startswith("--in-place") or ("i" in letters and len(letters) <= 6)
        if word == "--expression" or (letters.endswith(("e", "f")) and len(letters) <= 6):
            has_script = True
            next(remaining, None)
    return files[0 if has_script else 1 :] if in_place else []


def covers(pattern: str, root: str, path: str, whole: bool) -> bool:
    """As in .gitignore: a name matches at any depth, and a folder stands for all that it holds."""
    if pattern.startswith("~/"):
        pattern = os.path.expanduser(pattern)
    wanted = [part for part in pattern.split("/") if part not in ("", ".")]
    at_any_depth = "/" not in pattern.rstrip("/")
    bases = [root, "/"] if pattern.startswith("/") else [root]
    for spelling in _spellings(path):
        for base in bases:
            parts = _parts_below(base, spelling)
            if parts is None:
                continue
            if _starts_with(parts, wanted) or (whole and _holds(parts, wanted)):
                return True
            if at_any_depth and any(_fits(part, wanted[0]) for part in parts if wanted):
                return True
    return False


def is_inside(root: str, path: str) -> bool:
    return any(_parts_below(root, spelling) for spelling in _spellings(path))


def _spellings(path: str) -> set[str]:
    if len(path) > _MAX_PATH or "\0" in path:
        return set()
    return {os.path.normpath(path), os.path.realpath(path)}


def _parts_below(folder: str, path: str) -> list[str] | None:
    prefix = folder.rstrip("/") + "/"
    if not (path + "/").startswith(prefix):
        return None
    return [part for part in path[len(prefix) :].split("/") if part]


def _starts_with(parts: list[str], wanted: list[str]) -> bool:
    reached = {0}
    for glob in wanted:
        if glob == "**":
            reached = set(range(min(reached), len(parts) + 1))
        else:
            reached = {at + 1 for at in reached if at < len(parts) and _fits(parts[at], glob)}
        if not reached:
            return False
    return True


def _holds(parts: list[str], wanted: list[str]) -> bool:
    """Whether removing `parts`, which may hold the shell's wildcards, takes the pattern's files."""
    return len(parts) <= len(wanted) and all(
        "*" not in name and _fits(name, glob) and (name[0] != "." or glob[0] == ".")
        for glob, name in zip(parts, wanted, strict=False)
    )


def _fits(name: str, glob: str) -> bool:
    """Match `*` and `?`. Brackets are literal, since web frameworks put them in file names."""
    at = place = 0
    star = resume = -1
    while at < len(name):
        if place < len(glob) and glob[place] == "*":
            star, resume = place, at
            place += 1
        elif place < len(glob) and glob[place] in ("?", name[at]):
            at += 1
            place += 1
        elif star >= 0:
            resume += 1
            at, place = resume, star + 1
        else:
            return False
    return not glob[place:].strip("*")
