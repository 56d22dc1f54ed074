#include "md/output/revcon.hpp"

#include "md/dlpoly/config_writer.hpp"
#include "md/output/text_file.hpp"

namespace tercet::md::output {

Boundary written_boundary(const dlpoly::Job& job) {
  const Boundary given = job.system.configuration.boundary;
  const Ensemble& ensemble = job.settings.ensemble;
  const bool square = given == Boundary::cubic || given == Boundary::orthorhombic;
  if (ensemble.kind != EnsembleKind::nst || !square) return given;
  return ensemble.freedom == CellFreedom::all ? Boundary::parallelepiped : Boundary::orthorhombic;
}

void write_revcon(const std::filesystem::path& path, const dlpoly::Job& job, const Frame& frame) {
  replace_file(path, [&](const std::filesystem::path& draft) {
    dlpoly::write_config(draft, job.system.field,
                         {job.config_title, written_boundary(job), frame.cell, frame.positions,
                          frame.velocities, frame.forces, frame.step, frame.timestep, frame.time});
  });
}

}  // namespace tercet::md::output
