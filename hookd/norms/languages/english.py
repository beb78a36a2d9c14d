"""English."""

from hookd.norms.languages.english_verbs import VERBS, base_form
from hookd.norms.languages.language import INSTRUCTION_FILE, Language, either

_VERB = "(?:" + "|".join(sorted(VERBS, key=lambda verb: (-len(verb), verb))) + ")"
_DONT = r"(?:don'?t|do not)"
_ADVERB = r"(?:(?:always|never|ever|only|just|also|first|please|\w{3,12}ly) )"
_USUALLY = rf"(?:(?:always|never|only|{_DONT}) )?"
_WHEN = r"(?:when(?:ever)?|before|after|if|while|every time|each time|any ?time|for|in|instead of)"
# Without a comma, the instruction starts at the first verb that has no subject or article.
_NO_SUBJECT = r"(?<!\b(?:i|a) )(?<!\b(?:we|it|to|an|or|of|in) )(?<!\b(?:you|the|and|can|not) )"
_PREAMBLE = (
    rf"(?:{_WHEN} [^,]{{2,70}}?(?:, (?:you (?:should|must) |please )?"
    rf"| {_NO_SUBJECT}(?=always|never|do|use|run|ask|make|add|update|write|keep)))"
)
_POINTER = r"(?:it(?! simple)|them|one|both|so|(?<!check )(?<!sure )(?<!verify )that)"
_PLACE = r"(?:project|repo|repository|codebase|code base|monorepo|team|workspace)"
_NOTES = rf"(?:(?:the|your|our|my) )?(?:{INSTRUCTION_FILE}|memory|rules)(?: file)?"
_SAVE = r"(?:add|put|write|save|note|record|document|mention|store)"
_STANDING = either(r"""
    from (?:now|here|today|this point) on(?:wards?| out)? | from now | henceforth
    (?:going|moving) forwards? | ^(?:in|for) (?:the )?future(?! \w+s\b| reference)
    in future sessions | ^(?:the )?next time(?! (?:the|a|it|i|you|we)\b)
    as a (?:general )?rule(?: of thumb)? | at all times
    in (?:every|all|each) (?:future )?sessions? | ever again | (?<=, )ever$
""")
_EVERYWHERE = either(r"""
    (?:in|for|across|on) (?:all|every|any)(?: of)?(?: my| our)? (?:project|repo|repositor(?:y|ie))s?
    (?:no matter|regardless of|whatever) (?:the|which|what) (?:project|repo) | ^globally[,:]
""")
_TOLD = either(r"""
    (?:as |like )?i(?:'ve| have)? (?:already |just )?(?:told you|said|asked(?: you)?)
    i keep (?:telling|asking|reminding) you | how (?:many times|often) (?:do|must) i [\w ]{0,20}?you
    (?:for the )?(?:second|third|fourth|last|\w+th|2nd|3rd) time(?=[,:]) | once again(?=[,:])
    didn'?t i (?:tell you|say) | we(?:'ve)? agreed
""")
_FROWNED_ON = either(r"""
    (?:an? )?(?:bad(?: practice| idea| style)?|anti-?pattern|code smell|no-go|evil)
    not (?:great|good|ok|okay|acceptable|allowed|welcome)(?: either)?
""")
_TIMES = r"(?: this| it)?(?: (?:already|before|earlier|again|twice|(?:a )?\w+ times|yesterday))*"
_ROUTINE = r"(?:deploy|release|test|build|format|lint|install|branch|merge)"
_PLACED = r"^(?:our |new |all )?(?:\w+ )?[a-z]+s (?:go|live|belong) (?:in|under|next to)"
_NO_ORDER = r"(?:mind|got|see|saw|\w{3,}ing|happy|glad|good|nice|great|same|empty|null|slow)\b"
# After "never", these continue the instruction before them: "from a branch, never from main".
_ELLIPSIS = rf"(?:(?:from|in|on|to|with|via|by|at|for|into|an?|the)\b|(?!{_VERB}\b)\S*$)"

