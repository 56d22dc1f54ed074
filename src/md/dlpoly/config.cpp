#include "md/dlpoly/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>

#include "core/errors.hpp"
#include "core/io/room.hpp"
#include "md/block.hpp"
#include "md/dlpoly/field.hpp"
#include "md/dlpoly/numbers.hpp"
#include "md/dlpoly/record.hpp"

namespace tercet::md::dlpoly {
namespace {

/// The index of a record does not fit, although its place in the file may.
class IndexError : public InputError {
 public:
  IndexError(const TextFile& file, std::string_view message)
      : InputError(fmt::format("{}:{}: {}", file.name(), file.line_number(), message)) {}
};

Vec3d read_vector(TextFile& file, std::string_view what) {
  std::array<double, 3> values{};
  if (!file.next_filled_line()) file.fail_at_end(fmt::format("{}; it may be cut short", what));
  if (read_numbers(file, values) < values.size()) {
    file.fail(fmt::format("found {}, expected three numbers for {}", describe(file.line()), what));
  }
  return {values[0], values[1], values[2]};
}

Boundary take_boundary(Record& header) {
  const uint64_t imcon = header.empty() ? 0 : header.count("imcon", 0, 7);
  if (imcon == 4) header.unsupported("imcon 4, the truncated octahedron");
  if (imcon == 5) header.unsupported("imcon 5, the rhombic dodecahedron");
  if (imcon == 7) header.unsupported("imcon 7, the hexagonal prism");
  return static_cast<Boundary>(imcon);
}

/// Classic writes fewer numbers here, with other meanings.
std::optional<RunPosition> take_run_position(Record& header) {
  header.take();
  const double step = to_number(header.take()).value_or(-1);
  const double timestep = to_number(header.take()).value_or(-1);
  const double time = to_number(header.take()).value_or(-1);
  if (step < 0 || step > 0x1p53 || step != std::floor(step) || timestep < 0 || time < 0) {
    return std::nullopt;
  }
  return RunPosition{static_cast<uint64_t>(step), timestep, time};
}

/// Some programs write a cell even for imcon 0.
bool cell_follows(TextFile& file) {
  if (!file.next_filled_line()) return false;
  file.put_back();
  const Record record(file);
  return to_number(record.peek()) && record.peek().find('.') != std::string_view::npos;
}

void check_cell(const TextFile& file, const Mat3d& cell, Boundary boundary) {
  const auto refuse = [&](std::string_view found, std::string_view expected) {
    file.fail(fmt::format("found {} with imcon {}, expected {}", found, static_cast<int>(boundary),
                          expected));
  };
  if (boundary == Boundary::none) return;
  const Vec3d c = boundary == Boundary::slab ? cross(cell.x, cell.y) : cell.z;
  const double volume = std::abs(determinant({cell.x, cell.y, c}));
  if (!std::isfinite(volume) || !(volume > 1e-9 * norm(cell.x) * norm(cell.y) * norm(c))) {
    refuse("a cell with no finite volume", "independent cell vectors");
  }
  if (boundary != Boundary::cubic && boundary != Boundary::orthorhombic) return;
  const double rounding = 1e-6 * norm(cell.x);
  const Mat3d shear = cell - diagonal(cell.x.x, cell.y.y, cell.z.z);
  if (norm(shear.x) + norm(shear.y) + norm(shear.z) > rounding) {
    refuse("a cell that is not diagonal", "zeros off the diagonal, or imcon 3");
  }
  if (boundary == Boundary::cubic &&
      std::abs(cell.y.y - cell.x.x) + std::abs(cell.z.z - cell.x.x) > rounding) {
    refuse("a cell with unequal sides", "a cube, or imcon 2");
  }
}

/// Returns levcfg.
uint64_t read_header(TextFile& file, Config& config) {
  config.title = file.read_title(looks_like_number);
  Record header = Record::require(file, "levcfg and imcon");
  const uint64_t level = header.count("levcfg", 0, 2);
  auto& [boundary, cell, positions, velocities] = config.configuration;
  boundary = take_boundary(header);
  config.position = take_run_position(header);
  config.has_velocities = level > 0;
  if (boundary != Boundary::none || cell_follows(file)) {
    for (Vec3d* const edge : {&cell.x, &cell.y, &cell.z})
      *edge = read_vector(file, "a cell vector");
  }
  check_cell(file, cell, boundary);
  return level;
}

/// Finds the atom that each record stands for.
class Roster {
 public:
  Roster(const ForceField& field, bool by_index)
      : field_(field), seen_(atom_count(field)), by_index_(by_index) {
    for (const Molecule& molecule : field.molecules)
      starts_.push_back(starts_.back() + molecule.copies * molecule.sites.size());
  }

