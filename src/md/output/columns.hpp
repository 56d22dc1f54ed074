// The values of a record of STATIS, in the units of that file.
#pragma once

#include <string>
#include <vector>

#include "md/dlpoly/job.hpp"
#include "md/results.hpp"

namespace tercet::md::output {

/// Places in a record, from 0.
namespace column {
inline constexpr std::size_t conserved = 0, temperature = 1, potential = 2, vdw = 3, coulomb = 4;
inline constexpr std::size_t enthalpy = 9, virial = 11, volume = 18, pressure = 26;
inline constexpr std::size_t bath_energy = 27, pressure_tensor = 28, displacements = 37;
}  // namespace column

struct Record {
  uint64_t step = 0;
  double time = 0;
  std::vector<double> values;
};

/// After the displacements of each type, a barostat adds the cell's nine components and PV. A
/// constrained one then adds the height and area, and two surface tensions if x and y are free.
class Columns {
 public:
  explicit Columns(const dlpoly::Job& job);

  [[nodiscard]] Record record_of(const Sample& sample) const;
  /// DL_POLY's, for YAML.
  [[nodiscard]] std::vector<std::string> labels() const;

  [[nodiscard]] bool has_cell() const { return ensemble_.has_barostat(); }
  [[nodiscard]] bool has_area() const {
    return ensemble_.kind == EnsembleKind::nst && ensemble_.freedom != CellFreedom::all;
  }
  [[nodiscard]] bool has_tensions() const {
    return has_area() && ensemble_.freedom != CellFreedom::height;
  }
  [[nodiscard]] std::size_t cell() const { return column::displacements + types_.size(); }
  [[nodiscard]] std::size_t pressure_volume() const { return cell() + 9; }
  [[nodiscard]] std::size_t area() const { return cell() + 11; }
  [[nodiscard]] std::size_t tensions() const { return cell() + 12; }

 private:
  std::vector<std::string> types_;
  Ensemble ensemble_;
  double energy_unit_;
};

}  // namespace tercet::md::output
