#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr double one_katm = 6.1019299;

using ControlFile = Input;

TEST_F(ControlFile, Barostat) {
  for (const Control& read :
       both("pressure 2\nensemble nst hoover 0.5 1.5 tension 30 semi\nno vom",
            "pressure_hydrostatic 2000 atm\nensemble NST\nensemble_method nose-hoover\n"
            "ensemble_thermostat_coupling 500 fs\nensemble_barostat_coupling 750 steps\n"
            "ensemble_semi_isotropic tension\nensemble_tension 0.03 N/m\n"
            "ensemble_semi_orthorhombic ON\nfixed_com off")) {
    const Ensemble& ensemble = read.settings.ensemble;
    EXPECT_EQ(ensemble.kind, EnsembleKind::nst);
    EXPECT_EQ(ensemble.coupling, Coupling::hoover);
    EXPECT_EQ(ensemble.freedom, CellFreedom::lengths_tied_xy);
    EXPECT_DOUBLE_EQ(ensemble.thermostat_time, 0.5);
    EXPECT_DOUBLE_EQ(ensemble.barostat_time, 1.5);
    EXPECT_NEAR(ensemble.pressure.z.z, 2 * one_katm, 1e-6);
    EXPECT_NEAR(ensemble.surface_tension, 30 / 1.66054, 1e-4);
    EXPECT_FALSE(ensemble.fixed_centre_of_mass);
  }
}

TEST_F(ControlFile, PressureTensor) {
  for (const Control& read :
       both("pressure tensor 1 2 3 4 5 6\nensemble nst langevin 10 20",
            "pressure_tensor [1, 2, 3 & # diagonal\n 4 5 6 &\n] katm\nensemble nst\n"
            "ensemble_method langevin\nensemble_thermostat_friction 10 ps^-1\n"
            "ensemble_barostat_friction 0.02 1/fs")) {
    const Ensemble& ensemble = read.settings.ensemble;
    EXPECT_NEAR(ensemble.pressure.y.y, 2 * one_katm, 1e-5);
    EXPECT_NEAR(ensemble.pressure.y.x, 4 * one_katm, 1e-5);
    EXPECT_NEAR(ensemble.pressure.z.x, 5 * one_katm, 1e-5);
    EXPECT_NEAR(ensemble.pressure.y.z, 6 * one_katm, 1e-5);
    EXPECT_DOUBLE_EQ(ensemble.thermostat_friction, 10);
    EXPECT_DOUBLE_EQ(ensemble.barostat_friction, 20);
  }
  const Control isotropic = control(old_style("pressure tensor 1 2 6 4 5 6\nensemble npt mtk 1 1"));
  EXPECT_NEAR(isotropic.settings.ensemble.pressure.x.x, 3 * one_katm, 1e-5);
  EXPECT_EQ(isotropic.settings.ensemble.pressure.x.y, 0);
  EXPECT_TRUE(mentions(isotropic.warnings, "trace"));
}

TEST_F(ControlFile, Equilibration) {
  for (const Control& read :
       both("equilibration steps 500\nscale temperature every 5\nregauss 7\ncap forces 100\n"
            "variable timestep 0.002\nmaxdis 0.2\nmxstep 0.001",
            "time_equilibration 1 ps\nrescale_frequency 5 steps\nregauss_frequency 14 fs\n"
            "equilibration_force_cap 100 k_B.temp/ang\ntimestep_variable on\n"
            "timestep_variable_max_dist 0.2 ang\ntimestep_variable_max_delta 1 fs")) {
    const Equilibration& equilibration = read.settings.equilibration;
    EXPECT_EQ(equilibration.steps, 500U);
    EXPECT_EQ(equilibration.rescale_interval, 5U);
    EXPECT_EQ(equilibration.redraw_interval, 7U);
    EXPECT_NEAR(equilibration.force_cap, 24943.533, 1e-3);
    EXPECT_EQ(read.settings.variable_timestep->least_move, 0.03);
    EXPECT_EQ(read.settings.variable_timestep->most_move, 0.2);
    EXPECT_DOUBLE_EQ(read.settings.timestep, 0.001);
  }
}

