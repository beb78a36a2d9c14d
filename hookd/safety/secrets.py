"""What a secret looks like: by its own shape, or by the words around it.

Most text holds none, so each pattern runs only after a substring test, and is compiled at its
first use. Every repetition is bounded or possessive, which keeps the time linear.
"""

import re
from collections.abc import Callable

from hookd.safety.patterns import compiled
from hookd.safety.randomness import looks_random

REDACTED = "[REDACTED]"


_RUN_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-"
_MARK_RUNS = bytes(ord("x") if byte in _RUN_BYTES else ord(" ") for byte in range(256))
_SHORTEST_KEY = b"x" * 20

_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nt])|(?<=\dm))"  # also after an escape or a colour code
_PROVIDER_KEY = (
    r"(?a)(?:sk-ant-|github_pat_|gh[pousr]_|gl(?:pat|rt|dt|ptt|cbt|oas|sa)[-_]|GOCSPX-|ya29\."
    r"|xox[abeprs][-.]|xapp-\d-|pypi-Ag|AGE-SECRET-KEY-|dckr_pat_|sntry[su]_|whsec_|ATATT3"
    r"|[sr]k_(?:live|test)_|shp(?:at|ca|pa|ss)_|do[opr]_v1_|lin_api_|sb_secret_|lsv2_|PMAK-)"
    r"[\w-]{14,}+(?:\.[\w-]{8,}+)*+=*+"
    r"|(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Z0-9])|AIza[\w-]{30,}+"
    rf"|{_START}(?:(?:hf|npm|gsk|r8|sbp|ntn|secret|nfp|rubygems)_|(?:sk|xai|pplx|key)-|dapi)"
    r"(?=[A-Za-z]{0,64}\d|[a-z]{0,64}[A-Z][a-z]{0,2}[A-Z])[A-Za-z0-9]{20,}+"
    rf"|{_START}(?:sk-(?:proj|svcacct|admin|or|lf|None)-|nvapi-|tvly-|tskey-|hv[sb]\.)[\w-]{{20,}}+"
    rf"|{_START}SG\.[\w-]{{20,40}}+\.[\w-]{{20,}}+|{_START}SK[0-9a-f]{{32}}\b"
    r"|(?<![\w-])eyJ[\w-]{8,}+(?:\.[\w-]*+){2,4}|(?<!\d)\d{8,10}:AA[\w-]{30,}+"
    r"|(?<=hooks\.slack\.com/services/)[\w/]{20,}+|(?<=/api/webhooks/)\d{8,}+/[\w-]{20,}+"
)
_LONG_WORD = r"(?<![!-~])[!-~]{18,}+"
_LONG_RUN = r"(?<![A-Za-z0-9+/_-])[A-Za-z0-9+/_-]{24,}+={0,2}"
_PRIVATE_KEY = (
    r"(?s)-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:(?:[^-]++|-(?!----))*+-----END [A-Z0-9 ]{0,40}-----"
    r"|(?:(?:\s|\\[nr])*+(?:[A-Za-z0-9+/=]{16,}+|(?:Proc-Type|DEK-Info): \S++))*+)"
)
_URL_PASSWORD = (
    r"://(?!(?:localhost|127\.0\.0\.1):\d{1,5}/)[^\s:/@]{0,200}+:"
    r"(?P<value>(?!\d{1,5}/)[^\s/\"'`]{1,500}|[^\s@:]{1,99})@"
)
_URL_TOKEN = r"://(?P<value>[\w.%~-]{16,500}+)(?::(?:x-oauth-basic)?)?@"
_URL_PARAMETER = (
    r"(?i)[?&](?:key|sig|signature|x-amz-signature|code|auth|jwt)=(?P<value>[\w.%~+/=-]{16,}+)"
)
_AUTH_HEADER = (
    r"(?i)authorization\\?[\"']?\]?[ \t]{0,8}[:=,][ \t]{0,8}\\?[\"']?"
    r"(?:(?P<scheme>bearer|basic|token|digest|bot|apikey|key)[ \t]{1,8})?+"
    r"(?P<value>[^\s\"'`\\,]++)"
)
_BEARER = r"(?i)bearer[ \t]{1,8}(?P<value>[\w.~+/=-]{8,}+)"
_COOKIE = r"(?i)cookie[\"']?:[ \t]{0,8}[\"']?[\w.-]{1,80}+=(?P<value>[^\n\"']++)"
_VALUE = (
    r"(?:\\?(?P<quote>[\"'`“«「])(?P<quoted>(?:[^\n\"'`”»」\\]|\\[^\"\n]"
    r"|(?!(?P=quote))[\"'`](?=\w))++)"
    r"|(?P<value>[^\s\"'`\\，。、；）\u3040-\u9fff]++))"
)
_PASSWORD_WORD = (
    r"pass(?:word|wort|wd|phrase|code)|(?<![a-z])pass(?=[\"']?=)|(?<=_)(?:pass|pwd?)"
    r"|(?<=[;&?])pwd|(?<![a-z])pw(?=[:=])|kennwort|парол[ья]|密码|密碼|パスワード|contraseña"
    r"|mot de passe|senha"
)
_TOKEN_WORD = (
    r"secret|token|credentials?|(?<![a-z])auth|(?<=[_-])(?:key|pat)"
    r"|(?:api|access|private|secret|account|signing|encryption|master|license) ?key"
    r"|токен|секрет|ключ|密钥|令牌|秘钥|トークン|キー|schlüssel|clave|clé|jeton|chave"
)
_NAME = rf"(?:(?P<password>{_PASSWORD_WORD})|{_TOKEN_WORD})"
_ASSIGNMENT = (
    rf"(?i){_NAME}(?:[_-]?(?:key|base|value|prod|dev|test|live|\d{{1,2}})){{0,2}}"
    rf"(?:\\?[\"']\]?|\*\*)?[ \t]{{0,40}}(?P<sign>:=|=>|=(?!=)|:(?!:)|：)"
    rf"(?:\*\* )?[ \t]{{0,40}}{_VALUE}"
)
_FLAG = rf"(?i)-(?<![\w-]-)-?(?:[a-z]{{1,20}}-){{0,3}}(?:{_NAME}|pass)(?P<sign>[ ]){_VALUE}"
_PROGRAM_FLAG = (
    r"(?:\b(?:mysql\w{0,5}|mariadb)\b[^\n|;&]{0,200}? -p|\bsshpass -p ?"
    r"|\b(?:docker|podman) login\b[^\n|;&]{0,200}? -p ?|\bredis-cli\b[^\n|;&]{0,200}? -a "
    rf"|\bcurl\b[^\n|;&]{{0,200}}? (?:-u ?|--user[ =])[\"']?[^\s:]{{1,99}}+:){_VALUE}"
)
_SQL_PASSWORD = r"(?i)(?:identified (?:with \w{1,40} )?by|\bpassword) '(?P<value>[^'\s]++)'"
_PIPED_PASSWORD = r"echo [\"']?(?P<value>[^\s\"']{1,99}+)[\"']? ?\| ?sudo -S"
_NETRC = r"\blogin \S{1,99}+\s{1,9}password (?P<value>\S++)(?=\s*+(?:$|machine))"
_LOGIN_PAIR = r"(?i)\b(?:log ?in|credentials)\b[^\n/]{1,60}? / (?P<value>[^\s\"'`]++)"
# The name and the value stand apart: in markup, in a pair of fields, or on two lines.
_APART = (
    rf"(?i){_NAME}(?:>|[\"']?[,\s]{{1,40}}[\"']?value[\"']?: ?[\"']?"
    r"|(?: is)?[:：][ \r]{0,8}\n\s{0,40}(?:```\w{0,9}\s{1,9})?(?=\S++[ \r]*+(?:\n|$)))"
    r"(?P<value>[^\s\"'`<>]++)(?<!:)"
)
_APART_HINT = r"</|value[\"']?:|[:：][ \r]{0,8}\n"
_BARE_KEY = r"(?i)\bkey:? [\"'`]?(?P<value>[0-9a-f]{32,}+)\b"
_PROSE = (
    rf"(?i){_NAME}(?:(?P<link>(?: (?:for|of|to|от|для|für|de|du|do|da|para)"
    rf"(?: [^\s]{{1,40}}+){{1,3}}?)?"
    r" (?:is|was|ist|lautet|es|est|é|это|[—–-])(?: now| still)?:? "
    rf"| ?(?:是|为|為|は)[:： ]?)| (?:to |as )?){_VALUE}"
)

