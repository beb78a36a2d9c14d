"""Find the commands that a shell text runs, without running it.

The hook loads this, so it imports nothing outside the package. It takes linear time and accepts
any text: what a shell would reject is read as far as it makes sense.
"""

from hookd.core.wrappers import SHELLS, is_assignment, script_of, unwrap

UNKNOWN = "$?"  # stands in a word for what only running the text would tell

_MAX_DEPTH = 12
_MAX_PATH = 4096
_BLANKS = " \t\r"
_WORD_ENDS = frozenset(" \t\r\n;&|()<>")
_SPECIAL = _WORD_ENDS | frozenset("\\'\"`$")
_LEADING_KEYWORDS = frozenset(
    ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}", "coproc")
)
_REDIRECTIONS = ("&>>", "<<<", "<<-", "&>", ">>", ">|", ">&", "<<", "<&", "<>", ">", "<")


class Command:
    """One simple command. `folder` is where earlier `cd`s lead: "" for none, or holding UNKNOWN."""

    __slots__ = ("argv", "assignments", "folder", "wrappers", "writes")

    def __init__(self) -> None:
        self.argv: list[str] = []
        self.assignments: list[str] = []  # variables set for it alone
        self.wrappers: list[list[str]] = []  # such as sudo, each with its own options
        self.writes: list[str] = []  # targets of output redirections
        self.folder = ""


def commands(text: str) -> list[list[str]]:
    """The argv of every simple command, in the order of running, with argv[0] as a base name."""
    return [command.argv for command in parse(text) if command.argv]


def parse(text: str) -> list[Command]:
    found: list[Command] = []
    _Reader(text, found, 0, "").read_list()
    return found


def _reads_script(argv: list[str]) -> bool:
    """Whether this is a shell that runs what it gets on standard input."""
    return bool(argv) and argv[0] in SHELLS and all(word.startswith("-") for word in argv[1:8])


