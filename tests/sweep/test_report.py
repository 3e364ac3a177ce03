"""The report, in a real browser."""

import shlex
import shutil
from pathlib import Path

import msgspec
import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from bench.runs.rows import Row
from bench.runs.story import STORY, Story
from bench.runs.track import Chart
from bench.sweep import report
from bench.sweep.job import write_files
from tests.sweep.harness import made_up, wait_for
from tools.perf.sweep import BROWSER_FLAGS

MARKUP = """</script><!--<img id="planted" src=x onerror="document.title='run'"><b>{{ 7*7 }}</b> &amp;"""


@pytest.fixture
def browser(tmp_path):
    options, driver = webdriver.ChromeOptions(), shutil.which("chromedriver")
    if driver is None:
        pytest.skip("Chromium and its driver are not installed")
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for flag in (*BROWSER_FLAGS, f"--user-data-dir={tmp_path / 'profile'}", "--window-size=1280,900"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def test_a_click_leads_to_a_runs_map_transcript_and_film_and_markup_stays_text(sweep, browser):
    def text(selector):
        return browser.find_element(By.CSS_SELECTOR, selector).text

    agent = sweep.agent(f"""
        ask("note", say={MARKUP!r}, usage={{"input": 1200, "cost": 0.5}})
        ask("act", gestures=[{{"press": "flight.main_drive"}}], ticks=200)
        win()
        ask("finish", report={MARKUP!r})
    """)
    argv = ["duel", "--agent", f"{agent} {shlex.quote(MARKUP)}", "--seeds", "0-1", "--goal", MARKUP]
    out = "it's <i>$(mine)"
    sweep(*argv, out=out)
    assert "win rate 100% -> 100% on 2 seeds, same" in sweep(*argv, "--baseline", out, out=out).out
    # Away from its folder, since it must need nothing else.
    browser.get(Path(shutil.copy(Path(out, "report.html"), "alone.html")).absolute().as_uri())
    assert (text("h1"), text(".rate").split()[:2]) == (out, ["100%", "34%\N{EN DASH}100%"])
    assert "same" in text("#baseline td")

    chip = browser.find_element(By.CSS_SELECTOR, "#targets a.chip")
    browser.execute_script("arguments[0].scrollIntoView({block: 'center'})", chip)
    wait_for(chip.is_displayed)
    chip.click()
    wait_for(lambda: text("#run-title") == "duel, seed 0")
    assert (text(".report"), text(".thought")) == (MARKUP, MARKUP)
    assert browser.find_element(By.CSS_SELECTOR, ".map .player .track").rect["width"] > 20
    assert "raider" in text(".map")
    browser.find_element(By.ID, "run-next").click()
    wait_for(lambda: text("#run-title") == "duel, seed 1")
    browser.find_element(By.CSS_SELECTOR, "[data-tab=details]").click()
    film = shlex.split(text(".film"))
    browser.find_element(By.ID, "run-close").click()

    narrow = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
    assert browser.execute_script("return document.documentElement.scrollWidth") <= 360
    assert browser.find_elements(By.CSS_SELECTOR, "#planted, img") == []
    assert browser.get_log("browser") == []
    assert film[:2] == ["voidhelm", "bench"]
    # Only the real game can be filmed, so the fake one's run gets as far as its workers.
    replayed = sweep.bench(*film[2:], "--jobs", 1)
    assert "replay_match" in replayed.out and "duel" in replayed.err.partition("error: ")[2]
    assert (film[-2], Path(film[-1]).parent) == ("--movie", Path(out, "films"))


def test_long_transcripts_keep_both_ends_and_the_report_stays_small(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "TRANSCRIPTS_CHARS", 40_000)
    index = made_up("WL" * 5)
    story = Story(Chart(), [Row(tick, "think", f"thought {tick}. " * 50) for tick in range(1000)])
    write_files(tmp_path, {f"{run.dir}/{STORY}": msgspec.json.encode(story) for run in index.runs})
    page = b"".join(report.render(index, tmp_path, None)).decode()
    assert len(page) < 150_000
    assert ("thought 0." in page, "thought 999." in page, page.count("rows left out")) == (True, True, 10)
