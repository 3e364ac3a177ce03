"""How the screens word things."""


def span(metres: float) -> str:
    return f"{metres:.0f} m" if metres < 999.5 else f"{metres / 1000:.1f} km"


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
