"""What rules are about: the concepts of working practice, and the tools that rival each other.

A table has entries of the form `concept: wording, wording`, separated by semicolons. The English
wordings are here because every language borrows them. Each language adds its own.
"""

from hookd.core.terms import word_set


def table(text: str) -> dict[str, list[str]]:
    entries = (entry.partition(":") for entry in text.split(";") if entry.strip())
    return {name.strip(): phrases(wordings) for name, _, wordings in entries}


def phrases(text: str) -> list[str]:
    return [" ".join(phrase.split()) for phrase in text.split(",") if phrase.strip()]


# Choosing one member of a family rules out the others.
FAMILIES = table("""
    js-packages: npm, pnpm, yarn, bun; py-packages: pip, uv, poetry, pipenv, conda, pdm;
    js-tests: jest, vitest, mocha, jasmine; py-tests: pytest, unittest;
    browsers: playwright, cypress, puppeteer, selenium; js-lint: eslint, biome, oxlint, tslint;
    py-lint: ruff, flake8, pylint; py-format: black, yapf, autopep8; py-types: mypy, pyright;
    indentation: tabs, spaces; quotation: singlequote, doublequote; newlines: lf, crlf;
    casing: camelcase, snakecase, kebabcase, pascalcase; spelling: british, american;
    tongue: english, russian, chinese, japanese, german, spanish, french, portuguese, korean;
    bundlers: vite, webpack, rollup, parcel; containers: docker, podman; searching: ripgrep, grep;
    exporting: namedexport, defaultexport; modules: esm, commonjs; jvm-build: maven, gradle;
    orms: prisma, drizzle, typeorm, sequelize; dates: dayjs, momentjs, luxon, date-fns;
    scripting: typescript, javascript; paths: pathlib, os.path; importing: absolute, relative;
    length: concise, verbose; pythons: python3, python2; state: redux, zustand, mobx;
    styling: tailwind, styled-components, bootstrap; integrating: rebase, mergecommit
""")
FAMILY_OF = {member: family for family, members in FAMILIES.items() for member in members}

# Words that go without saying beside a concept or family, and so do not narrow the rule.
_PACKAGES = "install, dependency, manager, script, command, add, workspace, operation, management"
IMPLIED = table(f"""
    js-packages: {_PACKAGES}, node, js; py-packages: {_PACKAGES}, python, environment, venv;
    js-tests: test, framework, runner, unit; py-tests: test, framework, runner, unit, python;
    browsers: browser, e2e, test, automation; js-lint: lint, format; py-lint: lint, format, python;
    py-format: format, python; py-types: typecheck, python; indentation: indent, format, source;
    quotation: string, quote; newlines: line, ending; casing: name; spelling: spell, english, word;
    tongue: answer, language; bundlers: build, bundle; searching: search; containers: container;
    length: answer, explanation; integrating: branch, merge; pythons: python, command;
    coauthor: commit, line, trailer, message, claude, footer, tag, yourself, ai;
    conventional: commit, message, format, prefix, title; amend: commit, existing, previous;
    forcepush: push, remote, branch; noverify: commit, flag, hook; main: branch;
    test: pass, suite, green; lint: pass; typehint: function, python; anytype: typescript, type;
    secret: hardcoded; changelog: entry, update, edit;
    consolelog: statement, calls; emoji: icon; ask: user, wait, get; pr: open
""")

