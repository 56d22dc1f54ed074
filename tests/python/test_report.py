"""The HTML report: as a command, as a function, and as Chromium shows it."""

import base64
import functools
import html
import json
import os
import re
import shutil
import subprocess
import sys
import time
import unittest
import warnings
from unittest import mock

import browser
import matplotlib as mpl
import numpy as np
import sample_runs as runs
from matplotlib.figure import Figure
from sample_runs import NVE, RDF, copy_of, edit, sample

from tercet.errors import InputError, RunError
from tercet.report import drawing, plasma_plots, text, write_report
from tercet.report.compose import report_of
from tercet.results import load

TRANSPORT = ["Shower profile", "Spectrum", "Deposit by volume", "Deposit by material"]
MD = ["Energies", "Temperature", "Pressure"]
TURBULENCE = ["Heat diffusivity", "Spectrum", "Radius-time map", "Cross-section"]
TURBULENCE += ["Radial field", "Temperature"]
# The plots of each sample, and some of its words.
EXPECTED = {
    "gun": ([*TRANSPORT, "Time by stage"], "200 MeV electrons in calorimeter.gdml"),
    "decays": (TRANSPORT, "other than e-, e+ and gamma"),
    "md": ([*MD, "Radial distribution", "Displacement", "Density along z"], "--profile"),
    "npt": ([*MD, "Volume", "Displacement"], "rdf_calculate on"),
    "defects": ([*MD, "Displacement", "Defects"], "Frenkel pairs"),
    "no steps": (["Radial distribution"], "raise --steps"),
    "md blow-up": ([], "It blew up"),
    "turbulence": (TURBULENCE, "grid.theta = 8 is too coarse"),
    "electrons": ([*TURBULENCE, "Heat flux by species", "Particle flux"], "kinetic electrons"),
    "flux-driven": ([*TURBULENCE, "Power carried", "Power balance"], "m²/s"),
    "linear": (["Spectrum", "Cross-section", "Growth", "Settling"], "Fastest mode"),
    "zonal": (["Zonal flow", "Radial field"], "Residual"),
    "neoclassical": (
        ["Heat diffusivity", "Flow coefficient", "Heat coefficient", "Radius-time map"],
        "Chang and Hinton",
    ),
    "scan": (["Growth rate", "Frequency"], "against profiles.R_over_LT"),
    "plasma blow-up": ([], "time.cfl is above"),
}
ODD_NAMES = [
    "<script>alert(1)</script>",
    r"$\frac$",
    "_first",
    "a\"b'c&amp;-->",
    "Ångström",
    "检测器",
]
ODD_ATOMS = (r"$\frac$", "_<b>é")
ODD_TITLE = '</title><img src="x"> $\\frac$ Ångström'


@functools.cache
def page_of(name):
    return write_report(sample(name), runs.new_folder() / "page.html")


def detector(names):
    """A run in slices of water with these names, all of which an electron crosses."""
    thickness = 20 / len(names)
    escaped = [html.escape(name) for name in names]
    volumes = "".join(
        f'<volume name="{name}"><materialref ref="G4_WATER"/><solidref ref="slice"/></volume>'
        for name in escaped
    )
    placements = "".join(
        f'<physvol><volumeref ref="{name}"/><position name="p{n}" x="{n * thickness}"/></physvol>'
        for n, name in enumerate(escaped)
    )
    file = runs.new_folder() / "<i>$x$.gdml"
    file.write_text(
        '<?xml version="1.0" encoding="UTF-8"?><gdml><define/><materials/><solids>'
        f'<box name="all" x="99" y="99" z="99"/><box name="slice" x="{thickness}" y="90" z="90"/>'
        f'</solids><structure>{volumes}<volume name="world"><materialref ref="G4_Galactic"/>'
        f'<solidref ref="all"/>{placements}</volume></structure>'
        '<setup name="Default" version="1.0"><world ref="world"/></setup></gdml>',
        encoding="utf-8",
    )
    gun = ("--particle=e-", "--energy=100", "--position=-10,0,0", "--direction=1,0,0")
    return runs.run("transport", file, *gun, "--events=20")


