#include "md/dlpoly/config_writer.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>

#include "core/io/text.hpp"
#include "md/dlpoly/fortran_format.hpp"

namespace tercet::md::dlpoly {
namespace {

constexpr int record_width = 72;
constexpr std::size_t bytes_per_write = 1 << 18;

}  // namespace

void append_header(std::string& out, const ConfigFrame& frame) {
  append_a(out, printable(frame.title), record_width);
  end_record(out);
  append_i(out, frame.level, 10);
  append_i(out, static_cast<int>(frame.boundary), 10);
  append_i(out, static_cast<int64_t>(frame.atoms), 10);
  append_i(out, static_cast<int64_t>(frame.step), 10);
  // A step of ten digits or more takes its room from the timestep.
  const int excess = static_cast<int>(out.size()) - (record_width + 1 + 40);
  append_e(out, frame.timestep, 16 - excess, 7);
  append_e(out, frame.time, 16, 7);
  end_record(out);
  if (frame.boundary != Boundary::none) append_cell(out, frame.cell);
}

void append_atom(std::string& out, const ConfigFrame& frame, uint32_t atom, std::string_view name) {
  append_a(out, name, 8);
  append_i(out, atom + 1, 10);
  end_record(out);
  const uint32_t own = atom - frame.first_atom;
  append_vector(out, frame.positions[own]);
  if (frame.velocities.empty()) return;
  append_vector(out, frame.velocities[own]);
  if (!frame.forces.empty()) append_vector(out, frame.forces[own]);
}

void end_record(std::string& out) {
  const std::size_t used = out.size() - (out.rfind('\n') + 1);
  if (used < record_width) out.append(record_width - used, ' ');
  out += '\n';
}

void append_vector(std::string& out, Vec3d vector) {
  for (const double value : {vector.x, vector.y, vector.z}) append_g(out, value, 20, 10);
  out += "            \n";
}

void append_cell(std::string& out, const Mat3d& cell) {
  for (const Vec3d edge : {cell.x, cell.y, cell.z}) {
    for (const double value : {edge.x, edge.y, edge.z}) append_f(out, value, 20, 10);
    end_record(out);
  }
}

void write_config(const std::filesystem::path& path, const ForceField& field,
                  const ConfigFrame& frame) {
  std::ofstream file(path, std::ios::binary);
  const auto check = [&] {
    if (file) return;
    throw std::runtime_error(
        fmt::format("cannot write {}: {}", path.string(), std::generic_category().message(errno)));
  };
  std::string text;
  const auto write = [&] {
    file.write(text.data(), std::ssize(text));
    check();
    text.clear();
  };
  check();

  append_header(text, frame);
  for_each_atom(field, [&](uint32_t atom, const Site& site) {
    append_atom(text, frame, atom, field.types[site.type]);
    if (text.size() >= bytes_per_write) write();
  });
  write();
  file.close();
  check();
}

}  // namespace tercet::md::dlpoly
