"""The verbs with which people instruct a coding agent, and their inflections."""

from functools import cache

from hookd.core.terms import word_set

VERBS = word_set("""
    abbreviate accept access add address adhere aim alias align allow alter amend annotate answer
    apologise apologize append apply ask assert assume attach automate avoid be bloat branch break
    build bump bundle bypass cache call capitalize cast catch change check choose cite clarify clean
    close clutter colocate combine comment commit communicate compare compile complicate confirm
    consider consult convert copy cover create declare default define delegate delete depend deploy
    describe design disable discuss display do document double-check downgrade drop duplicate edit
    emit enable end enforce ensure escape exclude execute exit explain export expose extend extract
    fail fake favor favour fetch fill finish fix flag focus fold follow force force-push format
    generate get give go group guess hack handle hard-code hardcode hide ignore implement import
    include indent inject inline insert install introduce invent invoke keep kill label launch leave
    limit link lint list litter load log look maintain make mark match mention merge migrate
    minimize mix mock modify move mutate name nest note omit open optimize order organize
    over-engineer overcomplicate overengineer overuse overwrite paginate panic parse pass paste
    patch pause pick pin place plan pollute post prefer prefix prepend present preserve print
    prioritize proceed propose provide publish pull push put query quote raise re-run re-use read
    rebase rebuild record recreate redirect refactor refer reference reformat regenerate register
    reimplement reinvent release rely remove rename render reorder repeat replace reply report
    reproduce request require rerun reset resolve respect respond restart restore retry return reuse
    revert review rewrite run sanitize save say scatter scope search send separate set share ship
    show sign silence simplify skip sort spawn speak specify speculate spell split squash stage
    start stash state stay stick stop store structure stub submit suffix suggest summarise summarize
    suppress swallow switch sync tag take talk target tell test think throw touch track translate
    treat trust try type typecheck unwrap update upgrade use validate verify wait warn weaken work
    wrap write
""")
_IRREGULAR = {
    "ran": "run",
    "wrote": "write",
    "written": "write",
    "made": "make",
    "left": "leave",
    "kept": "keep",
    "built": "build",
    "broke": "break",
    "sent": "send",
    "threw": "throw",
    "rewrote": "rewrite",
    "overwrote": "overwrite",
    "put": "put",
}


@cache
def _inflections() -> dict[str, str]:
    forms = dict(_IRREGULAR)
    for verb in sorted(VERBS):
        for root in (verb, verb.removesuffix("e"), verb + verb[-1], verb.removesuffix("y") + "i"):
            forms[root + "ing"] = forms[root + "ed"] = verb
    return forms


def base_form(word: str) -> str | None:
    """`run` for `running` or `ran`. None for anything but an inflected verb."""
    return _inflections().get(word)
