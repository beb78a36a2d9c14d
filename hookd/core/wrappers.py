"""Programs whose job is to run another command, and how to see through them."""

SHELLS = frozenset(("sh", "bash", "zsh", "dash", "ksh", "ash", "fish"))

# Each wrapper, with those of its options that take the next word as their value.
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C -P --unset --chdir",
    "time": "-f -o --format --output",
    "timeout": "-s -k --signal --kill-after",
    "gtimeout": "-s -k --signal --kill-after",
    "xargs": "-I -J -n -P -L -d -E -s -a --max-args --max-procs --delimiter --arg-file",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "watch": "-n --interval",
    "caffeinate": "-t -w",
    "exec": "-a",
    "nohup": "",
    "setsid": "",
    "command": "",
    "builtin": "",
}
# Programs that do a job of their own too, and the words after which they start another.
_LAUNCHERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("uv", "poetry", "pipenv", "pipx", "pdm", "hatch", "pixi"), ("run",)),
    **dict.fromkeys(("npm", "pnpm", "yarn", "bundle", "mise"), ("exec", "dlx")),
    **dict.fromkeys(("npx", "pnpx", "bunx", "uvx"), ()),
    "bun": ("x",),
    "python": ("-m",),
    "find": ("-exec", "-execdir"),
}
_LAUNCHER_VALUED = (
    "--with --python --project --directory --extra --group --from --package --env-file --filter"
    " --dir --prefix -p -F -C -W -X"
)


def is_assignment(word: str) -> bool:
    name, sign, _ = word.partition("=")
    return bool(sign) and name.removesuffix("+").isidentifier()


def base_name(program: str) -> str:
    return program.rpartition("/")[2] or program


def unwrap(argv: list[str]) -> tuple[list[list[str]], list[str]]:
    """Split `sudo -u me env A=1 ls` into its wrappers and the command that they run."""
    wrappers: list[list[str]] = []
    start = 0
    while start < len(argv) and (name := base_name(argv[start])) in _WRAPPERS:
        valued = _WRAPPERS[name].split()
        at = start + 1
        while at < len(argv) and (argv[at].startswith("-") or is_assignment(argv[at])):
            at += 2 if argv[at] in valued else 1
        if name.endswith("timeout"):
            at += 1  # the duration
        options = argv[start + 1 : at]
        if at >= len(argv) or (name == "command" and ("-v" in options or "-V" in options)):
            break
        wrappers.append([name, *options])
        start = at
    return wrappers, [base_name(argv[start]), *argv[start + 1 :]] if argv else []


def script_of(argv: list[str]) -> str | None:
    """The shell text given to `eval` or `bash -c`, if this command is one of those."""
    if not argv:
        return None
    if argv[0] == "eval":
        return " ".join(argv[1:])
    if argv[0] not in SHELLS:
        return None
    takes_script = False
    for at in range(1, len(argv)):
        word = argv[at]
        if word.startswith("-"):
            takes_script = takes_script or (not word.startswith("--") and "c" in word)
        elif not (argv[at - 1].startswith("-") and argv[at - 1].endswith(("o", "O"))):
            return word if takes_script else None
    return None


def launched_by(argv: list[str]) -> list[str]:
    """The command that `uv run`, `npx`, `python -m` or `find -exec` starts, or an empty list."""
    if not argv:
        return []
    program = argv[0].rstrip("0123456789.")
    markers = _LAUNCHERS.get(program)
    if markers is None:
        return []
    at = 1
    if program == "find":
        at = next((at + 1 for at, word in enumerate(argv) if word in markers), len(argv))
    elif markers:
        at = _after_options(argv, at, markers)
        if at >= len(argv) or argv[at] not in markers:
            return []
        at += 1
    at = _after_options(argv, at, ())
    if at >= len(argv):
        return []
    return [base_name(argv[at]).partition("@")[0] or argv[at], *argv[at + 1 :]]


def _after_options(argv: list[str], at: int, markers: tuple[str, ...]) -> int:
    while at < len(argv) and argv[at].startswith("-") and argv[at] not in markers:
        at += 2 if argv[at] in _LAUNCHER_VALUED.split() else 1
    return at
