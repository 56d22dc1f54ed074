// Lengths are in Å, energies in eV, times in ps, masses in Da and charges in e.
#include "md/calculator.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings.hpp"
#include "cli/options.hpp"
#include "md/units.hpp"

namespace tercet::python {
namespace {

using namespace md;
using Rows = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;
using Matrix = nb::ndarray<const double, nb::shape<3, 3>, nb::c_contig, nb::device::cpu>;

template <class Array>
std::vector<Vec3d> vectors_of(const Array& rows) {
  std::vector<Vec3d> vectors(rows.shape(0));
  for (std::size_t i = 0; i < vectors.size(); ++i)
    vectors[i] = {rows(i, 0), rows(i, 1), rows(i, 2)};
  return vectors;
}

nb::object array_of(std::vector<Vec3d> vectors, double unit = 1) {
  for (Vec3d& vector : vectors) vector = 1 / unit * vector;
  // With no owner, the cast makes a copy.
  return nb::ndarray<nb::numpy, double>(vectors.data(), {vectors.size(), 3}).cast();
}

nb::object array_of(const Mat3d& matrix, double unit = 1) {
  return array_of(std::vector{matrix.x, matrix.y, matrix.z}, unit);
}

nb::list list_of(const std::vector<std::string>& texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(text_of(text));
  return list;
}

nb::list molecules_of(const ForceField& field) {
  nb::list molecules;
  for (const Molecule& molecule : field.molecules) {
    nb::list sites;
    for (const Site& site : molecule.sites)
      sites.append(
          nb::make_tuple(text_of(field.types[site.type]), site.mass, site.charge, site.frozen));
    nb::list constraints;
    for (const auto& [pair, length] : molecule.constraints)
      constraints.append(nb::make_tuple(pair[0], pair[1], length));
    molecules.append(nb::make_tuple(molecule.copies, sites, constraints, molecule.rigid_bodies));
  }
  return molecules;
}

dlpoly::JobRequest request_for(const std::filesystem::path& folder,
                               const std::filesystem::path& control, std::optional<bool> classic) {
  dlpoly::JobRequest request{.folder = folder, .control = control, .steps = 0};
  if (classic) request.dialect = *classic ? dlpoly::Dialect::classic : dlpoly::Dialect::modern;
  return request;
}

template <class Work>
auto without_gil(Work work) {
  const nb::gil_scoped_release release;
  return work();
}

nb::tuple read_system(const std::filesystem::path& folder, const std::filesystem::path& control,
                      std::optional<bool> classic) {
  const System system =
      without_gil([&] { return dlpoly::read_job(request_for(folder, control, classic)).system; });
  const auto& [boundary, cell, positions, velocities] = system.configuration;
  return nb::make_tuple(molecules_of(system.field), static_cast<int>(boundary), array_of(cell),
                        array_of(positions), array_of(velocities));
}

void make_calculator(Calculator* place, const std::filesystem::path& folder,
                     const std::filesystem::path& control, std::optional<bool> classic,
                     const std::string& device, int threads, const std::string& precision) {
  new (place) Calculator(request_for(folder, control, classic),
                         choose_device(cli::parse_device(device), threads),
                         cli::parse_precision(precision));
}

nb::tuple evaluate(Calculator& calculator, int boundary, const Matrix& cell, const Rows& positions,
                   const std::vector<uint32_t>& counts) {
  const std::vector<Vec3d> edges = vectors_of(cell);
  Evaluation found = without_gil([&] {
    return calculator.evaluate(
        {static_cast<Boundary>(boundary), {edges[0], edges[1], edges[2]}, vectors_of(positions)},
        counts);
  });
  return nb::make_tuple(found.energy / electron_volt,
                        array_of(std::move(found.forces), electron_volt),
                        array_of(found.pressure, electron_volt), list_of(found.warnings));
}

}  // namespace

void bind_calculator(nb::module_& module) {
  module.def("read_system", read_system, nb::arg(), nb::arg(), nb::arg().none());
  nb::class_<Calculator>(module, "Calculator")
      .def("__init__", make_calculator, nb::arg(), nb::arg(), nb::arg().none(), nb::arg(),
           nb::arg(), nb::arg(), nb::call_guard<nb::gil_scoped_release>())
      .def_prop_ro("cutoff", &Calculator::cutoff)
      .def_prop_ro("is_atomic", &Calculator::is_atomic)
      .def_prop_ro("device", [](const Calculator& self) { return self.device().name(); })
      .def_prop_ro("types", [](const Calculator& self) { return list_of(self.field().types); })
      .def_prop_ro("molecules", [](const Calculator& self) { return molecules_of(self.field()); })
      .def("evaluate", evaluate);
}

}  // namespace tercet::python