def drawn(folder, title):
    """The figure that the report makes for a plot."""
    (plot,) = (item for item in report_of(load(folder)).results if item.title == title)
    figure = Figure()
    with drawing.own_style():
        plot.draw(figure)
    return figure


def glyphs_in(page, name):
    """Each run of letters in a plot, as the identifiers of their outlines."""
    address = re.search(f'download="{name}.svg" href="[^,]*,([^"]*)', page.read_text("utf-8"))
    svg = base64.b64decode(address[1]).decode()
    return [re.findall(r'<use xlink:href="#([^"]+)', part) for part in svg.split('<g id="text_')]


def plain_glyphs(name):
    """Those of a name that matplotlib is told not to read as mathematics."""
    plot = drawing.Plot("", "", lambda figure: figure.text(0, 0, name, parse_math=False))
    return re.findall(r'<use xlink:href="#([^"]+)', drawing.svg_of(plot).decode())


class InChromium(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        if browser.PROGRAM is None:
            message = f"there is none of {', '.join(browser.NAMES)} on the PATH"
            if os.environ.get("TERCET_REQUIRE_BROWSER") == "1":
                raise AssertionError(message)
            raise unittest.SkipTest(message)
        cls.browser = browser.Browser()
        cls.addClassCleanup(cls.browser.close)

    def check(self, file, titles, width=1280):
        page = self.browser.open(file, width)
        self.assertEqual(page.complaints, [])
        self.assertEqual([plot["title"] for plot in page.plots], titles)
        for plot in page.plots:
            self.assertGreater(min(plot["width"], plot["height"]), 50, f"{plot} has no size")
            # Axes are black, so colour shows that there are data on them.
            self.assertGreater(plot["colour"], 0.001, f"{plot} is not drawn")
            self.assertTrue(plot["saves"] and plot["alt"].startswith(plot["title"]), plot)
        self.assertTrue(page.styled)
        self.assertFalse(page.overflows)
        self.assertFalse({"script", "iframe", "object", "i"} & set(page.tags))
        return page

    def test_every_kind_of_run(self):
        self.assertEqual(EXPECTED.keys(), runs.RECIPES.keys())
        for name, (titles, words) in EXPECTED.items():
            with self.subTest(name):
                page = self.check(page_of(name), titles)
                self.assertIn(words, page.text)
                self.assertIn("CPU, 1 thread", page.text)
                self.assertIn("Not completed" if "blow-up" in name else "Completed", page.text)

    def test_a_scan_over_words(self):
        scan = ["--scan=field.polarisation=pade,exact"]
        folder = runs.plasma(runs.LINEAR, "domain.n=3", options=scan)
        self.check(write_report(folder), EXPECTED["scan"][0])
        ticks = drawn(folder, "Growth rate").axes[0].get_xticklabels()
        self.assertEqual([tick.get_text() for tick in ticks], ["pade", "exact"])

    def test_an_interrupted_list_of_modes(self):
        settings = ("time.end=4000", "time.window=[3000,4000]", "output.interval=1")
        folder = runs.plasma(runs.LINEAR, *settings, options=["--time-limit=2s"], status=1)
        page = self.check(write_report(folder), ["Growth", "Settling"])
        self.assertIn("It was interrupted", page.text)
        self.assertIn("stopped before time.window closed", page.text)

    def test_a_scan_that_has_just_begun(self):
        folder = runs.new_folder()
        (folder / "case.toml").write_text(runs.TURBULENCE)
        line = [runs.TERCET, "plasma", "case.toml", "--out=.", "--device=cpu", "--threads=1"]
        line += ["--set=time.end=9000", "--scan=profiles.R_over_LT=5,6"]
        with subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL) as job:
            while job.poll() is None and not (folder / "summary.json").exists():
                time.sleep(0.02)
            job.kill()
        page = self.check(write_report(folder), [])
        self.assertIn("still going, or was killed", page.text)

    def test_a_scan_with_a_point_that_blows_up(self):
        scan = ["--scan=time.cfl=2,30", "--profile"]
        folder = runs.plasma(runs.TURBULENCE, options=scan, status=1)
        titles = ["Heat diffusivity", "Time by stage", "Time by kernel"]
        self.assertIn("time.cfl is above", self.check(write_report(folder), titles).text)

    def test_on_a_phone(self):
        self.check(page_of("flux-driven"), EXPECTED["flux-driven"][0], width=380)

    def test_names_of_volumes_stay_text(self):
        with warnings.catch_warnings():
            warnings.filterwarnings("error", "Glyph")
            file = write_report(detector(ODD_NAMES))
        page = self.check(file, [*TRANSPORT, "Exit angle"])
        self.assertIn("<i>$x$.gdml", page.title)
        for name in ODD_NAMES:
            self.assertIn(name, page.text)
        for name in ODD_NAMES[:2]:
            self.assertIn(plain_glyphs(name), glyphs_in(file, "deposit-by-volume"))

    def test_names_of_atoms_and_titles_stay_text(self):
        folder = runs.argon(NVE + RDF, names=ODD_ATOMS)
        edit(folder / "CONTROL", "Two kinds of argon", ODD_TITLE)
        runs.tercet("md", folder)
        page = self.check(write_report(folder), [*MD, "Radial distribution", "Displacement"])
        self.assertIn(ODD_TITLE, page.title)
        for name in (*ODD_ATOMS, ODD_TITLE):
            self.assertIn(name, page.text)
        self.assertEqual(len(drawn(folder, "Displacement").axes[0].get_legend().texts), 2)

    def test_thousands_of_volumes(self):
        file = write_report(detector([f"a_long_name_for_a_slice_{n}" * 3 for n in range(3000)]))
        page = self.check(file, [*TRANSPORT, "Exit angle"])
        self.assertIn("3,000 of 3,001 volumes", page.text)
        self.assertLess(file.stat().st_size, 1.5e6)

    def test_profile_and_tuning(self):
        job = runs.argon()
        edit(job / "CONTROL", "cutoff 6", "cutoff 7")  # so that no other run takes this tuning
        runs.tercet("tune", "md", job, "--budget=0.5s")
        folder = runs.run("md", job, "--profile", "--steps=4")
        speed = ["Time by stage", "Time by kernel"]
        page = self.check(write_report(folder), [*speed, "Tuning"])
        self.assertIn(load(folder).summary["profile"]["largest_cost"], page.text)
        (tuning,) = (runs.SCRATCH / "tunings").glob("md-*.json")
        tuning.write_text(json.dumps(json.loads(tuning.read_text()) | {"speed": 1}))
        self.assertIn("replaced since", self.check(write_report(folder), speed).text)
        tuning.unlink()
        self.assertIn("is gone", self.check(write_report(folder), speed).text)

    def test_the_check_fails_on_a_broken_page(self):
        good, titles = page_of("zonal").read_text("utf-8"), EXPECTED["zonal"][0]
        start = 'src="data:image/svg+xml;base64,'
        empty = base64.b64encode(drawing.svg_of(drawing.Plot("", "", Figure.subplots))).decode()
        unguarded = re.sub("<meta http-equiv.*", "", good)
        for fault, page in (
            ("is not drawn", good.replace(start, start + "AAAA", 1)),
            ("is not drawn", re.sub(f'{re.escape(start)}[^"]*', start + empty, good)),
            ("has no size", good.replace("<img ", "<div hidden><img ", 1)),
            ("Radial field", re.sub('<figure id="radial-field".*?</figure>', "", good)),
            ("Content Security Policy", good.replace("<main>", "<main><script>1</script>")),
            ("script: ", unguarded.replace("<main>", "<main><script>throw 1</script>")),
            ("outside request", unguarded.replace("<main>", '<link rel=stylesheet href="a.css">')),
        ):
            file = runs.new_folder() / "broken.html"
            file.write_text(page, "utf-8")
            with self.subTest(fault), self.assertRaisesRegex(AssertionError, fault):
                self.check(file, titles)


