"""Spanish."""

from hookd.norms.languages.language import INSTRUCTION_FILE, Language

_VERB = (
    r"(?:(?:us|utili[zc]|ejecut|corr|escrib|añad|agreg|agregu|respond|habl|pregunt|evit|cre|borr"
    r"|elimin"
    r"|modific|modifiqu|edit|toqu|sub|actuali[zc]|instal|inclu[yi]|dej|pas|revis|coment|document"
    r"|lanz"
    r"|formate|commite|pushe|guard|nombr)(?:[aeáé]s?|[aei]r|[aáe]me)|haz|hagas|hacer|pon|pongas"
    r"|mant[eé]n|sigue)"
)
_WHEN = r"(?:cuando|si|antes de|despu[eé]s de|al|cada vez que|en (?:vez|lugar) de)"

LANGUAGE = Language(
    lead_in=r"""
        no(?=[,.!]) | s[ií](?=,) | vale | ok | bueno | bien | y | pero | adem[aá]s | tambi[eé]n
        por favor | porfa | oye | gracias | (?:importante|nota|ojo)(?=[:,])
    """,
    tail=r",? (?:porque|ya que|para que) .* | , (?:es|eso|que) .* | ,? (?:por favor|gracias)\W*$",
    edits=(
        ("filler", r"^[¿¡]", ""),
        ("request", r"^(?:puedes|podr[ií]as|podemos) ", ""),
        (
            "everywhere",
            r",? ?\b(?:en|para) (?:todos (?:mis|los|nuestros)|cualquier) (?:proyecto|repo)\w*,?",
            "",
        ),
        (
            "standing",
            r",? ?\b(?:a partir de (?:ahora|hoy)|de (?:ahora|aqu[ií]) en adelante|desde ahora"
            r"|en el futuro|la pr[oó]xima vez)\b,?",
            "",
        ),
        ("local", r",? ?\ben (?:este|nuestro) (?:proyecto|repo\w*),?", ""),
        ("memo", rf"^(?:recuerda|regla|(?:añade|agrega) a {INSTRUCTION_FILE}):", ""),
        ("reminder", r"^(?:recuerda(?: que)?|no olvides|aseg[uú]rate de|acu[eé]rdate de) ", ""),
        ("scold", r"^(?:ya )?te (?:lo )?(?:dije|he dicho)(?: que)?\b", ""),
        ("hedge", r"^(?:quiz[aá]s?|tal vez|creo que) ", ""),
        ("habit", r"^deja de ", "no "),
        ("complaint", r"^(?:por qu[eé] )?(?:no (?:has \w+do|\w+ste)|olvidaste) ", "haz "),
        ("complaint", r"^(?:por qu[eé]|otra vez) (?:has \w+do|\w+ste|usas) ", "no uses "),
        ("preference", r"^prefiero (?:usar |que uses )?", "usa "),
        ("local", r"^aqu[ií] (?=(?:no |siempre )?(?:usamos|utilizamos|se usa))", ""),
        ("convention", r"^(?:nosotros )?(no|nunca) (?:usamos|utilizamos|se usa)\b", r"\1 uses"),
        ("convention", r"^(?:nosotros )?(siempre )?(?:usamos|utilizamos|se usa)\b", r"\1usa"),
    ),
    cues={
        "directive": rf"""
            ^(?:{_WHEN} [^,]{{2,70}}?,? )?(?:(?:siempre|nunca|jam[aá]s|no|solo|me) )*{_VERB}
            ^nada de
        """,
        "declared": r"deben? \w+ | prohibid[oa]s?",
        "universal": r"siempre | nunca | jam[aá]s",
        "prohibition": rf"^(?:{_WHEN} [^,]{{2,70}},? )?(?:no|nunca|jam[aá]s|evita|nada de)",
        "contrast": r"en (?:vez|lugar) de | en su lugar | sino | y no | (?<=, )(?:no|nunca|usa)",
        "choice": r"usa | usar | utiliza | responde | resp[oó]ndeme | habla | escribe | sigue",
        "occasion": r"antes de | al \w+r | sin (?:preguntar\w*|permiso)",
        "recurring": r"cada vez | (?:antes|despu[eé]s) de cada",
        "general": r"en todas partes | por defecto | en general | convenci[oó]n",
        "temporary": r"""
            todav[ií]a | a[uú]n | por ahora | de momento | ahora | hoy | esta vez | nada$
            no te preocupes
        """,
        "particular": r"""
            est[ea] | est[oa]s | es[ea] | aqu[ií] | ah[ií] | arriba | abajo | l[ií]nea \d+
        """,
        "dangling": r"esto | eso | as[ií] | ^(?:no|nunca|siempre) l[oa]s?",
        "product": r"""
            bot[oó]n | botones | p[aá]ginas? | pantallas? | usuarios? | muestr\w+ | mostrar
            men[uú]
        """,
        "task": r"^(?:haz|crea|borra|elimina|revisa|sube|sigue|añade|agrega|modifica|instala)",
        "question": r"^(?:qué|c[oó]mo|por qu[eé]|d[oó]nde|cu[aá]l|qui[eé]n)",
        "reported": (
            r"(?:dice|dijo|escribi[oó]|aqu[ií] est[aá] [^:.]{0,50}|traduce[^:.]{0,30})(?=:)"
        ),
        "pointer": rf"""
            (?:añ[aá]de|agr[eé]ga|pon)(?:lo| es[t]?o) (?:a|al|en) {INSTRUCTION_FILE} | recu[eé]rdalo
            recuerda es[t]?o
        """,
        "boundary": r"""
            ; | \s[-–—]+\s
            (?:,|,?\s(?:y|pero))\s(?=(?:nunca|siempre|usa|usamos|aqu[ií]|no\s\w+[ae]s)\b)
        """,
        "disuse": r"(?:no|nunca) (?:uses|utilices|usar) | ^(?:no|nunca) \S+$",
        "preamble": rf"^{_WHEN}",
        "replacement": r"^(?:siempre )?(?:usa|utiliza) | ^(?:no|nunca) \S+$",
    },
    grammar="""
        not: no, nunca, jamás, evita, evitar, nada de, ni; banned: prohibido;
        but: sino, pero, luego; instead: en vez de, en lugar de; or: o; only: solo; before: antes;
        after: después; when: cuando, si; without: sin; unless: a menos que, salvo;
        reason: porque, ya que;
        verb: usa, uses, usar, utiliza, utilices, utilizar, ejecuta, ejecutes, ejecutar, corre,
            correr, haz, hagas, hacer, escribe, escribas, añade, añadas, añadir, agrega, agregues,
            pon, pongas, siempre, incluye, incluyas, sigue, mantén, pasa;
        filler: el, la, los, las, un, una, de, del, en, a, al, y, con, para, por, que, me, te,
            mi, mis, tu, lo, cada, todo, todos, todas, aquí, favor, código, git, directamente,
            su lugar, vez, otra
    """,
    concepts="""
        commit: commitear, commitees; push: pushear, subas; forcepush: push forzado; branch: rama;
        test: prueba; comment: comentario; docs: documentación; dependency: dependencia, paquete;
        install: instala, instalar;
        ask: pregunta, preguntar, preguntarme, pregúntame, permiso, pida;
        answer: responde, respóndeme, responder, habla, háblame, respuesta;
        spanish: español, castellano; english: inglés; tabs: tabulaciones, tabuladores;
        spaces: espacio; indent: sangría, indentar; edit: modifiques, modifica, edites, toques;
        delete: borres, elimines; migration: migraciones; message: mensaje; line: línea;
        coauthor: coautor; concise: breve, conciso
    """,
)
