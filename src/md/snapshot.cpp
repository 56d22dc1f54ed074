#include "md/snapshot.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/io/summary.hpp"

namespace tercet::md {
namespace {

constexpr const char* note_name = "simulation";
constexpr const char* counts_name = "pair_counts";

template <class T>
std::span<double> doubles_in(T* objects, std::size_t count) {
  return {reinterpret_cast<double*>(objects), count * sizeof(T) / sizeof(double)};
}

/// Calls `visit(name, doubles, optional)` for the scalars that the next step depends on. The order
/// within each is part of the format.
template <class Visit>
void for_each_scalar(Globals& g, Visit visit) {
  bool optional = false;
  const auto part = [&](const std::string& name, auto& value) {
    visit(name, doubles_in(&value, 1), optional);
  };
  part("time", g.time);
  part("timestep", g.timestep);
  for (auto [name, cell] : {std::pair{"cell", &g.now.cell}, std::pair{"list_cell", &g.list_cell}}) {
    part(fmt::format("{}.edges", name), cell->edges);
    part(fmt::format("{}.inverse", name), cell->inverse);
    part(fmt::format("{}.periodic", name), cell->periodic);
    part(fmt::format("{}.widths", name), cell->widths);
    part(fmt::format("{}.volume", name), cell->volume);
  }
  part("bath.friction", g.now.bath.friction);
  part("bath.friction_integral", g.now.bath.friction_integral);
  part("bath.strain_rate", g.now.bath.strain_rate);
  part("motion.translation", g.now.motion.translation);
  part("motion.rotation", g.now.motion.rotation);
  part("motion.power", g.now.motion.power);
  part("motion.momentum", g.now.motion.momentum);
  part("assumed.stress", g.assumed.stress);
  part("assumed.residual", g.assumed.residual);
  part("assumed.relaxation", g.assumed.relaxation);
  Tallies& t = g.tallies;
  part("tally.pairs", t.pairs);
  part("tally.special_pairs", t.special_pairs);
  part("tally.mesh", t.mesh);
  part("tally.bonds", t.bonds);
  part("tally.angles", t.angles);
  part("tally.dihedrals", t.dihedrals);
  part("tally.inversions", t.inversions);
  part("tally.triangles", t.triangles);
  part("tally.constraints", t.constraints);
  part("tally.bodies", t.bodies);
  optional = true;  // a file may lack these, which are then zero
  part("tally.metal", t.metal);
  part("tally.tersoff", t.tersoff);
  part("tally.three_body", t.three_body);
  part("tally.four_body", t.four_body);
  part("tally.shells", t.shells);
  part("tally.tethers", t.tethers);
  part("tally.external", t.external);
  part("tally.pmf", t.pmf);
}

/// Calls `visit(name, first, total, doubles)` for this rank's part of each array. It may change
/// the doubles.
template <class Visit>
void for_each_array(Cargo& cargo, const Model& model, const comm::Group& ranks, Visit visit) {
  const auto of_atoms = [&]<class T>(const char* name, std::vector<T>& values) {
    constexpr uint64_t width = sizeof(T) / sizeof(double);
    values.resize(cargo.positions.size());
    visit(name, width * cargo.first_atom, width * model.atoms,
          doubles_in(values.data(), values.size()));
  };
  of_atoms("positions", cargo.positions);
  of_atoms("velocities", cargo.velocities);
  of_atoms("forces", cargo.forces);
  of_atoms("listed_positions", cargo.listed);
  of_atoms("origins", cargo.origins);
  if (model.relaxes_shells) of_atoms("shell_trends", cargo.trends);
  if (model.bodies == 0) return;
  of_atoms("body_offsets", cargo.offsets);

  const std::vector<std::size_t> counts = ranks.gather_everywhere(cargo.bodies.size());
  const uint64_t first = std::reduce(counts.begin(), counts.begin() + ranks.rank());
  const auto of_bodies = [&]<class Owner, class T>(const char* name, std::vector<Owner>& owners,
                                                   T Owner::* member) {
    constexpr uint64_t width = sizeof(T) / sizeof(double);
    std::vector<T> column(owners.size());
    std::ranges::transform(owners, column.begin(), member);
    visit(name, width * first, width * model.bodies, doubles_in(column.data(), column.size()));
    for (std::size_t k = 0; k < owners.size(); ++k) owners[k].*member = column[k];
  };
  of_bodies("body_inverse_inertia", cargo.body_records, &BodyRecord::inverse_inertia);
  of_bodies("body_centres", cargo.bodies, &BodyState::centre);
  of_bodies("body_velocities", cargo.bodies, &BodyState::velocity);
  of_bodies("body_forces", cargo.bodies, &BodyState::force);
  of_bodies("body_axes", cargo.bodies, &BodyState::axes);
  of_bodies("body_spins", cargo.bodies, &BodyState::spin);
  of_bodies("body_torques", cargo.bodies, &BodyState::torque);
}

Json note_of(const RelaxationTotals& totals) {
  Json note{{"relaxations", totals.relaxations},
            {"passes", totals.passes},
            {"most_passes", totals.most_passes},
            {"ended_by_noise", totals.ended_by_noise}};
  if (totals.lowest_minimum < infinity) note["lowest_minimum"] = totals.lowest_minimum;
  return note;
}

RelaxationTotals totals_in(const Json& note) {
  return {note.at("relaxations"), note.at("passes"), note.at("most_passes"),
          note.at("ended_by_noise"), note.value("lowest_minimum", double{infinity})};
}

}  // namespace

void write_snapshot(CheckpointWriter& writer, const Model& model, const comm::Group& ranks,
                    Snapshot snapshot) {
  Json note{{"step", snapshot.globals.step},
            {"list_builds", snapshot.globals.list_builds},
            {"list_capacity", snapshot.list_capacity},
            {"list_lifetime", snapshot.list_lifetime},
            {"has_list", snapshot.has_list},
            {"rdf_frames", snapshot.histogram.frames},
            {"rdf_volume_sum", snapshot.histogram.volume_sum}};
  for_each_scalar(snapshot.globals,
                  [&](const std::string& name, std::span<double> values, bool /*optional*/) {
                    note[name] = std::vector(values.begin(), values.end());
                  });
  if (model.searches()) note["relaxation"] = note_of(snapshot.relaxation);
  writer.note(note_name, note);
  writer.array(counts_name, snapshot.histogram.counts);
  for_each_array(snapshot.cargo, model, ranks,
                 [&](const char* name, uint64_t first, uint64_t total, std::span<double> values) {
                   writer.shared_array<double>(name, total,
                                               [&](const auto& put) { put(first, values); });
                 });
}

void read_snapshot(const CheckpointReader& reader, const Model& model, const comm::Group& ranks,
                   Snapshot& snapshot) {
  const Json note = reader.note(note_name);
  Globals& globals = snapshot.globals;
  globals.step = note.at("step");
  globals.list_builds = note.at("list_builds");
  snapshot.list_capacity = note.at("list_capacity");
  snapshot.list_lifetime =
      std::min(note.at("list_lifetime").get<uint32_t>(), snapshot.list_lifetime);
  snapshot.has_list = note.at("has_list");
  for_each_scalar(globals, [&](const std::string& name, std::span<double> values, bool optional) {
    if (optional && !note.contains(name)) return;
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = note.at(name).at(k);
  });
  globals.before = globals.now;
  if (note.contains("relaxation")) snapshot.relaxation = totals_in(note.at("relaxation"));
  // With other bins, the distribution starts afresh.
  const uint64_t bins = uint64_t{type_pair(0, count_of(model.types))} * model.settings.rdf.bins;
  if (reader.size(counts_name) == bins) {
    snapshot.histogram = {note.at("rdf_frames"), note.at("rdf_volume_sum"),
                          reader.array<uint64_t>(counts_name)};
  }
  for_each_array(snapshot.cargo, model, ranks,
                 [&](const char* name, uint64_t first, uint64_t /*total*/,
                     std::span<double> values) { reader.read(name, first, values); });
}

}  // namespace tercet::md
