#include <fmt/format.h>

#include "support.hpp"

namespace tercet::md::dlpoly {
namespace {

using MaterialsControl = Input;

TEST_F(MaterialsControl, ShellsAndMinimisers) {
  for (const Control& read :
       both("exclude\nrlxtol 5 0.01\nminimise distance 20 0.02 0.3\nzero fire every 4\n"
            "equil 8\nmetal direct\nmetal sqrtrho\nensemble pmf",
            "coul_extended_exclusion on\nrlx_tol 0.05 kJ/mol/ang\nrlx_cgm_step 0.01 ang\n"
            "minimisation_criterion distance\nminimisation_tolerance 2 pm\n"
            "minimisation_frequency 20 steps\nminimisation_step_length 0.3 ang\n"
            "reset_temperature_interval 4 steps\ntime_equilibration 8 steps\nmetal_direct on\n"
            "metal_sqrtrho on\nensemble pmf")) {
    const Settings& settings = read.settings;
    EXPECT_TRUE(settings.interactions.extended_exclusion);
    EXPECT_DOUBLE_EQ(settings.shell_relaxation.tolerance, 5);
    EXPECT_EQ(settings.shell_relaxation.step_length, 0.01);
    EXPECT_EQ(settings.minimisation->criterion, Criterion::distance);
    EXPECT_DOUBLE_EQ(settings.minimisation->tolerance, 0.02);
    EXPECT_EQ(settings.minimisation->interval, 20U);
    EXPECT_EQ(settings.minimisation->step_length, 0.3);
    EXPECT_EQ(settings.equilibration.zero_interval, 4U);
    EXPECT_EQ(settings.ensemble.temperature, 300);
    EXPECT_EQ(settings.ensemble.kind, EnsembleKind::nve);
    EXPECT_TRUE(read.embedding_by_root);
    EXPECT_TRUE(read.warnings.empty());
  }
  const Control quench = control(old_style("zero"));
  EXPECT_EQ(quench.settings.ensemble.temperature, 10);
  EXPECT_EQ(quench.settings.equilibration.zero_interval, 1U);
  EXPECT_TRUE(mentions(quench.warnings, "only during equilibration"));
  EXPECT_FALSE(job_with("CONTROL", old_style("exclude")).settings.interactions.extended_exclusion);
}

TEST_F(MaterialsControl, TolerancesHaveDlPolysBounds) {
  const std::vector<std::tuple<std::string, std::string, double, bool>> cases{
      {"force", "7", 7, false},       {"force", "0.5", 50, true},
      {"force", "0", 50, false},      {"energy", "1e-9", 1e-9, false},
      {"energy", "0.1", 0.005, true}, {"distance", "1e-7", 0.005, true}};
  for (const auto& [criterion, given, used, warns] : cases) {
    for (const Control& read :
         both(fmt::format("optimise {} {}", criterion, given),
              fmt::format("minimisation_criterion {}\nminimisation_tolerance {}", criterion,
                          given))) {
      EXPECT_EQ(read.settings.minimisation->tolerance, used) << criterion << given;
      EXPECT_EQ(read.settings.minimisation->interval, 0U);
      EXPECT_EQ(mentions(read.warnings, "tolerance is outside"), warns);
    }
  }
  EXPECT_EQ(control(old_style("rlxtol 0.1")).settings.shell_relaxation.tolerance, 1);
}

TEST_F(MaterialsControl, RadiationDamage) {
  for (const Control& read :
       both("impact 2 5 10 1 3 -5\npseudo gauss 4 150\ndefects 10 20 1.1 extra\n"
            "displacements 1 2 0.1\nmsdtmp 3 0\nvaf every 10 bin size 40\nprint vaf\n"
            "no vafaveraging",
            "impact_part_index 2\nimpact_time 10 fs\nimpact_energy 10 ke.V\n"
            "impact_direction [1 3 -5]\npseudo_thermostat_method gaussian\n"
            "pseudo_thermostat_width 4 ang\npseudo_thermostat_temperature 150 K\n"
            "defects_calculate on\ndefects_start 10 steps\ndefects_interval 20 steps\n"
            "defects_distance 1.1 ang\ndefects_backup on\ndisplacements_calculate on\n"
            "displacements_start 1 steps\ndisplacements_interval 2 steps\n"
            "displacements_distance 0.1 ang\nmsd_calculate on\nmsd_start 3 steps\n"
            "vaf_calculate on\nvaf_frequency 10 steps\nvaf_binsize 40\nvaf_averaging off")) {
    const Impact& impact = *read.settings.impact;
    EXPECT_EQ(impact.atom, 1U);
    EXPECT_EQ(impact.step, 5U);
    EXPECT_NEAR(impact.energy, 96485308.21, 1e-5);
    EXPECT_EQ(components(impact.direction), (Triple{1, 3, -5}));
    const BoundaryThermostat& layer = *read.settings.boundary_thermostat;
    EXPECT_EQ(std::tuple(layer.coupling, layer.width, layer.temperature),
              std::tuple(BoundaryCoupling::gaussian, 4, 150));
    const auto parts = [](const std::optional<SurveySchedule>& survey) {
      return Triple{static_cast<double>(survey->start), static_cast<double>(survey->interval),
                    survey->distance};
    };
    const Schedule& schedule = read.schedule;
    EXPECT_EQ(parts(schedule.defects), (Triple{10, 20, 1.1}));
    EXPECT_TRUE(schedule.second_reference);
    EXPECT_EQ(parts(schedule.displacements), (Triple{1, 2, 0.15}));
    EXPECT_EQ(parts(schedule.msd), (Triple{3, 1, 0}));
    const CorrelationSchedule& vaf = *schedule.vaf;
    EXPECT_EQ(std::tuple(vaf.interval, vaf.length, vaf.print, vaf.averaged),
              std::tuple(10U, 40U, true, false));
  }
}

TEST_F(MaterialsControl, DefaultsOfRadiationDamage) {
  const Job read = job_with("CONTROL", old_style("impact 1 0 1\npseudo 8\ndefects 0 5 9\nvaf"));
  EXPECT_EQ(components(read.settings.impact->direction), (Triple{1, 1, 1}));
  const BoundaryThermostat& layer = *read.settings.boundary_thermostat;
  EXPECT_EQ(std::tuple(layer.coupling, layer.width, layer.temperature),
            std::tuple(BoundaryCoupling::langevin_and_direct, 2, 300));
  EXPECT_TRUE(mentions(read.warnings, "a quarter of the cell's width"));
  EXPECT_EQ(read.schedule.defects->distance, 0.75);
  const CorrelationSchedule& vaf = *read.schedule.vaf;
  EXPECT_EQ(std::tuple(vaf.interval, vaf.length, vaf.print), std::tuple(50U, 100U, false));
  EXPECT_EQ(control(old_style("vaf 150")).schedule.vaf->length, 300U);

  const Control off = control(new_style(
      "impact_part_index 0\nimpact_energy 0.0 ke.V\nimpact_time 0 ps\nrlx_cgm_step -1 ang\n"
      "pseudo_thermostat_method off\nminimisation_criterion off\nminimisation_tolerance 0.0"));
  EXPECT_FALSE(off.settings.impact || off.settings.boundary_thermostat ||
               off.settings.minimisation);
}

TEST_F(MaterialsControl, LooseLinesDoNotStopARun) {
  // dlpoly-py writes the first.
  for (const char* line : {"metal d i r e c t", "metal sqrt", "print msd", "print defects"}) {
    const Control read = control(old_style(line));
    EXPECT_TRUE(mentions(read.warnings, "has no effect")) << line;
    EXPECT_FALSE(read.embedding_by_root || read.schedule.msd || read.schedule.defects) << line;
  }
  const Schedule off = control(old_style("defects off\ndisp off\nmsdtmp off\nvaf off")).schedule;
  EXPECT_FALSE(off.defects || off.displacements || off.msd || off.vaf);

  const Control signs = control(old_style("defects -1 -5 -0.5\nvaf -2 -8\nrlxtol -3"));
  const SurveySchedule& defects = *signs.schedule.defects;
  EXPECT_EQ(std::tuple(defects.start, defects.interval, defects.distance), std::tuple(1U, 5U, 0.5));
  EXPECT_EQ(signs.schedule.vaf->length, 8U);
  EXPECT_EQ(signs.settings.shell_relaxation.tolerance, 3);

  const Settings brief =
      control(new_style("rlx_cgm_step 0.1\npseudo_thermostat_method lang")).settings;
  EXPECT_EQ(brief.shell_relaxation.step_length, 0.1);
  EXPECT_EQ(brief.boundary_thermostat->coupling, BoundaryCoupling::langevin);
}

TEST_F(MaterialsControl, Mistakes) {
  std::string text = ions("");
  write("FIELD", text.insert(text.find("finish"), "shell 1\n1 2 5\n"));
  expect_refusals(
      "CONTROL",
      {{old_style("impact 3 0 1"),
        "CONTROL:6: found an impact on atom 3, expected one from 1 to 2"},
       {old_style("impact 2 0 1"), "which is a shell"},
       {old_style("impact 1 0 1\nimpact 1 5 1"), "second impact"},
       {old_style("impact 1 0"), "an energy in keV"},
       {old_style("minimise stress 1 1"), "one of force, energy, distance"},
       {old_style("pseudo hoover 3"), "found 'hoover'"},
       {new_style("impact_energy 1 ke.V"), "no impact_part_index"},
       {new_style("minimisation_criterion force\nminimisation_tolerance 1 ang"), "unit of a force"},
       {new_style("pseudo_thermostat_method direct\npseudo_thermostat_width 15 ang"),
        "less than 15 Å"}});
}

}  // namespace
}  // namespace tercet::md::dlpoly