_EDITS = (
    ("request", r"^(?:(?:can|could|would|will) (?:you|we|u)|are (?:we|you) able to) ", ""),
    ("everywhere", rf"(?:, | |^){_EVERYWHERE}(?!\w)", ""),
    ("standing", rf"(?:, | |^){_STANDING}(?!\w)", ""),
    ("future", r",? (?:in (?:the )?future|next time)$", ""),
    ("local", rf"(?:, | |^)(?:in|for|on|across) (?:this|our) (?:whole |entire )?{_PLACE}\b", ""),
    ("memo", rf"^{_SAVE}(?: this| a \w+)? (?:to|in|into) {_NOTES}(?::|,| that| to| saying) ", ""),
    ("memo", rf"^(?:update|extend) {_NOTES}(?::| to say| so that| saying| with:)(?: that)? ", ""),
    (
        "noted",
        rf"^(?:update|extend|{_SAVE} [\w ]{{0,30}}(?:to|in|into)) {INSTRUCTION_FILE}"
        r"(?: (?:and|but|to) \w+(?: sure| \w+s| a \w+)?(?: that)?| about| with| for| on) ",
        "",
    ),
    ("memo", r"^(?:remember|memorize|keep in mind|bear in mind)(?: this| that)?:", ""),
    ("memo", r"^(?:(?:new|general|house|golden|team|project|one) )?(?:rule|convention):", ""),
    (
        "memo",
        r"^(?:the|our|my) (?:rule|convention|policy|standard|practice)(?: here)? is:?(?: to)? ",
        "",
    ),
    ("memo", r"^for future reference\b", ""),
    (
        "memo",
        r"^(?:remember|(?:a )?note)(?: th\w+)? for (?:next time|the future)(?::| that |$)",
        "",
    ),
    ("memo", r"^make (?:this|that|it) a rule(?::| that | to )", ""),
    ("recall", rf"^(?:{_DONT}|never) forget(?::|$)", ""),
    ("recall", rf"^(?:remember|keep in mind)(?: that)?(?:$|,? (?=we |th(?:e|is) {_PLACE}))", ""),
    ("recall", r"^(?:remember|keep in mind|bear in mind) that (?!you )", ""),
    ("reminder", r"^(?:remember|keep in mind|bear in mind)(?:,| that| to)? ", ""),
    (
        "filler",
        r"^it(?:'s| is) (?:\w+ )?(?:important|crucial|essential) (?:that (?:you|we)|to) ",
        "",
    ),
    ("preference", r"^it(?:'s| is) (?:always )?(?:better|best) to ", ""),
    ("scold", rf"^{_TOLD}{_TIMES}(?:[,:?]| that| to)?(?: |$)", ""),
    ("hedge", r"^(?:(?:maybe|perhaps|i (?:think|guess|wonder if|reckon)(?: that)?) )+", ""),
    ("reminder", rf"^(?:(?:make|be) sure|ensure|{_DONT} forget) (?:to|(?:that )?(?:you|we)) ", ""),
    ("filler", r"^(always|never) (?:remember|(?:make|be) sure) (?:to|you) ", r"\1 "),
    ("filler", r"^never (?P<verb>\w+ing)\b", "never {verb}"),
    ("filler", r"^never,? (?:ever|under any circumstances?),? ", "never "),
    ("filler", r"^we(?:'ll| will) (?=use |always |never )", ""),
    ("filler", r"^i want (?!you |to |it |th)(.+ in \w+)$", r"write \1"),
    ("preference", r"^prefer ", "prefer "),
    ("filler", r"^never forget to ", "always "),
    ("hedge", rf"^(?:(?:there(?:'s| is) )?no|you {_DONT}) need to ", "don't "),
    ("scold", r"^you(?:'re| are| were) supposed to ", ""),
    ("scold", r"^you(?:'re| are| were) not supposed to ", "don't "),
    ("complaint", r"^you should(?: have|'ve) (?P<verb>\w+)", "{verb}"),
    ("complaint", r"^you should(?:n'?t| not) have (?P<verb>\w+)", "don't {verb}"),
    ("habit", r"^(?:stop|quit|you keep(?: on)?) (?P<verb>[\w-]+ing)\b", "don't {verb}"),
    (
        "complaint",
        r"^why (?:did|do|would) (?:you|u) (?:just |still |even )?(?!not |keep )",
        "don't ",
    ),
    (
        "complaint",
        r"^why (?:are you|have you|do you keep)(?: still)? (?P<verb>\S+)",
        "don't {verb}",
    ),
    ("complaint", r"^why (?:didn'?t|did|don'?t) you (?:not )?", ""),
    ("complaint", r"^you (?:still |again )?(?:forgot to|didn'?t|did not|failed to) ", ""),
    ("complaint", r"^you (?:forgot|skipped|missed) ", "do "),
    ("complaint", r"^you(?:'re| are|'ve| have)?(?: just| still)? (?P<verb>[\w-]+)", "don't {verb}"),
    (
        "complaint",
        r"^(?:i (?:didn'?t|did not|never)|who) (?:ask|tell|told|say)\w* (?:you )?(?:to )?",
        "unless asked, don't ",
    ),
    (
        "preference",
        r"^i(?:'d| would)? (?:always |much |really |\w+ly )*(?:prefer|rather) "
        r"(?:(?:that |if |it if )?(?:you|we) |to |(?=use |not ))",
        "",
    ),
    ("preference", r"^(?:i|we)(?:'d| would)? (?:always |much |\w+ly )*prefer ", "prefer "),
    (
        "preference",
        rf"^i (?:really )?(?:{_DONT} (?:like|want)|hate) (?:you to|it when you|to) ",
        "don't ",
    ),
    (
        "preference",
        rf"^i (?:really )?(?:{_DONT} (?:like|want any)|hate|dislike|can'?t stand) ",
        "avoid ",
    ),
    ("preference", r"^i (always|never) want (?:to see )?+(?!you |to |the |an? )", r"\1 use "),
    ("preference", r"^i (always|never) want (?:you )?to (?!see )", r"\1 "),
    ("preference", rf"^i {_DONT} (?:like|want) you (?P<verb>\w+ing)\b", "don't {verb}"),
    ("preference", r"^i(?:'d| would) (?:also )?(?:like|love) to see ", "use "),
    ("preference", r"^i (?:\w+ly )?(?:value|care about|insist on) ", "prioritize "),
    ("preference", r"^(?:it )?(?:doesn'?t make|makes no) sense to ", "don't "),
    (
        "preference",
        r"^(?:there(?:'s| is) )?no (?:point|sense)(?: in)? (?P<verb>\w+)",
        "don't {verb}",
    ),
    (
        "preference",
        rf"^(?!it|th\w+ |to )(\S+(?: \S+){{0,3}}?) (?:is|are) {_FROWNED_ON}$",
        r"avoid \1",
    ),
    ("filler", r"^i(?: want| need| expect|'d like| would like) (?:you|us) to ", ""),
    ("filler", r"^(?:you|we) (?:must not|mustn'?t|may not|are not allowed to) ", "never "),
    ("duty", r"^(?:you|we) (?:should|must|need to|have to|ought to)(?: really)? ", ""),
    ("filler", r"^(?:you|we) shouldn'?t ", "don't "),
    ("filler", r"^under no circumstances?(?: should you)? ", "never "),
    ("filler", r"^(?:you|we) (always|never) (?:need to|have to|should|must) ", r"\1 "),
    ("filler", r"\butili[sz]e\b", "use"),
    ("filler", r"^(?:let'?s|let us|try to|you can) (?:also |just )?", ""),
    ("filler", r"^(always |never |don't |not )?be (?P<verb>\w+ing)\b", r"\1{verb}"),
    ("filler", rf"^(?:not|try not) (?:to )?(?={_VERB}\b)", "don't "),
    (
        "convention",
        rf"^(?:here,? )?(?:we (?=(?:always|never) (?!get|fail|end){_VERB} )"
        rf"|(?:we|i) (?={_USUALLY}use ))",
        "",
    ),
    (
        "convention",
        rf"^(?:here,? )?we (?=(?:{_DONT} )?(?:write|follow|name|keep|put|indent|squash"
        r"|rebase|commit|push|mock|allow) )",
        "",
    ),
    (
        "convention",
        rf"^(?:we(?:'re| are) using|(?:this|the|our) {_PLACE} (?:uses|is using)) ",
        "use ",
    ),
    ("convention", rf"^(?:here,? )?we (?={_ROUTINE} [^,]+, (?:not|never) (?!sure)[^,]+$)", ""),
    ("convention", r"^our (?:\w+ )?style is ", "use "),
    ("convention", rf"^(?:this|the|our) {_PLACE} is (\S+?)[- ]only$", r"use only \1"),
    ("elliptical", r"^it'?s (\S+)( here, not \S+)$", r"use \1\2"),
    ("convention", r"^we(?:'ve| have)? (?:switched|moved|migrated)(?: back| over)? to ", "use "),
    (
        "elliptical",
        r"^(?:it'?s |this is an? )?(?!no\b)([\w.+-]+)(?: project)?(, not [\w.+-]+\W*)$",
        r"use \1\2",
    ),
    ("filler", r"^(?:switch|go)(?: back)? to (?=\S+\W*$)", "use "),
    ("filler", r"^no more ", "no "),
)

