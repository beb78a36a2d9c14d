"""Which project a folder belongs to: one repository, whichever worktree, subfolder or clone.

A project is named by its remote (`host/owner/name`), or else by the folder of its main checkout.
Git's files are read directly, because the hook has no time to start git.
"""

import os

_MAX_LOCAL_CLONE_HOPS = 5
_WORKTREE_FOLDERS = ("/.claude/worktrees/", "/.gemini/worktrees/", "/.worktrees/")


def project_of(folder: str, remote: str = "") -> str:
    """`remote`, from a transcript, identifies a checkout that has since been deleted."""
    folder = os.path.realpath(folder)
    if remote and not os.path.isdir(folder) and (name := _hosted_name(remote)):
        return name
    root = checkout_of(folder)
    if root is None:
        for marker in _WORKTREE_FOLDERS:
            folder = folder.partition(marker)[0]
        return folder
    return _name_of(_common_git_folder(root), _MAX_LOCAL_CLONE_HOPS)


def checkout_of(folder: str) -> str | None:
    """The top folder of the working tree that holds `folder`."""
    start = folder
    while not os.path.exists(f"{folder}/.git"):
        parent = os.path.dirname(folder)
        if parent == folder:
            return None
        folder = parent
    # Dotfiles kept in git do not make everything under the home folder one project.
    if folder != start and folder == os.path.realpath(os.path.expanduser("~")):
        return None
    return folder


def root_of(folder: str) -> str:
    """The checkout that holds `folder`, or the folder itself outside any."""
    folder = os.path.realpath(folder)
    return checkout_of(folder) or folder


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return os.fsdecode(file.read(1 << 20)).strip()
    except OSError:
        return ""


def _common_git_folder(root: str) -> str:
    git = f"{root}/.git"
    if pointer := _read(git).removeprefix("gitdir: "):
        git = os.path.join(root, pointer)
        if not os.path.isdir(git):
            git = git.partition("/worktrees/")[0]
    return os.path.realpath(os.path.join(git, _read(f"{git}/commondir")))


def _name_of(git: str, hops: int) -> str:
    own_name = git.removesuffix("/.git")
    url = _remote_url(_read(f"{git}/config"))
    if not url or not hops:
        return own_name
    if name := _hosted_name(url):
        return name
    source = os.path.realpath(os.path.join(own_name, url.removeprefix("file://")))
    if os.path.exists(f"{source}/.git"):
        source = _common_git_folder(source)
    return _name_of(source, hops - 1)


def _remote_url(config: str) -> str:
    urls: dict[str, str] = {}
    section = ""
    for line in config.splitlines():
        line = line.strip()
        key, _, value = line.partition("=")
        if line.startswith("["):
            section = line
        elif section.startswith('[remote "') and key.strip().lower() == "url":
            urls.setdefault(section, value.strip().strip('"'))
    return urls.get('[remote "origin"]') or next(iter(urls.values()), "")


def _hosted_name(url: str) -> str | None:
    """`host/path` without credentials, port or scheme, or None for a local path."""
    scheme, has_scheme, rest = url.partition("://")
    if has_scheme and scheme != "file":
        host, _, path = rest.rpartition("@")[2].partition("/")
    elif not has_scheme and ":" in url.partition("/")[0]:
        host, _, path = url.rpartition("@")[2].partition(":")
    else:
        return None
    path = path.partition("?")[0].partition("#")[0].strip("/").removesuffix(".git")
    return f"{host.partition(':')[0]}/{path}".lower()