TEST_F(ControlFile, Schedule) {
  for (const Control& read :
       both("print every 20\nstats 4\nstack size 200\ntrajectory 3 6 2\nrdf sampling every 9\n"
            "print rdf\nbinsize 0.1\njob time 3600\nclose time 36\nio statis /Runs/A,b=c/STATIS",
            "print_frequency 20 steps\nstats_frequency 4 steps\nstack_size 200 steps\n"
            "traj_calculate on\ntraj_start 3 steps\ntraj_interval 6 steps\ntraj_key pos-vel-force\n"
            "rdf_calculate on\nrdf_frequency 9 steps\nrdf_binsize 0.1 ang\ntime_job 1 hr\n"
            "io_file_statis /Runs/A,b=c/STATIS ! here")) {
    const Schedule& schedule = read.schedule;
    EXPECT_EQ(schedule.print_interval, 20U);
    EXPECT_EQ(schedule.statis_interval, 4U);
    EXPECT_EQ(schedule.stack_size, 200U);
    EXPECT_EQ(schedule.trajectory->start, 3U);
    EXPECT_EQ(schedule.trajectory->interval, 6U);
    EXPECT_EQ(schedule.trajectory->key, 2);
    EXPECT_EQ(schedule.rdf->interval, 9U);
    EXPECT_TRUE(schedule.rdf->print);
    EXPECT_EQ(schedule.rdf->bin_size, 0.1);
    EXPECT_FALSE(schedule.zdensity);
    EXPECT_DOUBLE_EQ(schedule.seconds_allowed, 3564);
    EXPECT_EQ(read.files.statis, "/Runs/A,b=c/STATIS");
  }
}

TEST_F(ControlFile, DefaultsDifferByStyle) {
  const auto [old_read, new_read] = both("", "");
  EXPECT_EQ(old_read.schedule.statis_interval, 100U);
  EXPECT_EQ(new_read.schedule.statis_interval, 0U);
  EXPECT_EQ(old_read.schedule.seconds_allowed, infinity);
  EXPECT_EQ(new_read.schedule.seconds_allowed, infinity);
  EXPECT_EQ(control("t\ncutoff 9\nsteps 5\nno strict\nfinish").settings.ensemble.temperature, 300);
}

TEST_F(ControlFile, EveryNumberOfTheSeedCounts) {
  const auto [old_read, new_read] = both("seed 4 5 6", "random_seed [ 4 5 6 ]");
  EXPECT_EQ(old_read.settings.seed, new_read.settings.seed);
  for (const std::string other : {"5 4 6", "4 5 7", "3 5 6"}) {
    EXPECT_NE(control(old_style("seed " + other)).settings.seed, old_read.settings.seed);
  }
}

TEST_F(ControlFile, ClassicSpellings) {
  const Control read = control(
      "Title of a Classic run\nintegration velocity verlet\nTEMP = 85.0 K # cold\nsteps 1d3\n"
      "timestep 5.-3! ps\ncutoff 7.5 angstrom, was 8,5\ndelr width 1\nmultiple step 1\n"
      "trajectory nstraj= 1 istraj= 100 keytrj=0\nensemble nvt andersen 0.5, 4\nfinish\njunk");
  EXPECT_EQ(read.title, "Title of a Classic run");
  EXPECT_EQ(read.settings.ensemble.temperature, 85);
  EXPECT_EQ(read.settings.ensemble.softness, 0.25);
  EXPECT_EQ(read.settings.last_step, 1000U);
  EXPECT_EQ(read.settings.timestep, 0.005);
  EXPECT_EQ(read.settings.interactions.cutoff, 7.5);
  EXPECT_EQ(read.schedule.trajectory->interval, 100U);
  EXPECT_TRUE(read.warnings.empty());
}

TEST_F(ControlFile, AsDlpolyPyWritesIt) {
  for (const Control& read :
       both("<dlpoly.control.Analysis object at 0x7f00>\nio control /A/CONTROL\njob time 0\n"
            "io revcon NONE\nclose time 0\nrvdw 0.0\newald precision 1e-05 6",
            "io_file_cor COR\nio_file_revcon NONE\ntime_job  0.0 s\nvdw_cutoff  0.0 ang\n"
            "zden_calculate ON\nzden_binsize 0.1\ncoul_method ewald\newald_precision 1e-05\n"
            "ewald_nsplines 6")) {
    EXPECT_EQ(read.schedule.seconds_allowed, infinity);
    EXPECT_EQ(read.files.revcon, "/dev/null");
    EXPECT_EQ(read.coulomb_precision, 1e-5);
    EXPECT_EQ(read.settings.interactions.electrostatics.spline_order, 6);
  }
}

