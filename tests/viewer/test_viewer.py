"""`bench view`, in a real browser."""

import shutil

import av
import msgspec
import pytest
from msgspec.structs import replace
from selenium.webdriver import Keys

from bench.cli import main
from bench.sweep.record import anchor
from engine.protocol.files import lock
from tests.sweep.harness import wait_for
from tests.viewer.harness import LAST_TICK, LAST_WORDS, MARKUP, pixels

DESKTOP, PHONE = (1280, 800), (360, 700)


@pytest.fixture
def watch(page, viewer, talker):
    def open_at(tick, seed=0):
        page.browser.get(f"{viewer.address}#{anchor(replace(talker, seed=seed))}?t={tick}")
        page.sees("#run-tick", f"tick {tick}")

    return open_at


def test_a_frame_is_the_one_that_record_makes_however_it_was_reached(page, watch, sweep, talker, tmp_path):
    film = ["--record", str(tmp_path / "film"), "--from-tick=197", "--to-tick=200", "--jobs=1"]
    assert main(["replay", str(sweep / talker.dir), "--out", str(tmp_path / "replay"), *film]) == 0
    recorded = [pixels(path.read_bytes()) for path in sorted(tmp_path.glob("film/frame_*.png"))]
    watch(200)
    assert (page.picture(200) == recorded[3]).all()
    page.press(",")
    assert (page.picture(199) == recorded[2]).all()
    assert (recorded[2] != recorded[3]).any()


def test_by_keyboard_it_plays_seeks_and_looks_around(page, watch):
    watch(100)
    ahead = page.picture(100)
    page.one(".picture").send_keys("aaa-")
    assert abs(page.picture(100) - ahead).mean() > 5
    page.press("0")
    assert (page.picture(100) == ahead).all()
    for keys, tick in (
        (Keys.RIGHT, 160),
        (".", 161),
        (Keys.END, LAST_TICK),
        (Keys.LEFT, 180),
        (Keys.HOME, 1),
    ):
        page.press(keys)
        assert page.tick == tick
    page.press("<< ")
    wait_for(lambda: page.tick > 1)
    page.press(" ")
    assert (page.one("#run-play").accessible_name, page.one("#run-speed").get_property("value")) == (
        "Play",
        "0.25",
    )
    page.one("[data-tab=story]").send_keys(Keys.RIGHT)
    page.press(Keys.HOME, Keys.TAB, Keys.DOWN)
    assert page.tick == 21


@pytest.mark.parametrize("size", [DESKTOP, PHONE])
def test_everything_moves_with_the_clock_and_a_click_on_it_seeks(page, watch, size):
    page.resize(*size)
    watch(1)
    assert (page.text(".thought"), page.text(".plot:nth-child(2) b"), page.fits) == (MARKUP, "0 m/s", True)
    page.click(".plot:nth-child(2) .area")
    assert abs(page.tick - LAST_TICK / 2) < 4
    assert page.text(".thought") == "Now I coast." and page.text(".plot:nth-child(2) b") != "0 m/s"
    page.click(".moments .end button")
    assert page.tick == LAST_TICK
    page.click("[data-tab=transcript]")
    assert LAST_WORDS in page.text(".rows [aria-current]")
    page.click(".rows .fold + .think")
    page.click("[data-tab=given]")
    page.sees(".given-when", "tick 71")
    assert "budget_left:" in page.text(".given-view") and "lurker" not in page.text(".given-view")
    page.drag(page.one("#run-scrub"), 30)
    page.sees(".given-when", "tick 121")
    page.click(".given-when")
    assert page.tick == 121

    page.choose("#run-with", "idle")
    wait_for(lambda: len(page.all('.picture[data-tick="121"]')) == 2)
    left, right = (pane.rect for pane in page.all(".pane"))
    assert (left["y"] == right["y"], page.fits) == (size == DESKTOP, True)
    page.choose("#run-speed", "32")
    page.click("#run-play")
    wait_for(lambda: page.tick == LAST_TICK)


def test_the_truth_shows_a_ship_that_the_seat_never_sensed_and_a_clip_is_saved(page, watch, tmp_path):
    watch(60)
    before = page.picture(60)
    assert "lurker" not in page.one(".follow").text
    page.drag(page.one(".picture"), 150)
    assert abs(page.picture(60) - before).mean() > 5
    page.click(".level")
    page.click(".knowledge button:last-child")
    wait_for(lambda: "lurker" in page.one(".follow").text)
    page.choose(".follow", "lurker")

    page.browser.execute_cdp_cmd(
        "Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)}
    )
    page.click(".clip")
    for name, typed in (("from", "1"), ("to", "0.5\n")):
        page.one(f"[name={name}]").send_keys(Keys.CONTROL, "a", Keys.NULL, typed)
    page.sees("output", "ends after it begins")
    assert "400" in page.browser.get_log("browser")[0]["message"]
    page.one("[name=to]").send_keys(Keys.CONTROL, "a", Keys.NULL, "1.05\n")
    with av.open(wait_for(lambda: [*tmp_path.glob("*-60-63.mp4")])[0]) as clip:
        frames = [frame.to_ndarray(format="rgb24") for frame in clip.decode(video=0)]
    followed = page.picture(60)
    assert len(frames) == 4 and abs(frames[0][::3, ::3] - followed[::4, ::4]).mean() < 5
    assert abs(followed - before).mean() > 5


@pytest.mark.parametrize(
    ("seed", "selector", "why"),
    [
        (1, ".blind", "played by Voidhelm"),
        (2, ".blind", "The picture stops at tick 121."),
        (3, ".notes", "not an audit event"),
        (4, ".blind", "cut short"),
    ],
)
def test_a_run_of_other_rules_or_a_damaged_one_shows_what_it_can_and_says_why(
    page, watch, seed, selector, why
):
    watch(LAST_TICK, seed)
    page.sees(selector, why)
    page.sees(".stage", "raider")
    assert page.text(".ending") == LAST_WORDS
    if seed > 1:
        page.press(Keys.HOME)
        page.one('.has-picture .picture[data-tick="1"]')


def test_a_run_in_progress_is_followed_live(page, viewer, sweep, talker):
    run = replace(talker, agent="idle", seed=1, dir="", score=None)
    playing = shutil.copytree(sweep / talker.dir, sweep / ".playing/one/run")
    (playing.parent / "run.json").write_bytes(msgspec.json.encode(run))
    (playing / "story.json").unlink()
    whole = (playing / "audit.jsonl").read_bytes()
    (playing / "audit.jsonl").write_bytes(whole[: whole.index(b'"channel_in","tick":121')])
    with (sweep / ".lock").open("ab") as held:
        assert lock(held, wait=True)
        page.browser.get(viewer.address)
        page.click(".notice a")
        page.sees(".why", "playing now")
        page.one('.picture[data-tick="71"]')
        page.choose("#run-speed", "32")
        (playing / "audit.jsonl").write_bytes(whole)
        page.sees(".ending", LAST_WORDS)
        wait_for(lambda: int(page.one(".picture").get_attribute("data-tick")) >= LAST_TICK)
    assert "defeat" in page.text(".why")
    page.browser.get("about:blank")
    shutil.rmtree(sweep / ".playing")
