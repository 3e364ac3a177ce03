"""How a figure is worded, so that the HUD and the text frame agree to the digit."""


def percent_text(share: float) -> str:
    """A share as a percentage. Only what is whole reads 100%, and only what is gone 0%."""
    return f"{min(max(round(share * 100), 1 if share > 0.0 else 0), 100 if share >= 1.0 else 99)}%"


def distance_text(metres: float) -> str:
    if metres < 999.5:
        return f"{metres:z.0f} m"
    return f"{metres / 1000:.{2 if metres < 9995 else 1 if metres < 99_950 else 0}f} km"


def speed_text(mps: float) -> str:
    return f"{mps:z.1f}" if abs(mps) < 9.95 else f"{mps:.0f}"


def closing_text(mps: float) -> str:
    figure = speed_text(abs(mps))
    return "steady" if figure == "0.0" else f"{'closing' if mps > 0.0 else 'opening'} {figure} m/s"


def time_text(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02d}"
