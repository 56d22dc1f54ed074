"""An embedded-atom potential for iron with a screened Coulomb core, in eV and Å.

The formulas and constants are those of G. J. Ackland, M. I. Mendelev, D. J. Srolovitz, S. Han and
A. V. Barashev, J. Phys.: Condens. Matter 16 (2004) S2629.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

MASS = 55.845
LATTICE_CONSTANT = 2.8553
CUTOFF = 5.3

CORE_END, BRIDGE_END = 1.0, 2.05
NUCLEAR_REPULSION = 9734.2365892908
# Weights, and rates of decay.
SCREENING = (
    (0.1818, 28.616724320005),
    (0.5099, 8.4267310396064),
    (0.2802, 3.6030244464156),
    (0.02817, 1.8028536321603),
)
BRIDGE = (7.4122709384068, -0.64180690713367, -2.6043547961722, 0.62625393931230)
# Knots, and their coefficients.
PAIR_SPLINE = (
    (2.2, -27.444805994228),
    (2.3, 15.738054058489),
    (2.4, 2.2077118733936),
    (2.5, -2.4989799053251),
    (2.6, 4.2099676494795),
    (2.7, -0.77361294129713),
    (2.8, 0.80656414937789),
    (3.0, -2.3194358924605),
    (3.3, 2.6577406128280),
    (3.7, -1.0260416933564),
    (4.2, 0.35018615891957),
    (4.7, -0.058531821042271),
    (5.3, -0.0030458824556234),
)
DENSITY_SPLINE = ((2.4, 11.686859407970), (3.2, -0.014710740098830), (4.2, 0.47193527075943))


def spline(terms: Sequence[tuple[float, float]], r: float) -> float:
    return sum(weight * (knot - r) ** 3 for knot, weight in terms if r < knot)


def pair(r: float) -> float:
    if r < CORE_END:
        return NUCLEAR_REPULSION / r * sum(w * math.exp(-rate * r) for w, rate in SCREENING)
    if r < BRIDGE_END:
        return math.exp(sum(b * r**power for power, b in enumerate(BRIDGE)))
    return spline(PAIR_SPLINE, r)


def density(r: float) -> float:
    return spline(DENSITY_SPLINE, r)


def embedding(rho: float) -> float:
    return -math.sqrt(rho) - 6.7314115586063e-4 * rho**2 + 7.6514905604792e-8 * rho**4


def table(name: str, function: Callable[[float], float], first: float, last: float, n: int) -> str:
    values = [f"{function(first + (last - first) * k / (n - 1)):22.13e}" for k in range(n)]
    rows = ["".join(values[k : k + 4]) for k in range(0, n, 4)]
    return "\n".join([f"{name} {n} {first} {last}", *rows, ""])


def tabeam() -> str:
    """A recoil needs 250 keV to come within 0.05 Å of an atom, and gain a density of 185."""
    return (
        "Iron: Ackland, Mendelev, Srolovitz, Han and Barashev (2004)\n3\n"
        + table("pair Fe Fe", pair, 0.05, CUTOFF, 5251)
        + table("dens Fe", density, 0.05, CUTOFF, 5251)
        + table("embe Fe", embedding, 0.0, 400.0, 8001)
    )