_CUES = {
    "directive": rf"""
        ^{_PREAMBLE}??(?:{_DONT} )?{_ADVERB}*{_VERB}(?!'|:|(?: \S+)?? (?:is|are|was|were|has)\b)
        ^unless asked
        ^(?:always|never) (?!{_NO_ORDER}|{_ELLIPSIS})[a-z-]+(?<![^s]s|ed|wn|en) \S+
        ^no(?: [\w.`-]+){{1,4}}(?=$|,| (?:in|on|for|without|unless|ever|you)\b)
    """,
    "declared": rf"""
        (?:should|must)(?:n'?t)? \w+ | (?:is|are) (?:forbidden|banned) | ^(?:every|each) .+ needs
        {_PLACED}
    """,
    "obligation": rf"must | forbidden | banned | {_PLACED}",
    "universal": rf"""
        ^(?:{_WHEN} [^,]{{2,70}},? )?(?:always|never|{_DONT} ever)
        (?:should|must) (?:always|never)
        ^(?:whenever|(?:every|each|any) ?time) you (?!get|try|finish){_VERB} [^,]+, .+
        (?<=, )always$ | ^(?:all|every|each)(?! of| the)(?: \S+){{1,3}} (?:should|must|needs?)
    """,
    "sweeping": r"^(?:every|each|all)(?! of| the| right| good| done)",
    "prohibition": rf"^(?:{_WHEN} [^,]{{2,70}},? )?(?:{_DONT}|never|avoid|no|not)",
    "contrast": rf"""
        instead | rather than | (?<=[,(;] )(?:not|never|{_DONT}) | (?<=\()not | and not
        ^prefer .+ over
        ^use \S+ not | (?<=[,;] )use
    """,
    "choice": rf"""
        ^(?:{_WHEN} [^,]{{2,70}},? )?{_ADVERB}*(?:use|prefer|stick (?:to|with)|follow|indent)
        ^{_ADVERB}*(?:answer|reply|respond|speak|talk|communicate|write)[\w ]{{0,30}} in
        ^be (?:more )?(?:concise|brief|terse|verbose)
        ^keep(?! going| it| th[ie]s| that| working)
    """,
    "occasion": r"""
        (?:before|after|when|while|without) (?:\w+ing|(?:you|we) \w+|(?:a |any )?commits?|push)
        (?:unless|until|only (?:when|if)) (?:\S+ ){0,2}(?:ask|tell|told|say)\w*
        first$
    """,
    "recurring": r"""
        whenever | (?:every|each|any) ?time | (?:before|after|on|with|for|to) (?:each|every)
        (?:before|after) any | (?:on|for) any (?:\w+ )?change | (?:on|for) (?:any|all) new
    """,
    "general": r"""
        wherever | where(?:ver)? possible | everywhere | anywhere | in general | by default
        as usual
        existing (?:patterns?|style)
        (?:bad|best|good) practice | conventions? | consistent(?:ly)? | in the codebase | as always
    """,
    "temporary": r"""
        yet | for now | right now | this time | today | tonight | for the moment | at the moment
        (?:just|only) (?:this )?once | for (?:this|that) (?!project|repo)\w+ | for (?:this|that)$
        so far | tomorrow
        in this (?:case|session|pr|task|step|branch|conversation|chat) | temporar\w+
        for the time being
        until (?!i |you|the tests|told|asked)\w+ | at this (?:point|stage)
        for a (?:sec\w*|moment|bit) | you (?:get|have) (?:a |the )?(?:chance|moment|time)
        ^(?:don'?t|do not) (?:really )?(?:worry|bother|care|need|have)
        (?:change|do|fix|edit|modify|implement|touch) anything(?! in| under| without| unless)
        ^no (?:need|problem|worries|idea|thanks?|luck|changes?|rush|way|wait)
        ^no (?:it|that|i|we|you|the|this|just)
    """,
    "particular": r"""
        this | these | those | (?:in|on|for|to|of|from|with|like|about) that | that one | here
        there
        above | below | again | now
        the (?:same|other|rest|first|second|last|previous|following)
        (?:option|step|phase|task|line|issue|item|pr) \#?\d+ | \#\d+ | image | screenshot
        the ones?
        @[\w.-]+/\S* | (?=\w*\d)[0-9a-f]{7,} | (?:write|give|get|find) me | the next
        before we
    """,
    "dangling": rf"""
        ^(?:{_DONT} )?{_ADVERB}*(?!when|if)[\w-]+ (?:\w+ )?{_POINTER}
        ^(?:it|they|that|this|these|those)
        (?:this|these|those|that)(?=\W*$| (?:in|to|for|is|as|way)\b)
        ^(?:{_DONT} )?{_ADVERB}*[\w-]+ (?:this|these|those|the same)
    """,
    "insistence": r"^(?:make sure|ensure)",
    "definite": rf"^{_DONT} (?!use|add|include)\w+ the",
    "errand": r"""
        ^(?:use|keep|write) (?:the|my) | ^use .{1,40} to (?:\w+) (?:the|an?|me|up|\w+ and)
        as (?:a|an)
    """,
    "product": r"""
        buttons? | pages? | screens? | modals? | dialogs? | sidebar | menus? | icons? | click\w*
        display\w* | render\w* | show(?:s|n)?(?! me) | visible | hidden | hide | scroll\w* | popup
        toggle
        (?:the|a) user | users | customers? | players? | colou?rs? | layout | header | dropdown
        (?<!/)ui | ^(?:always|never) (?:allow|let|calculate|round|(?:sort|filter|validate) the)
        redirect\w* | track | exit | retry | returns? | emit | send | fields? | animation | tooltip
    """,
    "task": rf"""
        ^{_ADVERB}*proceed
        ^{_ADVERB}*(?:fix|implement|go|look|check|review|try|start|stop|show|tell|give|get|take|do)
        ^{_ADVERB}*(?:commit|push|merge|ship|open|close|read|find|search|explain|describe|list|think)
        ^{_ADVERB}*(?:create|make(?! sure)|build|remove|delete|revert|move)
        ^{_ADVERB}*(?:rename|deploy|release|publish|pull)
        ^{_ADVERB}*(?:add an?|write an?|address|resolve|rebase|replace|expose|allow|install|drop)
        ^{_ADVERB}*(?:finish|wait|plan|discuss|consider|note|switch|change|work)
        ^{_ADVERB}*(?:restart|retry|kill|clean|summari[sz]e|execute|launch|apply|compare|keep going)
    """,
    "question": r"""
        ^(?:what|why|how|where|which|who|is|are|does|did|should|shall)
        ^(?:do|don'?t) (?:we|you|i)
        ^when (?:do|does|did|is|are|will|should) | any (?:other|idea|suggestion)s?
    """,
    "reported": r"""
        (?:says?|said|wrote|writes|reads|states|replied|suggest\w*|commented)(?=:)(?<!i said)
        (?:here(?:'s| is| are)|below is|this is|look at|translate|summari[sz]e) [^:.]{0,60}(?=:)
        (?:comments?|feedback|message|email|text|output|prompt|template)(?: from [^:]{1,30})?(?=:)
    """,
    "pointer": rf"""
        {_SAVE} (?:this|that|it)(?: rule| down)? (?:to|in|into) {_NOTES}
        remember (?:this|that|it)(?=\W*$| for| from| going| in| please)
        make (?:this|that|it) a rule
    """,
    # The first test is only for speed. "Remember:" stays with what it introduces.
    "boundary": "(?=[ ,:;—])(?!(?<=remember):)"
    + either(rf"""
        ; | \s[-–—]+\s | —
        (?:,|:|,? (?:and|but|so)) (?=(?:also |please )*(?:{_DONT}|avoid|stop \w+ing)\b)
        (?:,|:|,? (?:and|but|so)) (?=(?:also |please )*(?:always|never) (?!{_ELLIPSIS}))
        (?:,|:|,? (?:and|but|so)) (?=(?:also|please|from now|going forward|remember|make sure)\b)
        (?:,|:|,? (?:and|but|so)) (?=(?:use|prefer|we|i|let'?s|you|can (?:we|you)|add th\w+ to)\b)
        (?<!that)(?<!think)(?<!why)(?<!what)\s(?=you\s(?:should|must)\s(?:always|never))
        , (?=(?:this|the|our) {_PLACE} uses)
        , (?:and|but) (?={_VERB} ) | (?<=\w)\sand\s(?=(?:run|write|keep|answer)\s)
    """),
    "disuse": rf"^(?:(?:{_DONT}|never) (?:ever )?(?:use|run|call)|avoid|(?:no|not|never) \S+$)",
    "preamble": rf"^{_WHEN}",
    "replacement": r"""
        ^(?:always |just |only )?(?:use|prefer) | instead\W*$ | ^(?:not|never) \S+\W*$
    """,
}