class Plots(unittest.TestCase):
    def test_shower_profile_and_spectrum_add_up(self):
        folder = runs.run(*runs.CALORIMETER, "--depth=1234,0,500")
        profile = drawn(folder, "Shower profile").axes[0].patches[-1].get_data()
        self.assertLessEqual(profile.values.size, 500)
        total = profile.values @ np.diff(profile.edges)
        self.assertAlmostEqual(total / load(folder).deposit.mean, 1)
        self.assertEqual(drawn(folder, "Spectrum").axes[0].patches[-1].get_data().values.sum(), 60)

    def test_a_beam_that_misses(self):
        page = write_report(runs.run(*runs.CALORIMETER, "--direction=-1,0,0", "--particle=gamma"))
        self.assertIn("nothing was deposited", page.read_text("utf-8"))

    def test_zonal_fit_is_the_run_s_own(self):
        run = load(sample("zonal"))
        times, fit = drawn(run.folder, "Zonal flow").axes[0].lines[1].get_data()
        left = plasma_plots.wave_amplitude(run)[np.isin(run.arrays["time"], times)] - fit
        self.assertAlmostEqual(np.sqrt(np.mean(left**2)), run.summary["mode"]["misfit"])

    def test_chi_averages_to_the_result(self):
        for name in ("turbulence", "neoclassical"):
            run = load(sample(name))
            times, chi = drawn(run.folder, "Heat diffusivity").axes[0].lines[0].get_data()
            late = chi[times >= run.summary["inputs"]["time"]["window"][0]]
            self.assertAlmostEqual(np.mean(late[1:] + late[:-1]) / 2 / run.chi.mean, 1)

    def test_thinning_keeps_spikes_and_ends(self):
        x = np.arange(1_000_003.0)
        y = np.sin(x)
        y[[12_345, 1_000_001, 77]] = 9, -9, np.nan
        few_x, few_y = drawing.thinned(x, y)
        self.assertLessEqual(few_x.size, drawing.MOST_POINTS + 2)
        self.assertLessEqual({0, 12_345, 1_000_001, 1_000_002}, set(few_x))
        np.testing.assert_array_equal(few_y, y[few_x.astype(int)])

    def test_a_long_run_gives_a_small_page(self):
        run, random = load(sample("md")), np.random.default_rng(1)
        noise = random.normal(size=(200_000, 2))
        run.arrays = {
            name: noise[:, 0] if run.dimensions(name) == ("time",) else values
            for name, values in run.arrays.items()
        }
        steps = np.arange(len(noise))
        run.arrays |= {"step": steps, "time": steps / 100, "mean_square_displacement": noise}
        self.assertLess(write_report(run, runs.new_folder() / "a.html").stat().st_size, 2.5e6)

    def test_numbers(self):
        for found, expected in (
            (text.with_error(989.749, 0.5551), "989.75 ± 0.56"),
            (text.with_error(33007.9, 25690), "33,000 ± 26,000"),
            (text.with_error(2.008e-5, 1.2e-6), f"(2.01 ± 0.12) {text.TIMES} 10⁻⁵"),
            (text.with_error(-3.5, 0), f"{text.MINUS}3.5"),
            (text.with_error(1000, 1e-13), "1,000"),
            (text.with_error(None, None), "none"),
            (text.number(9.9996e7, 3), f"1 {text.TIMES} 10⁸"),
            (text.number(2188715, 3), "2,190,000"),
        ):
            self.assertEqual(found, expected)


