"""Cases far too coarse for their physics, which run in a second or two."""

from command import TERCET, CommandTest

CYCLONE = """
equilibrium = {inverse_rho_star = 40, a_over_R = 0.36, q = [0.86, -0.16, 2.52]}
profiles = {R_over_LT = 6.96, R_over_Ln = 2.23}
grid = {r = 16, theta = 8, alpha = 8, v = 8, mu = 2}
time = {end = 4, window = [2, 4]}
domain.r = [0.3, 0.7]
"""
LINEAR = 'run = "linear"' + CYCLONE + "domain.n = [2, 4]\n"
TURBULENCE = 'run = "turbulence"' + CYCLONE + "domain.wedge = 2\n"
NEOCLASSICAL = """
run = "neoclassical"
equilibrium = {inverse_rho_star = 300, a_over_R = 0.36, q = 1.4}
profiles = {R_over_LT = 2, R_over_Ln = 1}
collisions.nu_star = 1
grid = {r = 16, theta = 8, v = 16, mu = 6}
domain.r = [0.3, 0.7]
time = {end = 4, window = [2, 4]}
"""
ZONAL = """
run = "zonal"
equilibrium = {inverse_rho_star = 2000, a_over_R = 0.36, q = 1.4}
grid = {r = 12, theta = 12, v = 32, mu = 4}
start.k_r = 0.05
time = {end = 12, window = [3, 12]}
"""


class PlasmaTest(CommandTest):
    def line(self, case, *settings, options=()):
        (self.folder / "case.toml").write_text(case)
        changes = [word for setting in settings for word in ("--set", setting)]
        return [TERCET, "plasma", *changes, "case.toml", "--device=cpu", "--threads=1", *options]

    def outputs(self):
        return sorted(path.name for path in self.folder.glob("tercet-out/*"))
