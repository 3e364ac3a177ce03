"""The graphics presets, which of them a renderer gets by default, and the sensor camera's channels."""

from dataclasses import dataclass

from engine.core.errors import UserError

SOFTWARE_RENDERERS = ("llvmpipe", "softpipe", "swiftshader", "software", "basic render")
SENSOR_BYTES = {"colour": 3, "depth": 1, "segmentation": 1}
"""Of a pixel of each channel."""


@dataclass(frozen=True, slots=True)
class Preset:
    name: str
    samples: int
    """Per pixel of a hull or a rock."""
    shadow_px: int
    """The side of the shadow map; zero for no shadows."""
    bloom: bool
    map_px: int
    """The side of one of the six faces of the sky or of a near planet."""
    inset_ticks: int = 1
    """The HUD's target inset is drawn afresh once in this many ticks."""
    feathered: bool = False
    """Uncarved rocks are not multisampled, and soften their own outlines."""


PRESETS = {
    preset.name: preset
    for preset in (
        Preset("low", samples=1, shadow_px=0, bloom=False, map_px=256, inset_ticks=3, feathered=True),
        Preset("medium", samples=4, shadow_px=512, bloom=False, map_px=512, inset_ticks=3, feathered=True),
        Preset("high", samples=4, shadow_px=2048, bloom=True, map_px=1024),
    )
}


def is_software(renderer: str) -> bool:
    return any(word in renderer.lower() for word in SOFTWARE_RENDERERS)


def choose_preset(name: str | None, renderer: str) -> Preset:
    """The preset that was asked for; otherwise `medium` on a software renderer and `high` on a GPU."""
    if name is None:
        name = "medium" if is_software(renderer) else "high"
    if name not in PRESETS:
        raise UserError(f"there is no graphics preset {name!r}; choose one of {', '.join(PRESETS)}")
    return PRESETS[name]