  /// For the current line, which heads the record numbered `record` from 0.
  std::size_t claim(const TextFile& file, std::size_t record) {
    std::string_view rest = file.line();
    std::string_view name = take_word(rest);
    if (name.ends_with(',')) name.remove_suffix(1);
    const std::size_t index = by_index_ ? index_in(take_word(rest)) : 0;
    const std::size_t atom = index > 0 ? index - 1 : record;
    if (atom >= seen_.size() || seen_[atom]) {
      throw IndexError(file,
                       fmt::format("found the index {}{}, expected each of 1 to {} once; "
                                   "'no index' in CONTROL takes the atoms as they come",
                                   atom + 1, atom < seen_.size() ? " again" : "", seen_.size()));
    }
    const std::string& wanted = name_of(atom);
    if (name.substr(0, max_name_length) != wanted) {
      const std::string message = fmt::format(
          "found {}, expected {}, the name of atom {} in FIELD{}", describe(name), describe(wanted),
          atom + 1, looks_like_number(name) ? "; levcfg or imcon may be wrong" : "");
      if (atom != record) throw IndexError(file, message);
      file.fail(message);
    }
    seen_[atom] = true;
    return atom;
  }

 private:
  static std::size_t index_in(std::string_view word) {
    std::size_t index = 0;
    std::from_chars(std::to_address(word.begin()), std::to_address(word.end()), index);
    return index;
  }

  [[nodiscard]] const std::string& name_of(std::size_t atom) const {
    const auto start = std::ranges::upper_bound(starts_, atom) - 1;
    const auto& sites = field_.molecules[static_cast<std::size_t>(start - starts_.begin())].sites;
    return field_.types[sites[(atom - *start) % sites.size()].type];
  }

  const ForceField& field_;
  std::vector<std::size_t> starts_{0};  ///< of each molecule's atoms
  std::vector<bool> seen_;
  bool by_index_;
};

Config read(const std::filesystem::path& path, const ForceField& field, bool by_index,
            bool keep_velocities, const comm::Share& block) {
  TextFile file(path);
  Config config;
  const uint64_t level = read_header(file, config);
  const std::size_t atoms = atom_count(field);
  if (atoms > file.size() / least_bytes_per_atom) {
    throw InputError(fmt::format("{}: found only {} bytes, expected the {} atoms that FIELD has",
                                 file.name(), file.size(), atoms));
  }
  const bool has_velocities = level > 0 && keep_velocities;
  const double vectors = static_cast<double>(block.count) * (has_velocities ? 2 : 1);
  if (const auto lack = lack_of_room(vectors * sizeof(Vec3d)))
    throw InputError(fmt::format("{}: found {} atoms in FIELD, {}", file.name(), atoms, *lack));
  Roster roster(field, by_index);
  auto& [boundary, cell, positions, velocities] = config.configuration;
  positions.resize(block.count);
  if (has_velocities) velocities.resize(block.count);

  for (std::size_t record = 0; record < atoms; ++record) {
    if (!file.next_filled_line()) {
      file.fail(fmt::format("found the end of the file after {} atoms, expected the {} of FIELD",
                            record, atoms));
    }
    const std::size_t atom = roster.claim(file, record);
    const Vec3d position = read_vector(file, "a position");
    if (block.holds(atom)) positions[atom - block.first] = position;
    if (level > 0) {
      const Vec3d velocity = read_vector(file, "a velocity");
      if (keep_velocities && block.holds(atom)) velocities[atom - block.first] = velocity;
    }
    if (level > 1) read_vector(file, "a force");
  }
  if (const std::optional<Record> surplus = Record::next(file)) {
    surplus->fail(
        fmt::format("found more than the {} atoms of FIELD, expected the end of the file", atoms));
  }
  return config;
}

}  // namespace

Config read_config(const std::filesystem::path& path, const ForceField& field, AtomOrder order,
                   bool keep_velocities, const comm::Group& ranks) {
  const comm::Share block = block_of(field, ranks);
  try {
    return read(path, field, order != AtomOrder::as_written, keep_velocities, block);
  } catch (const IndexError&) {
    if (order != AtomOrder::by_index_if_valid) throw;
  }
  Config config = read(path, field, false, keep_velocities, block);
  config.warnings.push_back(
      fmt::format("{}: the indices do not fit FIELD, so the atoms are taken as they come",
                  path.lexically_normal().string()));
  return config;
}

}  // namespace tercet::md::dlpoly