# Whoever speaks of these is nearly always stating a convention.
HABITS = table("""
    coauthor: co author, co authored, co authored by, coauthored, coauthored by, co authorship,
        claude attribution, ai attribution, attribution line, generated with claude;
    forcepush: force push, push force, push --force, push -f, force pushes; amend: --amend;
    noverify: --no-verify; hardreset: reset --hard, hard reset; addall: git add -a, git add --all;
    squash:; signoff: sign off, signed off by, --signoff;
    conventional: conventional commit, semantic commit; emoji: emoticon; emdash: em dash;
    semicolon:; anytype:; typehint: type hint, type annotation; docstring: jsdoc, doc comment;
    consolelog: console.log; printstatement: print statement, debug print; sudo:;
    hardcode: hard code;
    magicnumber: magic number; tsignore: ts ignore; noqa:; tdd: test driven, red green; unwrap:;
    panic:; inlinestyle: inline style, inline css; barrel: barrel file, barrel export;
    trailingcomma: trailing comma; fstring: f string; arrowfunction: arrow function;
    earlyreturn: early return, return early, guard clause;
    compatibility: backward compatibility, backwards compatibility, backward compat,
        backwards compat, backward compatible, backwards compatible; singlequote: single quote;
    doublequote: double quote; camelcase: camel case; snakecase: snake case, snake_case;
    kebabcase: kebab case; pascalcase: pascal case; british: uk english, uk spelling;
    american: us english, us spelling; ripgrep: rg; namedexport: named export;
    defaultexport: default export, export default; esm: es module; commonjs: cjs;
    momentjs: moment.js; dayjs: day.js; typescript: ts;
    concise: brief, terse, short, succinct, briefly, concisely; verbose: wordy, lengthy;
    mergecommit: merge commit; chinese: mandarin; pip: pip3; maven: mvn; npm: npx; bun: bunx
""")

# The agent's way of working, as against what the product does.
PRACTICES = table("""
    commit: check in; push:; merge:; branch:; main: master, trunk; stash:; worktree:;
    pr: prs, pull request, merge request, mr; review: reviewer;
    changelog: changelog.md, change log, release note; release: publish; deploy: deployment;
    production: prod; staging:; ci: github action; test: test case; addtest:; e2e: end to end;
    integration:; mock: stub; coverage:; assertion: assert; lint: linter; clippy:;
    format: formatter, fmt; prettier:; gofmt:; rustfmt:; build: compile, rebuild;
    typecheck: type check, type checker, tsc; verify: verification; comment:; readme: readme.md;
    docs: doc, documentation; dependency: dep, package, library, lib; install:; import:; migration:;
    lockfile: lock file; generated: autogenerated, auto generated; indent: indentation;
    secret: credential, api key; dotenv: .env, env file; name: naming; spell: spelling;
    ask: permission, approval, approve, confirm, confirmation, consent, say so, tell you, told,
        check with me, instructed, go ahead;
    answer: reply, respond, response, talk, speak, communicate;
    summary: summarize, summarise, recap; subagent: sub agent; tool:; logger: logging;
    duplicate: duplication; reuse: re use; todo:; refactor:; fallback: fall back; workaround: hack;
    assume: assumption, guess; manual: manually, by hand; convention:; overengineer: over engineer;
    devserver: dev server; venv: virtualenv, virtual environment; apologize: apologise, apology;
    prefix:; suffix:; type: typed, typing
""")

SYNONYMS = table("""
    edit: modify, change, touch, alter; delete: remove, erase, rm; folder: directory, dir;
    function: method, func; error: exception; database: db; config: configuration; message: msg;
    variable: var; finish: done, complete;
    unneeded: unnecessary, needless, redundant, useless, obvious, pointless, superfluous;
    small: tiny, little; big: large, huge; update: bump; explanation: explain; environment: env;
    start: launch; check: inspect; issue: ticket; language:; manager:; script:; command:; line:;
    pass:; search:; string:; user:
""")

HABIT_CONCEPTS = frozenset(HABITS) | frozenset(FAMILY_OF)
# Beside other words these are as likely to mean something else: a black border, a settings tab.
EVERYDAY = word_set("""
    black absolute relative spaces tabs concise verbose bootstrap rebase docker poetry parcel panic
    hardcode compatibility grep rollup
""")
WORK_CONCEPTS = HABIT_CONCEPTS | frozenset(PRACTICES)
MILESTONES = frozenset(("commit", "push", "merge", "deploy", "release", "pr", "finish"))
CHECKS = frozenset(("test", "lint", "format", "typecheck", "build", "ask", "review", "changelog"))
