// Made-up jobs and results for the writers.
#pragma once

#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"
#include "md/units.hpp"

namespace tercet::md::output {

inline constexpr Mat3d test_cell = diagonal(10, 20, 30);

/// Two Na and one Cl, with energies in kJ/mol.
inline dlpoly::Job test_job() {
  dlpoly::Job job;
  job.config_title = "Salt";
  job.energy_unit = dlpoly::EnergyUnit::kj;
  job.system.field.types = {"Na", "Cl"};
  job.system.field.molecules = {{.name = "Sodium", .copies = 2, .sites = {{0, 23, 1}}},
                                {.name = "Chloride", .copies = 1, .sites = {{1, 35.5, -2}}}};
  job.system.configuration.boundary = Boundary::orthorhombic;
  job.system.configuration.cell = test_cell;
  job.settings.interactions.cutoff = 4;
  return job;
}

inline Sample test_sample(uint64_t step) {
  return {.step = step,
          .time = 0.5 * static_cast<double>(step),
          .vdw = {100, 1000},
          .coulomb = {200, 2000},
          .bonds = {300, 3000},
          .angles = {400, 4000},
          .dihedrals = {500, 5000},
          .inversions = {600, 6000},
          .constraint_virial = 7000,
          .body_virial = 8000,
          .kinetic = 700,
          .rotational = 800,
          .temperature = 300,
          .rotational_temperature = 310,
          .bath_energy = 900,
          .pressure = katm * Mat3d{{1, 4, 5}, {4, 2, 6}, {5, 6, 3}},
          .cell = test_cell,
          .mean_square_displacement = {0.25, 0.75}};
}

inline Frame test_frame(uint64_t step) {
  return {.step = step,
          .time = 0.5 * static_cast<double>(step),
          .timestep = 0.5,
          .cell = test_cell,
          .positions = {{1, 2, -14}, {-1, 0.5, 3}, {4, -9, 14}},
          .velocities = {{0.1, 0.2, 0.3}, {1, 1, 1}, {2, 2, 2}},
          .forces = {{-100, 1e12, 0}, {3, 3, 3}, {4, 4, 4}},
          .displacements = {0.5, 1.5, 2.5}};
}

inline std::string text_of(const std::filesystem::path& path) {
  std::ostringstream text;
  text << std::ifstream(path).rdbuf();
  return text.str();
}

inline std::vector<std::string> lines_of(const std::string& text) {
  std::istringstream stream(text);
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline std::string padded(std::string text, std::size_t width = 72) {
  text.resize(width, ' ');
  return text;
}

}  // namespace tercet::md::output
