"""The best short script for each basic task and for `fortune`: a few orders, and no planning."""

from bench.client import Gesture, order
from bench.pilots.pilot import Pilot


def _do(pilot: Pilot, *orders: Gesture, most_s: int = 600) -> None:
    """Gives orders, and waits until they and the autopilot have ended."""
    pilot.act(*orders, ticks=1)
    for _ in range(most_s // 2):
        if not (pilot.view["orders"]["under_way"] or pilot.me["autopilot"]["engaged"]):
            return
        pilot.act(ticks=120)


def _wait(pilot: Pilot) -> str:
    while True:
        pilot.act(ticks=600)


def fortune(pilot: Pilot) -> str:
    """Shuttles between the two nearest stations with the one good that pays best, until none does."""
    stops = [each["id"] for each in pilot.view["chart"] if each["stance"] in ("Ally", "Neutral")][:2]
    bids: dict[str, dict[str, int]] = {}
    while True:
        here, there = stops = stops[::-1]
        casting_off = [order("undock")] if "station" in pilot.view else []
        pilot.act(*casting_off, order("travel", to=here), order("approach", target=here), ticks=3600)
        while pilot.me["autopilot"]["engaged"]:
            pilot.act(ticks=900)
        pilot.act(*(order("sell", item=each["item"], count="max") for each in pilot.me["cargo"]["items"]))
        prices = pilot.view["station"].get("prices", {}) if "station" in pilot.view else {}
        bids[here] = {item: price["bid"] or 0 for item, price in prices.items()}
        if there in bids:
            gains = {
                id: bids[there].get(id, 0) / ask for id, price in prices.items() if (ask := price["ask"])
            }
            best = max(gains, key=gains.__getitem__, default=None)
            if best is None or gains[best] < 1.3 or not pilot.me["cargo"]["credits"]:
                return "Nothing pays any more."
            pilot.act(order("buy", item=best, count="max"))