TEST_F(ControlFile, MissingOutputIsAWarningAndAFeatureThatIsOffIsNothing) {
  for (const Control& read : both(
           "adf 10 0.1\nplumed off\newald evaluate every 1",
           "adf_calculate on\nadf_frequency 10 steps\nplumed off\nvaf_calculate OFF\n"
           "ttm_heat_cap 3 k_B\nreset_temperature_interval -1 steps\nminimisation_criterion off")) {
    ASSERT_EQ(read.warnings.size(), 1U);
    EXPECT_TRUE(mentions(read.warnings, "angular distributions"));
  }
}

TEST_F(ControlFile, OtherPhysicsIsRefusedByName) {
  expect_refusals("CONTROL",
                  {{old_style("polarisation charmm"), "CONTROL:6: 'polarisation charmm'"},
                   {old_style("ensemble nvt dpds1 1"), "DPD"},
                   {old_style("ewald evaluate every 4"), "less than every step"},
                   {old_style("vdw ewald"), "Ewald sums of vdw"},
                   {old_style("plumed on"), "PLUMED"},
                   {new_style("ttm_calculate on"), "two-temperature"},
                   {new_style("vdw_method spme"), "Ewald sums of vdw"},
                   {new_style("ensemble nvt\nensemble_method gentle"), "gentle stochastic"}});
}

TEST_F(ControlFile, MistakesInTheOldStyle) {
  expect_refusals("CONTROL",
                  {{old_style("tmeperature 300"), "the nearest is 'temperature'"},
                   {old_style("coul_method spme"), "begins with the key 'title'"},
                   {old_style("cutoff 7,5"), "decimal comma"},
                   {old_style("timestep NaN"), "found 'NaN'"},
                   {old_style("steps many"), "found 'many'"},
                   {old_style("steps 1e30"), "a number of steps from 0"},
                   {old_style("ensemble nvt hoover 0"), "a thermostat time in ps above 0"},
                   {old_style("ensemble nvt mtk 1"), "found 'mtk', expected one of evans"},
                   {old_style("ensemble nve\nensemble nve"), "second ensemble"},
                   {old_style("coul\nshift"), "second electrostatics"},
                   {old_style("ensemble npt ber 1 1"), "no pressure"},
                   {old_style("temperature 0\nensemble nvt ber 1"), "temperature above 0"},
                   {old_style("timestep 0"), "no timestep"},
                   {old_style("variable timestep 0.001\nmindis 0.09"), "ratio of 2.5"},
                   {old_style("spme precision 1e-6 22"), "a spline order from 0 to 20"},
                   {"title\u00a0t\nensemble nvt\n", "no-break space"},
                   {"t\ncutoff 9\n", "end of the file, expected 'finish'"}});
}

TEST_F(ControlFile, MistakesInTheNewStyle) {
  expect_refusals(
      "CONTROL",
      {{new_style("stats_frequncy 1 steps"), "the nearest is 'stats_frequency'"},
       {new_style("cutoff 9 ang"), "cutoff again"},
       {new_style("temperature 300"),
        "CONTROL:5: 'temperature 300': found nothing, expected the unit"},
       {new_style("temperature 300 ps"), "such as K"},
       {new_style("temperature 300 K hot"), "expected the end of the line"},
       {new_style("vdw_force_shift maybe"), "one of on, off"},
       {new_style("coul_method spme\nspme_alpha 0.3 ang^-1"), "no spme_kvec"},
       {new_style("pressure_hydrostatic 1 atm\npressure_perpendicular [1 1 1] atm"), "found both"},
       {"title t\ntime_run 1 steps\ncutoff 9 ang\nensemble nve", "no timestep"}});
}

}  // namespace
}  // namespace tercet::md::dlpoly
