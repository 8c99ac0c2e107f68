"""Figures as people read them."""


def percent(share: float, decimals: int = 1) -> str:
    """A share from 0 to 1. Rounding never makes it look like all or none when it is not."""
    step = 10.0 ** -(decimals + 2)
    if 0 < share < step:
        return f"<{step:.{decimals}%}"
    return f"{min(share, 1 - step) if share < 1 else share:.{decimals}%}"


def counted(number: int, noun: str) -> str:
    """Such as "1 turn" and "2,315 guesses"."""
    ending = "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending * (number != 1)}"


def in_words(count: int) -> str:
    """A small number spelt out, as in "six rows"."""
    names = "one two three four five six seven eight nine ten eleven twelve"
    return dict(enumerate(names.split(), start=1)).get(count, f"{count:,}")
