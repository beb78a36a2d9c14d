import re
import shutil
import subprocess
import time
from html.parser import HTMLParser
from pathlib import Path

import pytest

from hookd.report.trend import Trend, Window
from tests.clock import DAY
from tests.transcripts import agent, shell
from tests.world import NO_FORCE, PNPM, ROUGH, git, make_repo

MARKUP = "</style></details><script>document.title='x'</script><img src=x onerror=f()>"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(source)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]

    def handle_data(self, data):
        self.text += data


def report(world, *options):
    return Path(world.hookd("report", *options).stdout.strip())


@pytest.fixture
def busy(world, tmp_path):
    world.teach(PNPM)
    world.teach(PNPM)
    world.work("kept", *ROUGH, shell("pnpm i"))
    world.work("broke", "Go on", shell("npm i"))
    world.add(f"Escape {MARKUP} \x1b[31m", "--trigger", 'when "><b id=x>')
    world.teach(NO_FORCE, cwd=make_repo(tmp_path / '"><img src=y>'))
    skill = tmp_path / "tidy"
    (tmp_path / "new.md").write_text("---\nname: tidy\ndescription: Tidy up.\n---\nTidy.\n")
    world.hookd("proposals", "new", skill, "--from", tmp_path / "new.md", "--reason", MARKUP)
    world.hookd("daemon", "--once")
    return world


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ((400, 20), (400, 5), "less"),
        ((400, 5), (400, 20), "more"),
        ((400, 12), (400, 9), "same"),
        ((800, 40), (200, 10), "same"),
        ((400, 9), (400, 0), "unknown"),
        ((400, 30), (49, 0), "unknown"),
        ((90_000, 9000), (90_000, 8000), "less"),
    ],
)
def test_only_a_change_beyond_chance_is_called_one(before, after, verdict):
    assert Trend(Window(*before), Window(*after)).verdict == verdict


def test_an_empty_store_says_that_there_is_too_little_data(world):
    path = report(world)
    assert "Too little data to tell." in Page(path.read_text()).text
    assert path.stat().st_mode & 0o777 == 0o600
    assert git(world.repo, "status", "--porcelain") == ""


def test_the_headline_compares_the_last_weeks_of_work_with_those_before(world):
    for days_ago, rule in ((140, PNPM), (100, "Thanks")):
        for hour in range(12):
            rows = ["Go on", agent()] * 4
            world.write(*rows, rule, at=time.time() - days_ago * DAY + hour * 3600)
    world.scan()
    text = Page(report(world).read_text()).text
    assert "Yes. Repeats fell from 18.3 to 0.0 per 100 prompts (11, then 0)." in text


def test_every_section_is_filled_and_text_stays_text(busy):
    page = Page(report(busy).read_text())
    assert page.text.count(MARKUP) >= 2
    assert not page.tags & {"script", "img", "link", "iframe"}
    assert all(link.startswith("#") for link in page.links)
    assert "\x1b" not in page.text
    assert re.search(r"1 : 1\s*followed : broken", page.text)
    for words in ("1×", "tidy", "pending", "ingest", "force-push"):
        assert words in page.text
    assert "force-push" not in report(busy, "--here").read_text()


@pytest.mark.browser
def test_a_browser_runs_nothing_and_has_a_light_and_a_dark_page(busy, tmp_path):
    def browse(*options):
        quiet = ("--headless", "--no-sandbox", "--host-resolver-rules=MAP * ~NOTFOUND")
        command = [shutil.which("chromium"), *quiet, *options, report(busy).as_uri()]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    dom = browse("--dump-dom")
    assert "<title>hookd report</title>" in dom
    assert MARKUP in Page(dom).text
    assert not Page(dom).tags & {"script", "img"}
    for scheme in (0, 1):
        browse(
            f"--blink-settings=preferredColorScheme={scheme}",
            f"--screenshot={tmp_path}/{scheme}.png",
        )
    assert (tmp_path / "0.png").read_bytes() != (tmp_path / "1.png").read_bytes()
