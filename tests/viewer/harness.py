"""A short fight under fog, an agent that talks in markup, and hands for a browser."""

from base64 import b64decode
from io import BytesIO

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By

from tests.perception.fogged import FAR, fog_text
from tests.support import player, ship
from tests.sweep.harness import wait_for

MARKUP = """</script><!--<img id="planted" src=x onerror="document.title='run'"><b>{{ 7*7 }}</b> &amp;"""
FOLDER = "it's <i>$(mine)"
LAST_TICK = 240
LAST_WORDS = "You have left the range."
AGENT = """
import sys
from bench.client import *

with Client() as client:
    near = client.observe()["contacts"][0]["id"]
    client.note(sys.argv[1], think="First a lock.", usage={"input": 1200, "cost": 0.5})
    client.act(order("lock", target=near), order("undock"), ticks=20)
    for _ in range(5):
        client.act(press("flight.main_drive"), ticks=5)
        client.act(release("flight.main_drive"), ticks=5)
    client.note(think="Now I coast.")
    client.act(order("undock"), ticks=50)
    client.act(ticks=600)
    client.finish(report=sys.argv[1])
"""


def skirmish():
    lost = f'Outcome((outcome: Defeat, message: "{LAST_WORDS}"))'
    return fog_text(
        player(),
        ship("raider", at=(100.0, 0.0, -700.0), controller="AI(())"),
        ship("lurker", at=FAR),
        'TimerStart((key: "end", seconds: "4"))',
        events=f'(name: OnTimerEnd, filters: [Timer((key: "end"))], actions: [{lost}]),',
    )


def pixels(data):
    return np.asarray(Image.open(BytesIO(data)).convert("RGB")).astype(int)


class Page:
    def __init__(self, browser):
        self.browser, self.run = browser, browser.execute_script

    def resize(self, width, height):
        metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def one(self, selector):
        return wait_for(lambda: self.all(selector))[0]

    def text(self, selector):
        """What is shown of the first."""
        script = (
            "const e = document.querySelector(arguments[0]); return e?.checkVisibility() ? e.innerText : ''"
        )
        return self.run(script, selector)

    def sees(self, selector, words):
        wait_for(lambda: words in self.text(selector))

    def click(self, selector):
        element = self.one(selector)
        self.run("arguments[0].scrollIntoView({block: 'center'})", element)
        wait_for(element.is_displayed)
        element.click()

    def choose(self, selector, words):
        next(each for each in self.all(f"{selector} option") if words in each.text).click()

    def press(self, *keys):
        ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def drag(self, element, right_px):
        hands = ActionChains(self.browser, duration=0)
        hands.click_and_hold(element).move_by_offset(right_px, 0).release().perform()

    @property
    def tick(self):
        return int(self.one("#run-scrub").get_property("value"))

    @property
    def is_open(self):
        return bool(self.all("dialog[open]"))

    @property
    def fits(self):
        """Whether nothing scrolls sideways."""
        boxes = "[document.documentElement, document.getElementById('run-panes')]"
        return self.run(f"return {boxes}.every((box) => box.scrollWidth <= box.clientWidth)")

    def picture(self, tick):
        """The canvas, once it has settled on this tick. It is then marked as seen."""
        canvas = self.one(f'.picture[data-exact="true"][data-tick="{tick}"]')
        url = self.run("arguments[0].dataset.exact = 'seen'; return arguments[0].toDataURL()", canvas)
        return pixels(b64decode(url.partition(",")[2]))