LANGUAGE = Language(
    lead_in=r"""
        (?:no+|nope|nah|wrong|stop|wait|again)(?=\s?[,.!:—]| -)
        (?:right|good|great|nice|cool|perfect|fine|sure)(?=\s?[,.!:—]| -)
        no(?= (?:use|don'?t|do not|never|always|we|i|you|please|let'?s|no)\b) | yes | yeah | yea
        yep | yup
        ok | okay | alright | oh | ah | hm+ | ugh | hey | so | and | but | also | then | just | well
        actually
        please | pls | plz | btw | by the way | thanks | thank you | sorry | dude | seriously | fyi
        anyway
        (?:note|important|nb|ps|reminder|tip|one more thing|also note)(?=\s?[:,]) | similarly
        now(?=,)
    """,
    tail=r"""
        \ \(?(?:because|since|cause|bc|otherwise|so that)\b.*
        \ (?:so (?:we|i|you|it|they|the)|as (?:it|they|that))\b.*
        , (?:it|it'?s|its|they|that'?s|that (?:is|was|will)|this (?:is|will)|which|too|i|we)\b.*
        \ (?:please|pls|plz|thanks|thank you|ok|okay|too|as well|though|tho|any ?more)\W*$
        \ [:;]-?[)(dp|]\W*$ | [☀-➿\U0001f300-\U0001faff\ufe0f\s]++$
    """,
    edits=_EDITS,
    cues=_CUES,
    base_form=base_form,
    spellings=(
        # A ban on running the installer is no ban on the package manager.
        (r"\b(run `?\w+) (?:install|add)\b(?!.*\b(?:use|instead)\b)", r"\1 installer"),
        (r"\b((?:prefer|favou?r|choose)\w* .{1,60}?) (?:over |to (?=\S+$))", r"\1 instead of "),
        (r"\brequested\b", "asked"),  # by its stem, it would take in the library `requests`
        # A ban on the whole of something is no ban on its parts.
        (rf"^((?:never|{_DONT}|avoid) \w+ the) (?:full|whole|entire)\b", r"\1 entirety"),
        (r"\bmain (context|thread|function|file|page|loop|process|agent|module)", r"main_\1"),
        (r"`any`|\bany(?= types?\b| in\b| as\b|\s*(?:[,.;]|$))|\bas any\b", "anytype"),
        (r"\b(?:add|writ|creat|includ)\w* (?:(?:an?|the|new|unit|some|more) )*tests?\b", "addtest"),
    ),
    grammar="""
        not: not, never, don't, dont, no, avoid, stop, nor, shouldn't, mustn't, cannot, can't,
            refrain, doesn't, no longer, no more;
        banned: forbidden, banned, prohibited, not allowed, disallowed, off limits, deprecated;
        skip: skip, skipping, omit, omitting, leave out;
        instead: instead of, rather than, in place of; but: but, then, and use, and always; or: or;
        only: only; before: before, prior to, ahead of; after: after, once;
        when: when, whenever, if, while, every time, each time, any time, anytime; without: without;
        unless: unless, until, except; reason: because, since, so that, otherwise;
        verb: use, utilize, utilise, run, add, write, make, put, keep, do, prefer, include,
            call, follow, create, always, stick, execute, leave, be, go, invoke, insert, append,
            ensure, favor, favour, apply, give;
        filler: a, an, the, to, of, in, on, for, and, is, are, it, its, it's, this, that, we,
            you, i, me, my, our, your, us, with, at, by, as, from, into, onto, via, through, under,
            within, inside, all, any, every, each, some, please, just, also, here, there, now, ever,
            should, must, need, needs, have, has, sure, don't forget, do not forget, never forget,
            remember, instead, first, again, project, repo, repository, codebase, monorepo, code,
            file, files, git, directly, straight, explicitly, using, used, uses, running, ran,
            adding, added, writing, written, making, creating, including, doing, been, being, was,
            were, will, can, them, they, their, up, out, everything, anything, everywhere, anywhere,
            whole, entire, full, new, proper, properly, strictly, exclusively, really, very, too,
            so, let's, lets, want, like, style, wherever, where, possible, default, time, times,
            changes, work, stuff, things, own, you're, we're, important, critical, note, rule, yet,
            still, anymore, preferred, required, mandatory
    """,
)
