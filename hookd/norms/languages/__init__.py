"""How rules are put in each language, and which language a sentence is in."""

import re
from functools import cache
from importlib import import_module

from hookd.core.terms import word_set
from hookd.norms.languages.language import Language
from hookd.norms.quotation import masked

NAMES = ("english", "russian", "chinese", "japanese", "german", "spanish", "french", "portuguese")

# Common words by which a short sentence gives its language away. English wins a tie.
_TELLS = {
    "english": """the and you to is it this that we not don never always use of for with before
        should please from add run make my when instead""",
    "german": """der die das den dem und nicht nie niemals immer bitte wir ich du ist mit für vor
        auf kein keine keinen statt verwende verwenden benutze benutzen nutze nutzen ab jetzt hier
        dass hast warum schreibe schreib antworte ohne wenn zu im bevor merke dir deutsch einen
        führe jedem allen meinen aus""",
    "spanish": """el los las siempre nunca usa uses usamos utiliza utilices ahora antes de en que
        por para una con sin del al hagas haz aquí vez lugar recuerda y la no mis todos español
        ejecuta añadas agregues escribe responde qué has te dije cuando usaste prefiero""",
    "french": """le les des toujours jamais pas ne utilise utilisez utilisons avant de en que pour
        une avec sans du au ici nous tu est et la dans désormais lieu plutôt mes tous français
        lance fais réponds pourquoi je
        chaque préfère écris sur""",
    "portuguese": """os sempre nunca não nao usa use usamos utilize agora antes de em que por para
        uma com sem do da dos ao aqui vez invés lembre você voce faça meus todos português rode
        escreva responda já eu o no na quando usou prefiro nos""",
}
_SHARED_WITH_ENGLISH = word_set("""
    no do o os use uses die has y al con de la en et est pour sin com da na ab im te ne em eu au le
    del den mit utilize utilise
""")
_TELL_WORDS = {name: frozenset(words.split()) for name, words in _TELLS.items()}
_FOREIGN = frozenset().union(*_TELL_WORDS.values()) - _TELL_WORDS["english"] - _SHARED_WITH_ENGLISH
_WORD = re.compile(r"[^\W\d_]+")
_SCRIPTS = (("japanese", "[ぁ-ヺ]"), ("chinese", "[一-鿿]"), ("russian", "[а-я]"))


@cache
def named(name: str) -> Language:
    language: Language = import_module(f"{__name__}.{name}").LANGUAGE
    return language


def language_of(text: str) -> Language:
    text = masked(text)
    if not text.isascii():
        for name, script in _SCRIPTS:
            if re.search(script, text):
                return named(name)
    words = set(_WORD.findall(text))
    if words.isdisjoint(_FOREIGN):
        return named("english")
    return named(max(_TELL_WORDS, key=lambda name: len(words & _TELL_WORDS[name])))