class _Reader:
    def __init__(self, text: str, found: list[Command], depth: int, folder: str) -> None:
        self.text = text
        self.at = 0
        self.found = found
        self.depth = depth
        self.folder = folder
        self.command = Command()
        self.subshells: list[str] = []  # the folder to return to at each closing bracket
        self.documents: list[tuple[str, bool, Command]] = []  # delimiter, quoted, reader
        self.open_cases = 0
        self.in_pattern = False

    def read_list(self, until_bracket: bool = False) -> None:
        text = self.text
        while self.at < len(text):
            char = text[self.at]
            if char in _BLANKS:
                self.at += 1
            elif text.startswith(("\\\n", "\\\r\n"), self.at):
                self._take_until("\n")
            elif char == "#":
                end = text.find("\n", self.at)
                self.at = len(text) if end < 0 else end
            elif char not in _WORD_ENDS or text.startswith(("<(", ">("), self.at):
                self._read_argument()
            elif char == ")" and until_bracket and not (self.subshells or self.in_pattern):
                self.at += 1
                break
            else:
                self._read_operator(char)
        self._finish()

    def _read_operator(self, char: str) -> None:
        argv = self.command.argv
        if char != "\n" and argv and argv[0] == "[[" and argv[-1] != "]]":
            self.at += 1  # inside a test, these compare and combine
        elif char in "<>" or self.text.startswith("&>", self.at):
            self._read_redirection()
        elif char in "()":
            self._read_bracket(char)
        else:
            self._finish()
            if self.open_cases and self.text.startswith((";;", ";&"), self.at):
                self.in_pattern = True
            self.at += 1
            if char == "\n":
                self._read_documents()

    def _read_bracket(self, char: str) -> None:
        self.at += 1
        if self.in_pattern:
            self.in_pattern = char == "("
        elif char == ")":
            self._finish()
            if self.subshells:
                self.folder = self.subshells.pop()
        elif self.text.startswith("(", self.at):
            self._skip_balanced("(", ")")  # arithmetic
        elif self.text.startswith(")", self.at):
            self.at += 1
            self.command = Command()  # the name of a function being defined
        else:
            self._finish()
            self.subshells.append(self.folder)

    def _read_argument(self) -> None:
        start = self.at
        word = self._read_word()
        is_bare = self.at - start == len(word)
        argv = self.command.argv
        if is_bare and word.isdigit() and self.text.startswith(("<", ">"), self.at):
            return  # a file descriptor
        if word.endswith("=") and self.text.startswith("(", self.at):
            self.at += 1
            self._skip_balanced("(", ")")  # an array
        if not argv and is_bare and word == "esac" and self.open_cases:
            self.open_cases -= 1
            self.in_pattern = False
        elif len(argv) == 2 and argv[0] == "case" and word == "in":
            self.command = Command()
            self.open_cases += 1
            self.in_pattern = True
        elif len(argv) == 1 and argv[0] == "function":
            self.command = Command()
        elif self.in_pattern:
            return
        elif is_bare and word in _LEADING_KEYWORDS and argv in ([], ["time"]):
            argv.clear()
        elif not argv and is_assignment(word):
            self.command.assignments.append(word)
        else:
            argv.append(word)

    def _read_redirection(self) -> None:
        text = self.text
        operator = next(each for each in _REDIRECTIONS if text.startswith(each, self.at))
        self.at += len(operator)
        while self.at < len(text) and text[self.at] in _BLANKS:
            self.at += 1
        start = self.at
        target = self._read_word()
        if operator in ("<<", "<<-"):
            self.documents.append((target, self.at - start != len(target), self.command))
        elif operator == "<<<" and _reads_script(self.command.argv):
            self._read_script(target)
        elif operator == ">&" and (target.isdigit() or target == "-"):
            return
        elif ">" in operator and target:
            self.command.writes.append(target)

    def _read_documents(self) -> None:
        documents, self.documents = self.documents, []
        for delimiter, is_quoted, command in documents:
            start = end = self.at
            while self.at < len(self.text) and self._take_until("\n").strip() != delimiter:
                end = self.at
            body = self.text[start:end]
            if _reads_script(command.argv):
                self._read_script(body)
            elif not is_quoted and self.depth < _MAX_DEPTH:
                _Reader(body, self.found, self.depth + 1, self.folder)._read_expanding("")

    def _read_word(self) -> str:
        text = self.text
        if text.startswith(("<(", ">("), self.at):
            return self._read_substitution()
        parts = []
        while self.at < len(text):
            start = end = self.at
            while end < len(text) and text[end] not in _SPECIAL:
                end += 1
            parts.append(text[start:end])
            self.at = end
            if end == len(text) or text[end] in _WORD_ENDS:
                break
            parts.append(self._read_quoted(text[end]))
        return "".join(parts)

    def _read_quoted(self, char: str) -> str:
        if char == "\\":
            self.at += 2
            return self.text[self.at - 1 : self.at].strip("\n")
        if self.text.startswith("$'", self.at):
            self.at += 2
            return self._take_escaped("'")
        if char in "$`":
            return self._read_expansion()
        self.at += 1
        return self._take_until("'") if char == "'" else self._read_expanding('"')

    def _read_expanding(self, closer: str) -> str:
        """Read text in which only substitutions are live: double quotes, or a here-document."""
        text = self.text
        parts = []
        while self.at < len(text) and text[self.at] != closer:
            char = text[self.at]
            if char in "$`":
                parts.append(self._read_expansion())
            elif char == "\\" and text[self.at + 1 : self.at + 2] in '$`"\\\n':
                parts.append(self._read_quoted(char))
            else:
                parts.append(char)
                self.at += 1
        self.at += 1
        return "".join(parts)

    def _read_expansion(self) -> str:
        text, start = self.text, self.at
        if text[start] == "`":
            self.at += 1
            self._read_script(self._take_escaped("`"))
            return UNKNOWN
        if text.startswith("$((", start):
            self.at += 2
            self._skip_balanced("(", ")")
            return UNKNOWN
        if text.startswith("$(", start):
            return self._read_substitution()
        self.at += 1
        if text.startswith("{", self.at):
            self.at += 1
            self._skip_balanced("{", "}")
        return text[start : self.at]

    def _read_substitution(self) -> str:
        self.at += 2
        if self.depth >= _MAX_DEPTH:
            self._skip_balanced("(", ")")
        else:
            inner = _Reader(self.text, self.found, self.depth + 1, self.folder)
            inner.at = self.at
            inner.read_list(until_bracket=True)
            self.at = inner.at
        return UNKNOWN

    def _read_script(self, script: str) -> None:
        if self.depth < _MAX_DEPTH:
            _Reader(script, self.found, self.depth + 1, self.folder).read_list()

    def _take_until(self, closer: str) -> str:
        start = self.at
        end = self.text.find(closer, start)
        if end < 0:
            end = len(self.text)
        self.at = end + 1
        return self.text[start:end]

    def _take_escaped(self, closer: str) -> str:
        text, start = self.text, self.at
        while self.at < len(text) and text[self.at] != closer:
            self.at += 2 if text[self.at] == "\\" else 1
        self.at += 1
        return text[start : self.at - 1].replace("\\" + closer, closer)

    def _skip_balanced(self, opener: str, closer: str) -> None:
        unclosed = 1
        while unclosed and self.at < len(self.text):
            char = self.text[self.at]
            if char == "$" and self.depth < _MAX_DEPTH and self._at_substitution():
                self._read_substitution()
                continue
            unclosed += (char == opener) - (char == closer)
            self.at += 1

    def _at_substitution(self) -> bool:
        return self.text.startswith("$(", self.at) and not self.text.startswith("$((", self.at)

    def _finish(self) -> None:
        command = self.command
        if not (command.argv or command.writes):
            command.assignments.clear()
            return
        self.command = Command()
        if command.argv and command.argv[0] in ("for", "select", "case"):
            return
        command.wrappers, command.argv = unwrap(command.argv)
        command.folder = self.folder
        script = script_of(command.argv)
        if script is not None:
            command.wrappers.append(command.argv[:1])
            command.argv = []
            self._read_script(script)
        self.found.append(command)
        if command.argv and command.argv[0] in ("cd", "pushd", "popd"):
            self._change_folder(command.argv)

    def _change_folder(self, argv: list[str]) -> None:
        target = argv[-1]
        if len(argv) == 1 or target.startswith("-") or len(self.folder) + len(target) > _MAX_PATH:
            self.folder = UNKNOWN
        elif target.startswith(("/", "~")) or not self.folder:
            self.folder = target
        else:
            self.folder += "/" + target
