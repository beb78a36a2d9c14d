"""German."""

from hookd.norms.languages.language import INSTRUCTION_FILE, Language

_VERB = (
    r"(?:verwend|benutz|nutz|schreib|mach|führ|füg|lass|commit+|push|frag|antwort|halt|setz|lösch"
    r"|änder"
    r"|prüf|test|erstell|bearbeit|vermeid|arbeit|aktualisier|formatier|kommentier|installier"
    r"|start|leg"
    r"|nenn|benenn|bevorzug|merg|dokumentier|fass|rück)e?"
)
_ORDER = rf"(?:{_VERB}|nimm|sprich|gib|sei|lies)"
_WHEN = r"(?:wenn|bevor|vor|nach|beim|falls|statt|anstatt)"
_NOTES = rf"(?:die |der )?{INSTRUCTION_FILE}"

LANGUAGE = Language(
    lead_in=r"""
        nein | nee | ja | ok | okay | gut | also | und | aber | bitte | danke | übrigens | außerdem
        stopp?
        (?:wichtig|hinweis|falsch)(?=[:,!])
    """,
    tail=r",? (?:weil|denn|sonst|damit) .* | , (?:da|das|es) .* | ,? (?:bitte|danke)\W*$",
    edits=(
        ("request", r"^(?:kannst|könntest|würdest) du(?: bitte)? ", ""),
        (
            "everywhere",
            r" ?\b(?:in|für|bei) (?:all(?:en?)?|jedem) (?:meinen? |unseren? )?(?:projekt|repo)\w*",
            "",
        ),
        (
            "standing",
            r" ?\b(?:ab (?:jetzt|sofort|heute)|von (?:nun|jetzt) an|in zukunft|(?:zu)?künftig"
            r"|(?:beim )?nächste[ns] mal|grundsätzlich)\b",
            "",
        ),
        ("local", r" ?\bin (?:diesem|unserem) (?:projekt|repo\w*)", ""),
        ("memo", rf"^(?:merke? dir|regel|schreibe? in {_NOTES}):", ""),
        ("reminder", r"^(?:denke? d(?:a)?ran|vergiss nicht|achte darauf)\b", ""),
        (
            "scold",
            r"^(?:ich habe? (?:dir |doch |schon |es )*gesagt|wie (?:oft noch|gesagt)"
            r"|zum \w+ten mal)\b",
            "",
        ),
        ("hedge", r"^(?:vielleicht|ich (?:denke|glaube))\b", ""),
        ("habit", r"^höre? auf,? (.+?) (?:zu )?(\w+)\W*$", r"nicht \1 \2"),
        (
            "complaint",
            r"^(?:warum hast du|du hast) (?:schon |wieder )*(.+) (?:nicht|vergessen)\b",
            r"mach \1",
        ),
        (
            "complaint",
            r"^(?:warum (?:hast|benutzt|verwendest) du|du hast(?= (?:schon )?wieder)) ",
            "mach nicht ",
        ),
        ("preference", r"^ich bevorzuge ", "verwende "),
        ("local", r"^(?:hier|bei uns) (?=\w+en wir)", ""),
        (
            "convention",
            r"^(?:wir (?:verwenden|benutzen|nutzen)|(?:verwenden|benutzen|nutzen) wir)\b",
            "verwende",
        ),
        ("filler", r" bitte\b", ""),
    ),
    cues={
        "directive": rf"""
            ^(?:{_WHEN} [^,]{{2,70}}?,? )?(?:immer |nie |niemals )?{_ORDER}(?! ich)
            (?:{_VERB}n|ausführen|hinzufügen|einchecken)$ | ^keine?n? \S+
            ^(?:nicht|nie|niemals) \S+$
        """,
        "declared": r"(?:muss|müssen|soll|sollen|sollten?|darf|dürfen) \w+ | verboten",
        "universal": r"immer(?! noch| wieder) | nie | niemals | stets | auf keinen fall",
        "prohibition": r"^[^,]*\b(?:nie|niemals|nicht|keine?n?|vermeide)",
        "contrast": r"""
            statt | anstatt | anstelle | stattdessen | sondern | (?<=, )(?:nicht|kein|nie|verwende)
        """,
        "choice": r"(?:verwend|benutz|nutz|antwort|schreib|bevorzug)e?n? | nimm | sprich",
        "occasion": r"""
            vor dem \w+ | bevor du | beim \w+ | ohne (?:zu fragen|rückfrage|erlaubnis) | ungefragt
        """,
        "recurring": r"jedes mal | (?:vor|nach|bei) jede[mr]",
        "general": r"überall | standardmäßig | generell | wo möglich | konvention\w*",
        "temporary": r"""
            noch (?:nicht|kein\w*|nichts) | vorerst | erstmal | jetzt | heute | diesmal | nichts
            ^kein problem
        """,
        "particular": r"diese[rsmn]? | hier | dort | oben | unten | zeile \d+ | nochmal",
        "dangling": r"""
            ^\w+ (?:das|es|sie|ihn|so|sowas)(?= (?:nie|nicht|immer|so)\b|$)
            ^das (?:nie|nicht|immer)
        """,
        "product": r"""
            buttons? | seiten? | benutzern? | nutzern? | anzeigen | angezeigt | menü | dialog
            farben?
        """,
        "task": r"""
            ^(?:mach|commit+|push|lösch|änder|prüf|erstell|start|merg|füg|gib|lies)e? | weiter
        """,
        "question": r"^(?:was|wie|warum|wieso|wo|welche\w?|wer|ist|sind|soll(?:en|te))",
        "reported": (
            r"(?:schreibt|schrieb|sagt|steht|hier ist [^:.]{0,50}|übersetze[^:.]{0,30})(?=:)"
        ),
        "pointer": rf"(?:schreibe?|füge?|nimm) das (?:in|zu) {_NOTES} | merke? dir das",
        "boundary": r"""
            ; | \s[-–—]+\s
            (?:,|,?\s(?:und|aber))\s(?=(?:bitte|wir|verwende|benutze|nutze|\w+\s(?:nie|niemals|immer))\b)
        """,
        "disuse": r"(?:verwend|benutz|nutz)e?n?",
        "preamble": rf"^{_WHEN}",
        "replacement": r"^(?:verwende|benutze|nutze|nimm)(?!.* (?:nie|niemals|nicht|kein\w*)\b)",
    },
    grammar="""
        banned: nicht, nie, niemals, kein, keine, keinen, verboten;
        not: und nicht, vermeide, vermeiden; instead: statt, anstatt, anstelle;
        but: sondern, aber, dann; or: oder; only: nur, erst; before: vor, bevor;
        after: nach, nachdem; when: wenn, falls, beim; without: ohne; unless: außer;
        reason: weil, denn, sonst;
        verb: verwende, verwenden, benutze, benutz, benutzen, nutze, nutz, nutzen, nimm, führe,
            führ, ausführen, schreibe, schreib, schreiben, mach, mache, machen, füge, hinzufügen,
            lass, lasse, laufen, immer, stets, halte, setze, bevorzuge;
        filler: der, die, das, den, dem, des, ein, eine, einen, einem, und, in, im, auf, zu,
            zum, zur, für, mit, von, an, aus, hinzu, du, ich, wir, mir, mich, bitte, hier, jedem,
            jeder, jedes, alle, mal, code, git, direkt, schon, wieder, verwendet, benutzt,
            ausgeführt, stattdessen
    """,
    concepts="""
        commit: committe, committen, einchecken; push: pushe, pushen; forcepush: force pushen;
        merge: mergen; test: teste, testen; format: formatiere, formatieren; comment: Kommentar;
        docs: Dokumentation, Doku; dependency: Abhängigkeiten, Pakete;
        install: installiere, installieren; ask: frage, frag, fragen, Rückfrage, Erlaubnis;
        answer: antworte, antworten, sprich; german: deutsch; english: englisch;
        spaces: Leerzeichen; tabs: Tabulatoren; indent: Einrückung; concise: kurz, knapp;
        edit: ändere, ändern, bearbeite, bearbeiten; delete: lösche, löschen;
        migration: Migrationen; message: Nachricht, Nachrichten; line: Zeile, Zeilen;
        coauthor: Co Autor
    """,
    spellings=(
        (r"ungefragt (.+)", r"\1 ohne fragen"),
        (r"\b(?:vor|nach) (?:jede[mr]|de[mr]) \w+", r"\g<0>,"),
    ),
)
