#include "md/residents.hpp"

#include <numeric>

namespace tercet::md {

void fit_residents(Arrays& arrays, const Model& model, Residents& residents, uint32_t atoms,
                   uint32_t bodies) {
  Residents& r = residents;
  r.atoms = atoms;
  r.body_count = bodies;
  arrays.fit(r.ids, atoms);
  arrays.fit(r.site_of, atoms);
  for (Vec3d** array : {&r.positions, &r.listed, &r.velocities, &r.forces, &r.origins})
    arrays.fit(*array, atoms);
  if (model.has_constraints()) {
    arrays.fit(r.drifted_positions, atoms);
    arrays.fit(r.drifted_velocities, atoms);
  } else {
    r.drifted_positions = r.positions;
    r.drifted_velocities = r.velocities;
  }
  if (model.bodies > 0) arrays.fit(r.offsets, atoms);
  if (model.searches()) arrays.fit(r.searches, atoms);
  arrays.fit(r.body_records, bodies);
  arrays.fit(r.bodies, bodies);
}

void fit_ghosts(Arrays& arrays, Residents& residents, uint32_t ghosts) {
  Residents& r = residents;
  const bool drifts_in_place = r.drifted_positions == r.positions;
  for (uint32_t** array : {&r.ids, &r.site_of}) arrays.fit(*array, r.atoms + ghosts, r.atoms);
  for (Vec3d** array : {&r.positions, &r.listed}) arrays.fit(*array, r.atoms + ghosts, r.atoms);
  if (drifts_in_place) r.drifted_positions = r.positions;
}

void load(Arrays& arrays, Memory& memory, const Model& model, const Cargo& cargo,
          Residents& residents) {
  Residents& r = residents;
  fit_residents(arrays, model, r, count_of(cargo.positions), count_of(cargo.bodies));
  const auto put = [&](Vec3d* array, const std::vector<Vec3d>& values) {
    values.empty() ? memory.zero(array, r.atoms) : memory.copy(array, values.data(), r.atoms);
  };
  std::vector<uint32_t> ids(r.atoms);
  std::iota(ids.begin(), ids.end(), cargo.first_atom);
  memory.copy(r.ids, ids.data(), r.atoms);
  for (Vec3d* array : {r.positions, r.drifted_positions}) put(array, cargo.positions);
  for (Vec3d* array : {r.velocities, r.drifted_velocities}) put(array, cargo.velocities);
  put(r.listed, cargo.listed);
  put(r.forces, cargo.forces);
  put(r.origins, cargo.origins);
  if (r.offsets != nullptr) put(r.offsets, cargo.offsets);
  if (r.searches != nullptr) {
    std::vector<Search> searches(r.atoms);
    for (std::size_t k = 0; k < cargo.trends.size(); ++k) searches[k].trend = cargo.trends[k];
    memory.copy(r.searches, searches.data(), r.atoms);
  }
  memory.copy(r.body_records, cargo.body_records.data(), r.body_count);
  memory.copy(r.bodies, cargo.bodies.data(), r.body_count);
}

Cargo unload(Memory& memory, const Residents& residents, const comm::Share& block,
             const comm::Group& ranks) {
  const Residents& r = residents;
  const BlockRoute atoms(memory.fetch(r.ids, r.atoms), block, ranks);
  const auto take = [&](const Vec3d* array) { return atoms(memory.fetch(array, r.atoms)); };
  Cargo cargo{.first_atom = static_cast<uint32_t>(block.first),
              .positions = take(r.positions),
              .listed = take(r.listed),
              .velocities = take(r.velocities),
              .forces = take(r.forces),
              .origins = take(r.origins)};
  if (r.searches != nullptr) {
    std::vector<Trend> trends(r.atoms);
    std::ranges::transform(memory.fetch(r.searches, r.atoms), trends.begin(), &Search::trend);
    cargo.trends = atoms(std::move(trends));
  }
  if (r.offsets == nullptr) return cargo;
  cargo.offsets = take(r.offsets);
  std::vector<BodyRecord> records = memory.fetch(r.body_records, r.body_count);
  std::vector<uint32_t> leaders(records.size());
  std::ranges::transform(records, leaders.begin(), &BodyRecord::leader);
  const BlockRoute bodies(leaders, block, ranks);
  cargo.body_records = bodies(std::move(records));
  cargo.bodies = bodies(memory.fetch(r.bodies, r.body_count));
  return cargo;
}

Residents make_spare(Memory& memory, const Residents& residents) {
  Residents spare = residents;
  spare.positions = spare.drifted_positions = memory.allocate<Vec3d>(spare.atoms);
  spare.velocities = memory.allocate<Vec3d>(spare.atoms);
  spare.forces = memory.allocate<Vec3d>(spare.atoms);
  if (spare.searches != nullptr) spare.searches = memory.allocate<Search>(spare.atoms);
  spare.bodies = memory.allocate<BodyState>(spare.body_count);
  return spare;
}

}  // namespace tercet::md
