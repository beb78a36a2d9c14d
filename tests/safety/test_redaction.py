import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.safety.redaction import REDACTED, excerpt, redact
from hookd.safety.text import printable


def generated(length, alphabet=string.ascii_letters + string.digits):
    """Made here, so that no secret scanner takes this file for a leak."""
    return "".join(random.Random(length).choices(alphabet, k=length))


HEX = generated(40, "0123456789abcdef")
KEYS = [
    *(prefix + generated(36) for prefix in ("ghp_", "hf_", "npm_", "sk-", "glpat-", "AIza")),
    *(prefix + generated(60) for prefix in ("sk-ant-api03-", "sk-proj-", "github_pat_", "xoxb-1-")),
    "sk_live_" + generated(24),
    "AKIA" + generated(16, string.ascii_uppercase),
    f"eyJ{generated(20)}.eyJ{generated(30)}.{generated(43)}",
    generated(40),
]


@pytest.mark.parametrize("key", KEYS)
@pytest.mark.parametrize("place", ["{}", "use {} now", '{{"a":"{}"}}', "用{}登录", "a\n`{}`."])
def test_a_key_is_known_by_its_shape_wherever_it_stands(key, place):
    assert redact(place.format(key)) == place.format(REDACTED)


@pytest.mark.parametrize(
    ("place", "secret"),
    [
        ("git clone https://me:{}@example.com/a.git", "s3cr3t"),
        ("git remote add a https://{}@example.com/a.git", HEX),
        ("postgres://app:{}@db:5432/app", "p@ss!word"),
        ("redis://:{}@cache", "swordfish"),
        ("https://example.com/?a=1&token={}", HEX),
        ("curl -H 'Authorization: Bearer {}' a", HEX),
        ("Authorization: Basic {}", "bWU6c2VjcmV0"),
        ("Cookie: session={}", "abc123; b=2"),
        ("curl -u me:{} a", "swordfish"),
        ("mysql -u root -p{} app", "swordfish"),
        ("export DB_PASSWORD={}", "swordfish"),
        ("PGPASSWORD={} psql", "swordfish"),
        ("API_KEY={}\r\nDEBUG=1", HEX),
        ("aws_secret_access_key = {}", f"{generated(13)}/{generated(7)}/{generated(18)}"),
        ('{{"password": "{}"}}', "correct horse battery"),
        ('{{\\"client_secret\\":\\"{}\\"}}', "abcdef"),
        ("tool --password {} --verbose", "hunter22"),
        ("tool --token={}", HEX),
        ("the password is {}, try it", "hunter22"),
        ("my api key is {}", HEX),
        ("<password>{}</password>", "swordfish"),
        ("machine a login me password {}", "swordfish"),
        ("password:\r\n  {}\r\nuser: me", "hunter22"),
        ("here is my token:\n```\n{}\n```", HEX),
        ('{{"name":"DB_PASSWORD","value":"{}"}}', "swordfish"),
        ("- name: API_KEY\n  value: {}", HEX),
        ("login with admin / {}", "Hunter22!"),
        ("use key {}", HEX),
        ("pw: {}", "hunter22"),
        ("echo {} | sudo -S ls", "swordfish"),
        ("CREATE USER a IDENTIFIED BY '{}'", "swordfish"),
        ("ALTER USER a WITH PASSWORD '{}'", "swordfish"),
        *(("password={}", odd) for odd in ("my_dog_rex", "[abc123]", "$ecret99", "Pass(1)word")),
        ("пароль: {}", "hunter22"),
        ("密码是{}，请登录", "hunter22"),
        ("パスワードは{}です", "hunter22"),
        ("das Passwort ist {}", "hunter22"),
        ("la contraseña es {}", "hunter22"),
        ("le mot de passe est {}", "hunter22"),
        ("a senha é {}", "hunter22"),
        ("a\n{}\nb", "-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----"),
        ("{}", f"-----BEGIN OPENSSH PRIVATE KEY-----\n{generated(64)}\n{generated(30)}"),
    ],
)
def test_a_secret_is_known_by_the_words_around_it(place, secret):
    assert redact(place.format(secret)) == place.format(REDACTED)


@pytest.mark.parametrize(
    "text",
    [
        f"revert commit {HEX}",
        "session 123e4567-e89b-12d3-a456-426614174000",
        "see src/components/UserProfile/SettingsPanel2/index.tsx",
        "call getUserAccountSettingsByOrganizationId",
        "the password is wrong",
        "password = os.environ['DB_PASSWORD']",
        "TOKEN=$GITHUB_TOKEN",
        "api_key: <your key>",
        "password: str",
        "password:\n  type: string",
        "<label>Password</label>",
        "password = getpass()",
        "GH_TOKEN=ghp_xxxxxxxxxxxx",
        "max_tokens=4096",
        "the tests pass, and the key point is the token count",
        "git@example.com:team/app.git and http://localhost:3000/@me",
        "sk-learn-is-not-a-key-at-all-really",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert redact(text) == text


PIECES = [*KEYS[:3], "password", "token", "=", ": ", " is ", " ", '"', "\n", "://", "@", "hunter22"]
TEXTS = st.lists(st.sampled_from([*PIECES, "\ud83d", "é"]), max_size=12).map("".join)


@given(TEXTS)
def test_redacting_twice_changes_nothing_more(text):
    assert redact(redact(text)) == redact(text)


@given(st.sampled_from(KEYS), st.integers(0, 500), st.integers(1, 80), st.sampled_from(" .\n"))
def test_an_excerpt_is_one_short_line_that_never_shows_part_of_a_key(key, offset, limit, filler):
    shown = excerpt(filler * offset + f" {key} and more", limit)
    assert len(shown) <= limit
    assert "\n" not in shown
    assert not any(key[at : at + 6] in shown for at in range(len(key) - 6))


@pytest.mark.parametrize(
    "unit", ["a", "a_b", "aB3", "token", "key=", "eyJ", "://a:", "-", "-----BEGIN PRIVATE KEY"]
)
def test_a_key_is_still_found_after_a_long_run_of_identifier_like_text(unit):
    # A quadratic pattern would need minutes for this.
    assert redact(unit * (200_000 // len(unit)) + f" @ {KEYS[0]}").endswith(REDACTED)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("\x1b[31mred\x1b[0m", "red"),
        ("\x1b]0;title\x07a", "a"),
        ("a\rb\r\nc\x08", "a\\rb\nc\\x08"),
        ("a\u202eb\u200b\ud83d", "a\\u202eb\\u200b\\ud83d"),
        ("a\U000e0041", "a\\U000e0041"),
    ],
)
def test_nothing_printable_steers_a_terminal_or_hides(text, shown):
    assert printable(text) == shown


@pytest.mark.parametrize("text", ["a\tb\n", "日本語 и é", "👩‍💻 ❤️ 1️⃣", "می\u200cخواهم"])
def test_what_a_script_needs_is_kept(text):
    assert printable(text) == text


@given(st.text(st.sampled_from("\x1b[]0m\x07\r\n\x9b\u200d\ufe0f❤a")))
def test_printable_text_holds_no_control_character(text):
    assert not set(printable(text)) & set("\x1b\x07\r\x9b")
