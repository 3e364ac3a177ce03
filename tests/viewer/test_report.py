"""`report.html`, as text and in a real browser."""

import re
import shlex
import shutil
from html import unescape
from pathlib import Path

import msgspec
import pytest
from msgspec.structs import replace
from selenium.webdriver import Keys

from bench.cli import main
from bench.runs.audit import TaskPlayed
from bench.runs.rows import Row
from bench.runs.story import STORY, Account, Story
from bench.runs.track import Chart
from bench.sweep import charts, overview, report
from bench.sweep.headline import boards
from bench.sweep.index import AgentEntry, SuiteEntry, Usage
from bench.sweep.job import write_files
from bench.sweep.record import anchor
from tests.sweep.harness import made_up, wait_for
from tests.viewer.harness import FOLDER, LAST_TICK, LAST_WORDS, MARKUP


@pytest.fixture
def address(sweep):
    return (sweep / "report.html").as_uri()


def words_of(index, folder=Path(), baseline=None, **more):
    page = b"".join(report.render(index, folder, baseline, **more)).decode()
    body = page[page.index("<body>") : page.index("<dialog")]
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", body)).split())


def rivals(**endings):
    first, *others = (made_up(each, agent) for agent, each in endings.items())
    for other in others:
        first.agents += other.agents
        first.runs += other.runs
    return first


def test_a_loss_is_one_click_from_its_story_and_markup_stays_text(page, sweep, talker, tmp_path):
    # Away from its folder, since it must need nothing else.
    alone = (sweep / "report.html").read_text().replace("films/", "").replace('src="./', 'data-src="./')
    (tmp_path / "alone.html").write_text(re.sub(r',"movie":"[^"]*"', "", alone))
    page.browser.get((tmp_path / "alone.html").as_uri())
    assert (page.text("h1"), page.text("#losses strong")) == (FOLDER, LAST_WORDS)
    chip = page.one("#losses a.chip")
    assert chip.accessible_name.startswith("Seed 0: defeat, talker.py")
    page.click("#losses a.chip")
    page.sees(".ending", LAST_WORDS)
    assert (page.text(".report"), page.text("div.goal"), page.tick) == (MARKUP, MARKUP, LAST_TICK)
    assert re.search(r"Order undock refused: .* \(2 times\)", page.text(".moments"))
    assert "the agent's ship" in page.text(".key") and "raider" in page.one(".field").text

    flown = page.one(".map .player .track")
    whole = flown.rect["width"] + flown.rect["height"]
    page.press(Keys.HOME)
    assert flown.rect["width"] + flown.rect["height"] < whole
    page.click("[data-tab=transcript]")
    assert page.text(".rows .say span:last-child") == MARKUP
    assert "10 key presses" in page.text(".rows") and "main_drive" not in page.text(".rows")
    page.click(".rows summary")
    page.sees(".rows", "press flight.main_drive")
    # A selection that is dragged out of the text neither closes the run nor seeks.
    page.drag(page.all(".rows .think span:last-child")[-1], -600)
    assert (page.is_open, page.tick, page.run("return String(getSelection())") != "") == (True, 1, True)

    page.click("[data-tab=details]")
    assert shlex.split(page.text(".watch")) == ["voidhelm", "bench", "view", FOLDER]
    assert shlex.split(page.text(".film"))[2:5] == ["replay", f"{FOLDER}/{talker.dir}", "--movie"]


def test_links_history_and_focus(page, address, talker):
    page.browser.get(f"{address}#{anchor(talker)}?t=50")
    page.sees("#run-tick", "tick 50")
    page.browser.back()
    wait_for(lambda: not page.is_open)
    assert page.browser.current_url == address

    steps = page.run("return history.length")
    for _ in range(2):
        page.one("#losses a.chip").send_keys(Keys.ENTER)
        page.sees(".who", "talker.py")
        page.one("#run-next").send_keys(Keys.ENTER)
        page.sees(".who", "idle")
        page.press(Keys.ENTER)
        assert page.run("return document.activeElement.id") == "run-next"
        page.press(Keys.ESCAPE)
        wait_for(lambda: not page.is_open)
        assert page.run("return document.activeElement.hash").endswith("/idle/0")
    assert (page.run("return history.length"), page.browser.current_url) == (steps, address)

    page.browser.get(f"{address}#run/no/such/1")
    page.sees("#run-trouble", "no run called no/such/1")
    page.browser.get(f"{address}#{anchor(talker)}")
    page.click("[data-tab=details]")
    page.click(".dir")
    page.sees("body", "audit.jsonl")
    # Chromium's own list of a folder logs a warning.
    assert all(talker.dir in entry["message"] for entry in page.browser.get_log("browser"))


def test_its_film_plays_and_on_a_phone_close_stays_in_reach(page, address):
    page.resize(360, 640)
    page.browser.get(address)
    assert page.fits and page.one("#baseline h2 a").get_property("href") == address
    video = page.one("#extremes video")
    page.run("arguments[0].play()", video)
    wait_for(lambda: video.get_property("currentTime") > 0.6)
    page.click("#extremes a")
    page.sees(".ending", LAST_WORDS)
    assert page.run(
        "const box = document.getElementById('run-panes'); box.scrollTop = 1e4; return box.scrollTop"
    )
    assert page.fits and 0 < page.one("#run-close").rect["y"] - page.run("return scrollY") < 40
    page.one("#run-close").click()
    wait_for(lambda: not page.is_open)