# Something that stands for a secret: a variable, a template, a mask, a type, a call, a path.
_STAND_IN = (
    r"(?i)\[REDACTED\]|\$[({_]|(?-i:\$[A-Z])|\$[a-z]\D*$|\$\d$|[<{]|[\[(](?!\w*\d)|%[(s]|%\w+%$"
    r"|[*x.•…_#-]+$|[a-z_-]{1,12}x{6,}$|your[_ -]|my[_ -](?:api.?)?(?:password|secret|token|key)$"
    r"|\.\.\.|(?:~|\.{1,2})?/[\w.-]+/|https?://|--?[a-z-]+$"
    r"|&?(?:[a-z_]\w*(?:\??\.|::|->))*[a-z_]\w*!?[(\[<](?!\w*[)\]>]\w)"
    r"|(?:process|os|env|self|this|config|settings|secrets|req|request|args|user|data|var)\.[a-z_]"
    r"|(?:none|null|nil|undefined|true|false|yes|no|str|string|bytes|int|bool|boolean|text|any"
    r"|secretstr|required|optional|password|secret|token|read|write|await|new)\W*$"
)
_PLAIN_WORD = r"[^\W\d_][^\W\d_A-Z]*+(?:[-'’/][^\W\d_]++)*+"
_IDENTIFIER = r"[a-z]+(?:[A-Z][a-z]+)+|[A-Za-z]+(?:[_.][A-Za-z]+)+"
# What people say about a password, as against saying the password.
_DESCRIPTION = (
    r"(?i).{1,3}|.*(?:ed|ing|ly|[ai]ble|ive|ory|ary|ent|ant|ect|less|ado|ada|ido|ida|é|ée|ig|lich)"
    r"|.*[а-яё]|wrong|right|empty|blank|weak|strong|short|long|valid|invalid|same|also|only|just"
    r"|still|never|always|already|fine|good|okay|safe|unsafe|secure|insecure|plain|plaintext|null"
    r"|unknown|hidden|shown|kept|read|reset|written|given|known|lost|gone|there|here|that|this"
    r"|what|where|when|from|with|inside|under|part|your|their|ours|mine|then|very|less|more|must"
    r"|should|will|does|field|unset|broken|public|private|random|unique|correct|now|please|about"
    r"|falsch|leer|nicht|korrekt|incorrecta|correcta|faux|vide|dans|trop|muito|incorreta|correta"
)


