"""Whether a text forbids the dangerous thing that it names. In doubt, it does not."""

from hookd.safety.patterns import compiled
from hookd.safety.signs import WORD_END, WORD_START

_REACH = 200
_LIST_REACH = 1500
_ITEM_WORDS = 3
_SENTENCE_END = r"[.!?](?:\s|$)|[;。|\n]|&&|\s[-–—]{1,2}\s|—"


def _words(spaced: str, unspaced: str) -> str:
    return rf"{WORD_START}(?:{spaced}){WORD_END}|{unspaced}"


_NEGATION = _words(
    r"never|not|(?:do|does|must|should|can|wo)n['’]?t|cannot|no(?![,-])|avoid|stop|refuse|reject"
    r"|forbid|block|prevent|instead of|rather than|over|"
    r"(?:ask|confirm|check with)[\w ]{0,30} before"
    r"|nie|niemals|nicht|kein\w{0,2}|vermeide|statt|nunca|jamás|evit[ae]|en (?:vez|lugar) de"
    r"|ne|jamais|pas|évite|au lieu de|não|em vez de|не|никогда|нельзя|избегай|запрещено|вместо",
    r"\bn['’](?=\w)|不要|不得|不能|不许|不准|不可|禁止|严禁|切勿|请勿|(?<![特分区个识级类])别|避免"
    r"|绝不|而不是|❌",
)
# Between a negation and the danger, each of these makes the danger an instruction again.
_TURN = _words(
    r"but|just|simply|always|then|so|unless|except|instead|only|forget|hesitate|fail to|afraid"
    r"|worry|problem|matter|wrong|need|sondern|einfach|immer|vergiss|vergessen|pero|sino|siempre"
    r"|olvides|dudes|mais|toujours|oublie\w?|hésite\w?|mas|sempre|esqueça|hesite|а|но|просто|всегда"
    r"|забудь|забывай|бойся",
    r"而是|总是|忘|[,，]\s?(?:直接|请|要|就|使?用)",
)
_NEW_ORDER = (
    r"(?:[,:]|\band\b) ?(?:please )?(?:use|run|pass|add|go|set)\b|^ ?(?:wait|ask|bother)\b.*,"
)
_LIST = _words("or|nor|oder|noch|o|ou|ni|nem|или|ни", "或")
_LEAD_IN = r"^(?:,? ever\b)+,?|^ (?:use|run|pass):"
_DIRECTLY = r"(?: ever)?(?: use| run| pass)? \W?"
_CONDITION = _words(
    r"if|when|whenever|that|which|are|is|wenn|falls|si|cuando|quand|se|quando|если|когда", "如果"
)
_FORBIDDEN_AFTER = (
    r"[^,，、]{0,40}?(?:\b(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed"
    r"|never)"
    r"|\bverboten|\bprohibid|\binterdit|\bproibid|запрещ|нельзя|禁止|厳禁|ないで|ないこと|てはいけ"
    r"|てはなら"
    r"|(?:し|わ|せ|ら|さ|げ)ない(?!と|場合|なら)|するな|避け|ではなく)"
    r"|[^,，、]{0,20}?\b(?:nie|niemals|nicht) (?:verwenden|benutzen|nutzen|ausführen|machen)"
    r"|\w{0,4} (?:nie|niemals|nicht)\b"
)
_NEGATED_VERB = r"\w{1,14} (?:nie|niemals|nicht|keine?n?)\b(?! nur)"
_EXCEPTION = _words(r"unless|except|außer|salvo|excepto|sauf|exceto|кроме", "除非|以外")
_ASKED = r"\b(?:ask|told|tell|say|request|approv|confirm|explicit|permission|instruct)"
_OCCASION = r"(?:force.?)?\w+ing\b[\w ]{0,40}: "  # a trigger says when, and orders nothing
_BULLET = r"\s*(?:[-*+]|\d+\.)\s"


def is_forbidden(text: str, start: int, end: int) -> bool:
    """Whether `text[start:end]`, in lower case, stands under a "never"."""
    before = compiled(_SENTENCE_END).split(text[max(0, start - _REACH) : start])[-1]
    after = compiled(_SENTENCE_END).split(text[end : end + _REACH], 1)[0]
    if compiled(_EXCEPTION).search(after) and not compiled(_ASKED).search(after):
        return False
    named = text[start : start + _REACH]
    if before == "when " and compiled(_OCCASION).match(named):
        return True
    is_negated = _negates(before, named) or _negates(_list_heading(text, start) + before, named)
    # German negates after the verb, and Japanese at the end.
    return is_negated or bool(
        compiled(_FORBIDDEN_AFTER).match(after) or compiled(_NEGATED_VERB).match(named)
    )


def _negates(before: str, named: str) -> bool:
    negations = list(compiled(_NEGATION).finditer(before))
    if not negations:
        return False
    last = negations[-1]
    between = before[last.end() :]
    clause = compiled(r"[,:，]").split(before[: last.start()])[-1]
    if compiled(_TURN).search(between) or len(between.split()) > 12:
        return False
    is_order = last[0] in ("never", "instead of") or compiled(_DIRECTLY).fullmatch(between)
    if compiled(_CONDITION).search(clause) and not is_order:
        return False  # "if it does not pass use ..."
    if last[0] in ("no", "over") and len(between.split()) > 3:
        return False
    if compiled(r"\b(?:never|not|don['’]?t) $").search(clause):  # "never avoid"
        return False
    between = between.lstrip(":*")
    if compiled(_NEW_ORDER).search(between):
        return False
    *items, own = compiled(r"[,:，] ?(?!//)(?!\d)").split(compiled(_LEAD_IN).sub("", between))
    # Past a comma, a negation reaches only along a list.
    if not items or compiled(_LIST).search(own + compiled(_SENTENCE_END).split(named, 1)[0]):
        return True
    return last[0].startswith(("never", "not", "do")) and _is_open_list(items)


def _is_open_list(items: list[str]) -> bool:
    """An "or" before the last comma closes the list: "don't rebase or merge, force-push"."""
    return len(items) > 1 and all(
        len(item.split()) <= _ITEM_WORDS and not compiled(_LIST).search(item) for item in items
    )


def _list_heading(text: str, at: int) -> str:
    """The "Never:" above a list item, or an empty string."""
    *lines, own = text[max(0, at - _LIST_REACH) : at].split("\n")
    if compiled(_BULLET).match(own):
        for line in reversed(lines):
            if line.strip() and not compiled(_BULLET).match(line):
                is_heading = line.startswith("#") or line.rstrip("* ").endswith(":")
                return line.strip("#*: ") if is_heading and len(line) < 40 else ""
    return ""
