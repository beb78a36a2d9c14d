"""Portuguese."""

from hookd.norms.languages.language import INSTRUCTION_FILE, Language

_VERB = (
    r"(?:(?:us|utiliz|execut|rod|escrev|adicion|respond|fal|pergunt|evit|cri|apag|apagu|remov"
    r"|modific"
    r"|modifiqu|edit|alter|mex|sub|atualiz|instal|inclu|deix|revis|coment|document|format|commit"
    r"|comit"
    r"|coloc|coloqu|sig|prefir)(?:[ae]s?|[aei]r)|fa[cç]a|faz|fazer|mantenha|seja"
    r"|d[eê](?= push| commit))"
)
_NOT = r"n[aã]o"
_WHEN = r"(?:quando|se|antes de|depois de|ao|toda vez que|sempre que|em vez de|ao inv[eé]s de)"

LANGUAGE = Language(
    lead_in=rf"""
        {_NOT}(?=[,.!]) | sim | ok | beleza | bom | ent[aã]o | e | mas | tamb[eé]m | por favor
        obrigad[oa]
        (?:importante|nota|obs|aten[cç][aã]o)(?=[:,])
    """,
    tail=r"""
        ,? (?:porque|pois|sen[aã]o|j[aá] que|para que) .* | , (?:[eé]|isso) .*
        ,? (?:por favor|obrigad[oa])\W*$
    """,
    edits=(
        ("request", r"^(?:voc[eê] )?(?:pode|poderia|podemos) ", ""),
        (
            "everywhere",
            r",? ?\b(?:em|para) (?:todos (?:os )?(?:meus |nossos )?|qualquer )"
            r"(?:projeto|repo)\w*,?",
            "",
        ),
        (
            "standing",
            r",? ?\b(?:a partir de (?:agora|hoje)|de agora em diante|daqui (?:pra|para a?|em) ?"
            r"(?:frente|diante)"
            r"|no futuro|[dn]a pr[oó]xima vez)\b,?",
            "",
        ),
        ("local", r",? ?\b(?:nes[ts]e|no nosso) (?:projeto|repo\w*),?", ""),
        ("memo", rf"^(?:lembre(?:-se)?|lembra|regra|adicione ao {INSTRUCTION_FILE}):", ""),
        ("reminder", rf"^(?:lembre(?:-se)?|{_NOT} (?:se )?esque[cç]a|certifique-se) de ", ""),
        ("scold", r"^(?:eu )?(?:j[aá] (?:te )?|te )(?:disse|falei|pedi)(?: que| para| pra)?\b", ""),
        ("hedge", r"^(?:talvez|acho que) ", ""),
        ("habit", r"^par[ea] de ", "não "),
        ("complaint", rf"^(?:por que )?(?:voc[eê]|vc) (?:{_NOT} \w+|esqueceu de) ", "faça "),
        (
            "complaint",
            r"^(?:por que (?:voc[eê]|vc) \w+|(?:voc[eê]|vc) \w+ou(?=.* de novo)) ",
            "não use ",
        ),
        ("preference", r"^(?:eu )?prefiro (?:usar |que (?:voc[eê] )?use )?", "use "),
        ("local", r"^aqui,? (?=(?:\w+ ){0,2}(?:usamos|utilizamos|usa)\b)", ""),
        (
            "convention",
            rf"^(?:n[oó]s )?((?:{_NOT}|nunca|sempre) )?(?:usamos|utilizamos|a gente usa)\b",
            r"\1use",
        ),
    ),
    cues={
        "directive": rf"""
            ^(?:{_WHEN} [^,]{{2,70}}?,? )?(?:(?:sempre|nunca|jamais|{_NOT}|s[oó]|me) )*{_VERB}
            ^nada de
        """,
        "declared": r"devem? \w+ | proibid[oa]s?",
        "universal": r"sempre(?! que) | nunca | jamais",
        "prohibition": rf"^(?:{_WHEN} [^,]{{2,70}},? )?(?:{_NOT}|nunca|jamais|evite|nada de)",
        "contrast": rf"""
            em vez d\w+ | ao inv[eé]s | no lugar | e {_NOT} | (?<=, )(?:{_NOT}|nunca|use)
        """,
        "choice": r"use | usa | usar | utilize | responda | fale | escreva | siga | prefira",
        "occasion": r"antes d\w+ | ao \w+r | sem (?:me )?(?:perguntar|permiss[aã]o|pedir)",
        "recurring": r"toda vez | sempre que | (?:antes|depois) de cada",
        "general": r"em todo lugar | por padr[aã]o | em geral | conven[cç][aã]o",
        "temporary": rf"""
            ainda | por enquanto | por ora | agora | hoje | des[ts]a vez | nada$
            {_NOT} se preocupe
        """,
        "particular": r"[nd]?es[ts][ea]s? | aqui | ali | acima | abaixo | linha \d+",
        "dangling": r"[nd]?is[ts]o | assim | aquilo",
        "product": r"""
            bot[aã]o | bot[oõ]es | p[aá]ginas? | telas? | usu[aá]rios? | mostr\w+ | exib\w+ | menu
        """,
        "task": (
            r"^(?:fa[cç]a|faz|cri[ae]|apague|remova|revise|suba|siga|adicione|altere|instale"
            r"|commit\w)"
        ),
        "question": r"^(?:o que|como|por que|onde|qual|quais|quem)",
        "reported": r"(?:diz|escreveu|aqui est[aá] [^:.]{0,50}|traduza[^:.]{0,30})(?=:)",
        "pointer": rf"""
            (?:adicione|coloque|anote) is[ts]o (?:ao|no|em) {INSTRUCTION_FILE}
            lembre(?:-se)? dis[ts]o
        """,
        "boundary": rf"""
            ; | \s[-–—]+\s
            (?:,|,?\s(?:e|mas))\s(?=(?:nunca|sempre|use|usamos|aqui|{_NOT}\s\w+[ae]\s\w+)\b)
        """,
        "disuse": rf"(?:{_NOT}|nunca) (?:use|usa|utilize|usar) | ^(?:{_NOT}|nunca) \S+$",
        "preamble": rf"^{_WHEN}",
        "replacement": rf"^(?:sempre )?(?:use|usa|utilize) | ^(?:{_NOT}|nunca) \S+$",
    },
    grammar="""
        not: não, nunca, jamais, evite, evitar, nada de, nem; banned: proibido; but: mas, e sim;
        or: ou; instead: em vez, ao invés, no lugar de; only: só, somente, apenas; before: antes;
        after: depois, após; when: quando, se, sempre que; without: sem;
        unless: a menos que, exceto; reason: porque, pois;
        verb: use, usa, usar, utilize, utilizar, execute, executar, rode, roda, rodar, faça,
            faz, fazer, escreva, escrever, adicione, adicionar, coloque, inclua, siga, mantenha,
            sempre, prefira;
        filler: o, a, os, as, um, uma, de, do, da, dos, das, em, no, na, nos, nas, ao, aos, e,
            com, para, pra, por, que, me, meu, cada, todo, todos, todas, aqui, favor, código, git,
            direto, diretamente, novo, dar
    """,
    concepts="""
        commit: commitar, comitar, commite; test: teste, testar; comment: comentário;
        docs: documentação; forcepush: push forçado; dependency: dependência, pacote;
        install: instale, instalar; ask: pergunte, perguntar, permissão, pedir, peça;
        answer: responda, responder, fale, resposta; portuguese: português; english: inglês;
        tabs: tabulação, tabulações; spaces: espaço; indent: indentação;
        edit: modifique, altere, edite, mexa; delete: apague, remova;
        migration: migração, migrações; message: mensagem, mensagens; line: linha; coauthor: coautor
    """,
)
