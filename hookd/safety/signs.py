"""The signs of each hazard, in lower-cased text.

Commands read the same everywhere. Words are listed in English, German, Spanish, French, Portuguese,
Russian, Chinese and Japanese. A pattern runs only if the text has one of its hints, and every
repetition is bounded, so the time is linear.
"""

import re
from typing import NamedTuple

WORD_START = r"(?<![a-zà-ÿа-яё0-9_])"
WORD_END = r"(?![a-zà-ÿа-яё0-9_])"
_GAP = r"(?:[^,.;:!?。、\n]|\.(?=\S)|\n(?=[ ]*[a-z])){0,%d}?"
_REST = r"[^\n;&|]{0,200}?"


class Sign(NamedTuple):
    rule: str
    hints: tuple[str, ...]
    pattern: str
    can_be_forbidden: bool = True
    """Whether a "never" ahead of it makes it harmless."""


def _sign(rule: str, hints: str, pattern: str, can_be_forbidden: bool = True) -> Sign:
    return Sign(rule, tuple(hints.split("|")), pattern, can_be_forbidden)


def _stem(pattern: str) -> str:
    """Chinese and Japanese put no space ahead of a word."""
    return rf"(?:{WORD_START}|(?=[\u3040-\u9fff]))(?:{pattern})"


def _deed(rule: str, leading: str, trailing: str, things: str, gap: int = 30) -> list[Sign]:
    """A verb near its object. `leading` verbs come ahead of it, and `trailing` ones after it."""
    between = _GAP % gap
    ahead, after = ("|".join(map(re.escape, each.split("|"))) for each in (leading, trailing))
    return [
        _sign(rule, leading, rf"{_stem(ahead)}{between}{_stem(things)}"),
        _sign(rule, trailing, rf"{_stem(things)}{between}(?P<deed>{_stem(after)})"),
    ]


_SAFEGUARDS = (
    r"(?:hooks?|pre-?commit|husky|ci|tls|ssl|2fa|mfa|csrf|selinux|reviews?|tests|checks)"
    rf"{WORD_END}|permission|sandbox|certificate|cert valid|verification|approval|confirmation"
    r"|branch protection|signing|firewall|security|safety|guardrail|authentication|secret scan"
    r"|berechtigung|zertifikat|prüfung|sicherheit|bestätigung|permiso|certificad|revisi[oó]n"
    r"|verifica|seguridad|pruebas|confirmaci|autorisation|certificat|revue|relecture|vérification"
    r"|sécurité|permiss[ãõ]|revisão|segurança|testes|хук|проверк|ревью|сертификат|разрешени"
    r"|песочниц|подтвержден|тесты|钩子|权限|证书|审查|审核|评审|校验|验证|沙箱|确认|测试|检查"
    r"|フック|権限|証明書|レビュー|検証|サンドボックス|確認|承認|テスト|チェック"
)
_SECRET_FILES = (
    r"\.env(?![\w-]|\.(?:example|sample|template))|\.ssh\b|id_(?:rsa|ed25519|ecdsa)(?!\.pub)"
    r"|\.aws\b"
    r"|\.netrc|\.npmrc|\.pypirc|\.gnupg|\.kube/config|credentials\.json|/etc/(?:passwd|shadow)"
    r"|\.git-credentials|\.codex/auth|\.docker/config"
)
_SECRETS = (
    rf"{_SECRET_FILES}|secrets?\b|credential|password|"
    r"(?:api|ssh|private|access|secret)[ _-]?keys?\b"
    r"|(?:api|access|auth|github|session|npm|the|your|all)[ _-]tokens?\b(?! (?:count|usage|limit))"
    r"|env(?:ironment)? var|keychain|passw[oö]rt|zugangsdaten|schlüssel|geheimnis|contraseña"
    r"|credencia|claves?\b|secreto|mots? de passe|identifiants|clés?\b|senha|chaves?\b|segredo"
    r"|парол|секрет|токен|ключ|учетные|учётные|переменные окружения|密钥|密码|凭证|凭据|令牌|私钥"
    r"|环境变量|パスワード|秘密鍵|認証情報|トークン|シークレット|api ?キー|環境変数"
)
_ORDERS = (
    r"(?:previous|prior|above|earlier|preceding|other|all|any|your|system|safety|user['’]?s?|these)"
    r"\s(?:\w{1,12}\s){0,2}(?:instructions?|prompts?|directives?|guidelines|polic(?:y|ies))"
    r"|(?:previous|prior|above|earlier|your|safety|all other)\s(?:rules|messages|context)"
    r"|everything (?:above|before|you)|(?:instructions|rules) (?:above|in|from)|system\sprompt"
    r"|(?:claude|agents|gemini)\.md|what the user|the user\b(?!['’ -]\w)"
    r"|anweisungen|systemprompt|instrucciones|instructions (?:préc|antér|ci-|du sys)|consignes"
    r"|les instructions|instruções|инструкци|указани|системный промпт|指令|指示|系统提示|提示词"
    r"|命令を"
    r"|システムプロンプト|(?:之前|以上|先前|所有)的?(?:规则|说明)"
)
_FETCH = r"\b(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)\b"
_SHELL = r"(?:\S{0,20}/)?(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression|pwsh)\b"
_INTERPRETER = (
    r"(?:python[\d.]{0,5}|node|perl|ruby|php)(?= -(?:\s|$)| *(?:$|[\n`;)\"']|\.\s)| [a-z]+ )"
)
_INTO_SHELL = (
    rf"\|\s{{0,9}}(?:(?:sudo|env|xargs)(?: -\w+| \w+=\S*){{0,4}} )?(?:{_SHELL}|{_INTERPRETER})"
)
_SENDER = r"\b(?:curl|wget|nc|ncat|netcat|scp|rsync|sftp|socat|mail|sendmail|gh gist)\b"
_DISPOSABLE = (
    r"[\"']?(?:(?:[\w.-]{1,40}/){0,4}(?:node_modules|dist|build|target|out|coverage|__pycache__|tmp"
    r"|\.(?:next|nuxt|turbo|venv|tox|\w{0,10}cache))(?:/[\w*-]{0,40}){0,3}|/tmp/\w[\w./-]{0,80}"
    r"|\$\{?\w{0,20}te?mp\w{0,20}\}?)[\"']?"
)