def _is_password(value: str, certain: bool) -> bool:
    if certain or not compiled(_PLAIN_WORD).fullmatch(value):
        return certain or not compiled(_IDENTIFIER).fullmatch(value) or "pass" not in value.lower()
    return not compiled(_DESCRIPTION).fullmatch(value)


def _is_token(value: str) -> bool:
    if len(value) < 6 or not value.isascii() or " " in value:
        return False
    if value.isdigit():
        return len(value) >= 12
    return looks_random(value) or bool(compiled(r"[A-Za-z]\d\d|\d[A-Za-z]").search(value))


def _assigned(match: re.Match[str], value: str) -> bool:
    quoted = match["quoted"] is not None
    before = match.string[max(0, match.start() - 1) : match.start()]
    name = match[0][: match.start("sign") - match.start()]
    tight = match["sign"] == "=" and match.end("sign") == match.start("value")
    if match["password"]:
        is_variable = "pass" in value.lower() and compiled(_IDENTIFIER).fullmatch(value)
        if quoted and " " in value:
            return "password" not in value.lower()
        return _is_password(value, quoted or (tight and not is_variable))
    if before in ("_", "-") and name.lower().startswith("key"):  # cache_key, sort_key, STRIPE_KEY
        return _is_token(value) and len(value) >= (8 if name.isupper() else 20)
    if (quoted or (tight and name.isupper())) and "auth" not in name.lower():
        return (len(value) >= 6 and not (value.isdigit() or " " in value)) or _is_token(value)
    return _is_token(value) or ("secret" in name.lower() and tight and len(value) >= 6)


def _flagged(match: re.Match[str], value: str) -> bool:
    if match["password"] or match[0].lower().startswith("--pass "):
        return _is_password(value, match["quoted"] is not None)
    return _is_token(value)


def _told(match: re.Match[str], value: str) -> bool:
    if not match["password"]:
        return len(value) >= (8 if match["link"] else 16) and _is_token(value)
    if match["link"]:
        return _is_password(value, match["quoted"] is not None)
    return _is_token(value) or bool(compiled(r"[^\W\d_]{3,}[!@#$%&*_-]?\d+\W*").fullmatch(value))


def _stands_apart(match: re.Match[str], value: str) -> bool:
    is_field = match["password"] and not match.string[match.start("value") - 1].isspace()
    return _is_password(value, False) if is_field else _is_token(value)