class Writing(unittest.TestCase):
    def command(self, *arguments, start=("-m", "tercet.report"), **environment):
        line = [sys.executable, *start, *arguments]
        env = os.environ | environment
        return subprocess.run(line, env=env, capture_output=True, text=True, check=False)

    def test_command_adds_only_the_page(self):
        folder = copy_of("zonal")
        before = {file: file.stat().st_mtime_ns for file in folder.iterdir()}
        done = self.command(folder)
        page = folder / "report.html"
        self.assertEqual((done.returncode, done.stdout), (0, f"Wrote {page}\n"), done.stderr)
        page.unlink()
        self.assertEqual({file: file.stat().st_mtime_ns for file in folder.iterdir()}, before)

    def test_neither_the_user_s_settings_nor_xarray_count(self):
        settings = runs.new_folder() / "matplotlibrc"
        settings.write_text(
            "text.usetex: True\nbackend: qtagg\nfont.size: 30\nsvg.fonttype: none\n"
        )
        script = (
            "import runpy, sys\n"
            "sys.modules.update(dict.fromkeys(['xarray', 'matplotlib.pyplot']))\n"
            "runpy.run_module('tercet.report', run_name='__main__')"
        )
        page = settings.with_name("page.html")
        environment = {"MATPLOTLIBRC": str(settings), "MPLBACKEND": "unknown"}
        done = self.command(sample("zonal"), "--out", page, start=("-c", script), **environment)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertEqual(page.read_bytes(), page_of("zonal").read_bytes())

    def test_settings_are_put_back(self):
        with mpl.rc_context({"font.size": 30}):
            before = mpl.rcParams.copy()
            write_report(sample("scan"), runs.new_folder() / "page.html")
            self.assertEqual(dict(dict.items(mpl.rcParams)), dict(dict.items(before)))

    def test_bad_input(self):
        folder = copy_of("no steps")
        for arguments, cause in (
            ([folder / "typo"], "no such folder"),
            ([folder, "--out", folder], "found a folder"),
            ([folder, "--out", folder / "typo/page.html"], "No such file or directory"),
            ([folder, "--out", folder / "STATIS"], "only an .html file"),
        ):
            done = self.command(*arguments)
            self.assertEqual((done.returncode, done.stdout), (2, ""), done.stderr)
            self.assertRegex(done.stderr, rf"\Aerror: .*{cause}.*\n\Z")

    def test_missing_packages_are_named(self):
        for package in ("numpy", "h5py", "matplotlib"):
            script = (
                f"import runpy, sys; sys.modules[{package!r}] = None\n"
                "runpy.run_module('tercet.report', run_name='__main__')"
            )
            done = self.command(sample("no steps"), start=("-c", script))
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, rf"\Aerror: .*pip install {package}.*\n\Z")

    def test_a_failure_keeps_the_earlier_page(self):
        folder = copy_of("no steps")
        earlier, files = write_report(folder).read_bytes(), set(folder.iterdir())
        full = OSError(28, "No space left on device")
        with mock.patch("pathlib.Path.write_text", side_effect=full):
            self.assertRaisesRegex(RunError, "No space left", write_report, folder)
        edit(folder / "summary.json", '"timings": {', '"other": {')
        self.assertRaisesRegex(InputError, "summary.json.*timings", write_report, folder)
        self.assertEqual((folder / "report.html").read_bytes(), earlier)
        self.assertEqual(set(folder.iterdir()), files)

    def test_a_moved_run_s_page_goes_to_its_backup(self):
        folder = runs.md(NVE, "--steps=0")
        first = load(folder)
        runs.tercet("md", folder, "--steps=0")
        self.assertEqual(write_report(first), folder / "backup-1/report.html")

    def test_example_script_compares_turbulence_runs(self):
        other = shutil.copytree(sample("electrons"), runs.new_folder() / r"_$\frac$")
        figure, script = other.with_name("figure.png"), [runs.EXAMPLES / "plasma/plot.py"]
        done = self.command(sample("turbulence"), other, figure, start=script)
        self.assertEqual(done.returncode, 0, done.stderr)
        self.assertGreater(figure.stat().st_size, 10_000)
        self.assertIn("not drawn", self.command(sample("zonal"), figure, start=script).stderr)


if __name__ == "__main__":
    unittest.main()