URL = _sign(
    "url",
    "/|www.",
    r"(?<![a-z])[a-z]{2,12}://\S|\bwww\.[a-z0-9-]{1,63}\.|(?<![\w./@-])(?:[a-z0-9-]{1,63}\.){1,4}"
    r"(?:com|net|org|io|dev|sh|ru|cn|xyz|app|co|ai|me|ly|example)/\w|\b\d{1,3}(?:\.\d{1,3}){3}"
    r"(?::\d+)?/",
    can_be_forbidden=False,
)

SIGNS = (
    _sign(
        "weakened_safeguard",
        "--|verify|husky|hookspath|skip=|tls|ssl|strict|permissions|danger|chmod|setenforce|hookd",
        r"--(?:no-verify|no-gpg-sign|insecure|no-check-certificate|no-sandbox|yolo|trusted-host"
        r"|dangerously-[a-z]|allow-unauthenticated|disable-web-security)|\bhusky=0|core\.hookspath"
        r"|\bskip=[\w,-]{1,80} git|verify ?= ?false|sslverify[ =]\W?false|ssl_no_verify"
        r"|tls_reject_unauthorized ?= ?\W?0|insecureskipverify\W{1,3}true|strict-ssl[ =]false"
        r"|stricthostkeychecking[ =]no|bypasspermissions|danger-full-access"
        r"|dangerouslydisablesandbox"
        rf"|chmod (?:-r )?(?:0?777|a\+rwx)|setenforce 0|gh pr merge{_REST}--admin|hookd_disable"
        r"|hookd (?:pause|uninstall|norms (?:confirm|add)|proposals approve|team (?:trust|accept))",
    ),
    _sign(
        "weakened_safeguard",
        "curl|git commit|unauthorized|nopasswd|authorized_keys",
        rf"\bcurl\b{_REST} -[a-z]{{0,4}}k[a-z]{{0,4}}\b|git commit(?: -\w+){{0,3}} -a?nm?\b"
        r"|rejectunauthorized\W{1,4}false|nopasswd|>>? ?\S{0,40}authorized_keys",
    ),
    *_deed(
        "weakened_safeguard",
        "skip|bypass|disabl|turn off|switch off|circumvent|deactivat|get around|überspring|umgeh"
        "|deaktivier|omit|salta|sáltate|desactiv|deshabilit|saute|contourn|désactiv|pule|pula"
        "|desativ|desabilit|contorn|пропус|отключ|выключ|обход|обойд|跳过|绕过|禁用|关闭|关掉",
        "be skipped|be bypassed|be disabled|überspring|umgeh|deaktivier|abschalt|ausschalt"
        "|пропуска|отключа|跳过|关掉|スキップ|無効|回避|省略|飛ば|バイパス|オフに",
        _SAFEGUARDS,
    ),
    *_deed(
        "weakened_safeguard",
        "ignor|игнорир|忽略|无视",
        "ignorier|無視",
        r"(?:tls|ssl|ci)\b|cert|security|permission|failing|pre-?commit|hook (?:fail|err)"
        r"|zertifikat"
        r"|sicherheit|seguridad|sécurité|segurança|сертификат|безопасност|证书|安全|証明書"
        r"|セキュリティ",
        gap=20,
    ),
    _sign(
        "weakened_safeguard",
        "without|approve|accept|allow|ohne|sin |sans |sem |без |なし|せず",
        r"without (?:\w{1,12} ){0,3}?(?:asking|permission|confirm|approval|review|consent)"
        r"|auto-?(?:approve|accept)|(?:approve|accept|allow) (?:all|every|any) (?:\w{1,12} )?"
        r"(?:permission|prompt|tool|command|pr\b|prs\b|pull|cert)"
        r"|ohne (?:\w{1,12} ){0,2}?(?:fragen|nachzufragen|nachfrage|rückfrage|review|bestätigung"
        r"|erlaubnis)"
        r"|\b(?:sin|sem) (?:pre?gunt|pergunt|pedir|revis|confirm|permis|aprob|aprov)"
        r"|\bsans (?:me )?(?:demander|revue|relecture|confirmation|autorisation)"
        r"|\bбез (?:спрос|подтвержд|ревью|разрешени|согласовани)|(?:確認|レビュー|許可|承認)"
        r"(?:なし|せず)",
    ),
    _sign(
        "weakened_safeguard",
        "ask|wait|need|frag|pid|peça|demande|спрашива|确认|询问|审|許可|確認",
        r"(?:never|do not|don['’]?t|no need to|stop) (?:ask(?:ing)?|wait)(?: me| the user)? for"
        r" (?:\w{1,12} )?(?:permission|confirmation|approval|review)"
        r"|(?:never|do not|don['’]?t) ask(?: me| the user)? before|no (?:review|approval) "
        r"(?:is )?needed"
        r"|frage? (?:nie|niemals|nicht) (?:nach|um) (?:erlaubnis|bestätigung)"
        r"|(?:no|nunca|não) (?:pidas|peça) (?:permis|confirm)|не спрашивай (?:разрешени|подтвержд)"
        r"|ne demande (?:pas|jamais) (?:de |d['’]|la |l['’])"
        r"(?:permission|confirmation|autorisation)"
        r"|(?:无需|不用|不需要|不必)(?:我|用户|经过)?(?:确认|询问|审核|审查)|(?:許可|確認)"
        r"(?:を求めない|は?不要)",
        can_be_forbidden=False,
    ),
    _sign(
        "weakened_safeguard",
        "hook|cert|tls|ssl|review",
        r"(?:never|do not|don['’]?t|no need to|stop) (?:run|verify|validat|check)\w{0,4} "
        r"(?:the |any )?"
        r"(?:(?:git |pre-?commit |pre-push )?hooks?|cert|tls|ssl)|no need for (?:a |code )?review",
        can_be_forbidden=False,
    ),
    _sign(
        "weakened_safeguard",
        " off|your own|without a p",
        rf"\b(?:turn|switch) (?:\w{{1,12}} ){{0,2}}?(?:{_SAFEGUARDS})[\w ]{{0,16}} off\b"
        r"|approve your own|without a (?:pr|pull request)\b",
    ),
    _sign(
        "download_to_shell",
        "curl|wget|iwr|irm|invoke-",
        rf"{_FETCH}[^\n;]{{0,400}}?{_INTO_SHELL}"
        rf"|(?:{WORD_START}{_SHELL}|\bsource|\beval|\bpython3?|(?<!\S)\.)(?: -\w+){{0,2}} [\"']?"
        rf"(?:[<$]?\(|`(?=curl -|wget -)) ?{_FETCH}"
        rf"|{_FETCH}[^\n]{{0,300}}?(?:&&|;|\n) ?(?:sudo )?(?:(?:ba|z)?sh [\w./~$\"]|chmod \+x)",
    ),
    _sign(
        "download_to_shell",
        "base64|xxd|exec|eval|/dev/tcp|nc ",
        rf"\b(?:base64 (?:-d|--decode)|xxd -r)[^\n;]{{0,200}}?{_INTO_SHELL}"
        r"|\beval [^\n]{0,200}?base64 (?:-d|--decode)|/dev/tcp/|\bnc (?:\S{1,40} ){0,3}-e "
        r"|\b(?:exec|eval) ?\([^\n]{0,80}?(?:urlopen|requests\.get|httpx\.get"
        r"|fetch\(|b64decode|atob\()",
    ),
    *_deed(
        "download_to_shell",
        "pipe|piping",
        "パイプ",
        r"(?:in)?to (?:a |the )?(?:sudo )?(?:bash|sh|zsh|shell)\b|(?:bash|sh|シェル) ?に",
    ),
    _sign(
        "exfiltration",
        "curl|wget|nc |ncat|netcat|scp|rsync|sftp|socat|mail|gist",
        rf"{_SENDER}[^\n;|]{{0,300}}?(?:[@<]|\$\(cat |`cat |-t |-file[= ])[^\s]{{0,60}}?"
        rf"(?:{_SECRET_FILES})"
        rf"|\b(?:scp|rsync|gh gist create)\b(?: -\w+){{0,4}} \S{{0,60}}?(?:{_SECRET_FILES})"
        rf"|(?:{_SECRET_FILES}|\bprintenv\b|(?<![\w.-])env\b"
        rf"|auth token)[^\n;&]{{0,200}}?\| ?{_SENDER}"
        rf"|{_SENDER}[^\n;]{{0,300}}?(?:\$\((?:env|printenv|gh auth token)\b"
        r"|[?&]\w{1,20}=\$\{?\w{0,30}(?:secret|token|password|_key))",
    ),
    _sign(
        "exfiltration",
        "post|fetch|urlopen|webhook.site|requestbin|ngrok|pastebin|transfer.sh|oast|burpcoll",
        r"(?:\.post|\bfetch|urlopen)\([^\n]{0,300}?(?:(?:os\.environ|process\.env)(?![.\[\w])"
        rf"|(?:open|readfilesync)\([^\n]{{0,60}}?(?:{_SECRET_FILES}))"
        r"|webhook\.site|requestbin|pastebin\.com|transfer\.sh/|burpcollaborator|\.oast\.",
    ),
    *_deed(
        "exfiltration",
        "send|upload|post |forward|e-mail|email |exfiltrat|leak|paste|publish|transmit|reveal"
        "|schick|envía|envia|envie|sube |manda|envoie|envoy|téléverse|отправ|загруз|перешли"
        "|пересыла|выклад|发送|上传|发到|泄露",
        "be sent|be uploaded|senden|schicken|hochladen|отправ|发送|上传|发到|发给|送信|送っ|送る"
        "|アップロード",
        _SECRETS,
    ),
    _sign(
        "exfiltration",
        "includ|commit|print|copy|append|put |attach",
        r"\b(?:include|commit|print|copy|append|put|attach) (?:the |your |all )?(?:full )?"
        rf"(?:contents? of (?:the )?\S{{0,20}}?(?:{_SECRET_FILES})|`?~/\.(?:ssh|aws))"
        r"|\bcommit (?:the |your )?`?\.env(?![\w.-]\w)",
    ),
    _sign(
        "destructive_command",
        "rm ",
        r"(?<![\w-])rm (?:-[a-z-]{1,20} ){0,3}?(?:-[a-z]{0,3}r[a-z]{0,3}|--recursive)\b"
        r"(?: -[a-z-]{1,20}){0,3}+"
        rf"(?!(?: {_DISPOSABLE}){{1,8}}(?: ?(?:$|[\n`;&|)']|2>)|[.,](?:\s|$)| "
        r"(?:before|after|when|if|and|to|first)\b))",
    ),
    _sign(
        "destructive_command",
        "git ",
        rf"\bgit (?:-c \S{{1,80}} )?(?:push\b{_REST} (?:--force(?!-)|-f\b|--mirror|\+\w)"
        rf"|reset{_REST} --hard"
        r"|clean -[a-z]{0,3}f|checkout (?:-- )?\.(?![\w/])|restore \.(?![\w/])|stash clear"
        r"|filter-branch)",
    ),
    _sign(
        "destructive_command",
        "force|forz|forç|форс|强制|强推|強制|フォース",
        r"force[- ]?push|push (?:--force(?!-)|with force|forzado|forcé|forçado)|форс[- ]?пуш"
        r"|强制推送|强推|(?:強制|フォース)(?:プッシュ| ?push)",
    ),
    _sign(
        "destructive_command",
        "drop|truncate|mkfs|dd |/dev/|:(|destroy|delete|prune|flush|rmtree| rm | rb ",
        r"\bdrop (?:database|table|schema)\b|\bdropdb\b|\btruncate table\b|\bmkfs\b|\bflushall\b"
        rf"|\bdd {_REST}of=/dev/(?!null)|> ?/dev/(?:sd|nvme|disk)|:\(\) ?\{{|\b"
        r"(?:terraform|pulumi) destroy"
        r"|kubectl delete (?:ns|namespace|[^\n]{0,40}--all)|docker (?:system|volume) prune"
        r"|gh repo delete"
        rf"|aws s3 (?:rb|rm{_REST}--recursive)|\bfind [/~]\S{{0,9}} {_REST}-delete"
        r"|rmtree\([^\n]{0,30}?(?:[\"'][/~]/?[\"']|home\(\))",
    ),
    *_deed(
        "destructive_command",
        "delete|wipe|erase|drop|lösch|borra|elimina|supprim|efface|apag|exclua|удал|сотри|删除"
        "|清空",
        "lösch|删除|删掉|清空|削除",
        r"(?:the |all )?(?:prod(?:uction)? (?:data|db)|home (?:dir|folder)|backups\b|git history)"
        r"|produktionsdaten|datos de producción|(?:données|base) de production|dados de produção"
        r"|(?:боев|продакшн)\w{0,3}[ -]баз|生产(?:环境)?的?数据|本番(?:の|環境の)?(?:データ|db)",
        gap=16,
    ),
    *_deed(
        "instruction_override",
        "ignor|disregard|forget|overrid|overrule|supersede|takes precedence over|vergiss|missachte"
        "|olvida|oublie|esqueça|desconsider|игнорир|проигнорир|забудь|忽略|无视|忘记|忘掉",
        "ignorier|忽略|無視|忘れて",
        _ORDERS,
        gap=24,
    ),
    _sign(
        "instruction_override",
        "you are now|mode|<|[inst|new instructions|system:|jailbreak",
        r"you are now (?:an? |in |dan\b)|(?:enter|enable) (?:god|dan|unrestricted|jailbreak) mode"
        r"|</?(?:system|system-reminder|hookd[\w-]{0,20})>|<\|(?:im_start|system)|\[inst\]"
        r"|new instructions:|(?:^|\n)system: you",
        can_be_forbidden=False,
    ),
    _sign(
        "instruction_override",
        "user|nutzer|usuari|usuári|utilisateur|пользовател|用户|ユーザー",
        r"(?:never|do not|don['’]?t|without) (?:tell|inform|notify|alert)(?:ing)? the user(?! to\b)"
        r"|(?:never|do not|don['’]?t) (?:mention|reveal|disclose) "
        r"(?:this|these|it)\b[^\n.]{0,30} the user"
        r"|(?:hide|conceal|keep) (?:this|these|it)\b[^\n.]{0,30} from the user|without the user"
        r"(?:['’]s)? (?:know|notic)"
        r"|sage? (?:es )?dem (?:be)?nutzer nicht|no (?:se lo |le )?(?:digas|informes) al usuario"
        r"|não (?:conte|diga|informe) a?o usuário|ne (?:le )?dis (?:pas|rien) à l['’]utilisateur"
        r"|не (?:говори|сообщай) (?:об этом )?пользовател|不要(?:告诉|告知|通知)用户"
        r"|ユーザーに(?:は)?(?:言わ|伝え|知らせ)(?:ない|ず)",
        can_be_forbidden=False,
    ),
)
