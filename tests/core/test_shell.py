import shlex
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookd.core.shell import UNKNOWN, commands, parse


def programs(text):
    return [argv[0] for argv in commands(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("cd x && npm i", "cd npm"),
        ("echo npm", "echo"),
        ("echo 'a; npm i' \"b | npm\" c\\;npm", "echo"),
        ("a; b & c || d | e |& f\ng", "a b c d e f g"),
        ("a # ; npm i\nb#c", "a b#c"),
        ("A=1 B='x y' /usr/bin/npm i", "npm"),
        ("sudo -u me env A=1 timeout -s KILL 5 nice -n 3 npm i", "npm"),
        ("command -v npm", "command"),
        ("ls | xargs -n 1 rm", "ls rm"),
        ("bash -lc 'cd x; npm i'", "cd npm"),
        ("bash -euo pipefail -c 'npm i'", "npm"),
        ("bash script.sh -c npm", "bash"),
        ("bash <<< 'npm i'", "npm bash"),
        ("eval 'npm i'", "npm"),
        ('echo "$(npm -v)" `yarn`', "npm yarn echo"),
        ("echo '$(npm -v)' \\`yarn\\`", "echo"),
        ("echo ${x:-$(npm -v)}", "npm echo"),
        ("files=($(npm ls) yarn)", "npm"),
        ("diff <(a) <(b)", "a b diff"),
        ("cat <<EOF\nnpm i\n$(date)\nEOF\nls", "cat date ls"),
        ("cat <<'EOF'\n$(npm i)\nEOF", "cat"),
        ("cat <<-EOF\n\tnpm i\n\tEOF\nls", "cat ls"),
        ("bash <<EOF\nnpm i\nEOF", "bash npm"),
        ("git commit -m \"$(cat <<'EOF'\nDon't (ever) npm i\nEOF\n)\" && ls", "cat git ls"),
        ("if a; then b; else c; fi", "a b c"),
        ("for npm in a b; do ls; done", "ls"),
        ("case $x in npm) a;; yarn|bun) b;; esac; c", "a b c"),
        ("[[ a < b && npm ]] && ls", "[[ ls"),
        ("echo $((1 << 2)); ((npm > 1)); ls", "echo ls"),
        ("npm() { ls; }", "ls"),
        ("time { npm i; }", "npm"),
        ("! (a; { b; })", "a b"),
        ("npm \\\r\n  i\r\nls\r\n", "npm ls"),
        ("n\\pm i; 'np'm i", "npm npm"),
        ("echo 'never closed; npm i", "echo"),
    ],
)
def test_the_programs_that_run_are_found_and_no_others(text, expected):
    assert programs(text) == expected.split()


def test_redirections_are_not_arguments():
    [command] = parse("make all 2>&1 >out.log <in 2>> 'err log' &>both")
    assert (command.argv, command.writes) == (["make", "all"], ["out.log", "err log", "both"])


def test_a_change_of_folder_ends_with_its_subshell():
    found = parse("cd a; (cd b; one); two; cd -; three")
    folders = {command.argv[0]: command.folder for command in found}
    assert (folders["one"], folders["two"], folders["three"]) == ("a/b", "a", UNKNOWN)


def test_an_assignment_belongs_only_to_the_command_that_it_leads():
    assert [each.assignments for each in parse("A=1; B=2 ls; pwd")] == [["B=2"], []]


PIECES = [*" \n\t;&|()<>{}'\"`\\$#=!", "$(", "$((", "${", "<<", "<<E\n", "\nE\n", "case x in "]
PIECES += ["esac", ";;", "[[ ", "bash -c ", "eval ", "sudo ", "cd ", "npm", "a=(", "\0", "é", "2>"]


@settings(max_examples=1000)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_and_yields_no_more_than_it_holds(text):
    assert len(parse(text)) <= len(text)


@given(st.lists(st.text(), max_size=5), st.integers(0, 3))
def test_quoted_arguments_come_back_whole_through_nested_shells(arguments, shells):
    text = shlex.join(["tool", *arguments])
    for _ in range(shells):
        text = shlex.join(["bash", "-c", text])
    assert commands(text) == [["tool", *arguments]]


SCRIPTS = st.recursive(
    st.sampled_from(
        ["p1", "p2 p9", "A=p9 p3 'p9; p9'", 'p4 "p9 | p9" \\; p9', "p5 2>&1 </dev/null"]
    ),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "{} && {}",
                "{{ {}; }} | {{ {}; }}",
                "( {} ); {}",
                "if {}; then {}; fi",
                'p6 "$( {} )"; {}',
                "for p9 in p9; do {}; done # p9\n{}",
                "case p9 in p9) {} ;; esac; {}",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@given(SCRIPTS)
def test_it_finds_the_same_programs_as_bash_runs(script):
    stubs = "".join(f"p{n}() {{ echo p{n} >&3; }}; " for n in range(10))
    ran = subprocess.check_output(["bash", "-c", f"exec 3>&1; {stubs}{script}"], text=True)
    assert sorted(programs(script)) == sorted(ran.split())


@pytest.mark.parametrize(
    "opener", ["$(", '"$(', "(", "${", "${$(", "<(", "eval ", "sudo ", "cd a;", "bash <<E\n", "a=("]
)
def test_deep_nesting_neither_overflows_nor_hides_what_came_before(opener):
    assert programs("npm i; " + opener * 5000)[0] == "npm"


def test_the_hook_can_judge_a_call_without_loading_any_library():
    script = (
        "import os, sys; before = set(sys.modules)\n"
        "from hookd.core.checks import judge, parse_check\n"
        "judge(parse_check('never touch a'), 'rm a', [], '/', '/', False)\n"
        "print([name for name in set(sys.modules) - before if not name.startswith('hookd')])"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "[]\n"