@pytest.mark.parametrize(
    ("best", "other", "said"),
    [
        ("WWWW", "LLLL", "Too few seeds to say that it beats b: it takes 6 or more."),
        ("W" * 8, "L" * 8, "It beats b beyond chance (p=0.008)."),
        ("WWWWWWWWLL", "LLLWWWWWWW", "Its lead over b may be chance"),
        ("WL", "WL", "It ties with b."),
    ],
)
def test_it_opens_with_who_is_best_and_how_sure_that_is(best, other, said):
    words = words_of(rivals(a=best, b=other))
    opening = r"Voidhelm benchmark \S* ?Best in t a \d+% of its runs won 95% interval: \d+% to \d+%\. "
    assert re.match(opening + re.escape(said), words)


def test_a_mean_that_one_seed_lifts_is_not_called_a_sure_lead():
    index = rivals(a="W" * 9, b="W" * 9)
    index.targets = [replace(index.targets[0], has_points=True)]
    points = [100, *[0] * 8, *[1] * 9]
    index.runs = [
        replace(run, score=replace(run.score, points=n)) for run, n in zip(index.runs, points, strict=True)
    ]
    assert "Best in t a 11 mean points On 9 seeds. But b is ahead on most seeds" in words_of(index)


def test_the_baseline_is_named_and_what_only_it_played_is_listed(tmp_path):
    (tmp_path / "spring").mkdir()
    baseline, more = made_up("WWWW"), made_up("WL", id="u", name="dropped")
    baseline.targets += more.targets
    baseline.runs += [replace(run, target="u") for run in more.runs]
    words = words_of(made_up("LLLL"), tmp_path, baseline, baseline_path=tmp_path / "spring")
    assert "Against the baseline, spring" in words and "within noise" not in words
    assert "100% → 0% too few seeds to tell: it takes at least 6" in words
    assert "dropped a Not played in this sweep. The baseline won 50%." in words


def test_a_suite_has_its_leaderboard_and_its_score_against_cost_and_level():
    index, base = made_up("W" * 6), made_up("W").runs[0]
    tasks = {f"t{level}": TaskPlayed("race", str(level), 1) for level in (10, 2)}
    index.targets = [
        replace(index.targets[0], id=id, task=task, has_points=True) for id, task in tasks.items()
    ]
    points = {"cheap": (10, 30), "dear": (50, 90), "idle": (0, 0), "reference": (100, 100)}
    spent = {"cheap": Usage(cost=0.01), "dear": Usage(cost=2.0)}
    index.agents, index.suites = [AgentEntry(id, id) for id in points], [SuiteEntry("s", tuple(tasks))]
    index.runs = [
        replace(
            base, target=id, agent=name, seed=seed, score=replace(base.score, points=got, llm=spent.get(name))
        )
        for name, each in points.items()
        for id, got in zip(tasks, each, strict=True)
        for seed in index.seeds
    ]
    words = words_of(index)
    assert "Best in suite:s dear 70.0 headline score" in words and "It leads cheap by 50.0" in words
    order = [words.index(title) for title in ("Leaderboard", "Score against cost", "Score against level")]
    assert order == sorted(order)
    (cost,), (level,) = charts.cost_plots(index, boards(index)), charts.level_plots(index)
    assert [dot[:3] for dot in cost.dots] == [("dear", 4.0, 70.0), ("cheap", 0.02, 20.0)] and cost.x.is_log
    assert [dot[1:3] for dot in level.dots if dot.agent == "dear"] == [(2, 90.0), (10, 50.0)]
    extremes = [(each.which, each.run.target) for each in overview.highlights(index) if each.agent == "dear"]
    assert extremes == [("Best", "t2"), ("Worst", "t10")]


def test_losses_are_grouped_by_cause_whatever_their_figures(tmp_path):
    index = made_up("LLLWDC")
    endings = ["Only 3 of 7 gates.", "Your ship is lost.", "Only 5 of 7 gates.", "Won.", None, "Won."]
    stories = (msgspec.json.encode(Story(Chart(), seats=[Account(ending)])) for ending in endings)
    write_files(tmp_path, {f"{run.dir}/{STORY}": each for run, each in zip(index.runs, stories, strict=True)})
    assert (
        "Only N of N gates. 2 of 5 a t 0 2 Your ship is lost. 1 of 5 a t 1 "
        "Out of time. 1 of 5 a t 4 Cheated. 1 of 5 a t 5"
    ) in words_of(index, tmp_path)


def test_a_sweep_of_0_1_0_is_told_from_its_audits_and_keeps_its_map(page, tmp_path):
    folder = shutil.copytree(Path(__file__).parents[1] / "sweep" / "sweep_format_1", tmp_path / "old")
    assert main(["report", str(folder)]) == 0
    page.browser.get((folder / "report.html").as_uri())
    page.click("#losses a.chip")
    page.sees(".ending", "The agent ended the run itself.")
    page.sees(".field", "mark")


def test_long_transcripts_keep_both_ends_and_the_report_stays_small(tmp_path, monkeypatch):
    monkeypatch.setattr(report, "TRANSCRIPTS_CHARS", 40_000)
    index = made_up("WL" * 5)
    story = Story(Chart(), [Row(tick, "think", f"thought {tick}. " * 50) for tick in range(1000)])
    write_files(tmp_path, {f"{run.dir}/{STORY}": msgspec.json.encode(story) for run in index.runs})
    page = b"".join(report.render(index, tmp_path, None)).decode()
    assert len(page.partition('id="run-records"')[2].partition("</script>")[0]) < 50_000
    assert ("thought 0." in page, "thought 999." in page, page.count("rows left out")) == (True, True, 10)