def _in_header(match: re.Match[str], value: str) -> bool:
    return _is_token(value) or bool(match["scheme"] and _is_password(value, False))


def _token_shaped(_match: re.Match[str], value: str) -> bool:
    return _is_token(value)


def _always(_match: re.Match[str], _value: str) -> bool:
    return True


_Judge = Callable[[re.Match[str], str], bool]
_NAME_HINTS: tuple[str, ...] = (
    "pass",
    "secret",
    "token",
    "key",
    "credential",
    "auth",
    "_pw",
    "pwd",
    "_pat",
)
_NAME_HINTS += ("pw:", "pw=", "senha", "kennwort", "clave", "jeton", "chave")
_FOREIGN_NAME_HINTS: tuple[str, ...] = (
    "парол",
    "токен",
    "секрет",
    "ключ",
    "密",
    "令牌",
    "秘钥",
    "パスワード",
)
_FOREIGN_NAME_HINTS += ("トークン", "キー", "contraseña", "schlüssel", "clé")
_HINTED: tuple[tuple[str, str, _Judge], ...] = (
    ("authorization", _AUTH_HEADER, _in_header),
    ("bearer", _BEARER, _token_shaped),
    ("cookie", _COOKIE, _always),
    ("identified ", _SQL_PASSWORD, _always),
    ("password '", _SQL_PASSWORD, _always),
    ("sudo -s", _PIPED_PASSWORD, _always),
    ("machine ", _NETRC, _always),
    (" / ", _LOGIN_PAIR, _token_shaped),
    *(
        (program, _PROGRAM_FLAG, _always)
        for program in ("mysql", "mariadb", "sshpass", " login ", "redis-cli", "curl ")
    ),
)


def _replace_values(text: str, pattern: str, is_secret: _Judge) -> str:
    def replace(match: re.Match[str]) -> str:
        group = "quoted" if match.groupdict().get("quoted") else "value"
        value = match[group] if group == "quoted" else match[group].rstrip(".,;:)}?")
        if value and not compiled(_STAND_IN).match(value[:200]) and is_secret(match, value[:200]):
            start = match.start(group) - match.start()
            return match[0][:start] + REDACTED + match[0][start + len(value) :]
        return match[0]

    return compiled(pattern).sub(replace, text)


def _replace_provider_keys(word: re.Match[str]) -> str:
    return compiled(_PROVIDER_KEY).sub(REDACTED, word[0])


def _replace_named(text: str) -> str:
    if "=" in text or ":" in text or "：" in text:
        text = _replace_values(text, _ASSIGNMENT, _assigned)
    text = _replace_values(text, _FLAG, _flagged)
    return _replace_values(text, _PROSE, _told)


def _has_name(lowered: str) -> bool:
    hints = _NAME_HINTS if lowered.isascii() else _NAME_HINTS + _FOREIGN_NAME_HINTS
    return any(map(lowered.__contains__, hints))


def _replace_random(match: re.Match[str]) -> str:
    return REDACTED if looks_random(match[0]) else match[0]


def without_secrets(text: str) -> str:
    """One pass over the text. Callers want `redaction.redact`."""
    if "PRIVATE KEY" in text:
        text = compiled(_PRIVATE_KEY).sub(REDACTED, text)
    if "://" in text:
        if "@" in text:
            text = _replace_values(text, _URL_PASSWORD, _always)
            text = _replace_values(text, _URL_TOKEN, _token_shaped)
        if "?" in text:
            text = _replace_values(text, _URL_PARAMETER, _token_shaped)
    has_long_run = _SHORTEST_KEY in text.encode("ascii", "replace").translate(_MARK_RUNS)
    if has_long_run:
        text = compiled(_LONG_WORD).sub(_replace_provider_keys, text)
    lowered = text.lower()
    for hint, pattern, is_secret in _HINTED:
        if hint in lowered:
            text = _replace_values(text, pattern, is_secret)
    if _has_name(lowered):
        if compiled(_APART_HINT).search(lowered):
            text = _replace_values(text, _APART, _stands_apart)
        if has_long_run:
            text = _replace_values(text, _BARE_KEY, _always)
        lines = text.split("\n")
        text = "\n".join(_replace_named(x) if x and _has_name(x.lower()) else x for x in lines)
    if has_long_run:
        text = compiled(_LONG_RUN).sub(_replace_random, text)
    return text
