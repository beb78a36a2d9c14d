"""French."""

from hookd.norms.languages.language import INSTRUCTION_FILE, Language

_VERB = (
    r"(?:(?:utilis|lanc|ex[eé]cut|ajout|parl|demand|[eé]vit|cr[eé]|supprim|modifi|touch|pouss"
    r"|install"
    r"|gard|laiss|v[eé]rifi|comment|document|format|commit+|push|nomm|pr[eé]f[eè]r|respect"
    r"|test)e[zr]?"
    r"|fais|faites|faire|[eé]cri(?:s|vez|re)|r[eé]pond(?:s|ez|re)|met(?:s|tez|tre)|suis|sois"
    r"|commit|push)"
)
_WHEN = r"(?:quand|lorsque|si|avant|apr[eè]s|[aà] chaque|au lieu d\w?)"

LANGUAGE = Language(
    lead_in=r"""
        non | oui | ok | bon | alors | et | mais | aussi | merci(?! de) | stp | svp
        s'il (?:te|vous) pla[iî]t
        au fait | (?:important|note|attention)(?=\s?[:,])
    """,
    tail=r"""
        ,? (?:parce qu|car |sinon |pour qu).* | , (?:c'est|[cç]a) .*
        ,? (?:stp|svp|merci|s'il \w+ pla[iî]t)\W*$
    """,
    edits=(
        ("request", r"^(?:peux-tu|tu peux|pourrais-tu|pouvez-vous|merci de) ", ""),
        (
            "everywhere",
            r",? ?\b(?:dans|pour|sur) tous (?:mes|les|nos) (?:projets|d[eé]p[oô]ts|repos),?",
            "",
        ),
        (
            "standing",
            r",? ?\b(?:d[eé]sormais|dor[eé]navant|[aà] partir de maintenant|[aà] l'avenir"
            r"|la prochaine fois)\b,?",
            "",
        ),
        ("local", r",? ?\b(?:dans|sur|pour) (?:ce|notre) (?:projet|d[eé]p[oô]t|repo),?", ""),
        (
            "memo",
            rf"^(?:retiens|souviens-toi|rappelle-toi|r[eè]gle|ajoute [aà] {INSTRUCTION_FILE}) ?:",
            "",
        ),
        ("reminder", r"^(?:n'oublie pas|assure-toi|pense) (?:de |d'|[aà] )", ""),
        ("scold", r"^je (?:te l'|t')ai (?:d[eé]j[aà] )?dit(?: de | d'| que |\b)", ""),
        ("hedge", r"^(?:peut-[eê]tre|je pense qu\w) ", ""),
        ("habit", r"^arr[eê]te (?:de |d')", "ne pas "),
        ("complaint", r"^(?:pourquoi )?tu (?:n'as pas \w+|as oubli[eé](?: de)?) ", "fais "),
        ("complaint", r"^(?:pourquoi (?:tu as|as-tu)|tu as encore) \w+ ", "ne fais pas "),
        ("preference", r"^je pr[eé]f[eè]re (?:utiliser )?", "utilise "),
        ("filler", r"^il faut ", ""),
        ("local", r"^(?:ici|chez nous),? (?=on |nous )", ""),
        ("convention", r"^(?:on|nous) (n')?utilis(?:e|ons)\b", r"\1utilise"),
    ),
    cues={
        "directive": rf"""
            ^(?:{_WHEN} [^,]{{2,70}}?,? )?(?:ne |n'|pas |jamais |toujours )*{_VERB}
            ^(?:pas|jamais) d\S+
        """,
        "declared": r"doi(?:t|vent) \w+ | interdite?s?",
        "universal": r"toujours(?! pas) | jamais | syst[eé]matiquement",
        "prohibition": rf"^(?:{_WHEN} [^,]{{2,70}},? )?(?:ne|n'\w+|pas|jamais|[eé]vite)",
        "contrast": r"""
            au lieu | plut[oô]t | [aà] la place | et (?:non|pas) | (?<=, )(?:pas|jamais|utilise)
        """,
        "choice": r"(?<!n')utilise[zr]? | r[eé]ponds | parle | [eé]cris | respecte",
        "occasion": r"avant d\S+ | quand tu | sans (?:me )?(?:demander|permission)",
        "recurring": r"chaque fois | (?:avant|apr[eè]s) chaque",
        "general": r"partout | par d[eé]faut | en g[eé]n[eé]ral | convention",
        "temporary": r"""
            pas encore | pour l'instant | pour le moment | maintenant | aujourd'hui | cette fois
            rien | pas de (?:souci|probl[eè]me)
        """,
        "particular": r"ce | cet | cette | ces | ici | l[aà]-bas | ci-dess\w+ | ligne \d+",
        "dangling": r"[cç]a | cela | ceci | \w+-l[ea]s? | ^ne l[ea]s?",
        "product": r"""
            boutons? | pages? | [eé]crans? | utilisateurs? | affich\w+ | menus? | couleurs?
        """,
        "task": (
            r"^(?:fais|cr[eé]e|supprime|v[eé]rifie|pousse|ajoute|modifie|installe|commit\w*|push)"
        ),
        "question": r"^(?:qu'est|que|comment|pourquoi|o[uù]|quel\w*|qui|est-ce)",
        "reported": r"(?:dit|[eé]crit|voici [^:.]{0,50}|traduis[^:.]{0,30})(?= ?:)",
        "pointer": rf"""
            (?:ajoute|mets|note)(?:-le| [cç]a| cela) (?:[aà]|au|dans) {INSTRUCTION_FILE}
            retiens(?:-le| [cç]a)
        """,
        "boundary": r"""
            ; | \s[-–—]+\s | (?:,|,?\s(?:et|mais))\s(?=(?:ne|n'\w+|utilise|on|\w+\stoujours)\b)
        """,
        "disuse": r"n'utilise[z]? | (?:pas|jamais) utiliser | ^(?:pas|jamais) \S+$",
        "preamble": rf"^{_WHEN}",
        "replacement": r"^utilise[z]? | ^(?:pas|jamais) \S+$",
    },
    grammar="""
        not: ne, n, pas, jamais, non, évite, éviter, ni; banned: interdit; but: mais, puis; or: ou;
        instead: au lieu, plutôt que, à la place de; only: seulement, uniquement; before: avant;
        after: après; when: quand, lorsque, si; without: sans; unless: sauf;
        reason: parce, car, sinon;
        verb: utilise, utilisez, utiliser, lance, lancez, lancer, exécute, exécuter, fais,
            faites, faire, écris, écrire, ajoute, ajouter, mets, mettre, garde, toujours, respecte,
            préfère;
        filler: le, la, les, l, un, une, des, de, d, du, à, au, aux, en, et, dans, sur, pour,
            avec, que, qu, me, moi, tu, mon, mes, chaque, tous, tout, toutes, ici, code, git,
            directement, plutôt, plus, place, encore
    """,
    concepts="""
        commit: committer, commiter, committe, commite; push: pousse, pousser, pusher;
        branch: branche; test: tester; comment: commentaire; dependency: dépendance, paquet;
        install: installe, installer; ask: demande, demander;
        answer: réponds, répondez, répondre, parle, réponse; french: français; english: anglais;
        tabs: tabulation; spaces: espace; edit: modifie, modifier, touche;
        delete: supprime, supprimer; line: ligne; coauthor: co auteur; concise: bref, concis
    """,
    spellings=((r"\b([ldn]|qu)'", r"\1 "), (r"-moi\b", "")),
)
