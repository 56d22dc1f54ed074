#include "md/output/revcon.hpp"

#include "md/dlpoly/config_writer.hpp"
#include "md/dlpoly/fortran_format.hpp"
#include "md/output/atom_lines.hpp"

namespace tercet::md::output {

Boundary written_boundary(const dlpoly::Job& job) {
  const Boundary given = job.system.configuration.boundary;
  const Ensemble& ensemble = job.settings.ensemble;
  const bool square = given == Boundary::cubic || given == Boundary::orthorhombic;
  if (ensemble.kind != EnsembleKind::nst || !square) return given;
  return ensemble.freedom == CellFreedom::all ? Boundary::parallelepiped : Boundary::orthorhombic;
}

void write_revcon(const std::filesystem::path& path, const dlpoly::Job& job, const Frame& frame,
                  int threads) {
  using namespace dlpoly;
  const ForceField& field = job.system.field;
  const ConfigFrame config{job.config_title, written_boundary(job), frame.cell,
                           frame.positions,  frame.velocities,      frame.forces,
                           frame.step,       frame.timestep,        frame.time};
  const auto append_atom = [&](std::string& text, uint32_t atom, const Site& site) {
    append_a(text, field.types[site.type], 8);
    append_i(text, atom + 1, 10);
    end_record(text);
    append_vector(text, frame.positions[atom]);
    append_vector(text, frame.velocities[atom]);
    append_vector(text, frame.forces[atom]);
  };
  if (is_special(path)) {
    write_config(path, field, config);
    return;
  }
  replace_file(path, [&](const std::filesystem::path& draft) {
    // With no molecules, this is the header alone.
    write_config(draft, {}, config);
    TextFile file(draft, std::filesystem::file_size(draft));
    write_atom_lines(file, field, threads, append_atom);
    file.close();
  });
}

}  // namespace tercet::md::output
