"""A short run of each engine, for what all of them share."""

from command import ROOT, TERCET, CommandTest, command_line

ENGINES = ("transport", "md", "plasma")
PLASMA = """
run = "turbulence"
equilibrium = {inverse_rho_star = 40, a_over_R = 0.36, q = [0.86, -0.16, 2.52]}
profiles = {R_over_LT = 6.96, R_over_Ln = 2.23}
grid = {r = 16, theta = 8, alpha = 8, v = 8, mu = 2}
time = {end = 4, window = [2, 4]}
domain = {r = [0.3, 0.7], wedge = 2}
"""


class EngineTest(CommandTest):
    def line(self, engine, *options, device="cpu"):
        """Later options replace earlier ones."""
        if engine == "transport":
            start = command_line(ROOT / "examples/calorimeter.gdml", energy="1GeV", events=60)
        elif engine == "md":
            start = [TERCET, "md", ROOT / "examples/md/water", "--steps=40"]
        else:
            (self.folder / "case.toml").write_text(PLASMA)
            start = [TERCET, "plasma", "case.toml"]
        return [*start, f"--device={device}", "--threads=2", "--out=tercet-out", *options]

    def succeed(self, line, env=None):
        done = self.run_line(line, {"OMP_WAIT_POLICY": "passive", **(env or {})})
        self.assertEqual(done.returncode, 0, done.stderr)
        return done

    def refuse(self, line, *words, env=None):
        done = self.run_line(line, env)
        self.assertEqual(done.returncode, 2, done.stderr)
        for word in words:
            self.assertIn(word, done.stderr)

    def devices(self):
        self.succeed(self.line("md", "--steps=0", device="auto"))
        return sorted({"cpu", self.summary()["device"]["kind"]})
