"""One sweep, one viewer of it and one browser, for all of these tests."""

import shlex
import shutil
import sys
from contextlib import chdir
from pathlib import Path

import msgspec
import pytest
from selenium import webdriver

from bench.cli import main
from bench.sweep import films
from bench.sweep.index import INDEX, read_index
from tests.viewer.harness import AGENT, FOLDER, LAST_TICK, MARKUP, Page, skirmish
from tools.perf.sweep import BROWSER_FLAGS
from tools.perf.viewer import Viewer


@pytest.fixture(scope="session")
def sweep(tmp_path_factory):
    """Seed 0 is played by a talker, which is filmed, and by `idle`. Later seeds are spoilt copies."""
    with chdir(tmp_path_factory.mktemp("viewer")), pytest.MonkeyPatch.context() as patch:
        patch.setattr(films, "SIZE", (64, 64))
        patch.setattr(films, "MOST_FRAMES", 10)
        Path("skirmish.content.ron").write_text(skirmish())
        Path("talker.py").write_text(AGENT)
        talker = shlex.join([sys.executable, str(Path("talker.py").absolute()), MARKUP])
        argv = ["run", "skirmish.content.ron", "--seeds=0", f"--goal={MARKUP}", f"--out={FOLDER}"]
        assert main([*argv, f"--agent=cmd:{talker}", "--film"]) == 0
        assert main([*argv, f"--agent=cmd:{talker}", "--agent=idle", f"--baseline={FOLDER}"]) == 0
        folder = Path(FOLDER).absolute()
    index = read_index(folder / INDEX)
    run = index.runs[0]
    audit = (folder / run.dir / "audit.jsonl").read_text()
    last = audit.rindex('"state_hash":"')
    spoilt = {
        1: audit.replace('"rules":"', '"rules":"x').replace('"state_hash":"', '"state_hash":"x'),
        2: audit[:last] + audit[last:].replace('"state_hash":"', '"state_hash":"x'),
        3: audit[: last - 100] + "\n" + audit[last:],
        4: audit[:last],
    }
    assert run.score.ticks == LAST_TICK
    for seed, text in spoilt.items():
        copy = msgspec.structs.replace(run, seed=seed, dir=f"{run.dir[:-1]}{seed}")
        shutil.copytree(folder / run.dir, folder / copy.dir)
        (folder / copy.dir / "audit.jsonl").write_text(text)
        index.runs.append(copy)
    index.seeds = [0, *spoilt]
    (folder / INDEX).write_bytes(msgspec.json.encode(index))
    return folder


@pytest.fixture(scope="session")
def talker(sweep):
    """Its run of seed 0."""
    return read_index(sweep / INDEX).runs[0]


@pytest.fixture(scope="session")
def viewer(sweep):
    with Viewer(sweep) as viewer:
        yield viewer


@pytest.fixture(scope="session")
def browser(tmp_path_factory):
    options, driver = webdriver.ChromeOptions(), shutil.which("chromedriver")
    if driver is None:
        pytest.skip("Chromium and its driver are not installed")
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*BROWSER_FLAGS, f"--user-data-dir={tmp_path_factory.mktemp('profile')}"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


@pytest.fixture
def page(browser):
    """A fresh page at a desktop's width. Nothing may be planted in it, and no error logged."""
    page = Page(browser)
    browser.get("about:blank")
    page.resize(1280, 800)
    yield page
    assert (page.all("#planted"), browser.get_log("browser")) == ([], [])
