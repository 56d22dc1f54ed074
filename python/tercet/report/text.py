"""Numbers and units as a physicist writes them."""

from __future__ import annotations

import math
from pathlib import PurePosixPath

from ..results import Estimate

MINUS = "\N{MINUS SIGN}"
RHO = "\N{GREEK SMALL LETTER RHO}"
GAMMA = "\N{GREEK SMALL LETTER GAMMA}"
NU = "\N{GREEK SMALL LETTER NU}"
TIMES = "\N{MULTIPLICATION SIGN}"
SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
PLAIN_POWERS = range(-3, 7)
MOST_DIGITS = 7
SYMBOLS = {"angstrom": "Å", "rho": RHO, "^2": "²", "^3": "³", "^-3": "⁻³", "R0": "R₀"}


def power_of(value: float) -> int:
    return math.floor(math.log10(abs(value)))


def times_ten_to(power: int) -> str:
    return f" {TIMES} 10{str(power).translate(SUPERSCRIPTS)}"


def number(value: float | None, digits: int = 4) -> str:
    if value is None or not math.isfinite(value):
        return "none"
    rounded = float(f"{value:.{digits}g}")
    if rounded == 0:
        return "0"
    power = power_of(rounded)
    if power not in PLAIN_POWERS:
        return number(float(f"{rounded:.{digits}e}".partition("e")[0]), digits) + times_ten_to(
            power
        )
    text = f"{rounded:,.0f}" if power >= digits - 1 else f"{rounded:,.{digits}g}"
    return text.replace("-", MINUS)


def with_error(mean: float | None, error: float | None) -> str:
    """Both to the second digit of the error."""
    if mean is None or error is None or not (math.isfinite(mean) and 0 < error < math.inf):
        return number(mean, 6)
    power = power_of(max(abs(mean), error))
    if power - power_of(error) >= MOST_DIGITS:
        return number(mean, MOST_DIGITS)
    shift = 0 if power in PLAIN_POWERS else power
    decimals = 1 - power_of(error) + shift
    both = (f"{round(x / 10.0**shift, decimals) + 0:,.{max(0, decimals)}f}" for x in (mean, error))
    text = " ± ".join(both).replace("-", MINUS)
    return f"({text}){times_ten_to(shift)}" if shift else text


def estimate(value: Estimate) -> str:
    return with_error(value.mean, value.error)


def percent(share: float | None) -> str:
    return "none" if share is None else f"{number(100 * share, 3)} %"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentences(*parts: str) -> str:
    return " ".join(f"{part[0].upper()}{part[1:].rstrip('.')}." for part in parts if part)


def units(name: str) -> str:
    """An underscore is left in: it starts a subscript on the page."""
    for word, symbol in SYMBOLS.items():
        name = name.replace(word, symbol)
    return "" if name == "1" else name


def file_name(path: str) -> str:
    return PurePosixPath(path).name
