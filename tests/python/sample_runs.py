"""Small runs of the program, for the tests of what reads its results."""

import atexit
import functools
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

TERCET = Path(os.environ["TERCET"]).resolve()
ROOT = Path(__file__).resolve().parents[2]
EXAMPLES = ROOT / "examples"
SCRATCH = Path(tempfile.mkdtemp(prefix="tercet é ")).resolve()
atexit.register(shutil.rmtree, SCRATCH, ignore_errors=True)
ENVIRONMENT = {"TERCET_TUNING_DIR": str(SCRATCH / "tunings")}

CALORIMETER = ["transport", EXAMPLES / "calorimeter.toml", "--energy=200", "--events=60"]
DECAYS = [
    "transport",
    EXAMPLES / "calorimeter.gdml",
    f"--primaries={EXAMPLES / 'z-decays.hepmc'}",
    "--events=2",
]
CONTROL = """title Two kinds of argon
temperature 120 K
timestep 10 fs
time_run 40 steps
cutoff 6 ang
stats_frequency 5 steps
"""
NVE = "ensemble nve\n"
RDF = "rdf_calculate on\nrdf_print on\nrdf_frequency 10 steps\nrdf_binsize 0.1 ang\n"
Z_DENSITY = "zden_calculate on\nzden_print on\nzden_frequency 10 steps\nzden_binsize 0.5 ang\n"
FRAMES = "traj_calculate on\ntraj_start 0 steps\ntraj_interval 10 steps\ntraj_key {}\n"
BAROSTAT = (
    "ensemble {}\nensemble_method hoover\npressure_hydrostatic 0.5 katm\n"
    "ensemble_thermostat_coupling 0.5 ps\nensemble_barostat_coupling 2 ps\n"
)
CYCLONE = """
equilibrium = {inverse_rho_star = 40, a_over_R = 0.36, q = [0.86, -0.16, 2.52]}
profiles = {R_over_LT = 6.96, R_over_Ln = 2.23}
time = {end = 4, window = [2, 4]}
"""
GRID = "grid = {r = 16, theta = 8, alpha = 8, v = 8, mu = 4}\n"
TURBULENCE = f'run = "turbulence"{CYCLONE}{GRID}domain = {{r = [0.3, 0.7], wedge = 2}}'
LINEAR = f'run = "linear"{CYCLONE}{GRID}domain = {{r = [0.3, 0.7], n = [3, 5]}}'
UNITS = ("units.B0_T=2", "units.T_keV=2", "units.n_per_m3=4e19")


def new_folder():
    return Path(tempfile.mkdtemp(dir=SCRATCH))


def tercet(*arguments, status=0):
    line = [TERCET, *arguments, "--device=cpu", "--threads=1"]
    done = subprocess.run(line, env=ENVIRONMENT, capture_output=True, check=False)
    if done.returncode != status:
        raise AssertionError(f"{line} gave {done.returncode}: {done.stderr.decode()}")


def run(*arguments, out=None, status=0):
    out = out or new_folder()
    tercet(*arguments, f"--out={out}", status=status)
    return out


def argon(control=NVE, names=("Ar", "Argon_36"), title="Argon"):
    """The input of the example's 500 atoms, of which the last 200 have the second name."""
    folder = new_folder()
    first, second = names
    molecules = "".join(
        f"Kind {count}\nnummols {count}\natoms 1\n{name} 39.948 0\nfinish\n"
        for name, count in ((first, 300), (second, 200))
    )
    pairs = ((first, first), (first, second), (second, second))
    vdw = "".join(f"{a} {b} lj 0.996073 3.405\n" for a, b in pairs)
    _, *lines = (EXAMPLES / "md/argon/CONFIG").read_text().splitlines()
    named = [n for n, line in enumerate(lines) if line.startswith("Ar")]
    for atom, n in enumerate(named):
        lines[n] = f"{names[atom >= 300]} {atom + 1}"
    texts = {
        "CONTROL": CONTROL + control,
        "FIELD": f"{title}\nunits kJ\nmolecules 2\n{molecules}vdw 3\n{vdw}close\n",
        "CONFIG": "\n".join([title, *lines, ""]),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def md(control=NVE, *options, status=0, **system):
    """A run in the folder of its input."""
    folder = argon(control, **system)
    tercet("md", folder, *options, status=status)
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8")
    assert old in text, f"{file} lacks {old}"
    file.write_text(text.replace(old, new), encoding="utf-8")


def plasma(case, *settings, options=(), out=None, status=0):
    if isinstance(case, str):
        file = new_folder() / "case.toml"
        file.write_text(case)
        case = file
    return run("plasma", case, *(f"--set={s}" for s in settings), *options, out=out, status=status)


def md_blow_up():
    folder = argon(NVE + FRAMES.format("pos"))
    edit(folder / "CONTROL", "timestep 10 fs", "timestep 150 fs")
    tercet("md", folder, status=1)
    return folder


def cascade():
    folder = argon(NVE + "defects_calculate on\ndefects_start 0 steps\ndefects_interval 10 steps\n")
    shutil.copy(folder / "CONFIG", folder / "REFERENCE")
    tercet("md", folder)
    return folder


RECIPES = {
    "gun": lambda: run(*CALORIMETER, "--profile"),
    "decays": lambda: run(*DECAYS, "--hits=cells", "--sensitive=gap"),
    "md": lambda: md(NVE + RDF + Z_DENSITY + FRAMES.format("pos-vel-force")),
    "npt": lambda: md(BAROSTAT.format("npt")),
    "no steps": lambda: md(NVE + RDF, "--steps=0"),
    "md blow-up": md_blow_up,
    "defects": cascade,
    "turbulence": lambda: plasma(TURBULENCE),
    "electrons": lambda: plasma(TURBULENCE, "electrons.model=hybrid", "electrons.mass_ratio=4"),
    "flux-driven": lambda: plasma(TURBULENCE, "heating.power=1", "collisions.nu_star=0.1", *UNITS),
    "linear": lambda: plasma(LINEAR),
    "zonal": lambda: plasma(
        EXAMPLES / "plasma/zonal-flow.toml", "grid.theta=8", "grid.v=32", "grid.mu=4", "time.end=10"
    ),
    "neoclassical": lambda: plasma(
        EXAMPLES / "plasma/neoclassical.toml",
        *("grid.theta=8", "grid.v=12", "grid.mu=4", "time.end=10"),
    ),
    "scan": lambda: plasma(LINEAR, options=["--scan=profiles.R_over_LT=8,6"]),
    "plasma blow-up": lambda: plasma(
        TURBULENCE,
        *("time.cfl=30", "time.end=200", "time.window=[100,200]", "output.interval=5"),
        status=1,
    ),
}


@functools.cache
def sample(name):
    """The folder of a run that is made once. Tests that change it take a copy."""
    return RECIPES[name]()


def copy_of(name):
    return Path(shutil.copytree(sample(name), new_folder() / "copy"))
