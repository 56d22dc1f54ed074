#include "md/output/revcon.hpp"

#include "core/io/whole_file.hpp"
#include "md/dlpoly/config_writer.hpp"
#include "md/output/atom_lines.hpp"

namespace tercet::md::output {

void write_revcon(const std::filesystem::path& path, const dlpoly::Job& job, const Frame& frame,
                  int threads, int level) {
  using namespace dlpoly;
  const ForceField& field = job.system.field;
  const ConfigFrame config{job.config_title,  job.system.configuration.boundary,
                           frame.cell,        frame.positions,
                           frame.velocities,  frame.forces,
                           frame.step,        frame.timestep,
                           frame.time,        frame.first_atom,
                           atom_count(field), level};
  replace_file(path, [&](const std::filesystem::path& draft) {
    std::string header;
    append_header(header, config);
    TextFile file(draft);
    file.write(header);
    write_atom_lines(file, job, threads, [&](std::string& text, uint32_t atom, const Site& site) {
      append_atom(text, config, atom, field.types[site.type]);
    });
    file.close();
  });
}

}  // namespace tercet::md::output
