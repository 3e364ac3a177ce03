"""The variables that a scenario keeps on the HUD, as text."""

from components.script import Script
from components.staging import Staging
from content.defs.actions import ReadoutFormat
from systems.sim import Sim


def _time(seconds: float) -> str:
    minutes, tenths = divmod(round(min(max(seconds, 0.0), 1e9) * 10.0), 600)
    return f"{minutes:02d}:{tenths / 10.0:04.1f}"


FORMATS = {
    ReadoutFormat.NUMBER: lambda value: f"{value:z.1f}",
    ReadoutFormat.INTEGER: lambda value: f"{value:z.0f}",
    ReadoutFormat.TIME: _time,
}


def gauge_rows(sim: Sim) -> list[tuple[str, str]]:
    """Each readout's label, which may be empty, and its value. What is not a number reads as zero."""
    variables = sim.one(Script).variables
    rows = []
    for gauge in sim.one(Staging).gauges.values():
        value = variables.get(gauge.variable)
        text = FORMATS[ReadoutFormat(gauge.format)](value if isinstance(value, float) else 0.0)
        rows.append((gauge.label or "", text))
    return rows
