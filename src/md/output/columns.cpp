#include "md/output/columns.hpp"

#include <array>
#include <cmath>

#include "md/units.hpp"

namespace tercet::md::output {
namespace {

constexpr std::array<const char*, column::displacements> fixed_labels{
    "Total Extended System Energy",
    "System Temperature",
    "Configurational Energy",
    "Short Range Potential Energy",
    "Electrostatic Energy",
    "Chemical Bond Energy",
    "Valence Angle And 3-Body Potential Energy",
    "Dihedral Inversion And 4-Body Potential Energy",
    "Tethering Energy",
    "Enthalpy (Total Energy + Pv)",
    "Rotational Temperature",
    "Total Virial",
    "Short-Range Virial",
    "Electrostatic Virial",
    "Bond Virial",
    "Valence Angle And 3-Body Virial",
    "Constraint Bond Virial",
    "Tethering Virial",
    "Volume",
    "Core-Shell Temperature",
    "Core-Shell Potential Energy",
    "Core-Shell Virial",
    "Md Cell Angle Α",
    "Md Cell Angle Β",
    "Md Cell Angle Gamma",
    "Pmf Constraint Virial",
    "Pressure",
    "External Degree Of Freedom",
    "stress xx",
    "stress xy",
    "stress xz",
    "stress yx",
    "stress yy",
    "stress yz",
    "stress zx",
    "stress zy",
    "stress zz"};

double degrees_between(Vec3d a, Vec3d b) {
  return std::atan2(norm(cross(a, b)), dot(a, b)) * 180 / pi;
}

void append(std::vector<double>& values, std::initializer_list<double> more, double unit = 1) {
  // A term that is absent may come as -0.
  for (const double value : more) values.push_back(value == 0 ? 0 : value / unit);
}

void append(std::vector<double>& values, const Mat3d& matrix, double unit = 1) {
  for (const Vec3d row : {matrix.x, matrix.y, matrix.z})
    append(values, {row.x, row.y, row.z}, unit);
}

}  // namespace

Columns::Columns(const dlpoly::Job& job)
    : types_(job.system.field.types),
      ensemble_(job.settings.ensemble),
      energy_unit_(size_of(job.energy_unit)) {}

Record Columns::record_of(const Sample& s) const {
  const Contribution short_range = s.vdw + s.metal + s.tersoff;
  const Contribution angles = s.angles + s.three_body;
  const double pressure = trace(s.pressure) / 3;
  const double outer_pressure = has_cell() ? trace(ensemble_.pressure) / 3 : pressure;
  const double enthalpy = s.potential() + s.kinetic + s.rotational + outer_pressure * s.volume();

  // DL_POLY leaves a barostat's P0 V out of step 0.
  const double left_out = s.step == 0 ? s.bath_energy : 0;
  std::vector<double> values{(s.conserved() - left_out) / energy_unit_, s.temperature};
  append(values,
         {s.potential(), short_range.energy, s.coulomb.energy, s.bonds.energy, angles.energy,
          (s.dihedrals + s.inversions + s.four_body).energy, s.tethers.energy, enthalpy},
         energy_unit_);
  append(values, {s.rotational_temperature});
  append(values,
         {s.virial(), short_range.virial, s.coulomb.virial, s.bonds.virial, angles.virial,
          s.constraint_virial, s.tethers.virial},
         energy_unit_);
  append(values, {s.volume(), s.shell_temperature});
  append(values, {s.shells.energy, s.shells.virial}, energy_unit_);
  append(values, {degrees_between(s.cell.y, s.cell.z), degrees_between(s.cell.z, s.cell.x),
                  degrees_between(s.cell.x, s.cell.y), s.pmf_virial / energy_unit_, pressure / katm,
                  (s.bath_energy - left_out) / energy_unit_});
  append(values, s.pressure, katm);
  values.insert(values.end(), s.mean_square_displacement.begin(), s.mean_square_displacement.end());

  if (has_cell()) {
    append(values, s.cell);
    append(values, {pressure * s.volume()}, energy_unit_);
  }
  const double height = widths_of(s.cell).z;
  if (has_area()) append(values, {height, s.volume() / height});
  if (has_tensions()) {
    // γ_x = h (P0_xx - P_xx), and alike for y.
    const Mat3d tension = height * (ensemble_.pressure - s.pressure);
    append(values, {tension.x.x, tension.y.y}, dyn_per_cm);
  }
  return {s.step, s.time, std::move(values)};
}

std::vector<std::string> Columns::labels() const {
  std::vector<std::string> labels(fixed_labels.begin(), fixed_labels.end());
  for (const std::string& type : types_) labels.push_back("amsd " + type);
  if (has_cell()) {
    labels.insert(labels.end(), {"cell A1", "cell A2", "cell A3", "cell B1", "cell B2", "cell B3",
                                 "cell C1", "cell C2", "cell C3", "pV"});
  }
  if (has_area()) labels.insert(labels.end(), {"h_z", "A_z"});
  if (has_tensions()) labels.insert(labels.end(), {"gamma_x", "gamma_y"});
  return labels;
}

}  // namespace tercet::md::output
